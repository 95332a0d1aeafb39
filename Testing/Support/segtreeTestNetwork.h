// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTestNetwork_h
#define segtreeTestNetwork_h

#include <cstdint>
#include <string>
#include <vector>

namespace itk::segtree
{
/** Returns a serialised ONNX model whose output "features" is the operator `pooling` with kernel size and stride
 * `kernelSize`. 0 in `inputShape` denotes a dynamic axis. */
std::string
MakePoolingNetwork(const std::vector<uint64_t> & inputShape,
                   uint64_t                      kernelSize,
                   const std::string &           pooling = "AveragePool");

/** Returns a serialised ONNX model whose output, named `output`, is a box filter of width 3. */
std::string
MakeBlurringNetwork(const std::vector<uint64_t> & inputShape, const std::string & output, uint64_t padding = 1);

/** Returns a serialised ONNX model that adds a scalar, stored in the external data file `file`, to its input. */
std::string
MakeExternalDataNetwork(const std::string & file);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOnnxEncoding_h
#define segtreeOnnxEncoding_h

#include <cstdint>
#include <map>
#include <string>
#include <vector>

/** The messages of onnx.proto in the wire format of Protocol Buffers. Each function returns fields of the enclosing
 * message, which is their concatenation. */
namespace itk::segtree::onnx
{
using Integers = std::vector<uint64_t>;
using Metadata = std::map<std::string, std::string>;

std::string
EncodeField(uint64_t number, uint64_t value);
std::string
EncodeField(uint64_t number, const std::string & bytes);

/** Attributes of a node. */
std::string
EncodeIntegerAttribute(const std::string & name, uint64_t value);
std::string
EncodeIntegersAttribute(const std::string & name, const Integers & values);

/** Parts of a graph. Tensors are float32, and 0 in `shape` denotes a dynamic axis. */
std::string
EncodeNode(const std::string &              type,
           const std::vector<std::string> & inputs,
           const std::string &              output,
           const std::string &              attributes = "");
std::string
EncodeInitializer(const std::string & name, const Integers & shape, const std::vector<float> & values);
std::string
EncodeInput(const std::string & name, const Integers & shape);
std::string
EncodeOutput(const std::string & name, const Integers & shape);

/** Returns the content of an ONNX file of operator set 17. */
std::string
EncodeModel(const std::string & name, const std::string & graph, const Metadata & metadata = {});
} // namespace itk::segtree::onnx

#endif

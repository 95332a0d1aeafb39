// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeUNetOnnx_h
#define segtreeUNetOnnx_h

#include "segtreeOnnxEncoding.h"
#include "segtreeUNet.h"

namespace itk::segtree
{
/** Returns a trained network as an ONNX model with the input "image", of shape (batch, channels, [z,] y, x). It has a z
 * axis if `dimension` is 3 or a layer spans that axis. The output "boundaries" is the logistic function of the logits
 * before `firstClassOutput`, and "classes" is the softmax of the others. An output without channels is omitted. */
std::string
FormatOnnx(const UNet & network, size_t dimension, size_t firstClassOutput, const onnx::Metadata & metadata);
} // namespace itk::segtree

#endif

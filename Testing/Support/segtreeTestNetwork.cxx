// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestNetwork.h"

#include "segtreeOnnxEncoding.h"

namespace itk::segtree
{
namespace
{
std::string
EncodeSingleOperatorModel(const std::vector<uint64_t> & inputShape,
                          const std::string &           type,
                          const std::string &           attributes,
                          const std::string &           output,
                          const std::string &           weights = "")
{
  std::vector<std::string> inputs{ "image", "weight" };
  inputs.resize(weights.empty() ? 1 : 2);
  return onnx::EncodeModel("pooling",
                           onnx::EncodeNode(type, inputs, output, attributes) + weights +
                             onnx::EncodeInput("image", inputShape) +
                             onnx::EncodeOutput(output, onnx::Integers(inputShape.size())));
}
} // namespace

std::string
MakePoolingNetwork(const std::vector<uint64_t> & inputShape, uint64_t kernelSize, const std::string & pooling)
{
  const size_t axisCount = inputShape.size() - 2;
  return EncodeSingleOperatorModel(
    inputShape,
    pooling,
    onnx::EncodeIntegersAttribute("kernel_shape", onnx::Integers(axisCount, kernelSize)) +
      onnx::EncodeIntegersAttribute("strides", onnx::Integers(axisCount, kernelSize)),
    "features");
}

std::string
MakeBlurringNetwork(const std::vector<uint64_t> & inputShape, const std::string & output, uint64_t padding)
{
  const size_t axisCount = inputShape.size() - 2;
  return EncodeSingleOperatorModel(inputShape,
                                   "AveragePool",
                                   onnx::EncodeIntegersAttribute("kernel_shape", onnx::Integers(axisCount, 3)) +
                                     onnx::EncodeIntegersAttribute("pads", onnx::Integers(2 * axisCount, padding)),
                                   output);
}

std::string
MakeExternalDataNetwork(const std::string & file)
{
  using onnx::EncodeField;
  const std::string weight = EncodeField(1, 1) + EncodeField(2, 1) + EncodeField(8, "weight") +
                             EncodeField(13, EncodeField(1, "location") + EncodeField(2, file)) + EncodeField(14, 1);
  return EncodeSingleOperatorModel({ 1, 1, 0, 0 }, "Add", "", "features", EncodeField(5, weight));
}
} // namespace itk::segtree

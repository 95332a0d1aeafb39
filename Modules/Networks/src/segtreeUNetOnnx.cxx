// SPDX-License-Identifier: Apache-2.0
#include "segtreeUNetOnnx.h"

#include "segtreeUNetPass.h"

#include <algorithm>

namespace itk::segtree
{
namespace
{
/** Returns the node that computes `output` from `input` by the columns [first, end) of a layer, and its parameters. */
std::string
EncodeConvolution(const Connection &                  connection,
                  const MultilayerPerceptron::Layer & layer,
                  size_t                              axisCount,
                  size_t                              first,
                  size_t                              end,
                  const std::string &                 input,
                  const std::string &                 output)
{
  // Both operators index their weights by the point's channel, the window's channel and the tap.
  const size_t       width = connection.windowChannelCount;
  std::vector<float> weights;
  for (size_t column = first; column < end; ++column)
  {
    for (size_t channel = 0; channel < width; ++channel)
    {
      for (size_t row = channel; row < connection.GetRowCount(); row += width)
      {
        weights.push_back(layer.weights[row * connection.pointChannelCount + column]);
      }
    }
  }
  const onnx::Integers kernel(connection.window.rend() - static_cast<ptrdiff_t>(axisCount), connection.window.rend());
  onnx::Integers       shape{ end - first, width };
  shape.append_range(kernel);
  std::vector<std::string> inputs{ input, output + ".weights" };
  std::string              graph = onnx::EncodeInitializer(inputs.back(), shape, weights);
  if (!layer.biases.empty())
  {
    inputs.push_back(output + ".biases");
    graph += onnx::EncodeInitializer(
      inputs.back(), { end - first }, { layer.biases.data() + first, layer.biases.data() + end });
  }

  onnx::Integers pads;
  for (size_t side = 0; side < 2 * axisCount; ++side)
  {
    pads.push_back(kernel[side % axisCount] / 2);
  }
  const std::string attributes =
    onnx::EncodeIntegersAttribute("kernel_shape", kernel) + (connection.kind == Connection::Kind::Convolution
                                                               ? onnx::EncodeIntegersAttribute("pads", pads)
                                                               : onnx::EncodeIntegersAttribute("strides", kernel));
  return graph + onnx::EncodeNode(
                   connection.kind == Connection::Kind::Up ? "ConvTranspose" : "Conv", inputs, output, attributes);
}
} // namespace

std::string
FormatOnnx(const UNet & network, size_t dimension, size_t firstClassOutput, const onnx::Metadata & metadata)
{
  const std::vector<Connection> connections = GetConnections(network);
  const bool                    spansZ =
    std::ranges::any_of(connections, [](const Connection & connection) { return connection.window[2] > 1; });
  const size_t axisCount = dimension == 3 || spansZ ? 3 : 2;
  const auto   makeShape = [=](size_t channelCount) {
    onnx::Integers shape(2 + axisCount);
    shape[1] = channelCount;
    return shape;
  };
  const auto getMapName = [](size_t map) { return map == 0 ? "image" : "map" + std::to_string(map); };

  std::string  graph = onnx::EncodeInput(getMapName(0), makeShape(network.inputs));
  const size_t last = connections.size() - 1;
  for (size_t layer = 0; layer < last; ++layer)
  {
    const Connection & connection = connections[layer];
    const std::string  output = getMapName(layer + 1);
    const std::string  convolution = output + ".convolution";
    graph += EncodeConvolution(
      connection, network.layers[layer], axisCount, 0, connection.pointChannelCount, getMapName(layer), convolution);
    if (connection.addend > 0)
    {
      graph += onnx::EncodeNode("Add", { convolution, getMapName(connection.addend) }, output + ".sum");
    }
    graph += onnx::EncodeNode("Relu", { connection.addend > 0 ? output + ".sum" : convolution }, output);
  }

  const auto addOutput =
    [&](const std::string & name, size_t first, size_t end, const std::string & type, const std::string & attributes) {
      if (first < end)
      {
        graph += EncodeConvolution(
                   connections[last], network.layers[last], axisCount, first, end, getMapName(last), name + ".logits") +
                 onnx::EncodeNode(type, { name + ".logits" }, name, attributes) +
                 onnx::EncodeOutput(name, makeShape(end - first));
      }
    };
  addOutput("boundaries", 0, firstClassOutput, "Sigmoid", "");
  addOutput("classes", firstClassOutput, network.outputs, "Softmax", onnx::EncodeIntegerAttribute("axis", 1));
  return onnx::EncodeModel("unet", graph, metadata);
}
} // namespace itk::segtree

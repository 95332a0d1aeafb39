// SPDX-License-Identifier: Apache-2.0
#include "segtreeUNet.h"

#include "segtreeUNetPass.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
void
UNet::Initialize(Random & random)
{
  layers.clear();
  for (const Connection & connection : GetConnections(*this))
  {
    // He initialisation, scaled down for residual branches.
    size_t fanIn = connection.kind == Connection::Kind::Up ? connection.pointChannelCount : connection.GetRowCount();
    fanIn -= layers.empty() ? fanIn / inputs * pointwiseInputCount : 0;
    const double       limit = std::sqrt(6.0 / static_cast<double>(fanIn)) * (connection.addend > 0 ? 0.4 : 1);
    std::vector<float> weights(connection.GetWeightCount());
    std::ranges::generate(weights, [&] { return static_cast<float>(limit * (2 * random.DrawUniform() - 1)); });
    layers.push_back({ weights, std::vector<float>(connection.GetBiasCount()) });
  }
  for (size_t index = 0; index < layers.front().weights.size(); ++index)
  {
    layers.front().weights[index] *= IsFirstLayerRowUsed(index / levels.front().width) ? 1 : 0;
  }
}

bool
UNet::HasValidLayers() const
{
  return std::ranges::equal(layers, GetConnections(*this), [](const auto & layer, const Connection & connection) {
    return layer.weights.size() == connection.GetWeightCount() && layer.biases.size() == connection.GetBiasCount();
  });
}

auto
UNet::GetSizeMultiple() const -> Size
{
  Size sizeMultiple{ 1, 1, 1 };
  for (const Level & level : levels)
  {
    std::ranges::transform(sizeMultiple, level.stride, sizeMultiple.begin(), std::multiplies<>());
  }
  return sizeMultiple;
}

Table<float>
UNet::Predict(const Table<float> & block, const Size & size, Algorithm algorithm) const
{
  return UNetPass(*this, size, algorithm).Forward(PackLayers(*this, false), block);
}

void
ConvertLogitsToProbabilities(float * outputs, size_t firstClass, size_t count)
{
  // With this limit no probability is subnormal, and boundary probabilities near 1 remain distinct.
  constexpr float Limit = 30;
  std::transform(
    outputs, outputs + firstClass, outputs, [](float logit) { return 1 / (1 + std::exp(std::min(-logit, +Limit))); });
  if (firstClass < count)
  {
    const float maximum = *std::max_element(outputs + firstClass, outputs + count);
    float       total = 0;
    std::for_each(outputs + firstClass, outputs + count, [&](float & value) {
      total += value = std::exp(std::max(-Limit, value - maximum));
    });
    std::for_each(outputs + firstClass, outputs + count, [total](float & odds) { odds /= total; });
  }
}

} // namespace itk::segtree

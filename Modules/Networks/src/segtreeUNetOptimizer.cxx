// SPDX-License-Identifier: Apache-2.0
#include "segtreeUNetOptimizer.h"
#include "segtreeError.h"
#include <algorithm>

namespace itk::segtree
{
UNetOptimizer::UNetOptimizer(const UNet & network, const UNet::Size & patchSize)
  : m_Network(network)
  , m_Connections(GetConnections(network))
  , m_Layers(PackLayers(network, true))
  , m_Optimizers(m_Layers.size())
  , m_Workspaces(BatchSize, { UNetPass(network, patchSize, UNet::Algorithm::Winograd), {}, {} })
{}

void
UNetOptimizer::Step(const Batch & batch, float rateScale, const Execution & execution)
{
  execution.ForEach(BatchSize, [&](size_t index) {
    auto & [pass, logits, gradients] = m_Workspaces[index];
    pass.Forward(m_Layers, batch.makeInput(index), logits);
    batch.differentiate(index, logits);
    pass.Backward(m_Layers, logits, gradients);
  });
  execution.ForEach(m_Layers.size(), [&](size_t index) {
    constexpr float AdamRate = 0.004F;
    constexpr float MuonRate = 0.02F;
    PackedLayer &   sum = m_Workspaces.front().gradients[index];
    for (size_t patch = 1; patch < BatchSize; ++patch)
    {
      const PackedLayer & gradient = m_Workspaces[patch].gradients[index];
      std::ranges::transform(sum.weights, gradient.weights, sum.weights.begin(), std::plus<>());
      std::ranges::transform(sum.biases, gradient.biases, sum.biases.begin(), std::plus<>());
    }
    PackedLayer &      layer = m_Layers[index];
    const Connection & connection = m_Connections[index];
    auto & [muon, weights, biases] = m_Optimizers[index];
    if (index > 0 && index + 1 < m_Layers.size())
    {
      muon.Step(layer.weights.data(),
                sum.weights.data(),
                connection.GetRowCount(),
                connection.pointChannelCount,
                MuonRate * rateScale);
    }
    else
    {
      weights.Step(layer.weights.data(), sum.weights.data(), layer.weights.size(), AdamRate * rateScale);
    }
    biases.Step(layer.biases.data(), sum.biases.data(), layer.biases.size(), AdamRate * rateScale);
    layer.TransposeWeights(connection);
  });
}

UNet
UNetOptimizer::GetNetwork() const
{
  UNet network = m_Network;
  for (size_t index = 0; index < m_Layers.size(); ++index)
  {
    network.layers[index].weights.assign_range(m_Layers[index].weights);
    network.layers[index].biases.assign_range(m_Layers[index].biases);
  }
  return network;
}

auto
UNetOptimizer::GetState() const -> State
{
  State state;
  for (const auto & [weights, biases] : GetNetwork().layers)
  {
    const LayerOptimizer & optimizer = m_Optimizers[state.size() / 5];
    state.insert(
      state.end(),
      { weights, biases, optimizer.muon.GetState(), optimizer.weights.GetState(), optimizer.biases.GetState() });
  }
  return state;
}

void
UNetOptimizer::SetState(const State & state)
{
  for (size_t index = 0; index < m_Layers.size(); ++index)
  {
    const auto first = state.begin() + static_cast<ptrdiff_t>(5 * index);
    if (state.end() - first < 5 || first[0].size() != m_Layers[index].weights.size() ||
        first[1].size() != m_Layers[index].biases.size())
    {
      ThrowError("the saved state is that of another network");
    }
    m_Layers[index] = PackedLayer({ first[0], first[1] });
    m_Layers[index].TransposeWeights(m_Connections[index]);
    m_Optimizers[index].muon.SetState(first[2]);
    m_Optimizers[index].weights.SetState(first[3]);
    m_Optimizers[index].biases.SetState(first[4]);
  }
}
} // namespace itk::segtree

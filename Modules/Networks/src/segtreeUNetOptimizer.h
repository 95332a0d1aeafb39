// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeUNetOptimizer_h
#define segtreeUNetOptimizer_h

#include "segtreeExecution.h"
#include "segtreeOptimizers.h"
#include "segtreeUNetPass.h"

namespace itk::segtree
{
/** Stochastic gradient descent on a copy of a UNet's weights. The result is independent of the thread count. */
class UNetOptimizer
{
public:
  static constexpr size_t BatchSize = 4;

  /** Called concurrently for each patch of a batch, with its index. */
  struct Batch
  {
    std::function<const Table<float> &(size_t)> makeInput;
    /** Replaces the logits by dLoss/dLogits. */
    std::function<void(size_t, Table<float> &)> differentiate;
  };

  /** The weights and the moving averages. */
  using State = std::vector<std::vector<float>>;

  UNetOptimizer(const UNet & network, const UNet::Size & patchSize);

  /** `rateScale` multiplies the learning rates. */
  void
  Step(const Batch & batch, float rateScale, const Execution & execution);

  UNet
  GetNetwork() const;

  State
  GetState() const;

  /** Throws unless `state` begins with that of a network of the same shape. */
  void
  SetState(const State & state);

private:
  /** Muon serves the hidden weights only: the first and last layers have too few rows or columns for it. */
  struct LayerOptimizer
  {
    Muon muon;
    Adam weights;
    Adam biases;
  };

  struct PatchWorkspace
  {
    UNetPass                 pass;
    Table<float>             logits;
    std::vector<PackedLayer> gradients;
  };

  UNet                        m_Network;
  std::vector<Connection>     m_Connections;
  std::vector<PackedLayer>    m_Layers;
  std::vector<LayerOptimizer> m_Optimizers;
  std::vector<PatchWorkspace> m_Workspaces;
};
} // namespace itk::segtree

#endif

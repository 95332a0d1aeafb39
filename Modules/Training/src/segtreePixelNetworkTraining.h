// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePixelNetworkTraining_h
#define segtreePixelNetworkTraining_h

#include "segtreeCheckpoint.h"
#include "segtreeModelTraining.h"

namespace itk::segtree
{
struct PixelNetworkOptions
{
  /** See TrainingOptions. */
  std::optional<size_t> stepCount;
  /** The network to fine-tune, or null. */
  const PixelNetwork * initial{};
  Checkpoint &         checkpoint;
};

/** Cases that networks of an early phase were not trained on. The merger is trained on their predictions, because
 * in-sample predictions are overconfident and more accurate than those on new images. */
struct HeldOutCases
{
  CaseSource                cases;
  std::vector<PixelNetwork> networks;
  /** For each case, the index of the network that has not seen it. */
  std::vector<size_t> networkIndices;
};

/** Plans and trains recipe.pixelNetwork, which must have its classes. The memory does not grow with the case count.
 * `validation` may be empty, and is only scored for the progress reports. */
HeldOutCases
TrainPixelNetwork(Recipe &                    recipe,
                  const CaseSource &          cases,
                  const CaseSource &          validation,
                  const PixelNetworkOptions & options,
                  const Execution &           execution);
} // namespace itk::segtree

#endif

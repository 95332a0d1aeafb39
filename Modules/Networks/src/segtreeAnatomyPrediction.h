// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAnatomyPrediction_h
#define segtreeAnatomyPrediction_h

#include "segtreePixelNetwork.h"

namespace itk::segtree
{
/** Predicts the classes of a network with an atlas, in memory that is independent of the class count. `values` has a
 * row for each pixel of the network's grid, whose size is `size`. */
PixelPredictions
PredictAnatomy(const PixelNetwork &    classifier,
               const Table<uint16_t> & values,
               const Tensor::Size &    size,
               const Execution &       execution);
} // namespace itk::segtree

#endif

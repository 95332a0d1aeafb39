// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePrecomputedPredictions_h
#define segtreePrecomputedPredictions_h

#include "segtreeModel.h"

namespace itk::segtree
{
/** Returns `inputs` with `boundaries` derived from the affinities, the class probabilities or
 * model.boundaryNetwork, if there is one. The network may predict any of the three. */
Inputs
ResolveBoundaries(Inputs inputs, const Model & model, const Execution & execution);

/** Returns one dense row for each pixel, normalised to sum to 1. A single component is the probability of class 1
 * against class 0. */
ProbabilityRows
ReadProbabilityRows(const ImageView & probabilities, const Mask & mask);
} // namespace itk::segtree

#endif

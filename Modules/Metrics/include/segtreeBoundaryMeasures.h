// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBoundaryMeasures_h
#define segtreeBoundaryMeasures_h

#include "segtreeMeasures.h"
#include "segtreeTree.h"
#include "segtreeTruths.h"

namespace itk::segtree
{
/** The maximum distance between matched boundary points, in physical units. The default is twice the minimum spacing,
 * except for one-to-one matching in 2D, where it is 0.75% of the image diagonal. */
using Tolerance = std::optional<double>;

/** Throws if `tolerance` is negative or not finite. */
void
VerifyTolerance(const Tolerance & tolerance);

/** Computes the boundary measures of a label image. */
Measures
MeasureBoundaries(const ImageView & labels,
                  const Truths &    truths,
                  const Tolerance & tolerance,
                  const Execution & execution);

/** Computes the boundary measures of the cut after each of `mergeCounts`. */
std::vector<Measures>
MeasureBoundaries(const Tree &                tree,
                  const std::vector<size_t> & mergeCounts,
                  const Truths &              truths,
                  const Tolerance &           tolerance,
                  const Execution &           execution);
} // namespace itk::segtree

#endif

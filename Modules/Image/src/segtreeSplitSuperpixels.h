// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSplitSuperpixels_h
#define segtreeSplitSuperpixels_h

#include "segtreeExecution.h"
#include "segtreeSuperpixels.h"

namespace itk::segtree
{
/** Returns a superpixel for each face-connected component on which the labels of `regions` and, unless null, `keys` are
 * constant. The labels may be in any order. The components inherit the source ids. */
Superpixels
SplitIntoConnectedComponents(const Superpixels & regions, const uint32_t * keys, const Execution & execution);

/** Splits superpixels where the most probable class changes, or its probability by 0.1, or near 1 its odds by a factor
 * of e, so that averaging over a superpixel loses little information. */
Superpixels
SplitByClasses(const Superpixels & superpixels, const ProbabilityRows & probabilities, const Execution & execution);

/** Splits superpixels only where the most probable class changes. */
Superpixels
SplitByMostProbableClass(const Superpixels &     superpixels,
                         const ProbabilityRows & probabilities,
                         const Execution &       execution);

/** Like SplitByClasses, but if that gives more than `maximumCount` superpixels, uses fewer probability thresholds until
 * the count is within the limit or none is left. With more than two classes, the cells of a regular grid then replace
 * `superpixels`; two classes may be touching objects and their background, which only `superpixels` separates.
 * The pixels of a superpixel always have the same most probable class. */
Superpixels
SplitByClassesWithLimit(const Superpixels &     superpixels,
                        const ProbabilityRows & probabilities,
                        size_t                  maximumCount,
                        const Execution &       execution);

/** Splits each superpixel that contains different seeds by a seeded watershed of `heights`. `seeds` is a label image, 0
 * for no seed. Returns the seed of each superpixel, renumbered from 1. */
std::vector<uint32_t>
SplitBySeeds(Superpixels & superpixels, const ImageView & seeds, const float * heights, const Execution & execution);
} // namespace itk::segtree

#endif

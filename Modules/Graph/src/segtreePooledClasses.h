// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePooledClasses_h
#define segtreePooledClasses_h

#include "segtreeExecution.h"
#include "segtreeGraph.h"

namespace itk::segtree
{
/** Returns, for each superpixel, the mean of its rows of `pixels`, with the same kept count. */
ProbabilityRows
ComputeSuperpixelMeans(const ProbabilityRows & pixels, const Superpixels & superpixels, const Execution & execution);

/** Returns the class probabilities summed over each superpixel, in the fixed-point format of Graph::visualSums.
 *
 * Each class is a unit vector. For sparse rows of more than 16 classes these have 16 components and are nearly
 * orthogonal; otherwise they are the standard basis. */
Table<int64_t>
ComputeClassSums(const Graph & graph);
} // namespace itk::segtree

#endif

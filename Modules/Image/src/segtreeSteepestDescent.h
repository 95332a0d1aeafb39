// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSteepestDescent_h
#define segtreeSteepestDescent_h

#include "segtreeGeometry.h"

namespace itk::segtree
{
/** The parent of a pixel that has an equal neighbour and no lower one. */
constexpr uint32_t OnPlateau = UINT32_MAX;

/** Sets the parent of each pixel in the rows [beginRow, endRow) to its neighbour of steepest descent. A strict minimum
 * is its own parent, a NaN pixel gets OutsideForest, and the remaining pixels get OnPlateau. */
void
DescendRows(const float * heights, const Grid & grid, size_t beginRow, size_t endRow, uint32_t * parents);
} // namespace itk::segtree

#endif

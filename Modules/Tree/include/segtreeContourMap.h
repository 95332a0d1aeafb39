// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeContourMap_h
#define segtreeContourMap_h

#include "segtreeTree.h"

namespace itk::segtree
{
/** Returns the double grid of `image`: 2n + 1 grid points along an axis of n pixels, with pixel i at grid point 2i + 1
 * and at the same physical position. */
Geometry
GetContourGeometry(const Geometry & image);

/** Writes to each point of the double grid the level at which all its adjacent pixels merge, or 1 if they never do.
 * Pixels outside the mask count as one region that never merges. */
void
DrawContourMap(const Tree & tree, float * output, const Execution & execution);
} // namespace itk::segtree

#endif

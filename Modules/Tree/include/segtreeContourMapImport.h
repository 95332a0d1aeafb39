// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeContourMapImport_h
#define segtreeContourMapImport_h

#include "segtreeTree.h"

namespace itk::segtree
{
/** The inverse of GetContourGeometry. Throws, citing `name`, unless `contours` is a double grid. */
Geometry
GetGeometryFromContours(const Geometry & contours, const std::string & name);

/** Returns whether `contours` has the size of the double grid of `image`. */
bool
IsContourGrid(const Geometry & contours, const Geometry & image);

/** Converts a contour map to a tree. Levels are in [0, 1] after division by FullScale.
 *
 * Only the grid points between two pixels (faces) are read. Pixels connected by faces of level 0 form the superpixels,
 * and the other faces merge in ascending order of level. Ties are broken by pixel index, then by axis. */
Tree
ImportContourMap(const ImageView & contours, const Geometry & image, const Mask & mask, const Execution & execution);
} // namespace itk::segtree

#endif

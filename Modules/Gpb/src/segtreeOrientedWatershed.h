// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOrientedWatershed_h
#define segtreeOrientedWatershed_h

#include "segtreeBoundaryMap.h"
#include "segtreePlanes.h"
#include "segtreeSuperpixels.h"

namespace itk::segtree
{
/** Returns the boundary map of the 2D oriented watershed transform. A face between two superpixels takes the response
 * at the local orientation of their arc, so a weak arc is not strengthened by a strong arc at which it ends. */
BoundaryMap
ComputeOrientedBoundaryMap(const Planes & oriented, const Superpixels & superpixels, const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeWatershed_h
#define segtreeWatershed_h

#include "segtreeBlock.h"
#include "segtreeSuperpixels.h"

namespace itk::segtree
{
/** Returns one superpixel for each regional minimum of the scalar image `heights`, without watershed lines.
 *
 * Each pixel follows the steepest descent among its face neighbours, in physical units. A plateau pixel follows the
 * shortest path to a lower pixel. With `bySlice`, paths do not cross the slices of a volume. */
Superpixels
ComputeWatershed(const ImageView & heights, const Mask & mask, const Execution & execution, bool bySlice = false);

/** ComputeWatershed for a block with a halo. Blocks agree where their valid regions overlap.
 *
 * Plateau paths are limited to `maximumDistance`, in units of the finest spacing; the rest of a plateau is a minimum.
 * Each pixel outside `validRegion` is a separate minimum, so that border effects cannot join basins. */
Superpixels
ComputeBlockWatershed(const ImageView & heights,
                      const Mask &      mask,
                      bool              bySlice,
                      float             maximumDistance,
                      const Block &     validRegion,
                      const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeResampling_h
#define segtreeResampling_h

#include "segtreeAffineMap.h"
#include "segtreeAlignment.h"

namespace itk::segtree
{
/** `toSource` takes the pixel offsets of `grid` to those of `source`. Labels take the nearest neighbour and are 0
 * outside `source`; other values are interpolated linearly and are NaN there. Throws if the two do not overlap. */
ImageView
ResampleImage(const ImageView & source,
              const AffineMap & toSource,
              const Geometry &  grid,
              PixelMeaning      meaning,
              const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSurfaceDistance_h
#define segtreeSurfaceDistance_h

#include "segtreeMask.h"

#include <map>

namespace itk::segtree
{
/** The offsets of the surface pixels of a class, in ascending order. */
using Surface = std::vector<uint32_t>;

/** Returns, for each nonzero label, its pixels that share a face with another label, the outside of the mask or the
 * border of the image. */
std::map<int64_t, Surface>
ExtractClassSurfaces(const ImageView & labels, const Mask & mask, const Execution & execution);

/** Returns the physical distance from each pixel of `from` to the nearest of `to`, which must not be empty, in
 * ascending order. Time and memory depend on the sizes of the surfaces, and not on that of the image. */
std::vector<double>
ComputeSurfaceDistances(const Surface & from, const Surface & to, const Geometry & geometry);
} // namespace itk::segtree

#endif

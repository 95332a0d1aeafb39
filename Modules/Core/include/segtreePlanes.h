// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePlanes_h
#define segtreePlanes_h

#include "segtreeMask.h"

namespace itk::segtree
{
/** A scalar image in raster order. */
using Plane = Buffer<float>;
/** One plane for each channel or orientation. */
using Planes = std::vector<Plane>;

Planes
MakeZeroPlanes(size_t count, size_t pixelCount);

/** Returns one plane for each component of `image`. */
Planes
SplitIntoPlanes(const ImageView & image);

/** Writes `planes` to `components` in interleaved order, with 0 outside `mask`. */
void
InterleavePlanes(const Planes & planes, const Mask & mask, float * components);
} // namespace itk::segtree

#endif

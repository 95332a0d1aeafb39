// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGather_h
#define segtreeGather_h

#include "segtreeExecution.h"
#include "segtreeImageView.h"

#include <vector>

namespace itk::segtree
{
/** The layout of an image in a source array. Offsets and strides are in values, not bytes. */
struct StridedLayout
{
  /** The offset of pixel (0, 0, 0). It may be outside the array if that pixel is not in [begin, end). */
  ptrdiff_t                offset{};
  std::array<ptrdiff_t, 3> strides{};
  std::vector<ptrdiff_t>   componentOffsets{ 0 };
  /** Pixels outside this box are 0. */
  std::array<size_t, 3> begin{};
  std::array<size_t, 3> end{ SIZE_MAX, SIZE_MAX, SIZE_MAX };
};

/** Transposes, flips, crops and pads `source.data` into an image on `geometry`. A contiguous layout is not copied. */
ImageView
GatherPixels(const ImageView &     source,
             const StridedLayout & layout,
             const Geometry &      geometry,
             const Execution &     execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAlignment_h
#define segtreeAlignment_h

#include "segtreeExecution.h"
#include "segtreeImageView.h"

#include <optional>

/** Alignment of a secondary input with the grid of a reference image. */
namespace itk::segtree
{
enum class PixelMeaning : uint8_t
{
  /** May be cropped. Resampled by linear interpolation. */
  Intensities,
  /** Like Intensities, but multiple components correspond to the image axes, which must then not be reordered. */
  FaceValues,
  /** Labels without a background. May be cropped. Resampled by nearest-neighbour interpolation. */
  Partition,
  /** Labels with the background 0. May be padded, and cropped where the label is 0. */
  Labels,
  /** Like Labels, from a format that is cropped to its segments, so that even a default geometry is meaningful. */
  Segments
};

/** Maps pixel i of a grid to the source pixel with index[sourceAxes[k]] = starts[k] + signs[k] * i[k]. */
struct LatticeMap
{
  std::array<unsigned int, 3> sourceAxes{ 0, 1, 2 };
  std::array<ptrdiff_t, 3>    signs{ 1, 1, 1 };
  std::array<ptrdiff_t, 3>    starts{};
};

/** Returns a map if each pixel of `source` is within 0.1 pixel of the unbounded lattice of `grid`. */
std::optional<LatticeMap>
FindLatticeMap(const Geometry & source, const Geometry & grid);

/** Like FindLatticeMap, if `meaning` also permits the cropping, padding and reordering of the map. Reads no pixels. */
std::optional<LatticeMap>
FindLosslessMap(const ImageView & source, const Geometry & grid, PixelMeaning meaning);

/** Returns whether `source` is 0 at each pixel that `map` crops. */
bool
IsZeroOutside(const ImageView & source, const LatticeMap & map, const Geometry & grid);

/** Returns `source` on `grid`, with 0 at the pixels that `source` does not cover. */
ImageView
ApplyLatticeMap(const ImageView & source, const LatticeMap & map, const Geometry & grid, const Execution & execution);

/** Returns `source` on `grid` if that is lossless, and otherwise unchanged, for RequireSameGrid to reject. */
ImageView
AlignLosslessly(const ImageView & source, const Geometry & grid, PixelMeaning meaning);
} // namespace itk::segtree

#endif

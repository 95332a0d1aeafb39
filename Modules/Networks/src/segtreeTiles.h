// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTiles_h
#define segtreeTiles_h

#include "segtreeTensor.h"

#include <functional>

namespace itk::segtree
{
/** How an image is divided into overlapping tiles for a network. */
struct Tiling
{
  /** The maximum extent of a tile along each axis, including the margins. */
  Tensor::Size maximumSize{};
  /** Neighbouring tiles overlap by twice this. The outer half of a margin is discarded and the rest is blended, so the
   * result is exact for a receptive radius of at most half the margin, and seamless otherwise. */
  Tensor::Size margin{};
  /** The extents of tiles are multiples of this. */
  Tensor::Size sizeMultiple{ 1, 1, 1 };
  /** Tiles start at multiples of this, so that their pooling grids coincide. Requires
   * alignment + 2 margin <= maximumSize. */
  Tensor::Size alignment{ 1, 1, 1 };
};

/** Blends the results of `run` on each tile, which must have the tile's size. The image is padded by replicating its
 * last pixels. Tiles run in parallel, and the result is independent of the thread count. */
Tensor
RunInTiles(const Tensor &                                image,
           const Tiling &                                tiling,
           const std::function<Tensor(const Tensor &)> & run,
           const Execution &                             execution);
} // namespace itk::segtree

#endif

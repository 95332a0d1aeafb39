// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeConnectedComponents_h
#define segtreeConnectedComponents_h

#include "segtreeMask.h"

namespace itk::segtree
{
struct ConnectedComponents
{
  /** 1 to n in the raster order of `firstPixels`, or 0 in a discarded component. */
  Buffer<uint32_t>      labels;
  std::vector<uint32_t> firstPixels;
};

/** Finds the face-connected components on which all label `images` are constant. images[0] defines the grid, and absent
 * images are skipped. A component is discarded unless isKept(its first pixel) is true. */
ConnectedComponents
FindConnectedComponents(const std::vector<ImageView> &      images,
                        const std::function<bool(size_t)> & isKept,
                        const Execution &                   execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBoundaryExtraction_h
#define segtreeBoundaryExtraction_h

#include "segtreeLattice.h"
#include "segtreeTruths.h"

namespace itk::segtree
{
/** Returns, in plane 0, the pixels inside the mask that are not ignored in `truth`. Empty if all are valid. */
SiteBitset
ComputeValidPixels(const Lattice &   lattice,
                   const ImageView & truth,
                   const Truths &    truths,
                   const Execution & execution);

/** The pixels of a row whose label differs from that of their neighbour in one direction. */
struct RowDifferences
{
  size_t firstSite;
  size_t firstPixel;
  /** The neighbour's index minus the pixel's. */
  size_t             offset;
  const SiteBitset & bits;
};

/** Compares each pixel with the next along each axis and, in 2D, along the diagonal. Pairs with a pixel outside
 * `validPixels` are skipped. `visit` is called concurrently for different rows. */
void
ForEachRowDifference(const Lattice &                                     lattice,
                     const ImageView &                                   labels,
                     const SiteBitset &                                  validPixels,
                     const Execution &                                   execution,
                     const std::function<void(const RowDifferences &)> & visit);

/** Returns the sites at which ForEachRowDifference finds a difference. */
SiteBitset
ExtractBoundary(const Lattice &    lattice,
                const ImageView &  labels,
                const SiteBitset & validPixels,
                const Execution &  execution);

/** Thins a 2D boundary to a skeleton one pixel wide. A 3D boundary is returned unchanged.
 *
 * Z. Guo and R. Hall, "Parallel Thinning with Two-Subiteration Algorithms", CACM 1989, algorithm A1. */
SiteBitset
ThinBoundary(const Lattice & lattice, SiteBitset boundary);
} // namespace itk::segtree

#endif

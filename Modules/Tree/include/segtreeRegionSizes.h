// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRegionSizes_h
#define segtreeRegionSizes_h

#include "segtreeGraph.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** The pixel count of a region and the sums of its pixel coordinates. */
struct RegionExtent
{
  uint64_t                pixels{};
  std::array<uint64_t, 3> coordinateSums{};

  void
  Add(const RegionExtent & other)
  {
    pixels += other.pixels;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      coordinateSums[axis] += other.coordinateSums[axis];
    }
  }

  /** Returns the centroid in physical coordinates. */
  std::array<double, 3>
  ComputeCentroid(const Geometry & geometry) const;
};

/** Returns the extent of each node: the superpixels, then the merges. */
Buffer<RegionExtent>
ComputeNodeExtents(const Tree & tree);

/** Returns the physical area (2D) or volume (3D) of a pixel. */
double
ComputePixelSize(const Geometry & geometry);

/** Two adjacent regions and the total weight of their shared faces. See ComputeFaceWeights. */
struct Contact
{
  Edge     edge;
  uint64_t weight;
};

/** Returns the contacts between superpixels in scan order. A Tree does not store them. */
std::vector<Contact>
ComputeContacts(const Superpixels & superpixels);

/** Returns the contacts between regions. `regionOfLabel` maps superpixel labels to regions. */
std::vector<Contact>
ComputeContacts(const Superpixels & superpixels, const std::vector<uint32_t> & regionOfLabel);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeRegionSizes.h"

#include "segtreeAffineMap.h"
#include "segtreeFaces.h"
#include "segtreeNumbering.h"

#include <cmath>
#include <numeric>

namespace itk::segtree
{
std::array<double, 3>
RegionExtent::ComputeCentroid(const Geometry & geometry) const
{
  const auto computeMean = [this](size_t axis) {
    return static_cast<double>(coordinateSums[axis]) / static_cast<double>(pixels);
  };
  return geometry.GetPosition({ computeMean(0), computeMean(1), computeMean(2) });
}

Buffer<RegionExtent>
ComputeNodeExtents(const Tree & tree)
{
  const auto &         size = tree.superpixels->geometry.size;
  Buffer<RegionExtent> extents(tree.GetLeafCount() + tree.merges.size());
  for (size_t row = 0; row < size[1] * size[2]; ++row)
  {
    const uint32_t * const labels = &tree.superpixels->labels[row * size[0]];
    for (size_t x = 0, begin = 0, y = row % size[1], z = row / size[1]; x < size[0]; ++x)
    {
      if (x + 1 == size[0] || labels[x + 1] != labels[x])
      {
        if (const size_t length = x + 1 - begin; labels[x] != 0)
        {
          extents[labels[x] - 1].Add({ length, { (begin + x) * length / 2, y * length, z * length } });
        }
        begin = x + 1;
      }
    }
  }
  for (size_t row = 0; row < tree.merges.size(); ++row)
  {
    for (const uint32_t child : tree.merges[row])
    {
      extents[tree.GetLeafCount() + row].Add(extents[child]);
    }
  }
  return extents;
}

double
ComputePixelSize(const Geometry & geometry)
{
  return std::abs(GetIndexToPhysicalMap(geometry).ComputeDeterminant()) /
         (geometry.dimension == 3 ? 1 : geometry.spacing[2]);
}

std::vector<Contact>
ComputeContacts(const Superpixels & superpixels)
{
  std::vector<uint32_t> leaves(size_t{ superpixels.count } + 1);
  std::iota(leaves.begin() + 1, leaves.end(), 0);
  return ComputeContacts(superpixels, leaves);
}

std::vector<Contact>
ComputeContacts(const Superpixels & superpixels, const std::vector<uint32_t> & regionOfLabel)
{
  const Grid           grid(superpixels.geometry);
  Numbering            numbering;
  std::vector<Contact> contacts;
  const auto           weights = ComputeFaceWeights(grid);
  FaceFinder           finder(grid, superpixels.labels.data());
  ForEachRowInBands(grid, 0, grid.GetRowCount(), [&](size_t row) {
    finder.ForEachAxis(row, [&](unsigned int axis, std::span<const uint32_t> pixels) {
      for (const uint32_t pixel : pixels)
      {
        const Edge edge = Edge::MakeOrdered(regionOfLabel[superpixels.labels[pixel]],
                                            regionOfLabel[superpixels.labels[pixel - grid.stride[axis]]]);
        if (edge.first != edge.second)
        {
          const uint32_t index = numbering.GetOrInsert(uint64_t{ edge.first } << 32 | edge.second);
          if (index == contacts.size())
          {
            contacts.push_back({ edge, 0 });
          }
          contacts[index].weight += weights[axis];
        }
      }
    });
  });
  return contacts;
}
} // namespace itk::segtree

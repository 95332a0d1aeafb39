// SPDX-License-Identifier: Apache-2.0
#include "segtreeCentralFaces.h"

#include "segtreeFaceJoins.h"
#include "segtreeFaces.h"
#include "segtreeRegionSizes.h"

namespace itk::segtree
{
namespace
{
/** Ties are broken by pixel index, so that the result does not depend on the order of the faces. */
CentralFace
SelectNearerFace(const CentralFace & first, const CentralFace & second)
{
  return std::ranges::min(
    first, second, {}, [](const CentralFace & face) { return std::tie(face.distance, face.pixel, face.neighbor); });
}
} // namespace

Buffer<CentralFace>
FindCentralFaces(const Tree & tree, size_t mergeCount, const Execution & execution)
{
  const Superpixels & superpixels = *tree.superpixels;
  const Grid          grid(superpixels.geometry);
  const JoinOrder     joinOrder(tree);
  // Each slab allocates an entry for every merge, so the slab count is limited.
  const size_t slabCount = std::min(execution.GetWorkerCount(), 4U);
  const auto   forEachFace = [&](size_t slab, const auto & prefetch, const auto & visit) {
    FaceFinder finder(grid, superpixels.labels.data());
    FaceJoins  joins(superpixels, joinOrder);
    ForEachRowInBands(
      grid, slab * grid.GetRowCount() / slabCount, (slab + 1) * grid.GetRowCount() / slabCount, [&](size_t row) {
        const size_t rowStart = row * grid.size[0];
        const auto   start = grid.GetCoordinates(rowStart);
        finder.ForEachAxis(row, [&](unsigned int axis, std::span<const uint32_t> pixels) {
          const auto stride = static_cast<uint32_t>(grid.stride[axis]);
          joins.ForEach(pixels, -ptrdiff_t{ stride }, prefetch, [&](uint32_t pixel, uint32_t merge) {
            if (merge < mergeCount)
            {
              visit(merge,
                    CentralFace{ pixel, pixel - stride, 0 },
                    std::array<uint64_t, 3>{ pixel - rowStart, start[1], start[2] });
            }
          });
        });
      });
  };

  std::vector<Buffer<RegionExtent>> partialSums(slabCount);
  execution.WithProgressStep(0, 2).ForEach(slabCount, [&](size_t slab) {
    partialSums[slab].resize(mergeCount);
    forEachFace(
      slab,
      [&](uint32_t merge) { PrefetchEntry(partialSums[slab], merge); },
      [&](uint32_t merge, CentralFace, const auto & coordinates) { partialSums[slab][merge].Add({ 1, coordinates }); });
  });
  Buffer<RegionExtent> & contacts = partialSums.front();
  for (; partialSums.size() > 1; partialSums.pop_back())
  {
    for (size_t merge = 0; merge < mergeCount; ++merge)
    {
      contacts[merge].Add(partialSums.back()[merge]);
    }
  }

  std::vector<Buffer<CentralFace>> nearest(slabCount);
  execution.WithProgressStep(1, 2).ForEach(slabCount, [&](size_t slab) {
    nearest[slab].resize(mergeCount);
    const auto prefetch = [&](uint32_t merge) {
      PrefetchEntry(contacts, merge);
      PrefetchEntry(nearest[slab], merge);
    };
    forEachFace(slab, prefetch, [&](uint32_t merge, CentralFace face, const auto & coordinates) {
      for (size_t axis = 0; axis < 3; ++axis)
      {
        face.distance += std::abs(static_cast<double>(
          static_cast<int64_t>(coordinates[axis] * contacts[merge].pixels - contacts[merge].coordinateSums[axis])));
      }
      nearest[slab][merge] = SelectNearerFace(nearest[slab][merge], face);
    });
  });
  for (size_t slab = 1; slab < slabCount; ++slab)
  {
    for (size_t merge = 0; merge < mergeCount; ++merge)
    {
      nearest[0][merge] = SelectNearerFace(nearest[0][merge], nearest[slab][merge]);
    }
  }
  return std::move(nearest[0]);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeLabeledBlock.h"
#include <algorithm>

namespace itk::segtree
{
LabeledBlock
LabeledBlock::Crop(const Size & first, const Size & extents) const
{
  LabeledBlock part;
  part.size = extents;
  if (origin)
  {
    std::ranges::transform(*origin, first, part.origin.emplace().begin(), [](double coordinate, size_t offset) {
      return coordinate - static_cast<double>(offset);
    });
  }
  part.values = { part.GetPixelCount(), values.GetWidth() };
  part.targets = { part.GetPixelCount(), targets.GetWidth() };
  for (size_t row = 0; row < extents[1] * extents[2]; ++row)
  {
    const size_t source = ((first[2] + row / extents[1]) * size[1] + first[1] + row % extents[1]) * size[0] + first[0];
    std::copy(values[source], values[source + extents[0]], part.values[row * extents[0]]);
    std::copy(targets[source], targets[source + extents[0]], part.targets[row * extents[0]]);
  }
  return part;
}

void
LabeledBlock::FindAnchors(size_t classCount)
{
  constexpr size_t MaximumAnchorCount = 4096;
  anchors.assign(std::max<size_t>(classCount, 1) + 2, {});
  counts.assign(anchors.size(), 0);
  Random     random(0);
  const auto addCandidate = [&](size_t stratum, size_t pixel) {
    // Reservoir sampling (Vitter's algorithm R).
    if (++counts[stratum] <= MaximumAnchorCount)
    {
      anchors[stratum].push_back(static_cast<uint32_t>(pixel));
    }
    else if (const size_t slot = random.DrawInteger(counts[stratum]); slot < MaximumAnchorCount)
    {
      anchors[stratum][slot] = static_cast<uint32_t>(pixel);
    }
  };
  for (size_t pixel = 0; pixel < GetPixelCount(); ++pixel)
  {
    const PixelTarget & target = targets[pixel][pixel % targets.GetWidth()];
    if (target.boundary != PixelTarget::Unknown)
    {
      addCandidate(0, pixel);
    }
    if (target.boundary == PixelTarget::Certain)
    {
      addCandidate(1, pixel);
    }
    if (target.classIndex != PixelTarget::Unknown && target.classIndex > 0)
    {
      addCandidate(target.classIndex + 1, pixel);
    }
    if (target.weight > 1)
    {
      addCandidate(anchors.size() - 1, pixel);
    }
  }
}

std::vector<LabeledBlock>
SelectBlocks(LabeledBlock block, size_t quota, const UNet::Size & patchSize, size_t classCount, uint64_t seed)
{
  using Size = UNet::Size;
  std::vector<LabeledBlock> tiles;
  if (block.GetPixelCount() <= quota)
  {
    tiles.emplace_back(std::move(block)).FindAnchors(classCount);
    return tiles;
  }
  Size tileCounts{};
  std::ranges::transform(block.size, patchSize, tileCounts.begin(), [](size_t extent, size_t patchExtent) {
    return std::max<size_t>(extent / (3 * patchExtent), 1);
  });
  for (size_t index = 0; index < tileCounts[0] * tileCounts[1] * tileCounts[2]; ++index)
  {
    const Size tileIndex{ index % tileCounts[0],
                          index / tileCounts[0] % tileCounts[1],
                          index / tileCounts[0] / tileCounts[1] };
    Size       origin{};
    Size       extents{};
    for (size_t axis = 0; axis < 3; ++axis)
    {
      origin[axis] = tileIndex[axis] * block.size[axis] / tileCounts[axis];
      extents[axis] = (tileIndex[axis] + 1) * block.size[axis] / tileCounts[axis] - origin[axis];
    }
    tiles.emplace_back(block.Crop(origin, extents)).FindAnchors(classCount);
  }
  Random(seed).Shuffle(tiles);
  std::stable_partition(tiles.begin(), tiles.end(), [](const LabeledBlock & tile) { return tile.counts[1] > 0; });
  tiles.resize(std::min(tiles.size(), quota / tiles.front().GetPixelCount() + 1));
  return tiles;
}
} // namespace itk::segtree

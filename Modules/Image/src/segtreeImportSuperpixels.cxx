// SPDX-License-Identifier: Apache-2.0
#include "segtreeImportSuperpixels.h"

#include "segtreeConnectedComponents.h"
#include "segtreeFormat.h"
#include "segtreeLabelRuns.h"
#include "segtreeSplitSuperpixels.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <ranges>

namespace itk::segtree
{
namespace
{
/** Returns whether all unmasked pixels in the 3x3x3 neighbourhood of `pixel` have its label. */
bool
IsInterior(const Buffer<uint32_t> & labels, const Grid & grid, size_t pixel)
{
  const auto center = grid.GetCoordinates(pixel);
  const auto getFirst = [&](unsigned int axis) { return center[axis] - (center[axis] > 0 ? 1 : 0); };
  const auto getLast = [&](unsigned int axis) { return std::min(center[axis] + 1, grid.size[axis] - 1); };
  for (size_t z = getFirst(2); z <= getLast(2); ++z)
  {
    for (size_t y = getFirst(1); y <= getLast(1); ++y)
    {
      const uint32_t * const row = labels.data() + z * grid.stride[2] + y * grid.stride[1];
      if (std::any_of(row + getFirst(0), row + getLast(0) + 1, [&](uint32_t label) {
            return label != 0 && label != labels[pixel];
          }))
      {
        return false;
      }
    }
  }
  return true;
}

/** Returns whether `pixel` has two different labels, other than its own, on opposite sides. */
bool
SeparatesLabels(const Buffer<uint32_t> & labels, const Grid & grid, size_t pixel)
{
  std::array<uint32_t, 3> before{};
  bool                    isSeparator = false;
  grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int axis) {
    if (const uint32_t label = labels[neighbor]; label != 0 && label != labels[pixel])
    {
      isSeparator = isSeparator || (before[axis] != 0 && before[axis] != label);
      before[axis] = label;
    }
  });
  return isSeparator;
}

std::vector<uint32_t>
FindZeroLabelPixels(const DenseLabels & dense, const Grid & grid, const Block & block)
{
  std::vector<uint32_t> pixels;
  if (const auto zero = dense.ids.Find(0))
  {
    block.ForEachPixel(grid.size, [&](size_t pixel) {
      if (dense.labels[pixel] == *zero + 1)
      {
        pixels.push_back(static_cast<uint32_t>(pixel));
      }
    });
  }
  return pixels;
}

Superpixels
LabelConnectedComponents(const ImageView & image, const Mask & mask, const Execution & execution)
{
  RequireLabelImage(image);
  auto [labels, firstPixels] = FindConnectedComponents(
    { image, MakeArrayView(mask.GetData(), image.geometry, "the mask") },
    [&mask](size_t pixel) { return mask.Contains(pixel); },
    execution);
  return { image.geometry,
           std::move(labels),
           static_cast<uint32_t>(firstPixels.size()),
           { GetLabelIds(image, firstPixels), HasSignedIds(image) } };
}

size_t
CountRepeatedIds(std::vector<uint64_t> ids)
{
  hwy::VQSort(ids.data(), ids.size(), hwy::SortAscending());
  return std::ranges::count_if(ids | std::views::chunk_by(std::equal_to()),
                               [](const auto & group) { return group.size() > 1; });
}
} // namespace

ZeroLabelStatistics
ComputeZeroLabelStatistics(const DenseLabels & dense, const Grid & grid, const Block & block)
{
  const std::vector<uint32_t> pixels = FindZeroLabelPixels(dense, grid, block);
  const size_t                interiorCount =
    std::ranges::count_if(pixels, [&](uint32_t pixel) { return IsInterior(dense.labels, grid, pixel); });
  return { pixels.size(), interiorCount, std::ranges::any_of(pixels, [&](uint32_t pixel) {
             return SeparatesLabels(dense.labels, grid, pixel);
           }) };
}

void
AbsorbWatershedLines(DenseLabels & dense, const Grid & grid)
{
  Buffer<uint32_t> &                         labels = dense.labels;
  std::vector<uint32_t>                      pixels = FindZeroLabelPixels(dense, grid, { {}, grid.size });
  const uint32_t                             lineLabel = pixels.empty() ? 0 : labels[pixels.front()];
  std::vector<std::pair<uint32_t, uint32_t>> layer;
  do
  {
    layer.clear();
    for (const uint32_t pixel : pixels)
    {
      uint32_t nearest = lineLabel;
      grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int) {
        nearest = nearest == lineLabel && labels[neighbor] != 0 ? labels[neighbor] : nearest;
      });
      if (nearest != lineLabel)
      {
        layer.emplace_back(pixel, nearest);
      }
    }
    for (const auto & [pixel, label] : layer)
    {
      labels[pixel] = label;
    }
    std::erase_if(pixels, [&](uint32_t pixel) { return labels[pixel] != lineLabel; });
  } while (!layer.empty());
}

Superpixels
ImportSuperpixels(const ImageView & image, const Mask & mask, const Execution & execution)
{
  Superpixels superpixels = LabelConnectedComponents(image, mask, execution.WithProgressRange(0, 0.5));
  if (superpixels.sourceIds.Find(0))
  {
    const Grid grid(image.geometry);
    if (DenseLabels dense = ReadLabels(image, mask);
        ComputeZeroLabelStatistics(dense, grid, { {}, grid.size }).IndicatesWatershedLines())
    {
      AbsorbWatershedLines(dense, grid);
      const auto count = static_cast<uint32_t>(dense.ids.values.size());
      superpixels =
        SplitIntoConnectedComponents({ image.geometry, std::move(dense.labels), count, std::move(dense.ids) },
                                     nullptr,
                                     execution.WithProgressRange(0.5, 1));
    }
  }
  execution.ReportProgress(1);

  if (const size_t disconnectedCount = CountRepeatedIds(superpixels.sourceIds.values); disconnectedCount > 0)
  {
    execution.Warn(Format("{} has {}; each connected component becomes a superpixel, {} in total",
                          image.name,
                          FormatCount(disconnectedCount, "disconnected label"),
                          superpixels.count));
  }
  return superpixels;
}
} // namespace itk::segtree

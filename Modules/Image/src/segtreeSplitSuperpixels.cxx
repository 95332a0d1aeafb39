// SPDX-License-Identifier: Apache-2.0
#include "segtreeSplitSuperpixels.h"

#include "segtreeConnectedComponents.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <span>

namespace itk::segtree
{
namespace
{
/** Returns the renumbered seed of each pixel: 0 where there is none, and outside the mask. */
Buffer<uint32_t>
ReadSeedLabels(const ImageView & seeds, const Superpixels & superpixels, const Execution & execution)
{
  RequireSameGrid(superpixels.geometry, "the image", seeds.geometry, seeds.name);
  DenseLabels dense = ReadLabels(seeds, Mask(superpixels.GetView(), { superpixels.GetView() }, execution));
  if (const auto background = dense.ids.Find(0))
  {
    std::ranges::replace(dense.labels, *background + 1, 0U);
  }
  return std::move(dense.labels);
}

/** Assigns to each pixel of a superpixel with conflicting seeds the seed that floods it first. */
void
FloodFromSeeds(const Superpixels &          superpixels,
               const std::vector<uint8_t> & hasConflict,
               const float *                heights,
               Buffer<uint32_t> &           seeds)
{
  // Ties are broken by insertion order, which divides a plateau by distance.
  using Entry = std::tuple<float, uint32_t, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  uint32_t                                                       insertionCount = 0;
  for (uint32_t pixel = 0; pixel < seeds.size(); ++pixel)
  {
    if (seeds[pixel] != 0 && hasConflict[superpixels.labels[pixel]] != 0)
    {
      queue.emplace(0, insertionCount++, pixel);
    }
  }
  for (const Grid grid(superpixels.geometry); !queue.empty();)
  {
    const auto [height, insertionIndex, pixel] = queue.top();
    queue.pop();
    grid.ForEachNeighbor(pixel, [&, level = height, source = pixel](size_t neighbor, unsigned int) {
      if (seeds[neighbor] == 0 && superpixels.labels[neighbor] == superpixels.labels[source])
      {
        seeds[neighbor] = seeds[source];
        queue.emplace(std::max(level, heights[neighbor]), insertionCount++, neighbor);
      }
    });
  }
}

/** Returns, for each coordinate along `axis`, the parity of its cell, in bit `axis`. The cells are physical squares or
 * cubes of about 512 pixels. */
std::vector<uint32_t>
ComputeCellParities(const Grid & grid, unsigned int axis)
{
  constexpr double CellPixelCount = 512;
  double           volume = CellPixelCount;
  for (unsigned int index = 0; index < grid.axes; ++index)
  {
    volume *= grid.spacing[index];
  }
  const auto length = static_cast<size_t>(
    std::max(std::round(std::pow(volume, 1.0 / std::max(grid.axes, 1U)) / grid.spacing[axis]), 1.0));
  std::vector<uint32_t> parities(grid.size[axis]);
  for (size_t coordinate = 0; coordinate < parities.size(); ++coordinate)
  {
    parities[coordinate] = coordinate / length % 2 << axis;
  }
  return parities;
}

/** Splits `superpixels`, or if `usesCells` the cells of a grid within their mask, where the most probable class changes
 * or its probability crosses one of `thresholds`. */
Superpixels
SplitAtThresholds(const Superpixels &     superpixels,
                  const ProbabilityRows & probabilities,
                  std::span<const float>  thresholds,
                  bool                    usesCells,
                  const Execution &       execution)
{
  constexpr uint32_t ParityCount = 8;
  const Grid         grid(superpixels.geometry);
  const std::array parities{ ComputeCellParities(grid, 0), ComputeCellParities(grid, 1), ComputeCellParities(grid, 2) };
  Superpixels      keys{ superpixels.geometry, Buffer<uint32_t>(grid.GetPixelCount()), 0, {} };
  execution.ForEachRange(grid.GetRowCount(), grid.GetRowGrain(PixelGrain), [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
    {
      const uint32_t rowParity = parities[1][row % grid.size[1]] | parities[2][row / grid.size[1]];
      for (size_t x = 0, pixel = row * grid.size[0]; x < grid.size[0]; ++x, ++pixel)
      {
        const auto [classIndex, probability] = probabilities.GetMostProbable(pixel);
        const size_t interval = std::ranges::lower_bound(thresholds, probability) - thresholds.begin();
        const size_t key = (classIndex * (thresholds.size() + 1) + interval) * ParityCount +
                           (usesCells ? rowParity | parities[0][x] : 0);
        keys.labels[pixel] = superpixels.labels[pixel] == 0 ? 0 : key + 1;
      }
    }
  });
  return usesCells ? SplitIntoConnectedComponents(keys, nullptr, execution)
                   : SplitIntoConnectedComponents(superpixels, keys.labels.data(), execution);
}
} // namespace

Superpixels
SplitIntoConnectedComponents(const Superpixels & regions, const uint32_t * keys, const Execution & execution)
{
  auto [labels, firstPixels] = FindConnectedComponents(
    { regions.GetView(), MakeArrayView(keys, regions.geometry, "the keys") },
    [&regions](size_t pixel) { return regions.labels[pixel] != 0; },
    execution);
  Superpixels components{
    regions.geometry, std::move(labels), static_cast<uint32_t>(firstPixels.size()), { {}, regions.sourceIds.isSigned }
  };
  if (const std::vector<uint64_t> & ids = regions.sourceIds.values; !ids.empty())
  {
    for (const uint32_t pixel : firstPixels)
    {
      components.sourceIds.values.push_back(ids[regions.labels[pixel] - 1]);
    }
  }
  return components;
}

Superpixels
SplitByClasses(const Superpixels & superpixels, const ProbabilityRows & probabilities, const Execution & execution)
{
  constexpr uint32_t KeysPerClass = 64;
  constexpr float    MaximumLogOdds = 13;
  Buffer<uint32_t>   keys(superpixels.labels.size());
  execution.WithProgressRange(0, 0.2).ForEachRange(keys.size(), PixelGrain, [&](size_t begin, size_t end) {
    for (size_t pixel = begin; pixel < end; ++pixel)
    {
      const auto [classIndex, probability] = probabilities.GetMostProbable(pixel);
      // Uniform steps suffice for sampling. Above 0.95, steps in log odds keep superpixels thin enough for clicks.
      const float step = probability < 0.95F
                           ? 10 * probability
                           : 8 + std::min(-std::log(1 - std::min(probability, 0.999999F)), MaximumLogOdds);
      keys[pixel] = KeysPerClass * classIndex + static_cast<uint32_t>(std::lround(step));
    }
  });
  return SplitIntoConnectedComponents(superpixels, keys.data(), execution.WithProgressRange(0.2, 1));
}

Superpixels
SplitByMostProbableClass(const Superpixels &     superpixels,
                         const ProbabilityRows & probabilities,
                         const Execution &       execution)
{
  return SplitAtThresholds(superpixels, probabilities, {}, false, execution);
}

Superpixels
SplitByClassesWithLimit(const Superpixels &     superpixels,
                        const ProbabilityRows & probabilities,
                        size_t                  maximumCount,
                        const Execution &       execution)
{
  const Execution withoutProgress = execution.WithoutProgress();
  if (superpixels.count <= maximumCount)
  {
    if (Superpixels result = SplitByClasses(superpixels, probabilities, withoutProgress); result.count <= maximumCount)
    {
      return result;
    }
  }
  // A probability interval thinner than a pixel is not face-connected, so close thresholds give many single pixels.
  const bool usesCells = probabilities.GetClassCount() > 2;
  for (const auto & thresholds : std::vector<std::vector<float>>{ { 0.7F, 0.9F, 0.98F }, { 0.8F, 0.98F }, { 0.95F } })
  {
    if (Superpixels result = SplitAtThresholds(superpixels, probabilities, thresholds, usesCells, withoutProgress);
        result.count <= maximumCount)
    {
      return result;
    }
  }
  return SplitAtThresholds(superpixels, probabilities, {}, usesCells, withoutProgress);
}

std::vector<uint32_t>
SplitBySeeds(Superpixels & superpixels, const ImageView & seeds, const float * heights, const Execution & execution)
{
  Buffer<uint32_t>      pixelSeeds = ReadSeedLabels(seeds, superpixels, execution);
  std::vector<uint32_t> superpixelSeeds;
  std::vector<uint8_t>  hasConflict;
  const auto            collectSeeds = [&] {
    superpixelSeeds.assign(size_t{ superpixels.count } + 1, 0);
    hasConflict.assign(superpixelSeeds.size(), 0);
    for (size_t pixel = 0; pixel < pixelSeeds.size(); ++pixel)
    {
      if (const uint32_t label = superpixels.labels[pixel]; pixelSeeds[pixel] != 0)
      {
        const uint32_t previous = std::exchange(superpixelSeeds[label], pixelSeeds[pixel]);
        hasConflict[label] |= previous != 0 && previous != pixelSeeds[pixel] ? 1 : 0;
      }
    }
  };
  collectSeeds();
  if (std::ranges::count(hasConflict, 1) > 0)
  {
    FloodFromSeeds(superpixels, hasConflict, heights, pixelSeeds);
    std::transform(
      pixelSeeds.begin(),
      pixelSeeds.end(),
      superpixels.labels.begin(),
      pixelSeeds.begin(),
      [&](uint32_t seed, uint32_t label) { return hasConflict[label] != 0 ? seed : superpixelSeeds[label]; });
    superpixels = SplitIntoConnectedComponents(superpixels, pixelSeeds.data(), execution);
    collectSeeds();
  }
  return { superpixelSeeds.begin() + 1, superpixelSeeds.end() };
}
} // namespace itk::segtree

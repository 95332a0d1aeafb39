// SPDX-License-Identifier: Apache-2.0
#include "segtreePooledClasses.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** The runs of equal labels in raster order, grouped by superpixel. */
struct SuperpixelRuns
{
  explicit SuperpixelRuns(const Superpixels & superpixels)
    : offsets(size_t{ superpixels.count } + 1, 0)
  {
    const auto forEachRunBackwards = [&labels = superpixels.labels](const auto & visit) {
      for (size_t pixel = labels.size(); pixel-- > 0;)
      {
        if (labels[pixel] != 0 && (pixel == 0 || labels[pixel] != labels[pixel - 1]))
        {
          visit(labels[pixel] - 1, pixel);
        }
      }
    };
    forEachRunBackwards([this](uint32_t region, size_t) { ++offsets[region]; });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    firstPixels.resize(offsets.back());
    forEachRunBackwards([this](uint32_t region, size_t pixel) { firstPixels[--offsets[region]] = pixel; });
  }

  /** The runs of region i are [offsets[i], offsets[i + 1]). */
  Buffer<uint32_t> offsets;
  Buffer<uint32_t> firstPixels;
};

constexpr size_t ClassCodeLength = 16;

/** Returns a component of the unit vector of a class: a word of the Nordstrom-Robinson code, which is 8 cosets of the
 * Reed-Muller code RM(1, 4). Two different vectors have an inner product of at most 1/4. Stored models depend on it. */
constexpr double
GetClassCodeComponent(uint32_t classIndex, uint32_t column)
{
  constexpr std::array<uint32_t, 8> CosetLeaders{ 0x0000, 0x6AC0, 0xC6A0, 0x24E8, 0x7228, 0xB848, 0x1E88, 0x5C60 };
  const uint32_t                    parity =
    (CosetLeaders[classIndex / 16 % 8] >> column) + std::popcount(classIndex & column) + classIndex / 128;
  return parity % 2 == 0 ? 0.25 : -0.25;
}
} // namespace

ProbabilityRows
ComputeSuperpixelMeans(const ProbabilityRows & pixels, const Superpixels & superpixels, const Execution & execution)
{
  const size_t    classCount = pixels.GetClassCount();
  ProbabilityRows means(superpixels.count, classCount, pixels.GetKeptCount());
  if (classCount == 0)
  {
    return means;
  }
  const SuperpixelRuns     runs(superpixels);
  const Buffer<uint32_t> & labels = superpixels.labels;
  execution.ForEachRange(superpixels.count, 256, [&](size_t begin, size_t end) {
    std::vector<double> sums(classCount);
    std::vector<float>  mean(classCount);
    for (size_t region = begin; region < end; ++region)
    {
      double pixelCount = 0;
      for (size_t run = runs.offsets[region]; run < runs.offsets[region + 1]; ++run)
      {
        for (size_t pixel = runs.firstPixels[run]; pixel < labels.size() && labels[pixel] == region + 1; ++pixel)
        {
          pixels.ForEachEntry(pixel, [&sums](uint32_t index, float probability) { sums[index] += probability; });
          ++pixelCount;
        }
      }
      std::ranges::transform(sums, mean.begin(), [=](double sum) { return static_cast<float>(sum / pixelCount); });
      std::ranges::fill(sums, 0);
      means.SetRow(region, mean.data());
    }
  });
  return means;
}

Table<int64_t>
ComputeClassSums(const Graph & graph)
{
  const ProbabilityRows & means = graph.superpixels->classes.values;
  const bool              usesCode = means.IsSparse() && means.GetClassCount() > ClassCodeLength;
  Table<int64_t>          sums(graph.superpixels->count, usesCode ? ClassCodeLength : means.GetClassCount());
  for (size_t region = 0; region < graph.superpixels->count; ++region)
  {
    const double    scale = UnitVisual * static_cast<double>(graph.regionSums[region][RegionSum::PixelCount]);
    int64_t * const row = sums[region];
    std::fill_n(row, sums.GetWidth(), 0);
    means.ForEachEntry(region, [&](uint32_t classIndex, float mean) {
      if (!usesCode)
      {
        row[classIndex] = std::llround(scale * mean);
        return;
      }
      for (uint32_t column = 0; column < ClassCodeLength; ++column)
      {
        row[column] += static_cast<int64_t>(scale * mean * GetClassCodeComponent(classIndex, column));
      }
    });
  }
  return sums;
}
} // namespace itk::segtree

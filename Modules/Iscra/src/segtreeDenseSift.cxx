// SPDX-License-Identifier: Apache-2.0
#include "segtreeDenseSift.h"

#include "segtreeKMeans.h"
#include "segtreeOrientations.h"

#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
constexpr size_t SiftStride = 8;
constexpr size_t DirectionCount = 8;
/** The number of spatial bins along each axis of a patch. */
constexpr size_t SpatialBinCount = 4;

using Descriptor = std::array<float, SpatialBinCount * SpatialBinCount * DirectionCount>;

/** Returns DirectionCount values for each pixel: its gradient, decomposed onto the two nearest directions. */
Plane
ComputeOrientedGradients(const Plane & values, const Grid & grid)
{
  const size_t width = grid.size[0];
  Plane        gradients(values.size() * DirectionCount, 0.0F);
  for (size_t y = 0; y < grid.size[1]; ++y)
  {
    const float * const row = &values[y * width];
    const float * const above = y > 0 ? row - width : row;
    const float * const below = y + 1 < grid.size[1] ? row + width : row;
    for (size_t x = 0; x < width; ++x)
    {
      const float dx = row[std::min(x + 1, width - 1)] - row[x > 0 ? x - 1 : x];
      const float dy = below[x] - above[x];
      // Decomposing onto the nearest axis and the nearest diagonal avoids computing the angle.
      const size_t axis =
        std::abs(dx) >= std::abs(dy) ? 4 * static_cast<size_t>(dx < 0) : 2 + 4 * static_cast<size_t>(dy < 0);
      const size_t  diagonal = 1 + 4 * static_cast<size_t>(dy < 0) + 2 * static_cast<size_t>((dx < 0) != (dy < 0));
      float * const bins = &gradients[(y * width + x) * DirectionCount];
      bins[axis] = std::abs(std::abs(dx) - std::abs(dy));
      bins[diagonal] = std::sqrt(2.0F) * std::min(std::abs(dx), std::abs(dy));
    }
  }
  return gradients;
}

/** Pools `lines` of `count` values, with triangular weights, into one axis of the spatial bins at grid point `point`.
 */
void
PoolSpatialBins(const float * lines, size_t lineCount, size_t count, size_t point, double patchSize, float * bins)
{
  const double binWidth = patchSize / SpatialBinCount;
  std::fill_n(bins, SpatialBinCount * count, 0.0F);
  for (size_t bin = 0; bin < SpatialBinCount; ++bin, bins += count)
  {
    const double center =
      (static_cast<double>(point) + 0.5) * SiftStride - 0.5 + (static_cast<double>(bin) - 1.5) * binWidth;
    const auto end = std::min(static_cast<size_t>(std::max(center + binWidth + 1, 0.0)), lineCount);
    for (auto line = static_cast<size_t>(std::max(center - binWidth + 1, 0.0)); line < end; ++line)
    {
      std::transform(bins,
                     bins + count,
                     lines + line * count,
                     bins,
                     [weight = static_cast<float>(1 - std::abs(static_cast<double>(line) - center) / binWidth)](
                       float sum, float value) { return sum + weight * value; });
    }
  }
}

/** L2-normalises, clips at 0.2 and renormalises. Low-contrast patches keep a small norm, so noise maps to few words. */
void
NormalizeDescriptor(Descriptor & descriptor, double patchSize)
{
  const auto computeNorm = [&descriptor] {
    return std::sqrt(std::transform_reduce(descriptor.begin(), descriptor.end(), descriptor.begin(), 0.0F));
  };
  const float norm = computeNorm();
  const float scale = 1 / std::max(norm, static_cast<float>(0.002 * patchSize * patchSize));
  std::ranges::transform(
    descriptor, descriptor.begin(), [scale](float value) { return std::min(scale * value, 0.2F); });
  const float rescale = norm * scale / std::max(computeNorm(), 1e-6F);
  std::ranges::transform(descriptor, descriptor.begin(), [rescale](float value) { return rescale * value; });
}

Buffer<uint8_t>
QuantizePatches(const Plane & gradients, const Grid & grid, double patchSize)
{
  const size_t columnCount = (grid.size[0] + SiftStride - 1) / SiftStride;
  const size_t rowCount = (grid.size[1] + SiftStride - 1) / SiftStride;
  const size_t rowLength = grid.size[0] * DirectionCount;
  // The vocabulary is learned from a regular subsample.
  const size_t stride = (rowCount * columnCount + 999) / 1000;
  PointColumns descriptors(Descriptor().size(), rowCount * columnCount);
  PointColumns sample(descriptors.GetDimension(), (descriptors.GetCount() + stride - 1) / stride);
  Plane        bands(SpatialBinCount * rowLength);
  for (size_t point = 0; point < descriptors.GetCount(); ++point)
  {
    if (point % columnCount == 0)
    {
      PoolSpatialBins(gradients.data(), grid.size[1], rowLength, point / columnCount, patchSize, bands.data());
    }
    Descriptor descriptor;
    for (size_t band = 0; band < SpatialBinCount; ++band)
    {
      PoolSpatialBins(&bands[band * rowLength],
                      grid.size[0],
                      DirectionCount,
                      point % columnCount,
                      patchSize,
                      &descriptor[band * SpatialBinCount * DirectionCount]);
    }
    NormalizeDescriptor(descriptor, patchSize);
    for (size_t entry = 0; entry < descriptor.size(); ++entry)
    {
      descriptors[entry][point] = sample[entry][point / stride] = descriptor[entry];
    }
  }

  std::vector<uint8_t> words(descriptors.GetCount());
  KMeans(sample, 30, 6).Assign(descriptors, words.data());
  Buffer<uint8_t> pixelWords(grid.GetPixelCount());
  for (size_t y = 0; y < grid.size[1]; ++y)
  {
    std::generate_n(
      &pixelWords[y * grid.size[0]],
      grid.size[0],
      [row = &words[y / SiftStride * columnCount], x = size_t{}]() mutable { return row[x++ / SiftStride]; });
  }
  return pixelWords;
}
} // namespace

std::array<Buffer<uint8_t>, 2>
ComputeSiftWords(const Plane & values, const Grid & grid)
{
  const Plane gradients = ComputeOrientedGradients(values, grid);
  return { QuantizePatches(gradients, grid, 8), QuantizePatches(gradients, grid, 18) };
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeAtlas.h"
#include "segtreeBlock.h"
#include "segtreeConnectedComponents.h"
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** The connected components of the foreground classes. */
struct ClassComponents
{
  ClassComponents(const Buffer<uint8_t> & classes,
                  const Tensor::Size &    size,
                  size_t                  classCount,
                  const Execution &       execution)
    : largestSizes(classCount)
  {
    Geometry geometry;
    geometry.dimension = 3;
    geometry.size = size;
    ConnectedComponents components = FindConnectedComponents(
      { MakeArrayView(classes.data(), geometry, "the classes") },
      [&](size_t pixel) { return classes[pixel] > 0 && classes[pixel] < classCount; },
      execution);
    labels = std::move(components.labels);
    sizes.resize(components.firstPixels.size() + 1);
    std::ranges::for_each(labels, [this](uint32_t label) { ++sizes[label]; });
    for (const uint32_t pixel : components.firstPixels)
    {
      largestSizes[classes[pixel]] = std::max(largestSizes[classes[pixel]], sizes[labels[pixel]]);
    }
  }

  Buffer<uint32_t> labels;
  /** By component label. */
  std::vector<double> sizes;
  /** By class. */
  std::vector<double> largestSizes;
};
} // namespace

std::vector<Structure>
MeasureStructures(const Buffer<uint8_t> & classes, const Tensor::Size & size, size_t classCount)
{
  std::array<std::vector<size_t>, 3> histograms;
  std::ranges::transform(
    size, histograms.begin(), [=](size_t extent) { return std::vector<size_t>(classCount * extent); });
  std::vector<Structure> structures(classCount);
  for (size_t pixel = 0; pixel < classes.size(); ++pixel)
  {
    if (const size_t index = classes[pixel]; index > 0 && index < classCount)
    {
      ++structures[index].pixelCount;
      for (size_t axis = 0, remainder = pixel; axis < 3; remainder /= size[axis++])
      {
        ++histograms[axis][index * size[axis] + remainder % size[axis]];
      }
    }
  }
  const ClassComponents components(classes, size, classCount, Execution());
  for (size_t index = 1; index < classCount; ++index)
  {
    Structure & structure = structures[index];
    structure.isConnected = components.largestSizes[index] >= 0.9 * structure.pixelCount;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      // Each slice adds the fraction of its pixels that lies below the median.
      double remaining = structure.pixelCount / 2;
      structure.position[axis] = -0.5;
      for (const size_t * count = &histograms[axis][index * size[axis]]; remaining > 0; ++count)
      {
        structure.position[axis] += std::min(remaining / static_cast<double>(*count), 1.0);
        remaining -= static_cast<double>(*count);
      }
    }
  }
  return structures;
}

std::optional<Lengths>
Atlas::EstimateOrigin(const std::vector<Structure> & found) const
{
  // Iteratively reweighted least squares. A structure of an unusual size is cropped or wrong, and counts less.
  std::optional<Lengths> origin;
  for (int iteration = 0; iteration < 20; ++iteration)
  {
    Lengths sum{};
    double  totalWeight = 0;
    for (size_t index = 1; index < structures.size(); ++index)
    {
      const auto [smaller, larger] = std::minmax(found[index].pixelCount, structures[index].pixelCount);
      Lengths vote{};
      double  squaredError = 0;
      for (size_t axis = 0; axis < 3; ++axis)
      {
        vote[axis] = found[index].position[axis] - structures[index].position[axis];
        squaredError += origin ? std::pow((vote[axis] - (*origin)[axis]) / scale[axis], 2) : 0;
      }
      const double weight = smaller > 0 ? std::pow(smaller / larger, 2) / std::sqrt(0.1 + squaredError) : 0;
      std::ranges::transform(
        sum, vote, sum.begin(), [weight](double total, double value) { return total + weight * value; });
      totalWeight += weight;
    }
    if (totalWeight > 0)
    {
      origin = { sum[0] / totalWeight, sum[1] / totalWeight, sum[2] / totalWeight };
    }
  }
  return origin;
}

void
Atlas::RemoveFragments(ProbabilityRows & probabilities, const Tensor::Size & size, const Execution & execution) const
{
  const Buffer<uint8_t> classes = FindMostProbableClasses(probabilities, size[0] * size[1] * size[2], execution);
  const ClassComponents components(classes, size, structures.size(), execution);
  execution.ForEachRange(classes.size(), PixelGrain, [&](size_t begin, size_t end) {
    for (size_t pixel = begin; pixel < end; ++pixel)
    {
      if (const size_t index = classes[pixel];
          structures[index].isConnected &&
          3 * components.sizes[components.labels[pixel]] < components.largestSizes[index])
      {
        probabilities.RemoveClass(pixel, index);
      }
    }
  });
}

Buffer<uint8_t>
FindMostProbableClasses(const ProbabilityRows & probabilities, size_t rowCount, const Execution & execution)
{
  Buffer<uint8_t> classes(rowCount);
  execution.ForEachRange(rowCount, PixelGrain, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
    {
      classes[row] = static_cast<uint8_t>(probabilities.GetMostProbable(row).classIndex);
    }
  });
  return classes;
}
} // namespace itk::segtree

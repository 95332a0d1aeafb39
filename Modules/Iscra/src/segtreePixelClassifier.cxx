// SPDX-License-Identifier: Apache-2.0
#include "segtreePixelClassifier.h"

#include "segtreeFormat.h"
#include "segtreeRandom.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
using Sizes = std::array<size_t, 3>;

/** The features of an image on a coarse grid of blocks. */
class BlockFeatures
{
public:
  BlockFeatures(const PixelClassifier & classifier,
                const Planes &          channels,
                const Grid &            grid,
                const Execution &       execution)
    : m_Grid(grid)
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      m_BlockSize[axis] = std::max<size_t>(1, std::lround(classifier.cellSize / grid.spacing[axis]));
      m_Size[axis] = (grid.size[axis] + m_BlockSize[axis] - 1) / m_BlockSize[axis];
    }
    constexpr std::array Radii{ 1, 3, 9 };
    const size_t         kindCount = grid.GetDimension() + 1;
    m_Features.resize(channels.size() * kindCount * (Radii.size() + 1));
    execution.ForEach(channels.size() * kindCount, [&](size_t index) {
      Plane * const planes = &m_Features[index * (Radii.size() + 1)];
      planes[0] = PoolBlocks(channels[index / kindCount], index % kindCount);
      for (size_t scale = 0; scale < Radii.size(); ++scale)
      {
        planes[scale + 1] = ApplyBoxFilter(planes[scale], Radii[scale] * classifier.cellSize);
      }
      for (size_t scale = 0; scale <= Radii.size() && index % kindCount > 0; ++scale)
      {
        std::ranges::transform(
          planes[scale], planes[scale].begin(), [](float derivative) { return std::sqrt(std::max(derivative, 0.0F)); });
      }
    });
    for (unsigned int axis = 0; axis < grid.GetDimension() && classifier.usesPosition; ++axis)
    {
      Plane & position = m_Features.emplace_back(GetBlockCount());
      for (size_t block = 0; block < position.size(); ++block)
      {
        position[block] =
          (static_cast<float>(GetBlockCoordinates(block)[axis]) + 0.5F) / static_cast<float>(m_Size[axis]);
      }
    }
  }

  size_t
  GetBlockCount() const
  {
    return m_Size[0] * m_Size[1] * m_Size[2];
  }
  size_t
  GetFeatureCount() const
  {
    return m_Features.size();
  }

  void
  AppendFeatures(size_t block, std::vector<float> & rows) const
  {
    std::ranges::transform(m_Features, std::back_inserter(rows), [block](const Plane & plane) { return plane[block]; });
  }

  size_t
  GetCenterPixel(size_t block) const
  {
    size_t pixel = 0;
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      pixel +=
        std::min(GetBlockCoordinates(block)[axis] * m_BlockSize[axis] + m_BlockSize[axis] / 2, m_Grid.size[axis] - 1) *
        m_Grid.stride[axis];
    }
    return pixel;
  }

  /** Upsamples `values` from blocks to pixels by separable linear interpolation. */
  Plane
  Upsample(Plane values) const
  {
    size_t inner = 1;
    for (unsigned int axis = 0; axis < 3; inner *= m_Grid.size[axis++])
    {
      const size_t outer = values.size() / inner / m_Size[axis];
      Plane        upsampled(outer * m_Grid.size[axis] * inner);
      for (size_t pixel = 0; pixel < m_Grid.size[axis]; ++pixel)
      {
        const float position =
          std::max((static_cast<float>(pixel) + 0.5F) / static_cast<float>(m_BlockSize[axis]) - 0.5F, 0.0F);
        const auto   lower = static_cast<size_t>(position);
        const size_t upper = std::min(lower + 1, m_Size[axis] - 1);
        for (size_t line = 0; line < outer; ++line)
        {
          const float * const source = &values[(line * m_Size[axis] + lower) * inner];
          std::transform(source,
                         source + inner,
                         source + (upper - lower) * inner,
                         &upsampled[(line * m_Grid.size[axis] + pixel) * inner],
                         [fraction = position - static_cast<float>(lower)](float low, float high) {
                           return low + fraction * (high - low);
                         });
        }
      }
      values = std::move(upsampled);
    }
    return values;
  }

private:
  Sizes
  GetBlockCoordinates(size_t block) const
  {
    return { block % m_Size[0], block / m_Size[0] % m_Size[1], block / m_Size[0] / m_Size[1] };
  }

  /** Returns the mean in each block of `values` (`kind` 0), or of their absolute derivative along axis `kind` - 1. */
  Plane
  PoolBlocks(const Plane & values, size_t kind) const
  {
    Plane sums(GetBlockCount(), 0.0F);
    Plane counts(GetBlockCount(), 0.0F);
    for (size_t row = 0; row < m_Grid.GetRowCount(); ++row)
    {
      Sizes        coordinates = m_Grid.GetCoordinates(row * m_Grid.size[0]);
      const size_t first = (coordinates[2] / m_BlockSize[2] * m_Size[1] + coordinates[1] / m_BlockSize[1]) * m_Size[0];
      for (size_t block = first, pixel = row * m_Grid.size[0]; coordinates[0] < m_Grid.size[0]; ++block)
      {
        for (const size_t end = std::min(coordinates[0] + m_BlockSize[0], m_Grid.size[0]); coordinates[0] < end;
             ++coordinates[0], ++pixel)
        {
          sums[block] += kind == 0 ? values[pixel] : ComputeAbsoluteDifference(values, pixel, coordinates, kind - 1);
          ++counts[block];
        }
      }
    }
    std::transform(sums.begin(), sums.end(), counts.begin(), sums.begin(), std::divides<>());
    return sums;
  }

  float
  ComputeAbsoluteDifference(const Plane & values, size_t pixel, const Sizes & coordinates, size_t axis) const
  {
    const size_t stride = m_Grid.stride[axis];
    return std::abs(values[coordinates[axis] + 1 < m_Grid.size[axis] ? pixel + stride : pixel] -
                    values[coordinates[axis] > 0 ? pixel - stride : pixel]);
  }

  /** Applies a box filter. `radius` is in units of the finest spacing. */
  Plane
  ApplyBoxFilter(Plane values, double radius) const
  {
    size_t stride = 1;
    for (unsigned int axis = 0; axis < m_Grid.axes; stride *= m_Size[axis++])
    {
      const size_t length = m_Size[axis];
      const size_t blockRadius = std::lround(radius / m_Grid.spacing[axis] / static_cast<double>(m_BlockSize[axis]));
      std::vector<double> sums(length + 1);
      for (size_t line = 0; line < values.size() / length; ++line)
      {
        float * const first = &values[line / stride * stride * length + line % stride];
        for (size_t index = 0; index < length; ++index)
        {
          sums[index + 1] = sums[index] + first[index * stride];
        }
        for (size_t index = 0; index < length; ++index)
        {
          const size_t begin = index - std::min(index, blockRadius);
          const size_t end = std::min(index + blockRadius + 1, length);
          first[index * stride] = static_cast<float>((sums[end] - sums[begin]) / static_cast<double>(end - begin));
        }
      }
    }
    return values;
  }

  const Grid & m_Grid;
  Sizes        m_BlockSize{};
  Sizes        m_Size{};
  Planes       m_Features;
};
} // namespace

Planes
PixelClassifier::Classify(const Planes & channels, const Grid & grid, const Execution & execution) const
{
  const BlockFeatures blocks(*this, channels, grid, execution.WithProgressRange(0, 0.5));
  if (blocks.GetFeatureCount() != network.GetInputCount())
  {
    ThrowError("the pixel classifier expects {} features, but the channel count and dimension of the image yield {}",
               network.GetInputCount(),
               blocks.GetFeatureCount());
  }
  Planes planes = MakeZeroPlanes(network.GetOutputCount(), blocks.GetBlockCount());
  execution.WithProgressRange(0.5, 0.8).ForEachRange(blocks.GetBlockCount(), 512, [&](size_t begin, size_t end) {
    std::vector<float> rows;
    for (size_t block = begin; block < end; ++block)
    {
      blocks.AppendFeatures(block, rows);
    }
    std::vector<float> probabilities((end - begin) * planes.size());
    network.Predict(rows.data(), end - begin, probabilities.data());
    for (size_t index = 0; index < probabilities.size(); ++index)
    {
      planes[index % planes.size()][begin + index / planes.size()] = probabilities[index];
    }
  });
  execution.WithProgressRange(0.8, 1).ForEach(
    planes.size(), [&](size_t index) { planes[index] = blocks.Upsample(std::move(planes[index])); });
  return planes;
}

auto
PixelClassifier::Sample(const Planes & channels, const Grid & grid, const uint8_t * labels, size_t count) const
  -> Examples
{
  const BlockFeatures blocks(*this, channels, grid, {});
  std::vector<size_t> labeled;
  for (size_t block = 0; block < blocks.GetBlockCount(); ++block)
  {
    if (labels[blocks.GetCenterPixel(block)] != 0)
    {
      labeled.push_back(block);
    }
  }
  Random(labeled.size()).Shuffle(labeled);
  labeled.resize(std::min(labeled.size(), count));
  Examples examples{ blocks.GetFeatureCount(), {}, {} };
  for (const size_t block : labeled)
  {
    blocks.AppendFeatures(block, examples.features);
    examples.classes.push_back(labels[blocks.GetCenterPixel(block)] - 1);
  }
  return examples;
}

void
PixelClassifier::Train(const std::vector<Examples> & images, const Execution & execution)
{
  std::vector<uint8_t> classes;
  for (const Examples & examples : images)
  {
    classes.append_range(examples.classes);
    if (examples.width != images.front().width)
    {
      ThrowError("the training images of the pixel classifier differ in channel count or dimension");
    }
  }
  if (std::ranges::adjacent_find(classes, std::not_equal_to<>()) == classes.end())
  {
    ThrowError("the pixel classifier needs labelled pixels of at least two classes");
  }
  Table<float> rows(classes.size(), images.front().width);
  float *      next = rows[0];
  for (const Examples & examples : images)
  {
    next = std::ranges::copy(examples.features, next).out;
  }
  PerceptronTraining training;
  training.widths = { 32, 16, size_t{ *std::ranges::max_element(classes) } + 1 };
  training.stepCount = std::clamp<size_t>(classes.size() / 10, 1000, 30000);
  training.weights.assign(classes.size(), 1);
  training.differentiate = [&classes](size_t example, float * probabilities) { probabilities[classes[example]] -= 1; };
  network = TrainPerceptron(rows, training, execution);
}
} // namespace itk::segtree

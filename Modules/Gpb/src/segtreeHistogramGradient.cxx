// SPDX-License-Identifier: Apache-2.0
// Processes one bin at a time, in cache-sized tiles. With prefix sums along the columns, a half-ball costs one vector
// load for each of its columns.

#include "segtreeHistogramGradient.h"

#include "segtreeDenseLabels.h"
#include "segtreeFormat.h"
#include "segtreeHalfBallKernel.h"
#include "segtreeStencil.h"

#include <map>

namespace itk::segtree
{
namespace
{
constexpr size_t MaximumBallSize = 4000;

/** The integer contribution of each pixel value to each bin, as large as possible with a ball's sum within 16 bits. */
struct BinWeights
{
  BinWeights(const BinnedImage & image, size_t ballSize)
    : table(image.count, std::vector<uint16_t>(image.count))
  {
    std::vector<double> kernel(image.count);
    const auto          fillKernel = [&](unsigned int value) {
      double sum = 0;
      for (unsigned int bin = 0; bin < image.count; ++bin)
      {
        const double distance = (static_cast<double>(bin) - value) / std::max(image.smoothing, 1e-3);
        sum += kernel[bin] = std::exp(-distance * distance / 2);
      }
      return sum;
    };
    // A value at the end of the range spreads over the fewest bins, so it has the largest single weight.
    total = image.smoothing > 0
              ? std::floor(static_cast<double>(UINT16_MAX - 1) / static_cast<double>(ballSize)) * fillKernel(0)
              : 1;
    for (unsigned int value = 0; value < image.count; ++value)
    {
      const double sum = fillKernel(value);
      for (unsigned int bin = 0; bin < image.count; ++bin)
      {
        table[bin][value] = static_cast<uint16_t>(std::lround(total * kernel[bin] / sum));
      }
    }
  }

  /** Indexed by bin, then by pixel value. */
  std::vector<std::vector<uint16_t>> table;
  /** The sum over the bins for any one value. */
  double total;
};

class GradientTiles
{
public:
  GradientTiles(const BinnedImage & image, const Grid & grid, double radius, const Stencil & ball)
    : m_Grid(grid)
    , m_Margin(GetPixelRadius(grid, radius))
    , m_TileSize(grid.GetDimension() == 2 ? Offset{ 128, 48, 1 } : Offset{ 64, 16, 12 })
    , m_Stride{ 1,
                m_TileSize[0] + 2 * m_Margin[0],
                (m_TileSize[0] + 2 * m_Margin[0]) * (m_TileSize[1] + 2 * m_Margin[1] + 1) }
    , m_Bins(image.bins.data(), grid, m_Margin)
    , m_Weights(image, ball.size() - 1)
    , m_Scale(1 / (m_Weights.total * static_cast<double>(std::max<size_t>(ball.size() - 1, 1))))
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      m_TileCounts[axis] = (static_cast<ptrdiff_t>(grid.size[axis]) + m_TileSize[axis] - 1) / m_TileSize[axis];
    }
    ComputeColumns(ball);
  }

  size_t
  GetCount() const
  {
    return m_TileCounts[0] * m_TileCounts[1] * m_TileCounts[2];
  }

  void
  Add(size_t tile, const std::vector<WeightedSum> & sums) const
  {
    const auto index = static_cast<ptrdiff_t>(tile);
    Offset     first{ index % m_TileCounts[0],
                      index / m_TileCounts[0] % m_TileCounts[1],
                      index / m_TileCounts[0] / m_TileCounts[1] };
    Offset     size{};
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      first[axis] *= m_TileSize[axis];
      size[axis] = std::min(m_TileSize[axis], static_cast<ptrdiff_t>(m_Grid.size[axis]) - first[axis]);
    }
    const size_t orientationCount = sums.front().planes.size();
    const auto   rowCount = size[1] * size[2];
    Table<float> terms(rowCount, orientationCount * m_TileSize[0]);
    std::fill(terms[0], terms[rowCount], 0.0F);

    std::vector<uint16_t> columnSums(m_Stride[2] * (m_TileSize[2] + 2 * m_Margin[2]) + HalfBallLanes);
    const ValueSet        values = FindValues(first, size);
    for (const std::vector<uint16_t> & weights : m_Weights.table)
    {
      if (SumColumns(first, size, values, weights, columnSums))
      {
        for (ptrdiff_t row = 0; row < rowCount; ++row)
        {
          const ptrdiff_t center = GetStep(m_Margin) + GetStep({ 0, row % size[1], row / size[1] });
          AddChiSquareTerms(&columnSums[center], size[0], m_Columns, terms[row], m_TileSize[0]);
        }
      }
    }

    for (ptrdiff_t row = 0; row < rowCount; ++row)
    {
      const size_t pixel =
        first[0] + (first[1] + row % size[1]) * m_Grid.stride[1] + (first[2] + row / size[1]) * m_Grid.stride[2];
      for (const WeightedSum & sum : sums)
      {
        for (size_t orientation = 0; orientation < orientationCount; ++orientation)
        {
          float * const output = &sum.planes[orientation][pixel];
          const auto    weight = static_cast<float>(sum.weight * m_Scale);
          const auto    add = [weight](float total, float term) { return total + weight * term; };
          std::transform(output, output + size[0], terms[row] + orientation * m_TileSize[0], output, add);
        }
      }
    }
  }

private:
  using ValueSet = std::array<bool, 256>;

  int32_t
  GetStep(const Offset & offset) const
  {
    return static_cast<int32_t>(offset[0] + offset[1] * m_Stride[1] + offset[2] * m_Stride[2]);
  }

  /** Fills m_Columns. No normal has a negative component along the columns, so the positive half is a suffix of each
   * column. A pixel on the dividing plane and its reflection are assigned to opposite halves. */
  void
  ComputeColumns(const Stencil & ball)
  {
    std::map<std::array<ptrdiff_t, 2>, ptrdiff_t> halfHeights;
    for (const Tap & tap : ball)
    {
      ptrdiff_t & height = halfHeights[{ tap.offset[2], tap.offset[0] }];
      height = std::max(height, tap.offset[1]);
    }
    m_Columns.count = halfHeights.size();
    m_Columns.rowStride = GetStep({ 0, 1, 0 });
    const auto addSplits = [&](const auto & isPastSplit) {
      for (const auto & [column, height] : halfHeights)
      {
        Offset offset{ column[1], -height, column[0] };
        while (offset[1] <= height && !isPastSplit(offset))
        {
          ++offset[1];
        }
        m_Columns.steps.push_back(GetStep(offset));
      }
    };
    addSplits([](const Offset &) { return false; });
    addSplits([](const Offset &) { return true; });
    for (const Direction & normal : GetNormals(m_Grid))
    {
      addSplits([&](const Offset & offset) {
        const double distance = ComputeDotProduct(ScaleBySpacing(m_Grid, offset), normal);
        return std::abs(distance) > 1e-9 ? distance > 0 : Offset{ offset[1], offset[0], offset[2] } > Offset{};
      });
    }
  }

  /** Calls visit(bins, count, offset in the column sums) for each row of a tile, including its margins. */
  template <typename TVisitor>
  void
  ForEachRow(const Offset & first, const Offset & size, const TVisitor & visit) const
  {
    for (ptrdiff_t z = 0; z < size[2] + 2 * m_Margin[2]; ++z)
    {
      for (ptrdiff_t y = 0; y < size[1] + 2 * m_Margin[1]; ++y)
      {
        visit(m_Bins.GetPointer(first) + m_Bins.GetStep({ -m_Margin[0], y - m_Margin[1], z - m_Margin[2] }),
              size[0] + 2 * m_Margin[0],
              GetStep({ 0, y, z }));
      }
    }
  }

  ValueSet
  FindValues(const Offset & first, const Offset & size) const
  {
    ValueSet isPresent{};
    ForEachRow(first, size, [&](const uint8_t * bins, ptrdiff_t count, int32_t) {
      std::for_each(bins, bins + count, [&](uint8_t value) { isPresent[value] = true; });
    });
    return isPresent;
  }

  /** Computes the prefix sums of one bin. Returns false if none of `values` contributes to it. */
  bool
  SumColumns(const Offset &                first,
             const Offset &                size,
             const ValueSet &              values,
             const std::vector<uint16_t> & weights,
             std::vector<uint16_t> &       columnSums) const
  {
    std::vector<uint8_t> contributing;
    for (size_t value = 0; value < weights.size(); ++value)
    {
      if (values[value] && weights[value] > 0)
      {
        contributing.push_back(static_cast<uint8_t>(value));
      }
    }
    const auto sumColumns = [&](auto getWeight) {
      ForEachRow(first, size, [&](const uint8_t * bins, ptrdiff_t count, int32_t offset) {
        uint16_t * const above = &columnSums[offset];
        std::transform(bins, bins + count, above, above + m_Columns.rowStride, [=](uint8_t value, uint16_t sum) {
          return static_cast<uint16_t>(sum + getWeight(value));
        });
      });
    };
    if (contributing.size() == 1)
    {
      // Unlike a table lookup, this comparison is vectorised.
      sumColumns([onlyValue = contributing[0], weight = weights[contributing[0]]](uint8_t value) {
        return value == onlyValue ? weight : uint16_t{};
      });
    }
    else if (!contributing.empty())
    {
      sumColumns([table = weights.data()](uint8_t value) { return table[value]; });
    }
    return !contributing.empty();
  }

  const Grid &           m_Grid;
  Offset                 m_Margin;
  Offset                 m_TileSize;
  Offset                 m_TileCounts{};
  Offset                 m_Stride;
  MirroredPlane<uint8_t> m_Bins;
  BinWeights             m_Weights;
  double                 m_Scale;
  BallColumns            m_Columns;
};
} // namespace

BinnedImage
ReadBins(const ImageView & image, double smoothing)
{
  const DenseLabels dense = ReadLabels(image, {});
  const auto &      ids = dense.ids.values;
  const uint64_t    maximum = *std::ranges::max_element(ids);
  if (maximum > UINT8_MAX)
  {
    ThrowError("{} must hold integers from 0 to 255", image.name);
  }
  BinnedImage binned{ Buffer<uint8_t>(dense.labels.size()), static_cast<unsigned int>(maximum + 1), smoothing };
  std::ranges::transform(
    dense.labels, binned.bins.begin(), [&ids](uint32_t label) { return static_cast<uint8_t>(ids[label - 1]); });
  return binned;
}

void
AddHistogramGradients(const BinnedImage &              image,
                      const Grid &                     grid,
                      double                           radius,
                      const std::vector<WeightedSum> & sums,
                      const Execution &                execution)
{
  const bool    isInRange = radius >= 1 && radius <= 100;
  const Stencil ball = isInRange ? MakeEllipse(grid, { 1, 0, 0 }, radius, radius) : Stencil();
  if (!isInRange || ball.size() > MaximumBallSize)
  {
    ThrowError("the radius must be at least 1, in units of the finest spacing, and enclose at most {} pixels; got {:g}",
               MaximumBallSize,
               radius);
  }
  const GradientTiles tiles(image, grid, radius, ball);
  execution.ForEach(tiles.GetCount(), [&](size_t tile) { tiles.Add(tile, sums); });
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeRegionShape.h"

#include <algorithm>
#include <map>

namespace itk::segtree
{
namespace
{
using Point = ConvexHull::Point;

/** Andrew's monotone chain. Writes the lower (`orientation` 1) or upper (-1) hull of `sorted` to `chain`, and returns
 * twice the area between it and the first axis. */
int64_t
ComputeMonotoneChain(const std::vector<Point> & sorted, int orientation, std::vector<Point> & chain)
{
  const auto computeCrossProduct = [](const Point & a, const Point & b, const Point & c) {
    return int64_t{ b[0] - a[0] } * (c[1] - a[1]) - int64_t{ b[1] - a[1] } * (c[0] - a[0]);
  };
  chain.resize(sorted.size());
  size_t count = 0;
  for (const Point & point : sorted)
  {
    while (count > 1 && orientation * computeCrossProduct(chain[count - 2], chain[count - 1], point) <= 0)
    {
      --count;
    }
    chain[count++] = point;
  }
  chain.resize(count);
  int64_t area = 0;
  for (size_t index = 1; index < count; ++index)
  {
    area += int64_t{ chain[index][0] - chain[index - 1][0] } * (int64_t{ chain[index][1] } + chain[index - 1][1]);
  }
  return area;
}

/** Euler number = pixels - pairs + squares - cubes, counting the blocks that are entirely inside the region. */
class EulerCounter
{
public:
  EulerCounter(const Superpixels & superpixels, const Grid & grid, std::vector<RegionShape> & shapes)
    : m_Labels(superpixels.labels.data())
    , m_Grid(grid)
    , m_Shapes(shapes)
  {
    for (size_t corner = 0; corner < m_CornerOffsets.size(); ++corner)
    {
      m_CornerOffsets[corner] =
        (corner & 1) * grid.stride[0] + (corner >> 1 & 1) * grid.stride[1] + (corner >> 2) * grid.stride[2];
    }
  }

  /** Counts the blocks that start at `pixel`. A block is identified by the bit mask of its axes. */
  void
  CountBlocks(size_t pixel, const std::array<size_t, 3> & coordinates)
  {
    unsigned int availableAxes = 0;
    for (unsigned int axis = 0; axis < m_Grid.axes; ++axis)
    {
      availableAxes |= coordinates[axis] + 1 < m_Grid.size[axis] ? 1U << axis : 0;
    }
    // In the interior of a region, the terms cancel.
    bool isInside = availableAxes != 0;
    for (unsigned int corner = availableAxes; corner != 0; corner = (corner - 1) & availableAxes)
    {
      isInside = isInside && m_Labels[pixel + m_CornerOffsets[corner]] == m_Labels[pixel];
    }
    for (unsigned int block = 0; block <= availableAxes && !isInside; ++block)
    {
      if ((block & availableAxes) == block)
      {
        CountBlock(pixel, block);
      }
    }
  }

  void
  ListJunctions() const
  {
    uint32_t id = 0;
    for (const auto & [members, weight] : m_Junctions)
    {
      const auto count = static_cast<uint16_t>(std::ranges::find(members, 0) - members.begin());
      for (size_t member = 0; member < count && weight != 0; ++member)
      {
        m_Shapes[members[member] - 1].junctions.push_back({ id, weight, count, 1 });
      }
      ++id;
    }
  }

private:
  void
  CountBlock(size_t pixel, unsigned int block)
  {
    std::array<uint32_t, 8> members{ m_Labels[pixel] };
    ptrdiff_t               count = 1;
    for (unsigned int corner = block; corner != 0; corner = (corner - 1) & block)
    {
      const uint32_t label = m_Labels[pixel + m_CornerOffsets[corner]];
      if (label == 0)
      {
        return;
      }
      if (auto * const position = std::lower_bound(members.data(), members.data() + count, label); *position != label)
      {
        std::copy_backward(position, members.data() + count, members.data() + count + 1);
        *position = label;
        ++count;
      }
    }
    const int sign = ((block ^ block >> 1 ^ block >> 2) & 1) != 0 ? -1 : 1;
    if (count == 1)
    {
      m_Shapes[members[0] - 1].euler += sign;
    }
    else
    {
      m_Junctions[members] += sign;
    }
  }

  const uint32_t *                           m_Labels;
  const Grid &                               m_Grid;
  std::vector<RegionShape> &                 m_Shapes;
  std::array<size_t, 8>                      m_CornerOffsets{};
  std::map<std::array<uint32_t, 8>, int32_t> m_Junctions;
};

/** Returns the moments of `length` pixels along axis 0, starting at `first`. */
Moments
ComputeRunMoments(const std::array<size_t, 3> & first, size_t length)
{
  Moments moments;
  moments.pixels = static_cast<double>(length);
  std::array<double, 3> centroid{};
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    moments.begin[axis] = static_cast<int32_t>(first[axis]);
    moments.end[axis] = static_cast<int32_t>(first[axis] + (axis == 0 ? length : 1));
    centroid[axis] = (static_cast<double>(moments.begin[axis]) + moments.end[axis] - 1) / 2;
    moments.first[axis] = moments.pixels * centroid[axis];
    for (unsigned int other = 0; other <= axis; ++other)
    {
      moments.second[axis][other] = moments.first[axis] * centroid[other];
    }
  }
  moments.second[0][0] += (moments.pixels * moments.pixels - 1) * moments.pixels / 12;
  return moments;
}
} // namespace

ConvexHull::ConvexHull(std::vector<Point> points)
{
  std::ranges::sort(points);
  std::vector<Point> lower;
  std::vector<Point> upper;
  m_Area = static_cast<double>(ComputeMonotoneChain(points, -1, upper) - ComputeMonotoneChain(points, 1, lower)) / 2;
  std::set_union(lower.begin(), lower.end(), upper.begin(), upper.end(), std::back_inserter(m_Corners));
}

ConvexHull::ConvexHull(const ConvexHull & first, const ConvexHull & second)
{
  std::vector<Point> points = first.m_Corners;
  points.insert(points.end(), second.m_Corners.begin(), second.m_Corners.end());
  *this = ConvexHull(std::move(points));
}

double
ConvexHull::ComputeJointArea(const ConvexHull & first, const ConvexHull & second)
{
  thread_local std::vector<Point> points;
  thread_local std::vector<Point> chain;
  points.resize(first.m_Corners.size() + second.m_Corners.size());
  std::merge(
    first.m_Corners.begin(), first.m_Corners.end(), second.m_Corners.begin(), second.m_Corners.end(), points.begin());
  return static_cast<double>(ComputeMonotoneChain(points, -1, chain) - ComputeMonotoneChain(points, 1, chain)) / 2;
}

void
Moments::Add(const Moments & other)
{
  pixels += other.pixels;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    first[axis] += other.first[axis];
    std::transform(
      second[axis].begin(), second[axis].end(), other.second[axis].begin(), second[axis].begin(), std::plus<>());
    begin[axis] = std::min(begin[axis], other.begin[axis]);
    end[axis] = std::max(end[axis], other.end[axis]);
  }
}

void
RegionShape::Merge(RegionShape other)
{
  moments.Add(other.moments);
  for (size_t projection = 0; projection < hulls.size(); ++projection)
  {
    hulls[projection] = { hulls[projection], other.hulls[projection] };
  }
  euler += other.euler;
  std::vector<Junction> merged(junctions.size() + other.junctions.size());
  std::merge(junctions.begin(),
             junctions.end(),
             other.junctions.begin(),
             other.junctions.end(),
             merged.begin(),
             [](const Junction & first, const Junction & second) { return first.id < second.id; });
  junctions.clear();
  for (const Junction & junction : merged)
  {
    if (junctions.empty() || junctions.back().id != junction.id)
    {
      junctions.push_back(junction);
      continue;
    }
    junctions.back().memberCount += junction.memberCount;
    if (junctions.back().memberCount == junction.superpixelCount)
    {
      euler += junction.weight;
      junctions.pop_back();
    }
  }
}

std::vector<RegionShape>
ComputeShapes(const Superpixels & superpixels)
{
  constexpr std::array<std::array<size_t, 2>, 3> Projections{ { { 1, 0 }, { 2, 0 }, { 2, 1 } } };
  const Grid                                     grid(superpixels.geometry);
  const size_t                                   projectionCount = grid.GetDimension() == 3 ? 3 : 1;
  std::vector<RegionShape>                       shapes(superpixels.count);
  std::vector<std::vector<Point>>                corners(projectionCount * shapes.size());
  EulerCounter                                   euler(superpixels, grid, shapes);
  for (size_t pixel = 0; pixel < grid.GetPixelCount();)
  {
    const uint32_t label = superpixels.labels[pixel];
    const auto     first = grid.GetCoordinates(pixel);
    auto           coordinates = first;
    for (; coordinates[0] < grid.size[0] && superpixels.labels[pixel] == label; ++coordinates[0], ++pixel)
    {
      if (label != 0)
      {
        euler.CountBlocks(pixel, coordinates);
      }
    }
    if (label == 0)
    {
      continue;
    }
    const Moments run = ComputeRunMoments(first, coordinates[0] - first[0]);
    shapes[label - 1].moments.Add(run);
    for (size_t projection = 0; projection < projectionCount; ++projection)
    {
      const auto [u, v] = Projections[projection];
      std::vector<Point> & points = corners[(label - 1) * projectionCount + projection];
      points.insert(points.end(),
                    { { run.begin[u], run.begin[v] },
                      { run.begin[u], run.end[v] },
                      { run.end[u], run.begin[v] },
                      { run.end[u], run.end[v] } });
    }
  }
  euler.ListJunctions();
  for (size_t index = 0; index < corners.size(); ++index)
  {
    shapes[index / projectionCount].hulls.emplace_back(std::move(corners[index]));
  }
  return shapes;
}
} // namespace itk::segtree

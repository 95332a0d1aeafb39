// SPDX-License-Identifier: Apache-2.0
#include "segtreeSurfaceDistance.h"

#include "segtreeLabelRuns.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace itk::segtree
{
namespace
{
using Point = std::array<double, 3>;

/** A balanced k-d tree. Its bounding boxes are tight, which keeps queries far from all points fast. */
class KdTree
{
public:
  explicit KdTree(std::vector<Point> points)
    : m_Points(std::move(points))
  {
    BuildSubtree(1, m_Points);
  }

  double
  ComputeNearestDistance(const Point & point) const
  {
    double squaredDistance = HUGE_VAL;
    SearchSubtree(1, m_Points, point, squaredDistance);
    return std::sqrt(squaredDistance);
  }

private:
  static constexpr size_t LeafSize = 16;

  struct Box
  {
    Point low;
    Point high;

    double
    ComputeSquaredDistance(const Point & point) const
    {
      double sum = 0;
      for (size_t axis = 0; axis < 3; ++axis)
      {
        const double offset = point[axis] - std::min(std::max(point[axis], low[axis]), high[axis]);
        sum += offset * offset;
      }
      return sum;
    }
  };

  // NOLINTBEGIN(misc-no-recursion): the depth is the logarithm of the count
  /** Node n has the children 2n and 2n + 1, which hold the halves of its points along the widest axis. */
  void
  BuildSubtree(size_t node, std::span<Point> points)
  {
    Box    box{ points.front(), points.front() };
    size_t widest = 0;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      for (const Point & point : points)
      {
        box.low[axis] = std::min(box.low[axis], point[axis]);
        box.high[axis] = std::max(box.high[axis], point[axis]);
      }
      widest = box.high[axis] - box.low[axis] > box.high[widest] - box.low[widest] ? axis : widest;
    }
    m_Boxes.resize(std::max(m_Boxes.size(), node + 1));
    m_Boxes[node] = box;
    if (const size_t middle = points.size() / 2; points.size() > LeafSize)
    {
      std::ranges::nth_element(
        points, points.subspan(middle).begin(), {}, [widest](const Point & point) { return point[widest]; });
      BuildSubtree(2 * node, points.first(middle));
      BuildSubtree(2 * node + 1, points.subspan(middle));
    }
  }

  /** Lowers `minimum` to the squared distance from `query` to the nearest of `points`. */
  void
  SearchSubtree(size_t node, std::span<const Point> points, const Point & query, double & minimum) const
  {
    if (points.size() <= LeafSize)
    {
      for (const Point & point : points)
      {
        const Point offset{ query[0] - point[0], query[1] - point[1], query[2] - point[2] };
        minimum = std::min(minimum, offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
      }
      return;
    }
    const std::array halves{ points.first(points.size() / 2), points.subspan(points.size() / 2) };
    const std::array bounds{ m_Boxes[2 * node].ComputeSquaredDistance(query),
                             m_Boxes[2 * node + 1].ComputeSquaredDistance(query) };
    const size_t     nearer = bounds[1] < bounds[0] ? 1 : 0;
    for (const size_t child : { nearer, 1 - nearer })
    {
      if (bounds[child] < minimum)
      {
        SearchSubtree(2 * node + child, halves[child], query, minimum);
      }
    }
  }
  // NOLINTEND(misc-no-recursion)

  std::vector<Point> m_Points;
  std::vector<Box>   m_Boxes;
};

/** Finds the surface pixels of one row at a time. */
class RowSurfaceFinder
{
public:
  RowSurfaceFinder(const ImageView & labels, const Mask & mask)
    : m_Grid(labels.geometry)
    , m_Images{ labels }
    , m_DiffersFromNext((m_Grid.size[0] + 63) / 64)
    , m_DiffersAcrossRows(m_DiffersFromNext.size())
  {
    if (mask.GetData() != nullptr)
    {
      m_Images.push_back(MakeArrayView(mask.GetData(), labels.geometry, {}));
    }
  }

  void
  SetRow(size_t row)
  {
    const size_t width = m_Grid.size[0];
    const size_t first = row * width;
    const auto   coordinates = m_Grid.GetCoordinates(first);
    bool         isBorder = false;
    for (size_t axis = 1; axis < m_Grid.axes; ++axis)
    {
      isBorder = isBorder || coordinates[axis] == 0 || coordinates[axis] + 1 == m_Grid.size[axis];
    }
    std::ranges::fill(m_DiffersFromNext, 0);
    std::ranges::fill(m_DiffersAcrossRows, isBorder ? UINT64_MAX : 0);
    for (const ImageView & image : m_Images)
    {
      MarkDifferences(image, first, 1, width - 1, m_DiffersFromNext.data());
      for (size_t axis = 1; axis < m_Grid.axes && !isBorder; ++axis)
      {
        MarkDifferences(image, first - m_Grid.stride[axis], m_Grid.stride[axis], width, m_DiffersAcrossRows.data());
        MarkDifferences(image, first, m_Grid.stride[axis], width, m_DiffersAcrossRows.data());
      }
    }
  }

  bool
  IsSurface(size_t column) const
  {
    return column == 0 || column + 1 == m_Grid.size[0] || IsSet(m_DiffersAcrossRows, column) ||
           IsSet(m_DiffersFromNext, column) || IsSet(m_DiffersFromNext, column - 1);
  }

private:
  static bool
  IsSet(const std::vector<uint64_t> & bits, size_t index)
  {
    return (bits[index / 64] >> index % 64 & 1) != 0;
  }

  Grid                   m_Grid;
  std::vector<ImageView> m_Images;
  std::vector<uint64_t>  m_DiffersFromNext;
  std::vector<uint64_t>  m_DiffersAcrossRows;
};

void
AddRowSurfaces(const LabelRuns &            runs,
               const RowSurfaceFinder &     finder,
               size_t                       rowOffset,
               std::map<int64_t, Surface> & surfaces)
{
  for (size_t run = 0; run < runs.count; ++run)
  {
    if (const auto label = static_cast<int64_t>(runs.ids[0][run]); label != 0)
    {
      Surface &    surface = surfaces[label];
      const size_t end = size_t{ runs.lastPixels[run] } + 1;
      for (size_t pixel = end - runs.lengths[run]; pixel < end; ++pixel)
      {
        if (finder.IsSurface(pixel - rowOffset))
        {
          surface.push_back(static_cast<uint32_t>(pixel));
        }
      }
    }
  }
}
} // namespace

std::map<int64_t, Surface>
ExtractClassSurfaces(const ImageView & labels, const Mask & mask, const Execution & execution)
{
  const Grid                              grid(labels.geometry);
  const size_t                            grain = grid.GetRowGrain(size_t{ 1 } << 20);
  std::vector<std::map<int64_t, Surface>> parts((grid.GetRowCount() + grain - 1) / grain);
  execution.ForEachRange(grid.GetRowCount(), grain, [&](size_t begin, size_t end) {
    RowSurfaceFinder finder(labels, mask);
    for (size_t row = begin; row < end; ++row)
    {
      const size_t first = row * grid.size[0];
      finder.SetRow(row);
      ForEachRun({ &labels }, mask, first, first + grid.size[0], [&](const LabelRuns & runs) {
        AddRowSurfaces(runs, finder, first, parts[begin / grain]);
      });
    }
  });
  std::map<int64_t, Surface> surfaces;
  for (auto & part : parts)
  {
    for (const auto & [label, surface] : part)
    {
      surfaces[label].append_range(surface);
    }
    part.clear();
  }
  return surfaces;
}

std::vector<double>
ComputeSurfaceDistances(const Surface & from, const Surface & to, const Geometry & geometry)
{
  const Grid grid(geometry);
  const auto getPoint = [&](uint32_t pixel) {
    const auto coordinates = grid.GetCoordinates(pixel);
    Point      point{};
    for (size_t axis = 0; axis < grid.axes; ++axis)
    {
      point[axis] = static_cast<double>(coordinates[axis]) * geometry.spacing[grid.imageAxis[axis]];
    }
    return point;
  };
  std::vector<Point> points(to.size());
  std::ranges::transform(to, points.begin(), getPoint);
  const KdTree tree(std::move(points));
  Surface      unshared;
  std::ranges::set_difference(from, to, std::back_inserter(unshared));
  std::vector<double> distances(from.size());
  const auto          positive = std::span(distances).last(unshared.size());
  std::ranges::transform(
    unshared, positive.begin(), [&](uint32_t pixel) { return tree.ComputeNearestDistance(getPoint(pixel)); });
  std::ranges::sort(positive);
  return distances;
}
} // namespace itk::segtree

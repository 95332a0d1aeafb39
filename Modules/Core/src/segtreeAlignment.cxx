// SPDX-License-Identifier: Apache-2.0
#include "segtreeAlignment.h"

#include "segtreeAffineMap.h"
#include "segtreeGather.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** Returns the half-open range of source indices, along map.sourceAxes[axis], that `grid` spans. */
std::pair<ptrdiff_t, ptrdiff_t>
GetSourceRange(const LatticeMap & map, const Geometry & grid, size_t axis)
{
  const ptrdiff_t last = map.starts[axis] + map.signs[axis] * static_cast<ptrdiff_t>(grid.size[axis] - 1);
  return { std::min(map.starts[axis], last), std::max(map.starts[axis], last) + 1 };
}

/** Returns whether `map` is within 0.1 pixel of the exact index map `toGrid` at each corner of `source`. */
bool
IsAccurate(const LatticeMap & map, const AffineMap & toGrid, const Geometry & source)
{
  for (unsigned int corner = 0; corner < 8; ++corner)
  {
    Vector3 index{};
    for (size_t axis = 0; axis < 3; ++axis)
    {
      index[axis] = (corner >> axis & 1) != 0 ? static_cast<double>(source.size[axis] - 1) : 0;
    }
    const Vector3 actual = toGrid(index);
    for (size_t axis = 0; axis < 3; ++axis)
    {
      const double expected =
        (index[map.sourceAxes[axis]] - static_cast<double>(map.starts[axis])) * static_cast<double>(map.signs[axis]);
      if (std::isnan(actual[axis]) || std::abs(actual[axis] - expected) > 0.1)
      {
        return false;
      }
    }
  }
  return true;
}

/** Files written without geometry have unit spacing, a zero origin, and the identity direction in LPS or RAS. */
bool
HasDefaultLattice(const Geometry & geometry)
{
  const Geometry defaults;
  return geometry.spacing == defaults.spacing && geometry.GetPosition({}) == defaults.origin;
}
} // namespace

std::optional<LatticeMap>
FindLatticeMap(const Geometry & source, const Geometry & grid)
{
  const AffineMap toGrid = ComputeIndexMap(source, grid);
  LatticeMap      map;
  do
  {
    for (size_t axis = 0; axis < 3; ++axis)
    {
      const double translation = toGrid.rows[axis][3];
      map.signs[axis] = toGrid.rows[axis][map.sourceAxes[axis]] < 0 ? -1 : 1;
      map.starts[axis] = std::abs(translation) < MaximumPixelCount ? -map.signs[axis] * std::lround(translation) : 0;
    }
    if (IsAccurate(map, toGrid, source))
    {
      return map;
    }
  } while (std::ranges::next_permutation(map.sourceAxes).found);
  return std::nullopt;
}

std::optional<LatticeMap>
FindLosslessMap(const ImageView & source, const Geometry & grid, PixelMeaning meaning)
{
  const Geometry & geometry = source.geometry;
  const bool       isComparable = geometry.located && grid.located && geometry.dimension == grid.dimension &&
                                  !(HasDefaultLattice(geometry) && HasDefaultLattice(grid));
  const auto map = isComparable || meaning == PixelMeaning::Segments ? FindLatticeMap(geometry, grid) : std::nullopt;
  if (!map)
  {
    return IsSameGrid(grid, geometry) ? std::optional(LatticeMap()) : std::nullopt;
  }
  bool isPadded = false;
  bool isCropped = false;
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const auto [begin, end] = GetSourceRange(*map, grid, axis);
    const auto size = static_cast<ptrdiff_t>(geometry.size[map->sourceAxes[axis]]);
    const bool isReordered = grid.size[axis] > 1 && (map->sourceAxes[axis] != axis || map->signs[axis] < 0);
    if (end <= 0 || begin >= size || (isReordered && meaning == PixelMeaning::FaceValues && source.components > 1))
    {
      return std::nullopt;
    }
    isPadded = isPadded || begin < 0 || end > size;
    isCropped = isCropped || begin > 0 || end < size;
  }
  // If neither grid contains the other, a wrong origin is more likely than a crop.
  const bool mayBePadded = meaning == PixelMeaning::Segments || (meaning == PixelMeaning::Labels && !isCropped);
  return !isPadded || mayBePadded ? map : std::nullopt;
}

bool
IsZeroOutside(const ImageView & source, const LatticeMap & map, const Geometry & grid)
{
  const auto &          size = source.geometry.size;
  std::array<size_t, 3> begin{};
  std::array<size_t, 3> end{};
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const unsigned int sourceAxis = map.sourceAxes[axis];
    const auto [first, last] = GetSourceRange(map, grid, axis);
    begin[sourceAxis] = std::clamp<ptrdiff_t>(first, 0, static_cast<ptrdiff_t>(size[sourceAxis]));
    end[sourceAxis] = std::clamp<ptrdiff_t>(last, 0, static_cast<ptrdiff_t>(size[sourceAxis]));
  }
  return VisitPixels(source, [&](auto values) {
    const auto isZero = [&](size_t row, size_t first, size_t last) {
      return std::all_of(values + (row * size[0] + first) * source.components,
                         values + (row * size[0] + last) * source.components,
                         [](auto value) { return value == 0; });
    };
    for (size_t row = 0; row < size[1] * size[2]; ++row)
    {
      const size_t y = row % size[1];
      const size_t z = row / size[1];
      const bool   isInside = y >= begin[1] && y < end[1] && z >= begin[2] && z < end[2];
      if (!isZero(row, 0, isInside ? begin[0] : end[0]) || !isZero(row, end[0], size[0]))
      {
        return false;
      }
    }
    return true;
  });
}

ImageView
ApplyLatticeMap(const ImageView & source, const LatticeMap & map, const Geometry & grid, const Execution & execution)
{
  const auto &     size = source.geometry.size;
  const std::array pixelStrides{ size_t{ 1 }, size[0], size[0] * size[1] };
  StridedLayout    layout;
  while (layout.componentOffsets.size() < source.components)
  {
    layout.componentOffsets.push_back(std::ssize(layout.componentOffsets));
  }
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const auto      stride = static_cast<ptrdiff_t>(pixelStrides[map.sourceAxes[axis]] * source.components);
    const auto      extent = static_cast<ptrdiff_t>(size[map.sourceAxes[axis]]);
    const ptrdiff_t begin = map.signs[axis] > 0 ? -map.starts[axis] : map.starts[axis] - extent + 1;
    layout.offset += map.starts[axis] * stride;
    layout.strides[axis] = map.signs[axis] * stride;
    layout.begin[axis] = std::max<ptrdiff_t>(begin, 0);
    layout.end[axis] = std::max<ptrdiff_t>(begin + extent, 0);
  }
  return GatherPixels(source, layout, grid, execution);
}

ImageView
AlignLosslessly(const ImageView & source, const Geometry & grid, PixelMeaning meaning)
{
  const auto map = source && !IsSameGrid(grid, source.geometry) ? FindLosslessMap(source, grid, meaning) : std::nullopt;
  const bool isLossless = map && (meaning < PixelMeaning::Labels || IsZeroOutside(source, *map, grid));
  return isLossless ? ApplyLatticeMap(source, *map, grid, {}) : source;
}
} // namespace itk::segtree

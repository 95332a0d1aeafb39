// SPDX-License-Identifier: Apache-2.0
#include "segtreeContourMap.h"

#include "segtreeJoinOrder.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** Rounds down, so that thresholding the map at `level` applies the merges at that level. */
float
RoundDownToFloat(double level)
{
  const auto rounded = static_cast<float>(level);
  return rounded > level ? std::nextafter(rounded, 0.0F) : rounded;
}

/** Returns the first and last pixel adjacent to grid point `point` along an axis of `pixelCount` pixels. */
std::array<size_t, 2>
GetAdjacentPixels(size_t point, size_t pixelCount)
{
  return { point == 0 ? 0 : (point - 1) / 2, std::min(point / 2, pixelCount - 1) };
}
} // namespace

Geometry
GetContourGeometry(const Geometry & image)
{
  Geometry contours = image;
  contours.origin = image.GetPosition({ -0.5, -0.5, image.dimension == 3 ? -0.5 : 0 });
  contours.index = {};
  for (unsigned int axis = 0; axis < image.dimension; ++axis)
  {
    contours.size[axis] = 2 * image.size[axis] + 1;
    contours.spacing[axis] = image.spacing[axis] / 2;
  }
  return contours;
}

void
DrawContourMap(const Tree & tree, float * output, const Execution & execution)
{
  std::vector<float> levels(tree.levels.size());
  std::ranges::transform(tree.levels, levels.begin(), RoundDownToFloat);
  const JoinOrder joinOrder(tree);
  const auto      getJoinLevel = [&](uint32_t firstLabel, uint32_t secondLabel) {
    if (firstLabel == secondLabel)
    {
      return 0.0F;
    }
    const uint32_t merge = joinOrder(firstLabel, secondLabel);
    return merge == JoinOrder::Never ? 1.0F : levels[merge];
  };
  const auto & size = tree.superpixels->geometry.size;
  const auto   mapSize = GetContourGeometry(tree.superpixels->geometry).size;
  const auto   getLabelRow = [&](size_t y, size_t z) {
    return tree.superpixels->labels.data() + (z * size[1] + y) * size[0];
  };

  // Levels are an ultrametric, so the maximum over a set of pixels equals the maximum along any path through them all.
  execution.ForEachRange(mapSize[1] * mapSize[2], PixelGrain / mapSize[0] + 1, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
    {
      const auto [y0, y1] = GetAdjacentPixels(row % mapSize[1], size[1]);
      const auto [z0, z1] = GetAdjacentPixels(row / mapSize[1], size[2]);
      const uint32_t * const first = getLabelRow(y0, z0);
      float * const          values = output + row * mapSize[0];
      std::fill_n(values, mapSize[0], 0.0F);
      for (size_t z = z0; z <= z1; ++z)
      {
        for (size_t y = z == z0 ? y0 + 1 : y0; y <= y1; ++y)
        {
          const uint32_t * const second = getLabelRow(y, z);
          for (size_t x = 0; x < size[0]; ++x)
          {
            values[2 * x + 1] = std::max(values[2 * x + 1], getJoinLevel(first[x], second[x]));
          }
        }
      }
      for (size_t x = 0; x <= size[0]; ++x)
      {
        const auto [x0, x1] = GetAdjacentPixels(2 * x, size[0]);
        values[2 * x] = std::max({ values[2 * x0 + 1], values[2 * x1 + 1], getJoinLevel(first[x0], first[x1]) });
      }
    }
  });
}
} // namespace itk::segtree

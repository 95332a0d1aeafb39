// SPDX-License-Identifier: Apache-2.0
#include "segtreeAlignment.h"
#include "segtreeTestSupport.h"

#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
Geometry
MakeObliqueGrid(Random & random)
{
  Geometry     grid = MakeGeometry(2 + random.DrawInteger(4), 2 + random.DrawInteger(4), 2 + random.DrawInteger(4));
  const double angle = static_cast<double>(random.DrawInteger(360)) / 57;
  grid.located = true;
  grid.spacing = { 0.7, 1.3, 2.5 };
  grid.origin = { -11, 4, 30 };
  grid.direction = {
    { { std::cos(angle), -std::sin(angle), 0 }, { std::sin(angle), std::cos(angle), 0 }, { 0, 0, 1 } }
  };
  return grid;
}

/** Returns a grid on the lattice of `grid`, with permuted and flipped axes, and bounds shifted by up to one pixel. */
Geometry
MakeReorderedGrid(const Geometry & grid, Random & random)
{
  std::array<size_t, 3> axes{ 0, 1, 2 };
  for (size_t count = random.DrawInteger(6); count > 0; --count)
  {
    std::ranges::next_permutation(axes);
  }
  Geometry              reordered = grid;
  std::array<double, 3> start{};
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const size_t source = axes[axis];
    const double sign = random.DrawInteger(2) == 0 ? 1 : -1;
    reordered.size[axis] = grid.size[source] + random.DrawInteger(2);
    reordered.spacing[axis] = grid.spacing[source];
    start[source] = static_cast<double>(random.DrawInteger(3) + (sign < 0 ? grid.size[source] - 1 : 0)) - 1;
    for (size_t row = 0; row < 3; ++row)
    {
      reordered.direction[row][axis] = sign * grid.direction[row][source];
    }
  }
  reordered.origin = grid.GetPosition(start);
  return reordered;
}

std::array<double, 3>
GetPosition(const Geometry & geometry, size_t pixel)
{
  const auto [x, y, z] = Grid(geometry).GetCoordinates(pixel);
  return geometry.GetPosition({ static_cast<double>(x), static_cast<double>(y), static_cast<double>(z) });
}

/** The label of a source pixel is its offset plus 1. */
Labels
AlignByBruteForce(const Geometry & source, const Geometry & grid)
{
  Labels labels(grid.GetPixelCount());
  for (size_t pixel = 0; pixel < grid.GetPixelCount(); ++pixel)
  {
    const auto position = GetPosition(grid, pixel);
    for (uint32_t sourcePixel = 0; sourcePixel < source.GetPixelCount(); ++sourcePixel)
    {
      const auto [x, y, z] = GetPosition(source, sourcePixel);
      labels[pixel] += std::hypot(x - position[0], y - position[1], z - position[2]) < 1e-6 ? sourcePixel + 1 : 0;
    }
  }
  return labels;
}
} // namespace

TEST(Alignment, EachPixelGetsTheLabelAtItsPhysicalPosition)
{
  Random random(1);
  for (int trial = 0; trial < 100; ++trial)
  {
    const Geometry grid = MakeObliqueGrid(random);
    const Geometry source = MakeReorderedGrid(grid, random);
    Labels         labels(source.GetPixelCount());
    std::ranges::iota(labels, 1);
    const Labels expected = AlignByBruteForce(source, grid);

    const auto map = FindLatticeMap(source, grid);
    ASSERT_TRUE(map) << trial;
    const ImageView image = MakeImage(source, labels);
    EXPECT_EQ(GetValues<uint32_t>(ApplyLatticeMap(image, map.value_or(LatticeMap()), grid, MakeExecution(2))),
              expected);
    EXPECT_EQ(IsZeroOutside(image, map.value_or(LatticeMap()), grid),
              std::ssize(expected) - std::ranges::count(expected, 0U) == std::ssize(labels));
  }
}

TEST(Alignment, HalfPixelShiftHasNoLatticeMap)
{
  Random         random(2);
  const Geometry grid = MakeObliqueGrid(random);
  Geometry       shifted = grid;
  shifted.origin = grid.GetPosition({ 0, 0.5, 0 });
  EXPECT_FALSE(FindLatticeMap(shifted, grid));
}
} // namespace itk::segtree

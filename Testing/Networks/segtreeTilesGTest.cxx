// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestSupport.h"
#include "segtreeTiles.h"

namespace itk::segtree
{
namespace
{
/** Adds to each pixel its predecessor along each axis. */
Tensor
AddPredecessors(const Tensor & image)
{
  Tensor sums = image;
  for (size_t index = 0; index < image.values.size(); ++index)
  {
    for (size_t axis = 0, stride = 1; axis < 3; stride *= image.size[axis++])
    {
      sums.values[index] += index / stride % image.size[axis] > 0 ? image.values[index - stride] : 0;
    }
  }
  return sums;
}
} // namespace

TEST(Tiles, AreExactForReceptiveRadiusWithinHalfMargin)
{
  Random random(0);
  for (int trial = 0; trial < 200; ++trial)
  {
    Tensor image({ 1 + random.DrawInteger(60), 1 + random.DrawInteger(30), 1 + random.DrawInteger(20) }, 2);
    std::ranges::generate(image.values, [&] { return static_cast<float>(random.DrawUniform()); });
    Tiling tiling;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      tiling.maximumSize[axis] = 4 * (3 + random.DrawInteger(3));
      tiling.margin[axis] = 2 + random.DrawInteger(3);
      tiling.sizeMultiple[axis] = std::array<size_t, 3>{ 1, 4, tiling.maximumSize[axis] }[random.DrawInteger(3)];
      tiling.alignment[axis] = size_t{ 1 } << random.DrawInteger(3);
    }
    const auto run = [&](const Tensor & tile) {
      for (size_t axis = 0; axis < 3; ++axis)
      {
        EXPECT_LE(tile.size[axis], tiling.maximumSize[axis]);
        EXPECT_EQ(tile.size[axis] % tiling.sizeMultiple[axis], 0U);
      }
      return AddPredecessors(tile);
    };
    const Tensor blended = RunInTiles(image, tiling, run, MakeExecution(1));
    ASSERT_THAT(blended.values, testing::Pointwise(testing::FloatNear(1e-5), AddPredecessors(image).values));
    ASSERT_EQ(blended.values, RunInTiles(image, tiling, run, MakeExecution(3)).values);
  }
}

TEST(Tiles, BlendInconsistentOutputsWithoutSeams)
{
  Tensor ramp({ 300, 1, 1 }, 1);
  std::ranges::iota(ramp.values, 0);
  const auto fillWithFirstValue = [](Tensor tile) {
    std::ranges::fill(tile.values, float{ tile.values.front() });
    return tile;
  };
  const Tensor blended = RunInTiles(ramp, { { 96, 1, 1 }, { 16, 0, 0 } }, fillWithFirstValue, {});
  EXPECT_GT(blended.values.back(), 200);
  for (size_t x = 1; x < 300; ++x)
  {
    EXPECT_LE(std::abs(blended.values[x] - blended.values[x - 1]), 64.0 / 16 + 1e-3);
  }
}
} // namespace itk::segtree

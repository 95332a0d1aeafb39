// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestSupport.h"
#include "segtreeWatershed.h"

namespace itk::segtree
{
namespace
{
using testing::ElementsAre;

Labels
ComputeBasins(const ImageView & heights, const ImageView & mask = {}, const Execution & execution = {})
{
  return GetLabels(ComputeWatershed(heights, Mask(mask, { heights }, {}), execution));
}

/** Returns the first neighbour of steepest descent, or `pixel` if no neighbour is lower. */
size_t
FindSteepestNeighbor(const std::vector<float> & heights, const Grid & grid, size_t pixel)
{
  size_t steepest = pixel;
  double slope = 0;
  grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int axis) {
    if (const double drop = (heights[pixel] - heights[neighbor]) / grid.spacing[axis]; drop > slope)
    {
      slope = drop;
      steepest = neighbor;
    }
  });
  return steepest;
}

/** Checks that each pixel is in the basin of its steepest neighbour, and that basins and regional minima correspond one
 * to one. */
void
ExpectWatershed(const ImageView & image, const Labels & basins)
{
  const Grid grid(image.geometry);
  const auto heights = GetValues<float>(image);
  Labels     levels = GetValues<uint32_t>(image);
  std::ranges::for_each(levels, [](uint32_t & level) { ++level; });
  const Labels                           plateaus = FloodFillComponents(levels, image.geometry);
  std::map<uint32_t, std::set<uint32_t>> basinsByMinimum;
  for (size_t pixel = 0; pixel < basins.size(); ++pixel)
  {
    basinsByMinimum[plateaus[pixel]].insert(basins[pixel]);
  }
  for (size_t pixel = 0; pixel < basins.size(); ++pixel)
  {
    if (const size_t lower = FindSteepestNeighbor(heights, grid, pixel); lower != pixel)
    {
      ASSERT_EQ(basins[pixel], basins[lower]);
      basinsByMinimum.erase(plateaus[pixel]);
    }
  }
  Labels minimumBasins;
  for (const auto & [minimum, labels] : basinsByMinimum)
  {
    ASSERT_EQ(labels.size(), 1);
    minimumBasins.push_back(*labels.begin());
  }
  Labels expected(*std::ranges::max_element(basins));
  std::ranges::iota(expected, 1);
  std::ranges::sort(minimumBasins);
  EXPECT_EQ(minimumBasins, expected);
  EXPECT_EQ(FloodFillComponents(basins, image.geometry), basins) << "connected, and numbered by first pixel";
}
} // namespace

TEST(Watershed, DividesAPlateauByDistance)
{
  EXPECT_THAT(ComputeBasins(MakeRowImage({ 0, 1, 1, 1, 1, 1, 1, 0 })), ElementsAre(1, 1, 1, 1, 2, 2, 2, 2));
}

TEST(Watershed, DistanceOnAPlateauIsPhysical)
{
  // The top-left pixel is three steps from the minimum to its right, and two from the one below.
  Geometry                 geometry = MakeGeometry(4, 3);
  const std::vector<float> heights{ 1, 1, 1, 0, 1, 9, 9, 9, 0, 9, 9, 9 };
  const Labels             isotropic = ComputeBasins(MakeImage(geometry, heights));
  EXPECT_EQ(isotropic[0], isotropic[8]);
  geometry.spacing[1] = 5;
  const Labels anisotropic = ComputeBasins(MakeImage(geometry, heights));
  EXPECT_EQ(anisotropic[0], anisotropic[3]);
}

TEST(Watershed, PathsDoNotCrossMaskedPixels)
{
  EXPECT_THAT(ComputeBasins(MakeRowImage({ 3, 2, 1, 0 }), MakeRowImage({ 1, 1, 0, 1 })), ElementsAre(1, 1, 0, 2));
  EXPECT_THAT(ComputeBasins(MakeRowImage({ 5, 5, NAN, 5 })), ElementsAre(1, 1, 0, 2));
}

TEST(Watershed, AcceptsInfiniteHeights)
{
  EXPECT_THAT(ComputeBasins(MakeRowImage({ -INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, 0 })),
              ElementsAre(1, 1, 1, 2, 2, 2));
}

TEST(Watershed, HasOneBasinForEachMinimum)
{
  Random random(1);
  for (int trial = 0; trial < 200; ++trial)
  {
    const ImageView heights = MakeNoiseImage(MakeRandomGeometry(random), trial % 2 == 0 ? 1 + trial % 5 : 1000, random);
    SCOPED_TRACE(trial);
    ExpectWatershed(heights, ComputeBasins(heights));
  }
}

TEST(Watershed, IsIndependentOfThreadCount)
{
  Random          random(2);
  const ImageView heights = MakeNoiseImage(MakeGeometry(61, 50, 40), 4, random);
  const Labels    basins = ComputeBasins(heights, {}, MakeExecution(7));
  ExpectWatershed(heights, basins);
  EXPECT_EQ(basins, ComputeBasins(heights));
}
} // namespace itk::segtree

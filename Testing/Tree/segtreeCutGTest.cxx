// SPDX-License-Identifier: Apache-2.0
#include "segtreeContourMap.h"
#include "segtreeLinkage.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
using testing::ElementsAre;

/** Returns four pixels in a row. The last two merge at level 0.2, the first two at 0.5, and all at 0.8. */
Tree
MakeSmallTree()
{
  return { std::make_shared<Superpixels>(Superpixels{ MakeGeometry(4), { 1, 2, 3, 4 }, 4, {} }),
           { { 2, 3 }, { 0, 1 }, { 4, 5 } },
           { 0.2, 0.5, 0.8 },
           { 1, 2, 4 },
           0.3,
           Sampling::None,
           {} };
}

std::vector<float>
ComputeContourMap(const Tree & tree)
{
  std::vector<float> map(GetContourGeometry(tree.superpixels->geometry).GetPixelCount());
  DrawContourMap(tree, map.data(), MakeExecution(2));
  return map;
}

/** Returns whether all pixels adjacent to `point` of the double grid have the same label. */
bool
IsInsideRegion(const Labels & labels, const Geometry & geometry, size_t point)
{
  const Sizes        mapSize = GetContourGeometry(geometry).size;
  const Sizes        position{ point % mapSize[0], point / mapSize[0] % mapSize[1], point / mapSize[0] / mapSize[1] };
  std::set<uint32_t> adjacentLabels;
  for (size_t corner = 0; corner < 8; ++corner)
  {
    size_t pixel = 0;
    for (size_t axis = 3; axis-- > 0;)
    {
      const size_t shifted = position[axis] - std::min(position[axis], corner >> axis & 1);
      pixel = pixel * geometry.size[axis] + std::min(shifted / 2, geometry.size[axis] - 1);
    }
    adjacentLabels.insert(labels[pixel]);
  }
  return adjacentLabels.size() == 1;
}
} // namespace

TEST(Cut, ByRegionsLevelAndStage)
{
  const Tree tree = MakeSmallTree();
  EXPECT_THAT(GetLabels(tree, MakeRegionCut(2)), ElementsAre(1, 1, 2, 2));
  EXPECT_THAT(GetLabels(tree, { Cut::By::Level, 0.5 }), ElementsAre(1, 1, 2, 2));
  EXPECT_THAT(GetLabels(tree, { Cut::By::Level, 0.49 }), ElementsAre(1, 2, 3, 3));
  EXPECT_THAT(GetLabels(tree, { Cut::By::Stage, 0 }), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(GetLabels(tree, { Cut::By::Stage, 3 }), ElementsAre(1, 1, 2, 2));
  EXPECT_THAT(GetLabels(tree), ElementsAre(1, 2, 3, 3));
}

TEST(Cut, ClampsRegionCountWithWarning)
{
  const WarningRecorder recorder;
  EXPECT_EQ(CountMergesBelow(MakeSmallTree(), MakeRegionCut(9), recorder.execution), 0);
  EXPECT_THAT(recorder.warnings, ElementsAre("the tree has 1 to 4 regions; the region count is clamped to 4"));
}

TEST(Cut, RejectsInvalidCuts)
{
  Tree tree = MakeSmallTree();
  EXPECT_ERROR(GetLabels(tree, MakeRegionCut(0)), "at least 1");
  EXPECT_ERROR(GetLabels(tree, { Cut::By::Level, 1.5 }), "[0, 1]");
  EXPECT_ERROR(GetLabels(tree, { Cut::By::Level, NAN }), "[0, 1]");
  tree.stages.clear();
  EXPECT_ERROR(GetLabels(tree, { Cut::By::Stage, 1 }), "no stages");
}

TEST(ContourMap, HoldsTheLevelOfEachBoundary)
{
  const std::vector<float> map = ComputeContourMap(MakeSmallTree());
  ASSERT_EQ(map.size(), 9 * 3);
  EXPECT_THAT(std::vector(&map[9], &map[18]),
              testing::Pointwise(testing::FloatEq(), { 0.F, 0.F, 0.5F, 0.F, 0.8F, 0.F, 0.2F, 0.F, 0.F }));
}

TEST(ContourMap, IsAlignedWithImage)
{
  Geometry image = MakeGeometry(4, 3);
  image.index = { 5, -2, 0 };
  image.spacing = { 2, 3, 1 };
  image.direction = { { { 0, -1, 0 }, { 1, 0, 0 }, { 0, 0, 1 } } };
  EXPECT_EQ(GetContourGeometry(image).GetPosition({ 7, 5, 0 }), image.GetPosition({ 3, 2, 0 }));
}

TEST(ContourMap, ThresholdingEqualsCut)
{
  Random random(1);
  for (int trial = 0; trial < 30; ++trial)
  {
    const Geometry geometry = MakeRandomGeometry(random);
    Inputs         inputs = MakeInputs(MakeNoiseImage(geometry, 100, random));
    inputs.superpixels = MakeNoiseImage(geometry, 1000, random);
    const Tree               tree = MergeByLinkage(ComputeGraph(inputs), Linkage::MeanBoundary, {});
    const double             level = tree.levels.empty() ? 0 : tree.levels[random.DrawInteger(tree.levels.size())];
    const Labels             labels = GetLabels(tree, { Cut::By::Level, level });
    const std::vector<float> map = ComputeContourMap(tree);
    for (size_t point = 0; point < map.size(); ++point)
    {
      ASSERT_EQ(map[point] <= level, IsInsideRegion(labels, geometry, point))
        << "trial " << trial << ", grid point " << point;
    }
  }
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationTreeTablesFilter.h"
#include "segtreeShapeMeasures.h"
#include "segtreeTestSupport.h"

#include <numbers>

namespace itk::segtree
{
namespace
{
/** Returns the superpixels [[1 1 2 3], [1 1 2 0]] with spacing (2, 3), of which 2 and 3 merge first. */
Tree
MakeTableTestTree()
{
  Geometry geometry = MakeGeometry(4, 2);
  geometry.spacing = { 2, 3, 1 };
  geometry.origin = { 10, 20, 0 };
  geometry.direction[0][0] = -1;
  const Labels labels{ 1, 1, 2, 3, 1, 1, 2, 0 };
  Tree         tree;
  tree.superpixels = std::make_shared<Superpixels>(
    Superpixels{ geometry, { labels.begin(), labels.end() }, 3, { { 9, static_cast<uint64_t>(-4), 9 }, true } });
  tree.merges = { { 1, 2 }, { 0, 3 } };
  tree.levels = { 0.25, 0.75 };
  tree.sampling = Sampling::TopDown;
  tree.marginals = { 0.875, 0.125 };
  return tree;
}
} // namespace

TEST(CutTables, RegionsHavePhysicalSizesAndCentroids)
{
  const Tree      tree = MakeTableTestTree();
  const ImageView image = MakeImage<float>(tree.superpixels->geometry, { 1, 2, 6, 7, 3, 4, 11, NAN });
  EXPECT_THAT(
    FormatRegionTable(tree, ComputePartitionAfter(tree, 1), image, {}),
    testing::MatchesRegex("label,pixels,area,centroid_x,centroid_y,mean_intensity,perimeter,roundness,"
                          "equivalent_diameter,major_axis_length,minor_axis_length,elongation,touches_border\n"
                          "1,4,24,9,21.5,2.5,[^,]*,[^,]*,5.52790639,6,4,1.5,1\n"
                          "2,3,18,5.33333333,21,8,[^\n]*\n"));
  EXPECT_ERROR(FormatRegionTable(tree, ComputePartitionAfter(tree, 1), MakeRowImage({ 1 }), {}),
               "is 1x1, but the tree is 4x2");
}

TEST(CutTables, ShapesOfEllipsoidMatchAnalyticValues)
{
  for (const unsigned int dimension : { 2, 3 })
  {
    // A ball of radius 10 and an ellipsoid with the semi-axes 16, 8 and 6, on an anisotropic grid.
    Geometry geometry = MakeGeometry(140, 60, dimension == 3 ? 32 : 1);
    geometry.spacing = { 0.5, 0.4, dimension == 3 ? 0.75 : 1 };
    geometry.origin = { 1e6, -1e6, 0 };
    Superpixels superpixels{ geometry, Buffer<uint32_t>(geometry.GetPixelCount()), 3, {} };
    for (size_t pixel = 0; pixel < superpixels.labels.size(); ++pixel)
    {
      const auto   index = Grid(geometry).GetCoordinates(pixel);
      const double x = 0.5 * static_cast<double>(index[0]);
      const double y = 0.4 * static_cast<double>(index[1]) - 11.9;
      const double z = dimension == 3 ? 0.75 * static_cast<double>(index[2]) - 11.6 : 0;
      superpixels.labels[pixel] = std::hypot(x - 12.1, y, z) < 10 ? 2 : 1;
      superpixels.labels[pixel] += std::hypot((x - 45.1) / 16, y / 8, z / 6) < 1 ? 2 : 0;
    }
    const auto shapes = ComputeShapeMeasures(superpixels, { 0, 1, 2, 3 }, 3, MakeExecution(3));
    EXPECT_TRUE(shapes[0].touchesBorder);
    EXPECT_FALSE(shapes[1].touchesBorder);
    EXPECT_NEAR(shapes[1].perimeter / (std::numbers::pi * (dimension == 3 ? 400 : 20)), 1, 0.03);
    EXPECT_NEAR(shapes[1].roundness, 1, 0.03);
    EXPECT_NEAR(shapes[1].equivalentDiameter, 20, 0.1);
    EXPECT_LT(shapes[2].roundness, 0.97);
    EXPECT_THAT(shapes[2].axisLengths,
                testing::Pointwise(testing::DoubleNear(0.2), std::array{ 32.0, 16.0, dimension == 3 ? 12.0 : 0.0 }));
  }
}

TEST(CutTables, ElongationOfLineIsUndefined)
{
  const Tree tree = MakeTableTestTree();
  EXPECT_THAT(FormatRegionTable(tree, { { 0, 0, UINT32_MAX, 0 }, UINT32_MAX }, {}, {}),
              testing::AllOf(testing::HasSubstr("\n4294967295,2,12,"), testing::EndsWith(",6,0,nan,1\n")));
}

TEST(CutTables, IdHasOneRowPerRegion)
{
  const Tree tree = MakeTableTestTree();
  EXPECT_EQ(FormatIdTable(tree, ComputePartitionAfter(tree, 1)), "superpixel,label\n-4,2\n9,1\n9,2\n");
  EXPECT_EQ(FormatIdTable(tree, ComputePartitionAfter(tree, 2)), "superpixel,label\n-4,1\n9,1\n");
}

TEST(CutTables, MergesAreSortedByMarginal)
{
  const Tree tree = MakeTableTestTree();
  EXPECT_EQ(
    FormatMergeTable(tree, 2, ComputePartitionAfter(tree, 2), {}),
    "merge,label,probability,level,smaller_pixels,larger_pixels,superpixel,other_superpixel,index_x,index_y,x,y\n"
    "1,1,0.125,0.75,3,4,-4,9,2,0,6,20\n"
    "0,1,0.875,0.25,1,2,9,-4,3,0,4,20\n");
}

TEST(CutTables, MergeTableIsIndependentOfThreadCount)
{
  Random            random(1);
  const Tree        tree = ComputeTree(MakeInputs(MakeNoiseImage(MakeGeometry(40, 35, 30), 200, random)));
  const Partition   partition = ComputePartitionAfter(tree, tree.merges.size());
  const std::string table = FormatMergeTable(tree, tree.merges.size(), partition, {});
  EXPECT_EQ(std::ranges::count(table, '\n'), tree.merges.size() + 1);
  EXPECT_EQ(FormatMergeTable(tree, tree.merges.size(), partition, MakeExecution(3)), table);
}

TEST(CutTables, FilterUpdatesWhenCutChanges)
{
  const auto tree = SegmentationTree<2>::New();
  tree->SetContent(MakeTableTestTree());
  const auto filter = SegmentationTreeTablesFilter<SegmentationTree<2>>::New();
  filter->SetInput(tree);
  for (const size_t mergeCount : { 2, 0 })
  {
    filter->SetNumberOfRegions(3 - mergeCount);
    filter->Update();
    const Partition partition = ComputePartitionAfter(tree->GetContent(), mergeCount);
    EXPECT_EQ(filter->GetRegionTable(), FormatRegionTable(tree->GetContent(), partition, {}, {}));
    EXPECT_EQ(filter->GetIdTable(), FormatIdTable(tree->GetContent(), partition));
    EXPECT_EQ(filter->GetMergeTable(), FormatMergeTable(tree->GetContent(), mergeCount, partition, {}));
  }
}
} // namespace itk::segtree

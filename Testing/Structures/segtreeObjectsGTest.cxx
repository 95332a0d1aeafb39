// SPDX-License-Identifier: Apache-2.0
#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkSegmentationTreeTablesFilter.h"
#include "segtreeRandomTree.h"

namespace itk::segtree
{
namespace
{
/** Gives each superpixel of `tree` the classes 2 and 7, of which 7 has the probability getProbability(leaf). */
void
AddForeground(Tree & tree, const std::function<float(uint32_t)> & getProbability)
{
  const auto superpixels = std::make_shared<Superpixels>(*tree.superpixels);
  superpixels->classes = { { 2, 7 }, {}, { superpixels->count, 2 } };
  for (uint32_t leaf = 0; leaf < superpixels->count; ++leaf)
  {
    const float probability = getProbability(leaf);
    superpixels->classes.values.SetRow(leaf, std::array{ 1 - probability, probability }.data());
  }
  tree.superpixels = superpixels;
}

/** Returns a row of five one-pixel superpixels with the foreground probabilities 1, 1, 0, 0.25 and 0. The first two
 * merge with the probability 0.5. */
Tree
MakeObjectRowTree()
{
  Tree tree;
  tree.superpixels = std::make_shared<Superpixels>(Superpixels{ MakeGeometry(5), { 1, 2, 3, 4, 5 }, 5, {} });
  tree.merges = { { 0, 1 }, { 2, 3 } };
  tree.levels = { 0.25, 0.75 };
  tree.sampling = Sampling::BottomUp;
  tree.marginals = { 0.5, 1 };
  AddForeground(tree, [](uint32_t leaf) { return std::array{ 1.0F, 1.0F, 0.0F, 0.25F, 0.0F }[leaf]; });
  return tree;
}
} // namespace

TEST(Objects, MatchFloodFillOfForegroundInRegions)
{
  for (uint64_t seed = 0; seed < 40; ++seed)
  {
    RandomTree fixture(seed, 0, seed % 2 == 1);
    Tree &     tree = fixture.tree;
    Random     random(seed);
    AddForeground(tree, [&random](uint32_t) { return random.DrawInteger(3) > 0 ? 0.75F : 0.25F; });
    tree.minimumObjectSize = static_cast<uint32_t>(random.DrawInteger(12));
    const Geometry & geometry = tree.superpixels->geometry;
    const Partition  regions = ComputePartitionAfter(tree, random.DrawInteger(tree.merges.size() + 1));
    const Partition  classes = ComputeMostProbableClasses(tree);

    Labels expected;
    for (const uint32_t superpixel : tree.superpixels->labels)
    {
      expected.push_back(classes.labels[superpixel] == 7 ? regions.labels[superpixel] : 0);
    }
    const Labels components = FloodFillComponents(expected, geometry);
    std::ranges::transform(components, expected.begin(), [&](uint32_t label) {
      return std::ranges::count(components, label) >= tree.minimumObjectSize ? label : 0;
    });
    expected = FloodFillComponents(expected, geometry);

    const Partition objects = ComputeObjects(tree, regions, std::nullopt, MakeExecution(2));
    EXPECT_EQ(GetValues<uint32_t>(MakeLabelView(tree, objects, {})), expected) << seed;
    EXPECT_EQ(objects.regionCount, std::ranges::max(expected));
    EXPECT_EQ(ObjectFinder(tree, fixture.graph).FindObjects(regions).labels, objects.labels);
  }
}

TEST(Objects, SamplesHaveIndependentMergesAndForeground)
{
  const Tree                 tree = MakeObjectRowTree();
  const ObjectSampler        sampler(tree, std::nullopt, {});
  std::map<Labels, unsigned> counts;
  for (uint64_t number = 0; number < 1600; ++number)
  {
    ++counts[sampler.Draw(3, number).labels];
  }
  EXPECT_EQ(counts.size(), 4);
  EXPECT_NEAR((counts[{ 0, 1, 1, 0, 0, 0 }]), 600, 40);
  EXPECT_NEAR((counts[{ 0, 1, 2, 0, 3, 0 }]), 200, 40);
  EXPECT_EQ(ObjectSampler(tree, 3, {}).FormatCountTable(0, 2), "sample,objects,area\n0,0,0\n1,0,0\n");
}

TEST(Objects, FiltersApplyCutAndMinimumSize)
{
  using ObjectTree = SegmentationTree<2>;
  const auto tree = ObjectTree::New();
  tree->SetContent(MakeObjectRowTree());
  const auto filter = SegmentationTreeObjectImageFilter<ObjectTree>::New();
  filter->SetInput(tree);
  EXPECT_EQ(GetOutputValues(filter), (Labels{ 1, 1, 0, 0, 0 }));
  filter->SetLevel(0);
  EXPECT_EQ(GetOutputValues(filter), (Labels{ 1, 2, 0, 0, 0 }));
  filter->SetMinimumObjectSize(2);
  EXPECT_EQ(GetOutputValues(filter), Labels(5, 0));

  const auto tables = SegmentationTreeTablesFilter<ObjectTree>::New();
  tables->SetInput(tree);
  tables->SetLevel(1);
  tables->ObjectsOn();
  tables->Update();
  EXPECT_THAT(tables->GetRegionTable(), testing::MatchesRegex("label,[^\n]*\n1,2,2,0.5,0,[^\n]*\n"));
  EXPECT_EQ(tables->GetIdTable(), "superpixel,label\n1,1\n2,1\n3,0\n4,0\n5,0\n");
  EXPECT_THAT(tables->GetMergeTable(), testing::MatchesRegex("merge,[^\n]*\n0,1,0.5,[^\n]*\n"));
}

TEST(Objects, SegmentationFilterRequiresForeground)
{
  using FloatImage = Image<float, 2>;
  const auto image = ConvertToImage<FloatImage>(MakeRowImage<float>({ 0, 1, 1, 0, 0, 1, 1, 1, 0, 1 }));
  const auto filter = HierarchicalSegmentationImageFilter<FloatImage>::New();
  filter->SetInput(image);
  filter->SetLevel(1);
  filter->ObjectsOn();
  filter->SetMinimumObjectSize(2);
  EXPECT_ERROR(filter->Update(), "the model has no classes");
  filter->ResetPipeline();
  filter->SetProbabilityImage(image);
  EXPECT_EQ(GetOutputValues(filter), (Labels{ 0, 1, 1, 0, 0, 2, 2, 2, 0, 0 }));
}
} // namespace itk::segtree

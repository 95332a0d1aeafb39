// SPDX-License-Identifier: Apache-2.0
#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkLinkageMergeFilter.h"
#include "itkSuperpixelGraphFilter.h"
#include "segtreeSampler.h"
#include "segtreeTestSupport.h"

#include <set>

namespace itk::segtree
{
namespace
{
void
ExpectSeedsSeparated(const Tree & tree, const Partition & partition, const std::vector<int> & seeds)
{
  std::map<uint32_t, int> seedOfRegion;
  for (size_t pixel = 0; pixel < seeds.size(); ++pixel)
  {
    if (const uint32_t region = partition.labels[tree.superpixels->labels[pixel]]; seeds[pixel] != 0 && region != 0)
    {
      ASSERT_EQ(seedOfRegion.try_emplace(region, seeds[pixel]).first->second, seeds[pixel]);
    }
  }
}

Model
MakeModelVariant(int variant)
{
  Model model = *LoadModel(variant == 3 ? "boykov-jolly" : GenericModelName);
  for (Recipe & recipe : model.recipes)
  {
    if (variant == 2)
    {
      recipe.merger = MeanBoundaryMerger();
    }
    if (auto * const merger = recipe.merger.GetIf<CascadeMerger>())
    {
      merger->cascade.rule.mode = variant == 1 ? MergeRule::Mode::Rescore : MergeRule::Mode::OncePerStage;
    }
  }
  return model;
}
} // namespace

TEST(Seeds, DoNotMergeThroughAnUnseededRegion)
{
  Inputs inputs = MakeInputs(MakeRowImage({ 5, 5, 5 }));
  inputs.superpixels = MakeRowImage({ 1, 2, 3 });
  inputs.seeds = MakeRowImage({ 7, 0, 9 });
  const Labels labels = GetLabels(ComputeTree(inputs), { Cut::By::Level, 1 });
  EXPECT_THAT(labels, testing::AnyOf(Labels{ 1, 1, 2 }, Labels{ 1, 2, 2 }));
}

TEST(Seeds, SplitASuperpixelAtTheRidgeBetweenThem)
{
  Inputs inputs = MakeInputs(MakeRowImage(std::vector<float>(8)));
  inputs.superpixels = MakeRowImage<int>({ 4, 4, 4, 4, 4, 4, 4, 4 });
  inputs.seeds = MakeRowImage<int>({ -1, 0, 0, 0, 0, 0, 0, 2 });
  EXPECT_EQ(GetLabels(ComputeTree(inputs), MakeRegionCut(1)), (Labels{ 1, 1, 1, 1, 2, 2, 2, 2 }));

  inputs.boundaries = MakeRowImage({ 0, 9, 8, 0, 0, 0, 0, 0 });
  const Tree tree = ComputeTree(inputs);
  EXPECT_EQ(GetLabels(tree, MakeRegionCut(1)), (Labels{ 1, 1, 2, 2, 2, 2, 2, 2 }));
  EXPECT_EQ(tree.superpixels->sourceIds.values, (std::vector<uint64_t>{ 4, 4 }));
}

TEST(Seeds, StaySeparatedInEveryCutAndSample)
{
  Random random(0);
  for (int trial = 0; trial < 40; ++trial)
  {
    const Geometry   geometry = trial % 8 < 4 ? MakeGeometry(40, 30) : MakeGeometry(14, 12, 10);
    std::vector<int> seeds(geometry.GetPixelCount());
    std::ranges::generate(
      seeds, [&] { return random.DrawInteger(40) == 0 ? 1 + static_cast<int>(random.DrawInteger(4)) : 0; });
    Inputs inputs = MakeCellPhantom(geometry, 5, trial).inputs;
    inputs.seeds = MakeImage(geometry, seeds);
    inputs.marginalsRequested = true;
    const Model model = MakeModelVariant(trial % 4);
    const Tree  tree = ImageToTree(inputs, model, MakeExecution(1));
    VerifyTree(tree);
    EXPECT_EQ(tree.merges, ImageToTree(inputs, model, MakeExecution(3)).merges);

    const Partition coarsest = ComputePartitionAfter(tree, tree.merges.size());
    ExpectSeedsSeparated(tree, coarsest, seeds);
    ExpectSeedsSeparated(tree, Sampler(tree).Draw(0, trial), seeds);
    const Labels labels = GetLabels(tree, { Cut::By::Level, 1 });
    EXPECT_EQ(labels, FloodFillComponents(labels, geometry));
    std::set<uint32_t> seeded;
    for (size_t pixel = 0; pixel < seeds.size(); ++pixel)
    {
      seeded.insert(seeds[pixel] != 0 ? labels[pixel] : 0);
    }
    EXPECT_EQ(seeded.size() - 1, coarsest.regionCount) << "a region has no seed";
  }
}

TEST(Seeds, AreForwardedByTheFilters)
{
  using ImageType = Image<float, 2>;
  const auto constantImage = ConvertToImage<ImageType>(MakeRowImage({ 0, 0, 0, 0 }));
  const auto seeds = ConvertToImage<ImageType>(MakeRowImage({ 1, 0, 0, 2 }));
  const auto segmenter = HierarchicalSegmentationImageFilter<ImageType>::New();
  segmenter->SetInput(constantImage);
  segmenter->SetSeedImage(seeds);
  segmenter->SetLevel(1);
  EXPECT_EQ(GetOutputValues(segmenter), (Labels{ 1, 1, 2, 2 }));

  const auto graph = SuperpixelGraphFilter<ImageType>::New();
  graph->SetInput(constantImage);
  graph->SetSuperpixelImage(constantImage);
  graph->SetBoundaryImage(constantImage);
  graph->SetSeedImage(seeds);
  const auto merger = LinkageMergeFilter<RegionGraph<2>>::New();
  merger->SetInput(graph->GetOutput());
  merger->Update();
  EXPECT_EQ(GetLabels(merger->GetOutput()->GetContent(), { Cut::By::Level, 1 }), (Labels{ 1, 1, 2, 2 }));
}
} // namespace itk::segtree

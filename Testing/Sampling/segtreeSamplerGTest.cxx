// SPDX-License-Identifier: Apache-2.0
#include "itkBoundaryProbabilityImageFilter.h"
#include "itkSegmentationTreeSampleImageFilter.h"
#include "segtreeRandomTree.h"

#include <map>
#include <numeric>

namespace itk::segtree
{
namespace
{
Tree
MakeTreeWithRandomMarginals(uint64_t seed, Sampling sampling, bool masked = false)
{
  Tree   tree = RandomTree(seed, 1, masked).tree;
  Random random(seed);
  tree.sampling = sampling;
  for (const auto [first, second] : tree.merges)
  {
    const double left = tree.GetMarginal(first);
    const double right = tree.GetMarginal(second);
    tree.marginals.push_back(std::sqrt(random.DrawUniform()) *
                             (sampling == Sampling::BottomUp ? left * right : std::min(left, right)));
  }
  return tree;
}

/** Returns the probability of each segmentation, by enumerating all outcomes of the Bernoulli variables. */
std::map<Labels, double>
EnumerateDistribution(const Tree & tree)
{
  const size_t        mergeCount = tree.merges.size();
  std::vector<double> parentMarginals(tree.GetLeafCount() + mergeCount);
  for (size_t row = 0; row < mergeCount; ++row)
  {
    parentMarginals[tree.merges[row][0]] = parentMarginals[tree.merges[row][1]] = tree.marginals[row];
  }
  std::map<Labels, double> distribution;
  for (size_t outcomes = 0; outcomes < size_t{ 1 } << mergeCount; ++outcomes)
  {
    std::vector<uint8_t> isMerged(tree.GetLeafCount(), 1);
    double               probability = 1;
    for (size_t row = 0; row < mergeCount; ++row)
    {
      const auto [left, right] = tree.merges[row];
      const double parent = parentMarginals[tree.GetLeafCount() + row];
      const bool   isBottomUp = tree.sampling == Sampling::BottomUp;
      const double successProbability = isBottomUp
                                          ? tree.marginals[row] / tree.GetMarginal(left) / tree.GetMarginal(right)
                                          : (tree.marginals[row] - parent) / (1 - parent);
      const bool   succeeds = (outcomes >> row & 1) != 0;
      probability *= succeeds ? successProbability : 1 - successProbability;
      isMerged.push_back(succeeds && (!isBottomUp || isMerged[left] + isMerged[right] == 2) ? 1 : 0);
    }
    distribution[ComputePartition(tree, { isMerged.begin() + tree.GetLeafCount(), isMerged.end() }).labels] +=
      probability;
  }
  return distribution;
}

class SamplingModes : public testing::TestWithParam<Sampling>
{};
} // namespace

INSTANTIATE_TEST_SUITE_P(Sampler, SamplingModes, testing::Values(Sampling::BottomUp, Sampling::TopDown));

TEST_P(SamplingModes, FrequenciesMatchMarginalsAndJointDistribution)
{
  constexpr size_t SampleCount = 8000;
  for (uint64_t seed = 0; seed < 6; ++seed)
  {
    const Tree               tree = MakeTreeWithRandomMarginals(seed, GetParam());
    const Sampler            sampler(tree);
    std::map<Labels, double> frequencies;
    for (size_t number = 0; number < SampleCount; ++number)
    {
      frequencies[sampler.Draw(seed, number).labels] += 1.0 / SampleCount;
    }
    for (const auto & [labels, probability] : EnumerateDistribution(tree))
    {
      EXPECT_NEAR(frequencies[labels], probability, 0.02);
    }
    std::vector<uint32_t> representativeLabels(tree.GetLeafCount());
    std::ranges::iota(representativeLabels, 1);
    for (size_t row = 0; row < tree.merges.size(); ++row)
    {
      representativeLabels.push_back(representativeLabels[tree.merges[row][0]]);
      double together = 0;
      for (const auto & [labels, frequency] : frequencies)
      {
        together +=
          labels[representativeLabels.back()] == labels[representativeLabels[tree.merges[row][1]]] ? frequency : 0;
      }
      EXPECT_NEAR(together, tree.marginals[row], 0.02);
    }
  }
}

TEST_P(SamplingModes, MostProbableEqualsMode)
{
  for (uint64_t seed = 0; seed < 100; ++seed)
  {
    const Tree tree = MakeTreeWithRandomMarginals(seed, GetParam());
    const auto distribution = EnumerateDistribution(tree);
    const auto mode = std::ranges::max_element(
      distribution, [](const auto & left, const auto & right) { return left.second < right.second; });
    EXPECT_EQ(Sampler(tree).ComputeMostProbable().labels, mode->first) << seed;
  }
}

TEST_P(SamplingModes, FilterIsDeterministicAndTreeFilePreservesMarginals)
{
  const TemporaryDirectory directory;
  const auto               written = SegmentationTree<2>::New();
  written->SetContent(MakeTreeWithRandomMarginals(4, GetParam(), true));
  written->Write(directory / "tree.h5");
  const auto tree = SegmentationTree<2>::New();
  tree->Read(directory / "tree.h5");
  EXPECT_EQ(tree->GetMarginals(), written->GetMarginals());
  EXPECT_EQ(tree->GetContent().sampling, GetParam());

  const auto sampler = SegmentationTreeSampleImageFilter<SegmentationTree<2>>::New();
  sampler->SetInput(tree);
  const Labels first = GetOutputValues(sampler);
  EXPECT_EQ(first, FloodFillComponents(first, tree->GetContent().superpixels->geometry));
  sampler->SetSeed(1);
  EXPECT_NE(GetOutputValues(sampler), first);
  sampler->SetSeed(0);
  sampler->SetNumberOfWorkUnits(7);
  EXPECT_EQ(GetOutputValues(sampler), first);
  sampler->SetSampleNumber(1);
  EXPECT_NE(GetOutputValues(sampler), first);
}

TEST(Sampler, MatchesWorkedExample)
{
  Tree tree;
  tree.superpixels = std::make_shared<Superpixels>(Superpixels{ MakeGeometry(6), { 1, 1, 2, 3, 3, 0 }, 3, {} });
  tree.merges = { { 0, 1 }, { 2, 3 } };
  tree.levels = { 0, 1 };
  EXPECT_ERROR(Sampler(tree), "the tree has no marginals");

  tree.sampling = Sampling::TopDown;
  tree.marginals = { 0.75, 0.25 };
  const auto data = SegmentationTree<2>::New();
  data->SetContent(tree);
  const auto uncertainty = BoundaryProbabilityImageFilter<SegmentationTree<2>>::New();
  uncertainty->SetInput(data);
  EXPECT_THAT(GetOutputValues<float>(uncertainty), testing::ElementsAre(0, .25, .75, .75, 0, 0));
  EXPECT_THAT(Sampler(tree).ComputeMostProbable().labels, testing::ElementsAre(0, 1, 1, 2));

  size_t singleRegionCount = 0;
  for (size_t number = 0; number < StratifiedUniforms::SetSize; ++number)
  {
    singleRegionCount += Sampler(tree).Draw(5, number).regionCount == 1 ? 1 : 0;
  }
  EXPECT_EQ(singleRegionCount, StratifiedUniforms::SetSize / 4);

  tree.marginals = { 0.25, 0.75 };
  EXPECT_ERROR(VerifyTree(tree), "its children allow 0 to 0.25");
  tree.marginals = { NAN, 0 };
  EXPECT_ERROR(VerifyTree(tree), "merge 0 has the marginal");
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeLinkage.h"
#include "segtreeRandomTree.h"
#include "segtreeSwapSearch.h"

#include <utility>

namespace itk::segtree
{
namespace
{
using Swap = SwappableTree::Swap;

bool
IsEveryNodeConnected(const Tree & tree)
{
  for (uint32_t node = 0; node < tree.GetLeafCount() + tree.merges.size(); ++node)
  {
    const std::vector<bool> pixels = RandomTree::ComputeNodeMask(tree, node);
    const Labels components = FloodFillComponents({ pixels.begin(), pixels.end() }, tree.superpixels->geometry);
    if (*std::ranges::max_element(components) != 1)
    {
      return false;
    }
  }
  return true;
}

Tree
ApplyToCopy(SwappableTree tree, const Swap & swap)
{
  tree.Apply(swap);
  return tree.ToTree();
}

std::vector<Swap>
FindAllowableSwapsByBruteForce(const SwappableTree & tree)
{
  const auto & nodes = tree.GetNodes();
  const auto   findRoot = [&](uint32_t node) {
    while (nodes[node].parent != SwappableTree::None)
    {
      node = nodes[node].parent;
    }
    return node;
  };
  std::vector<Swap> swaps;
  for (uint32_t first = 0; first < nodes.size(); ++first)
  {
    for (uint32_t second = first + 1; second < nodes.size(); ++second)
    {
      if ((nodes[first].units & nodes[second].units).none() && nodes[first].parent != nodes[second].parent &&
          findRoot(first) == findRoot(second) && IsEveryNodeConnected(ApplyToCopy(tree, { first, second })))
      {
        swaps.push_back({ first, second });
      }
    }
  }
  return swaps;
}

SwappableTree::EvidenceSource
MakeExactEvidence(const SwappableTree & tree, const Agreement & agreement)
{
  return [&](const SwappableTree::Region & first, const SwappableTree::Region & second) {
    std::array<Agreement::Histogram, 2> histograms;
    for (size_t leaf = 0; leaf < tree.GetLeafUnits().size(); ++leaf)
    {
      const uint32_t unit = tree.GetLeafUnits()[leaf];
      if (unit != SwappableTree::None && (tree.GetUnits(first) | tree.GetUnits(second))[unit])
      {
        Agreement::Add(agreement.GetHistograms()[leaf + 1], histograms[tree.GetUnits(first)[unit] ? 0 : 1]);
      }
    }
    return Evidence::FromSums(agreement.SumPairsBetween(histograms[0], histograms[1]));
  };
}
} // namespace

TEST(Swaps, AreAllowableIffNodesStayConnected)
{
  size_t count = 0;
  for (uint64_t seed = 0; seed < 24; ++seed)
  {
    const RandomTree fixture(seed, 1, seed % 4 == 3);
    SwappableTree    tree(fixture.tree, fixture.graph);
    for (int round = 0; round < 3; ++round)
    {
      const std::vector<Swap> swaps = tree.ListAllowableSwaps();
      EXPECT_THAT(swaps, testing::UnorderedElementsAreArray(FindAllowableSwapsByBruteForce(tree))) << seed;
      count += swaps.size();
      if (!swaps.empty())
      {
        tree.Apply(swaps[seed % swaps.size()]);
      }
    }
  }
  EXPECT_GT(count, 500);
}

TEST(Swaps, GainEqualsOracleLossDecrease)
{
  for (uint64_t seed = 0; seed < 30; ++seed)
  {
    const RandomTree    fixture(seed, 1 + seed % 4);
    const Agreement     agreement = fixture.ComputeAgreement();
    const SwappableTree tree(fixture.tree, fixture.graph);
    const auto          pixels = static_cast<double>(fixture.tree.superpixels->labels.size());
    for (const Swap & swap : tree.ListAllowableSwaps())
    {
      const double gain = tree.ComputeGain(swap, MakeExactEvidence(tree, agreement));
      const double decrease = ComputeOracleLoss(agreement.SumPairsByMerge(fixture.tree)) -
                              ComputeOracleLoss(agreement.SumPairsByMerge(ApplyToCopy(tree, swap)));
      EXPECT_NEAR(gain / (pixels * (pixels - 1) / 2), decrease, 1e-12);
      EXPECT_LE(gain, tree.ComputeGainBound(swap) + 1e-9);
    }
  }
}

TEST(Swaps, SearchWithExactEvidenceIsGreedyAndMonotonic)
{
  size_t count = 0;
  for (uint64_t seed = 0; seed < 30; ++seed)
  {
    const RandomTree fixture(seed, 2);
    const Agreement  agreement = fixture.ComputeAgreement();
    SwappableTree    searched(fixture.tree, fixture.graph);
    SwappableTree    replayed = searched;
    const auto       estimate = [&](const std::vector<RegionPair> & pairs, const Execution &) {
      std::vector<Evidence> evidence;
      for (const auto & [first, second] : pairs)
      {
        evidence.push_back(MakeExactEvidence(searched, agreement)(first, second));
      }
      return evidence;
    };
    const auto computeGain = [&](const Swap & swap) {
      return replayed.ComputeGain(swap, MakeExactEvidence(replayed, agreement));
    };
    double best = 0;
    for (const Swap & swap : replayed.ListAllowableSwaps())
    {
      best = std::max(best, computeGain(swap));
    }
    for (const Swap & swap : SearchSwaps(searched, estimate, 100, 0, {}))
    {
      EXPECT_GT(computeGain(swap), std::exchange(best, 0) * (1 - 1e-9));
      replayed.Apply(swap);
      ++count;
    }
    EXPECT_TRUE(IsEveryNodeConnected(searched.ToTree()));
  }
  EXPECT_GT(count, 30);
}

TEST(Swaps, SearchTerminatesWithRandomEstimates)
{
  const RandomTree fixture(2, 1);
  SwappableTree    tree(fixture.tree, fixture.graph);
  Random           random(0);
  const auto       estimate = [&](const std::vector<RegionPair> & pairs, const Execution &) {
    std::vector<Evidence> evidence;
    for (const auto & [first, second] : pairs)
    {
      evidence.push_back(
        Evidence::FromMarginal(tree.GetPixelCount(first) * tree.GetPixelCount(second), random.DrawUniform()));
    }
    return evidence;
  };
  EXPECT_THAT(SearchSwaps(tree, estimate, 100000, 0, {}).size(), testing::AllOf(testing::Gt(0), testing::Lt(1000)));
}

TEST(Swaps, LargeTreeIsLimitedToMaximumUnitCount)
{
  Random        random(0);
  const Graph   graph = ComputeGraph(MakeInputs(MakeNoiseImage(MakeGeometry(300, 300), 200, random)));
  const Tree    original = MergeByLinkage(graph, Linkage::MeanBoundary, {});
  SwappableTree tree(original, graph);
  ASSERT_GT(original.GetLeafCount(), SwappableTree::MaximumUnitCount);
  EXPECT_EQ(tree.GetNodes().size(), 2 * SwappableTree::MaximumUnitCount - 1);

  tree.Apply(tree.ListAllowableSwaps().back());
  Tree swapped = tree.ToTree();
  std::ranges::sort(swapped.levels);
  EXPECT_EQ(GetErrorMessage([&] { VerifyTree(swapped); }), "no error");
  const Labels labels = GetLabels(swapped, MakeRegionCut(40));
  EXPECT_EQ(labels, FloodFillComponents(labels, original.superpixels->geometry));
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeGraphBuilder.h"
#include "segtreeLinkage.h"
#include "segtreePairFeatures.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
/** The merging oracle: it relabels the pixels after each merge and rebuilds the graph from them. */
class MergeOracle
{
public:
  MergeOracle(const ImageView & image, const ImageView & strength, Superpixels superpixels)
    : m_Channels(image, {}, {}, {}, {})
    , m_Boundaries(strength, {}, BoundaryMap::Scaling::IfOutOfRange, {})
    , m_Superpixels(std::move(superpixels))
  {}

  Graph
  MakeGraph() const
  {
    return BuildGraph(std::make_shared<Superpixels>(m_Superpixels), m_Channels, m_Boundaries, true, {});
  }

  void
  Merge(const std::vector<Edge> & edges)
  {
    Labels labels = GetRegionLabels();
    for (const Edge & edge : edges)
    {
      std::ranges::replace(labels, edge.second + 1, edge.first + 1);
    }
    labels = FloodFillComponents(labels, m_Superpixels.geometry);
    m_Superpixels.labels.assign(labels.begin(), labels.end());
    m_Superpixels.count -= edges.size();
  }

  Labels
  GetRegionLabels() const
  {
    return GetLabels(m_Superpixels);
  }

private:
  Channels    m_Channels;
  BoundaryMap m_Boundaries;
  Superpixels m_Superpixels;
};

MergeOracle
MakeRandomOracle(Random & random)
{
  const Geometry geometry = random.DrawInteger(2) == 0 ? MakeGeometry(14, 11) : MakeGeometry(7, 5, 4);
  Inputs         inputs = MakeInputs(MakeNoiseImage(geometry, 256, random, 3));
  inputs.image.color = random.DrawInteger(2) == 0;
  inputs.superpixels = MakeNoiseImage(geometry, 5, random);
  return { inputs.image, MakeNoiseImage(geometry, 60000, random), *ComputeGraph(inputs).superpixels };
}

/** Returns the edges with a positive score, in descending order of score. */
std::vector<Edge>
RankPositiveEdges(const Graph & graph, const std::vector<float> & weights)
{
  const PairFeatures                         features(graph, true, {});
  std::multimap<float, Edge, std::greater<>> ranked;
  for (uint32_t edge = 0; edge < graph.edges.size(); ++edge)
  {
    float score = 0;
    features.ComputeScores(&edge, 1, weights, &score);
    ranked.emplace(score, graph.edges[edge]);
  }
  std::vector<Edge> edges;
  std::transform(
    ranked.begin(), ranked.lower_bound(0), std::back_inserter(edges), [](const auto & entry) { return entry.second; });
  return edges;
}

/** Returns three stages of random weights, each with a bias at which 1/5 of the edges of `graph` score above 0. */
Cascade
MakeRandomCascade(const Graph & graph, const MergeRule & rule, Random & random)
{
  const PairFeatures features(graph, true, {});
  Labels             edges(graph.edges.size());
  std::ranges::iota(edges, 0);
  Cascade cascade{ rule, graph.layout.channels, {}, std::vector<Cascade::Stage>(3) };
  for (Cascade::Stage & stage : cascade.stages)
  {
    std::generate_n(std::back_inserter(stage.weights), features.GetCount(), [&] {
      return static_cast<float>(random.DrawUniform() - 0.5);
    });
    std::vector<float> scores(edges.size());
    features.ComputeScores(edges.data(), edges.size(), stage.weights, scores.data());
    std::ranges::sort(scores);
    stage.weights[0] -= scores[scores.size() * 4 / 5];
  }
  return cascade;
}

/** Returns `stageCount` stages in which every edge has the same score. */
Cascade
MakeConstantCascade(const MergeRule & rule, size_t stageCount)
{
  std::vector<float> weights(PairFeatures::GetNames(0, false).size());
  weights[0] = 1;
  return { rule, std::nullopt, {}, std::vector<Cascade::Stage>(stageCount, { weights }) };
}

/** Returns a star graph: a background adjacent to 100x100 single-pixel regions. */
Graph
MakeStarGraph()
{
  const Geometry geometry = MakeGeometry(201, 201);
  Labels         labels(geometry.GetPixelCount());
  std::ranges::generate(labels, [pixel = 0U]() mutable {
    const uint32_t index = pixel++;
    return index % 201 % 2 == 1 && index / 201 % 2 == 1 ? index : 1;
  });
  Inputs inputs = MakeInputs(MakeImage(geometry, labels));
  inputs.superpixels = inputs.image;
  return ComputeGraph(inputs);
}
} // namespace

TEST(Linkage, CombinedEdgeHasMeanOfItsFaces)
{
  // The strength is 0 on edge 1-2, 0.9 on edge 1-3 and 0.1 on edge 2-3.
  Inputs inputs = MakeInputs(MakeImage<int>(MakeGeometry(4, 2), { 1, 2, 2, 2, 3, 3, 3, 3 }));
  inputs.superpixels = inputs.image;
  const ImageView strength =
    MakeImage<float>(MakeGeometry(4, 2), { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.9, 0, 0.1, 0, 0.1, 0, 0.1 }, 2);
  MergeOracle oracle(inputs.image, strength, *ComputeGraph(inputs).superpixels);
  const auto  isNear = testing::DoubleNear(2e-5);
  EXPECT_THAT(MergeByLinkage(oracle.MakeGraph(), Linkage::MeanBoundary, {}).levels,
              testing::Pointwise(isNear, { 0.0, 0.3 }));
  EXPECT_THAT(MergeByLinkage(oracle.MakeGraph(), Linkage::Single, {}).levels, testing::Pointwise(isNear, { 0.0, 0.1 }));
  oracle.Merge({ { 0, 1 } });
  EXPECT_EQ(oracle.MakeGraph().GetContactArea(0), 4);
}

TEST(Linkage, MeanBoundaryAgreesWithRebuildingAfterEachMerge)
{
  Random random(1);
  for (int trial = 0; trial < 6; ++trial)
  {
    MergeOracle oracle = MakeRandomOracle(random);
    const Tree  tree = MergeByLinkage(oracle.MakeGraph(), Linkage::MeanBoundary, {});
    ASSERT_EQ(tree.merges.size(), tree.GetLeafCount() - 1);
    for (size_t merge = 0; merge < tree.merges.size(); ++merge)
    {
      const Graph graph = oracle.MakeGraph();
      size_t      weakest = 0;
      for (size_t edge = 0; edge < graph.edges.size(); ++edge)
      {
        weakest = graph.GetMeanStrength(edge) < graph.GetMeanStrength(weakest) ? edge : weakest;
      }
      oracle.Merge({ graph.edges[weakest] });
      ASSERT_NEAR(tree.levels[merge], graph.GetMeanStrength(weakest), 1e-6);
      if (merge + 1 == tree.merges.size() || tree.levels[merge] < tree.levels[merge + 1])
      {
        ASSERT_EQ(GetLabels(tree, MakeRegionCut(tree.GetLeafCount() - merge - 1)), oracle.GetRegionLabels());
      }
    }
  }
}

TEST(Linkage, SingleJoinsExactlyTheEdgesBelowALevel)
{
  Random random(2);
  for (int trial = 0; trial < 20; ++trial)
  {
    const Graph  graph = MakeRandomOracle(random).MakeGraph();
    const Tree   tree = MergeByLinkage(graph, Linkage::Single, {});
    const double level = 0.5 * random.DrawUniform();
    Labels       regions = GetLabels(*graph.superpixels);
    Labels       regionOfLeaf(tree.GetLeafCount());
    std::ranges::iota(regionOfLeaf, 1);
    for (size_t edge = 0; edge < graph.edges.size(); ++edge)
    {
      if (const uint32_t from = regionOfLeaf[graph.edges[edge].first], to = regionOfLeaf[graph.edges[edge].second];
          graph.GetMeanStrength(edge) <= level)
      {
        std::ranges::replace(regionOfLeaf, from, to);
        std::ranges::replace(regions, from, to);
      }
    }
    EXPECT_EQ(GetLabels(tree, { Cut::By::Level, level }), FloodFillComponents(regions, graph.superpixels->geometry));
  }
}

TEST(Cascade, OncePerStageAgreesWithRebuildingAfterEachStage)
{
  Random random(3);
  for (int trial = 0; trial < 20; ++trial)
  {
    MergeOracle   oracle = MakeRandomOracle(random);
    const Cascade cascade = MakeRandomCascade(oracle.MakeGraph(), { MergeRule::Mode::OncePerStage, 0 }, random);
    const Tree    tree = MergeByCascade(oracle.MakeGraph(), cascade, {});
    EXPECT_NO_THROW(VerifyTree(tree));
    for (size_t stage = 0; stage < cascade.stages.size(); ++stage)
    {
      std::set<uint32_t> merged;
      std::vector<Edge>  matching;
      for (const Edge & edge : RankPositiveEdges(oracle.MakeGraph(), cascade.stages[stage].weights))
      {
        if (!merged.contains(edge.first) && !merged.contains(edge.second))
        {
          merged.insert({ edge.first, edge.second });
          matching.push_back(edge);
        }
      }
      oracle.Merge(matching);
      ASSERT_EQ(GetLabels(tree, { Cut::By::Stage, static_cast<double>(stage + 1) }), oracle.GetRegionLabels()) << trial;
    }
  }
}

TEST(Cascade, RescoringAgreesWithRebuildingAfterEachMerge)
{
  Random random(4);
  for (int trial = 0; trial < 8; ++trial)
  {
    MergeOracle   oracle = MakeRandomOracle(random);
    const Cascade cascade = MakeRandomCascade(oracle.MakeGraph(), { MergeRule::Mode::Rescore, 0 }, random);
    const Tree    tree = MergeByCascade(oracle.MakeGraph(), cascade, {});
    EXPECT_NO_THROW(VerifyTree(tree));
    for (size_t stage = 0; stage < cascade.stages.size(); ++stage)
    {
      for (std::vector<Edge> edges;
           !(edges = RankPositiveEdges(oracle.MakeGraph(), cascade.stages[stage].weights)).empty();)
      {
        oracle.Merge({ edges.front() });
      }
      ASSERT_EQ(GetLabels(tree, { Cut::By::Stage, static_cast<double>(stage + 1) }), oracle.GetRegionLabels()) << trial;
    }
  }
}

TEST(Cascade, TiesAreIndependentOfThreadCount)
{
  const Inputs inputs = MakeCellPhantom(MakeGeometry(200, 150), 5, 1).inputs;
  for (const auto mode : { MergeRule::Mode::OncePerStage, MergeRule::Mode::Rescore })
  {
    const auto computeMerges = [&](unsigned int threadCount) {
      return MergeByCascade(ComputeGraph(inputs, MakeExecution(threadCount)),
                            MakeConstantCascade({ mode }, 2),
                            MakeExecution(threadCount))
        .merges;
    };
    EXPECT_EQ(computeMerges(2), computeMerges(1));
    EXPECT_EQ(computeMerges(7), computeMerges(1));
  }
}

TEST(Cascade, AbsorptionMergesStarGraphInTwoStages)
{
  const Tree absorbing = MergeByCascade(MakeStarGraph(), MakeConstantCascade({}, 5), {});
  EXPECT_EQ(absorbing.merges.size(), 10000);
  EXPECT_LE(absorbing.stages.back(), 2);
}

TEST(Cascade, RemainingEdgesMergeAfterLastStage)
{
  const Tree tree = MergeByCascade(MakeStarGraph(), MakeConstantCascade({ MergeRule::Mode::OncePerStage, 0 }, 3), {});
  ASSERT_EQ(tree.merges.size(), 10000);
  EXPECT_THAT(std::vector(tree.stages.begin(), tree.stages.begin() + 5), testing::ElementsAre(1, 2, 3, 4, 4));
  EXPECT_EQ(tree.levels[2], 0.75);
  EXPECT_GT(tree.levels[3], 0.75);
  EXPECT_EQ(tree.levels.back(), 1);
}
} // namespace itk::segtree

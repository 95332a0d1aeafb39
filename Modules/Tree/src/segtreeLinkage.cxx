// SPDX-License-Identifier: Apache-2.0
#include "segtreeLinkage.h"

#include "segtreeDisjointSets.h"
#include "segtreeEdgeContractor.h"
#include "segtreeFormat.h"
#include "segtreeGreedyMerger.h"
#include "segtreeParameterNames.h"

#include <cmath>
#include <ranges>

namespace itk
{
std::ostream &
operator<<(std::ostream & out, LinkageMergeFilterEnums::Linkage value)
{
  return out << "itk::LinkageMergeFilterEnums::Linkage::"
             << (value == segtree::Linkage::Single ? "Single" : "MeanBoundary");
}

namespace segtree
{
namespace
{
/** Collects joins and sorts them by level into a tree. Only the joins of any one region must be added in order. */
class JoinList
{
public:
  explicit JoinList(uint32_t regionCount)
    : m_LevelOfRegion(regionCount, 0)
  {}

  void
  Add(const Join & join, float score)
  {
    // Rounding could otherwise make a level slightly lower than that of a child.
    float & level = m_LevelOfRegion[join.kept];
    level = std::max({ level, m_LevelOfRegion[join.removed], -score });
    m_Joins.push_back(join);
    m_Scores.push_back(-level);
  }

  double
  GetProgress() const
  {
    return static_cast<double>(m_Joins.size()) / static_cast<double>(m_LevelOfRegion.size());
  }

  Tree
  MakeTree(std::shared_ptr<const Superpixels> superpixels) const
  {
    Tree tree;
    tree.superpixels = std::move(superpixels);
    MergeLog log(tree.GetLeafCount());
    for (const RankedEdge & ranked : RankEdges(m_Scores, -HUGE_VALF))
    {
      log.Add(m_Joins[ranked.GetIndex()]);
      tree.levels.push_back(-m_Scores[ranked.GetIndex()]);
    }
    tree.merges = log.GetMerges();
    return tree;
  }

private:
  Buffer<float>     m_LevelOfRegion;
  std::vector<Join> m_Joins;
  Buffer<float>     m_Scores;
};

float
ComputeEdgeScore(const Graph & graph, size_t edge)
{
  return -static_cast<float>(graph.GetMeanStrength(edge));
}

Buffer<float>
ComputeEdgeScores(const Graph & graph, const Execution & execution)
{
  Buffer<float> scores(graph.edges.size());
  execution.WithoutProgress().ForEachRange(scores.size(), PixelGrain, [&](size_t begin, size_t end) {
    for (size_t edge = begin; edge < end; ++edge)
    {
      scores[edge] = ComputeEdgeScore(graph, edge);
    }
  });
  return scores;
}

/** Copies what merging modifies: the seeds, and the contact and strength of the edges for which `isCopied` is true. */
template <typename TPredicate>
Graph
CopyForMerging(const Graph & graph, const TPredicate & isCopied)
{
  Graph copy;
  copy.superpixels = graph.superpixels;
  copy.seeds = graph.seeds;
  const size_t edgeCount = std::ranges::count_if(graph.edges, isCopied);
  copy.edges.reserve(edgeCount);
  copy.edgeSums = { edgeCount, EdgeSum::Strength + 1 };
  for (size_t edge = 0; edge < graph.edges.size(); ++edge)
  {
    if (isCopied(graph.edges[edge]))
    {
      std::copy_n(graph.edgeSums[edge], EdgeSum::Strength + 1, copy.edgeSums[copy.edges.size()]);
      copy.edges.push_back(graph.edges[edge]);
    }
  }
  return copy;
}

/** Kruskal's algorithm. */
void
MergeBySingleLinkage(const Graph & graph, JoinList & joins, const Execution & execution)
{
  const Buffer<float> scores = ComputeEdgeScores(graph, execution);
  Buffer<uint32_t>    parents(graph.superpixels->count);
  std::ranges::iota(parents, 0);
  Graph seeded = CopyForMerging(graph, [](const Edge &) { return false; });
  for (const RankedEdge & ranked : RankEdges(scores, -HUGE_VALF))
  {
    const auto [first, second] = graph.edges[ranked.GetIndex()];
    if (const Edge roots = Edge::MakeOrdered(FindRoot(parents.data(), first), FindRoot(parents.data(), second));
        roots.first != roots.second && seeded.CanMerge(roots))
    {
      parents[roots.second] = roots.first;
      seeded.JoinSeeds(roots.first, roots.second);
      joins.Add({ roots.first, roots.second }, scores[ranked.GetIndex()]);
      execution.ReportProgress(joins.GetProgress());
    }
  }
}

/** Performs the merges among the regions in [begin, end) that do not depend on merges outside that range. */
std::vector<GreedyMerger::Contraction>
MergeRegionRange(Graph & graph, uint32_t begin, uint32_t end, const Execution & execution)
{
  GreedyMerger merger(graph, ComputeEdgeScores(graph, execution), -HUGE_VALF);
  for (uint32_t region = 0; region < graph.superpixels->count; ++region)
  {
    if (region < begin || region >= end)
    {
      merger.Freeze(region);
    }
  }
  std::vector<GreedyMerger::Contraction> merges;
  merges.reserve(end - begin);
  while (const auto best = merger.ContractBest())
  {
    merges.push_back(*best);
    for (const uint32_t edge : merger.GetCombinedEdges())
    {
      merger.SetScore(edge, ComputeEdgeScore(graph, edge));
    }
    if (merges.size() % 256 == 0)
    {
      execution.ReportProgress(static_cast<double>(merges.size()) / (end - begin));
    }
  }
  return merges;
}

/** Average linkage is reducible: two regions that are each other's weakest neighbour merge regardless of other merges.
 * So the two halves of the regions are merged in parallel, which leaves little sequential work. */
void
MergeByAverageLinkage(const Graph & graph, JoinList & joins, const Execution & execution)
{
  const uint32_t                                        regionCount = graph.superpixels->count;
  const std::array<uint32_t, 3>                         ends{ 0, regionCount / 2, regionCount };
  std::array<std::vector<GreedyMerger::Contraction>, 2> halves;
  execution.WithProgressRange(0, 0.7).ForEach(halves.size(), [&](size_t half) {
    Graph subgraph = CopyForMerging(
      graph, [&](const Edge & edge) { return half == 0 ? edge.first < ends[1] : edge.second >= ends[1]; });
    halves[half] = MergeRegionRange(subgraph, ends[half], ends[half + 1], execution.ForNestedTask());
  });

  Buffer<uint32_t> parents(regionCount);
  std::ranges::iota(parents, 0);
  // In reverse order, so that a kept region already has its final parent.
  for (const auto & merge : halves | std::views::join | std::views::reverse)
  {
    parents[merge.join.removed] = parents[merge.join.kept];
  }
  Graph remainder =
    CopyForMerging(graph, [&](const Edge & edge) { return parents[edge.first] != parents[edge.second]; });
  for (const auto & merge : halves | std::views::join)
  {
    joins.Add(merge.join, merge.score);
    remainder.JoinSeeds(merge.join.kept, merge.join.removed);
  }
  const Buffer<uint8_t> hasMerged(regionCount, 1);
  EdgeContractor().Contract(
    remainder, parents.data(), hasMerged.data(), [](const auto &) {}, execution.WithoutProgress());
  for (const auto & merge : MergeRegionRange(remainder, 0, regionCount, execution.WithProgressRange(0.7, 1)))
  {
    joins.Add(merge.join, merge.score);
  }
}
} // namespace

Tree
MergeByLinkage(const Graph & graph, Linkage linkage, const Execution & execution)
{
  JoinList joins(graph.superpixels->count);
  if (linkage == Linkage::Single)
  {
    MergeBySingleLinkage(graph, joins, execution);
  }
  else
  {
    MergeByAverageLinkage(graph, joins, execution);
  }
  execution.ReportProgress(1);
  return joins.MakeTree(graph.superpixels);
}

Tree
MergeByLinkage(const Graph &               graph,
               const std::vector<double> & edgeWeights,
               Linkage                     linkage,
               const Execution &           execution)
{
  const std::string name = GetParameterName("edge-weights");
  if (edgeWeights.size() != graph.edges.size())
  {
    ThrowError(
      "{} has {}; expected {}, one for each edge", name, FormatCount(edgeWeights.size(), "value"), graph.edges.size());
  }
  Graph weighted = CopyForMerging(graph, [](const Edge &) { return true; });
  for (size_t edge = 0; edge < edgeWeights.size(); ++edge)
  {
    const double weight = edgeWeights[edge];
    if (std::isnan(weight) || weight < 0 || weight > 1)
    {
      ThrowError("{}[{}] is {:g}; expected a value in [0, 1]", name, edge, weight);
    }
    uint64_t * const sums = weighted.edgeSums[edge];
    sums[EdgeSum::Strength] =
      static_cast<uint64_t>(std::round(weight * UnitValue * static_cast<double>(sums[EdgeSum::Contact])));
  }
  return MergeByLinkage(weighted, linkage, execution);
}

Tree
ComputeUltrametricContourTree(const Graph & graph, const Execution & execution)
{
  const auto logistic = [](double strength) { return 1 / (1 + std::exp(2.7487 - 11.1189 * strength)); };
  Tree       tree = MergeByLinkage(graph, Linkage::MeanBoundary, execution);
  for (double & level : tree.levels)
  {
    level = (logistic(level) - logistic(0)) / (1 - logistic(0));
  }
  return tree;
}
} // namespace segtree
} // namespace itk

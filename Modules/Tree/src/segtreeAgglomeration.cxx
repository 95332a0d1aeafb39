// SPDX-License-Identifier: Apache-2.0
#include "segtreeAgglomeration.h"

#include "segtreeDisjointSets.h"
#include "segtreeGreedyMerger.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
enum Role : uint8_t
{
  Free = 0,
  Kept = 1,
  Removed = 2
};

/** Returns the pixel count of `region`, saturated at UINT32_MAX. */
uint32_t
GetSaturatedSize(const Graph & graph, size_t region)
{
  return static_cast<uint32_t>(std::min<uint64_t>(graph.regionSums[region][RegionSum::PixelCount], UINT32_MAX));
}
} // namespace

Agglomeration::Agglomeration(Graph graph, bool perChannel, const Execution & execution)
  : m_Graph(std::move(graph))
  , m_Features(m_Graph, perChannel, execution)
  , m_Log(m_Graph.superpixels->count)
  , m_Parents(m_Graph.superpixels->count)
  , m_Roles(m_Parents.size(), Free)
  , m_Sizes(m_Parents.size())
  , m_AbsorptionLimits(m_Parents.size())
{
  for (size_t region = 0; region < m_Sizes.size(); ++region)
  {
    m_Sizes[region] = GetSaturatedSize(m_Graph, region);
  }
  std::ranges::iota(m_Parents, 0);
}

Agglomeration::Agglomeration(const Agglomeration & other)
  : m_Graph(other.m_Graph)
  , m_Features(m_Graph, other.m_Features.IsPerChannel(), Execution())
  , m_Log(other.m_Log)
  , m_StageEnds(other.m_StageEnds)
  , m_Parents(other.m_Parents)
  , m_Roles(other.m_Roles)
  , m_Sizes(other.m_Sizes)
  , m_AbsorptionLimits(m_Parents.size())
{}

void
Agglomeration::RunStage(const std::vector<float> & weights, const MergeRule & rule, const Execution & execution)
{
  if (rule.mode == MergeRule::Mode::OncePerStage)
  {
    Contract(TryStage(weights, rule, execution), execution);
  }
  else
  {
    MergeWithRescoring(weights, execution);
  }
  m_StageEnds.push_back(m_Log.GetSize());
}

void
Agglomeration::RunSweep(const Buffer<float> & scores, double absorption, const Execution & execution)
{
  Contract(Sweep(scores, 0, absorption), execution);
  m_StageEnds.push_back(m_Log.GetSize());
}

std::vector<Join>
Agglomeration::TryStage(const std::vector<float> & weights, const MergeRule & rule, const Execution & execution)
{
  if (rule.mode == MergeRule::Mode::OncePerStage)
  {
    return Sweep(ScoreEdges(weights, execution), 0, rule.absorption);
  }
  return Agglomeration(*this).MergeWithRescoring(weights, execution);
}

Tree
Agglomeration::Finish(const Cascade & cascade, const Execution & execution)
{
  return Finish(cascade, [&] { return ScoreEdges(cascade.stages.back().weights, execution); }, execution);
}

Tree
Agglomeration::Finish(const Cascade &                        cascade,
                      const std::function<Buffer<float>()> & scoreEdges,
                      const Execution &                      execution)
{
  // Each sweep covers the top 1/8 of the edges, so that even a large graph needs few sweeps.
  std::vector<size_t> sweepEnds;
  for (DropEdgesBetweenSeeds(); !m_Graph.edges.empty(); DropEdgesBetweenSeeds())
  {
    const Buffer<float> scores = scoreEdges();
    Buffer<float>       ranked = scores;
    const auto          last = ranked.begin() + static_cast<ptrdiff_t>(ranked.size() / 8);
    std::nth_element(ranked.begin(), last, ranked.end(), std::greater<>());
    Contract(Sweep(scores, std::nextafter(*last, -HUGE_VALF), MergeRule().absorption), execution);
    sweepEnds.push_back(m_Log.GetSize());
  }

  execution.ReportProgress(1);

  Tree tree;
  tree.superpixels = m_Graph.superpixels;
  tree.merges = m_Log.GetMerges();
  const size_t stageCount = m_StageEnds.size();
  for (size_t stage = 1; stage <= stageCount; ++stage)
  {
    tree.stages.resize(m_StageEnds[stage - 1], stage);
    tree.levels.resize(m_StageEnds[stage - 1], cascade.GetStageLevel(stage));
  }
  tree.stages.resize(tree.merges.size(), stageCount + 1);
  for (size_t sweep = 0; sweep < sweepEnds.size(); ++sweep)
  {
    const double remaining = static_cast<double>(sweepEnds.size() - 1 - sweep) / static_cast<double>(sweepEnds.size());
    tree.levels.resize(sweepEnds[sweep], 1 - (cascade.lastStageIsAtOne ? 0 : remaining * cascade.GetStageLevel(1)));
  }
  return tree;
}

void
Agglomeration::DropEdgesBetweenSeeds()
{
  if (!m_Graph.seeds.empty())
  {
    std::ranges::replace_if(m_Graph.edges, [this](const Edge & edge) { return !m_Graph.CanMerge(edge); }, DroppedEdge);
    m_Graph.TruncateEdges(m_Graph.MoveEdges(0, m_Graph.edges.size(), 0));
  }
}

Buffer<float>
Agglomeration::ScoreEdges(const std::vector<float> & weights, const Execution & execution) const
{
  constexpr size_t GrainSize = 512;
  Buffer<float>    scores(m_Graph.edges.size());
  execution.ForEachRange(scores.size(), GrainSize, [&](size_t begin, size_t end) {
    std::array<uint32_t, GrainSize> edges{};
    std::ranges::iota(edges, static_cast<uint32_t>(begin));
    m_Features.ComputeScores(edges.data(), end - begin, weights, &scores[begin]);
  });
  return scores;
}

std::vector<Join>
Agglomeration::Sweep(const Buffer<float> & scores, float threshold, double absorption)
{
  std::vector<Join>        joins;
  const Buffer<RankedEdge> ranked = RankEdges(scores, threshold);
  for (size_t rank = 0; rank < ranked.size(); ++rank)
  {
    hwy::Prefetch(&m_Graph.edges[ranked[std::min(rank + 32, ranked.size() - 1)].GetIndex()]);
    for (const Edge &   ahead = m_Graph.edges[ranked[std::min(rank + 12, ranked.size() - 1)].GetIndex()];
         const uint32_t region : { ahead.first, ahead.second })
    {
      hwy::Prefetch(&m_Roles[region]);
      hwy::Prefetch(&m_Sizes[region]);
    }
    auto [kept, removed] = m_Graph.edges[ranked[rank].GetIndex()];
    if (!m_Graph.CanMerge({ kept, removed }))
    {
      continue;
    }
    const int roles = m_Roles[kept] + m_Roles[removed];
    if (roles == Free)
    {
      if (m_Sizes[kept] < m_Sizes[removed])
      {
        std::swap(kept, removed);
      }
      m_AbsorptionLimits[kept] = static_cast<uint32_t>(absorption * m_Sizes[kept]);
    }
    else if (roles == Kept)
    {
      if (m_Roles[kept] != Kept)
      {
        std::swap(kept, removed);
      }
      if (m_Sizes[removed] > m_AbsorptionLimits[kept])
      {
        continue;
      }
      m_AbsorptionLimits[kept] -= m_Sizes[removed];
    }
    else
    {
      continue;
    }
    m_Roles[kept] = Kept;
    m_Roles[removed] = Removed;
    joins.push_back({ kept, removed });
    m_Graph.JoinSeeds(kept, removed);
  }
  for (const Join & join : joins)
  {
    m_Roles[join.kept] = m_Roles[join.removed] = Free;
  }
  return joins;
}

void
Agglomeration::MergeStatistics(const Join & join)
{
  m_Graph.MergeRegions(join.kept, join.removed);
  m_Sizes[join.kept] = GetSaturatedSize(m_Graph, join.kept);
  m_Features.MergePerimeters(join.kept, join.removed);
}

void
Agglomeration::Contract(const std::vector<Join> & joins, const Execution & execution)
{
  if (joins.empty())
  {
    return;
  }
  // A merged region takes the lowest index of its constituents. Regions are processed in that order, for locality.
  Buffer<uint64_t> members;
  members.reserve(joins.size());
  for (size_t index = 0; index < joins.size(); ++index)
  {
    for (const Join &   ahead = joins[std::min(index + 12, joins.size() - 1)];
         const uint32_t region : { ahead.kept, ahead.removed })
    {
      hwy::Prefetch(&m_Parents[region]);
      m_Log.Prefetch(region);
    }
    const Join & join = joins[index];
    const Edge   roots = Edge::MakeOrdered(FindRoot(m_Parents.data(), join.kept), join.removed);
    m_Parents[roots.second] = roots.first;
    m_Log.Add({ roots.first, roots.second });
    members.push_back(roots.second);
  }
  for (uint64_t & member : members)
  {
    const uint32_t root = m_Parents[member] = FindRoot(m_Parents.data(), member);
    m_Roles[root] = Kept;
    member |= uint64_t{ root } << 32;
  }
  hwy::VQSort(members.data(), members.size(), hwy::SortAscending());

  m_Contractor.Contract(
    m_Graph,
    m_Parents.data(),
    m_Roles.data(),
    [this](const EdgeContractor::InnerEdge & edge) {
      m_Features.RemoveFromPerimeter(edge.region, edge.contact, edge.strength);
    },
    execution);

  const auto getJoin = [&members](size_t index) {
    return Join{ static_cast<uint32_t>(members[index] >> 32), static_cast<uint32_t>(members[index]) };
  };
  execution.ForEachRange(members.size(), 256, [&](size_t begin, size_t end) {
    for (size_t first = begin; first < end; ++first)
    {
      const Join ahead = getJoin(std::min(first + 4, members.size() - 1));
      for (const uint32_t region : { ahead.kept, ahead.removed })
      {
        hwy::Prefetch(m_Graph.regionSums[region]);
        hwy::Prefetch(m_Graph.histograms.GetRoots(region));
      }
      const uint32_t root = getJoin(first).kept;
      if (first == 0 || getJoin(first - 1).kept != root)
      {
        for (size_t index = first; index < members.size() && getJoin(index).kept == root; ++index)
        {
          MergeStatistics(getJoin(index));
        }
        m_Features.UpdateDescriptor(root);
        m_Roles[root] = Free;
      }
    }
  });
}

std::vector<Join>
Agglomeration::MergeWithRescoring(const std::vector<float> & weights, const Execution & execution)
{
  GreedyMerger          merger(m_Graph, ScoreEdges(weights, execution), 0);
  std::vector<Join>     joins;
  std::vector<uint32_t> neighbors;
  std::vector<float>    scores;
  while (const auto best = merger.ContractBest())
  {
    const Join join = best->join;
    joins.push_back(join);
    m_Parents[join.removed] = join.kept;
    m_Log.Add(join);
    MergeStatistics(join);
    const uint64_t * const sums = m_Graph.edgeSums[best->edge];
    m_Features.RemoveFromPerimeter(join.kept, sums[EdgeSum::Contact], sums[EdgeSum::Strength]);
    m_Features.UpdateDescriptor(join.kept);

    merger.ListEdges(join.kept, neighbors);
    scores.resize(neighbors.size());
    m_Features.ComputeScores(neighbors.data(), neighbors.size(), weights, scores.data());
    for (size_t index = 0; index < neighbors.size(); ++index)
    {
      merger.SetScore(neighbors[index], scores[index]);
    }
  }
  merger.DropMergedEdges();
  for (const Join & join : joins)
  {
    m_Parents[join.removed] = FindRoot(m_Parents.data(), join.removed);
  }
  return joins;
}
} // namespace itk::segtree

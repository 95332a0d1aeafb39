// SPDX-License-Identifier: Apache-2.0
#include "segtreeSwapSearch.h"

#include "segtreeNumbering.h"
#include "segtreeRandom.h"

#include <algorithm>
#include <queue>
#include <unordered_set>
#include <utility>

namespace itk::segtree
{
namespace
{
using Swap = SwappableTree::Swap;

/** The minimum decrease of the loss for which a swap is applied. */
constexpr double MinimumGain = 1e-5;

class SwapSearch
{
public:
  SwapSearch(SwappableTree & tree, const EvidenceBatch & estimate, double margin, Execution execution)
    : m_Tree(tree)
    , m_Estimate(estimate)
    , m_Margin(margin)
    , m_Execution(std::move(execution))
  {
    double pixelCount = 0;
    for (const SwappableTree::Node & node : tree.GetNodes())
    {
      pixelCount += node.parent == SwappableTree::None ? node.pixelCount : 0;
    }
    m_MinimumGain = MinimumGain * pixelCount * pixelCount / 2;
  }

  /** Returns whether a swap was applied. */
  bool
  RunRound(size_t count)
  {
    const size_t initialCount = appliedSwaps.size();
    for (const Swap & swap : m_Tree.ListAllowableSwaps())
    {
      PushCandidate({ m_Tree.ComputeGainBound(swap), swap, SIZE_MAX });
    }
    while (appliedSwaps.size() < count && !m_Candidates.empty())
    {
      if (const Candidate best = m_Candidates.top(); best.scoredAfter == appliedSwaps.size())
      {
        m_Candidates.pop();
        ApplySwap(best.swap);
        m_Execution.ReportProgress(static_cast<double>(appliedSwaps.size()) / static_cast<double>(count));
      }
      else
      {
        ScoreBestCandidates();
      }
    }
    return appliedSwaps.size() > initialCount;
  }

  std::vector<Swap> appliedSwaps;

private:
  struct Candidate
  {
    double gain;
    Swap   swap;
    /** The number of applied swaps when `gain` was computed, or SIZE_MAX if `gain` is a bound. */
    size_t scoredAfter;

    bool
    operator<(const Candidate & other) const
    {
      return std::tie(gain, swap) < std::tie(other.gain, other.swap);
    }
  };

  void
  PushCandidate(const Candidate & candidate)
  {
    if (candidate.gain > m_MinimumGain)
    {
      m_Candidates.push(candidate);
    }
  }

  void
  ApplySwap(const Swap & swap)
  {
    for (const auto & [node, hash] : m_Tree.ListChangedNodes(swap))
    {
      m_RemovedRegions.insert(m_Tree.GetHash({ node }));
    }
    m_Tree.Apply(swap);
    appliedSwaps.push_back(swap);
  }

  bool
  IsAdmissible(const Swap & swap) const
  {
    if (!m_Tree.IsAllowable(swap))
    {
      return false;
    }
    const auto changes = m_Tree.ListChangedNodes(swap);
    return std::ranges::none_of(changes,
                                [this](const auto & change) { return m_RemovedRegions.contains(change.second); });
  }

  uint32_t
  GetPairIndex(const SwappableTree::Region & first, const SwappableTree::Region & second)
  {
    return m_Pairs.GetOrInsert(Random(m_Tree.GetHash(first)).Next() + Random(m_Tree.GetHash(second)).Next());
  }

  /** Scores up to 64 of the best candidates, so that their evidence is estimated in one batch. */
  void
  ScoreBestCandidates()
  {
    std::vector<Swap>       swaps;
    std::vector<RegionPair> requested;
    while (swaps.size() < 64 && !m_Candidates.empty() && m_Candidates.top().scoredAfter != appliedSwaps.size())
    {
      if (const Swap & swap = m_Candidates.top().swap; IsAdmissible(swap))
      {
        m_Tree.ComputeGain(swaps.emplace_back(swap), [&](const auto & first, const auto & second) {
          if (GetPairIndex(first, second) == m_Evidence.size() + requested.size())
          {
            requested.push_back({ first, second });
          }
          return Evidence();
        });
      }
      m_Candidates.pop();
    }

    const std::vector<Evidence> estimates = m_Estimate(requested, m_Execution.WithoutProgress());
    m_Evidence.insert(m_Evidence.end(), estimates.begin(), estimates.end());
    for (const Swap & swap : swaps)
    {
      const double gain = m_Tree.ComputeGain(
        swap, [this](const auto & first, const auto & second) { return m_Evidence[GetPairIndex(first, second)]; });
      PushCandidate({ gain - m_Margin * m_Tree.ComputeGainBound(swap), swap, appliedSwaps.size() });
    }
  }

  SwappableTree &                m_Tree;
  const EvidenceBatch &          m_Estimate;
  double                         m_Margin;
  Execution                      m_Execution;
  double                         m_MinimumGain;
  std::priority_queue<Candidate> m_Candidates;
  std::unordered_set<uint64_t>   m_RemovedRegions;
  /** Each pair of regions is estimated once. */
  Numbering             m_Pairs;
  std::vector<Evidence> m_Evidence;
};
} // namespace

std::vector<Swap>
SearchSwaps(SwappableTree &       tree,
            const EvidenceBatch & estimate,
            size_t                count,
            double                margin,
            const Execution &     execution)
{
  SwapSearch search(tree, estimate, margin, execution);
  while (search.appliedSwaps.size() < count && search.RunRound(count))
  {
  }
  return search.appliedSwaps;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeHellingerLoss.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace itk::segtree
{
namespace
{
constexpr uint32_t None = UINT32_MAX;

/** Gradient ascent in the costs x = -log p of the Bernoulli variables, whose sum over a subtree is -log of its
 * marginal. Each cost is multiplied by the ratio of the two terms of its gradient. This needs no step size, although
 * the evidence spans many orders of magnitude. */
std::vector<double>
FitBottomUp(const Tree & tree, const std::vector<Evidence> & evidence)
{
  constexpr int    IterationCount = 150;
  constexpr double MinimumCost = 1e-12;
  const size_t     mergeCount = evidence.size();

  // The last entry is a sentinel for the parent of a root.
  std::vector<size_t> parents(mergeCount + 1, mergeCount);
  std::vector<double> costs(mergeCount);
  for (size_t row = 0; row < mergeCount; ++row)
  {
    for (const uint32_t child : tree.merges[row])
    {
      if (child >= tree.GetLeafCount())
      {
        parents[child - tree.GetLeafCount()] = row;
      }
    }
    costs[row] = std::max((1 - evidence[row].ComputeOptimalMarginal()) / static_cast<double>(mergeCount), MinimumCost);
  }

  std::vector<double>   marginals(mergeCount + 1);
  std::vector<Evidence> gradients(mergeCount + 1);
  for (int iteration = 0;; ++iteration)
  {
    std::ranges::fill(marginals, 1);
    for (size_t row = 0; row < mergeCount; ++row)
    {
      marginals[row] *= std::exp(-costs[row]);
      marginals[parents[row]] *= marginals[row];
    }
    if (iteration == IterationCount)
    {
      marginals.pop_back();
      return marginals;
    }
    for (size_t row = mergeCount; row-- > 0;)
    {
      const double   marginal = marginals[row];
      const Evidence gradient = gradients[row] =
        gradients[parents[row]] + Evidence{ evidence[row].together * std::sqrt(marginal),
                                            evidence[row].apart * marginal / std::sqrt(1 - marginal) };
      // Approximates the logarithm of the ratio, damped where the marginal is sensitive to the cost.
      const double change =
        (gradient.apart - gradient.together) / ((gradient.apart + gradient.together) * (1 + costs[row] / 2) + 1e-300);
      costs[row] = std::max(costs[row] * (1.001 + change) / (1.001 - change), MinimumCost);
    }
  }
}

/** Exact isotonic regression: a merge pools its evidence with the descendant blocks of lower marginal. */
class TopDownFit
{
public:
  TopDownFit(const Tree & tree, const std::vector<Evidence> & evidence)
    : m_Blocks(evidence.size())
  {
    for (uint32_t row = 0; row < m_Blocks.size(); ++row)
    {
      Block & block = m_Blocks[row];
      block.evidence = evidence[row];
      block.marginal = block.evidence.ComputeOptimalMarginal();
      for (const uint32_t child : tree.merges[row])
      {
        block.below = child < tree.GetLeafCount() ? block.below : MeldHeaps(block.below, child - tree.GetLeafCount());
      }
      while (block.below != None && m_Blocks[block.below].marginal < block.marginal)
      {
        Block & lowest = m_Blocks[block.below];
        lowest.pooledInto = row;
        block.evidence = block.evidence + lowest.evidence;
        block.marginal = block.evidence.ComputeOptimalMarginal();
        block.below = MeldHeaps(MeldHeaps(lowest.left, lowest.right), lowest.below);
      }
    }
  }

  std::vector<double>
  GetMarginals() const
  {
    std::vector<double> marginals(m_Blocks.size());
    for (size_t row = marginals.size(); row-- > 0;)
    {
      marginals[row] = m_Blocks[row].pooledInto == None ? m_Blocks[row].marginal : marginals[m_Blocks[row].pooledInto];
    }
    return marginals;
  }

private:
  /** A set of pooled merges, indexed by the highest. `below` is the root of a skew heap of its child blocks. */
  struct Block
  {
    Evidence evidence;
    double   marginal{};
    uint32_t pooledInto{ None };
    uint32_t below{ None };
    uint32_t left{ None };
    uint32_t right{ None };
  };

  uint32_t
  MeldHeaps(uint32_t first, uint32_t second)
  {
    uint32_t   heap = None;
    uint32_t * link = &heap;
    while (first != None && second != None)
    {
      if (m_Blocks[second].marginal < m_Blocks[first].marginal)
      {
        std::swap(first, second);
      }
      *link = first;
      Block & block = m_Blocks[first];
      link = &block.left;
      first = std::exchange(block.right, block.left);
    }
    *link = first != None ? first : second;
    return heap;
  }

  std::vector<Block> m_Blocks;
};
} // namespace

double
ComputeHellingerLoss(const TreeAgreement & agreement, const std::vector<double> & marginals)
{
  double pairs = agreement.withinLeaves.pairs + agreement.acrossRoots.pairs;
  double affinity = agreement.withinLeaves.sqrtTogether + agreement.acrossRoots.sqrtApart;
  for (size_t row = 0; row < marginals.size(); ++row)
  {
    const PairSums & sums = agreement.merges[row];
    pairs += sums.pairs;
    affinity += sums.sqrtTogether * std::sqrt(marginals[row]) + sums.sqrtApart * std::sqrt(1 - marginals[row]);
  }
  return pairs > 0 ? std::max(1 - affinity / pairs, 0.0) : 0;
}

double
ComputeOracleLoss(const TreeAgreement & agreement)
{
  std::vector<double> marginals(agreement.merges.size());
  std::ranges::transform(agreement.merges, marginals.begin(), [](const PairSums & sums) {
    return Evidence::FromSums(sums).ComputeOptimalMarginal();
  });
  return ComputeHellingerLoss(agreement, marginals);
}

std::vector<double>
FitMarginals(const Tree & tree, const std::vector<Evidence> & evidence, Sampling sampling)
{
  return sampling == Sampling::BottomUp ? FitBottomUp(tree, evidence) : TopDownFit(tree, evidence).GetMarginals();
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeSampler.h"

#include "segtreeFaceJoins.h"
#include "segtreeFaces.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
void
RequireMarginals(const Tree & tree)
{
  if (tree.sampling == Sampling::None)
  {
    ThrowError("the tree has no marginals; create it with a model that has them, such as generic, and {}",
               SelectByInterface(
                 "'segtree segment IMAGE -o LABELS --tree TREE.h5'", "ComputeMarginalsOn()", "compute_marginals=True"));
  }
}

double
ComputeConditionalProbability(double joint, double condition)
{
  return condition > 0 ? std::clamp(joint / condition, 0.0, 1.0) : 0;
}

/** Computes the probability of a boundary between adjacent pixels. */
class FaceProbabilities
{
public:
  FaceProbabilities(const Tree & tree, const JoinOrder & joinOrder)
    : m_Tree(tree)
    , m_Joins(*tree.superpixels, joinOrder)
    , m_Finder(Grid(tree.superpixels->geometry), tree.superpixels->labels.data())
  {}

  /** For i < length, raises output[first + i] to the probability of its face with pixel firstNeighbor + i. */
  void
  UpdateMaximum(size_t first, size_t firstNeighbor, size_t length, float * output)
  {
    const auto offset = static_cast<ptrdiff_t>(firstNeighbor - first);
    m_Joins.ForEach(
      m_Finder.Find(first, first + length, offset),
      offset,
      [this](uint32_t merge) { PrefetchEntry(m_Tree.marginals, merge); },
      [&](uint32_t pixel, uint32_t merge) {
        const auto probability = static_cast<float>(merge == JoinOrder::Never ? 1 : 1 - m_Tree.marginals[merge]);
        output[pixel] = std::max(output[pixel], probability);
      });
  }

private:
  const Tree & m_Tree;
  FaceJoins    m_Joins;
  FaceFinder   m_Finder;
};
} // namespace

Sampler::Sampler(const Tree & tree)
  : m_Tree(tree)
  , m_Probabilities(tree.marginals)
{
  RequireMarginals(tree);
  for (size_t row = 0; row < tree.merges.size(); ++row)
  {
    for (const uint32_t child : tree.merges[std::min(row + 16, tree.merges.size() - 1)])
    {
      const size_t prefetchRow = child - std::min<size_t>(child, tree.GetLeafCount());
      hwy::Prefetch(&tree.marginals[prefetchRow]);
      hwy::Prefetch(&m_Probabilities[prefetchRow]);
    }
    const double marginal = tree.marginals[row];
    if (tree.sampling == Sampling::BottomUp)
    {
      m_Probabilities[row] = ComputeConditionalProbability(
        marginal, tree.GetMarginal(tree.merges[row][0]) * tree.GetMarginal(tree.merges[row][1]));
      continue;
    }
    for (const uint32_t child : tree.merges[row])
    {
      if (child >= tree.GetLeafCount())
      {
        m_Probabilities[child - tree.GetLeafCount()] =
          ComputeConditionalProbability(tree.GetMarginal(child) - marginal, 1 - marginal);
      }
    }
  }
}

Partition
Sampler::Draw(uint64_t seed, uint64_t number) const
{
  StratifiedUniforms   uniforms(seed, number);
  std::vector<uint8_t> isMerged(m_Probabilities.size());
  std::ranges::transform(m_Probabilities, isMerged.begin(), [&](double success) { return uniforms.Next() < success; });
  const size_t leafCount = m_Tree.GetLeafCount();
  for (size_t row = 0; row < isMerged.size() && m_Tree.sampling == Sampling::BottomUp; ++row)
  {
    for (const uint32_t child : m_Tree.merges[row])
    {
      isMerged[row] &= child < leafCount ? 1 : isMerged[child - leafCount];
    }
  }
  return ComputePartition(m_Tree, isMerged);
}

Partition
Sampler::ComputeMostProbable() const
{
  // The log probabilities that a node is merged and of its best split, given that no ancestor determines it.
  struct LogProbabilities
  {
    double merged{};
    double split{ -HUGE_VAL };
    /** The maximum of the two. */
    double maximum{};
  };
  std::vector<LogProbabilities> best(m_Tree.GetLeafCount());
  std::vector<uint8_t>          isMerged;
  for (size_t row = 0; row < m_Probabilities.size(); ++row)
  {
    const LogProbabilities left = best[m_Tree.merges[row][0]];
    const LogProbabilities right = best[m_Tree.merges[row][1]];
    const double           logSuccess = std::log(m_Probabilities[row]);
    const double           logFailure = std::log1p(-m_Probabilities[row]);
    const double           bothMerged = left.merged + right.merged;
    const bool             isTopDown = m_Tree.sampling == Sampling::TopDown;
    const double           merged = isTopDown ? logSuccess : bothMerged + logSuccess;
    const double           split =
      isTopDown ? logFailure + left.maximum + right.maximum
                : std::max({ bothMerged + logFailure, left.split + right.maximum, left.maximum + right.split });
    best.push_back({ merged, split, std::max(merged, split) });
    isMerged.push_back(merged >= split ? 1 : 0);
  }

  // In bottom-up sampling, two merged children stay separate only if the parent's Bernoulli variable fails, which can
  // make another split more probable.
  const size_t leafCount = m_Tree.GetLeafCount();
  for (size_t row = isMerged.size(); row-- > 0 && m_Tree.sampling == Sampling::BottomUp;)
  {
    const auto [first, second] = m_Tree.merges[row];
    const auto setMerged = [&](uint32_t node, bool value) {
      if (node >= leafCount)
      {
        isMerged[node - leafCount] = value ? 1 : 0;
      }
    };
    const double firstSplit = best[first].split + best[second].maximum;
    const double secondSplit = best[first].maximum + best[second].split;
    if (isMerged[row] != 0 || best[leafCount + row].split > std::max(firstSplit, secondSplit))
    {
      setMerged(first, true);
      setMerged(second, true);
    }
    else
    {
      setMerged(firstSplit >= secondSplit ? first : second, false);
    }
  }
  return ComputePartition(m_Tree, isMerged);
}

void
DrawBoundaryProbability(const Tree & tree, float * output, const Execution & execution)
{
  RequireMarginals(tree);
  const Grid      grid(tree.superpixels->geometry);
  const JoinOrder joinOrder(tree);
  // Ranges of several slices revisit each pair of superpixels often, which benefits the cache of joins.
  const size_t grain = std::max(grid.GetRowGrain(PixelGrain), grid.GetRowCount() / 16);
  execution.ForEachRange(grid.GetRowCount(), grain, [&](size_t beginRow, size_t endRow) {
    FaceProbabilities faces(tree, joinOrder);
    const size_t      width = grid.size[0];
    ForEachRowInBands(grid, beginRow, endRow, [&](size_t row) {
      const size_t first = row * width;
      std::fill_n(output + first, width, 0.0F);
      faces.UpdateMaximum(first + 1, first, width - 1, output);
      faces.UpdateMaximum(first, first + 1, width - 1, output);
      grid.ForEachNeighbor(first, [&](size_t neighbor, unsigned int axis) {
        faces.UpdateMaximum(first, neighbor, axis > 0 ? width : 0, output);
      });
    });
  });
}
} // namespace itk::segtree

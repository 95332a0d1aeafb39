// SPDX-License-Identifier: Apache-2.0
#include "segtreeNodeDice.h"

#include "segtreeOverlapMerging.h"
#include "segtreeSpread.h"

#include <span>

namespace itk::segtree
{
namespace
{
/** Smaller truth regions are not scored. */
constexpr uint64_t MinimumScoredPixelCount = 50;

/** The highest Dice of each truth region with any of the candidates that were added. */
class BestDice
{
public:
  explicit BestDice(const Annotation & annotation)
    : m_Background(annotation.background)
    , m_TruthSizes(annotation.table.GetTruthSizes())
    , m_Values(m_TruthSizes.size())
  {}

  void
  AddOverlap(uint32_t truth, uint64_t pixelCount, uint64_t candidateSize)
  {
    const double dice = 2 * static_cast<double>(pixelCount) / static_cast<double>(candidateSize + m_TruthSizes[truth]);
    m_Values[truth] = std::max(m_Values[truth], dice);
  }

  /** Adds each result region of `table` but `excluded`. Returns the sizes of the regions 0 to `regionCount` - 1. */
  std::vector<uint64_t>
  AddRegions(const OverlapTable & table, size_t regionCount, uint32_t excluded)
  {
    std::vector<uint64_t> sizes(regionCount);
    table.ForEachResultRegion([&](const Overlap * first, const Overlap * last) {
      if (first->result != excluded)
      {
        sizes[first->result] = SumPixelCounts(first, last);
        for (const Overlap & overlap : std::span(first, last))
        {
          AddOverlap(overlap.truth, overlap.pixelCount, sizes[overlap.result]);
        }
      }
    });
    return sizes;
  }

  double
  ComputeMean() const
  {
    RunningMean mean;
    for (uint32_t truth = 0; truth < m_Values.size(); ++truth)
    {
      if (truth != m_Background && m_TruthSizes[truth] >= MinimumScoredPixelCount)
      {
        mean.Add(m_Values[truth]);
      }
    }
    return mean.GetValue();
  }

private:
  std::optional<uint32_t> m_Background;
  std::vector<uint64_t>   m_TruthSizes;
  std::vector<double>     m_Values;
};
} // namespace

NamedValues
MeasureNodeDice(const Tree & tree, const std::vector<Annotation> & annotations)
{
  const uint32_t           leafCount = tree.GetLeafCount();
  const Partition          cut = ComputePartitionAfter(tree, CountMergesBelow(tree, {}, Execution()));
  std::vector<NamedValues> byAnnotator;
  for (const Annotation & annotation : annotations)
  {
    BestDice              ofNodes(annotation);
    std::vector<uint64_t> nodeSizes = ofNodes.AddRegions(annotation.table, leafCount, leafCount);
    for (const Merge & merge : tree.merges)
    {
      nodeSizes.push_back(nodeSizes[merge[0]] + nodeSizes[merge[1]]);
    }
    // A node's Dice exceeds that of both children only for a truth region that overlaps both.
    ForEachMergedOverlap(tree, annotation.table, [&](size_t merge, uint32_t truth, uint64_t pixelCount) {
      ofNodes.AddOverlap(truth, pixelCount, nodeSizes[leafCount + merge]);
    });
    BestDice ofCut(annotation);
    ofCut.AddRegions(MergeByPartition(annotation.table, cut), size_t{ cut.regionCount } + 1, 0);
    byAnnotator.push_back({ { "best_node_dice", ofNodes.ComputeMean() }, { "cut_dice", ofCut.ComputeMean() } });
  }
  return AverageValues(byAnnotator);
}
} // namespace itk::segtree

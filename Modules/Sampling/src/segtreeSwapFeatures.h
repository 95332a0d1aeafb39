// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSwapFeatures_h
#define segtreeSwapFeatures_h

#include "segtreeRegionSummaries.h"
#include "segtreeSwapSearch.h"

#include <unordered_map>

namespace itk::segtree
{
/** Computes the MarginalInputs of arbitrary pairs of regions. The tree must outlive this object. */
class SwapFeatures
{
public:
  SwapFeatures(const SwappableTree & tree, const Graph & graph, const MarginalInputs & inputs);

  /** Returns a row of features for each pair. */
  Table<float>
  ComputeFeatures(const std::vector<RegionPair> & pairs);

  /** Estimates the evidence of each pair from the network's marginal (equation 18). */
  std::vector<Evidence>
  EstimateEvidence(const MultilayerPerceptron &    network,
                   const std::vector<RegionPair> & pairs,
                   const Execution &               execution);

private:
  struct Summary
  {
    uint32_t row;
    /** The representative superpixel: that of the region's larger part. */
    uint32_t representative;
  };
  using SummaryPair = std::array<Summary, 2>;

  /** Merges the siblings along the path to `region.without`, since bounding boxes cannot be subtracted. */
  Summary
  GetSummary(const SwappableTree::Region & region);

  std::vector<SummaryPair>
  GetSummaries(const std::vector<RegionPair> & pairs);

  Table<float>
  ComputeFeatures(const SummaryPair * pairs, size_t count) const;

  const SwappableTree &                 m_Tree;
  bool                                  m_HasLevel;
  RegionSummaries                       m_Summaries;
  std::unordered_map<uint64_t, Summary> m_SummariesByHash;
};

/** Runs the swap search with the network, swap count and margin of `model.swaps`. */
std::vector<SwappableTree::Swap>
SearchSwaps(SwappableTree & tree, const Graph & graph, const MarginalModel & model, const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMarginalFeatures_h
#define segtreeMarginalFeatures_h

#include "itkMacro.h"
#include "segtreePairFeatures.h"
#include "segtreeRegionSummaries.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
/** Returns the pixel count of each node. */
std::vector<double>
ComputeNodeSizes(const Tree & tree, const Graph & graph);

/** Throws unless `network` has `featureCount` inputs. */
void
RequireInputCount(const MultilayerPerceptron & network, size_t featureCount);

/** Clamps a network's output to [1e-7, 1 - 1e-7]. NaN, from an overflow, becomes 0.5. */
inline double
ClampProbability(float output)
{
  return std::isnan(output) ? 0.5 : std::clamp<double>(output, 1e-7, 1 - 1e-7);
}

/** Computes the MarginalInputs of a tree's merges by replaying them on the graph. The tree must outlive this object. */
class MergeFeatures
{
public:
  MergeFeatures(const Tree & tree, Graph graph, const MarginalModel & model, const Execution & execution);
  ITK_DISALLOW_COPY_AND_MOVE(MergeFeatures);
  ~MergeFeatures() = default;

  size_t
  GetCount() const;

  /** Calls visit(merges, features) concurrently for batches that cover all merges. It can be called only once. */
  void
  ForEachBatch(const Execution &                                                                execution,
               const std::function<void(const std::vector<uint32_t> &, const Table<float> &)> & visit);

private:
  void
  SumEdgesByMerge(const Execution & execution);

  Table<float>
  ComputeFeatures(const std::vector<uint32_t> & rows) const;

  void
  ApplyMerge(uint32_t row);

  const Tree &   m_Tree;
  Graph          m_Graph;
  MarginalInputs m_Inputs;
  /** For each merge, the graph rows of its children. The merged region is stored in the first. */
  Buffer<Edge>                   m_Regions;
  std::vector<double>            m_ParentLevels;
  std::optional<RegionSummaries> m_Summaries;
  std::optional<PairFeatures>    m_Pairs;
  /** The columns of m_Pairs that the model takes. */
  std::vector<size_t> m_PairColumns;
};
} // namespace itk::segtree

#endif

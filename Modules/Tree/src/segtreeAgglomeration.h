// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAgglomeration_h
#define segtreeAgglomeration_h

#include "segtreeCascade.h"
#include "segtreeEdgeContractor.h"
#include "segtreeMergeLog.h"
#include "segtreePairFeatures.h"

namespace itk::segtree
{
/** The state of a graph during a cascade. A merged region keeps the index and table rows of one constituent. */
class Agglomeration
{
public:
  Agglomeration(Graph graph, bool perChannel, const Execution & execution);
  Agglomeration(const Agglomeration & other);
  Agglomeration &
  operator=(const Agglomeration &) = delete;
  ~Agglomeration() = default;

  const Graph &
  GetGraph() const
  {
    return m_Graph;
  }
  const PairFeatures &
  GetFeatures() const
  {
    return m_Features;
  }
  size_t
  GetRegionCount() const
  {
    return m_Parents.size() - m_Log.GetSize();
  }

  /** Maps each region that existed before the last stage to the region that now contains it. */
  const uint32_t *
  GetParents() const
  {
    return m_Parents.data();
  }

  void
  RunStage(const std::vector<float> & weights, const MergeRule & rule, const Execution & execution);

  /** Runs a stage of MergeRule::Mode::OncePerStage with one precomputed score for each edge. */
  void
  RunSweep(const Buffer<float> & scores, double absorption, const Execution & execution);

  /** Records an empty stage, for one that was applied before the graph was built. */
  void
  SkipStage()
  {
    m_StageEnds.push_back(m_Log.GetSize());
  }

  /** Lets regions with different seeds merge from now on. */
  void
  ClearSeeds()
  {
    m_Graph.seeds.clear();
  }

  /** Returns the joins of RunStage without applying them. The graph must have no seeds, as a sweep propagates them. */
  std::vector<Join>
  TryStage(const std::vector<float> & weights, const MergeRule & rule, const Execution & execution);

  /** Call after the last stage. Merges the remaining edges in descending order of that stage's scores. */
  Tree
  Finish(const Cascade & cascade, const Execution & execution);

  /** The same with the scores that `scoreEdges` returns for the remaining edges. */
  Tree
  Finish(const Cascade & cascade, const std::function<Buffer<float>()> & scoreEdges, const Execution & execution);

private:
  void
  DropEdgesBetweenSeeds();

  Buffer<float>
  ScoreEdges(const std::vector<float> & weights, const Execution & execution) const;
  std::vector<Join>
  Sweep(const Buffer<float> & scores, float threshold, double absorption);
  void
  Contract(const std::vector<Join> & joins, const Execution & execution);
  std::vector<Join>
  MergeWithRescoring(const std::vector<float> & weights, const Execution & execution);
  void
  MergeStatistics(const Join & join);

  Graph        m_Graph;
  PairFeatures m_Features;
  MergeLog     m_Log;
  /** The cumulative merge count after each stage. */
  std::vector<size_t> m_StageEnds;
  Buffer<uint32_t>    m_Parents;
  /** Scratch, 0 between calls: the role of each region in the current sweep or contraction. */
  Buffer<uint8_t> m_Roles;
  /** A compact copy of the pixel counts, which the sweep accesses randomly. */
  Buffer<uint32_t> m_Sizes;
  /** Scratch: the number of pixels that each region may still absorb in the current sweep. */
  Buffer<uint32_t> m_AbsorptionLimits;
  EdgeContractor   m_Contractor;
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGreedyMerger_h
#define segtreeGreedyMerger_h

#include "segtreeEdgeIndex.h"
#include "segtreeEdgeQueue.h"
#include "segtreeMergeLog.h"

namespace itk::segtree
{
/** Contracts the edges of a graph one at a time, in descending order of score. The caller updates the scores.
 *
 * A contraction moves the edges of the region with the smaller total initial degree (union by size), so a complete tree
 * takes O(E log E) time on any graph. */
class GreedyMerger
{
public:
  struct Contraction
  {
    Join     join;
    uint32_t edge;
    float    score;
  };

  /** Only edges whose score exceeds `threshold` and whose seeds are compatible are contracted. */
  GreedyMerger(Graph & graph, Buffer<float> scores, float threshold);

  /** Excludes `region`, whose merges are decided elsewhere, and later any region whose best edge leads to a frozen
   * one. */
  void
  Freeze(uint32_t region)
  {
    m_Lists[region].isFrozen = true;
  }

  /** Contracts the edge with the highest score, and combines parallel edges by adding their sums. Seeds are merged; the
   * caller merges the other region statistics. */
  std::optional<Contraction>
  ContractBest();

  /** Returns the edges whose sums the last contraction changed. */
  const std::vector<uint32_t> &
  GetCombinedEdges() const
  {
    return m_CombinedEdges;
  }

  void
  SetScore(uint32_t edge, float score)
  {
    m_Queue.SetScore(edge, score);
  }

  /** Writes the edges incident to `region` to `edges`, and compacts its adjacency lists. */
  void
  ListEdges(uint32_t region, std::vector<uint32_t> & edges);

  /** Removes the dropped edges from the graph. This invalidates the merger. */
  void
  DropMergedEdges();

private:
  static constexpr uint32_t NoList = UINT32_MAX;

  /** An initial region and its range in m_IncidentEdges. A merged region is a linked list of these. */
  struct AdjacencyList
  {
    size_t   begin{};
    uint32_t count{};
    uint32_t next{ NoList };
    /** For the head of a list: the sum of the initial degrees of its nodes. */
    size_t totalDegree{};
    bool   isFrozen{};
  };

  void
  IndexEdges();
  void
  PrefetchUpcoming() const;
  void
  MoveEdges(const Join & join);

  Graph &                    m_Graph;
  EdgeQueue                  m_Queue;
  std::vector<AdjacencyList> m_Lists;
  Buffer<uint32_t>           m_IncidentEdges;
  EdgeIndex                  m_Index;
  size_t                     m_IndexEntryCount{};
  std::vector<uint32_t>      m_MovedEdges;
  std::vector<uint32_t>      m_CombinedEdges;
};
} // namespace itk::segtree

#endif

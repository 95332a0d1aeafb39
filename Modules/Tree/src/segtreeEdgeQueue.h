// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeEdgeQueue_h
#define segtreeEdgeQueue_h

#include "segtreeRankedEdge.h"

#include <limits>
#include <optional>
#include <queue>

namespace itk::segtree
{
/** A max-priority queue of edges whose scores can change.
 *
 * Most edges are updated or removed long before they reach the top. So only a batch of the highest scores is sorted,
 * and the next batch is selected when that one is exhausted. */
class EdgeQueue
{
public:
  /** Edges whose score does not exceed `threshold` are never popped. */
  EdgeQueue(Buffer<float> scores, float threshold)
    : m_Scores(std::move(scores))
    , m_Threshold(threshold)
  {}

  /** Removes the edge with the highest score and returns its index and score, or nullopt if there is none. */
  std::optional<std::pair<uint32_t, float>>
  Pop();

  /** Predicts the edge `distance` pops ahead, for prefetching. Valid only after a successful Pop. */
  uint32_t
  PeekAhead(size_t distance) const
  {
    return m_Batch[std::min(m_Next + distance, m_Batch.size() - 1)].GetIndex();
  }

  void
  SetScore(uint32_t edge, float score)
  {
    if (std::exchange(m_Scores[edge], score) != score && score > m_BatchThreshold)
    {
      m_Updates.push(RankedEdge::Make(score, edge));
    }
  }

  void
  Remove(uint32_t edge)
  {
    m_Scores[edge] = RemovedScore;
  }

private:
  static constexpr float RemovedScore = -std::numeric_limits<float>::infinity();

  void
  SelectBatch();

  Buffer<float> m_Scores;
  float         m_Threshold;
  float         m_BatchThreshold{ -RemovedScore };
  /** The sorted batch, and a heap of later updates. Entries with a stale score are skipped. */
  Buffer<RankedEdge>                                                       m_Batch;
  size_t                                                                   m_Next{};
  std::priority_queue<RankedEdge, std::vector<RankedEdge>, std::greater<>> m_Updates;
};
} // namespace itk::segtree

#endif

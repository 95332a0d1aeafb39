// SPDX-License-Identifier: Apache-2.0
#include "segtreeEdgeQueue.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
void
EdgeQueue::SelectBatch()
{
  // A batch holds about 1/20 of the initial edges. Its threshold is estimated from a sample.
  constexpr size_t   BatchCount = 20;
  const size_t       step = m_Scores.size() / 256 | 1;
  std::vector<float> sample;
  for (size_t edge = 0; edge < m_Scores.size(); edge += step)
  {
    sample.push_back(m_Scores[edge]);
  }
  sample.push_back(RemovedScore);
  const auto last = sample.begin() + static_cast<ptrdiff_t>(sample.size() / BatchCount);
  std::nth_element(sample.begin(), last, sample.end(), std::greater<>());
  m_BatchThreshold = std::max(m_Threshold, std::nextafter(*last, RemovedScore));
  m_Batch = RankEdges(m_Scores, m_BatchThreshold);
  m_Next = 0;
}

std::optional<std::pair<uint32_t, float>>
EdgeQueue::Pop()
{
  while (true)
  {
    RankedEdge best{};
    if (m_Next < m_Batch.size() && (m_Updates.empty() || m_Updates.top() > m_Batch[m_Next]))
    {
      hwy::Prefetch(&m_Scores[PeekAhead(16)]);
      best = m_Batch[m_Next++];
    }
    else if (!m_Updates.empty())
    {
      best = m_Updates.top();
      m_Updates.pop();
    }
    else if (m_BatchThreshold > m_Threshold)
    {
      SelectBatch();
      continue;
    }
    else
    {
      return std::nullopt;
    }
    if (const uint32_t edge = best.GetIndex(); RankedEdge::Make(m_Scores[edge], edge).key == best.key)
    {
      return std::pair(edge, std::exchange(m_Scores[edge], RemovedScore));
    }
  }
}
} // namespace itk::segtree

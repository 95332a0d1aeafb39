// SPDX-License-Identifier: Apache-2.0
// Maximum matching by augmenting paths, found with adaptive A* (Koenig and Likhachev, 2005).
//
// Each truth point stores an estimate of its path length to an unmatched point. The points visited by a failed search
// cannot lie on a later augmenting path.

#include "segtreeMatching.h"

#include <algorithm>

namespace itk::segtree
{
namespace
{
class AugmentingPaths final : public Matching
{
public:
  AugmentingPaths(const PointSet & result, const PointSet & truth, const Neighborhood & neighborhood)
    : m_Result(result)
    , m_Truth(truth)
    , m_Neighborhood(neighborhood)
    , m_Mates(truth.GetCount(), None)
    , m_Estimates(truth.GetCount())
  {}

  void
  Update(const PointList & added, const PointList &, const Execution & execution) override
  {
    // Most points of a fine cut have no open neighbour. This test is independent of the order, so it runs in parallel.
    constexpr size_t     BatchSize = 16384;
    std::vector<uint8_t> isCandidate(BatchSize);
    for (size_t first = 0; first < added.size(); first += BatchSize)
    {
      const size_t count = std::min(BatchSize, added.size() - first);
      execution.WithoutProgress().ForEachRange(count, 1024, [&](size_t begin, size_t end) {
        for (size_t index = begin; index < end; ++index)
        {
          isCandidate[index] = HasOpenNeighbor(added[first + index]) ? 1 : 0;
        }
      });
      for (size_t index = 0; index < count; ++index)
      {
        if (isCandidate[index] != 0)
        {
          AddPoint(added[first + index]);
        }
      }
      execution.ReportProgress(static_cast<double>(first + count) / static_cast<double>(added.size()));
    }
  }

  const std::vector<uint32_t> &
  GetMates() const override
  {
    return m_Mates;
  }

private:
  /** The estimate of a point that the current search, or a failed one, has visited. */
  static constexpr uint32_t Closed = UINT32_MAX;

  struct Visit
  {
    uint32_t point;
    /** The index of the preceding visit on the path. */
    uint32_t parent;
    uint32_t depth;
    uint32_t estimate;
  };

  bool
  HasOpenNeighbor(uint32_t point) const
  {
    return m_Neighborhood.AnyOfNeighbors(m_Result.GetSite(point), m_Truth, [this](uint32_t neighbor, uint16_t) {
      return m_Estimates[neighbor] != Closed;
    });
  }

  void
  AddPoint(uint32_t point)
  {
    m_Visits.clear();
    m_Heap.clear();
    bool isFound = ExpandPoint(point, None, 0);
    while (!isFound && !m_Heap.empty())
    {
      std::ranges::pop_heap(m_Heap, std::greater<>());
      const auto next = ~static_cast<uint32_t>(m_Heap.back());
      m_Heap.pop_back();
      isFound = ExpandPoint(m_Mates[m_Visits[next].point], next, m_Visits[next].depth + 1);
    }
    if (!isFound)
    {
      return;
    }
    const uint32_t length = m_Visits.back().depth;
    for (const Visit & visit : m_Visits)
    {
      m_Estimates[visit.point] = std::max({ visit.estimate, length - std::min(length, visit.depth), 1U });
    }
    const Visit * visit = &m_Visits.back();
    for (; visit->parent != None; visit = &m_Visits[visit->parent])
    {
      m_Mates[visit->point] = m_Mates[m_Visits[visit->parent].point];
    }
    m_Mates[visit->point] = point;
  }

  /** Visits the neighbours of result point `from`. Returns whether the last one visited is unmatched. */
  bool
  ExpandPoint(uint32_t from, uint32_t parent, uint32_t depth)
  {
    const size_t first = m_Visits.size();
    if (m_Neighborhood.AnyOfNeighbors(m_Result.GetSite(from), m_Truth, [&](uint32_t point, uint16_t) {
          const uint32_t estimate = m_Estimates[point];
          if (estimate != Closed)
          {
            m_Estimates[point] = Closed;
            m_Visits.push_back({ point, parent, depth, estimate });
          }
          return estimate == 0;
        }))
    {
      return true;
    }
    for (size_t index = first; index < m_Visits.size(); ++index)
    {
      // Among equal priorities, the latest visit is popped first.
      m_Heap.push_back(uint64_t{ depth + m_Visits[index].estimate } << 32 | ~static_cast<uint32_t>(index));
      std::ranges::push_heap(m_Heap, std::greater<>());
    }
    return false;
  }

  const PointSet &      m_Result;
  const PointSet &      m_Truth;
  const Neighborhood &  m_Neighborhood;
  std::vector<uint32_t> m_Mates;
  std::vector<uint32_t> m_Estimates;
  std::vector<Visit>    m_Visits;
  std::vector<uint64_t> m_Heap;
};
} // namespace

std::unique_ptr<Matching>
MakeMaximumMatching(const PointSet & result, const PointSet & truth, const Neighborhood & neighborhood)
{
  return std::make_unique<AugmentingPaths>(result, truth, neighborhood);
}
} // namespace itk::segtree

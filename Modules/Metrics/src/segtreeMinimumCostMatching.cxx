// SPDX-License-Identifier: Apache-2.0
// Maximum-weight matching by the Hungarian method, with one shortest alternating path per point.
//
// Each point has a potential (dual variable). The potentials of two neighbours sum to at least their edge weight, with
// equality if they are matched. The matching is optimal once all unmatched points have potential 0.

#include "segtreeMatching.h"

#include <algorithm>
#include <utility>

namespace itk::segtree
{
namespace
{
using Weight = int64_t;

/** Exceeds the total distance that an alternating path can save, so cardinality takes precedence. */
constexpr Weight PairWeight = Weight{ 1 } << 60;
/** Excludes a removed point from all searches. */
constexpr Weight AbsentPotential = 2 * PairWeight;
constexpr Weight Unreached = INT64_MAX;

class Hungarian final : public Matching
{
public:
  Hungarian(const PointSet & result, const PointSet & truth, const Neighborhood & neighborhood)
    : m_Neighborhood(neighborhood)
    , m_VertexSets{ VertexSet(result, AbsentPotential), VertexSet(truth, 0) }
  {}

  void
  Update(const PointList & added, const PointList & removed, const Execution & execution) override
  {
    VertexSet &           result = m_VertexSets[Result];
    VertexSet &           truth = m_VertexSets[Truth];
    std::vector<uint32_t> unmatchedTruthPoints;
    for (const uint32_t point : removed)
    {
      result.states[point].potential = AbsentPotential;
      if (const uint32_t mate = std::exchange(result.mates[point], None); mate != None)
      {
        truth.mates[unmatchedTruthPoints.emplace_back(mate)] = None;
      }
    }
    for (size_t index = 0; index < added.size(); ++index)
    {
      const uint32_t point = added[index];
      Weight         potential = 0;
      m_Neighborhood.ForEachNeighbor(
        result.points.GetSite(point), truth.points, [&](uint32_t neighbor, uint16_t distance) {
          potential = std::max(potential, ComputeWeight(point, distance) - truth.states[neighbor].potential);
        });
      result.states[point].potential = potential;
      Augment<Result>(point);
      if (index % 1024 == 0)
      {
        execution.ReportProgress(static_cast<double>(index) / static_cast<double>(added.size()));
      }
    }
    for (const uint32_t point : unmatchedTruthPoints)
    {
      Augment<Truth>(point);
    }
  }

  const std::vector<uint32_t> &
  GetMates() const override
  {
    return m_VertexSets[Truth].mates;
  }

private:
  static constexpr size_t Result = 0;
  static constexpr size_t Truth = 1;

  struct State
  {
    Weight potential;
    /** The shortest path length found in the current search. */
    Weight length;
  };

  struct VertexSet
  {
    VertexSet(const PointSet & set, Weight potential)
      : points(set)
      , states(set.GetCount(), { potential, Unreached })
      , mates(set.GetCount(), None)
      , predecessors(set.GetCount())
    {}

    const PointSet &      points;
    std::vector<State>    states;
    std::vector<uint32_t> mates;
    std::vector<uint32_t> predecessors;
  };

  /** A target point that is unmatched or loses its mate, or None if the start stays unmatched. */
  struct PathEnd
  {
    Weight   length;
    uint32_t point;

    bool
    operator>(const PathEnd & other) const
    {
      return length > other.length;
    }
  };

  /** One unit of distance outweighs any difference between point indices. */
  Weight
  ComputeWeight(uint32_t resultPoint, uint16_t distance) const
  {
    return PairWeight - Weight{ distance } * m_VertexSets[Result].points.GetCount() - resultPoint;
  }

  /** Matches `start`, or reduces its potential to 0, by Dijkstra's algorithm. */
  template <size_t VSide>
  void
  Augment(uint32_t start)
  {
    VertexSet & source = m_VertexSets[VSide];
    VertexSet & target = m_VertexSets[1 - VSide];
    if (source.mates[start] != None || source.states[start].potential == 0)
    {
      return;
    }
    PathEnd best{ source.states[start].potential, None };
    RelaxEdges<VSide>(start, 0, best);
    while (!m_Heap.empty() && m_Heap.front().length < best.length)
    {
      std::ranges::pop_heap(m_Heap, std::greater<>());
      const PathEnd next = m_Heap.back();
      m_Heap.pop_back();
      if (next.length == target.states[next.point].length)
      {
        RelaxEdges<VSide>(target.mates[next.point], next.length, best);
      }
    }
    m_Heap.clear();

    source.states[start].potential -= best.length;
    for (const uint32_t point : m_Reached)
    {
      if (const Weight increment = best.length - std::exchange(target.states[point].length, Unreached); increment > 0)
      {
        target.states[point].potential += increment;
        source.states[target.mates[point]].potential -= increment;
      }
    }
    m_Reached.clear();

    if (best.point != None && target.mates[best.point] != None)
    {
      source.mates[target.mates[best.point]] = None;
    }
    for (uint32_t point = best.point; point != None;)
    {
      target.mates[point] = target.predecessors[point];
      point = std::exchange(source.mates[target.predecessors[point]], point);
    }
  }

  template <size_t VSide>
  void
  RelaxEdges(uint32_t from, Weight length, PathEnd & best)
  {
    const VertexSet & source = m_VertexSets[VSide];
    VertexSet &       target = m_VertexSets[1 - VSide];
    const Weight      base = length + source.states[from].potential;
    if (base < best.length)
    {
      best = { base, source.mates[from] };
    }
    m_Neighborhood.ForEachNeighbor(source.points.GetSite(from), target.points, [&](uint32_t point, uint16_t distance) {
      State &      state = target.states[point];
      const Weight pathLength = base + state.potential - ComputeWeight(VSide == Result ? from : point, distance);
      if (pathLength >= std::min(state.length, best.length))
      {
        return;
      }
      if (std::exchange(state.length, pathLength) == Unreached)
      {
        m_Reached.push_back(point);
      }
      target.predecessors[point] = from;
      if (target.mates[point] == None)
      {
        best = { pathLength, point };
        return;
      }
      m_Heap.push_back({ pathLength, point });
      std::ranges::push_heap(m_Heap, std::greater<>());
    });
  }

  const Neighborhood &     m_Neighborhood;
  std::array<VertexSet, 2> m_VertexSets;
  std::vector<PathEnd>     m_Heap;
  std::vector<uint32_t>    m_Reached;
};
} // namespace

std::unique_ptr<Matching>
MakeMinimumCostMatching(const PointSet & result, const PointSet & truth, const Neighborhood & neighborhood)
{
  return std::make_unique<Hungarian>(result, truth, neighborhood);
}
} // namespace itk::segtree

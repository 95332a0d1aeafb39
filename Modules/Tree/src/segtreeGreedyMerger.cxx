// SPDX-License-Identifier: Apache-2.0
#include "segtreeGreedyMerger.h"

namespace itk::segtree
{
GreedyMerger::GreedyMerger(Graph & graph, Buffer<float> scores, float threshold)
  : m_Graph(graph)
  , m_Queue(std::move(scores), threshold)
  , m_Lists(graph.superpixels->count)
  , m_IncidentEdges(2 * graph.edges.size())
{
  for (const Edge & edge : graph.edges)
  {
    ++m_Lists[edge.first].totalDegree;
    ++m_Lists[edge.second].totalDegree;
  }
  for (size_t region = 1; region < m_Lists.size(); ++region)
  {
    m_Lists[region].begin = m_Lists[region - 1].begin + m_Lists[region - 1].totalDegree;
  }
  for (uint32_t edge = 0; edge < graph.edges.size(); ++edge)
  {
    for (AdjacencyList * const list : { &m_Lists[graph.edges[edge].first], &m_Lists[graph.edges[edge].second] })
    {
      m_IncidentEdges[list->begin + list->count++] = edge;
    }
  }
  IndexEdges();
}

/** Stale entries of moved and dropped edges match nothing, and stay in the index until it is full and rebuilt. */
void
GreedyMerger::IndexEdges()
{
  m_Index.Reset(2 * m_Graph.edges.size() + m_MovedEdges.size());
  m_IndexEntryCount = 0;
  for (uint32_t edge = 0; edge < m_Graph.edges.size(); ++edge)
  {
    m_Index.Prefetch(m_Graph.edges[std::min<size_t>(edge + 24, m_Graph.edges.size() - 1)]);
    if (m_Graph.edges[edge] != DroppedEdge)
    {
      m_Index.Insert(m_Graph.edges[edge], edge, m_Graph.edges.data());
      ++m_IndexEntryCount;
    }
  }
}

/** A pipeline: each prefetch dereferences what the previous one loaded a few merges ago. */
void
GreedyMerger::PrefetchUpcoming() const
{
  hwy::Prefetch(&m_Graph.edges[m_Queue.PeekAhead(12)]);
  for (const auto end : { &Edge::first, &Edge::second })
  {
    hwy::Prefetch(&m_Lists[m_Graph.edges[m_Queue.PeekAhead(6)].*end]);
    hwy::Prefetch(m_IncidentEdges.data() + m_Lists[m_Graph.edges[m_Queue.PeekAhead(2)].*end].begin);
  }
}

std::optional<GreedyMerger::Contraction>
GreedyMerger::ContractBest()
{
  while (const auto best = m_Queue.Pop())
  {
    PrefetchUpcoming();
    Edge & edge = m_Graph.edges[best->first];
    if (!m_Graph.CanMerge(edge))
    {
      continue;
    }
    if (m_Lists[edge.first].isFrozen || m_Lists[edge.second].isFrozen)
    {
      Freeze(edge.first);
      Freeze(edge.second);
    }
    else
    {
      const auto [first, second] = std::exchange(edge, DroppedEdge);
      const Join join =
        m_Lists[first].totalDegree < m_Lists[second].totalDegree ? Join{ second, first } : Join{ first, second };
      m_Graph.JoinSeeds(join.kept, join.removed);
      MoveEdges(join);

      uint32_t last = join.removed;
      while (m_Lists[last].next != NoList)
      {
        last = m_Lists[last].next;
      }
      m_Lists[last].next = std::exchange(m_Lists[join.kept].next, join.removed);
      m_Lists[join.kept].totalDegree += m_Lists[join.removed].totalDegree;
      return Contraction{ join, best->first, best->second };
    }
  }
  return std::nullopt;
}

/** Uses several passes, so that the cache misses within each pass overlap. */
void
GreedyMerger::MoveEdges(const Join & join)
{
  Edge * const edges = m_Graph.edges.data();
  const auto   relabelEdge = [&](uint32_t edge) {
    return Edge::MakeOrdered(join.kept, edges[edge].first ^ edges[edge].second ^ join.removed);
  };
  ListEdges(join.removed, m_MovedEdges);
  if (m_IndexEntryCount + m_MovedEdges.size() > m_Index.GetCapacity())
  {
    IndexEdges();
  }
  for (const uint32_t edge : m_MovedEdges)
  {
    m_Index.Prefetch(relabelEdge(edge));
    hwy::Prefetch(m_Graph.edgeSums[edge]);
  }

  m_CombinedEdges.clear();
  for (const uint32_t edge : m_MovedEdges)
  {
    const Edge     moved = relabelEdge(edge);
    const uint32_t duplicate = m_Index.Insert(moved, edge, edges);
    edges[edge] = duplicate == edge ? moved : DroppedEdge;
    m_IndexEntryCount += duplicate == edge ? 1 : 0;
    if (duplicate != edge)
    {
      hwy::Prefetch(m_Graph.edgeSums[duplicate]);
      m_MovedEdges[m_CombinedEdges.size()] = edge;
      m_CombinedEdges.push_back(duplicate);
    }
  }
  for (size_t index = 0; index < m_CombinedEdges.size(); ++index)
  {
    m_Queue.Remove(m_MovedEdges[index]);
    m_Graph.edgeSums.Add(m_CombinedEdges[index], m_Graph.edgeSums[m_MovedEdges[index]]);
  }
}

void
GreedyMerger::ListEdges(uint32_t region, std::vector<uint32_t> & edges)
{
  edges.clear();
  for (uint32_t previous = region, index = region; index != NoList; index = m_Lists[index].next)
  {
    AdjacencyList &  list = m_Lists[index];
    uint32_t * const incident = m_IncidentEdges.data() + list.begin;
    uint32_t         count = 0;
    for (uint32_t offset = 0; offset < list.count; ++offset)
    {
      incident[count] = incident[offset];
      count += m_Graph.edges[incident[offset]].second != DroppedEdge.second ? 1 : 0;
    }
    list.count = count;
    edges.insert(edges.end(), incident, incident + count);
    if (count == 0)
    {
      m_Lists[previous].next = list.next;
    }
    else
    {
      previous = index;
    }
  }
}

void
GreedyMerger::DropMergedEdges()
{
  m_Graph.TruncateEdges(m_Graph.MoveEdges(0, m_Graph.edges.size(), 0));
}
} // namespace itk::segtree

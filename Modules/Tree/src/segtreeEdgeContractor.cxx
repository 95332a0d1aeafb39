// SPDX-License-Identifier: Apache-2.0
#include "segtreeEdgeContractor.h"

#include <algorithm>

namespace itk::segtree
{
void
EdgeContractor::Chunk::Contract(Graph & graph, const uint32_t * parents, const uint8_t * hasMerged)
{
  Edge * const     edges = graph.edges.data() + begin;
  uint64_t * const sums = graph.edgeSums[begin];
  const size_t     width = graph.edgeSums.GetWidth();
  const uint32_t   inputCount = count;

  uint32_t changedCount = 0;
  uint32_t maximum = 0;
  for (uint32_t offset = 0; offset < inputCount; ++offset)
  {
    const Edge edge = edges[offset] = Edge::MakeOrdered(parents[edges[offset].first], parents[edges[offset].second]);
    changedCount += hasMerged[edge.first] | hasMerged[edge.second];
    maximum = std::max(maximum, edge.second);
  }
  maximumRegion = maximum;
  // A lower load factor is faster, but for a large graph this hash table determines the peak memory.
  constexpr size_t MaximumSpareCapacity = size_t{ 1 } << 20;
  index.Reset(changedCount * size_t{ 2 } / 3 + std::min<size_t>(changedCount / 2, MaximumSpareCapacity));
  innerEdges.clear();
  innerEdges.reserve(changedCount);

  uint32_t outputCount = 0;
  for (uint32_t offset = 0; offset < inputCount; ++offset)
  {
    index.Prefetch(edges[std::min(offset + 24, inputCount - 1)]);
    const Edge             edge = edges[offset];
    const uint64_t * const source = sums + offset * width;
    if (edge.first == edge.second)
    {
      innerEdges.push_back({ edge.first, source[EdgeSum::Contact], source[EdgeSum::Strength] });
      continue;
    }
    const uint32_t target =
      (hasMerged[edge.first] | hasMerged[edge.second]) != 0 ? index.Insert(edge, outputCount, edges) : outputCount;

    if (target == outputCount)
    {
      edges[outputCount] = edge;
      graph.edgeSums.Set(begin + outputCount++, source);
    }
    else
    {
      graph.edgeSums.Add(begin + target, source);
    }
  }
  count = outputCount;
}

void
EdgeContractor::CombineWithEarlierChunks(Graph & graph, const uint8_t * hasMerged, size_t chunkIndex)
{
  for (size_t earlierIndex = 0; earlierIndex < chunkIndex; ++earlierIndex)
  {
    const Chunk & chunk = m_Chunks[earlierIndex];
    for (size_t offset = m_Chunks[chunkIndex].begin, end = offset + m_Chunks[chunkIndex].count; offset < end; ++offset)
    {
      Edge & edge = graph.edges[offset];
      if (edge.second <= chunk.maximumRegion && edge != DroppedEdge &&
          (hasMerged[edge.first] | hasMerged[edge.second]) != 0)
      {
        if (const auto duplicate = chunk.index.Find(edge, &graph.edges[chunk.begin]))
        {
          graph.edgeSums.Add(chunk.begin + *duplicate, graph.edgeSums[offset]);
          edge = DroppedEdge;
        }
      }
    }
  }
}

void
EdgeContractor::Contract(Graph &                                        graph,
                         const uint32_t *                               parents,
                         const uint8_t *                                hasMerged,
                         const std::function<void(const InnerEdge &)> & visitInnerEdge,
                         const Execution &                              execution)
{
  const size_t edgeCount = graph.edges.size();
  m_Chunks.resize(std::clamp<size_t>(edgeCount / 2048, 1, std::min(execution.GetWorkerCount(), 8U)));
  execution.ForEach(m_Chunks.size(), [&](size_t index) {
    Chunk & chunk = m_Chunks[index];
    chunk.begin = index * edgeCount / m_Chunks.size();
    chunk.count = static_cast<uint32_t>((index + 1) * edgeCount / m_Chunks.size() - chunk.begin);
    chunk.Contract(graph, parents, hasMerged);
  });

  for (size_t chunkIndex = 1; chunkIndex < m_Chunks.size(); ++chunkIndex)
  {
    CombineWithEarlierChunks(graph, hasMerged, chunkIndex);
  }
  size_t count = m_Chunks.front().count;
  for (const Chunk & chunk : m_Chunks)
  {
    std::ranges::for_each(chunk.innerEdges, visitInnerEdge);
    count = chunk.begin > 0 ? graph.MoveEdges(chunk.begin, chunk.begin + chunk.count, count) : count;
  }
  graph.TruncateEdges(count);
}
} // namespace itk::segtree

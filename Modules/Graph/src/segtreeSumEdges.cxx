// SPDX-License-Identifier: Apache-2.0
#include "segtreeEdgeIndex.h"
#include "segtreeFormat.h"
#include "segtreeSlab.h"

#include <numeric>

namespace itk::segtree
{
namespace
{
/** Distinct edges and their sums, in the order of insertion. */
class EdgeList
{
public:
  EdgeList() = default;

  EdgeList(size_t width, size_t expectedEdgeCount)
    : m_Sums(0, width)
  {
    Reserve(expectedEdgeCount);
  }

  uint32_t
  GetSize() const
  {
    return m_Size;
  }
  const Edge &
  GetEdge(size_t position) const
  {
    return m_Edges[position];
  }
  Table<uint64_t> &
  GetSums()
  {
    return m_Sums;
  }

  /** Reserves capacity for `additionalCount` calls of FindOrInsert. */
  void
  Reserve(size_t additionalCount)
  {
    if (m_Size + additionalCount >= m_Edges.size())
    {
      m_Index.Reset(std::max(m_Size + additionalCount + 1, 2 * m_Edges.size()));
      m_Edges.resize(m_Index.GetCapacity());
      m_Sums.Resize(m_Index.GetCapacity());
      for (uint32_t position = 0; position < m_Size; ++position)
      {
        m_Index.Insert(m_Edges[position], position, m_Edges.data());
      }
    }
  }

  /** Returns the position of `edge`. The sums of new edges are uninitialised until ClearSumsFrom is called. */
  uint32_t
  FindOrInsert(const Edge & edge)
  {
    const uint32_t position = m_Index.Insert(edge, m_Size, m_Edges.data());
    if (position == m_Size)
    {
      m_Edges[m_Size++] = edge;
    }
    return position;
  }

  void
  ClearSumsFrom(uint32_t position)
  {
    std::fill(m_Sums[position], m_Sums[m_Size], 0);
  }

private:
  uint32_t        m_Size{};
  Buffer<Edge>    m_Edges;
  Table<uint64_t> m_Sums;
  EdgeIndex       m_Index;
};

/** Sums the faces between each pixel of a slab and the pixels before it. */
class FaceAccumulator
{
public:
  FaceAccumulator(const GraphSource & source, EdgeList & list)
    : m_Source(source)
    , m_List(list)
    , m_Weights(ComputeFaceWeights(source.grid))
    , m_Finder(source.grid, source.labels)
    , m_Edges(source.grid.size[0])
    , m_Positions(source.grid.size[0])
  {}

  void
  AddRow(size_t row)
  {
    m_Finder.ForEachAxis(row, [this](unsigned int axis, std::span<const uint32_t> pixels) {
      FindEdges(axis, pixels);
      AddFaces(axis, pixels);
    });
  }

private:
  void
  FindEdges(unsigned int axis, std::span<const uint32_t> pixels)
  {
    const uint32_t * const labels = m_Source.labels;
    const size_t           stride = m_Source.grid.stride[axis];
    const size_t           count = pixels.size();
    m_List.Reserve(count);
    const uint32_t previousSize = m_List.GetSize();
    for (size_t face = 0; face < count; ++face)
    {
      m_Edges[face] = Edge::MakeOrdered(labels[pixels[face]] - 1, labels[pixels[face] - stride] - 1);
    }
    for (size_t face = 0; face < count; ++face)
    {
      m_Positions[face] = m_List.FindOrInsert(m_Edges[face]);
    }
    m_List.ClearSumsFrom(previousSize);
  }

  void
  AddFaces(unsigned int axis, std::span<const uint32_t> pixels)
  {
    const GraphLayout   layout = m_Source.layout;
    const unsigned int  intensityCount = layout.channels.GetIntensityCount();
    const size_t        stride = m_Source.grid.stride[axis];
    const uint64_t      weight = m_Weights[axis];
    const uint64_t      intensityWeight = std::max<uint64_t>(1, weight / intensityCount);
    const float * const strength = m_Source.boundaries.GetFaceStrengths(axis);
    const size_t        strengthStride = m_Source.boundaries.IsPerAxis() ? 0 : stride;

    const auto forEachFace = [&](const auto & add) {
      uint64_t * const table = m_List.GetSums()[0];
      for (size_t face = 0, width = layout.GetEdgeSumCount(); face < pixels.size(); ++face)
      {
        add(table + m_Positions[face] * width, pixels[face]);
      }
    };
    // The compiler unswitches the loop-invariant condition.
    forEachFace([=, firstWeak = layout.GetFirstWeakFaceColumn()](uint64_t * sums, size_t pixel) {
      const float mean = (strength[pixel] + strength[pixel - strengthStride]) / 2;
      sums[EdgeSum::Contact] += weight;
      sums[EdgeSum::Strength] += weight * QuantizeStrength(mean);
      if (layout.channelsOnEdges)
      {
        for (size_t index = 0; index < WeakFaceThresholds.size(); ++index)
        {
          sums[firstWeak + index] += weight * static_cast<uint64_t>(mean < WeakFaceThresholds[index]);
        }
      }
    });
    for (unsigned int channel = 0; channel < layout.channels.count; ++channel)
    {
      const uint16_t * const values = m_Source.channels[channel];
      const unsigned int     contrast = channel < intensityCount ? EdgeSum::Contrast : GraphLayout::ChromaContrast;
      const uint64_t         contrastWeight = channel < intensityCount ? intensityWeight : weight / 2;
      forEachFace([=, column = layout.GetFirstChannelColumn() + channel](uint64_t * sums, size_t pixel) {
        sums[contrast] += contrastWeight * std::abs(values[pixel] - values[pixel - stride]);
        if (layout.channelsOnEdges)
        {
          sums[column] += weight * ((values[pixel] + values[pixel - stride]) / 2);
        }
      });
    }
  }

  const GraphSource &     m_Source;
  EdgeList &              m_List;
  std::array<uint32_t, 3> m_Weights;
  FaceFinder              m_Finder;
  std::vector<Edge>       m_Edges;
  std::vector<uint32_t>   m_Positions;
};

/** An edge is owned by the slab of its second region. Adds the partial sums of later slabs to the owners, and returns
 * the number of edges that each slab owns. */
std::vector<size_t>
TransferToOwners(const std::vector<Slab> & slabs, std::vector<EdgeList> & lists)
{
  std::vector<size_t> ownedCounts(slabs.size());
  for (size_t index = slabs.size(); index-- > 0;)
  {
    EdgeList & list = lists[index];
    ownedCounts[index] = list.GetSize();
    for (uint32_t position = 0; position < list.GetSize(); ++position)
    {
      if (const Edge & edge = list.GetEdge(position); edge.second < slabs[index].beginRegion)
      {
        const auto owner =
          std::ranges::partition_point(slabs, [&](const Slab & slab) { return slab.endRegion <= edge.second; });
        EdgeList & target = lists[owner - slabs.begin()];
        target.Reserve(1);
        const uint32_t previousSize = target.GetSize();
        const uint32_t targetPosition = target.FindOrInsert(edge);
        target.ClearSumsFrom(previousSize);
        target.GetSums().Add(targetPosition, list.GetSums()[position]);
        --ownedCounts[index];
      }
    }
  }
  return ownedCounts;
}

/** Writes the edges that `slab` owns to `graph`, from `offset`: a counting sort by `second`, then a sort by `first`. */
void
WriteSortedEdges(const Slab & slab, EdgeList & list, size_t offset, Graph & graph)
{
  std::vector<uint32_t> ends(slab.endRegion - slab.beginRegion + 1);
  const auto            forEachOwnedEdge = [&](const auto & visit) {
    for (uint32_t position = 0; position < list.GetSize(); ++position)
    {
      if (const Edge & edge = list.GetEdge(position); edge.second >= slab.beginRegion)
      {
        visit(edge.second - slab.beginRegion, uint64_t{ edge.first } << 32 | position);
      }
    }
  };
  forEachOwnedEdge([&](uint32_t region, uint64_t) { ++ends[region + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Buffer<uint64_t> keys(ends.back());
  forEachOwnedEdge([&](uint32_t region, uint64_t key) { keys[ends[region]++] = key; });

  uint32_t begin = 0;
  for (const uint32_t end : ends)
  {
    std::sort(keys.begin() + begin, keys.begin() + end);
    begin = end;
  }
  for (const uint64_t key : keys)
  {
    const auto position = static_cast<uint32_t>(key);
    graph.edges[offset] = list.GetEdge(position);
    graph.edgeSums.Set(offset++, list.GetSums()[position]);
  }
}
} // namespace

void
SumEdges(const GraphSource & source, const std::vector<Slab> & slabs, Graph & graph, const Execution & execution)
{
  std::vector<EdgeList> lists(slabs.size());
  execution.WithProgressRange(0, 0.8).ForEach(slabs.size(), [&](size_t index) {
    const Slab &    slab = slabs[index];
    const size_t    edgesPerRegion = source.grid.axes == 3 ? 9 : 5;
    EdgeList        list(source.layout.GetEdgeSumCount(), edgesPerRegion * (slab.endRegion - slab.beginRegion));
    FaceAccumulator accumulator(source, list);
    ForEachRowInBands(source.grid, slab.beginRow, slab.endRow, [&accumulator](size_t row) { accumulator.AddRow(row); });
    lists[index] = std::move(list);
  });

  std::vector<size_t> offsets = TransferToOwners(slabs, lists);
  const size_t        count = std::accumulate(offsets.begin(), offsets.end(), size_t{});
  if (count > UINT32_MAX)
  {
    ThrowError("the superpixels have {} edges; the maximum is {}", count, UINT32_MAX);
  }
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), size_t{});
  graph.edges.resize(count);
  graph.edgeSums = { count, source.layout.GetEdgeSumCount() };
  execution.WithProgressRange(0.8, 1).ForEach(slabs.size(), [&](size_t index) {
    WriteSortedEdges(slabs[index], lists[index], offsets[index], graph);
    lists[index] = {};
  });
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeRowRuns.h"
#include "segtreeSlab.h"

namespace itk::segtree
{
namespace
{
/** A slab's partial sums for the regions that earlier slabs own. Row 0 receives the pixels outside the mask. */
struct EarlierRegions
{
  std::vector<uint32_t> labels;
  Table<uint64_t>       sums;
  Table<uint32_t>       histograms;
};

class RegionAccumulator
{
public:
  RegionAccumulator(const GraphSource & source, const Slab & slab, Graph & graph)
    : m_Source(source)
    , m_Slab(slab)
    , m_Graph(graph)
    , m_Width(source.grid.size[0])
    , m_FaceWeights(ComputeFaceWeights(source.grid))
    , m_Texture(source.channels, source.grid, source.labels)
    , m_EarlierRow(size_t{ slab.beginRegion } + 1, 0)
    , m_Runs(m_Width)
    , m_OwnedCounts(slab.endRegion - slab.beginRegion, graph.histograms.GetWidth())
  {
    graph.ClearRegions(slab.beginRegion, slab.endRegion);
    std::fill(m_OwnedCounts[0], m_OwnedCounts[slab.endRegion - slab.beginRegion], 0);
    ListEarlierRegions();
  }

  EarlierRegions
  Accumulate() &&
  {
    ForEachRowInBands(m_Source.grid, m_Slab.beginRow, m_Slab.endRow, [this](size_t row) {
      FindRuns(row);
      AddSums(row);
      AddBorder(row);
      AddHistograms(row);
    });
    for (uint32_t region = m_Slab.beginRegion; region < m_Slab.endRegion; ++region)
    {
      m_Graph.histograms.Add(
        region, 0, m_OwnedCounts[region - m_Slab.beginRegion], m_Graph.regionSums[region][RegionSum::PixelCount]);
    }
    return std::move(m_Earlier);
  }

private:
  /** Regions are connected, so one from an earlier slab crosses the first slice of this one. */
  void
  ListEarlierRegions()
  {
    const Grid & grid = m_Source.grid;
    const size_t endRow = std::min(m_Slab.endRow, m_Slab.beginRow + (grid.axes == 3 ? grid.size[1] : 1));
    m_Earlier.labels = { 0 };
    for (size_t pixel = m_Slab.beginRow * m_Width; pixel < endRow * m_Width; ++pixel)
    {
      if (const uint32_t label = m_Source.labels[pixel];
          label != 0 && label <= m_Slab.beginRegion && m_EarlierRow[label] == 0)
      {
        m_EarlierRow[label] = static_cast<uint32_t>(m_Earlier.labels.size());
        m_Earlier.labels.push_back(label);
      }
    }
    const size_t count = m_Earlier.labels.size();
    m_Earlier.sums = { count, m_Graph.regionSums.GetWidth() };
    m_Earlier.histograms = { count, m_Graph.histograms.GetWidth() };
    std::fill(m_Earlier.sums[0], m_Earlier.sums[count], 0);
    std::fill(m_Earlier.histograms[0], m_Earlier.histograms[count], 0);
  }

  void
  FindRuns(size_t row)
  {
    const uint32_t * const labels = m_Source.labels + row * m_Width;
    m_Runs.FindRuns(labels);
    for (size_t run = 0, count = m_Runs.count; run < count; ++run)
    {
      const uint32_t label = labels[m_Runs.ends[run] - 1];
      const bool     isOwned = label > m_Slab.beginRegion;
      m_Runs.sums[run] = isOwned ? m_Graph.regionSums[label - 1] : m_Earlier.sums[m_EarlierRow[label]];
      m_Runs.histograms[run] =
        isOwned ? m_OwnedCounts[label - 1 - m_Slab.beginRegion] : m_Earlier.histograms[m_EarlierRow[label]];
    }
  }

  void
  AddSums(size_t row)
  {
    const size_t first = row * m_Width;
    const auto   coordinates = m_Source.grid.GetCoordinates(first);
    uint64_t     begin = 0;
    for (uint32_t run = 0; run < m_Runs.count; begin = m_Runs.ends[run++])
    {
      const uint64_t   length = m_Runs.ends[run] - begin;
      uint64_t * const sums = m_Runs.sums[run];
      sums[RegionSum::PixelCount] += length;
      sums[RegionSum::Position] += (2 * begin + length - 1) * length / 2;
      sums[RegionSum::Position + 1] += coordinates[1] * length;
      sums[RegionSum::Position + 2] += coordinates[2] * length;
    }
    m_Runs.AddToColumn(RegionSum::Strength, [strength = m_Source.boundaries.GetPlane() + first](size_t x) {
      return QuantizeStrength(strength[x]);
    });
    for (unsigned int channel = 0; channel < m_Source.layout.channels.count; ++channel)
    {
      m_Runs.AddWithSquares(RegionSum::Channels + 2 * channel, m_Source.channels[channel] + first);
    }
  }

  void
  AddBorder(size_t row)
  {
    const Grid &           grid = m_Source.grid;
    const uint32_t * const labels = m_Source.labels + row * m_Width;
    const auto             coordinates = grid.GetCoordinates(row * m_Width);
    for (unsigned int axis = 1; axis < grid.axes; ++axis)
    {
      for (const bool isBefore : { true, false })
      {
        const uint64_t weight = m_FaceWeights[axis];
        if (coordinates[axis] == (isBefore ? 0 : grid.size[axis] - 1))
        {
          m_Runs.AddToColumn(RegionSum::Border, [weight](size_t) { return weight; });
        }
        else if (m_Source.isMasked)
        {
          const uint32_t * const neighbors = isBefore ? labels - grid.stride[axis] : labels + grid.stride[axis];
          m_Runs.AddToColumn(RegionSum::Border, [=](size_t x) { return neighbors[x] == 0 ? weight : 0; });
        }
      }
    }

    m_Runs.sums[0][RegionSum::Border] += m_FaceWeights[0];
    m_Runs.sums[m_Runs.count - 1][RegionSum::Border] += m_FaceWeights[0];
    for (uint32_t run = 1; m_Source.isMasked && run < m_Runs.count; ++run)
    {
      const uint32_t begin = m_Runs.ends[run - 1];
      m_Runs.sums[run][RegionSum::Border] += labels[begin - 1] == 0 ? m_FaceWeights[0] : 0;
      m_Runs.sums[run - 1][RegionSum::Border] += labels[begin] == 0 ? m_FaceWeights[0] : 0;
    }
  }

  void
  AddHistograms(size_t row)
  {
    const ChannelLayout & layout = m_Source.layout.channels;
    for (unsigned int channel = 0; channel < layout.count; ++channel)
    {
      m_Runs.AddToHistogram(channel, m_Source.channels[channel] + row * m_Width, GetBinTable(layout, channel));
    }
    m_Runs.AddToHistogram(layout.count, m_Texture.EncodeRow(row));
  }

  const GraphSource &     m_Source;
  const Slab &            m_Slab;
  Graph &                 m_Graph;
  size_t                  m_Width;
  std::array<uint32_t, 3> m_FaceWeights;
  TextureCoder            m_Texture;
  EarlierRegions          m_Earlier;
  std::vector<uint32_t>   m_EarlierRow;
  RowRuns                 m_Runs;
  Table<uint32_t>         m_OwnedCounts;
};
} // namespace

void
SumRegions(const GraphSource & source, const std::vector<Slab> & slabs, Graph & graph, const Execution & execution)
{
  graph.AllocateRegions();
  std::vector<EarlierRegions> partialSums(slabs.size());
  execution.ForEach(slabs.size(), [&](size_t index) {
    partialSums[index] = RegionAccumulator(source, slabs[index], graph).Accumulate();
  });
  for (const EarlierRegions & partial : partialSums)
  {
    for (size_t row = 1; row < partial.labels.size(); ++row)
    {
      graph.AddPixels(partial.labels[row] - 1, partial.sums[row], partial.histograms[row]);
    }
  }
}
} // namespace itk::segtree

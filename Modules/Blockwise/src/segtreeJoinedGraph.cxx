// SPDX-License-Identifier: Apache-2.0
#include "segtreeJoinedGraph.h"

#include "segtreeBlockComponents.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"
#include "segtreeVolumeStatistics.h"

#include <numeric>

namespace itk::segtree
{
namespace
{
/** Calls visit(edge, localIndex) for each edge of `block` that connects two different superpixels. */
template <typename TVisitor>
void
ForEachEdge(const BlockJob & job, size_t block, const TVisitor & visit)
{
  const Buffer<uint32_t> labels = GetComponentAndNeighborSuperpixels(job, block);
  const Buffer<Edge>     edges = job.GetDirectory().Read<Edge>("edges", block);
  for (size_t localIndex = 0; localIndex < edges.size(); ++localIndex)
  {
    if (const Edge edge = Edge::MakeOrdered(labels[edges[localIndex].first] - 1, labels[edges[localIndex].second] - 1);
        edge.first != edge.second)
    {
      visit(edge, localIndex);
    }
  }
}

/** Groups the edges of all blocks by their second region. Returns the end offset of each group. */
Buffer<size_t>
GatherEdges(const BlockJob & job, Graph & graph, const Execution & execution)
{
  Buffer<size_t> ends(size_t{ graph.superpixels->count } + 1, 0);
  for (size_t block = 0; block < job.GetBlockCount(); ++block)
  {
    ForEachEdge(job, block, [&ends](const Edge & edge, size_t) { ++ends[edge.second + 1]; });
    execution.WithProgressStep(0, 3).WithProgressStep(block, job.GetBlockCount()).ReportProgress(1);
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  if (ends.back() > UINT32_MAX)
  {
    ThrowError("the blocks have {} edges; the maximum is {}", ends.back(), UINT32_MAX);
  }
  const size_t width = graph.layout.GetEdgeSumCount();
  graph.edges.resize(ends.back());
  graph.edgeSums = { ends.back(), width };

  std::vector<double> totals(width);
  for (size_t block = 0; block < job.GetBlockCount(); ++block)
  {
    const Buffer<uint64_t> sums = job.GetDirectory().Read<uint64_t>("edge-sums", block);
    ForEachEdge(job, block, [&](const Edge & edge, size_t localIndex) {
      const size_t target = ends[edge.second]++;
      graph.edges[target] = edge;
      graph.edgeSums.Set(target, &sums[localIndex * width]);
      std::transform(
        totals.begin(), totals.end(), &sums[localIndex * width], totals.begin(), [](double total, uint64_t sum) {
          return total + static_cast<double>(sum);
        });
    });
    execution.WithProgressRange(1.0 / 3, 1).WithProgressStep(block, job.GetBlockCount()).ReportProgress(1);
  }
  if (*std::ranges::max_element(totals) >= 0x1p64)
  {
    ThrowError("the edge sums overflow 64 bits; increase {}, or supply coarser superpixels",
               GetParameterName("block-stages"));
  }
  return ends;
}

/** Sorts each group by the first region, and sums the duplicate edges from different blocks or components. */
void
CombineEdges(const Buffer<size_t> & ends, Graph & graph, const Execution & execution)
{
  execution.ForEachRange(graph.superpixels->count, 4096, [&](size_t beginRegion, size_t endRegion) {
    std::vector<uint64_t> order;
    std::vector<uint64_t> sums;
    for (size_t region = beginRegion; region < endRegion; ++region)
    {
      const size_t begin = region > 0 ? ends[region - 1] : 0;
      order.clear();
      for (size_t edge = begin; edge < ends[region]; ++edge)
      {
        order.push_back(uint64_t{ std::exchange(graph.edges[edge], DroppedEdge).first } << 32 | (edge - begin));
      }
      std::ranges::sort(order);
      sums.assign(graph.edgeSums[begin], graph.edgeSums[ends[region]]);
      for (size_t index = 0, next = begin; index < order.size(); ++index)
      {
        const Edge             edge{ static_cast<uint32_t>(order[index] >> 32), static_cast<uint32_t>(region) };
        const uint64_t * const sourceSums = &sums[static_cast<uint32_t>(order[index]) * graph.edgeSums.GetWidth()];
        if (next > begin && graph.edges[next - 1] == edge)
        {
          graph.edgeSums.Add(next - 1, sourceSums);
        }
        else
        {
          graph.edges[next] = edge;
          graph.edgeSums.Set(next++, sourceSums);
        }
      }
    }
  });
  graph.TruncateEdges(graph.MoveEdges(0, graph.edges.size(), 0));
}

void
AddRegions(const BlockJob & job, Graph & graph, const Execution & execution)
{
  graph.AllocateRegions();
  graph.ClearRegions(0, graph.superpixels->count);
  for (size_t block = 0; block < job.GetBlockCount(); ++block)
  {
    const Buffer<uint32_t> labels = GetComponentSuperpixels(job, block);
    const Buffer<uint32_t> counts = job.GetDirectory().Read<uint32_t>("histograms", block);
    Buffer<uint64_t>       sums = job.GetDirectory().Read<uint64_t>("region-sums", block);
    for (size_t component = 0; component + 1 < labels.size(); ++component)
    {
      uint64_t * const sourceSums = &sums[component * graph.regionSums.GetWidth()];
      for (size_t channel = 0; channel < graph.layout.channels.count; ++channel)
      {
        sourceSums[RegionSum::Channels + 2 * channel + 1] /= graph.layout.squareUnit;
      }
      graph.AddPixels(labels[component + 1] - 1, sourceSums, &counts[component * graph.histograms.GetWidth()]);
    }
    execution.WithProgressStep(block, job.GetBlockCount()).ReportProgress(1);
  }
}
} // namespace

Graph
JoinGraphs(const BlockJob & job, uint32_t superpixelCount, const Execution & execution)
{
  const Geometry & volume = job.GetSettings().volume;
  Graph            graph;
  graph.superpixels = std::make_shared<Superpixels>(Superpixels{ volume, {}, superpixelCount, {} });
  graph.layout = { { GetChannelCount(job), false }, job.GetRecipe().HasChannelWeights(), std::nullopt };
  graph.layout.squareUnit = static_cast<uint32_t>((volume.GetPixelCount() - 1) >> 32) + 1;
  CombineEdges(
    GatherEdges(job, graph, execution.WithProgressRange(0, 0.5)), graph, execution.WithProgressRange(0.5, 0.7));
  AddRegions(job, graph, execution.WithProgressRange(0.7, 1));
  return graph;
}
} // namespace itk::segtree

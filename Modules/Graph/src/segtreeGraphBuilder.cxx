// SPDX-License-Identifier: Apache-2.0
#include "segtreeSlab.h"

#include <algorithm>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
/** The compiler vectorises this for each target. */
std::pair<uint32_t, uint32_t>
FindExtremes(const uint32_t * labels, size_t count)
{
  uint32_t minimum = UINT32_MAX;
  uint32_t maximum = 0;
  for (size_t pixel = 0; pixel < count; ++pixel)
  {
    minimum = std::min(minimum, labels[pixel]);
    maximum = std::max(maximum, labels[pixel]);
  }
  return { minimum, maximum };
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(FindExtremes);

namespace
{
std::vector<Slab>
DivideIntoSlabs(const Grid & grid, const Buffer<uint32_t> & labels, const Execution & execution)
{
  // The tables of small slabs stay in cache, but regions that span slabs are summed serially, so slabs must not be
  // thin. The sums are exact, so the result is independent of the partition.
  const size_t      workerCount = execution.GetWorkerCount();
  const size_t      preferredCount = std::min(grid.GetPixelCount() >> 16, grid.size[grid.GetDimension() - 1] / 24);
  const size_t      slabsPerWorker = std::clamp<size_t>(preferredCount / workerCount, 1, 32);
  std::vector<Slab> slabs(std::min(grid.GetRowCount(), slabsPerWorker * workerCount));
  execution.ForEach(slabs.size(), [&](size_t index) {
    Slab & slab = slabs[index];
    slab.beginRow = index * grid.GetRowCount() / slabs.size();
    slab.endRow = (index + 1) * grid.GetRowCount() / slabs.size();
    const auto [minimum, maximum] = HWY_DYNAMIC_DISPATCH(FindExtremes)(&labels[slab.beginRow * grid.size[0]],
                                                                       (slab.endRow - slab.beginRow) * grid.size[0]);
    slab.endRegion = maximum;
    slab.isMasked = minimum == 0;
  });
  for (size_t index = 1; index < slabs.size(); ++index)
  {
    slabs[index].beginRegion = slabs[index - 1].endRegion;
    slabs[index].endRegion = std::max(slabs[index].endRegion, slabs[index].beginRegion);
  }
  return slabs;
}
} // namespace

Graph
BuildGraph(std::shared_ptr<const Superpixels> superpixels,
           const Channels &                   channels,
           const BoundaryMap &                boundaries,
           bool                               channelsOnEdges,
           const Execution &                  execution)
{
  Graph graph;
  graph.superpixels = std::move(superpixels);
  graph.layout = { channels.GetLayout(), channelsOnEdges, std::nullopt };
  const Buffer<uint32_t> & labels = graph.superpixels->labels;
  const Grid               grid(graph.superpixels->geometry);
  const std::vector<Slab>  slabs = DivideIntoSlabs(grid, labels, execution.WithProgressRange(0, 0.05));
  const GraphSource        source{ grid,       labels.data(), channels,
                                   boundaries, graph.layout,  std::ranges::any_of(slabs, &Slab::isMasked) };
  SumEdges(source, slabs, graph, execution.WithProgressRange(0.05, 0.7));
  SumRegions(source, slabs, graph, execution.WithProgressRange(0.7, 1));
  return graph;
}
} // namespace itk::segtree
#endif

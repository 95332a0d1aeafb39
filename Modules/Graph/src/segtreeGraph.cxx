// SPDX-License-Identifier: Apache-2.0
#include "segtreeGraph.h"

#include "segtreePairFeatures.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

namespace itk::segtree
{
Graph::Graph() = default;
Graph::Graph(const Graph &) = default;
Graph::Graph(Graph &&) noexcept = default;
Graph &
Graph::operator=(const Graph &) = default;
Graph &
Graph::operator=(Graph &&) noexcept = default;
Graph::~Graph() = default;

size_t
Graph::MoveEdges(size_t begin, size_t end, size_t destination)
{
  while (begin < end)
  {
    const size_t runEnd = std::find(edges.data() + begin, edges.data() + end, DroppedEdge) - edges.data();
    std::memmove(edges.data() + destination, edges.data() + begin, (runEnd - begin) * sizeof(Edge));
    std::memmove(edgeSums[destination], edgeSums[begin], (runEnd - begin) * edgeSums.GetWidth() * sizeof(uint64_t));
    destination += runEnd - begin;
    begin = runEnd + 1;
  }
  return destination;
}

void
Graph::AllocateRegions()
{
  regionSums = { superpixels->count, layout.GetRegionSumCount() };
  histograms = { superpixels->count, layout.GetHistogramGroups(), superpixels->geometry.GetPixelCount() };
}

void
Graph::ComputeBoundingBoxes()
{
  const Grid grid(superpixels->geometry);
  boxes.assign(superpixels->count, {});
  for (size_t row = 0; row < grid.GetRowCount(); ++row)
  {
    const uint32_t * const labels = superpixels->labels.data() + row * grid.size[0];
    const auto             y = static_cast<uint32_t>(row % grid.size[1]);
    const auto             z = static_cast<uint32_t>(row / grid.size[1]);
    for (uint32_t first = 0, x = 0; x < grid.size[0]; ++x)
    {
      if (x + 1 == grid.size[0] || labels[x + 1] != labels[x])
      {
        if (labels[x] != 0)
        {
          boxes[labels[x] - 1].Include({ { first, y, z }, { x, y, z } });
        }
        first = x + 1;
      }
    }
  }
}

double
Graph::GetContactArea(size_t edge) const
{
  return ConvertWeightToArea(edgeSums[edge][EdgeSum::Contact], superpixels->geometry);
}

std::vector<double>
Graph::EvaluateEdges(double (Graph::*getValue)(size_t) const) const
{
  std::vector<double> values(edges.size());
  for (size_t edge = 0; edge < values.size(); ++edge)
  {
    values[edge] = (this->*getValue)(edge);
  }
  return values;
}

std::vector<uint32_t>
Graph::ListEdgeNodes() const
{
  std::vector<uint32_t> nodes;
  nodes.reserve(2 * edges.size());
  for (const auto [first, second] : edges)
  {
    nodes.insert(nodes.end(), { first, second });
  }
  return nodes;
}

std::vector<uint32_t>
Graph::ListRegionSizes() const
{
  std::vector<uint32_t> sizes(superpixels->count);
  for (size_t region = 0; region < sizes.size(); ++region)
  {
    sizes[region] = static_cast<uint32_t>(regionSums[region][RegionSum::PixelCount]);
  }
  return sizes;
}

std::vector<float>
ComputeAllEdgeFeatures(const Graph & graph)
{
  const PairFeatures    features(graph, graph.layout.channelsOnEdges, {});
  std::vector<uint32_t> edges(graph.edges.size());
  std::ranges::iota(edges, 0);
  std::vector<float> rows(edges.size() * features.GetCount());
  features.ComputeRows(edges, rows.data());
  return rows;
}

double
ConvertWeightToArea(uint64_t weight, const Geometry & geometry)
{
  double pixelVolume = 1;
  double minimumSpacing = HUGE_VAL;
  for (unsigned int axis = 0; axis < geometry.dimension; ++axis)
  {
    pixelVolume *= geometry.spacing[axis];
    minimumSpacing = geometry.size[axis] > 1 ? std::min(minimumSpacing, geometry.spacing[axis]) : minimumSpacing;
  }
  return static_cast<double>(weight) / UnitFace * pixelVolume / minimumSpacing;
}

std::array<uint32_t, 3>
ComputeFaceWeights(const Grid & grid)
{
  std::array<uint32_t, 3> weights{};
  std::ranges::transform(grid.spacing, weights.begin(), [](double spacing) {
    return std::max<uint32_t>(1, std::lround(UnitFace / spacing));
  });
  return weights;
}
} // namespace itk::segtree

SEGTREE_INSTANTIATE_BUFFER(template, itk::segtree::Edge);

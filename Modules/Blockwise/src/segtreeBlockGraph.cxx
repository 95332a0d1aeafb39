// SPDX-License-Identifier: Apache-2.0
#include "segtreeBlockGraph.h"

#include "segtreeBlockComponents.h"
#include "segtreeVolumeStatistics.h"

namespace itk::segtree
{
namespace
{
/** The steps that read the pixels of one block with its halo. */
class BlockSteps
{
public:
  BlockSteps(const BlockJob & job, size_t block, const Inputs & inputs, const Execution & execution)
    : m_Job(job)
    , m_Execution(execution.WithoutProgress())
    , m_PaddedBlock(job.GetPaddedBlock(block))
    , m_Core(job.GetCore(block).GetRelativeTo(m_PaddedBlock))
    , m_Images(job.AssignGeometry(inputs, m_PaddedBlock))
    , m_Context(MakeContext())
    , m_Pipeline(m_Images,
                 job.GetRecipe(),
                 { .channelsOnEdges = job.GetRecipe().HasChannelWeights(), .block = &m_Context },
                 m_Execution)
  {}

  /** Returns the superpixels after the block stages. They are exact within the core and across its faces. */
  std::shared_ptr<const Superpixels>
  ComputeRegions()
  {
    auto superpixels = m_Pipeline.ComputeSuperpixels();
    if (m_Job.GetBlockStageCount() == 0 || superpixels->count == 0)
    {
      return superpixels;
    }
    const std::vector<uint32_t> regions = ComputeLabelsAfterStages(
      m_Pipeline.ComputeGraph(superpixels), *m_Job.GetRecipe().GetCascade(), m_Job.GetBlockStageCount(), m_Execution);
    const auto merged = std::make_shared<Superpixels>(
      Superpixels{ superpixels->geometry, Buffer<uint32_t>(superpixels->labels.size()), superpixels->count, {} });
    std::ranges::transform(
      superpixels->labels, merged->labels.begin(), [&regions](uint32_t label) { return regions[label]; });
    return merged;
  }

  void
  WriteGraph(size_t block, const Superpixels & components)
  {
    const auto                  labeled = std::make_shared<Superpixels>();
    const std::vector<uint32_t> nodes = LabelPaddedBlock(components, *labeled);
    const Graph                 graph = components.count > 0 ? m_Pipeline.ComputeGraph(labeled) : Graph();
    const auto                  isComponent = [&](uint32_t region) { return nodes[region] <= components.count; };

    Buffer<uint64_t> sums;
    Buffer<uint32_t> counts(components.count * graph.histograms.GetWidth());
    for (uint32_t region = 0; region < nodes.size(); ++region)
    {
      if (isComponent(region))
      {
        uint64_t * const componentSums =
          &*sums.insert(sums.end(), graph.regionSums[region], graph.regionSums[region + 1]);
        for (size_t axis = 0; axis < 3; ++axis)
        {
          componentSums[RegionSum::Position + axis] += m_PaddedBlock.begin[axis] * componentSums[RegionSum::PixelCount];
        }
        graph.histograms.GetCounts(
          region, componentSums[RegionSum::PixelCount], &counts[(nodes[region] - 1) * graph.histograms.GetWidth()]);
      }
    }
    Buffer<Edge>     edges;
    Buffer<uint64_t> edgeSums;
    for (size_t edge = 0; edge < graph.edges.size(); ++edge)
    {
      if (const Edge nodePair = Edge::MakeOrdered(nodes[graph.edges[edge].first], nodes[graph.edges[edge].second]);
          nodePair.first <= components.count && nodePair.second != HaloNode)
      {
        edges.push_back(nodePair);
        edgeSums.insert(edgeSums.end(), graph.edgeSums[edge], graph.edgeSums[edge + 1]);
      }
    }
    m_Job.GetDirectory().Write("region-sums", block, sums);
    m_Job.GetDirectory().Write("histograms", block, counts);
    m_Job.GetDirectory().Write("edges", block, edges);
    m_Job.GetDirectory().Write("edge-sums", block, edgeSums);
  }

private:
  static constexpr uint32_t HaloNode = UINT32_MAX;

  BlockContext
  MakeContext() const
  {
    const VolumeStatistics   statistics(m_Job);
    const Block::Coordinates size = m_PaddedBlock.GetSize();
    return { statistics.ComputeMask(m_Images, m_Execution),
             statistics.normalization,
             statistics.boundaryRange,
             statistics.hasLines,
             m_Job.GetBlockStageCount() == 0 ? m_Core.GetPadded({ 1, 1, 1 }, size) : Block{ {}, size } };
  }

  /** Labels the padded block for BuildGraph, in raster order, and returns the node of each label. The components of
   * a previous block are unknown here, so each of its pixels adjacent to the core is a separate node. */
  std::vector<uint32_t>
  LabelPaddedBlock(const Superpixels & components, Superpixels & labeled) const
  {
    const Block::Coordinates size = m_PaddedBlock.GetSize();
    labeled.geometry = m_Images.image.geometry;
    labeled.labels.assign(m_PaddedBlock.GetPixelCount(), HaloNode);
    const uint32_t * row = components.labels.data();
    m_Core.ForEachRow(size, [&](size_t first, size_t last) {
      std::copy_n(std::exchange(row, row + (last - first)), last - first, &labeled.labels[first]);
    });
    uint32_t lastNode = components.count;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      if (m_Core.begin[axis] > 0)
      {
        const size_t stride = Grid(labeled.geometry).stride[axis];
        m_Core.GetFace(axis, false).ForEachPixel(size, [&](size_t pixel) {
          labeled.labels[pixel - stride] = ++lastNode;
        });
      }
    }

    std::vector<uint32_t> nodes;
    std::vector<uint32_t> labelOfNode(size_t{ lastNode } + 2);
    for (size_t pixel = 0; pixel < labeled.labels.size(); ++pixel)
    {
      const uint32_t node = m_Context.mask.Contains(pixel) ? labeled.labels[pixel] : 0;
      uint32_t &     label = labelOfNode[std::min(node, lastNode + 1)];
      if (label == 0 && node != 0)
      {
        nodes.push_back(node);
        label = ++labeled.count;
      }
      labeled.labels[pixel] = label;
    }
    return nodes;
  }

  const BlockJob & m_Job;
  Execution        m_Execution;
  Block            m_PaddedBlock;
  Block            m_Core;
  Inputs           m_Images;
  BlockContext     m_Context;
  GraphPipeline    m_Pipeline;
};
} // namespace

Buffer<uint32_t>
ReduceBlock(const BlockJob & job, size_t block, const Inputs & inputs, const Execution & execution)
{
  BlockSteps  steps(job, block, inputs, execution);
  Superpixels components =
    SplitIntoComponents(job, block, *steps.ComputeRegions(), execution.WithProgressRange(0.1, 0.8));
  steps.WriteGraph(block, components);
  execution.ReportProgress(1);
  return std::move(components.labels);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeMarginalFeatures.h"

#include "segtreeFormat.h"
#include "segtreeJoinOrder.h"

#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** The levels of the parent, the higher child and the lower child. */
constexpr size_t NeighborLevelCount = 3;

/** Groups the merges by height above the leaves. The merges of one group are independent. */
std::vector<std::vector<uint32_t>>
GroupMergesByHeight(const Tree & tree)
{
  std::vector<uint32_t>              heights(tree.GetLeafCount());
  std::vector<std::vector<uint32_t>> groups;
  for (uint32_t row = 0; row < tree.merges.size(); ++row)
  {
    const uint32_t childHeight = std::max(heights[tree.merges[row][0]], heights[tree.merges[row][1]]);
    heights.push_back(childHeight + 1);
    groups.resize(std::max<size_t>(groups.size(), childHeight + 1));
    groups[childHeight].push_back(row);
  }
  return groups;
}
} // namespace

std::vector<double>
ComputeNodeSizes(const Tree & tree, const Graph & graph)
{
  std::vector<double> sizes;
  for (size_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
  {
    sizes.push_back(static_cast<double>(graph.regionSums[leaf][RegionSum::PixelCount]));
  }
  for (const Merge & merge : tree.merges)
  {
    sizes.push_back(sizes[merge[0]] + sizes[merge[1]]);
  }
  return sizes;
}

void
RequireInputCount(const MultilayerPerceptron & network, size_t featureCount)
{
  if (network.GetInputCount() != featureCount)
  {
    ThrowError("the marginal model expects {}, but this image gives {}; train the model on images with the same "
               "dimension and channels",
               FormatCount(network.GetInputCount(), "feature"),
               featureCount);
  }
}

MergeFeatures::MergeFeatures(const Tree & tree, Graph graph, const MarginalModel & model, const Execution & execution)
  : m_Tree(tree)
  , m_Graph(std::move(graph))
  , m_Inputs(model.inputs)
  , m_ParentLevels(tree.GetLeafCount() + tree.merges.size(), 1)
{
  std::vector<uint32_t> regionOfNode(tree.GetLeafCount());
  std::ranges::iota(regionOfNode, 0);
  for (size_t row = 0; row < tree.merges.size(); ++row)
  {
    const auto [left, right] = tree.merges[row];
    m_Regions.push_back(Edge::MakeOrdered(regionOfNode[left], regionOfNode[right]));
    regionOfNode.push_back(m_Regions.back().first);
    m_ParentLevels[left] = m_ParentLevels[right] = tree.levels[row];
  }
  if (m_Inputs.visual || m_Inputs.geometry)
  {
    m_Summaries.emplace(m_Graph, m_Inputs);
  }
  if (m_Inputs.pairs)
  {
    m_PairColumns = PairFeatures::FindColumns(m_Graph, model.perChannel, model.pairFeatures);
    m_Pairs.emplace(m_Graph, model.perChannel, execution);
    SumEdgesByMerge(execution.WithoutProgress());
  }
}

void
MergeFeatures::SumEdgesByMerge(const Execution & execution)
{
  const JoinOrder  joinOrder(m_Tree);
  Buffer<uint32_t> rows(m_Graph.edges.size());
  execution.ForEachRange(rows.size(), PixelGrain, [&](size_t begin, size_t end) {
    for (size_t edge = begin; edge < end; ++edge)
    {
      rows[edge] = joinOrder(m_Graph.edges[edge].first + 1, m_Graph.edges[edge].second + 1);
    }
  });
  Table<uint64_t> sums(m_Regions.size(), m_Graph.edgeSums.GetWidth());
  std::fill(sums[0], sums[m_Regions.size()], 0);
  for (size_t edge = 0; edge < m_Graph.edges.size(); ++edge)
  {
    if (rows[edge] != JoinOrder::Never)
    {
      sums.Add(rows[edge], m_Graph.edgeSums[edge]);
    }
  }
  m_Graph.edges = m_Regions;
  m_Graph.edgeSums = std::move(sums);
}

size_t
MergeFeatures::GetCount() const
{
  return (m_Summaries ? m_Summaries->GetFeatureCount() : 0) + (m_Inputs.level ? 1 : 0) +
         (m_Pairs ? NeighborLevelCount + m_PairColumns.size() : 0);
}

Table<float>
MergeFeatures::ComputeFeatures(const std::vector<uint32_t> & rows) const
{
  Table<float> pairs(rows.size(), m_Pairs ? m_Pairs->GetCount() : 0);
  if (m_Pairs)
  {
    m_Pairs->ComputeRows(rows, pairs[0]);
  }
  const auto getLevel = [this](uint32_t node) {
    return node < m_Tree.GetLeafCount() ? 0 : m_Tree.levels[node - m_Tree.GetLeafCount()];
  };

  const bool   takesAllColumns = m_PairColumns.size() == pairs.GetWidth() && std::ranges::is_sorted(m_PairColumns);
  Table<float> features(rows.size(), GetCount());
  for (size_t index = 0; index < rows.size(); ++index)
  {
    const uint32_t row = rows[index];
    float *        next = m_Summaries
                            ? m_Summaries->WriteFeatures(m_Regions[row].first, m_Regions[row].second, features[index])
                            : features[index];
    if (m_Inputs.level)
    {
      *next++ = static_cast<float>(m_Tree.levels[row]);
    }
    if (m_Pairs)
    {
      const auto [lower, higher] = std::minmax({ getLevel(m_Tree.merges[row][0]), getLevel(m_Tree.merges[row][1]) });
      for (const double level : { m_ParentLevels[m_Tree.GetLeafCount() + row], higher, lower })
      {
        *next++ = static_cast<float>(level);
      }
      if (takesAllColumns)
      {
        std::copy(pairs[index], pairs[index + 1], next);
      }
      else
      {
        std::ranges::transform(m_PairColumns, next, [values = pairs[index]](size_t column) { return values[column]; });
      }
    }
  }
  return features;
}

void
MergeFeatures::ApplyMerge(uint32_t row)
{
  const auto [kept, removed] = m_Regions[row];
  if (m_Summaries)
  {
    m_Summaries->Merge(kept, removed);
  }
  if (m_Pairs)
  {
    m_Graph.MergeRegions(kept, removed);
    m_Pairs->MergePerimeters(kept, removed);
    m_Pairs->RemoveFromPerimeter(
      kept, m_Graph.edgeSums[row][EdgeSum::Contact], m_Graph.edgeSums[row][EdgeSum::Strength]);
    m_Pairs->UpdateDescriptor(kept);
  }
}

void
MergeFeatures::ForEachBatch(const Execution &                                                                execution,
                            const std::function<void(const std::vector<uint32_t> &, const Table<float> &)> & visit)
{
  const Execution withoutProgress = execution.WithoutProgress();
  size_t          completedCount = 0;
  for (const std::vector<uint32_t> & group : GroupMergesByHeight(m_Tree))
  {
    withoutProgress.ForEachRange(group.size(), 256, [&](size_t begin, size_t end) {
      const std::vector<uint32_t> rows(group.data() + begin, group.data() + end);
      visit(rows, ComputeFeatures(rows));
      std::ranges::for_each(rows, [this](uint32_t row) { ApplyMerge(row); });
    });
    completedCount += group.size();
    execution.ReportProgress(static_cast<double>(completedCount) / static_cast<double>(m_Regions.size()));
  }
}
} // namespace itk::segtree

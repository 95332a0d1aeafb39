// SPDX-License-Identifier: Apache-2.0
#include "segtreeSwapFeatures.h"

#include "segtreeMarginalFeatures.h"

namespace itk::segtree
{
SwapFeatures::SwapFeatures(const SwappableTree & tree, const Graph & graph, const MarginalInputs & inputs)
  : m_Tree(tree)
  , m_HasLevel(inputs.level)
  , m_Summaries(graph, inputs)
{
  for (uint32_t leaf = 0; leaf < tree.GetLeafUnits().size(); ++leaf)
  {
    if (const uint32_t unit = tree.GetLeafUnits()[leaf]; unit != SwappableTree::None)
    {
      if (const auto [entry, isNew] = m_SummariesByHash.try_emplace(tree.GetHash({ unit }), Summary{ leaf, leaf });
          !isNew)
      {
        m_Summaries.Merge(entry->second.row, leaf);
      }
    }
  }
}

auto
SwapFeatures::GetSummary(const SwappableTree::Region & region) -> Summary
{
  if (const auto cached = m_SummariesByHash.find(m_Tree.GetHash(region)); cached != m_SummariesByHash.end())
  {
    return cached->second;
  }
  const auto & nodes = m_Tree.GetNodes();
  auto [child, sibling] = nodes[region.node].children;
  if (region.without != SwappableTree::None && (nodes[child].units & nodes[region.without].units).none())
  {
    std::swap(child, sibling);
  }
  Summary summary = GetSummary({ sibling });
  if (child != region.without)
  {
    const Summary remainder = GetSummary({ child, region.without });
    summary.representative = m_Summaries.GetPixelCount(remainder.row) > m_Summaries.GetPixelCount(summary.row)
                               ? remainder.representative
                               : summary.representative;
    summary.row = m_Summaries.CopyRegion(summary.row);
    m_Summaries.Merge(summary.row, remainder.row);
  }
  return m_SummariesByHash[m_Tree.GetHash(region)] = summary;
}

auto
SwapFeatures::GetSummaries(const std::vector<RegionPair> & pairs) -> std::vector<SummaryPair>
{
  std::vector<SummaryPair> summaries;
  for (const auto & [first, second] : pairs)
  {
    summaries.push_back({ GetSummary(first), GetSummary(second) });
  }
  return summaries;
}

Table<float>
SwapFeatures::ComputeFeatures(const SummaryPair * pairs, size_t count) const
{
  Table<float> features(count, m_Summaries.GetFeatureCount() + (m_HasLevel ? 1 : 0));
  for (size_t index = 0; index < count; ++index)
  {
    const auto & [first, second] = pairs[index];
    float * const next = m_Summaries.WriteFeatures(first.row, second.row, features[index]);
    if (m_HasLevel)
    {
      *next = static_cast<float>(m_Tree.GetJoinLevel(first.representative, second.representative));
    }
  }
  return features;
}

Table<float>
SwapFeatures::ComputeFeatures(const std::vector<RegionPair> & pairs)
{
  return ComputeFeatures(GetSummaries(pairs).data(), pairs.size());
}

std::vector<Evidence>
SwapFeatures::EstimateEvidence(const MultilayerPerceptron &    network,
                               const std::vector<RegionPair> & pairs,
                               const Execution &               execution)
{
  const std::vector<SummaryPair> summaries = GetSummaries(pairs);
  std::vector<Evidence>          evidence(pairs.size());
  execution.ForEachRange(pairs.size(), 128, [&](size_t begin, size_t end) {
    const Table<float> features = ComputeFeatures(&summaries[begin], end - begin);
    RequireInputCount(network, features.GetWidth());
    std::vector<float> marginals(end - begin);
    network.Predict(features[0], marginals.size(), marginals.data());
    for (size_t index = begin; index < end; ++index)
    {
      const auto & [first, second] = summaries[index];
      evidence[index] =
        Evidence::FromMarginal(m_Summaries.GetPixelCount(first.row) * m_Summaries.GetPixelCount(second.row),
                               ClampProbability(marginals[index - begin]));
    }
  });
  return evidence;
}

std::vector<SwappableTree::Swap>
SearchSwaps(SwappableTree & tree, const Graph & graph, const MarginalModel & model, const Execution & execution)
{
  SwapFeatures      features(tree, graph, model.inputs);
  const SwapModel & swaps = model.swaps.value();
  const auto        estimate = [&](const std::vector<RegionPair> & pairs, const Execution & nested) {
    return features.EstimateEvidence(swaps.network, pairs, nested);
  };
  return SearchSwaps(tree, estimate, swaps.count, swaps.margin, execution);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreePairFeatures.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
std::vector<float>
ComputeFeatureRows(const Graph & graph, const std::vector<uint32_t> & edges)
{
  const PairFeatures features(graph, true, {});
  std::vector<float> rows(edges.size() * features.GetCount());
  features.ComputeRows(edges, rows.data());
  return rows;
}

Labels
ListEdgeIndices(const Graph & graph)
{
  Labels edges(graph.edges.size());
  std::ranges::iota(edges, 0);
  return edges;
}

Graph
MakeColorGraph()
{
  Inputs inputs = MakeCellPhantom(MakeGeometry(60, 50), 9, 1, 3).inputs;
  inputs.image.color = true;
  return ComputeGraph(inputs);
}
} // namespace

TEST(PairFeatures, WorkedExample)
{
  // A black 2x2 square beside a white 8x2 bar. The faces between them have strength 1/2.
  std::vector<float> values(20, 1);
  values[0] = values[1] = values[10] = values[11] = 0;
  Inputs inputs = MakeInputs(MakeImage(MakeGeometry(10, 2), values));
  inputs.superpixels = inputs.boundaries = inputs.image;
  const std::vector<float>       row = ComputeFeatureRows(ComputeGraph(inputs), { 0 });
  const std::vector<std::string> names = PairFeatures::GetNames(1, false);
  ASSERT_EQ(row.size(), names.size());

  const std::map<std::string, double> expected{ { "bias", 1 },
                                                { "min_log_size", 1 },
                                                { "max_log_size", 2 },
                                                { "min_log_outline", 3 },

                                                { "log_strength", std::log2(0.505) },
                                                { "log_contrast", std::log2(0.755) },
                                                { "log_intensity_offset", std::log2(0.753) },
                                                { "chroma_histogram", 0 },
                                                { "intensity_histogram", 1 },
                                                { "log_contact", 1 },
                                                { "log_distance", std::log2(26) / 2 },
                                                { "contact_share", 1.0 / 3 },
                                                { "min_log_size*contact_share", 1.0 / 3 },
                                                { "log_joint_outline", std::log2(28) },
                                                { "channel_0_min_mean", 0.125 },
                                                { "channel_0_max_mean", 0.875 },
                                                { "channel_0_on_edge", 0.5 } };
  for (const auto & [name, value] : expected)
  {
    EXPECT_NEAR(row.at(std::ranges::find(names, name) - names.begin()), value, 0.01) << name;
  }
}

TEST(PairFeatures, AreFiniteAndSymmetric)
{
  Graph                    graph = MakeColorGraph();
  const std::vector<float> rows = ComputeFeatureRows(graph, ListEdgeIndices(graph));
  EXPECT_TRUE(std::ranges::all_of(rows, [](float value) { return std::isfinite(value); }));
  std::ranges::for_each(graph.edges, [](Edge & edge) { std::swap(edge.first, edge.second); });
  EXPECT_EQ(ComputeFeatureRows(graph, ListEdgeIndices(graph)), rows);
}

TEST(PairFeatures, AScoreIsTheWeightedSum)
{
  const Graph        graph = MakeColorGraph();
  const PairFeatures features(graph, true, {});
  Random             random(1);
  std::vector<float> weights(features.GetCount());
  std::ranges::generate(weights, [&] { return static_cast<float>(random.DrawUniform() - 0.5); });
  const Labels edges = ListEdgeIndices(graph);
  ASSERT_GT(edges.size(), 100);
  std::vector<float> scores(edges.size());
  features.ComputeScores(edges.data(), edges.size(), weights, scores.data());
  for (const uint32_t edge : edges)
  {
    std::vector<float> row(weights.size());
    features.ComputeRows({ edge }, row.data());
    ASSERT_NEAR(scores[edge], std::inner_product(row.begin(), row.end(), weights.begin(), 0.0), 1e-4);
  }
}
} // namespace itk::segtree

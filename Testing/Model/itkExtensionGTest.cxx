// SPDX-License-Identifier: Apache-2.0
#include "itkCascadeMergeFilter.h"
#include "itkLinkageMergeFilter.h"
#include "itkSegmentationTreeFilter.h"
#include "itkSuperpixelGraphFilter.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
/** A graph of a few hundred superpixels, as the input of both merge filters. */
class Extension : public testing::Test
{
protected:
  Extension()
  {
    graph->SetContent(ComputeGraph(inputs));
    linkage->SetInput(graph);
    cascade->SetInput(graph);
    cascade->SetScorer(scorer);
  }

  void
  SetConstantScore(float score) const
  {
    scorer->SetFunction(
      [score](const EdgeBatch & batch, float * scores) { std::fill_n(scores, batch.numberOfEdges, score); });
  }

  Inputs                                      inputs{ MakeCellPhantom(MakeGeometry(22, 20, 18), 7, 1).inputs };
  RegionGraph<3>::Pointer                     graph{ RegionGraph<3>::New() };
  EdgeScorer::Pointer                         scorer{ EdgeScorer::New() };
  LinkageMergeFilter<RegionGraph<3>>::Pointer linkage{ LinkageMergeFilter<RegionGraph<3>>::New() };
  CascadeMergeFilter<RegionGraph<3>>::Pointer cascade{ CascadeMergeFilter<RegionGraph<3>>::New() };
};

/** Agglomerative clustering by brute force. Returns the level of each merge. */
std::vector<double>
ComputeLinkageLevels(const RegionGraph<3> & graph, const std::vector<double> & weights, Linkage linkage)
{
  std::vector<uint32_t>     nodes = graph.GetEdges();
  const std::vector<double> areas = graph.GetContactAreas();
  std::vector<double>       levels;
  while (levels.size() + 1 < graph.GetNumberOfSuperpixels())
  {
    // For each pair of regions: the weighted sum, the area and the minimum.
    std::map<std::pair<uint32_t, uint32_t>, std::array<double, 3>> pairs;
    for (size_t edge = 0; edge < weights.size(); ++edge)
    {
      if (nodes[2 * edge] != nodes[2 * edge + 1])
      {
        auto & sums = pairs.try_emplace(std::minmax(nodes[2 * edge], nodes[2 * edge + 1]), std::array{ 0.0, 0.0, 1.0 })
                        .first->second;
        sums = { sums[0] + weights[edge] * areas[edge], sums[1] + areas[edge], std::min(sums[2], weights[edge]) };
      }
    }
    const auto getStrength = [linkage](const auto & pair) {
      return linkage == Linkage::Single ? pair.second[2] : pair.second[0] / pair.second[1];
    };
    const auto weakest = std::ranges::min_element(pairs, {}, getStrength);
    levels.push_back(getStrength(*weakest));
    std::ranges::replace(nodes, weakest->first.second, weakest->first.first);
  }
  return levels;
}
} // namespace

TEST_F(Extension, EdgeWeightsMatchBruteForce)
{
  graph->SetContent(ComputeGraph(MakeCellPhantom(MakeGeometry(14, 12, 10), 5, 2).inputs));
  ASSERT_GT(graph->GetNumberOfSuperpixels(), 10);
  Random              random(1);
  std::vector<double> weights(graph->GetNumberOfEdges());
  std::ranges::generate(weights, [&random] { return random.DrawUniform(); });
  linkage->SetEdgeWeights(weights);
  for (const Linkage method : { Linkage::MeanBoundary, Linkage::Single })
  {
    linkage->SetLinkage(method);
    linkage->Update();
    EXPECT_THAT(linkage->GetOutput()->GetLevels(),
                testing::Pointwise(testing::DoubleNear(1e-6), ComputeLinkageLevels(*graph, weights, method)));
  }
}

TEST_F(Extension, BoundaryStrengthsAsEdgeWeightsGiveTheDefaultTree)
{
  linkage->Update();
  const std::vector<uint32_t> expected = linkage->GetOutput()->GetMerges();
  linkage->SetEdgeWeights(graph->GetBoundaryStrengths());
  linkage->Update();
  EXPECT_EQ(linkage->GetOutput()->GetMerges(), expected);
}

TEST_F(Extension, InvalidEdgeWeightsAreRejected)
{
  linkage->SetEdgeWeights({ 0.5 });
  EXPECT_ERROR(linkage->Update(), "EdgeWeights has 1 value; expected ");
  for (const double invalid : { -0.1, 1.5, double{ NAN } })
  {
    std::vector<double> weights = graph->GetBoundaryStrengths();
    weights[3] = invalid;
    linkage->SetEdgeWeights(weights);
    EXPECT_ERROR(linkage->Update(), Format("EdgeWeights[3] is {:g}", invalid));
  }
}

TEST_F(Extension, AScorerWithTheModelsWeightsReproducesItsTree)
{
  const Cascade & generic = *LoadModel(GenericModelName)->FindNearestRecipe(inputs.GetKind()).GetCascade();
  const std::vector<std::string> names = graph->GetEdgeFeatureNames();
  std::set<unsigned int>         stages;
  scorer->SetFunction([&](const EdgeBatch & batch, float * scores) {
    stages.insert(batch.stage);
    std::fill_n(scores, batch.numberOfEdges, 0.0F);
    for (const auto & [name, weight] : std::views::zip(generic.features, generic.stages.at(batch.stage - 1).weights))
    {
      const float * const column = batch.features + (std::ranges::find(names, name) - names.begin());
      for (size_t edge = 0; edge < batch.numberOfEdges; ++edge)
      {
        scores[edge] += weight * column[edge * batch.numberOfFeatures];
      }
    }
  });
  cascade->SetNumberOfStages(generic.stages.size());
  cascade->Update();
  EXPECT_EQ(*stages.begin(), 1);
  EXPECT_EQ(*stages.rbegin(), stages.size());
  // The sums round differently, which may reorder the merges within a stage.
  const Tree expected = ComputeTree(inputs);
  EXPECT_EQ(cascade->GetOutput()->GetLevels(), expected.levels);
  EXPECT_EQ(GetLabels(cascade->GetOutput()->GetContent(), MakeRegionCut(7)), GetLabels(expected, MakeRegionCut(7)));
}

TEST_F(Extension, TheTreeIsCompleteForAnyScores)
{
  for (const float score : { -HUGE_VALF, 0.0F, HUGE_VALF })
  {
    SetConstantScore(score);
    cascade->Update();
    ASSERT_EQ(cascade->GetOutput()->GetNumberOfMerges() + 1, graph->GetNumberOfSuperpixels());
    EXPECT_EQ(cascade->GetOutput()->GetStages().front(), score > 0 ? 1 : 21);
  }
}

TEST_F(Extension, AScorerCannotJoinDifferentSeeds)
{
  Graph seeded = graph->GetContent();
  seeded.seeds.resize(seeded.superpixels->count);
  seeded.seeds.front() = 1;
  seeded.seeds.back() = 2;
  graph->SetContent(seeded);
  SetConstantScore(1);
  cascade->Update();
  EXPECT_EQ(cascade->GetOutput()->GetNumberOfMerges() + 2, graph->GetNumberOfSuperpixels());
}

TEST_F(Extension, ScorerErrorsAreReported)
{
  EXPECT_ERROR(cascade->Update(), "the scorer has no function");
  SetConstantScore(NAN);
  EXPECT_ERROR(cascade->Update(), "NaN or no score for an edge at stage 1");
  scorer->SetFunction([](const EdgeBatch &, float *) { throw std::range_error("from the scorer"); });
  EXPECT_THROW(cascade->Update(), std::range_error);
  cascade->SetNumberOfStages(0);
  EXPECT_ERROR(cascade->Update(), "NumberOfStages is 0");
}

TEST_F(Extension, BoundariesGivenRescalesTheMapAsTheTreeFilterDoes)
{
  using VolumeType = Image<float, 3>;
  Random             random(1);
  std::vector<float> strengths(inputs.image.geometry.GetPixelCount());
  std::ranges::generate(strengths, [&random] { return static_cast<float>(0.2 * random.DrawUniform()); });
  const auto image = ConvertToImage<VolumeType>(inputs.image);
  const auto boundaries = ConvertToImage<VolumeType>(MakeImage(inputs.image.geometry, strengths));
  const auto superpixels = graph->CreateSuperpixelImage();

  const auto treeFilter = SegmentationTreeFilter<VolumeType>::New();
  treeFilter->SetInput(image);
  treeFilter->SetBoundaryImage(boundaries);
  treeFilter->SetSuperpixelImage(superpixels);
  treeFilter->Update();

  const auto graphFilter = SuperpixelGraphFilter<VolumeType>::New();
  graphFilter->SetInput(image);
  graphFilter->SetBoundaryImage(boundaries);
  graphFilter->SetSuperpixelImage(superpixels);
  cascade->SetInput(graphFilter->GetOutput());
  cascade->SetScorer(nullptr);
  cascade->BoundariesGivenOn();
  for (const bool boundariesGiven : { false, true })
  {
    graphFilter->SetBoundariesGiven(boundariesGiven);
    cascade->Update();
    EXPECT_EQ(cascade->GetOutput()->GetMerges() == treeFilter->GetOutput()->GetMerges(), boundariesGiven);
  }
}
} // namespace itk::segtree

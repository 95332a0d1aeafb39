// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
/** The generic model's recipe for volumes, edited and then passed through a model file. */
class FeatureBinding : public testing::Test
{
protected:
  FeatureBinding() { inputs.marginalsRequested = true; }

  std::pair<std::vector<Merge>, std::vector<double>>
  ComputeMergesAndMarginals() const
  {
    const Tree tree = ImageToTree(inputs, ParseModel(FormatModel({ { recipe } })), {});
    return { tree.merges, tree.marginals };
  }

  Inputs    inputs{ MakeCellPhantom(MakeGeometry(22, 20, 18), 7, 1).inputs };
  Recipe    recipe{ LoadModel(GenericModelName)->FindNearestRecipe(inputs.GetKind()) };
  Cascade & cascade{ recipe.merger.GetIf<CascadeMerger>()->cascade };
};
} // namespace

TEST_F(FeatureBinding, TheOrderOfFeaturesInTheFileDoesNotMatter)
{
  const auto expected = ComputeMergesAndMarginals();
  std::ranges::reverse(cascade.features);
  EXPECT_NE(ComputeMergesAndMarginals().first, expected.first);
  for (Cascade::Stage & stage : cascade.stages)
  {
    std::ranges::reverse(stage.weights);
  }
  EXPECT_EQ(ComputeMergesAndMarginals(), expected);
}

// This is a stored model after the library has gained a feature.
TEST_F(FeatureBinding, AFeatureThatTheFileLacksHasZeroWeight)
{
  const auto           original = ComputeMergesAndMarginals();
  MarginalModel &      marginals = recipe.marginals.value();
  const auto           column = std::ranges::find(cascade.features, "log_strength") - cascade.features.begin();
  const auto           rowLength = static_cast<ptrdiff_t>(marginals.network.layers.front().biases.size());
  std::vector<float> & inputWeights = marginals.network.layers.front().weights;
  const auto           row = inputWeights.end() - (std::ssize(cascade.features) - column) * rowLength;
  std::fill_n(row, rowLength, 0.0F);
  for (Cascade::Stage & stage : cascade.stages)
  {
    stage.weights[column] = 0;
  }
  const auto expected = ComputeMergesAndMarginals();
  EXPECT_NE(expected.first, original.first);

  inputWeights.erase(row, row + rowLength);
  for (Cascade::Stage & stage : cascade.stages)
  {
    stage.weights.erase(stage.weights.begin() + column);
  }
  cascade.features.erase(cascade.features.begin() + column);
  marginals.pairFeatures = cascade.features;
  EXPECT_THAT(FormatModel({ { recipe } }), testing::Not(testing::HasSubstr("pair_features")));
  const auto [merges, values] = ComputeMergesAndMarginals();
  EXPECT_EQ(merges, expected.first);
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-4), expected.second));
}

TEST_F(FeatureBinding, MarginalsWithoutACascadeImplyTheFeaturesOfFormatVersion1)
{
  const std::vector<std::string> expected = cascade.features;
  recipe.merger = MeanBoundaryMerger();
  const std::string text = FormatModel({ { recipe } });
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("log_strength")));
  EXPECT_EQ(ParseModel(text).recipes.at(0).marginals.value().pairFeatures, expected);
}

TEST_F(FeatureBinding, UnknownAndRepeatedNamesAreRejected)
{
  cascade.features[2] = "curvature";
  EXPECT_ERROR(ComputeMergesAndMarginals(), "features[2] must be the name of a known pair feature");
  EXPECT_ERROR(ImageToTree(inputs, { { recipe } }, {}), "'curvature', which the graph lacks");
  cascade.features[2] = "bias";
  EXPECT_ERROR(ComputeMergesAndMarginals(), "features[2] must be a unique name");
}
} // namespace itk::segtree

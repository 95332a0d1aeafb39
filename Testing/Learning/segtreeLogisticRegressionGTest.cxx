// SPDX-License-Identifier: Apache-2.0
#include "segtreeLogisticRegression.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
/** The features are 1, x in [100, 104] and a constant. The label is getLabel(x). */
LogisticRegression
MakeRegression(const std::function<double(double)> & getLabel)
{
  constexpr size_t   ExampleCount = 20000;
  Random             random(1);
  Table<float>       features(ExampleCount, 3);
  std::vector<float> positive(ExampleCount);
  std::vector<float> negative(ExampleCount);
  for (size_t example = 0; example < ExampleCount; ++example)
  {
    const double x = 100 + 4 * random.DrawUniform();
    const double weight = 0.5 + random.DrawUniform();
    features.Set(example, std::array{ 1.F, static_cast<float>(x), 7.F }.data());
    positive[example] = static_cast<float>(weight * getLabel(x));
    negative[example] = static_cast<float>(weight * (1 - getLabel(x)));
  }
  return { std::move(features), positive, negative };
}

double
ComputeTrueProbability(double x)
{
  return 1 / (1 + std::exp(-1.5 * (x - 102)));
}
} // namespace

TEST(LogisticRegression, RecoversWeightsWithBiasShiftedByLogAlpha)
{
  LogisticRegression regression = MakeRegression(ComputeTrueProbability);
  for (const double alpha : { 1.0, 20.0, 0.5 })
  {
    const std::vector<float> weights = regression.Fit(alpha, {});
    EXPECT_NEAR(weights[1], 1.5, 0.02);
    EXPECT_NEAR(weights[0] + 102 * weights[1], -std::log(alpha), 0.02);
    EXPECT_EQ(weights[2], 0) << "a constant feature";
  }
}

TEST(LogisticRegression, SeparableLabelsGiveFiniteWeights)
{
  const std::vector<float> weights = MakeRegression([](double x) { return x > 101 ? 1 : 0; }).Fit(1, {});
  EXPECT_LT(std::abs(weights[1]), 1000);
  EXPECT_NEAR(-weights[0] / weights[1], 101, 0.05);
}

TEST(LogisticRegression, IsIndependentOfThreadCount)
{
  EXPECT_EQ(MakeRegression(ComputeTrueProbability).Fit(3, MakeExecution(7)),
            MakeRegression(ComputeTrueProbability).Fit(3, {}));
}
} // namespace itk::segtree

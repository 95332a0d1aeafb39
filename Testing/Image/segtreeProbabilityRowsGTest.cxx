// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestSupport.h"

#include <cmath>

namespace itk::segtree
{
namespace
{
/** The reference for a sparse row: sorts, keeps the first `keptCount` classes and renormalises. */
std::vector<float>
TruncateDistribution(std::vector<float> probabilities, size_t keptCount)
{
  std::vector<size_t> order(probabilities.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](size_t index) { return probabilities[index]; });
  for (size_t rank = keptCount; rank < order.size(); ++rank)
  {
    probabilities[order[rank]] = 0;
  }
  const float total = std::accumulate(probabilities.begin(), probabilities.end(), 0.0F);
  std::ranges::transform(probabilities, probabilities.begin(), [total](float value) { return value / total; });
  return probabilities;
}

std::vector<float>
DrawDistribution(size_t classCount, Random & random)
{
  std::vector<float> weights(classCount);
  std::ranges::generate(weights, [&] { return std::exp(static_cast<float>(random.DrawInteger(100000)) / 8000); });
  return TruncateDistribution(weights, classCount);
}

std::vector<float>
ExpandRow(const ProbabilityRows & rows, size_t row)
{
  std::vector<float> probabilities(rows.GetClassCount());
  rows.ForEachEntry(row, [&](uint32_t index, float probability) { probabilities.at(index) += probability; });
  return probabilities;
}

auto
IsNearRow(const std::vector<float> & expected)
{
  return testing::Pointwise(testing::FloatNear(3e-5F), expected);
}

/** Pairs of a class count and a kept count. */
constexpr std::array<std::pair<size_t, size_t>, 6> RowLayouts{
  { { 2, 1 }, { 3, 3 }, { 5, 4 }, { 117, 4 }, { 256, 16 }, { 300, 300 } }
};
} // namespace

TEST(ProbabilityRows, KeepMostProbableClasses)
{
  Random random(1);
  for (const auto & [classCount, keptCount] : RowLayouts)
  {
    ProbabilityRows rows(2, classCount, keptCount);
    EXPECT_EQ(rows.IsSparse(), keptCount < classCount);
    for (int trial = 0; trial < 50; ++trial)
    {
      const std::vector<float> probabilities = DrawDistribution(classCount, random);
      rows.SetRow(1, probabilities.data());
      rows.CopyRow(0, rows, 1);
      const std::vector<float> stored = ExpandRow(rows, 0);
      ASSERT_THAT(stored, IsNearRow(TruncateDistribution(probabilities, keptCount)));
      EXPECT_TRUE(rows.IsSparse() || stored == probabilities) << "dense rows are exact";
      EXPECT_EQ(rows.GetMostProbable(0).classIndex, std::ranges::max_element(probabilities) - probabilities.begin());
      EXPECT_EQ(rows.GetMostProbable(0).probability, std::ranges::max(stored));
      EXPECT_EQ(rows.GetProbability(0, trial % classCount), stored[trial % classCount]);
    }
  }
}

TEST(ProbabilityRows, WeightedSumMatchesDenseSum)
{
  Random random(2);
  for (const auto & [classCount, keptCount] : RowLayouts)
  {
    ProbabilityRows source(8, classCount, keptCount);
    ProbabilityRows sum(1, classCount, keptCount);
    for (size_t termCount = 1; termCount <= 8; ++termCount)
    {
      const std::vector<float> weights = DrawDistribution(termCount, random);
      std::vector<size_t>      sourceRows;
      std::vector<float>       expected(classCount);
      for (size_t term = 0; term < termCount; ++term)
      {
        source.SetRow(term, DrawDistribution(classCount, random).data());
        sourceRows.push_back(random.DrawInteger(term + 1));
        source.ForEachEntry(sourceRows[term],
                            [&](uint32_t index, float value) { expected[index] += weights[term] * value; });
      }
      sum.SetWeightedSum(0, source, sourceRows.data(), weights.data(), termCount);
      ASSERT_THAT(ExpandRow(sum, 0), IsNearRow(TruncateDistribution(expected, keptCount)));
    }
  }
}

TEST(ProbabilityRows, RemoveClassRenormalizes)
{
  for (const size_t keptCount : { 0, 3 })
  {
    ProbabilityRows rows(1, 5, keptCount);
    rows.SetRow(0, std::array{ 0.1F, 0.0F, 0.6F, 0.0F, 0.3F }.data());
    rows.RemoveClass(0, 1);
    EXPECT_THAT(ExpandRow(rows, 0), IsNearRow({ 0.1F, 0, 0.6F, 0, 0.3F }));
    rows.RemoveClass(0, 2);
    EXPECT_THAT(ExpandRow(rows, 0), IsNearRow({ 0.25, 0, 0, 0, 0.75 }));
    EXPECT_EQ(rows.GetMostProbable(0).classIndex, 4U);
    rows.SetSingleClass(0, 3);
    EXPECT_THAT(ExpandRow(rows, 0), testing::ElementsAre(0, 0, 0, 1, 0));
    rows.RemoveClass(0, 3);
    EXPECT_THAT(ExpandRow(rows, 0), testing::ElementsAre(1, 0, 0, 0, 0));
  }
}

TEST(ProbabilityRows, HandleTiesAndInvalidInput)
{
  ProbabilityRows rows(1, 4, 2);
  rows.SetRow(0, std::array{ 0.1F, 0.3F, 0.3F, 0.3F }.data());
  EXPECT_THAT(ExpandRow(rows, 0), IsNearRow({ 0, 0.5, 0.5, 0 }));
  EXPECT_EQ(rows.GetMostProbable(0).classIndex, 1U);
  rows.SetRow(0, std::array{ NAN, NAN, -1.0F, 0.0F }.data());
  EXPECT_THAT(ExpandRow(rows, 0), testing::ElementsAre(1, 0, 0, 0));
  EXPECT_ERROR(ProbabilityRows(1, 257, 4), "at most 256 classes; got 4 of 257");
  EXPECT_ERROR(ProbabilityRows(1, 100, 17), "keep at most 16");
}
} // namespace itk::segtree

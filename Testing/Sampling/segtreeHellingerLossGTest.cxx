// SPDX-License-Identifier: Apache-2.0
#include "segtreeHellingerLoss.h"
#include "segtreeJoinOrder.h"
#include "segtreeRandomTree.h"
#include "segtreeRegionMeasures.h"
#include "segtreeSampleMeasures.h"
#include "segtreeSampler.h"

#include <utility>

namespace itk::segtree
{
namespace
{
/** Equation 5 by its definition, with label 0 ignored. */
double
ComputeReferenceLoss(const std::vector<ImageView> & truths, const std::function<double(size_t, size_t)> & getMarginal)
{
  std::vector<Labels> labels(truths.size());
  std::ranges::transform(truths, labels.begin(), GetValues<uint32_t>);
  double affinity = 0;
  double pairs = 0;
  for (size_t first = 0; first < labels.front().size(); ++first)
  {
    for (size_t second = 0; second < first; ++second)
    {
      double validCount = 0;
      double joinedCount = 0;
      for (const Labels & truth : labels)
      {
        validCount += static_cast<double>(truth[first] != 0 && truth[second] != 0);
        joinedCount += static_cast<double>(truth[first] != 0 && truth[first] == truth[second]);
      }
      if (const double marginal = getMarginal(first, second); validCount > 0)
      {
        affinity +=
          std::sqrt(marginal * joinedCount / validCount) + std::sqrt((1 - marginal) * (1 - joinedCount / validCount));
        ++pairs;
      }
    }
  }
  return 1 - affinity / pairs;
}

std::vector<Evidence>
ComputeMergeEvidence(const TreeAgreement & agreement)
{
  std::vector<Evidence> evidence(agreement.merges.size());
  std::ranges::transform(agreement.merges, evidence.begin(), Evidence::FromSums);
  return evidence;
}

/** Returns the minimum loss found by a local search over the Bernoulli probabilities. */
double
SearchMinimumLoss(const Tree & tree, const TreeAgreement & agreement, Sampling sampling)
{
  std::vector<double> probabilities(tree.merges.size(), 0.9);
  const auto          computeLoss = [&] {
    Tree trial = tree;
    for (size_t row = 0; row < probabilities.size(); ++row)
    {
      const double first = trial.GetMarginal(tree.merges[row][0]);
      const double second = trial.GetMarginal(tree.merges[row][1]);
      trial.marginals.push_back(probabilities[row] *
                                (sampling == Sampling::BottomUp ? first * second : std::min(first, second)));
    }
    return ComputeHellingerLoss(agreement, trial.marginals);
  };
  Random random(0);
  double best = computeLoss();
  for (int step = 0; step < 3000; ++step)
  {
    double &     probability = probabilities[random.DrawInteger(probabilities.size())];
    const double previous =
      std::exchange(probability, std::clamp(probability + std::pow(2 * random.DrawUniform() - 1, 3), 0.0, 1.0));
    probability = computeLoss() < best ? probability : previous;
    best = computeLoss();
  }
  return best;
}
} // namespace

TEST(HellingerLoss, MatchesWorkedExample)
{
  // Of two annotators, one joins the two pixels.
  const Agreement agreement(
    { 1, 2 }, 2, Refinement({ MakeRowImage({ 1, 1 }), MakeRowImage({ 1, 2 }) }, {}, std::nullopt));
  Tree tree;
  tree.superpixels = std::make_shared<Superpixels>(Superpixels{ MakeGeometry(2), { 1, 2 }, 2, {} });
  tree.merges = { { 0, 1 } };
  const TreeAgreement sums = agreement.SumPairsByMerge(tree);
  EXPECT_DOUBLE_EQ(Evidence::FromSums(sums.merges.at(0)).ComputeOptimalMarginal(), 0.5);
  EXPECT_NEAR(ComputeHellingerLoss(sums, { 1 }), 1 - std::sqrt(0.5), 1e-12);
  EXPECT_NEAR(ComputeOracleLoss(sums), 0, 1e-12);
}

TEST(HellingerLoss, EqualsSumOverPixelPairs)
{
  for (uint64_t seed = 0; seed < 40; ++seed)
  {
    const RandomTree    fixture(seed, 1 + seed % 5, seed % 3 == 0);
    Random              random(seed);
    std::vector<double> marginals(fixture.tree.merges.size());
    std::ranges::generate(marginals, [&] { return random.DrawUniform(); });
    const JoinOrder joinOrder(fixture.tree);
    const auto      getMarginal = [&, &labels = fixture.tree.superpixels->labels](size_t first, size_t second) {
      if (labels[first] == labels[second])
      {
        return 1.0;
      }
      const uint32_t merge = joinOrder(labels[first], labels[second]);
      return merge == JoinOrder::Never ? 0 : marginals[merge];
    };
    const TreeAgreement agreement = fixture.ComputeAgreement().SumPairsByMerge(fixture.tree);
    EXPECT_NEAR(ComputeHellingerLoss(agreement, marginals), ComputeReferenceLoss(fixture.truths, getMarginal), 1e-12)
      << seed;
    EXPECT_LE(ComputeOracleLoss(agreement), ComputeHellingerLoss(agreement, marginals));
  }
}

TEST(HellingerLoss, FittedMarginalsAreRealizableAndOptimal)
{
  for (uint64_t seed = 0; seed < 20; ++seed)
  {
    const RandomTree    fixture(seed, 3);
    const TreeAgreement agreement = fixture.ComputeAgreement().SumPairsByMerge(fixture.tree);
    for (const Sampling sampling : { Sampling::BottomUp, Sampling::TopDown })
    {
      Tree tree = fixture.tree;
      tree.sampling = sampling;
      tree.marginals = FitMarginals(tree, ComputeMergeEvidence(agreement), sampling);
      EXPECT_EQ(GetErrorMessage([&] { VerifyTree(tree); }), "no error");
      EXPECT_LE(ComputeHellingerLoss(agreement, tree.marginals),
                SearchMinimumLoss(fixture.tree, agreement, sampling) + 2e-4)
        << seed;
    }
  }
}

TEST(Agreement, MergeEntropiesEqualVoiChanges)
{
  for (uint64_t seed = 0; seed < 10; ++seed)
  {
    const RandomTree fixture(seed, 3);
    const auto       entropies = fixture.ComputeAgreement().ComputeMergeEntropies(fixture.tree);
    const auto       annotations = ComputeAnnotations(*fixture.tree.superpixels, MakeTruths(fixture.truths), {});
    for (size_t row = 0; row < entropies.size(); ++row)
    {
      const auto   cuts = MeasureCuts(fixture.tree, annotations, { row, row + 1 }).cuts;
      const double change = (2 * entropies[row].withinTruth - entropies[row].added) / std::log(2) / cuts[0].pixelCount;
      EXPECT_NEAR(cuts[0].voi - cuts[1].voi, change, 1e-9);
    }
  }
}

TEST(SampleMeasures, MatchesWorkedExample)
{
  // The VOI is 1 between either split and the single region, and 2 between the two splits.
  const ImageView      singleRegion = MakeRowImage({ 1, 1, 1, 1 });
  const ImageView      halves = MakeRowImage({ 1, 1, 2, 2 });
  const SampleMeasures measures =
    MeasureSamples({ singleRegion, halves }, MakeTruths({ halves, MakeRowImage({ 1, 2, 1, 2 }) }), {});
  EXPECT_DOUBLE_EQ(measures.sampleDiversity, 0.5);
  EXPECT_DOUBLE_EQ(measures.annotatorDiversity, 1);
  EXPECT_DOUBLE_EQ(measures.energyDistance, 2 * 1 - 0.5 - 1);
  EXPECT_DOUBLE_EQ(measures.bestMatchPerSample, 0.5);
  EXPECT_DOUBLE_EQ(measures.bestMatchPerAnnotator, 0.5);
  EXPECT_ERROR(MeasureSamples({}, MakeTruths({ singleRegion }), {}), "no samples");
}

TEST(SampleMeasures, EqualBruteForceForImagesAndForTrees)
{
  for (uint64_t seed = 0; seed < 12; ++seed)
  {
    RandomTree fixture(seed, 3);
    Tree &     tree = fixture.tree;
    tree.sampling = Sampling::TopDown;
    tree.marginals =
      FitMarginals(tree, ComputeMergeEvidence(fixture.ComputeAgreement().SumPairsByMerge(tree)), tree.sampling);
    std::vector<Labels>    sampleLabels(5, Labels(tree.superpixels->labels.size()));
    std::vector<ImageView> samples;
    for (Labels & labels : sampleLabels)
    {
      PaintLabels(tree, Sampler(tree).Draw(0, samples.size()), labels.data(), {});
      samples.push_back(MakeImage(tree.superpixels->geometry, labels));
    }
    const auto computeMeanVoi = [](const std::vector<ImageView> & firstSet, const std::vector<ImageView> & secondSet) {
      double sum = 0;
      for (const ImageView & first : firstSet)
      {
        sum += MeasureRegions(ComputeAnnotations(first, MakeTruths(secondSet), {})).voi;
      }
      return sum / static_cast<double>(firstSet.size());
    };
    const double energy = 2 * computeMeanVoi(samples, fixture.truths) - computeMeanVoi(samples, samples) -
                          computeMeanVoi(fixture.truths, fixture.truths);
    const auto   getJoinedFraction = [&](size_t first, size_t second) {
      return static_cast<double>(std::ranges::count_if(
               sampleLabels, [=](const Labels & labels) { return labels[first] == labels[second]; })) /
             5;
    };

    const SampleMeasures measures = MeasureSamples(samples, MakeTruths(fixture.truths), MakeExecution(3));
    EXPECT_NEAR(measures.energyDistance, energy, 1e-9);
    EXPECT_NEAR(measures.hellinger, ComputeReferenceLoss(fixture.truths, getJoinedFraction), 1e-9);
    EXPECT_NEAR(ScoreSampler(tree, MakeTruths(fixture.truths), 5, {}, {}).measures.energyDistance, energy, 1e-9);
  }
}
} // namespace itk::segtree

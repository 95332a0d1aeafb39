// SPDX-License-Identifier: Apache-2.0
#include "segtreeMarginalTraining.h"

#include "segtreeFormat.h"
#include "segtreeMarginalFeatures.h"
#include "segtreeMarginalSteps.h"
#include "segtreeRandom.h"
#include "segtreeSwapFeatures.h"

#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** The approximate number of examples that are sampled from all cases together. */
constexpr size_t MarginalExampleCount = 100000;

/** The coefficients of an example's two loss terms: for joining its regions, and for separating them. */
using MarginalTarget = Evidence;

struct MarginalExamples
{
  Table<float>                features;
  std::vector<MarginalTarget> targets;
  std::vector<double>         weights;
};

/** Equation 5 weights an example by its number of pixel pairs, so a few merges near the root dominate. The square root
 * gives each scale about the same weight, and does not change the optimal marginal of a pair of regions. */
double
ComputeImportance(double pairCount)
{
  return std::sqrt(pairCount);
}

MarginalTarget
ComputeHellingerTarget(const PairSums & sums)
{
  return { sums.sqrtTogether / sums.pairs, sums.sqrtApart / sums.pairs };
}

/** Keeps about `count` weights by importance sampling and zeroes the rest. The expected sum of the result is 1. */
void
SubsampleWeights(std::vector<double> & weights, size_t count, Random & random)
{
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const double threshold = weights.size() > count ? 1 / static_cast<double>(count) : 0;
  for (double & weight : weights)
  {
    weight = weight > 0 && weight / total > threshold * random.DrawUniform() ? std::max(weight / total, threshold) : 0;
  }
}

MarginalExamples
SampleMergeExamples(const AnnotatedTree & annotated, const MarginalModel & model, size_t count, Random & random)
{
  std::vector<MarginalTarget> targets;
  std::vector<double>         weights;
  if (model.loss == MarginalModel::Loss::Hellinger)
  {
    for (const PairSums & sums : annotated.agreement.SumPairsByMerge(annotated.tree).merges)
    {
      targets.push_back(ComputeHellingerTarget(sums));
      weights.push_back(ComputeImportance(sums.pairs));
    }
  }
  else
  {
    for (const auto [added, withinTruth] : annotated.agreement.ComputeMergeEntropies(annotated.tree))
    {
      targets.push_back({ withinTruth / added, 1 - withinTruth / added });
      weights.push_back(added);
    }
  }
  SubsampleWeights(weights, count, random);

  MergeFeatures    features(annotated.tree, annotated.graph, model, Execution());
  MarginalExamples examples{ { 0, features.GetCount() }, {}, {} };
  features.ForEachBatch(Execution(), [&](const std::vector<uint32_t> & rows, const Table<float> & values) {
    for (size_t index = 0; index < rows.size(); ++index)
    {
      if (weights[rows[index]] > 0)
      {
        examples.features.Resize(examples.targets.size() + 1);
        examples.features.Set(examples.targets.size(), values[index]);
        examples.targets.push_back(targets[rows[index]]);
        examples.weights.push_back(weights[rows[index]]);
      }
    }
  });
  return examples;
}

/** Samples the region pairs that swaps evaluate, preferring swaps with a large bound on their gain. */
MarginalExamples
SampleSwapExamples(const AnnotatedTree & annotated, const MarginalModel & model, size_t count, Random & random)
{
  const SwappableTree                    tree(annotated.tree, annotated.graph);
  const std::vector<SwappableTree::Swap> swaps = tree.ListAllowableSwaps();
  std::vector<double>                    gainBounds(swaps.size());
  std::ranges::transform(swaps, gainBounds.begin(), [&](const auto & swap) { return tree.ComputeGainBound(swap); });
  SubsampleWeights(gainBounds, count, random);

  std::vector<RegionPair> candidates;
  std::vector<double>     weights;
  for (size_t index = 0; index < swaps.size(); ++index)
  {
    if (gainBounds[index] > 0)
    {
      tree.ComputeGain(swaps[index], [&](const auto & first, const auto & second) {
        candidates.push_back({ first, second });
        weights.push_back(gainBounds[index] *
                          ComputeImportance(tree.GetPixelCount(first) * tree.GetPixelCount(second)));
        return Evidence();
      });
    }
  }
  SubsampleWeights(weights, count, random);

  std::vector<Agreement::Histogram> units(SwappableTree::MaximumUnitCount);
  for (size_t leaf = 0; leaf < annotated.tree.GetLeafCount(); ++leaf)
  {
    if (const uint32_t unit = tree.GetLeafUnits()[leaf]; unit != SwappableTree::None)
    {
      Agreement::Add(annotated.agreement.GetHistograms()[leaf + 1], units[unit]);
    }
  }
  const auto computeHistogram = [&](const SwappableTree::Region & region) {
    const SwappableTree::Units members = tree.GetUnits(region);
    Agreement::Histogram       histogram;
    for (size_t unit = 0; unit < members.size(); ++unit)
    {
      if (members[unit])
      {
        Agreement::Add(units[unit], histogram);
      }
    }
    return histogram;
  };

  MarginalExamples        examples;
  std::vector<RegionPair> selected;
  for (size_t index = 0; index < candidates.size(); ++index)
  {
    const auto & [first, second] = candidates[index];
    if (const PairSums sums = weights[index] > 0
                                ? annotated.agreement.SumPairsBetween(computeHistogram(first), computeHistogram(second))
                                : PairSums();
        sums.pairs > 0)
    {
      selected.push_back(candidates[index]);
      examples.targets.push_back(ComputeHellingerTarget(sums));
      examples.weights.push_back(weights[index]);
    }
  }
  examples.features = SwapFeatures(tree, annotated.graph, model.inputs).ComputeFeatures(selected);
  return examples;
}

/** Returns dLoss/dLogit for one example. The energy distance is a squared error, which is replaced by the
 * cross-entropy: that has the same minimum and converges faster. */
float
ComputeLossDerivative(MarginalModel::Loss loss, const MarginalTarget & target, double marginal)
{
  const double sqrtTogether = std::sqrt(marginal);
  const double sqrtApart = std::sqrt(1 - marginal);
  return static_cast<float>(loss == MarginalModel::Loss::Energy
                              ? marginal - target.together
                              : sqrtTogether * sqrtApart * (target.apart * sqrtTogether - target.together * sqrtApart));
}

MultilayerPerceptron
TrainMarginalNetwork(const std::vector<AnnotatedTree> & cases,
                     const MarginalModel &              model,
                     MarginalModel::Loss                loss,
                     decltype(SampleMergeExamples) *    sampleExamples,
                     const Execution &                  execution)
{
  std::vector<MarginalExamples> caseExamples(cases.size());
  execution.WithProgressRange(0, 0.4).ForEach(cases.size(), [&](size_t index) {
    Random random(Random(index).Next());
    caseExamples[index] = sampleExamples(cases[index], model, MarginalExampleCount / cases.size() + 1, random);
  });

  MarginalExamples pooled{ { 0, caseExamples.front().features.GetWidth() }, {}, {} };
  for (const MarginalExamples & examples : caseExamples)
  {
    if (examples.features.GetWidth() != pooled.features.GetWidth())
    {
      ThrowError("the marginals need the same features in every case, but the cases have {} and {}",
                 pooled.features.GetWidth(),
                 examples.features.GetWidth());
    }
    pooled.features.Resize(pooled.targets.size() + examples.targets.size());
    std::copy(examples.features[0], examples.features[examples.targets.size()], pooled.features[pooled.targets.size()]);
    pooled.targets.append_range(examples.targets);
    pooled.weights.append_range(examples.weights);
  }
  if (pooled.targets.empty())
  {
    ThrowError(
      "there is nothing to learn marginals from: no tree joins two labelled superpixels, or none allows a swap");
  }

  PerceptronTraining training{
    model.hiddenWidths, std::clamp<size_t>(pooled.targets.size() / 10, 1000, 4000), model.dropout, pooled.weights, {}
  };
  training.widths.push_back(1);
  training.differentiate = [&](size_t example, float * output) {
    *output = ComputeLossDerivative(loss, pooled.targets[example], ClampProbability(*output));
  };
  return TrainPerceptron(pooled.features, training, execution.WithProgressRange(0.4, 1));
}
} // namespace

void
TrainMarginals(const std::vector<AnnotatedTree> & cases, MarginalModel & model, const Execution & execution)
{
  model.network = TrainMarginalNetwork(
    cases, model, model.loss, SampleMergeExamples, execution.WithProgressRange(0, model.swaps ? 0.5 : 1));
  if (model.swaps)
  {
    model.swaps->network = TrainMarginalNetwork(
      cases, model, MarginalModel::Loss::Hellinger, SampleSwapExamples, execution.WithProgressRange(0.5, 1));
  }
}

void
ChooseSwapCount(const std::vector<AnnotatedTree> & cases, MarginalModel & model, const Execution & execution)
{
  constexpr std::array Counts{ 0U, 1U, 2U, 5U, 10U, 20U, 50U, 100U };
  using Losses = std::array<double, Counts.size()>;
  unsigned int & count = model.swaps.value().count;
  count = Counts.back();

  std::vector<Losses> losses(cases.size());
  std::vector<Losses> oracleLosses(cases.size());
  execution.ForEach(cases.size(), [&](size_t index) {
    const auto & [tree, graph, agreement] = cases[index];
    SwappableTree replayed(tree, graph);
    SwappableTree searched = replayed;
    const auto    swaps = SearchSwaps(searched, graph, model, Execution());
    for (size_t choice = 0, appliedCount = 0; choice < Counts.size(); ++choice)
    {
      for (; appliedCount < std::min<size_t>(Counts[choice], swaps.size()); ++appliedCount)
      {
        replayed.Apply(swaps[appliedCount]);
      }
      Tree swapped = replayed.ToTree();
      EstimateMarginals(swapped, graph, model, Execution());
      const TreeAgreement sums = agreement.SumPairsByMerge(swapped);
      losses[index][choice] = ComputeHellingerLoss(sums, swapped.marginals);
      oracleLosses[index][choice] = ComputeOracleLoss(sums);
    }
  });

  const auto computeMean = [](const std::vector<Losses> & table, size_t choice) {
    const auto add = [=](double sum, const Losses & caseLosses) { return sum + caseLosses[choice]; };
    return std::ranges::fold_left(table, 0.0, add) / static_cast<double>(table.size());
  };
  size_t best = 0;
  for (size_t choice = 0; choice < Counts.size(); ++choice)
  {
    best = computeMean(losses, choice) < computeMean(losses, best) ? choice : best;
    execution.Warn(Format("after {} the Hellinger loss is {:.4f}, and the oracle loss {:.4f}",
                          FormatCount(Counts[choice], "swap"),
                          computeMean(losses, choice),
                          computeMean(oracleLosses, choice)));
  }
  count = Counts[best];
}
} // namespace itk::segtree

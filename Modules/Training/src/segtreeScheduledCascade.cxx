// SPDX-License-Identifier: Apache-2.0
#include "segtreeScheduledCascade.h"

#include "segtreeLogisticRegression.h"
#include "segtreeRandom.h"

#include <algorithm>
#include <cmath>
#include <deque>

namespace itk::segtree
{
namespace
{
using TrainingCases = std::vector<std::unique_ptr<TrainingCase>>;

/** log2(alpha) decreases linearly from FirstLogAlpha to -FirstLogAlpha. */
constexpr double FirstLogAlpha = 7;
/** The number of consecutive stages that share their weights, except for the bias. */
constexpr size_t StagesPerFit = 4;
constexpr size_t ReplayCapacity = 16000;

struct EdgeExamples
{
  std::vector<float> features;
  std::vector<float> positive;
  std::vector<float> negative;
};

/** Samples about `count` labelled edges, half positive and half negative, in proportion to their sample weight.
 * Inverse-probability weights keep the loss unbiased. */
std::vector<EdgeExamples>
SampleExamples(const TrainingCases & cases, double count, uint64_t seed, const Execution & execution)
{
  std::vector<std::vector<float>>    sampleWeights(cases.size());
  std::vector<std::array<double, 3>> totals(cases.size());
  execution.ForEach(cases.size(), [&](size_t index) {
    for (size_t edge = 0; edge < cases[index]->GetEdgeCount(); ++edge)
    {
      const float label = cases[index]->GetLabel(edge);
      if (const float weight =
            sampleWeights[index].emplace_back(std::isnan(label) ? 0 : cases[index]->ComputeSampleWeight(edge));
          weight > 0)
      {
        totals[index] = { totals[index][0] + weight * label,
                          totals[index][1] + weight * (1 - label),
                          totals[index][2] + 1 };
      }
    }
  });
  std::array<double, 3> grandTotal{ 1e-30, 1e-30, 0 };
  for (const auto & total : totals)
  {
    std::transform(grandTotal.begin(), grandTotal.end(), total.begin(), grandTotal.begin(), std::plus<>());
  }

  std::vector<EdgeExamples> samples(cases.size());
  execution.ForEach(cases.size(), [&](size_t index) {
    Random                random(Random(seed + index).Next());
    std::vector<uint32_t> edges;
    for (uint32_t edge = 0; edge < sampleWeights[index].size(); ++edge)
    {
      const double weight = sampleWeights[index][edge];
      const double label = cases[index]->GetLabel(edge);
      const double probability =
        grandTotal[2] <= count
          ? 1
          : std::min(count / 2 * weight * (label / grandTotal[0] + (1 - label) / grandTotal[1]), 1.0);
      if (weight > 0 && random.DrawUniform() < probability)
      {
        edges.push_back(edge);
        samples[index].positive.push_back(static_cast<float>(weight / probability * label));
        samples[index].negative.push_back(static_cast<float>(weight / probability * (1 - label)));
      }
    }
    const PairFeatures & features = cases[index]->GetState().GetFeatures();
    samples[index].features.resize(edges.size() * features.GetCount());
    features.ComputeRows(edges, samples[index].features.data());
  });
  return samples;
}

/** The examples of recent stages, with decaying weights. A late stage on a small data set has too few of its own. */
class ReplayBuffer
{
public:
  explicit ReplayBuffer(size_t featureCount)
    : m_FeatureCount(featureCount)
  {}

  void
  Add(const std::vector<EdgeExamples> & samples)
  {
    constexpr float Decay = 0.7F;
    for (std::vector<float> * const weights : { &m_Examples.positive, &m_Examples.negative })
    {
      std::ranges::for_each(*weights, [](float & weight) { weight *= Decay; });
    }
    m_Counts.push_back(0);
    for (const EdgeExamples & examples : samples)
    {
      m_Counts.back() += examples.positive.size();
      for (const auto member : Members)
      {
        (m_Examples.*member).append_range(examples.*member);
      }
    }
    for (; m_Counts.size() > 1 && m_Examples.positive.size() > ReplayCapacity; m_Counts.pop_front())
    {
      for (const auto member : Members)
      {
        const auto count =
          static_cast<ptrdiff_t>(m_Counts.front() * (member == &EdgeExamples::features ? m_FeatureCount : 1));
        (m_Examples.*member).erase((m_Examples.*member).begin(), (m_Examples.*member).begin() + count);
      }
    }
  }

  /** Fits with the false-merge cost `alpha`, then shifts the bias back to equal costs. Returns zeros if empty. */
  std::vector<float>
  Fit(double alpha, const Execution & execution) const
  {
    if (m_Examples.positive.empty())
    {
      return std::vector<float>(m_FeatureCount);
    }
    Table<float> features(m_Examples.positive.size(), m_FeatureCount);
    std::ranges::copy(m_Examples.features, features[0]);
    std::vector<float> weights =
      LogisticRegression(std::move(features), m_Examples.positive, m_Examples.negative).Fit(alpha, execution);
    weights.front() += static_cast<float>(std::log(alpha));
    return weights;
  }

private:
  static constexpr std::array Members{ &EdgeExamples::features, &EdgeExamples::positive, &EdgeExamples::negative };

  size_t             m_FeatureCount;
  EdgeExamples       m_Examples;
  std::deque<size_t> m_Counts;
};
} // namespace

std::vector<Cascade::Stage>
TrainScheduledStages(const TrainingCases &    cases,
                     const TrainingSettings & settings,
                     const MergeRule &        rule,
                     const Execution &        execution)
{
  const Execution             unreported = execution.WithoutProgress();
  Random                      random(settings.seed);
  ReplayBuffer                buffer(cases.front()->GetState().GetFeatures().GetCount());
  std::vector<float>          weights;
  std::vector<Cascade::Stage> stages;
  while (stages.size() < settings.maximumStages)
  {
    const double progress = (static_cast<double>(stages.size()) + 0.5) / settings.maximumStages;
    const double alpha = std::exp2(FirstLogAlpha * (1 - 2 * progress));
    if (stages.size() % StagesPerFit == 0)
    {
      buffer.Add(SampleExamples(cases, ReplayCapacity * 0.45, random.Next(), unreported));
      weights = buffer.Fit(std::sqrt(alpha), unreported);
    }
    Cascade::Stage & stage = stages.emplace_back(Cascade::Stage{ weights, alpha });
    stage.weights.front() -= static_cast<float>(std::log(alpha));
    unreported.ForEachNested(
      cases.size(), [&](size_t index, const Execution & inner) { cases[index]->RunStage(stage.weights, rule, inner); });
    execution.ReportProgress(progress);
  }
  return stages;
}
} // namespace itk::segtree

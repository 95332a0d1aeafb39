// SPDX-License-Identifier: Apache-2.0
#include "segtreeCascadeTraining.h"

#include "segtreeLogisticRegression.h"
#include "segtreeRandom.h"
#include "segtreeScheduledCascade.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** With fewer cases than this, each is divided into slabs, so that even one volume yields disjoint sets. */
constexpr size_t MinimumPartCount = 20;

/** A stage with more edges than this is fitted to a sample of about this size. */
constexpr double MaximumStageExampleCount = 40000;

/** The search range of log2(alpha) is [-MaximumLogAlpha, MaximumLogAlpha]. */
constexpr double MaximumLogAlpha = 16;

class CascadeTrainer
{
public:
  CascadeTrainer(std::vector<AnnotatedGraph> cases,
                 const TrainingSettings &    settings,
                 Cascade &                   cascade,
                 const Execution &           execution)
    : m_Settings(settings)
    , m_Cascade(cascade)
    , m_Execution(execution.WithoutProgress())
    , m_Random(settings.seed)
    , m_PartsPerCase((MinimumPartCount + cases.size() - 1) / cases.size())
    , m_Cases(cases.size())
  {
    m_Execution.ForEach(cases.size(), [&](size_t index) {
      m_Cases[index] =
        std::make_unique<TrainingCase>(std::move(cases[index]), cascade.channels.has_value(), m_PartsPerCase);
    });
  }

  void
  RunSchedule(const Execution & execution)
  {
    m_Cascade.stages = TrainScheduledStages(m_Cases, m_Settings, m_Cascade.rule, execution);
  }

  /** Averages over the cases with a recall of at least `minimum`. That excludes cases without a true boundary. */
  double
  ComputeMeanRecall(double minimum = 0) const
  {
    double sum = 0;
    double count = 0;
    for (const auto & trainingCase : m_Cases)
    {
      if (const double recall = trainingCase->GetRecall(); recall >= minimum)
      {
        sum += recall;
        ++count;
      }
    }
    return sum / count;
  }

  /** Returns false if the data allows no further stage. */
  bool
  AddStage()
  {
    // In late stages on a small data set, one side of a split may have no true boundary; then the split is redrawn.
    for (int attempt = 0; attempt < 8; ++attempt)
    {
      SplitParts();
      auto regression = MakeRegression();
      if (auto stage = regression ? SearchAlpha(*regression) : std::nullopt)
      {
        m_Execution.ForEachNested(m_Cases.size(), [&](size_t index, const Execution & execution) {
          m_Cases[index]->RunStage(stage->weights, m_Cascade.rule, execution);
        });
        m_Cascade.stages.push_back(std::move(*stage));
        return true;
      }
    }
    return false;
  }

  std::vector<Tree>
  Finish()
  {
    std::vector<Tree> trees(m_Cases.size());
    m_Execution.ForEachNested(m_Cases.size(), [&](size_t index, const Execution & execution) {
      trees[index] = m_Cases[index]->GetState().Finish(m_Cascade, execution);
    });
    return trees;
  }

  void
  RequireBothLabels() const
  {
    bool hasBoundary = false;
    bool hasMerge = false;
    for (const auto & trainingCase : m_Cases)
    {
      for (size_t edge = 0; edge < trainingCase->GetEdgeCount(); ++edge)
      {
        hasBoundary = hasBoundary || trainingCase->GetLabel(edge) < 1;
        hasMerge = hasMerge || trainingCase->GetLabel(edge) > 0;
      }
    }
    if (!hasBoundary)
    {
      ThrowError("there is nothing to learn: no two adjacent superpixels lie in different true regions. Check "
                 "whether each truth has only one region that is not ignored");
    }
    if (!hasMerge)
    {
      ThrowError("there is nothing to learn: no two adjacent superpixels lie in the same true region. The "
                 "superpixels must be finer than the truth");
    }
  }

private:
  /** Randomly assigns each part to the training set or the tuning set. */
  void
  SplitParts()
  {
    const size_t partCount = m_Cases.size() * m_PartsPerCase;
    const auto   trainingPartCount =
      std::clamp<size_t>(std::lround(m_Settings.trainingFraction * static_cast<double>(partCount)), 1, partCount - 1);
    m_IsTuningPart.assign(partCount, 1);
    std::fill_n(m_IsTuningPart.begin(), trainingPartCount, 0);
    m_Random.Shuffle(m_IsTuningPart);
  }

  bool
  IsBelowMinimumRecall(size_t index) const
  {
    return m_Cases[index]->GetRecall() < m_Settings.minimumRecall;
  }

  std::span<const uint8_t>
  GetTuningFlags(size_t index) const
  {
    return { &m_IsTuningPart[index * m_PartsPerCase], m_PartsPerCase };
  }

  /** Calls visit(edge, importance) for each labelled edge of a case that is in the training set. The importance is the
   * edge's weight in the loss at the previous alpha. */
  template <typename TVisitor>
  void
  ForEachTrainingEdge(size_t index, const TVisitor & visit) const
  {
    const TrainingCase & trainingCase = *m_Cases[index];
    const double         alpha = std::exp2(m_LogAlpha);
    for (size_t edge = 0; edge < trainingCase.GetEdgeCount() && !IsBelowMinimumRecall(index); ++edge)
    {
      if (const double label = trainingCase.GetLabel(edge);
          !std::isnan(label) && GetTuningFlags(index)[trainingCase.GetPartIndex(edge)] == 0)
      {
        visit(static_cast<uint32_t>(edge), trainingCase.GetNormalizedContact(edge) * (label + alpha * (1 - label)));
      }
    }
  }

  struct EdgeSample
  {
    std::vector<uint32_t> edges;
    std::vector<float>    weights;
  };

  /** Samples edges in proportion to their importance, with weights that leave the loss of equation 1 unbiased. */
  std::vector<EdgeSample>
  SampleEdges()
  {
    std::vector<std::array<double, 2>> totals(m_Cases.size());
    m_Execution.ForEach(m_Cases.size(), [&](size_t index) {
      std::array<double, 2> total{};
      ForEachTrainingEdge(index, [&](uint32_t, double importance) { total = { total[0] + 1, total[1] + importance }; });
      totals[index] = total;
    });
    double edgeCount = 0;
    double totalImportance = 0;
    for (const auto & [count, importance] : totals)
    {
      edgeCount += count;
      totalImportance += importance;
    }

    const double   rate = edgeCount <= MaximumStageExampleCount ? HUGE_VAL : MaximumStageExampleCount / totalImportance;
    const uint64_t seed = m_Random.Next();
    std::vector<EdgeSample> samples(m_Cases.size());
    m_Execution.ForEach(m_Cases.size(), [&](size_t index) {
      Random random(Random(seed + index).Next());
      ForEachTrainingEdge(index, [&](uint32_t edge, double importance) {
        if (const double probability = std::min(rate * importance, 1.0); random.DrawUniform() < probability)
        {
          samples[index].edges.push_back(edge);
          samples[index].weights.push_back(
            static_cast<float>(m_Cases[index]->GetNormalizedContact(edge) / probability));
        }
      });
    });
    return samples;
  }

  /** Returns the regression on the training set, or nullopt if that lacks positives or negatives. */
  std::optional<LogisticRegression>
  MakeRegression()
  {
    const std::vector<EdgeSample> samples = SampleEdges();
    std::vector<size_t>           offsets;
    std::vector<float>            positive;
    std::vector<float>            negative;
    for (size_t index = 0; index < samples.size(); ++index)
    {
      offsets.push_back(positive.size());
      for (size_t example = 0; example < samples[index].edges.size(); ++example)
      {
        const float label = m_Cases[index]->GetLabel(samples[index].edges[example]);
        positive.push_back(samples[index].weights[example] * label);
        negative.push_back(samples[index].weights[example] * (1 - label));
      }
    }
    const auto isZero = [](float weight) { return weight == 0; };
    if (std::ranges::all_of(positive, isZero) || std::ranges::all_of(negative, isZero))
    {
      return std::nullopt;
    }

    Table<float> features(positive.size(), m_Cases.front()->GetState().GetFeatures().GetCount());
    m_Execution.ForEach(samples.size(), [&](size_t index) {
      m_Cases[index]->GetState().GetFeatures().ComputeRows(samples[index].edges, features[offsets[index]]);
    });
    return LogisticRegression(std::move(features), std::move(positive), std::move(negative));
  }

  struct Trial
  {
    Cascade::Stage stage;
    double         logAlpha{};
    /** The decrease in recall, estimated on the tuning set. NaN if that has no true boundary. */
    double recallDrop{};
    /** The fraction of the tuning cases' regions that the stage would remove. */
    double mergedFraction{};
  };

  Trial
  EvaluateAlpha(LogisticRegression & regression, double logAlpha) const
  {
    const double alpha = m_Settings.search == TrainingSettings::Search::Threshold ? 1 : std::exp2(logAlpha);
    Trial        trial{ { regression.Fit(alpha, m_Execution), alpha }, logAlpha };
    trial.stage.weights.front() -= static_cast<float>(std::log(std::exp2(logAlpha) / alpha));
    std::vector<TrainingCase::BoundaryLoss> losses(m_Cases.size());
    std::vector<double>                     joinCounts(m_Cases.size());
    std::vector<double>                     regionCounts(m_Cases.size());
    m_Execution.ForEachNested(m_Cases.size(), [&](size_t index, const Execution & execution) {
      if (!IsBelowMinimumRecall(index) && std::ranges::contains(GetTuningFlags(index), 1))
      {
        const std::vector<Join> joins =
          m_Cases[index]->GetState().TryStage(trial.stage.weights, m_Cascade.rule, execution);
        losses[index] = m_Cases[index]->MeasureBoundaryLoss(joins, GetTuningFlags(index));
        joinCounts[index] = static_cast<double>(joins.size());
        regionCounts[index] = static_cast<double>(m_Cases[index]->GetState().GetRegionCount());
      }
    });
    TrainingCase::BoundaryLoss totalLoss;
    for (const auto & loss : losses)
    {
      totalLoss = { totalLoss.total + loss.total, totalLoss.lost + loss.lost };
    }
    trial.recallDrop =
      totalLoss.total > 0 ? ComputeMeanRecall(m_Settings.minimumRecall) * totalLoss.lost / totalLoss.total : NAN;
    trial.mergedFraction =
      std::ranges::fold_left(joinCounts, 0.0, std::plus<>()) / std::ranges::fold_left(regionCounts, 0.0, std::plus<>());
    return trial;
  }

  /** Finds the minimum alpha whose recall drop is within the limit, by bracketing from the previous stage's alpha and
   * then bisecting. If every alpha that merges anything exceeds the limit, returns the largest of those.
   *
   * With alpha < 1, a stage merges pairs that it predicts to be separate. On easy data that would lose recall for no
   * gain, so below 1 alpha decreases only until the stage merges SufficientMergedFraction of the regions. */
  std::optional<Cascade::Stage>
  SearchAlpha(LogisticRegression & regression)
  {
    constexpr double     Tolerance = 0.07;
    constexpr double     SufficientMergedFraction = 0.1;
    std::optional<Trial> accepted;
    std::optional<Trial> rejected;
    double               logAlpha = m_LogAlpha;
    for (int iteration = 1; std::abs(logAlpha) <= MaximumLogAlpha; ++iteration)
    {
      Trial trial = EvaluateAlpha(regression, logAlpha);
      if (std::isnan(trial.recallDrop))
      {
        return std::nullopt;
      }
      (trial.recallDrop <= m_Settings.recallDrop ? accepted : rejected) = std::move(trial);

      const double step = std::ldexp(Tolerance, iteration);
      if (!accepted)
      {
        logAlpha += step;
      }
      else if (!rejected && (logAlpha > 0 || accepted->mergedFraction < SufficientMergedFraction))
      {
        logAlpha = logAlpha > 0 ? std::max(logAlpha - step, 0.0) : logAlpha - std::min(step, 1.0);
      }
      else if (rejected && accepted->logAlpha - rejected->logAlpha > 1.01 * Tolerance)
      {
        logAlpha = (accepted->logAlpha + rejected->logAlpha) / 2;
      }
      else
      {
        m_LogAlpha = accepted->logAlpha;
        break;
      }
    }
    const std::optional<Trial> & selected = accepted && accepted->mergedFraction > 0 ? accepted : rejected;
    return selected ? std::optional(selected->stage) : std::nullopt;
  }

  const TrainingSettings &                   m_Settings;
  Cascade &                                  m_Cascade;
  Execution                                  m_Execution;
  Random                                     m_Random;
  size_t                                     m_PartsPerCase;
  std::vector<std::unique_ptr<TrainingCase>> m_Cases;
  std::vector<uint8_t>                       m_IsTuningPart;
  double                                     m_LogAlpha{ 3 };
};
} // namespace

std::vector<Tree>
TrainCascade(std::vector<AnnotatedGraph> cases,
             const TrainingSettings &    settings,
             Cascade &                   cascade,
             const Execution &           execution)
{
  // Below this recall too few edges remain for training, and the last stage completes the tree better.
  constexpr double FinalRecall = 0.2;
  cascade.features = PairFeatures::GetNames(cases.front().graph, cascade.channels.has_value());
  for (const AnnotatedGraph & annotated : cases)
  {
    if (PairFeatures::GetNames(annotated.graph, cascade.channels.has_value()) != cascade.features)
    {
      ThrowError("the ISCRA features require the same channels and class maps in every case");
    }
  }
  CascadeTrainer trainer(std::move(cases), settings, cascade, execution);
  trainer.RequireBothLabels();
  if (settings.search == TrainingSettings::Search::Schedule)
  {
    trainer.RunSchedule(execution);
  }
  while (cascade.stages.size() < settings.maximumStages && trainer.ComputeMeanRecall() > FinalRecall &&
         trainer.AddStage())
  {
    execution.ReportProgress(std::min(std::sqrt((1 - trainer.ComputeMeanRecall()) / (1 - FinalRecall)), 1.0));
  }
  if (cascade.stages.empty())
  {
    ThrowError("insufficient training data: there are too few true boundaries for both a training set and a tuning "
               "set. Add cases or use larger ones");
  }
  return trainer.Finish();
}

std::vector<Tree>
TrainFoldCascade(std::vector<AnnotatedGraph> cases,
                 const TrainingSettings &    settings,
                 Cascade                     cascade,
                 const Execution &           execution)
{
  CascadeTrainer trainer(std::move(cases), settings, cascade, execution);
  trainer.RunSchedule(execution);
  return trainer.Finish();
}
} // namespace itk::segtree

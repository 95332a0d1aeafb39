// SPDX-License-Identifier: Apache-2.0
#include "segtreePixelNetworkTraining.h"
#include "segtreeBlockCache.h"
#include "segtreeCaseTransforms.h"
#include "segtreeFormat.h"
#include "segtreeNetworkPlan.h"
#include "segtreeNormalizedImage.h"
#include "segtreePatchLoss.h"
#include <chrono>
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** Runs the phases of one network's training, each with its own warm-up and decay of the learning rate. */
class PhaseRunner
{
public:
  /** `key` is a hash of the data and the settings. */
  PhaseRunner(const NetworkPlan & plan, uint64_t key, Checkpoint & checkpoint, const Execution & execution)
    : m_Plan(plan)
    , m_Key(key)
    , m_Checkpoint(checkpoint)
    , m_Execution(execution)
    , m_Unreported(execution.WithoutProgress())
  {}

  /** Draws the patches that the following phases score from the cases `indices`. Without any, they keep the last score.
   */
  void
  SetValidationCases(const PixelNetwork & classifier, BlockCache & cache, std::vector<size_t> indices)
  {
    constexpr size_t PatchCount = 24;
    m_ValidationPatches.clear();
    indices.resize(std::min(indices.size(), PatchCount));
    const auto blocks = cache.Load(cache.DivideIntoGroups(indices).front(), 0, m_Unreported);
    for (Random random(0); !blocks.empty() && m_ValidationPatches.size() < PatchCount;)
    {
      m_ValidationPatches.push_back(PatchSampler(classifier, blocks, m_Plan.patchSize).DrawPatch(false, random));
    }
  }

  /** Continues training `classifier` on the cases `indices`, one group of the cache after another. */
  void
  RunPhase(PixelNetwork & classifier, BlockCache & cache, const std::vector<size_t> & indices, size_t stepCount)
  {
    using namespace std::chrono_literals;
    const uint64_t seed = m_PhaseCount++;
    UNetOptimizer  optimizer(classifier.network, m_Plan.patchSize);
    PatchSums      average(classifier.classes.size());
    size_t         step = 0;
    // The state ends with the moving average and the step, which is split so that floats hold it exactly.
    if (const Checkpoint::State * const state = m_Checkpoint.Find(m_Key + seed))
    {
      optimizer.SetState(*state);
      average.values = state->end()[-2];
      step = static_cast<size_t>(state->back().at(0)) << 16 | static_cast<size_t>(state->back().at(1));
    }
    const auto                  groups = cache.DivideIntoGroups(indices);
    size_t                      loadedGroup = SIZE_MAX;
    std::optional<PatchSampler> sampler;
    for (auto nextSave = std::chrono::steady_clock::now() + 10s; step < stepCount;)
    {
      if (const size_t group = step * groups.size() / stepCount; std::exchange(loadedGroup, group) != group)
      {
        const PatchSampler::BlockList blocks = cache.Load(groups[group], seed, m_Unreported);
        if (blocks.empty())
        {
          ThrowError("insufficient training data: one of the folds of the cases has no labelled pixel");
        }
        sampler.emplace(classifier, blocks, m_Plan.patchSize);
      }
      const double progress = static_cast<double>(step) / static_cast<double>(stepCount);
      const double rateScale = m_Plan.rateScale * std::min(static_cast<double>(step + 1) / 20, 1 - progress);
      RunStep(classifier,
              sampler.value(),
              seed << 48 | step,
              static_cast<float>(rateScale),
              optimizer,
              average,
              std::max(1 / static_cast<float>(step + 1), 0.02F));
      if (++step == stepCount || std::chrono::steady_clock::now() > nextSave)
      {
        Checkpoint::State state = optimizer.GetState();
        state.insert(state.end(),
                     { average.values, { static_cast<float>(step >> 16), static_cast<float>(step & UINT16_MAX) } });
        m_Checkpoint.Save(m_Key + seed, std::move(state));
        nextSave = std::chrono::steady_clock::now() + 10s;
      }
      if (constexpr size_t ValidationInterval = 200;
          !m_ValidationPatches.empty() && (step % ValidationInterval == 0 || step == stepCount))
      {
        classifier.network = optimizer.GetNetwork();
        m_ScoreText =
          Format(", validation Dice {:.3f} at step {}",
                 ScorePatches(classifier, m_ValidationPatches, m_Plan.patchSize, m_Unreported).GetMeanDice(),
                 m_CompletedStepCount + step);
      }
      m_Execution.ReportStatus(
        Format("step {}/{}, loss {:.3f}{}",
               m_CompletedStepCount + step,
               m_Plan.stepCount,
               average.values[PatchSums::CrossEntropy] / std::max(average.values[PatchSums::Weight], 1e-20F),
               m_ScoreText));
      m_Execution.ReportProgress(static_cast<double>(m_CompletedStepCount + step) /
                                 static_cast<double>(m_Plan.stepCount));
    }
    m_CompletedStepCount += stepCount;
    classifier.network = optimizer.GetNetwork();
    m_ValidationPatches.clear();
  }

private:
  /** Trains on one batch, and moves `average` towards its sums by the fraction `averageRate`. */
  void
  RunStep(const PixelNetwork & classifier,
          const PatchSampler & sampler,
          uint64_t             seed,
          float                rateScale,
          UNetOptimizer &      optimizer,
          PatchSums &          average,
          float                averageRate) const
  {
    std::array<Patch, UNetOptimizer::BatchSize> patches;
    std::vector<PatchSums>                      sums(patches.size());
    const auto                                  makeInput = [&](size_t index) -> const Table<float> & {
      Random random(Random(seed * patches.size() + index).Next());
      return (patches[index] = sampler.DrawPatch(true, random)).input;
    };
    const auto differentiate = [&](size_t index, Table<float> & logits) {
      sums[index] = ComputeLossGradient(classifier, patches[index], average, m_Plan.diceWeight, logits);
    };
    optimizer.Step({ makeInput, differentiate }, rateScale, m_Unreported);
    average.Blend(PatchSums::ComputeMean(sums), averageRate);
  }

  const NetworkPlan & m_Plan;
  uint64_t            m_Key;
  Checkpoint &        m_Checkpoint;
  Execution           m_Execution;
  Execution           m_Unreported;
  uint64_t            m_PhaseCount{};
  size_t              m_CompletedStepCount{};
  std::vector<Patch>  m_ValidationPatches;
  std::string         m_ScoreText;
};

size_t
CountChannels(const CaseSource & cases, const Recipe & recipe)
{
  const Inputs first = cases.load(0).inputs;
  const size_t channelCount = NormalizedImage(first, recipe, {}).channels.GetLayout().count;
  if (channelCount > PixelNetwork::MaximumChannelCount)
  {
    ThrowError("{} has {} channels; boundaries are learned from at most {}",
               first.image.name,
               channelCount,
               PixelNetwork::MaximumChannelCount);
  }
  return channelCount;
}

BlockCache
MakeCache(const CaseSource &              cases,
          const std::vector<CaseSurvey> & surveys,
          const Recipe &                  recipe,
          const NetworkPlan &             plan)
{
  std::vector<size_t> pixelCounts;
  for (size_t index = 0; index < cases.count; ++index)
  {
    // The parts of a single case share its survey.
    const UNet::Size size = GetResampledSize(surveys[index % surveys.size()], recipe.pixelNetwork.value());
    pixelCounts.push_back(size[0] * size[1] * size[2]);
  }
  return { cases,
           recipe,
           pixelCounts,
           std::ranges::max(surveys, {}, &CaseSurvey::annotatorCount).annotatorCount,
           plan.patchSize };
}

/** Returns the fold in which each part is held out, or `foldCount` for none. A merger of classes has little to learn,
 * so one fold of every fourth case with a structure suffices. Two folds consist of consecutive runs, because
 * consecutive cases may be adjacent sections. */
std::vector<size_t>
AssignFolds(const std::vector<CaseSurvey> & surveys, size_t partCount, size_t foldCount)
{
  std::vector<size_t> folds(partCount);
  for (size_t index = partCount, rank = 0; index-- > 0;)
  {
    if (foldCount == 2)
    {
      folds[index] = index * std::min<size_t>(partCount, 4) / partCount % 2;
    }
    else
    {
      folds[index] = surveys[index % surveys.size()].labelCount >= 2 && rank++ % 4 == 0 ? 0 : 1;
    }
  }
  return folds;
}

std::vector<size_t>
ListIndices(size_t count)
{
  std::vector<size_t> indices(count);
  std::ranges::iota(indices, 0);
  return indices;
}
} // namespace

HeldOutCases
TrainPixelNetwork(Recipe &                    recipe,
                  const CaseSource &          cases,
                  const CaseSource &          validation,
                  const PixelNetworkOptions & options,
                  const Execution &           execution)
{
  PixelNetwork &                classifier = recipe.pixelNetwork.value();
  const std::vector<CaseSurvey> surveys = SurveyCases(cases, classifier, execution.WithProgressRange(0, 0.01));
  if (std::ranges::max(surveys, {}, &CaseSurvey::labelCount).labelCount < 2)
  {
    ThrowError("there is nothing to learn: each truth has only one region that is not ignored");
  }
  NetworkPlan plan = PlanNetwork(surveys, CountChannels(cases, recipe), options.initial, classifier);
  plan.stepCount = std::max<size_t>(options.stepCount.value_or(plan.stepCount), 1);
  const std::string description = FormatModel({ { recipe } });
  uint64_t          key = HashValues(
    plan.stepCount ^ Random(cases.ignore.value_or(INT64_MIN)).Next(), description.data(), description.size());
  std::ranges::for_each(surveys, [&key](const CaseSurvey & survey) { key = HashValues(key, &survey.hash, 1); });
  PhaseRunner runner(plan, key, options.checkpoint, execution.WithProgressRange(0.01, 1));

  const CaseSource          parts = cases.count == 1 ? SplitFirstCase(cases) : cases;
  const size_t              foldCount = classifier.IsAnatomical() ? 1 : 2;
  const std::vector<size_t> folds = AssignFolds(surveys, parts.count, foldCount);
  const auto                foldStepCount = static_cast<size_t>(0.2 * static_cast<double>(plan.stepCount));

  HeldOutCases              heldOut;
  std::vector<size_t>       heldOutIndices;
  std::optional<BlockCache> cache(MakeCache(parts, surveys, recipe, plan));
  for (size_t fold = 0; fold < foldCount; ++fold)
  {
    std::array<std::vector<size_t>, 2> indices;
    for (size_t index = 0; index < parts.count; ++index)
    {
      indices[folds[index] == fold ? 1 : 0].push_back(index);
    }
    PixelNetwork & network = heldOut.networks.emplace_back(classifier);
    if (Random random(fold); options.initial == nullptr)
    {
      network.network.Initialize(random);
    }
    runner.SetValidationCases(classifier, *cache, indices[1]);
    runner.RunPhase(network, *cache, indices[0], foldStepCount);
    heldOutIndices.append_range(indices[1]);
  }
  std::ranges::sort(heldOutIndices);
  heldOut.cases = SelectCases(parts, heldOutIndices);
  std::ranges::transform(
    heldOutIndices, std::back_inserter(heldOut.networkIndices), [&folds](size_t index) { return folds[index]; });

  // The final network continues from the first, on all cases.
  classifier.network = heldOut.networks.front().network;
  if (cases.count == 1 || validation.count > 0)
  {
    if (cache.reset(); validation.count > 0)
    {
      BlockCache validationCache = MakeCache(validation, surveys, recipe, plan);
      runner.SetValidationCases(classifier, validationCache, ListIndices(validation.count));
    }
    cache.emplace(MakeCache(cases, surveys, recipe, plan));
  }
  runner.RunPhase(classifier, *cache, ListIndices(cases.count), plan.stepCount - foldCount * foldStepCount);
  execution.ReportStatus("");
  return heldOut;
}
} // namespace itk::segtree

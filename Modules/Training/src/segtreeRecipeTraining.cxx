// SPDX-License-Identifier: Apache-2.0
#include "segtreeRecipeTraining.h"

#include "segtreeCaseTransforms.h"
#include "segtreeClasses.h"
#include "segtreeFormat.h"
#include "segtreeGraphPipeline.h"
#include "segtreeMarginalTraining.h"
#include "segtreePairFeatures.h"
#include "segtreeParameterNames.h"
#include "segtreePixelNetworkTraining.h"
#include "segtreePrecomputedPredictions.h"
#include "segtreeValidation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace itk::segtree
{
namespace
{
/** The graphs of larger cases are built on a crop. */
constexpr size_t MaximumGraphPixelCount = size_t{ 1 } << 23;

/** Computes a case's graph and annotations. If `network` is not null, it replaces the recipe's pixel network. */
ReducedCase
ReduceCase(const LabeledCase &           labeled,
           std::optional<int64_t>        ignore,
           const Recipe &                recipe,
           const Model &                 model,
           const PixelNetwork *          network,
           const RecipeTrainingOptions & options,
           const Execution &             inner)
{
  PipelineOptions pipelineOptions{ !options.anyChannels };
  if (network != nullptr)
  {
    pipelineOptions.predictPixels = [network](NetworkInput input, const Execution & execution) {
      input.isTrainingCase = true;
      return network->Predict(input, execution);
    };
  }
  const Inputs        inputs = ResolveBoundaries(labeled.inputs, model, inner.WithoutProgress());
  ReducedCase         result;
  Graph &             graph = result.graph = ImageToGraph(inputs, recipe, pipelineOptions, inner);
  const Superpixels & superpixels = *graph.superpixels;
  const Truths        truths(labeled.truths, superpixels.GetView(), ignore, inner);
  result.annotations = ComputeAnnotations(superpixels, truths, inner.WithoutProgress());
  result.agreement = { superpixels.labels, superpixels.count, Refinement(truths.images, truths.mask, truths.ignore) };
  if (options.fillsGaps)
  {
    result.FillGaps();
  }
  result.tree.superpixels = graph.superpixels;
  if (recipe.pixelNetwork && recipe.pixelNetwork->minimumObjectSize)
  {
    result.objects.emplace(result.tree, graph);
  }
  else if (recipe.HasClasses())
  {
    result.classes =
      MeasureClasses(MakeLabelView(result.tree, ComputeMostProbableClasses(result.tree), inner.WithoutProgress()),
                     truths,
                     inner.WithoutProgress());
  }
  graph.ComputeBoundingBoxes();
  result.tree = labeled.inputs.hierarchy ? *labeled.inputs.hierarchy : Tree();
  result.tree.superpixels = graph.superpixels =
    std::make_shared<Superpixels>(Superpixels{ superpixels.geometry, {}, superpixels.count, {} });
  return result;
}

/** Reduces the cases, or if their graphs together would have too many edges, a random subset of them. */
ReducedCases
ReduceCases(const HeldOutCases &          source,
            const Recipe &                recipe,
            const Model &                 model,
            const RecipeTrainingOptions & options,
            const Execution &             execution)
{
  // Training needs about 300 bytes for each edge. With classes, few edges are in doubt.
  const size_t        maximumEdgeCount = recipe.HasClasses() ? 1'500'000 : 6'000'000;
  const CaseSource    cases = CropLargeCases(source.cases, MaximumGraphPixelCount);
  std::vector<size_t> order(cases.count);
  std::ranges::iota(order, 0);
  Random(0).Shuffle(order);

  std::map<size_t, ReducedCase> selected;
  size_t                        edgeCount = 0;
  const size_t batchSize = std::max<size_t>(MaximumGraphPixelCount / cases.casePixelCount, execution.GetWorkerCount());
  for (size_t first = 0; first < order.size() && edgeCount < maximumEdgeCount; first += batchSize)
  {
    const std::vector<size_t> indices(std::from_range, std::span(order).subspan(first) | std::views::take(batchSize));
    ReducedCases              batch(indices.size());
    const auto                getProgress = [&](size_t count) {
      return static_cast<double>(count) / static_cast<double>(order.size());
    };
    SelectCases(cases, indices)
      .ForEach(execution.WithProgressRange(getProgress(first), getProgress(first + indices.size())),
               [&](size_t rank, const LabeledCase & labeled, const Execution & inner) {
                 const PixelNetwork * const network =
                   source.networks.empty() ? nullptr : &source.networks[source.networkIndices[indices[rank]]];
                 batch[rank] = ReduceCase(labeled, cases.ignore, recipe, model, network, options, inner);
               });
    for (size_t rank = 0; rank < batch.size() && edgeCount < maximumEdgeCount; ++rank)
    {
      edgeCount += batch[rank].graph.edges.size();
      selected.emplace(indices[rank], std::move(batch[rank]));
    }
  }
  return { std::from_range, selected | std::views::values | std::views::as_rvalue };
}

void
MakeTrees(ReducedCases & cases, const Recipe & recipe, const Execution & execution)
{
  const size_t count = recipe.merger.GetIf<PrecomputedMerger>() != nullptr ? 0 : cases.size();
  execution.ForEachNested(count, [&](size_t index, const Execution & inner) {
    cases[index].tree = GraphToTree(cases[index].graph, recipe, inner);
  });
}

std::vector<AnnotatedTree>
GetAnnotatedTrees(const ReducedCases & cases)
{
  std::vector<AnnotatedTree> trees;
  for (const ReducedCase & reduced : cases)
  {
    trees.push_back({ reduced.tree, reduced.graph, reduced.agreement });
  }
  return trees;
}

/** Sets the detector's hyperparameter, if it has one, to the candidate with the lowest loss at its own best level. A
 * cascade is not trained yet, so single linkage replaces it for the search. */
void
TuneDetector(Recipe & recipe, const CaseSource & cases, RecipeTrainingOptions options, const Execution & execution)
{
  const auto space = recipe.detector->GetSearchSpace();
  if (!space)
  {
    return;
  }
  options.anyChannels = true;
  std::vector<double> losses;
  for (const double candidate : space->candidates)
  {
    *space->parameter = candidate;
    Recipe trial = recipe;
    trial.merger = recipe.GetCascade() != nullptr ? SingleLinkageMerger() : recipe.merger;
    const Execution step = execution.WithProgressStep(losses.size(), space->candidates.size());
    ReducedCases    reduced = ReduceCases({ cases, {}, {} }, trial, {}, options, step);
    MakeTrees(reduced, trial, execution.WithoutProgress());
    losses.push_back(ChooseLevel(trial, SweepLevels(trial, reduced, execution.WithoutProgress())).normalizedVoi);
  }
  *space->parameter = space->candidates[std::ranges::min_element(losses) - losses.begin()];
  execution.Warn(Format("the best {} is {:g}", space->name, *space->parameter));
}

void
TrainMerger(Recipe & recipe, ReducedCases & cases, bool anyChannels, const Execution & execution)
{
  auto * const merger = recipe.merger.GetIf<CascadeMerger>();
  if (merger == nullptr)
  {
    MakeTrees(cases, recipe, execution);
    return;
  }
  const ChannelLayout channels = cases.front().graph.layout.channels;
  const bool          haveSameChannels =
    std::ranges::all_of(cases, [&](const ReducedCase & reduced) { return reduced.graph.layout.channels == channels; });
  if ((!anyChannels || recipe.features.GetIf<IscraFeatureSet>() != nullptr) && haveSameChannels)
  {
    merger->cascade.channels = channels;
  }
  else if (!anyChannels)
  {
    execution.Warn("the cases differ in their channels, so the model uses no per-channel features");
  }
  std::vector<Tree> trees = TrainCascade({ cases.begin(), cases.end() }, merger->training, merger->cascade, execution);
  for (size_t index = 0; index < cases.size(); ++index)
  {
    cases[index].tree = std::move(trees[index]);
  }
}

TrainingSummary
SummarizeCases(const std::vector<Geometry> & cases)
{
  TrainingSummary summary;
  summary.caseCount = cases.size();
  for (size_t axis = 0; axis < cases.front().dimension; ++axis)
  {
    std::vector<double> sizes;
    std::vector<double> spacings;
    for (const Geometry & geometry : cases)
    {
      sizes.push_back(static_cast<double>(geometry.size[axis]));
      spacings.push_back(geometry.spacing[axis]);
    }
    std::ranges::sort(sizes);
    std::ranges::sort(spacings);
    summary.medianSize.push_back(sizes[cases.size() / 2]);
    summary.medianSpacing.push_back(spacings[cases.size() / 2]);
  }
  return summary;
}

/** Returns nullopt if no case has a class. */
std::optional<double>
ComputeMeanDice(const ReducedCases & cases)
{
  std::vector<ClassMeasures> measures(cases.size());
  std::ranges::transform(cases, measures.begin(), std::mem_fn(&ReducedCase::classes));
  const double dice = GetByKey(SummarizeClasses(measures).values, "dice");
  return std::isnan(dice) ? std::nullopt : std::optional(dice);
}

void
TuneSwaps(MarginalModel & marginals, ReducedCases & cases, const Execution & execution)
{
  ChooseSwapCount(GetAnnotatedTrees(cases), marginals, execution.WithProgressRange(0, 0.8));
  execution.WithProgressRange(0.8, 1).ForEach(cases.size(), [&](size_t index) {
    cases[index].tree = AddMarginals(cases[index].tree, cases[index].graph, marginals, Execution());
  });
}
} // namespace

void
TrainRecipe(Recipe &                      recipe,
            const Model &                 model,
            const CaseSource &            cases,
            const CaseSource &            validation,
            const RecipeTrainingOptions & options,
            const Execution &             overall)
{
  const double       pixelNetworkFraction = recipe.pixelNetwork ? 0.9 : 0;
  const HeldOutCases heldOut =
    recipe.pixelNetwork
      ? TrainPixelNetwork(
          recipe, cases, validation, options.pixelNetwork, overall.WithProgressRange(0, pixelNetworkFraction))
      : HeldOutCases{ cases, {}, {} };
  const Execution execution = overall.WithProgressRange(pixelNetworkFraction, 1);
  TuneDetector(recipe, validation.count > 0 ? validation : cases, options, execution.WithProgressRange(0, 0.1));
  ReducedCases    reduced = ReduceCases(heldOut, recipe, model, options, execution.WithProgressRange(0.1, 0.3));
  TrainingSummary summary = SummarizeCases(options.geometries);
  TrainMerger(recipe, reduced, options.anyChannels, execution.WithProgressRange(0.3, 0.65));

  MarginalModel & marginals = recipe.marginals.value();
  marginals.perChannel = recipe.HasChannelWeights() && marginals.inputs.pairs;
  if (marginals.inputs.pairs)
  {
    marginals.pairFeatures = PairFeatures::GetNames(reduced.front().graph, marginals.perChannel);
  }
  TrainMarginals(GetAnnotatedTrees(reduced), marginals, execution.WithProgressRange(0.65, 0.75));

  if (validation.count > 0)
  {
    reduced = ReduceCases({ validation, {}, {} }, recipe, model, options, execution.WithProgressRange(0.75, 0.85));
    MakeTrees(reduced, recipe, execution.WithoutProgress());
  }
  if (marginals.swaps)
  {
    TuneSwaps(marginals, reduced, execution.WithProgressRange(0.85, 0.95));
  }
  const bool     crossValidates = validation.count == 0 && recipe.IsScheduled() && !marginals.swaps;
  const Measures measures =
    ChooseLevel(recipe,
                crossValidates ? CrossValidate(recipe, reduced, execution.WithProgressRange(0.75, 1))
                               : SweepLevels(recipe, reduced, execution.WithProgressRange(0.95, 1)));
  const std::string objectScore =
    reduced.front().objects
      ? Format(", and an object F1 of {:.3g}", ChooseObjectCut(recipe, reduced, execution.WithoutProgress()))
      : "";

  using Estimate = TrainingSummary::Estimate;
  summary.estimate = validation.count > 0 ? Estimate::Validation : Estimate::Training;
  summary.estimate = crossValidates ? Estimate::CrossValidation : summary.estimate;
  summary.voi = measures.voi;
  summary.covering = measures.covering;
  summary.dice = ComputeMeanDice(reduced);
  recipe.summary = summary;
  const char * const scoreSource = validation.count > 0 ? "on the validation cases," : "on the training cases,";
  execution.Warn(
    Format("{}: {}{}, best level {:.3g}; {} VOI {:.3g} and covering {:.3g}{}",
           recipe.input.GetDescription(),
           FormatCount(cases.count, "case"),
           recipe.GetCascade() == nullptr ? "" : ", " + FormatCount(recipe.GetCascade()->stages.size(), "stage"),
           recipe.bestLevel,
           crossValidates ? "by cross-validation, expect" : scoreSource,
           measures.voi,
           measures.covering,
           summary.dice ? Format(", and a mean Dice of {:.3g} for {}",
                                 *summary.dice,
                                 FormatCount(recipe.pixelNetwork.value().classes.size() - 1, "structure"))
                        : objectScore));
}
} // namespace itk::segtree

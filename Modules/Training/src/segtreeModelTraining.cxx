// SPDX-License-Identifier: Apache-2.0
#include "segtreeModelTraining.h"

#include "segtreeCaseTransforms.h"
#include "segtreeFormat.h"
#include "segtreeGradient.h"
#include "segtreeHistogramGradient.h"
#include "segtreeParameterNames.h"
#include "segtreeProbabilityOfBoundary.h"
#include "segtreeRecipeNetwork.h"
#include "segtreeRecipeTraining.h"
#include "segtreeTrainingTask.h"
#include "segtreeTruthStatistics.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace itk::segtree
{
namespace
{
/** From this ratio of slice spacing to in-plane spacing, slices are treated as thick. */
constexpr double ThickSliceRatio = 3;

struct CaseKind
{
  InputKind       input;
  bool            isRgb{};
  bool            hasHierarchy{};
  bool            isThick{};
  Geometry        geometry;
  TruthStatistics statistics;
};

/** Returns the nearest recipe of `initialModel`, adapted to `kind` and without its weights. */
Recipe
MakeUntrainedRecipe(const Model & initialModel, const CaseKind & kind, const TrainingOptions & options)
{
  const InputKind & input = kind.input;
  Recipe            recipe = initialModel.FindNearestRecipe(input);
  recipe.input = input;
  recipe.normalization.window = options.window ? options.window : recipe.normalization.window;
  if (input.boundariesGiven)
  {
    recipe.detector = PrecomputedDetector();
  }
  else if (!recipe.detector->IsTrainable(kind.hasHierarchy, options.anyChannels))
  {
    GradientDetector gradient;
    gradient.sigmas = GetDefaultSigmas(input.dimension);
    recipe.detector = gradient;
  }
  if (!recipe.detector->IsOriented() && recipe.superpixels.GetIf<OrientedWatershedMethod>() != nullptr)
  {
    recipe.superpixels = WatershedMethod();
  }
  if (kind.hasHierarchy)
  {
    recipe.features = PooledFeatureSet();
    recipe.merger = PrecomputedMerger();
  }
  if (auto * const features = recipe.features.GetIf<IscraFeatureSet>(); features != nullptr && options.context)
  {
    features->settings.context = options.context;
  }
  if (auto * const merger = recipe.merger.GetIf<CascadeMerger>())
  {
    merger->cascade = { merger->cascade.rule, std::nullopt, {}, {}, merger->cascade.lastStageIsAtOne };
  }
  recipe.marginals = recipe.marginals.value_or(MarginalModel());
  recipe.marginals->pairFeatures.clear();
  return recipe;
}

std::vector<CaseKind>
ClassifyCases(CaseSource cases, bool hasBoundaryNetwork, const Execution & execution)
{
  std::vector<CaseKind> kinds(cases.count);
  cases.casePixelCount = cases.count > 0 ? std::max<size_t>(cases.load(0).inputs.image.geometry.GetPixelCount(), 1) : 1;
  cases.ForEach(execution, [&](size_t index, const LabeledCase & labeled, const Execution &) {
    const Inputs & inputs = labeled.inputs;
    const Grid     grid(inputs.image.geometry);
    const bool     isThick =
      grid.axes == 3 && grid.spacing[2] >= ThickSliceRatio * std::max(grid.spacing[0], grid.spacing[1]);
    kinds[index] = { inputs.GetKind(), inputs.image.IsRgb(),  inputs.hierarchy != nullptr,
                     isThick,          inputs.image.geometry, TruthStatistics(labeled, cases.ignore) };
    kinds[index].input.boundariesGiven |= hasBoundaryNetwork;
  });

  // If other cases are in colour, a grey image stored as RGB counts as colour.
  for (CaseKind & kind : kinds)
  {
    const InputKind colorKind{ kind.input.dimension, kind.input.boundariesGiven, true };
    if (kind.isRgb && std::ranges::any_of(kinds, [&](const CaseKind & other) { return other.input == colorKind; }))
    {
      kind.input = colorKind;
    }
  }
  return kinds;
}

/** Returns the cases for which `model` would choose `recipe`. */
CaseSource
SelectRecipeCases(const Recipe &                recipe,
                  const Model &                 model,
                  const CaseSource &            cases,
                  const std::vector<CaseKind> & kinds)
{
  std::vector<size_t> indices;
  for (size_t index = 0; index < kinds.size(); ++index)
  {
    if (kinds[index].hasHierarchy != (recipe.merger.GetIf<PrecomputedMerger>() != nullptr))
    {
      ThrowError("if one case has a hierarchy, or the initial model was trained on precomputed hierarchies, all "
                 "need one, including the validation cases");
    }
    if (&model.FindNearestRecipe(kinds[index].input) == &recipe)
    {
      indices.push_back(index);
    }
  }
  CaseSource selected = SelectCases(cases, indices);
  for (const size_t index : indices)
  {
    selected.casePixelCount = std::max(selected.casePixelCount, kinds[index].geometry.GetPixelCount());
  }
  return selected;
}

std::vector<Geometry>
ListGeometries(std::vector<CaseKind> kinds, const InputKind & input)
{
  std::erase_if(kinds, [&input](const CaseKind & kind) { return kind.input != input; });
  return { std::from_range, kinds | std::views::transform(&CaseKind::geometry) };
}

/** Adapts the superpixels to the outputs of recipe.pixelNetwork, and if `isScheduled` to the slice thickness. */
void
ChooseSuperpixels(Recipe & recipe, bool isScheduled, bool isThick)
{
  if (recipe.pixelNetwork && recipe.pixelNetwork->minimumObjectSize)
  {
    recipe.superpixels = ObjectWatershedMethod();
  }
  else if ((isScheduled && !recipe.detector->IsOriented()) ||
           recipe.superpixels.GetIf<ObjectWatershedMethod>() != nullptr)
  {
    recipe.superpixels = isThick && !recipe.HasClasses() ? SuperpixelStep(SliceWatershedMethod()) : WatershedMethod();
  }
}

/** Returns the pixel network of `initialModel` for `input`. Throws if there is no trained one. */
const PixelNetwork &
GetNetworkToFineTune(const Model & initialModel, const InputKind & input)
{
  const Recipe & recipe = initialModel.FindNearestRecipe(input);
  if (!recipe.pixelNetwork || recipe.pixelNetwork->network.layers.empty())
  {
    ThrowError("the model to fine-tune has no trained pixel network; to reuse only its recipe, {}",
               SelectByInterface("give it as --from", "turn FineTune off", "omit fine_tune"));
  }
  if (recipe.input != input)
  {
    ThrowError(
      "the model to fine-tune is for {}, but the cases are {}", recipe.input.GetDescription(), input.GetDescription());
  }
  return *recipe.pixelNetwork;
}
} // namespace

void
CaseSource::ForEach(const Execution &                                                           execution,
                    const std::function<void(size_t, const LabeledCase &, const Execution &)> & task) const
{
  if (count == 0)
  {
    ThrowError("there are no cases");
  }
  const auto processCase = [&](size_t index, const Execution & inner) {
    const LabeledCase labeled = load(index);
    if (labeled.truths.empty())
    {
      ThrowError("{} has no truth", labeled.inputs.image.name);
    }
    for (const ImageView & truth : labeled.truths)
    {
      RequireSameGrid(labeled.inputs.image, truth);
    }
    task(index, labeled, inner);
  };
  // A case needs some tens of bytes for each pixel.
  const size_t maximumConcurrency = std::max<size_t>((size_t{ 1 } << 25) / casePixelCount, 1);
  const size_t batchSize = maximumConcurrency < execution.GetWorkerCount() ? maximumConcurrency : count;
  for (size_t first = 0; first < count; first += batchSize)
  {
    execution.WithProgressStep(first / batchSize, (count + batchSize - 1) / batchSize)
      .ForEachNested(std::min(batchSize, count - first),
                     [&](size_t index, const Execution & inner) { processCase(first + index, inner); });
  }
}

PixelClassifier
TrainContext(const CaseSource & cases, const Normalization & normalization, const Execution & execution)
{
  PixelClassifier                        classifier{ 4, true, {} };
  std::vector<PixelClassifier::Examples> examples(cases.count);
  cases.ForEach(
    execution.WithProgressRange(0, 0.5), [&](size_t index, const LabeledCase & labeled, const Execution & inner) {
      const ImageView & image = labeled.inputs.image;
      Require2D(Grid(image.geometry), "learning geometric context");
      const Cues cues(image, Mask(labeled.inputs.mask, { image }, inner), normalization, inner.WithoutProgress());
      const Buffer<uint8_t> classes = ReadBins(labeled.truths.front(), 0).bins;
      examples[index] =
        classifier.Sample(GetContextChannels(cues), cues.grid, classes.data(), 300000 / cases.count + 1);
    });
  classifier.Train(examples, execution.WithProgressRange(0.5, 1));
  return classifier;
}

Model
TrainModel(const CaseSource &      cases,
           const Model &           initialModel,
           const TrainingOptions & options,
           const Execution &       execution)
{
  const auto hasContext = [](const Recipe & recipe) { return recipe.features.GetIf<IscraFeatureSet>() != nullptr; };
  if (options.context && std::ranges::none_of(initialModel.recipes, hasContext))
  {
    ThrowError("the initial model has no geometric context to learn; set {} to iscra",
               SelectByInterface("--from", "InitialModel", "initial_model"));
  }
  if (options.stepCount == 0)
  {
    ThrowError("{} is 0; expected at least 1", SelectByInterface("--steps", "NumberOfSteps", "steps"));
  }
  if (options.resumes && options.checkpoint.empty())
  {
    ThrowError("resuming requires {}", SelectByInterface("an output file", "CheckpointFileName", "checkpoint"));
  }
  Model model{ {}, initialModel.boundaryNetwork };
  if (model.boundaryNetwork)
  {
    UpdateNetworkFingerprint(*model.boundaryNetwork, execution);
  }
  const bool                  hasNetwork = model.boundaryNetwork.has_value();
  const std::vector<CaseKind> kinds = ClassifyCases(cases, hasNetwork, execution.WithProgressRange(0, 0.03));
  const auto validationKinds = options.validation.count > 0
                                 ? ClassifyCases(options.validation, hasNetwork, execution.WithoutProgress())
                                 : std::vector<CaseKind>();

  if (const std::string convention = hasNetwork ? cases.load(0).inputs.affinityConvention : ""; !convention.empty())
  {
    model.boundaryNetwork.value().options.affinityConvention = convention;
  }

  TruthStatistics statistics;
  std::ranges::for_each(kinds, [&statistics](const CaseKind & kind) { statistics.Add(kind.statistics); });
  const auto getInitialNetwork = [&](const InputKind & input) {
    return options.fineTunes ? &GetNetworkToFineTune(initialModel, input) : nullptr;
  };
  const Recipe       firstRecipe = MakeUntrainedRecipe(initialModel, kinds.front(), options);
  const TrainingTask task(statistics,
                          cases.ignore,
                          options,
                          getInitialNetwork(kinds.front().input),
                          firstRecipe.detector->UsesPixelNetwork(),
                          execution);
  for (const CaseKind & kind : kinds)
  {
    if (model.recipes.empty() || model.FindNearestRecipe(kind.input).input != kind.input)
    {
      Recipe & recipe = model.recipes.emplace_back(MakeUntrainedRecipe(initialModel, kind, options));
      task.ConfigurePixelNetwork(recipe, kind.isThick, getInitialNetwork(kind.input));
      ChooseSuperpixels(recipe, initialModel.FindNearestRecipe(kind.input).IsScheduled(), kind.isThick);
    }
  }

  Checkpoint checkpoint(options.checkpoint, options.resumes);
  double     progress = 0.03;
  for (Recipe & recipe : model.recipes)
  {
    if (recipe.network)
    {
      UpdateNetworkFingerprint(*recipe.network, execution);
    }
    const RecipeTrainingOptions recipeOptions{ options.anyChannels,
                                               initialModel.FindNearestRecipe(recipe.input).IsScheduled(),
                                               { options.stepCount, getInitialNetwork(recipe.input), checkpoint },
                                               ListGeometries(kinds, recipe.input) };
    const CaseSource            selected = task.PrepareCases(SelectRecipeCases(recipe, model, cases, kinds));
    const double                progressBegin =
      std::exchange(progress, progress + 0.97 * static_cast<double>(selected.count) / static_cast<double>(cases.count));
    TrainRecipe(recipe,
                model,
                selected,
                task.PrepareCases(SelectRecipeCases(recipe, model, options.validation, validationKinds)),
                recipeOptions,
                execution.WithProgressRange(progressBegin, progress));
  }
  return model;
}
} // namespace itk::segtree

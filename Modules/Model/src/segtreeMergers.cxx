// SPDX-License-Identifier: Apache-2.0
#include "segtreeMergers.h"

#include "segtreeLinkage.h"
#include "segtreeNetworksJson.h"
#include "segtreePairFeatures.h"

#include <cfloat>

namespace itk::segtree
{
namespace
{
// Each lists the values of an enumeration, in order.
constexpr std::array MergeModes{ "once_per_stage", "rescore" };
constexpr std::array LevelRules{ "t/(T+1)", "t/T" };
constexpr std::array Searches{ "alpha", "threshold", "schedule" };

std::vector<std::string>
ListKnownFeatures(const Cascade & cascade, const Recipe & recipe)
{
  return PairFeatures::GetNames(cascade.channels ? cascade.channels->count : 0, recipe.HasVisualFeatures());
}

TrainingSettings
ReadTraining(const Field & field)
{
  field.AllowKeys({ "recall_drop", "maximum_stages", "train_share", "seed", "least_recall", "search" });
  return { field["recall_drop"].GetNumber(1e-4, 0.5),
           field["maximum_stages"].GetNumber(1U, 10000U),
           field["train_share"].GetNumber(0.1, 0.9),
           field["seed"].GetNumber<uint64_t>(0, UINT64_MAX),
           field["least_recall"].GetNumber(0.0, 0.9),
           static_cast<TrainingSettings::Search>(field["search"].GetChoiceIndex(Searches)) };
}
} // namespace

void
CascadeMerger::ReadParameters(const Field & field, const Recipe & recipe)
{
  field.AllowKeys({ "method",
                    "mode",
                    "absorption",
                    "levels",
                    "training",
                    "channels",
                    recipe.features.GetName(),
                    "features",
                    "stages" });
  training = ReadTraining(field["training"]);
  cascade.rule = { static_cast<MergeRule::Mode>(field["mode"].GetChoiceIndex(MergeModes)),
                   field["absorption"].GetNumber(0.0, 1.0) };
  cascade.lastStageIsAtOne = field["levels"].GetChoiceIndex(LevelRules) == 1;
  if (const bool color = recipe.input.color; field.HasKey("channels"))
  {
    cascade.channels = ChannelLayout{ field["channels"].GetNumber(color ? 3U : 1U, 65536U), color };
  }

  // The features of the other sets depend on the image, and are checked when the weights are bound to a graph.
  const bool isPooled = recipe.features.GetIf<PooledFeatureSet>() != nullptr;
  cascade.features =
    ReadFeatureNames(field["features"], isPooled ? ListKnownFeatures(cascade, recipe) : std::vector<std::string>());
  for (const Field & element : field["stages"].GetElements())
  {
    element.AllowKeys({ "alpha", "weights" });
    const double           alpha = element["alpha"].GetNumber(0.0, DBL_MAX);
    const Cascade::Stage & stage = cascade.stages.emplace_back(element["weights"].GetWeights(), alpha);
    element["weights"].Require(stage.weights.size() == cascade.features.size(), "one number for each feature");
  }
}

void
CascadeMerger::WriteParameters(Json & json, const Recipe & recipe) const
{
  json["mode"] = MergeModes[static_cast<size_t>(cascade.rule.mode)];
  json["absorption"] = cascade.rule.absorption;
  json["levels"] = LevelRules[cascade.lastStageIsAtOne ? 1 : 0];
  json["training"] = {
    { "recall_drop", training.recallDrop },       { "maximum_stages", training.maximumStages },
    { "train_share", training.trainingFraction }, { "seed", training.seed },
    { "least_recall", training.minimumRecall },   { "search", Searches[static_cast<size_t>(training.search)] }
  };
  if (cascade.channels)
  {
    json["channels"] = cascade.channels->count;
  }
  if (recipe.features.GetIf<PooledFeatureSet>() == nullptr)
  {
    recipe.features->WriteParameters(json[recipe.features.GetName()], recipe);
  }
  json["features"] = cascade.features.empty() ? ListKnownFeatures(cascade, recipe) : cascade.features;
  json["stages"] = Json::array();
  for (const Cascade::Stage & stage : cascade.stages)
  {
    json["stages"].push_back({ { "alpha", RoundToShortest({ static_cast<float>(stage.alpha) }).front() },
                               { "weights", RoundToShortest(stage.weights) } });
  }
}

Tree
CascadeMerger::Merge(Graph graph, const Recipe & recipe, size_t completedStageCount, const Execution & execution) const
{
  // The stages merge only within a class. Otherwise the background may absorb a structure shell by shell.
  const ProbabilityRows & classes = graph.superpixels->classes.values;
  const bool              separatesClasses = recipe.pixelNetwork && !recipe.pixelNetwork->atlas.structures.empty() &&
                                             classes.GetClassCount() > 0 && graph.seeds.empty();
  for (uint32_t region = 0; separatesClasses && region < graph.superpixels->count; ++region)
  {
    graph.seeds.push_back(classes.GetMostProbable(region).classIndex + 1);
  }
  return MergeByCascade(std::move(graph), cascade, execution, completedStageCount, separatesClasses);
}

Tree
MeanBoundaryMerger::Merge(Graph graph, const Recipe & recipe, size_t, const Execution & execution) const
{
  return recipe.detector->MergeByMeanBoundary(graph, execution);
}

Tree
SingleLinkageMerger::Merge(Graph graph, const Recipe &, size_t, const Execution & execution) const
{
  return MergeByLinkage(graph, Linkage::Single, execution);
}

void
PrecomputedMerger::VerifyInputs(const Inputs & inputs) const
{
  if (!inputs.hierarchy)
  {
    ThrowError("the model needs a hierarchy for {}, because it was trained on precomputed hierarchies",
               inputs.image.name);
  }
}

Tree
PrecomputedMerger::Merge(Graph, const Recipe &, size_t, const Execution &) const
{
  ThrowError("the model was trained on precomputed hierarchies, and has no merger");
}
} // namespace itk::segtree

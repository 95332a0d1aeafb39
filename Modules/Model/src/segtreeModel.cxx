// SPDX-License-Identifier: Apache-2.0
#include "segtreeModel.h"

#include "itkMacro.h"
#include "segtreeAffinityConvention.h"
#include "segtreeEmbeddedFiles.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"
#include "segtreeRecipeNetwork.h"

#include <fstream>
#include <mutex>

namespace itk::segtree
{
Recipe::Recipe() = default;
Recipe::Recipe(const Recipe &) = default;
Recipe::Recipe(Recipe &&) noexcept = default;
Recipe &
Recipe::operator=(const Recipe &) = default;
Recipe &
Recipe::operator=(Recipe &&) noexcept = default;
Recipe::~Recipe() = default;

std::string
InputKind::GetDescription() const
{
  return Format("{}D {}images{}", dimension, color ? "colour " : "", boundariesGiven ? " with a boundary map" : "");
}

const Recipe &
Model::FindNearestRecipe(const InputKind & input) const
{
  const auto computeMismatch = [&input](const Recipe & recipe) {
    return std::tuple(recipe.input.boundariesGiven != input.boundariesGiven,
                      recipe.input.dimension != input.dimension,
                      recipe.input.color != input.color);
  };
  return *std::ranges::min_element(recipes, {}, computeMismatch);
}

std::map<int64_t, std::string>
Model::GetClassNames() const
{
  std::map<int64_t, std::string> names;
  for (const Recipe & recipe : recipes)
  {
    if (const auto & network = recipe.pixelNetwork)
    {
      names.merge(ClassProbabilities{ network->classes, network->classNames, {} }.GetNames());
    }
  }
  return names;
}

void
NetworkOptions::Verify() const
{
  if (!output.empty() && !std::ranges::contains(BoundaryOutputNames, output))
  {
    ThrowError("{} is '{}'; expected boundaries, affinities or classes", GetParameterName("network-output"), output);
  }
  if (!input.empty() && input != "unit" && input != "zscore")
  {
    ThrowError("{} is '{}'; expected unit or zscore", GetParameterName("network-input"), input);
  }
  ParseAffinityConvention(affinityConvention);
}

namespace
{
std::shared_ptr<const Model>
FindModel(const std::string & nameOrPath)
{
  std::string names;
  for (const auto & [file, text] : GetEmbeddedFiles())
  {
    if (file == nameOrPath + ".json")
    {
      static std::mutex                                          mutex;
      static std::map<std::string, std::shared_ptr<const Model>> parsed;
      const std::scoped_lock                                     lock(mutex);
      auto &                                                     model = parsed[nameOrPath];
      return model ? model : model = std::make_shared<const Model>(ParseModel(text));
    }
    const std::filesystem::path path = file;
    names += path.extension() == ".json" ? ' ' + path.stem().string() : "";
  }
  if (std::error_code error; !std::filesystem::exists(nameOrPath, error))
  {
    ThrowError("cannot read the model {}: no such file; the embedded models are{}", nameOrPath, names);
  }
  RequireReadableFile(nameOrPath);
  try
  {
    return std::make_shared<const Model>(
      ParseModel((std::ostringstream() << std::ifstream(nameOrPath, std::ios::binary).rdbuf()).str()));
  }
  catch (const ExceptionObject & error)
  {
    ThrowError("cannot read the model {}: {}", nameOrPath, error.GetDescription());
  }
}
} // namespace

std::shared_ptr<const Model>
LoadModel(const std::string & nameOrPath, const std::filesystem::path & network)
{
  if (network.empty())
  {
    return FindModel(nameOrPath);
  }
  RequireReadableFile(network);
  Model model = *FindModel(nameOrPath);
  bool  isUsed = false;
  for (Recipe & recipe : model.recipes)
  {
    if (recipe.network)
    {
      recipe.network->file = std::filesystem::absolute(network);
      isUsed = true;
    }
  }
  if (!isUsed)
  {
    model.boundaryNetwork = model.boundaryNetwork.value_or(NetworkRecipe{ network.stem().string(), {}, {}, {} });
    model.boundaryNetwork->file = std::filesystem::absolute(network);
  }
  return std::make_shared<const Model>(std::move(model));
}

std::shared_ptr<const Model>
ApplyNetworkOptions(std::shared_ptr<const Model> model, const NetworkOptions & options)
{
  if (options.IsDefault())
  {
    return model;
  }
  options.Verify();
  if (model == nullptr || !model->boundaryNetwork)
  {
    ThrowError("{}, {} and {} require a user-supplied boundary network; set {}",
               GetParameterName("network-output"),
               GetParameterName("network-channel"),
               GetParameterName("network-input"),
               GetNetworkParameterName());
  }
  const auto       copy = std::make_shared<Model>(*model);
  NetworkOptions & stored = copy->boundaryNetwork.value().options;
  for (const auto member : { &NetworkOptions::output, &NetworkOptions::input, &NetworkOptions::affinityConvention })
  {
    stored.*member = (options.*member).empty() ? stored.*member : options.*member;
  }
  stored.channel = options.channel ? options.channel : stored.channel;
  return copy;
}

std::shared_ptr<const Model>
MakeUntrainedModel(const std::filesystem::path & network)
{
  Model    model{ { Recipe() } };
  Recipe & recipe = model.recipes.front();
  recipe.detector = LearnedDetector();
  recipe.pixelNetwork.emplace();
  TrainingSettings & training = recipe.merger.GetIf<CascadeMerger>()->training;
  training.search = TrainingSettings::Search::Schedule;
  training.maximumStages = 56;
  if (!network.empty())
  {
    RequireReadableFile(network);
    model.boundaryNetwork = { network.stem().string(), {}, {}, std::filesystem::absolute(network) };
  }
  return std::make_shared<const Model>(std::move(model));
}

void
WriteModel(const Model & model, const std::filesystem::path & path)
{
  const StagedFile file(path);
  file.Write(FormatModel(model));
  file.Commit();
}
} // namespace itk::segtree

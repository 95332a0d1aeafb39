// SPDX-License-Identifier: Apache-2.0
#include "segtreeFormat.h"
#include "segtreeModel.h"
#include "segtreeNetworksJson.h"

#include <cfloat>
#include <ranges>

namespace itk::segtree
{
namespace
{
constexpr const char * FormatName = "segtree-model";
constexpr int          FormatVersion = 2;

/** The pair features that marginals take if the file does not name them: those of the recipe's cascade, or else those
 * of format version 1. This list must not change. */
std::vector<std::string>
GetImpliedPairFeatures(const Recipe & recipe)
{
  if (const Cascade * const cascade = recipe.GetCascade())
  {
    return cascade->features;
  }
  const std::string_view pooled =
    "bias min_log_size max_log_size min_log_outline max_log_outline min_log_outline_strength max_log_outline_strength "
    "min_log_interior_strength max_log_interior_strength min_log_intensity_spread max_log_intensity_spread "
    "min_log_chroma_spread max_log_chroma_spread min_log_lightness max_log_lightness min_log_saturation "
    "max_log_saturation log_strength log_contrast log_chroma_contrast log_intensity_offset log_chroma_offset "
    "log_intensity_histogram log_chroma_histogram log_texture_histogram intensity_histogram chroma_histogram "
    "texture_histogram log_contact log_distance contact_share log_joint_outline separation min_log_size*contact_share "
    "min_log_size*separation min_log_size*log_intensity_histogram min_log_size*log_chroma_histogram "
    "min_log_size*log_texture_histogram log_strength*log_chroma_histogram log_intensity_histogram*log_chroma_histogram "
    "log_texture_histogram*log_chroma_histogram";
  const std::string_view visual =
    " visual_offset log_visual_offset visual_cosine min_log_visual_spread max_log_visual_spread "
    "min_log_size*log_visual_offset log_strength*log_visual_offset strength min_log_size*strength";
  const std::string names = Format("{}{}", pooled, recipe.HasVisualFeatures() ? visual : "");
  return names | std::views::split(' ') | std::ranges::to<std::vector<std::string>>();
}

template <typename TStep>
Json
WriteStep(const TStep & step, const Recipe & recipe)
{
  Json json{ { "method", step.GetName() } };
  step->WriteParameters(json, recipe);
  return json;
}

template <typename TStep>
TStep
ReadStep(const Field & field, const Recipe & recipe)
{
  TStep step(field["method"].GetChoiceIndex(TStep::Names));
  step->ReadParameters(field, recipe);
  return step;
}

Json
WriteSummary(const TrainingSummary & summary)
{
  Json json{ { "cases", summary.caseCount },
             { "median_size", summary.medianSize },
             { "median_spacing", summary.medianSpacing },
             { "estimate", TrainingSummary::EstimateNames[static_cast<size_t>(summary.estimate)] },
             { "voi", summary.voi },
             { "covering", summary.covering } };
  if (summary.dice)
  {
    json["dice"] = *summary.dice;
  }
  return json;
}

TrainingSummary
ReadSummary(const Field & field)
{
  field.AllowKeys({ "cases", "median_size", "median_spacing", "estimate", "voi", "covering", "dice" });
  TrainingSummary summary;
  summary.caseCount = field["cases"].GetNumber<size_t>(1, SIZE_MAX);
  summary.medianSize = field["median_size"].GetNumbers(-DBL_MAX, DBL_MAX);
  summary.medianSpacing = field["median_spacing"].GetNumbers(-DBL_MAX, DBL_MAX);
  summary.estimate =
    static_cast<TrainingSummary::Estimate>(field["estimate"].GetChoiceIndex(TrainingSummary::EstimateNames));
  summary.voi = field["voi"].GetNumber(-DBL_MAX, DBL_MAX);
  summary.covering = field["covering"].GetNumber(-DBL_MAX, DBL_MAX);
  summary.dice = field.HasKey("dice") ? std::optional(field["dice"].GetNumber(-DBL_MAX, DBL_MAX)) : std::nullopt;
  return summary;
}

/** A model is written in the earliest version that holds it, so that earlier releases open it where they can. */
int
GetRequiredVersion(const Model & model)
{
  const bool isTrained = std::ranges::any_of(model.recipes, [](const Recipe & recipe) {
    return recipe.summary || (recipe.pixelNetwork && recipe.pixelNetwork->fingerprint);
  });
  return isTrained || (model.boundaryNetwork && !model.boundaryNetwork->options.IsDefault()) ? 2 : 1;
}

Json
WriteRecipe(const Recipe & recipe)
{
  Json normalization{ { "equalization", recipe.normalization.equalization } };
  if (const auto & window = recipe.normalization.window)
  {
    normalization["window"] = { window->low, window->high };
  }
  Json json{ { "dimension", recipe.input.dimension },
             { "color", recipe.input.color },
             { "best_level", recipe.bestLevel },
             { "normalization", normalization } };
  if (recipe.network)
  {
    json["network"] = WriteNetwork(*recipe.network);
  }
  if (recipe.pixelNetwork)
  {
    json["pixel_network"] = WritePixelNetwork(*recipe.pixelNetwork);
  }
  json["boundaries"] = WriteStep(recipe.detector, recipe);
  json["superpixels"] = WriteStep(recipe.superpixels, recipe);
  json["merger"] = WriteStep(recipe.merger, recipe);
  if (recipe.marginals)
  {
    json["marginals"] = WriteMarginals(*recipe.marginals);
    if (const auto & names = recipe.marginals->pairFeatures; !names.empty() && names != GetImpliedPairFeatures(recipe))
    {
      json["marginals"]["pair_features"] = names;
    }
  }
  if (recipe.summary)
  {
    json["training_summary"] = WriteSummary(*recipe.summary);
  }
  return json;
}

Normalization
ReadNormalization(const Field & field)
{
  field.AllowKeys({ "equalization", "window" });
  Normalization normalization;
  normalization.equalization = field["equalization"].GetNumber(0.0, 1.0);
  if (field.HasKey("window"))
  {
    const std::vector<Field> bounds = field["window"].GetElements();
    field["window"].Require(bounds.size() == 2, "an array of 2 numbers");
    normalization.window = Window{ bounds[0].GetNumber(-DBL_MAX, DBL_MAX), bounds[1].GetNumber(-DBL_MAX, DBL_MAX) };
    normalization.window->Verify();
  }
  return normalization;
}

Recipe
ReadRecipe(const Field & field)
{
  field.AllowKeys({ "dimension",
                    "color",
                    "best_level",
                    "normalization",
                    "network",
                    "pixel_network",
                    "boundaries",
                    "superpixels",
                    "merger",
                    "marginals",
                    "training_summary" });
  Recipe recipe;
  recipe.input.dimension = field["dimension"].GetNumber(2U, 3U);
  recipe.input.color = field["color"].GetBoolean();
  recipe.bestLevel = field["best_level"].GetNumber(0.0, 1.0);
  recipe.normalization = ReadNormalization(field["normalization"]);
  if (field.HasKey("network"))
  {
    recipe.network = ReadNetwork(field["network"]);
  }
  if (field.HasKey("pixel_network"))
  {
    field["pixel_network"].Require(!recipe.network, "absent, because the recipe has a network");
    recipe.pixelNetwork = ReadPixelNetwork(field["pixel_network"]);
  }
  recipe.detector = ReadStep<DetectorStep>(field["boundaries"], recipe);
  recipe.input.boundariesGiven = recipe.detector.GetIf<PrecomputedDetector>() != nullptr;
  recipe.superpixels = ReadStep<SuperpixelStep>(field["superpixels"], recipe);
  for (size_t index = 1; index < FeatureStep::Names.size(); ++index)
  {
    if (const char * const key = FeatureStep::Names[index]; field["merger"].HasKey(key))
    {
      recipe.features = FeatureStep(index);
      recipe.features->ReadParameters(field["merger"][key], recipe);
    }
  }
  recipe.merger = ReadStep<MergerStep>(field["merger"], recipe);
  if (field.HasKey("training_summary"))
  {
    recipe.summary = ReadSummary(field["training_summary"]);
  }
  if (field.HasKey("marginals"))
  {
    MarginalModel & marginals = recipe.marginals.emplace(ReadMarginals(field["marginals"]));
    if (marginals.inputs.pairs)
    {
      marginals.perChannel = recipe.HasChannelWeights();
      marginals.pairFeatures = field["marginals"].HasKey("pair_features")
                                 ? ReadFeatureNames(field["marginals"]["pair_features"], {})
                                 : GetImpliedPairFeatures(recipe);
    }
    field["marginals"]["inputs"].Require(!marginals.inputs.visual || recipe.network,
                                         "an array without \"visual\", because the recipe has no network");
  }
  return recipe;
}
} // namespace

void
Method::ReadParameters(const Field & field, const Recipe &)
{
  field.AllowKeys({ "method" });
}

std::string
FormatModel(const Model & model)
{
  Json recipes = Json::array();
  std::ranges::transform(model.recipes, std::back_inserter(recipes), WriteRecipe);
  Json json{ { "format", FormatName }, { "version", GetRequiredVersion(model) } };
  if (model.boundaryNetwork)
  {
    json["boundary_network"] = WriteNetwork(*model.boundaryNetwork);
  }
  json["recipes"] = std::move(recipes);
  return json.dump(1, '\t', false, Json::error_handler_t::replace) + '\n';
}

Model
ParseModel(std::string_view text)
{
  const Field root(text, "");
  if (!root.HasKey("format") || !root["format"].IsEqual(FormatName))
  {
    ThrowError(R"(not a segtree model; expected "format": "{}")", FormatName);
  }
  if (const auto version = root["version"].GetNumber(1U, UINT32_MAX); version > FormatVersion)
  {
    ThrowError("unsupported format version {}; expected at most {}", version, FormatVersion);
  }
  root.AllowKeys({ "format", "version", "boundary_network", "recipes" });
  Model model;
  if (root.HasKey("boundary_network"))
  {
    model.boundaryNetwork = ReadNetwork(root["boundary_network"]);
  }
  for (const Field & recipe : root["recipes"].GetElements())
  {
    model.recipes.push_back(ReadRecipe(recipe));
  }
  root["recipes"].Require(!model.recipes.empty(), "an array of at least one recipe");
  return model;
}
} // namespace itk::segtree

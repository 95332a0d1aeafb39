// SPDX-License-Identifier: Apache-2.0
#include "segtreeFeatureSets.h"

#include "segtreeNetworksJson.h"
#include "segtreePipelineState.h"

namespace itk::segtree
{
namespace
{
/** In the order of IscraRecipe::Group. */
constexpr std::array FeatureGroups{ "color", "texture", "context", "sift", "shape", "boundary" };

PixelClassifier
ReadClassifier(const Field & field)
{
  field.AllowKeys({ "cell", "position", "layers" });
  PixelClassifier classifier;
  classifier.cellSize = field["cell"].GetNumber(1U, 64U);
  classifier.usesPosition = field["position"].GetBoolean();
  classifier.network = ReadPerceptron(field["layers"]);
  field["layers"].Require(!classifier.network.layers.empty(), "an array of at least one layer");
  return classifier;
}
} // namespace

void
IscraFeatureSet::ReadParameters(const Field & field, const Recipe &)
{
  field.AllowKeys({ "groups", "context" });
  settings = { {}, field.HasKey("context") ? std::optional(ReadClassifier(field["context"])) : std::nullopt };
  for (const Field & group : field["groups"].GetElements())
  {
    settings.uses[group.GetChoiceIndex(FeatureGroups)] = true;
  }
}

void
IscraFeatureSet::WriteParameters(Json & json, const Recipe &) const
{
  json["groups"] = Json::array();
  for (size_t group = 0; group < FeatureGroups.size(); ++group)
  {
    if (settings.uses[group])
    {
      json["groups"].push_back(FeatureGroups[group]);
    }
  }
  if (settings.context)
  {
    json["context"] = { { "cell", settings.context->cellSize },
                        { "position", settings.context->usesPosition },
                        { "layers", WritePerceptron(settings.context->network) } };
  }
}

void
IscraFeatureSet::AddStatistics(Graph & graph, PipelineState & state, const Execution & execution) const
{
  const Tree contours = state.recipe.detector->MergeByMeanBoundary(graph, execution.WithoutProgress());
  AddIscraStatistics(graph, settings, state.GetCues(execution), state.inputs.featureMaps, contours, execution);
}
} // namespace itk::segtree

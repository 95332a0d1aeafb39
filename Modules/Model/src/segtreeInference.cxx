// SPDX-License-Identifier: Apache-2.0
#include "segtreeInference.h"

#include "segtreeDistinctComponents.h"
#include "segtreeFormat.h"
#include "segtreeGraphPipeline.h"
#include "segtreeNetwork.h"
#include "segtreeParameterNames.h"
#include "segtreePrecomputedPredictions.h"
#include "segtreeResampler.h"

namespace itk::segtree
{
namespace
{
const Recipe &
FindRecipeForGraph(const Graph & graph, const Model & model, bool boundariesGiven)
{
  return model.FindNearestRecipe(
    { Grid(graph.superpixels->geometry).GetDimension(), boundariesGiven, graph.layout.channels.hasChroma });
}
} // namespace

InputKind
Inputs::GetKind() const
{
  const bool color =
    image.IsRgb() &&
    CountDistinctComponents(image, Mask(mask, ListValueImages(image, featureMaps, boundaries), Execution())) == 3;
  return { Grid(image.geometry).GetDimension(), HasBoundaries(), color };
}

const char *
Inputs::GetDefaultModelName() const
{
  const bool isPhotograph = GetKind() == InputKind{ 2, false, true } && featureMaps.empty();
  return isPhotograph && Network::IsAvailable() ? "photo" : GenericModelName;
}

const Model &
GetDefaultModel(const Inputs & inputs)
{
  // Embedded models stay cached.
  return *LoadModel(inputs.GetDefaultModelName());
}

Graph
SuperpixelsToGraph(const Inputs & inputs, bool channelsOnEdges, bool boundariesGiven, const Execution & execution)
{
  Recipe recipe;
  recipe.input = inputs.GetKind();
  recipe.detector = PrecomputedDetector();
  using enum BoundaryMap::Scaling;
  return ImageToGraph(inputs, recipe, { channelsOnEdges, boundariesGiven ? Always : IfOutOfRange }, execution);
}

Tree
GraphToTree(Graph graph, const Recipe & recipe, const Execution & execution, size_t completedStageCount)
{
  Tree tree = recipe.merger->Merge(std::move(graph), recipe, completedStageCount, execution);
  tree.bestLevel = recipe.bestLevel;
  if (const auto & classifier = recipe.pixelNetwork; classifier && classifier->minimumObjectSize)
  {
    const Geometry & geometry = tree.superpixels->geometry;
    const Resampler  resampler(*classifier, geometry, { {}, Grid(geometry).size }, "the image", Execution());
    tree.minimumObjectSize = static_cast<uint32_t>(
      std::min<double>(*classifier->minimumObjectSize / resampler.GetPixelRatio(), MaximumPixelCount));
  }
  return tree;
}

Tree
GraphToTree(const Graph & graph, const Model & model, bool boundariesGiven, const Execution & execution)
{
  return GraphToTree(graph, FindRecipeForGraph(graph, model, boundariesGiven), execution);
}

Tree
ComputeMarginals(const Tree &      tree,
                 const Graph &     graph,
                 const Model &     model,
                 bool              boundariesGiven,
                 const Execution & execution)
{
  if (tree.superpixels != graph.superpixels && tree.superpixels->labels != graph.superpixels->labels)
  {
    ThrowError("the tree and the graph have different superpixels");
  }
  return ComputeMarginals(tree, graph, FindRecipeForGraph(graph, model, boundariesGiven), execution);
}

Tree
ComputeMarginals(Tree tree, Graph graph, const Recipe & recipe, const Execution & execution)
{
  if (!recipe.marginals)
  {
    ThrowError("the model has no marginals; use it as the initial model of training to add them");
  }
  if (recipe.GetCascade() != nullptr && recipe.marginals->inputs.level && tree.stages.size() != tree.merges.size())
  {
    ThrowError("the model's marginals require the levels of its cascade. For other hierarchies, train a model on "
               "hierarchies of the same kind, with {}",
               SelectByInterface("'segtree train --hierarchies'", "SetHierarchy", "hierarchies"));
  }
  tree.bestLevel = recipe.bestLevel;
  return AddMarginals(std::move(tree), std::move(graph), *recipe.marginals, execution);
}

Tree
ImageToTree(const Inputs & inputs, const Model & model, const Execution & execution)
{
  const double    networkFraction = model.boundaryNetwork ? 0.7 : 0;
  const Inputs    resolved = ResolveBoundaries(inputs, model, execution.WithProgressRange(0, networkFraction));
  const Execution remaining = execution.WithProgressRange(networkFraction, 1);
  const InputKind kind = resolved.GetKind();
  const Recipe &  recipe = model.FindNearestRecipe(kind);
  const auto &    marginals = recipe.marginals;
  if (resolved.classesRequested && !resolved.probabilities && !recipe.HasClasses())
  {
    ThrowError("the model has no classes or foreground; train one with {} or {}, or supply their probabilities",
               SelectByInterface("--classes", "LearnClasses", "learn_classes"),
               SelectByInterface("--truth-type objects", "SetTruthType(\"objects\")", "truth_type=\"objects\""));
  }
  // Swaps change the tree, so they are applied even if no marginals are requested.
  bool withMarginals = resolved.hierarchy || (marginals && (resolved.marginalsRequested || marginals->swaps));
  if (withMarginals && !resolved.hierarchy && marginals && !marginals->swaps && marginals->inputs.geometry &&
      recipe.input.dimension != kind.dimension)
  {
    remaining.Warn(
      Format("the tree has no marginals: the model's marginals apply only to {}D images", recipe.input.dimension));
    withMarginals = false;
  }

  Graph graph = ImageToGraph(resolved, recipe, { recipe.HasChannelWeights() }, remaining.WithProgressRange(0, 0.5));
  if (recipe.input != kind)
  {
    remaining.Warn(Format("the model was not trained on {}; using its recipe for {}",
                          kind.GetDescription(),
                          recipe.input.GetDescription()));
  }
  if (!withMarginals)
  {
    return GraphToTree(std::move(graph), recipe, remaining.WithProgressRange(0.5, 1));
  }
  Tree tree =
    resolved.hierarchy ? *resolved.hierarchy : GraphToTree(graph, recipe, remaining.WithProgressRange(0.5, 0.8));
  // The graph's superpixels have the class probabilities, which those of a precomputed hierarchy lack.
  tree.superpixels = graph.superpixels;
  return ComputeMarginals(std::move(tree), std::move(graph), recipe, remaining.WithProgressRange(0.8, 1));
}
} // namespace itk::segtree

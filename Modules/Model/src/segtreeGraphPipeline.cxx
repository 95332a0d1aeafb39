// SPDX-License-Identifier: Apache-2.0
#include "segtreeGraphPipeline.h"

#include "segtreeFormat.h"
#include "segtreeGraphBuilder.h"
#include "segtreeImportSuperpixels.h"
#include "segtreeNetworkOutputs.h"
#include "segtreePooledClasses.h"
#include "segtreePrecomputedPredictions.h"
#include "segtreeProbabilityOfBoundary.h"
#include "segtreeSplitSuperpixels.h"

#include <numeric>

namespace itk::segtree
{
namespace
{
/** BuildGraph relies on this order, and a tree file from another program may violate it. */
void
RequireFirstPixelOrder(const Superpixels & superpixels)
{
  uint32_t maximum = 0;
  for (const uint32_t label : superpixels.labels)
  {
    if (label > maximum + 1)
    {
      ThrowError("the superpixels of the hierarchy must be numbered in the order of their first pixels");
    }
    maximum = std::max(maximum, label);
  }
}

/** Returns `inputs`. */
const Inputs &
VerifyInputs(const Inputs & inputs, const Recipe & recipe)
{
  recipe.detector->VerifyInputs(inputs);
  recipe.superpixels->VerifyInputs(inputs);
  recipe.features->VerifyInputs(inputs);
  recipe.merger->VerifyInputs(inputs);
  if (recipe.network && recipe.network->trainingPixelCount)
  {
    Require2D(Grid(inputs.image.geometry), "this model, which is trained on photographs,");
  }
  RequireSameGrid(inputs.image, inputs.superpixels);
  RequireSameGrid(inputs.image, inputs.seeds);
  if (inputs.hierarchy)
  {
    if (inputs.superpixels || inputs.mask || inputs.seeds)
    {
      ThrowError("a hierarchy cannot be combined with superpixels, a mask or seeds, because it defines the superpixels "
                 "and merges");
    }
    RequireSameGrid(inputs.image.geometry, inputs.image.name, inputs.hierarchy->superpixels->geometry, "the hierarchy");
    RequireFirstPixelOrder(*inputs.hierarchy->superpixels);
  }
  return inputs; // NOLINT(bugprone-return-const-ref-from-parameter): the caller's own argument
}

const Detector *
SelectDetector(const Inputs & inputs, const Recipe & recipe)
{
  static const PrecomputedDetector precomputed;
  if (inputs.boundaries)
  {
    return &precomputed;
  }
  // With a precomputed tree, only the pair features of the marginals read the boundary map.
  const bool isUnused = inputs.hierarchy && recipe.marginals && !recipe.marginals->inputs.pairs;
  return isUnused ? nullptr : recipe.detector.operator->();
}
} // namespace

GraphPipeline::GraphPipeline(const Inputs &          inputs,
                             const Recipe &          recipe,
                             const PipelineOptions & options,
                             Execution               execution)
  : m_Inputs(VerifyInputs(inputs, recipe))
  , m_Recipe(recipe)
  , m_Detector(SelectDetector(inputs, recipe))
  , m_Execution(std::move(execution))
  , m_State{ inputs,
             recipe,
             options,
             Grid(inputs.image.geometry),
             { inputs, recipe, GetExecution(Phase::Normalization), options.block } }
{
  if (const Cascade * const cascade = recipe.GetCascade())
  {
    cascade->RequireChannels(m_State.image.channels.GetLayout(), inputs.image.name);
  }
  if (recipe.network)
  {
    m_State.network.emplace(*recipe.network, m_State.image);
  }
}

Execution
GraphPipeline::GetExecution(Phase phase) const
{
  const bool hasCostlyFeatures = m_Recipe.features.GetIf<PooledFeatureSet>() == nullptr ||
                                 (m_Recipe.network && m_Recipe.detector.GetIf<NetworkDetector>() == nullptr);
  // Approximate run times, in the order of Phase.
  const std::array costs{ 0.3, m_Recipe.pixelNetwork ? 10 : 0.0, m_Detector != nullptr ? m_Detector->GetCost() : 0, 0.7,
                          1.0, hasCostlyFeatures ? 5 : 0.0 };
  const auto   sumCosts = [&costs](size_t count) { return std::accumulate(costs.begin(), costs.begin() + count, 0.0); };
  const size_t index = std::to_underlying(phase);
  return m_Execution.WithProgressRange(sumCosts(index) / sumCosts(costs.size()),
                                       sumCosts(index + 1) / sumCosts(costs.size()));
}

ClassProbabilities
GraphPipeline::PredictPixels()
{
  const Execution         execution = GetExecution(Phase::Prediction);
  const NormalizedImage & image = m_State.image;
  ClassProbabilities      classes;
  if (const auto & classifier = m_Recipe.pixelNetwork; classifier && (!m_Inputs.boundaries || m_Recipe.HasClasses()))
  {
    const auto & predict = m_State.options.predictPixels;
    m_State.predictions =
      predict ? predict(image.GetNetworkInput(), execution) : classifier->Predict(image.GetNetworkInput(), execution);
    classes = { classifier->classes, classifier->classNames, {} };
  }
  if (m_Inputs.probabilities)
  {
    m_State.predictions.classes = ReadProbabilityRows(m_Inputs.probabilities, image.mask);
    classes = { std::vector<int64_t>(m_State.predictions.classes.GetClassCount()), {}, {} };
    std::ranges::iota(classes.ids, 0);
  }
  return classes;
}

Superpixels
GraphPipeline::PartitionImage() const
{
  const Execution execution = GetExecution(Phase::Superpixels);
  if (m_Inputs.hierarchy)
  {
    return *m_Inputs.hierarchy->superpixels;
  }
  if (m_Inputs.superpixels && m_State.options.block != nullptr)
  {
    // Connectivity is not local, so the caller splits the labels into components across blocks.
    DenseLabels dense = ReadLabels(m_Inputs.superpixels, m_State.image.mask);
    if (m_State.options.block->hasLines)
    {
      AbsorbWatershedLines(dense, m_State.grid);
    }
    const auto count = static_cast<uint32_t>(dense.ids.values.size());
    return { {}, std::move(dense.labels), count, std::move(dense.ids) };
  }
  if (m_Inputs.superpixels)
  {
    return ImportSuperpixels(m_Inputs.superpixels, m_State.image.mask, execution);
  }
  Superpixels             superpixels = m_Recipe.superpixels->ComputeSuperpixels(m_State, execution);
  const ProbabilityRows & probabilities = m_State.predictions.classes;
  if (probabilities.GetClassCount() == 0 || m_Recipe.superpixels.GetIf<ObjectWatershedMethod>() != nullptr)
  {
    return superpixels;
  }
  if (m_Inputs.probabilities || m_Recipe.pixelNetwork.value().keptClassCount == 0)
  {
    return SplitByClasses(superpixels, probabilities, execution.WithoutProgress());
  }
  // A superpixel needs about 1 kB, so within this limit the graph needs no more memory than the pixels' predictions.
  const size_t maximumCount = std::max(m_State.grid.GetPixelCount() / 64, size_t{ 1 } << 17);
  return SplitByClassesWithLimit(superpixels, probabilities, maximumCount, execution);
}

std::shared_ptr<const Superpixels>
GraphPipeline::ComputeSuperpixels()
{
  const Execution    withoutProgress = m_Execution.WithoutProgress();
  ClassProbabilities classes = PredictPixels();
  m_State.boundaries = m_Detector != nullptr ? m_Detector->ComputeBoundaries(m_State, GetExecution(Phase::Detection))
                                             : BoundaryMap(MakeZeroPlanes(1, m_State.grid.GetPixelCount()));

  std::shared_ptr<const Superpixels> result = m_Inputs.hierarchy ? m_Inputs.hierarchy->superpixels : nullptr;
  if (!result || m_State.predictions.classes.GetClassCount() > 0)
  {
    Superpixels superpixels = PartitionImage();
    superpixels.geometry = m_Inputs.image.geometry;
    if (m_Inputs.seeds)
    {
      m_Seeds = SplitBySeeds(superpixels, m_Inputs.seeds, m_State.boundaries->GetPlane(), withoutProgress);
    }
    classes.values = ComputeSuperpixelMeans(m_State.predictions.classes, superpixels, withoutProgress);
    superpixels.classes = std::move(classes);
    result = std::make_shared<Superpixels>(std::move(superpixels));
  }
  m_State.predictions = {};

  if (m_Detector != nullptr)
  {
    m_Detector->RefineBoundaries(m_State, *result, withoutProgress);
  }
  m_Recipe.superpixels->RefineBoundaries(m_State, *result, withoutProgress);
  return result;
}

Graph
GraphPipeline::ComputeGraph(std::shared_ptr<const Superpixels> superpixels)
{
  Graph           graph = BuildGraph(std::move(superpixels),
                                     m_State.image.channels,
                                     m_State.boundaries.value(),
                                     m_State.options.channelsOnEdges,
                                     GetExecution(Phase::Graph));
  const Execution execution = GetExecution(Phase::Features);
  if (m_Recipe.HasClasses())
  {
    graph.visualSums = ComputeClassSums(graph);
  }
  m_Recipe.features->AddStatistics(graph, m_State, execution);
  if (m_State.network)
  {
    m_State.network->PoolFeatures(graph, execution);
  }
  if (m_Inputs.visualFeatures)
  {
    graph.visualSums = PoolInSuperpixels(m_Inputs.visualFeatures, *graph.superpixels);
  }
  graph.seeds = m_Seeds;
  return graph;
}

Graph
ImageToGraph(const Inputs & inputs, const Recipe & recipe, const PipelineOptions & options, const Execution & execution)
{
  GraphPipeline pipeline(inputs, recipe, options, execution);
  return pipeline.ComputeGraph(pipeline.ComputeSuperpixels());
}

std::optional<Halo>
ComputeHalo(const Recipe & recipe, const Grid & grid, bool boundariesGiven)
{
  if (recipe.HasVisualFeatures() || (recipe.marginals && recipe.marginals->swaps))
  {
    return std::nullopt;
  }
  Halo sum;
  for (const std::optional<Halo> & halo : { boundariesGiven ? Halo() : recipe.detector->GetHalo(recipe, grid),
                                            recipe.superpixels->GetHalo(recipe, grid),
                                            recipe.features->GetHalo(recipe, grid),
                                            recipe.merger->GetHalo(recipe, grid) })
  {
    if (!halo)
    {
      return std::nullopt;
    }
    for (size_t axis = 0; axis < 3; ++axis)
    {
      sum.radius[axis] += halo.value().radius[axis];
      sum.alignment[axis] = std::lcm(sum.alignment[axis], halo.value().alignment[axis]);
    }
  }
  return sum;
}
} // namespace itk::segtree

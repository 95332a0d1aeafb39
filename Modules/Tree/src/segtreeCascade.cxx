// SPDX-License-Identifier: Apache-2.0
#include "segtreeCascade.h"

#include "segtreeAgglomeration.h"
#include "segtreeDisjointSets.h"
#include "segtreeFormat.h"

namespace itk::segtree
{
void
Cascade::RequireChannels(const ChannelLayout & actual, const std::string & imageName) const
{
  if (channels && *channels != actual)
  {
    ThrowError("the model needs {}, but {}{}{}",
               channels->GetDescription(),
               imageName,
               actual.hasChroma ? " is " : " has ",
               actual.GetDescription());
  }
}

namespace
{
/** Returns `cascade` with its weights in the order of the graph's features, and 0 for those that it does not name. */
Cascade
BindWeights(const Cascade & cascade, const Graph & graph)
{
  if (cascade.stages.empty())
  {
    ThrowError("the cascade has no stages; train it first");
  }
  cascade.RequireChannels(graph.layout.channels, "the graph");
  const std::vector<size_t> columns = PairFeatures::FindColumns(graph, cascade.channels.has_value(), cascade.features);
  Cascade                   bound = cascade;
  bound.features = PairFeatures::GetNames(graph, cascade.channels.has_value());
  for (Cascade::Stage & stage : bound.stages)
  {
    const std::vector<float> weights = std::exchange(stage.weights, std::vector<float>(bound.features.size()));
    for (size_t index = 0; index < weights.size(); ++index)
    {
      stage.weights[columns.at(index)] = weights[index];
    }
  }
  return bound;
}
} // namespace

Tree
MergeByCascade(Graph             graph,
               const Cascade &   cascade,
               const Execution & execution,
               size_t            completedStageCount,
               bool              joinsSeeds)
{
  const Cascade   bound = BindWeights(cascade, graph);
  const Execution withoutProgress = execution.WithoutProgress();
  const auto      edgeCount = static_cast<double>(graph.edges.size());
  Agglomeration   agglomeration(std::move(graph), bound.channels.has_value(), execution.WithProgressRange(0, 0.1));
  for (size_t stage = 0; stage < bound.stages.size(); ++stage)
  {
    if (stage < completedStageCount)
    {
      agglomeration.SkipStage();
      continue;
    }
    agglomeration.RunStage(bound.stages[stage].weights, bound.rule, withoutProgress);
    execution.ReportProgress(1 - 0.9 * static_cast<double>(agglomeration.GetGraph().edges.size()) / (edgeCount + 1));
  }
  if (joinsSeeds)
  {
    agglomeration.ClearSeeds();
  }
  return agglomeration.Finish(bound, execution.WithProgressRange(1, 1));
}

std::vector<uint32_t>
ComputeLabelsAfterStages(Graph graph, const Cascade & cascade, size_t stageCount, const Execution & execution)
{
  const Cascade   bound = BindWeights(cascade, graph);
  const uint32_t  leafCount = graph.superpixels->count;
  const Execution withoutProgress = execution.WithoutProgress();
  Agglomeration   agglomeration(std::move(graph), bound.channels.has_value(), withoutProgress);
  for (size_t stage = 0; stage < stageCount; ++stage)
  {
    agglomeration.RunStage(bound.stages.at(stage).weights, bound.rule, withoutProgress);
    execution.ReportProgress(static_cast<double>(stage + 1) / static_cast<double>(stageCount));
  }
  std::vector<uint32_t> parents(agglomeration.GetParents(), agglomeration.GetParents() + leafCount);
  std::vector<uint32_t> labels{ 0 };
  for (uint32_t region = 0; region < leafCount; ++region)
  {
    labels.push_back(FindRoot(parents.data(), region) + 1);
  }
  return labels;
}
} // namespace itk::segtree

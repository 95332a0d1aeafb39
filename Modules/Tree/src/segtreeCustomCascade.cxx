// SPDX-License-Identifier: Apache-2.0
#include "segtreeCustomCascade.h"

#include "segtreeAgglomeration.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
Buffer<float>
CallScorer(const EdgeScorer &    scorer,
           const Agglomeration & agglomeration,
           unsigned int          stage,
           const Execution &     execution)
{
  constexpr size_t     BatchSize = 65536;
  const PairFeatures & features = agglomeration.GetFeatures();
  Buffer<float>        scores(agglomeration.GetGraph().edges.size(), NAN);
  Table<float>         rows(std::min(BatchSize, scores.size()), features.GetCount());
  for (size_t first = 0; first < scores.size(); first += BatchSize)
  {
    const size_t edgeCount = std::min(BatchSize, scores.size() - first);
    execution.ForEachRange(edgeCount, 1024, [&](size_t begin, size_t end) {
      std::vector<uint32_t> edges(end - begin);
      std::ranges::iota(edges, static_cast<uint32_t>(first + begin));
      features.ComputeRows(edges, rows[begin]);
    });
    scorer.GetFunction()({ stage, edgeCount, features.GetCount(), rows[0] }, &scores[first]);
  }
  for (float & score : scores)
  {
    if (std::isnan(score))
    {
      ThrowError("the scorer gave NaN or no score for an edge at stage {}", stage);
    }
    // The sweeps that finish the tree need a finite threshold below the lowest score.
    score = std::max(score, -1e38F);
  }
  return scores;
}
} // namespace

Tree
MergeByScorer(const Graph & graph, const EdgeScorer & scorer, unsigned int stageCount, const Execution & execution)
{
  constexpr unsigned int MaximumStageCount = 10000;
  if (!scorer.GetFunction())
  {
    ThrowError("the scorer has no function");
  }
  if (stageCount < 1 || stageCount > MaximumStageCount)
  {
    ThrowError("{} is {}; expected 1 to {}", GetParameterName("number-of-stages"), stageCount, MaximumStageCount);
  }
  const Execution withoutProgress = execution.WithoutProgress();
  Cascade         cascade;
  cascade.stages.resize(stageCount);
  Agglomeration agglomeration(graph, graph.layout.channelsOnEdges, withoutProgress);
  for (unsigned int stage = 1; stage <= stageCount; ++stage)
  {
    agglomeration.RunSweep(
      CallScorer(scorer, agglomeration, stage, withoutProgress), cascade.rule.absorption, withoutProgress);
    execution.ReportProgress(cascade.GetStageLevel(stage));
  }
  return agglomeration.Finish(
    cascade,
    [&] { return CallScorer(scorer, agglomeration, stageCount, withoutProgress); },
    execution.WithProgressRange(1, 1));
}
} // namespace itk::segtree

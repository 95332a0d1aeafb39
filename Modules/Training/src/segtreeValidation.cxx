// SPDX-License-Identifier: Apache-2.0
#include "segtreeValidation.h"

#include "segtreeCut.h"
#include "segtreeObjectMeasures.h"
#include "segtreeRegionMeasures.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace itk::segtree
{
namespace
{
constexpr size_t FoldCount = 3;

std::vector<double>
GetCandidateLevels(const Recipe & recipe)
{
  const Cascade * const cascade = recipe.GetCascade();
  const bool            hasStages = cascade != nullptr && !(recipe.marginals && recipe.marginals->swaps);
  std::vector<double>   levels(hasStages ? cascade->stages.size() + 1 : 200);
  for (size_t step = 0; step < levels.size(); ++step)
  {
    levels[step] =
      hasStages ? cascade->GetStageLevel(step) : static_cast<double>(step) / static_cast<double>(levels.size());
  }
  return levels;
}

Sweep
MeasureLevels(const Tree & tree, const std::vector<Annotation> & annotations, const std::vector<double> & levels)
{
  std::vector<size_t> mergeCounts(levels.size());
  std::ranges::transform(levels, mergeCounts.begin(), [&](double level) {
    return CountMergesBelow(tree, { Cut::By::Level, level }, Execution());
  });
  return MeasureCuts(tree, annotations, mergeCounts).cuts;
}

/** Assigns each superpixel to a slab along the longest axis, with equally many labelled superpixels in each. */
std::vector<uint8_t>
AssignSlabs(const AnnotatedGraph & annotated)
{
  const Graph &                              graph = annotated.graph;
  const Grid                                 grid(graph.superpixels->geometry);
  const size_t                               axis = std::ranges::max_element(grid.size) - grid.size.begin();
  std::vector<std::pair<uint64_t, uint32_t>> coordinates;
  for (const Annotation & annotation : annotated.annotations)
  {
    annotation.table.ForEachResultRegion([&](const Overlap * first, const Overlap *) {
      const uint64_t * const sums = graph.regionSums[first->result];
      coordinates.emplace_back(sums[RegionSum::Position + axis] / sums[RegionSum::PixelCount], first->result);
    });
  }
  std::ranges::sort(coordinates);
  std::vector<uint8_t> slabs(graph.superpixels->count);
  for (size_t rank = 0; rank < coordinates.size(); ++rank)
  {
    slabs[coordinates[rank].second] = static_cast<uint8_t>(rank * FoldCount / coordinates.size());
  }
  return slabs;
}

/** Returns `annotations` restricted to the superpixels outside `fold`. */
std::vector<Annotation>
ExcludeFold(const std::vector<Annotation> & annotations, const std::vector<uint8_t> & folds, size_t fold)
{
  std::vector<Annotation> restricted;
  for (const Annotation & annotation : annotations)
  {
    std::vector<Overlap> overlaps;
    std::ranges::copy_if(annotation.table.GetOverlaps(), std::back_inserter(overlaps), [&](const Overlap & overlap) {
      return folds[overlap.result] != fold;
    });
    if (!overlaps.empty())
    {
      restricted.push_back({ OverlapTable(overlaps), std::nullopt });
    }
  }
  return restricted;
}

/** Returns the middle of the stages within 5% of the minimum smoothed loss, because the raw minimum is noisy. */
size_t
ChooseRobustStage(const std::vector<double> & rawLosses)
{
  constexpr ptrdiff_t Radius = 3;
  const auto          last = static_cast<ptrdiff_t>(rawLosses.size() - 1);
  std::vector<double> losses(rawLosses.size());
  for (ptrdiff_t stage = 0; stage <= last; ++stage)
  {
    for (ptrdiff_t offset = -Radius; offset <= Radius; ++offset)
    {
      losses[stage] +=
        static_cast<double>(Radius + 1 - std::abs(offset)) * rawLosses[std::clamp<ptrdiff_t>(stage + offset, 0, last)];
    }
  }
  const auto minimum = std::ranges::min_element(losses);
  const auto isNearMinimum = [&minimum](double loss) { return loss <= 1.05 * *minimum; };
  const auto earliest = std::find_if(losses.begin(), minimum, isNearMinimum);
  return (earliest - losses.begin()) + (std::find_if_not(minimum, losses.end(), isNearMinimum) - earliest) / 2;
}
} // namespace

std::vector<Sweep>
SweepLevels(const Recipe & recipe, const ReducedCases & cases, const Execution & execution)
{
  std::vector<Sweep> sweeps(cases.size());
  execution.ForEach(cases.size(), [&, levels = GetCandidateLevels(recipe)](size_t index) {
    sweeps[index] = MeasureLevels(cases[index].tree, cases[index].annotations, levels);
  });
  return sweeps;
}

std::vector<Sweep>
CrossValidate(const Recipe & recipe, const ReducedCases & cases, const Execution & execution)
{
  std::vector<std::vector<uint8_t>> folds;
  for (const ReducedCase & reduced : cases)
  {
    const auto caseFold = static_cast<uint8_t>(folds.size() * FoldCount / cases.size());
    folds.push_back(cases.size() < FoldCount ? AssignSlabs(reduced)
                                             : std::vector(reduced.graph.superpixels->count, caseFold));
  }
  const CascadeMerger & merger = *recipe.merger.GetIf<CascadeMerger>();
  std::vector<Sweep>    sweeps;
  for (size_t fold = 0; fold < FoldCount; ++fold)
  {
    std::vector<AnnotatedGraph> trainingCases;
    for (const ReducedCase & reduced : cases)
    {
      trainingCases.push_back({ reduced.graph, ExcludeFold(reduced.annotations, folds[trainingCases.size()], fold) });
    }
    const std::vector<Tree> trees = TrainFoldCascade(
      std::move(trainingCases), merger.training, merger.cascade, execution.WithProgressStep(fold, FoldCount));
    sweeps.resize(sweeps.size() + cases.size());
    execution.WithoutProgress().ForEach(cases.size(), [&, levels = GetCandidateLevels(recipe)](size_t index) {
      // Scores the entire case: a slab alone would not show whether the regions that cross it are split.
      if (std::ranges::contains(folds[index], fold))
      {
        sweeps[fold * cases.size() + index] = MeasureLevels(trees[index], cases[index].annotations, levels);
      }
    });
  }
  std::erase_if(sweeps, std::mem_fn(&Sweep::empty));
  return sweeps;
}

Measures
ChooseLevel(Recipe & recipe, const std::vector<Sweep> & sweeps)
{
  const Sweep  pooled = PoolSweeps(sweeps);
  const size_t best =
    recipe.IsScheduled()
      ? ChooseRobustStage({ std::from_range, pooled | std::views::transform(&Measures::normalizedVoi) })
      : FindBestScale(pooled, &Measures::normalizedVoi, Preference::Lower);
  recipe.bestLevel = GetCandidateLevels(recipe)[best];
  return pooled[best];
}

double
ChooseObjectCut(Recipe & recipe, const ReducedCases & cases, const Execution & execution)
{
  std::vector<uint64_t> sizes{ 1 };
  for (const ReducedCase & reduced : cases)
  {
    sizes.append_range(reduced.annotations.front().table.GetTruthSizes());
  }
  std::ranges::sort(sizes);
  const std::vector<double> levels = GetCandidateLevels(recipe);
  double                    bestScore = -1;
  for (const double fraction : { 0.02, 0.05, 0.1, 0.2, 0.3 })
  {
    const auto          minimumSize = static_cast<uint32_t>(fraction * static_cast<double>(sizes[sizes.size() / 2]));
    std::vector<double> losses(levels.size());
    execution.ForEach(levels.size(), [&](size_t index) {
      ObjectCounts counts;
      for (const ReducedCase & reduced : cases)
      {
        const Partition regions = ComputePartitionAfter(
          reduced.tree, CountMergesBelow(reduced.tree, { Cut::By::Level, levels[index] }, Execution()));
        counts += CountObjectMatches(reduced.annotations, reduced.objects.value().FindObjects(regions, minimumSize));
      }
      losses[index] = std::isnan(counts.GetF1()) ? 1 : 1 - counts.GetF1();
    });
    // A larger size must gain clearly, because it discards the small objects of new images.
    if (const size_t best = ChooseRobustStage(losses); 1 - losses[best] > bestScore + 0.01)
    {
      bestScore = 1 - losses[best];
      recipe.bestLevel = levels[best];
      recipe.pixelNetwork.value().minimumObjectSize = minimumSize;
    }
  }
  return bestScore;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeClassMeasures.h"

#include "segtreeFormat.h"
#include "segtreeLabelRuns.h"
#include "segtreeRegionSizes.h"
#include "segtreeSpread.h"
#include "segtreeSurfaceDistance.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace itk::segtree
{
namespace
{
/** The pixel counts of a class in each of two images and in their intersection. */
struct ClassOverlap
{
  double firstCount{};
  double secondCount{};
  double intersectionCount{};
};

std::map<int64_t, ClassOverlap>
ComputeClassOverlaps(const ImageView & firstImage, const ImageView & secondImage, const Mask & mask)
{
  std::map<int64_t, ClassOverlap> overlaps;
  ForEachRun({ &firstImage, &secondImage }, mask, 0, firstImage.geometry.GetPixelCount(), [&](const LabelRuns & runs) {
    for (size_t run = 0; run < runs.count; ++run)
    {
      const auto [first, second] = std::pair<int64_t, int64_t>(runs.ids[0][run], runs.ids[1][run]);
      overlaps[first].firstCount += runs.lengths[run];
      overlaps[second].secondCount += runs.lengths[run];
      overlaps[first].intersectionCount += first == second ? runs.lengths[run] : 0;
    }
  });
  overlaps.erase(0);
  return overlaps;
}

ClassMeasures
AverageClassMeasures(const std::vector<ClassMeasures> & cases)
{
  constexpr std::array Members{ &ClassMeasure::dice,    &ClassMeasure::surfaceDice, &ClassMeasure::hausdorff95,
                                &ClassMeasure::volume,  &ClassMeasure::trueVolume,  &ClassMeasure::missed,
                                &ClassMeasure::spurious };
  ClassMeasures        means;
  for (const auto member : Members)
  {
    std::map<int64_t, RunningMean> meanByLabel;
    for (const ClassMeasures & measures : cases)
    {
      for (const auto & [label, measure] : measures)
      {
        meanByLabel[label].Add(measure.*member);
        means[label].*member = meanByLabel[label].GetValue();
      }
    }
  }
  return means;
}

/** Returns `truths.mask` without the pixels that have the ignore label in `truth`. */
Mask
MakeValidMask(const ImageView & truth, const Truths & truths)
{
  if (!truths.ignore)
  {
    return truths.mask;
  }
  std::vector<uint8_t> isValid(truth.geometry.GetPixelCount());
  ForEachRun({ &truth }, truths.mask, 0, isValid.size(), [&](const LabelRuns & runs) {
    for (size_t run = 0; run < runs.count; ++run)
    {
      std::fill_n(isValid.data() + runs.lastPixels[run] + 1 - runs.lengths[run],
                  runs.lengths[run],
                  runs.ids[0][run] != truths.ignore ? 1 : 0);
    }
  });
  if (!std::ranges::contains(isValid, 1))
  {
    ThrowNoLabeledPixels(truth);
  }
  const ImageView valid = MakeArrayView(isValid.data(), truth.geometry, truth.name);
  return { valid, { valid }, {} };
}

/** Sets the surface Dice and the Hausdorff distance of a class that both images contain. */
void
CompareSurfaces(const Surface &  first,
                const Surface &  second,
                const Geometry & geometry,
                double           tolerance,
                ClassMeasure &   measure)
{
  // A distance that equals the tolerance must count although files store spacings in single precision.
  const double maximumDistance = tolerance * (1 + 1e-6);
  ptrdiff_t    closeCount = 0;
  measure.hausdorff95 = 0;
  for (const auto & [from, to] : { std::pair(&first, &second), std::pair(&second, &first) })
  {
    const std::vector<double> distances = ComputeSurfaceDistances(*from, *to, geometry);
    closeCount += std::ranges::upper_bound(distances, maximumDistance) - distances.begin();
    measure.hausdorff95 = std::max(measure.hausdorff95, ComputeSortedQuantile(distances, 0.95));
  }
  measure.surfaceDice = static_cast<double>(closeCount) / static_cast<double>(first.size() + second.size());
}

ClassMeasures
MeasureAgainstAnnotator(const ImageView & result,
                        const ImageView & truth,
                        const Mask &      valid,
                        const Geometry &  geometry,
                        const Tolerance & tolerance,
                        const Execution & execution)
{
  const Grid grid(geometry);
  double     diagonal = 0;
  double     minimumSpacing = HUGE_VAL;
  for (size_t axis = 0; axis < grid.axes; ++axis)
  {
    const double spacing = geometry.spacing[grid.imageAxis[axis]];
    diagonal = std::hypot(diagonal, static_cast<double>(grid.size[axis]) * spacing);
    minimumSpacing = std::min(minimumSpacing, spacing);
  }

  ClassMeasures        measures;
  std::vector<int64_t> sharedLabels;
  for (const auto & [label, overlap] : ComputeClassOverlaps(result, truth, valid))
  {
    measures[label] = { .dice = 2 * overlap.intersectionCount / (overlap.firstCount + overlap.secondCount),
                        .surfaceDice = 0,
                        .hausdorff95 = diagonal,
                        .volume = overlap.firstCount * ComputePixelSize(geometry),
                        .trueVolume = overlap.secondCount * ComputePixelSize(geometry),
                        .missed = static_cast<double>(overlap.firstCount == 0),
                        .spurious = static_cast<double>(overlap.secondCount == 0) };
    if (overlap.firstCount > 0 && overlap.secondCount > 0)
    {
      sharedLabels.push_back(label);
    }
  }
  const auto resultSurfaces = ExtractClassSurfaces(result, valid, execution.WithProgressRange(0, 0.15));
  const auto truthSurfaces = ExtractClassSurfaces(truth, valid, execution.WithProgressRange(0.15, 0.3));
  execution.WithProgressRange(0.3, 1).ForEach(sharedLabels.size(), [&](size_t index) {
    const int64_t label = sharedLabels[index];
    CompareSurfaces(resultSurfaces.at(label),
                    truthSurfaces.at(label),
                    geometry,
                    tolerance.value_or(2 * minimumSpacing),
                    measures.at(label));
  });
  return measures;
}

/** Returns the means of the accuracy measures over the classes, and the sums of the counts. */
NamedValues
AverageOverClasses(const ClassMeasures & measures)
{
  RunningMean dice;
  RunningMean surfaceDice;
  RunningMean hausdorff;
  double      missed = 0;
  double      spurious = 0;
  for (const ClassMeasure & measure : std::views::values(measures))
  {
    dice.Add(measure.dice);
    surfaceDice.Add(measure.surfaceDice);
    hausdorff.Add(measure.hausdorff95);
    missed += measure.missed;
    spurious += measure.spurious;
  }
  return { { "dice", dice.GetValue() },
           { "surface_dice", surfaceDice.GetValue() },
           { "hausdorff_95", hausdorff.GetValue() },
           { "missed", missed },
           { "spurious", spurious } };
}

/** Appends the number of `cases` and the spread of their accuracy measures. */
void
AppendClassSpread(const std::vector<NamedValues> & cases, NamedValues & values)
{
  values.emplace_back("cases", cases.size());
  values.append_range(ComputeSpread(cases, { "dice", "surface_dice", "hausdorff_95" }));
}
} // namespace

NamedValues
ListValues(const ClassMeasure & measure)
{
  return {
    { "dice", measure.dice },        { "surface_dice", measure.surfaceDice }, { "hausdorff_95", measure.hausdorff95 },
    { "volume", measure.volume },    { "true_volume", measure.trueVolume },   { "missed", measure.missed },
    { "spurious", measure.spurious }
  };
}

ClassMeasures
MeasureClasses(const ImageView & result,
               const Truths &    truths,
               const Execution & execution,
               const Tolerance & tolerance)
{
  RequireLabelImage(result);
  truths.Verify(result.geometry, result.name);
  const Geometry             geometry = truths.GetCommonGeometry(result.geometry);
  std::vector<ClassMeasures> byAnnotator(truths.images.size());
  execution.ForEachNested(truths.images.size(), [&](size_t annotator, const Execution & nested) {
    const ImageView & truth = truths.images[annotator];
    byAnnotator[annotator] =
      MeasureAgainstAnnotator(result, truth, MakeValidMask(truth, truths), geometry, tolerance, nested);
  });
  // If only another annotator drew a class, the result and this annotator agree on its absence: Dice is 1.
  for (const auto & [label, mean] : AverageClassMeasures(byAnnotator))
  {
    for (ClassMeasures & measures : byAnnotator)
    {
      measures.try_emplace(label, ClassMeasure{ .dice = 1, .surfaceDice = 1 });
    }
  }
  return AverageClassMeasures(byAnnotator);
}

Scores
SummarizeClasses(const std::vector<ClassMeasures> & cases)
{
  ClassMeasures          summary = AverageClassMeasures(cases);
  KeyedList<NamedValues> classes;
  for (auto & [label, measure] : summary)
  {
    std::vector<NamedValues> byCase;
    measure.missed = measure.spurious = 0;
    for (const ClassMeasures & measures : cases)
    {
      if (const auto found = measures.find(label); found != measures.end())
      {
        byCase.push_back(ListValues(found->second));
        measure.missed += found->second.missed;
        measure.spurious += found->second.spurious;
      }
    }
    classes.emplace_back(Format("{}", label), ListValues(measure));
    if (cases.size() > 1)
    {
      AppendClassSpread(byCase, classes.back().second);
    }
  }
  NamedValues values = AverageOverClasses(summary);
  if (cases.size() > 1)
  {
    AppendClassSpread(std::ranges::to<std::vector>(std::views::transform(cases, AverageOverClasses)), values);
  }
  return { values, { { "classes", classes } }, {} };
}

NamedValues
MeasureMaskSamples(const std::vector<ImageView> & samples, const Truths & truths, const Execution & execution)
{
  for (const ImageView & sample : samples)
  {
    RequireLabelImage(sample);
    truths.Verify(sample.geometry, sample.name);
  }
  // All pairs are compared on the pixels that are valid in every truth.
  Truths common = truths;
  for (const ImageView & truth : truths.images)
  {
    common.mask = MakeValidMask(truth, common);
  }
  const auto computeMeanDistance =
    [&](const std::vector<ImageView> & firstSet, const std::vector<ImageView> & secondSet, const Execution & nested) {
      std::vector<double> distances(firstSet.size() * secondSet.size());
      nested.ForEach(distances.size(), [&](size_t pair) {
        const auto overlaps =
          ComputeClassOverlaps(firstSet[pair / secondSet.size()], secondSet[pair % secondSet.size()], common.mask);
        for (const auto & [label, overlap] : overlaps)
        {
          const double unionCount = overlap.firstCount + overlap.secondCount - overlap.intersectionCount;
          distances[pair] += (1 - overlap.intersectionCount / unionCount) / static_cast<double>(overlaps.size());
        }
      });
      return std::accumulate(distances.begin(), distances.end(), 0.0) / static_cast<double>(distances.size());
    };
  const double crossDistance = computeMeanDistance(samples, truths.images, execution.WithProgressStep(0, 3));
  const double sampleDiversity = computeMeanDistance(samples, samples, execution.WithProgressStep(1, 3));
  const double annotatorDiversity = computeMeanDistance(truths.images, truths.images, execution.WithProgressStep(2, 3));
  return { { "energy_distance", 2 * crossDistance - sampleDiversity - annotatorDiversity },
           { "sample_diversity", sampleDiversity },
           { "annotator_diversity", annotatorDiversity } };
}

Scores
ScoreClasses(const std::vector<ImageView> & results,
             const Truths &                 truths,
             const Tolerance &              tolerance,
             bool                           asSamples,
             const Execution &              execution)
{
  std::vector<ClassMeasures> measures(results.size());
  execution.WithProgressRange(0, 0.5).ForEachNested(results.size(), [&](size_t index, const Execution & nested) {
    measures[index] = MeasureClasses(results[index], truths, nested, tolerance);
  });
  Scores scores = SummarizeClasses(measures);
  if (asSamples)
  {
    scores.values.append_range(MeasureMaskSamples(results, truths, execution.WithProgressRange(0.5, 1)));
  }
  execution.ReportProgress(1);
  return scores;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeFileEvaluation.h"

#include "segtreeClassMeasures.h"
#include "segtreeFormat.h"
#include "segtreeImageDirectory.h"
#include "segtreeLabelRuns.h"
#include "segtreeObjectMeasures.h"
#include "segtreeParameterNames.h"
#include "segtreeRegionMeasures.h"

#include <mutex>
#include <set>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
/** Returns one case per truth if labels and truths are each one directory, else a single case. */
std::vector<CasePaths>
ListCases(const EvaluationSettings & settings, const Execution & execution)
{
  if (settings.labels.empty() || settings.truths.empty())
  {
    ThrowError("got {} and {}; expected at least one of each",
               FormatCount(settings.labels.size(), "label image"),
               FormatCount(settings.truths.size(), "truth"));
  }
  if (settings.labels.size() > 1 || settings.truths.size() > 1 || !fs::is_directory(settings.labels.front()) ||
      !fs::is_directory(settings.truths.front()))
  {
    CasePaths paths;
    paths.results = settings.labels;
    paths.truths = settings.truths;
    paths.mask = settings.mask;
    return { paths };
  }
  if (settings.asSamples)
  {
    ThrowError("{} takes the label images of one case, and {} is a directory of cases",
               SelectByInterface("--samples", "MeasureSamples", "measure_samples"),
               settings.labels.front().string());
  }
  const ImageDirectory results(settings.labels.front());
  const ImageDirectory truths(settings.truths.front());
  const auto masks = fs::is_directory(settings.mask) ? std::optional(ImageDirectory(settings.mask)) : std::nullopt;
  std::vector<CasePaths> cases;
  for (const auto & [name, truth] : truths.GetEntries())
  {
    CasePaths & paths = cases.emplace_back();
    paths.name = name;
    paths.results = { results.Find(name) };
    paths.truths = { truth };
    paths.mask = masks ? masks->Find(name) : settings.mask;
  }
  if (cases.empty())
  {
    ThrowError("{} holds no truth", settings.truths.front().string());
  }
  if (const size_t extraCount = results.GetEntries().size() - cases.size(); extraCount > 0)
  {
    execution.Warn(Format("{} has {} without a truth, which are not scored",
                          settings.labels.front().string(),
                          FormatCount(extraCount, "image")));
  }
  return cases;
}

std::string
GetResultName(const CaseFiles & files, size_t index)
{
  return files.name.empty() ? files.results[index].GetPath().string() : files.name;
}

bool
NeedsMatching(const CaseFiles & files, const ImageFile & result)
{
  return files.truths.front().GetStored().hasAssignedLabels && result.GetClassNames().empty();
}

/** Returns the pixel count of each (result label, truth label) pair, over all cases that need matching. */
std::map<std::pair<int64_t, int64_t>, size_t>
CountOverlaps(const std::vector<CaseFiles> & cases, const Execution & execution)
{
  std::map<std::pair<int64_t, int64_t>, size_t> overlaps;
  std::mutex                                    mutex;
  execution.ForEach(cases.size(), [&](size_t index) {
    for (const ImageFile & file : cases[index].results)
    {
      if (NeedsMatching(cases[index], file))
      {
        const ImageView result = file.Read({});
        const ImageView truth = cases[index].truths.front().Read({});
        RequireLabelImage(result);
        ForEachRun({ &result, &truth }, {}, 0, result.geometry.GetPixelCount(), [&](const LabelRuns & runs) {
          const std::scoped_lock lock(mutex);
          for (size_t run = 0; run < runs.count; ++run)
          {
            overlaps[{ runs.ids[0][run], runs.ids[1][run] }] += runs.lengths[run];
          }
        });
      }
    }
  });
  return overlaps;
}

/** Returns measure(result, truths, execution) for each result of each case, by result name. */
template <typename TMeasure>
auto
MeasureResults(const std::vector<CaseFiles> & cases,
               std::optional<int64_t>         ignore,
               const Execution &              execution,
               const TMeasure &               measure)
{
  // Either there is one case, or each has one result.
  const size_t                                                            resultCount = cases.front().results.size();
  KeyedList<std::invoke_result_t<TMeasure, ImageView, Truths, Execution>> values(cases.size() * resultCount);
  execution.ForEachNested(cases.size(), [&](size_t caseIndex, const Execution & caseExecution) {
    const CaseFiles & files = cases[caseIndex];
    const Truths      truths = files.ReadTruths(ignore, caseExecution.WithoutProgress());
    caseExecution.ForEachNested(resultCount, [&](size_t index, const Execution & nested) {
      values[caseIndex * resultCount + index] = { GetResultName(files, index),
                                                  measure(files.results[index].Read(nested), truths, nested) };
    });
  });
  return values;
}

std::vector<ImageView>
ReadSamples(const CaseFiles & files, const Execution & execution)
{
  std::vector<ImageView> samples(files.results.size());
  execution.WithoutProgress().ForEach(samples.size(),
                                      [&](size_t index) { samples[index] = files.results[index].Read({}); });
  return samples;
}

Scores
EvaluateClasses(std::vector<CaseFiles>     cases,
                const ClassCatalog &       catalog,
                const EvaluationSettings & settings,
                const Execution &          execution)
{
  MatchClassesByOverlap(cases, catalog.GetNames(), execution.WithoutProgress());
  const auto measureResult = [&settings](const ImageView & result, const Truths & truths, const Execution & nested) {
    return MeasureClasses(result, truths, nested, settings.scoring.tolerance);
  };
  std::vector<ClassMeasures> measures;
  KeyedList<NamedValues>     results;
  for (const auto & [name, measure] : MeasureResults(
         cases, settings.ignore, execution.WithProgressRange(0, settings.asSamples ? 0.5 : 1), measureResult))
  {
    measures.push_back(measure);
    results.emplace_back(name, SummarizeClasses({ measure }).values);
  }
  Scores scores = SummarizeClasses(measures);
  scores.classNames = catalog.GetNames();
  if (settings.asSamples)
  {
    scores.values.append_range(MeasureMaskSamples(ReadSamples(cases.front(), execution),
                                                  cases.front().ReadTruths(settings.ignore, {}),
                                                  execution.WithProgressRange(0.5, 1)));
  }
  else if (!cases.front().name.empty())
  {
    scores.groups.emplace_back("results", results);
  }
  return scores;
}

Scores
EvaluateObjects(const std::vector<CaseFiles> & cases, const EvaluationSettings & settings, const Execution & execution)
{
  const auto measureResult = [](const ImageView & result, const Truths & truths, const Execution & nested) {
    return CountObjectMatches(result, truths, nested);
  };
  std::vector<ObjectCounts> counts;
  KeyedList<NamedValues>    results;
  for (const auto & [name, resultCounts] : MeasureResults(cases, settings.ignore, execution, measureResult))
  {
    counts.push_back(resultCounts);
    results.emplace_back(name, SummarizeObjects({ resultCounts }).values);
  }
  Scores scores = SummarizeObjects(counts);
  scores.groups.emplace_back("results", results);
  return scores;
}
} // namespace

void
ScoringSettings::Verify(bool hasSamples) const
{
  VerifyTolerance(scoring.tolerance);
  const auto rejectWithObjects = [this](bool isSet, const std::string & name) {
    if (objects && isSet)
    {
      ThrowError("{} excludes {}", SelectByInterface("--objects", "MeasureObjects", "objects"), name);
    }
  };
  rejectWithObjects(classes, SelectByInterface("--classes", "MeasureClasses", "classes"));
  rejectWithObjects(scoring.tolerance.has_value(), GetParameterName("tolerance"));
  rejectWithObjects(
    hasSamples,
    SelectByInterface("--samples", "MeasureSamples and NumberOfSamples", "measure_samples and number_of_samples"));
}

void
MatchClassesByOverlap(std::vector<CaseFiles> & cases, const SegmentNames & names, const Execution & execution)
{
  auto overlaps =
    std::vector<std::pair<std::pair<int64_t, int64_t>, size_t>>(std::from_range, CountOverlaps(cases, execution));
  std::ranges::stable_sort(overlaps, std::greater(), [](const auto & overlap) { return overlap.second; });
  std::map<int64_t, int64_t> labelMap;
  std::set<int64_t>          matched;
  std::string                description;
  for (const auto & [labels, count] : overlaps)
  {
    if (labels.first != 0 && labels.second != 0 && !labelMap.contains(labels.first) &&
        matched.insert(labels.second).second)
    {
      labelMap[labels.first] = labels.second;
      description += Format("{}{} is {}", description.empty() ? "" : ", ", labels.first, names.at(labels.second));
    }
  }
  int64_t maximumLabel = names.empty() ? 0 : names.rbegin()->first;
  for (const auto & [labels, count] : overlaps)
  {
    if (labels.first != 0 && !labelMap.contains(labels.first))
    {
      labelMap[labels.first] = ++maximumLabel;
    }
  }
  for (CaseFiles & files : cases)
  {
    for (ImageFile & result : files.results)
    {
      if (NeedsMatching(files, result))
      {
        result.SetLabelMap(labelMap);
      }
    }
  }
  if (!description.empty())
  {
    execution.Warn("the results do not name their classes, so their labels are matched by overlap: " + description);
  }
}

Scores
EvaluateFiles(const EvaluationSettings & settings, const Execution & execution)
{
  const ScoringOptions & scoring = settings.scoring;
  settings.Verify(settings.asSamples);
  ClassCatalog                 catalog;
  const std::vector<CaseFiles> cases =
    OpenCases(ListCases(settings, execution), settings.readOptions, catalog, execution.WithoutProgress());
  if (settings.classes)
  {
    return EvaluateClasses(cases, catalog, settings, execution);
  }
  if (settings.objects)
  {
    return EvaluateObjects(cases, settings, execution);
  }

  const auto measureResult = [&scoring](const ImageView & result, const Truths & truths, const Execution & nested) {
    Measures measures = MeasureRegions(ComputeAnnotations(result, truths, nested.WithProgressRange(0, 0.1)));
    if (scoring.boundaries)
    {
      measures.CopyBoundary(MeasureBoundaries(result, truths, scoring.tolerance, nested.WithProgressRange(0.1, 1)));
    }
    return measures;
  };
  const MeasureSelection families{ true, scoring.boundaries };
  std::vector<Measures>  measures;
  KeyedList<NamedValues> results;
  for (const auto & [name, measure] : MeasureResults(
         cases, settings.ignore, execution.WithProgressRange(0, settings.asSamples ? 0.5 : 1), measureResult))
  {
    measures.push_back(measure);
    results.emplace_back(name, ListValues(measure, families));
  }
  NamedValues values = ListValues(measures.size() == 1 ? measures.front() : PoolMeasures(measures), families);
  if (settings.asSamples)
  {
    values.append_range(ListValues(MeasureSamples(ReadSamples(cases.front(), execution),
                                                  cases.front().ReadTruths(settings.ignore, {}),
                                                  execution.WithProgressRange(0.5, 1))));
  }
  return { values, { { "results", results } }, {} };
}
} // namespace itk::segtree

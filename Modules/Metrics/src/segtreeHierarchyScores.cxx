// SPDX-License-Identifier: Apache-2.0
#include "segtreeHierarchyScores.h"

#include "segtreeContourMapImport.h"
#include "segtreeCut.h"
#include "segtreeFormat.h"
#include "segtreeNodeDice.h"
#include "segtreeRegionMeasures.h"
#include "segtreeSpread.h"

#include <ranges>

namespace itk::segtree
{
namespace
{
constexpr size_t SweepLevelCount = 99;
constexpr size_t AsaTargetCount = 15;

double
GetSweepLevel(double scale)
{
  return (scale + 1) / (SweepLevelCount + 1);
}

double
GetAsaTarget(size_t index)
{
  return static_cast<double>(85 + index) / 100;
}

/** Returns a series of round region counts with ten values per decade. */
double
GetSweepRegionCount(size_t scale)
{
  constexpr std::array First{ 1, 2, 3, 4, 5, 6, 8 };
  constexpr std::array Decade{ 10, 12, 15, 20, 25, 30, 40, 50, 60, 80 };
  if (scale < First.size())
  {
    return First[scale];
  }
  const size_t decades = (scale - First.size()) / Decade.size();
  return Decade[(scale - First.size()) % Decade.size()] * std::pow(10, decades);
}

std::vector<double>
ComputeRegionCountsForAsa(const Tree & tree, const std::vector<Annotation> & annotations)
{
  const std::vector<double> asa = ComputeAsaCurve(tree, annotations);
  std::vector<double>       regions;
  for (size_t index = 0; index < AsaTargetCount; ++index)
  {
    const auto cuts = std::ranges::upper_bound(asa, GetAsaTarget(index), std::greater<>()) - asa.begin();
    regions.push_back(cuts > 0 ? static_cast<double>(tree.GetLeafCount() - cuts + 1) : NAN);
  }
  return regions;
}

template <typename T>
std::vector<T>
CollectMember(const std::vector<CaseScores> & cases, T CaseScores::* member)
{
  return std::ranges::to<std::vector>(std::views::transform(cases, member));
}

/** Appends the ODS and OIS values of `selectionMeasure` and of the measures that it selects the level for. */
void
AddOptima(const NamedMeasure & selectionMeasure,
          MeasureSelection     families,
          const Optimum &      ods,
          const Measures &     ois,
          NamedValues &        values)
{
  for (const NamedMeasure & measure : ListMeasures(families))
  {
    if (measure.selectionMeasure == selectionMeasure.member)
    {
      values.emplace_back(Format("{}_ods", measure.key), ods.measures.*measure.member);
      values.emplace_back(Format("{}_ois", measure.key), ois.*measure.member);
    }
  }
  const auto keepIfDefined = [&](double value) { return std::isnan(ois.*selectionMeasure.member) ? NAN : value; };
  values.emplace_back(Format("{}_level", selectionMeasure.key), keepIfDefined(GetSweepLevel(ods.scale)));
  values.emplace_back(Format("{}_regions_ods", selectionMeasure.key), keepIfDefined(ods.measures.regions));
  values.emplace_back(Format("{}_regions_ois", selectionMeasure.key), keepIfDefined(ois.regions));
}

template <typename TAxis>
Curve
MakeSweepCurve(const char * axis, const TAxis & getAxisValue, const Sweep & sweep, MeasureSelection families)
{
  Curve curve{ { axis, {} } };
  for (size_t scale = 0; scale < sweep.size(); ++scale)
  {
    curve.front().second.push_back(getAxisValue(scale));
  }
  for (const NamedMeasure & measure : ListMeasures(families))
  {
    std::vector<double> & column = curve.emplace_back(measure.key, sweep.size()).second;
    std::ranges::transform(sweep, column.begin(), measure.member);
  }
  return curve;
}

Curve
MakeAsaCurve(const std::vector<CaseScores> & cases)
{
  std::vector<double> targets;
  std::vector<double> regions;
  std::vector<double> caseCounts;
  for (size_t index = 0; index < AsaTargetCount; ++index)
  {
    RunningMean mean;
    for (const CaseScores & scores : cases)
    {
      mean.Add(scores.regionsForAsa[index]);
    }
    targets.push_back(GetAsaTarget(index));
    regions.push_back(mean.GetValue());
    caseCounts.push_back(mean.weightSum);
  }
  return { { "asa", targets }, { "regions", regions }, { "cases", caseCounts } };
}
} // namespace

void
RequireResultGrid(const Geometry &    result,
                  const std::string & resultName,
                  const Geometry &    truth,
                  const std::string & truthName)
{
  if (!IsContourGrid(result, truth))
  {
    RequireSameGrid(truth, truthName, result, resultName);
  }
}

Tree
ImportHierarchy(const ImageView & result, const Truths & truths, const Execution & execution)
{
  const ImageView & truth = truths.images.front();
  RequireResultGrid(result.geometry, result.name, truth.geometry, truth.name);
  if (result.geometry.size != truth.geometry.size)
  {
    return ImportContourMap(result, truth.geometry, {}, execution);
  }
  DenseLabels dense = ReadLabels(result, truths.mask);
  Tree        tree;
  tree.superpixels = std::make_shared<Superpixels>(
    Superpixels{ result.geometry, std::move(dense.labels), static_cast<uint32_t>(dense.ids.values.size()), {} });
  return tree;
}

CaseScores
ScoreHierarchy(const Tree & tree, const Truths & truths, const ScoringOptions & options, const Execution & execution)
{
  const auto countMerges = [&tree](Cut::By by, double value) {
    return CountMergesBelow(tree, { by, value }, Execution());
  };
  std::vector<size_t> levelCuts;
  std::vector<size_t> boundaryCuts;
  for (size_t scale = 0; scale < SweepLevelCount; ++scale)
  {
    // At a level equal to the threshold, the BSDS500 benchmark merges the regions but keeps the boundaries.
    const double level = GetSweepLevel(static_cast<double>(scale));
    levelCuts.push_back(countMerges(Cut::By::Level, level));
    boundaryCuts.push_back(countMerges(Cut::By::Level, std::nextafter(level, 0.0)));
  }
  std::vector<size_t> regionCuts;
  while (regionCuts.empty() || regionCuts.back() > 0)
  {
    regionCuts.push_back(countMerges(Cut::By::Regions, GetSweepRegionCount(regionCuts.size())));
  }
  const auto firstNamedCut = static_cast<ptrdiff_t>(SweepLevelCount + regionCuts.size());
  regionCuts.insert(regionCuts.end(), { 0, countMerges(Cut::By::BestLevel, 0) });
  for (const uint32_t count : options.regions)
  {
    regionCuts.push_back(countMerges(Cut::By::Regions, count));
  }

  const std::vector<Annotation> annotations =
    ComputeAnnotations(*tree.superpixels, truths, execution.WithProgressRange(0, 0.05));
  CaseScores scores;
  Sweep      sweep;
  Sweep      regionSweep;
  execution.WithProgressRange(0.05, options.boundaries ? 0.2 : 1).ForEach(3, [&](size_t task) {
    if (task == 0)
    {
      CutMeasures measures = MeasureCuts(tree, annotations, levelCuts);
      sweep = std::move(measures.cuts);
      scores.bestCovering = measures.bestCovering;
    }
    else if (task == 1)
    {
      regionSweep = MeasureCuts(tree, annotations, regionCuts).cuts;
    }
    else
    {
      scores.regionsForAsa = ComputeRegionCountsForAsa(tree, annotations);
      scores.nodeDice = MeasureNodeDice(tree, annotations);
    }
  });
  sweep.append_range(regionSweep);

  if (options.boundaries)
  {
    boundaryCuts.append_range(regionCuts);
    const Sweep boundaries =
      MeasureBoundaries(tree, boundaryCuts, truths, options.tolerance, execution.WithProgressRange(0.2, 1));
    for (size_t cut = 0; cut < sweep.size(); ++cut)
    {
      sweep[cut].CopyBoundary(boundaries[cut]);
    }
  }
  scores.byLevel.assign(sweep.begin(), sweep.begin() + SweepLevelCount);
  scores.byRegions.assign(sweep.begin() + SweepLevelCount, sweep.begin() + firstNamedCut);
  scores.cuts.assign(sweep.begin() + firstNamedCut, sweep.end());
  if (options.samples > 0)
  {
    std::vector<std::pair<size_t, double>> cuts;
    for (size_t scale = 0; scale < SweepLevelCount; ++scale)
    {
      cuts.emplace_back(levelCuts[scale], sweep[scale].voi);
    }
    cuts.emplace_back(regionCuts.front(), regionSweep.front().voi);
    scores.sampler = ScoreSampler(tree, truths, options.samples, cuts, execution.WithoutProgress());
  }
  return scores;
}

Scores
SummarizeHierarchies(const std::vector<CaseScores> & cases, const ScoringOptions & options)
{
  const MeasureSelection   families{ true, options.boundaries };
  const std::vector<Sweep> sweeps = CollectMember(cases, &CaseScores::byLevel);
  const Sweep              pooled = PoolSweeps(sweeps);

  NamedValues values{ { "cases", cases.size() } };
  for (const NamedMeasure & measure : ListMeasures(families))
  {
    if (measure.selectionMeasure == measure.member)
    {
      const size_t  scale = FindBestScale(pooled, measure.member, measure.better);
      const Optimum ods = measure.member == &Measures::boundaryF ? FindBestInterpolatedF(pooled)
                                                                 : Optimum{ static_cast<double>(scale), pooled[scale] };
      AddOptima(measure, families, ods, PoolAtOptimalScales(sweeps, measure.member, measure.better), values);
    }
  }
  double bestCovering = 0;
  for (const CaseScores & caseScores : cases)
  {
    bestCovering += caseScores.bestCovering * caseScores.byLevel.front().pixelCount;
  }
  values.emplace_back("covering_best", bestCovering / pooled.front().pixelCount);
  values.append_range(AverageValues(CollectMember(cases, &CaseScores::nodeDice)));
  if (options.boundaries)
  {
    values.emplace_back("boundary_ap", ComputeAveragePrecision(pooled));
  }

  const Sweep            atCuts = PoolSweeps(CollectMember(cases, &CaseScores::cuts));
  KeyedList<NamedValues> cuts{ { "superpixels", ListValues(atCuts[0], families) },
                               { "best_level", ListValues(atCuts[1], families) } };
  for (const uint32_t count : options.regions)
  {
    cuts.emplace_back(Format("{}", count), ListValues(atCuts[cuts.size()], families));
  }
  const Sweep byRegions = PoolSweeps(CollectMember(cases, &CaseScores::byRegions));
  Scores      scores{ values, { { "cuts", cuts } }, {} };
  scores.curves = { { "by_level", MakeSweepCurve("level", GetSweepLevel, pooled, families) },
                    { "by_regions", MakeSweepCurve("asked_regions", GetSweepRegionCount, byRegions, families) },
                    { "by_asa", MakeAsaCurve(cases) } };
  if (options.samples > 0)
  {
    SummarizeSamplers(CollectMember(cases, &CaseScores::sampler), scores);
  }
  return scores;
}

std::vector<NamedValues>
ListCaseValues(const std::vector<CaseScores> & cases, const ScoringOptions & options)
{
  const MeasureSelection   families{ true, options.boundaries };
  const Sweep              pooled = PoolSweeps(CollectMember(cases, &CaseScores::byLevel));
  std::vector<NamedValues> rows(cases.size());
  for (size_t index = 0; index < cases.size(); ++index)
  {
    const Sweep & caseSweep = cases[index].byLevel;
    for (const NamedMeasure & measure : ListMeasures(families))
    {
      if (measure.selectionMeasure == measure.member)
      {
        const size_t   scale = FindBestScale(pooled, measure.member, measure.better);
        const Measures ois = PoolAtOptimalScales({ caseSweep }, measure.member, measure.better);
        AddOptima(measure, families, { static_cast<double>(scale), caseSweep[scale] }, ois, rows[index]);
      }
    }
    rows[index].emplace_back("covering_best", cases[index].bestCovering);
    if (options.samples > 0)
    {
      rows[index].append_range(ListValues(cases[index].sampler.measures));
    }
    rows[index].append_range(cases[index].nodeDice);
  }
  return rows;
}
} // namespace itk::segtree

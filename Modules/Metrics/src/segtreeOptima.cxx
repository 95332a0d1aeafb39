// SPDX-License-Identifier: Apache-2.0
#include "segtreeOptima.h"

#include <algorithm>
#include <map>

namespace itk::segtree
{
namespace
{
/** Returns a comparator that orders better measures first, and NaN last. */
auto
MakeMeasureComparator(Measure measure, Preference better)
{
  return [=](const Measures & first, const Measures & second) {
    if (std::isnan(second.*measure))
    {
      return !std::isnan(first.*measure);
    }
    return better == Preference::Higher ? first.*measure > second.*measure : first.*measure < second.*measure;
  };
}

double
InterpolateLinearly(double from, double to, double fraction)
{
  return from + (to - from) * fraction;
}
} // namespace

Sweep
PoolSweeps(const std::vector<Sweep> & cases)
{
  const size_t          scaleCount = cases.empty() ? 0 : std::ranges::max_element(cases, {}, std::ranges::size)->size();
  Sweep                 pooled;
  std::vector<Measures> atScale(cases.size());
  for (size_t scale = 0; scale < scaleCount; ++scale)
  {
    std::ranges::transform(
      cases, atScale.begin(), [scale](const Sweep & sweep) { return sweep[std::min(scale, sweep.size() - 1)]; });
    pooled.push_back(PoolMeasures(atScale));
  }
  return pooled;
}

size_t
FindBestScale(const Sweep & sweep, Measure measure, Preference better)
{
  return std::ranges::min_element(sweep, MakeMeasureComparator(measure, better)) - sweep.begin();
}

Measures
PoolAtOptimalScales(const std::vector<Sweep> & cases, Measure measure, Preference better)
{
  std::vector<Measures> best(cases.size());
  std::ranges::transform(cases, best.begin(), [&](const Sweep & sweep) {
    return *std::min_element(sweep.rbegin(), sweep.rend(), MakeMeasureComparator(measure, better));
  });
  return PoolMeasures(best);
}

Optimum
FindBestInterpolatedF(const Sweep & sweep)
{
  constexpr int StepCount = 99;
  Optimum       best{ 0, sweep.front() };
  for (size_t scale = 0; scale + 1 < sweep.size(); ++scale)
  {
    for (int step = 1; step <= StepCount; ++step)
    {
      const double fraction = static_cast<double>(step) / StepCount;
      Measures     interpolated;
      for (const Measure measure : { &Measures::boundaryPrecision, &Measures::boundaryRecall, &Measures::regions })
      {
        interpolated.*measure = InterpolateLinearly(sweep[scale].*measure, sweep[scale + 1].*measure, fraction);
      }
      interpolated.boundaryF = ComputeFScore(interpolated.boundaryPrecision, interpolated.boundaryRecall);
      if (interpolated.boundaryF > best.measures.boundaryF)
      {
        best = { static_cast<double>(scale) + fraction, interpolated };
      }
    }
  }
  return best;
}

double
ComputeAveragePrecision(const Sweep & sweep)
{
  std::map<double, double> precisionAt;
  for (const Measures & measures : sweep)
  {
    if (!std::isnan(measures.boundaryRecall))
    {
      precisionAt[measures.boundaryRecall] = measures.boundaryPrecision;
    }
  }
  double sum = 0;
  for (int percent = 0; percent <= 100; ++percent)
  {
    const double recall = percent / 100.0;
    const auto   above = precisionAt.lower_bound(recall);
    if (above != precisionAt.end() && above->first == recall)
    {
      sum += above->second;
    }
    else if (above != precisionAt.end() && above != precisionAt.begin())
    {
      const auto below = std::prev(above);
      sum += InterpolateLinearly(below->second, above->second, (recall - below->first) / (above->first - below->first));
    }
  }
  return precisionAt.size() > 1 ? sum / 100 : NAN;
}
} // namespace itk::segtree

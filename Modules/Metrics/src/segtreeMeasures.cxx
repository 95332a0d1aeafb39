// SPDX-License-Identifier: Apache-2.0
#include "segtreeMeasures.h"

#include <algorithm>
#include <iterator>

namespace itk::segtree
{
namespace
{
using M = Measures;

// clang-format off
constexpr std::array<NamedMeasure, 18> AllMeasures{ {
  { "covering",                &M::covering,               Preference::Higher, &M::covering,               false },
  { "pri",                     &M::pri,                    Preference::Higher, &M::pri,                    false },
  { "adjusted_rand_index",     &M::adjustedRandIndex,      Preference::Higher, &M::adjustedRandIndex,      false },
  { "adapted_rand_error",      &M::adaptedRandError,       Preference::Lower,  &M::adaptedRandError,       false },
  { "rand_precision",          &M::randPrecision,          Preference::Higher, &M::adaptedRandError,       false },
  { "rand_recall",             &M::randRecall,             Preference::Higher, &M::adaptedRandError,       false },
  { "voi",                     &M::voi,                    Preference::Lower,  &M::voi,                    false },
  { "voi_split",               &M::voiSplit,               Preference::Lower,  &M::voi,                    false },
  { "voi_merge",               &M::voiMerge,               Preference::Lower,  &M::voi,                    false },
  { "normalized_voi",          &M::normalizedVoi,          Preference::Lower,  &M::normalizedVoi,          false },
  { "asa",                     &M::asa,                    Preference::Higher, &M::asa,                    false },
  { "achievable_dice",         &M::achievableDice,         Preference::Higher, &M::achievableDice,         false },
  { "undersegmentation_error", &M::undersegmentationError, Preference::Lower,  &M::undersegmentationError, false },
  { "regions",                 &M::regions,                Preference::Lower,  nullptr,                    false },
  { "boundary_f",              &M::boundaryF,              Preference::Higher, &M::boundaryF,              true },
  { "boundary_precision",      &M::boundaryPrecision,      Preference::Higher, &M::boundaryF,              true },
  { "boundary_recall",         &M::boundaryRecall,         Preference::Higher, &M::boundaryF,              true },
  { "loose_boundary_recall",   &M::looseBoundaryRecall,    Preference::Higher, &M::looseBoundaryRecall,    true },
} };
// clang-format on
} // namespace

void
Measures::SetBoundary(const BoundaryCounts & counts)
{
  boundary = counts;
  boundaryRecall = counts.truth > 0 ? counts.matchedTruth / counts.truth : NAN;
  // As in the BSDS500 benchmark, an empty result has precision 0 if the truth has a boundary.
  boundaryPrecision = counts.result + counts.truth > 0 ? counts.matchedResult / std::max(counts.result, 1.0) : NAN;
  boundaryF = ComputeFScore(boundaryPrecision, boundaryRecall);
}

std::vector<NamedMeasure>
ListMeasures(MeasureSelection families)
{
  std::vector<NamedMeasure> selected;
  std::ranges::copy_if(AllMeasures, std::back_inserter(selected), [=](const NamedMeasure & measure) {
    return measure.isBoundaryMeasure ? families.boundaries : families.regions;
  });
  return selected;
}

Measures
PoolMeasures(const std::vector<Measures> & cases)
{
  Measures pooled;
  for (const NamedMeasure & measure : AllMeasures)
  {
    RunningMean mean;
    for (const Measures & measures : cases)
    {
      mean.Add(measures.*measure.member, measure.member == &M::covering ? measures.pixelCount : 1);
    }
    pooled.*measure.member = mean.GetValue();
  }

  BoundaryCounts counts;
  for (const Measures & measures : cases)
  {
    pooled.pixelCount += measures.pixelCount;
    counts.result += measures.boundary.result;
    counts.matchedResult += measures.boundary.matchedResult;
    counts.truth += measures.boundary.truth;
    counts.matchedTruth += measures.boundary.matchedTruth;
  }
  pooled.SetBoundary(counts);
  return pooled;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMeasures_h
#define segtreeMeasures_h

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace itk::segtree
{
/** Counts of boundary points. The truth's counts are summed over the annotators. */
struct BoundaryCounts
{
  double result{};
  double matchedResult{};
  double truth{};
  double matchedTruth{};
};

/** The measures of a partition; NaN if undefined or not computed. docs/measures.md has the formulas. */
struct Measures
{
  double covering{ NAN };
  /** The Rand index. Its mean over annotators is the probabilistic Rand index. */
  double pri{ NAN };
  double adjustedRandIndex{ NAN };
  double adaptedRandError{ NAN };
  double randPrecision{ NAN };
  double randRecall{ NAN };
  double voi{ NAN };
  double voiSplit{ NAN };
  double voiMerge{ NAN };
  /** VOI divided by the joint entropy. It is 1 for a single region, regardless of the truth's background fraction. */
  double normalizedVoi{ NAN };
  double asa{ NAN };
  double achievableDice{ NAN };
  double undersegmentationError{ NAN };
  double regions{ NAN };
  double boundaryF{ NAN };
  double boundaryPrecision{ NAN };
  double boundaryRecall{ NAN };
  double looseBoundaryRecall{ NAN };

  /** The number of compared pixels, summed over the annotators. It weights this case's covering in a data set. */
  double         pixelCount{};
  BoundaryCounts boundary;

  /** Sets `boundary` and derives the boundary precision, recall and F-score. */
  void
  SetBoundary(const BoundaryCounts & counts);

  void
  CopyBoundary(const Measures & other)
  {
    SetBoundary(other.boundary);
    looseBoundaryRecall = other.looseBoundaryRecall;
  }
};

using Measure = double Measures::*;

/** Returns the harmonic mean, or 0 if both arguments are 0. */
inline double
ComputeFScore(double precision, double recall)
{
  return precision + recall == 0 ? 0 : 2 * precision * recall / (precision + recall);
}

/** A weighted mean that skips NaN values. It is NaN if there are no others. */
struct RunningMean
{
  double sum{};
  double weightSum{};

  void
  Add(double value, double weight = 1)
  {
    if (!std::isnan(value))
    {
      sum += weight * value;
      weightSum += weight;
    }
  }

  double
  GetValue() const
  {
    return weightSum > 0 ? sum / weightSum : NAN;
  }
};

enum class Preference : uint8_t
{
  Higher,
  Lower
};

/** The families of measures that are requested. */
struct MeasureSelection
{
  bool regions{ true };
  bool boundaries{ true };
};

struct NamedMeasure
{
  const char * key;
  Measure      member;
  Preference   better;
  /** The measure whose optimum selects the level for this one: itself, or the measure of which it is a term. */
  Measure selectionMeasure;
  bool    isBoundaryMeasure;
};

/** Returns the measures of `families`, in the order in which tables list them. */
std::vector<NamedMeasure>
ListMeasures(MeasureSelection families);

/** Aggregates cases: covering is weighted by pixels, and boundary precision, recall and F-score are computed from the
 * summed counts. The other measures are means over the cases in which they are defined. */
Measures
PoolMeasures(const std::vector<Measures> & cases);
} // namespace itk::segtree

#endif

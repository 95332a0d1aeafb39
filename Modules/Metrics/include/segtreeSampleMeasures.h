// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSampleMeasures_h
#define segtreeSampleMeasures_h

#include "segtreeAgreement.h"
#include "segtreeScores.h"
#include "segtreeTruths.h"

namespace itk::segtree
{
/** Compares a set of samples with a set of truths, with VOI as the distance. docs/measures.md has the formulas. */
struct SampleMeasures
{
  double hellinger{ NAN };
  double energyDistance{ NAN };
  double bestMatchPerSample{ NAN };
  double bestMatchPerAnnotator{ NAN };
  double sampleDiversity{ NAN };
  double annotatorDiversity{ NAN };
};

NamedValues
ListValues(const SampleMeasures & measures);

/** The time for the Hellinger loss is quadratic in the atom count of the Refinement of `samples` and `truths`. */
SampleMeasures
MeasureSamples(const std::vector<ImageView> & samples, const Truths & truths, const Execution & execution);

/** For ten bins of the boundary probability: the bin's fraction of the total weight, and the parts of that fraction
 * which the tree and the annotators separate. */
using Calibration = std::array<std::array<double, 3>, 10>;

/** The scores of a tree as a sampler. Without marginals, only its cuts are measured. */
struct SamplerScores
{
  /** The Hellinger loss is computed exactly, from the marginals. */
  SampleMeasures measures;
  double         oracleLoss{};
  /** For each requested cut, treated as the only sample. */
  std::vector<double> cutLosses;
  std::vector<double> cutEnergyDistances;
  Calibration         boundaryCalibration{};
  Calibration         pairCalibration{};
};

/** Draws `count` samples with seed 0. Each element of `cuts` holds a cut's merge count and its VOI. */
SamplerScores
ScoreSampler(const Tree &                                   tree,
             const Truths &                                 truths,
             size_t                                         count,
             const std::vector<std::pair<size_t, double>> & cuts,
             const Execution &                              execution);

/** Appends to `scores` the means over `cases`, each measure's best fixed cut, and the calibration curves. */
void
SummarizeSamplers(const std::vector<SamplerScores> & cases, Scores & scores);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeHierarchyScores_h
#define segtreeHierarchyScores_h

#include "segtreeBoundaryMeasures.h"
#include "segtreeOptima.h"
#include "segtreeSampleMeasures.h"

namespace itk::segtree
{
struct ScoringOptions
{
  bool      boundaries{ true };
  Tolerance tolerance;
  /** The region counts of additional cuts to report. */
  std::vector<uint32_t> regions;
  /** The number of samples per tree. If nonzero, the trees are also scored as samplers. */
  unsigned int samples{};
};

/** The scores of one hierarchy against its truths. */
struct CaseScores
{
  /** At the levels 0.01 to 0.99. */
  Sweep byLevel;
  /** At increasing region counts, from 1 up to the superpixel count. */
  Sweep byRegions;
  /** At the superpixels, at the best level, and at each of ScoringOptions::regions. */
  Sweep  cuts;
  double bestCovering{};
  /** For each ASA target from 0.85 to 0.99, the minimum region count that attains it, or NaN. */
  std::vector<double> regionsForAsa;
  NamedValues         nodeDice;
  SamplerScores       sampler;
};

/** Throws, naming both sizes, unless `result` is the grid of `truth` or of its contour map. */
void
RequireResultGrid(const Geometry &    result,
                  const std::string & resultName,
                  const Geometry &    truth,
                  const std::string & truthName);

/** Converts a contour map to a tree, or a label image (recognised by its size) to a tree without merges. */
Tree
ImportHierarchy(const ImageView & result, const Truths & truths, const Execution & execution);

CaseScores
ScoreHierarchy(const Tree & tree, const Truths & truths, const ScoringOptions & options, const Execution & execution);

/** Aggregates the cases of a data set: ODS, OIS, cuts and curves. */
Scores
SummarizeHierarchies(const std::vector<CaseScores> & cases, const ScoringOptions & options);

/** Returns each case's measures at the optimal levels of the data set (ODS) and of the case (OIS). */
std::vector<NamedValues>
ListCaseValues(const std::vector<CaseScores> & cases, const ScoringOptions & options);
} // namespace itk::segtree

#endif

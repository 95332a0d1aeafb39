// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFileEvaluation_h
#define segtreeFileEvaluation_h

#include "segtreeCaseFiles.h"
#include "segtreeHierarchyScores.h"

namespace itk::segtree
{
/** The settings that evaluation and benchmarking share. */
struct ScoringSettings
{
  std::optional<int64_t> ignore;
  ScoringOptions         scoring;
  /** The labels are classes. */
  bool classes{};
  /** The labels are objects on the background 0. Excludes `classes`. */
  bool        objects{};
  ReadOptions readOptions;

  /** Throws if the settings conflict. `hasSamples` tells whether samples are scored. */
  void
  Verify(bool hasSamples) const;
};

struct EvaluationSettings : ScoringSettings
{
  /** Label images of one case, or one directory with a label image for each case. */
  std::vector<Path> labels;
  /** For a directory of labels, one directory with the truth of each case. */
  std::vector<Path> truths;
  Path              mask;
  /** Also score the label images as a set of samples. */
  bool asSamples{};
};

/** Returns the pooled measures, then any sample measures. The group "results" has those per label image or case. */
Scores
EvaluateFiles(const EvaluationSettings & settings, const Execution & execution);

/** Maps unnamed result labels to the truths' class masks, which have `names`. One matching serves all cases, so that
 * labels swapped in some cases count as errors. */
void
MatchClassesByOverlap(std::vector<CaseFiles> & cases, const SegmentNames & names, const Execution & execution);
} // namespace itk::segtree

#endif

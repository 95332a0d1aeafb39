// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCascadeTraining_h
#define segtreeCascadeTraining_h

#include "segtreeCascade.h"
#include "segtreeRegionMeasures.h"

namespace itk::segtree
{
/** An image's region graph, and each annotator's ground truth for its superpixels. */
struct AnnotatedGraph
{
  Graph                   graph;
  std::vector<Annotation> annotations;

  /** Assigns one labelled pixel to each fully ignored superpixel that lies between true regions, as in a membrane.
   * Otherwise the cascade would not be penalised for merging through it. */
  void
  FillGaps();
};

/** Appends stages to an empty cascade, as in Algorithm 3 of Ren and Shakhnarovich, until little true boundary remains.
 * Returns each case's tree under the final cascade. Throws if the truths give no positive or no negative examples. */
std::vector<Tree>
TrainCascade(std::vector<AnnotatedGraph> cases,
             const TrainingSettings &    settings,
             Cascade &                   cascade,
             const Execution &           execution);

/** For cross-validation: trains a scheduled cascade with the rule and channels of `cascade`, and returns each case's
 * tree. The labels are not checked, and a case may have no annotation. */
std::vector<Tree>
TrainFoldCascade(std::vector<AnnotatedGraph> cases,
                 const TrainingSettings &    settings,
                 Cascade                     cascade,
                 const Execution &           execution);
} // namespace itk::segtree

#endif

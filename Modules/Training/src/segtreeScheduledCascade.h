// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeScheduledCascade_h
#define segtreeScheduledCascade_h

#include "segtreeTrainingCase.h"

#include <memory>

namespace itk::segtree
{
/** Trains the stages of TrainingSettings::Search::Schedule, applies them to `cases`, and returns them. */
std::vector<Cascade::Stage>
TrainScheduledStages(const std::vector<std::unique_ptr<TrainingCase>> & cases,
                     const TrainingSettings &                           settings,
                     const MergeRule &                                  rule,
                     const Execution &                                  execution);
} // namespace itk::segtree

#endif

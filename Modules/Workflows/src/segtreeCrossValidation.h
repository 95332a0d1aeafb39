// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCrossValidation_h
#define segtreeCrossValidation_h

#include "segtreeDataSetBenchmark.h"
#include "segtreeDataSetTraining.h"

/** K-fold cross-validation. A fold is a block of consecutive cases, and is scored by a model trained on all others.
 * Both functions throw unless `foldCount` is between 2 and the number of cases. */
namespace itk::segtree
{
/** Benchmarks the split of `settings`, which replace the data settings of `training`. Scoring classes or objects
 * implies that truth type. */
Scores
CrossValidate(const BenchmarkSettings & settings,
              DataSetTrainingSettings   training,
              const Model &             initialModel,
              unsigned int              foldCount,
              const Execution &         execution);

/** Benchmarks the training splits, with the measures of their truth type. Boundaries are not scored. */
Scores
CrossValidate(const DataSetTrainingSettings & training,
              const Model &                   initialModel,
              unsigned int                    foldCount,
              const Execution &               execution);
} // namespace itk::segtree

#endif

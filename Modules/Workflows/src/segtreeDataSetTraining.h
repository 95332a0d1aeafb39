// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDataSetTraining_h
#define segtreeDataSetTraining_h

#include "segtreeModelTraining.h"
#include "segtreeReadOptions.h"

namespace itk::segtree
{
struct DataSetTrainingSettings
{
  std::vector<Path> splits;
  std::vector<Path> validationSplits;
  /** A split with images/ and surfaces/, for geometric context. */
  Path                   surfaces;
  Path                   hierarchies;
  std::optional<int64_t> ignore;
  std::string            affinityConvention;
  ReadOptions            readOptions;
  TrainingOptions        training;
  /** Indices of cases of `splits` that only add their class names, such as those of a held-out fold. */
  std::vector<size_t> excludedCases;
  /** The model file and the ONNX file. Unless empty, they are verified before training to be writable and no inputs. */
  Path output;
  Path onnxOutput;
};

/** Verifies every file header, then trains the recipes of `initialModel`. */
Model
TrainOnDataSets(const DataSetTrainingSettings & settings, const Model & initialModel, const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDataSetBenchmark_h
#define segtreeDataSetBenchmark_h

#include "segtreeFileEvaluation.h"

namespace itk::segtree
{
struct BenchmarkSettings : ScoringSettings
{
  Path split;
  /** Null selects each image's default model. */
  std::shared_ptr<const Model> model;
  /** For the title of the report. */
  std::string modelName;
  std::string affinityConvention;
  Path        hierarchies;
  /** A directory with a tree, contour map or label image per case. Excludes `model`. */
  Path results;
  /** If not empty, the directory of the report. */
  Path report;
  /** With `objects`, replaces the trees' minimum object size, in pixels. */
  std::optional<uint32_t> minimumObjectSize;
};

/** Throws if the settings conflict. */
void
VerifyBenchmarkSettings(const BenchmarkSettings & settings);

/** Checks every file's header, scores each case, and writes any report. */
Scores
BenchmarkDataSet(const BenchmarkSettings & settings, const Execution & execution);

/** The model that was trained without a case. */
struct HeldOutModel
{
  /** From 1. */
  unsigned int                 fold{};
  std::shared_ptr<const Model> model;
};

/** As above, for `cases` in place of those of the split. `heldOutModels` is empty, or has the model of each case. */
Scores
BenchmarkCases(const BenchmarkSettings & settings,
               std::vector<CasePaths>    cases,
               std::vector<HeldOutModel> heldOutModels,
               const Execution &         execution);
} // namespace itk::segtree

#endif

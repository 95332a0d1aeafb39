// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDataSet_h
#define segtreeDataSet_h

#include "segtreeCaseFiles.h"

namespace itk::segtree
{
/** The labelled cases of a directory, in any layout of docs/training.md. */
struct DataSet
{
  struct Selection
  {
    /** If the layout has both training and test cases, select the test cases if they have truths. */
    bool prefersTestCases{};
    /** A directory of trees or contour maps, relative to the split or else to the working directory. */
    Path hierarchies;
    /** The truth subdirectory of the native layout. */
    std::string truthDirectory{ "truth" };
  };

  /** Reads no image. Throws if `split` matches no layout, or if a case lacks a file. */
  DataSet(const Path & split, const Selection & selection, const Execution & execution);

  std::vector<CasePaths> cases;
  /** The label that the data set declares as unknown. */
  std::optional<int64_t> ignore;
  /** The meaning of the truth labels, if the layout implies it. */
  std::optional<TruthType> truthType;
  /** Files that describe the data set, such as dataset.json. */
  std::vector<Path> metadataFiles;
};
} // namespace itk::segtree

#endif

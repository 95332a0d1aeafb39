// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMergers_h
#define segtreeMergers_h

#include "segtreeCascade.h"
#include "segtreeStep.h"

namespace itk::segtree
{
/** Turns the region graph into a tree. */
class Merger : public Method
{
public:
  /** The first `completedStageCount` stages of a cascade have already run, in the blocks. */
  virtual Tree
  Merge(Graph graph, const Recipe & recipe, size_t completedStageCount, const Execution & execution) const = 0;

  /** A merger reads no pixels. */
  std::optional<Halo>
  GetHalo(const Recipe &, const Grid &) const override
  {
    return Halo();
  }
};

/** ISCRA's cascade of classifiers, and the settings with which TrainCascade fits it. */
struct CascadeMerger : Merger
{
  static constexpr const char * Name = "cascade";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  void
  WriteParameters(Json & json, const Recipe & recipe) const override;
  Tree
  Merge(Graph graph, const Recipe & recipe, size_t completedStageCount, const Execution & execution) const override;

  Cascade          cascade;
  TrainingSettings training;
};

/** Average linkage on the boundary strength. */
struct MeanBoundaryMerger : Merger
{
  static constexpr const char * Name = "mean_boundary";

  Tree
  Merge(Graph graph, const Recipe & recipe, size_t completedStageCount, const Execution & execution) const override;
};

/** Single linkage on the boundary strength. */
struct SingleLinkageMerger : Merger
{
  static constexpr const char * Name = "single_linkage";

  Tree
  Merge(Graph graph, const Recipe & recipe, size_t completedStageCount, const Execution & execution) const override;
};

/** No merger: the user supplies the tree, and the recipe only adds marginals. */
struct PrecomputedMerger : Merger
{
  static constexpr const char * Name = "given";

  void
  VerifyInputs(const Inputs & inputs) const override;
  Tree
  Merge(Graph graph, const Recipe & recipe, size_t completedStageCount, const Execution & execution) const override;
  std::optional<Halo>
  GetHalo(const Recipe &, const Grid &) const override
  {
    return std::nullopt;
  }
};

using MergerStep = Step<Merger, CascadeMerger, MeanBoundaryMerger, SingleLinkageMerger, PrecomputedMerger>;
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCascade_h
#define segtreeCascade_h

#include "segtreeGraph.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** The merge order within a stage. */
struct MergeRule
{
  enum class Mode : uint8_t
  {
    /** Scores all edges once, then sweeps them in descending order of score. Each region merges at most once. */
    OncePerStage,
    /** The paper's Algorithm 1: merges the highest-scoring edge, rescores the adjacent edges, and repeats. */
    Rescore
  };

  Mode mode{ Mode::OncePerStage };
  /** In a sweep, a merged region may also absorb unmerged neighbours, up to this fraction of its size, which barely
   * changes its statistics. A region with 10^5 small neighbours then needs a few stages instead of 10^5. With 0 the
   * sweep is the paper's. */
  double absorption{ 0.25 };
};

struct TrainingSettings
{
  /** How the alpha of each stage is selected. */
  enum class Search : uint8_t
  {
    /** As in the paper: the minimum alpha that meets the recall constraint. */
    Alpha,
    /** The paper's ablation: alpha is fixed at 1, and the decision threshold is searched instead. */
    Threshold,
    /** No search: alpha decreases uniformly over maximumStages, and each edge is weighted by its effect on VOI. */
    Schedule
  };

  /** The paper's rho: the maximum loss of boundary recall in one stage. */
  double       recallDrop{ 0.02 };
  unsigned int maximumStages{ 200 };
  /** The fraction of the data on which a stage's weights are fitted. The remainder selects its alpha. */
  double   trainingFraction{ 0.6 };
  uint64_t seed{ 0 };
  /** A case is excluded from later stages once its recall is below this: its ground truth is finer than they are. */
  double minimumRecall{ 0 };
  Search search{ Search::Alpha };
};

/** ISCRA's cascade of logistic boundary classifiers (Ren and Shakhnarovich, CVPR 2013). */
struct Cascade
{
  struct Stage
  {
    /** One for each of `features`. Two regions merge if the weighted sum is positive. */
    std::vector<float> weights;
    /** The false-merge cost selected in training. Not used in inference. */
    double alpha{ 1 };
  };

  MergeRule rule;
  /** Set if the stages use per-channel features, and so apply only to images with this layout. */
  std::optional<ChannelLayout> channels;
  /** The names of the PairFeatures that the weights refer to, in any order. Empty selects all of the graph's. */
  std::vector<std::string> features;
  std::vector<Stage>       stages;
  /** If true, as in the paper, stage t of T has level t / T and the final sweeps have level 1. */
  bool lastStageIsAtOne{ false };

  /** Unless `lastStageIsAtOne`, stage t of T has level t / (T + 1), and the final sweeps have higher levels. */
  double
  GetStageLevel(size_t stage) const
  {
    return static_cast<double>(stage) / static_cast<double>(stages.size() + (lastStageIsAtOne ? 0 : 1));
  }

  /** Throws, citing `imageName` and both layouts, if `channels` is set and differs from `actual`. */
  void
  RequireChannels(const ChannelLayout & actual, const std::string & imageName) const;
};

/** Runs the stages, then merges the remaining edges, to one root for each connected component of `graph`. The first
 * `completedStageCount` stages have already been applied to its superpixels, and are skipped. With `joinsSeeds`, the
 * seeds constrain only the stages, and the tree is completed across them. */
Tree
MergeByCascade(Graph             graph,
               const Cascade &   cascade,
               const Execution & execution,
               size_t            completedStageCount = 0,
               bool              joinsSeeds = false);

/** Runs the first `stageCount` stages. Returns, for each superpixel label, the representative label of its region. */
std::vector<uint32_t>
ComputeLabelsAfterStages(Graph graph, const Cascade & cascade, size_t stageCount, const Execution & execution);
} // namespace itk::segtree

#endif

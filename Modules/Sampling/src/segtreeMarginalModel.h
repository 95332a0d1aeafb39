// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMarginalModel_h
#define segtreeMarginalModel_h

#include "segtreeGraph.h"
#include "segtreeMultilayerPerceptron.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** Selects the features of a pair of regions, concatenated in this order. docs/sampling.md lists them. */
struct MarginalInputs
{
  /** The absolute differences between the regions' mean network features. */
  bool visual{ false };
  /** The paper's 35 geometric features in 2D, and the 49 analogous ones in 3D. */
  bool geometry{ false };
  /** The level at which the tree joins the regions. */
  bool level{ true };
  /** PairFeatures, and the levels of the parent and child merges. Not available for swaps. */
  bool pairs{ true };
};

/** The parameters of the SST-SwapTree search. */
struct SwapModel
{
  unsigned int count{};
  /** The fraction of a swap's gain bound to subtract from its gain, as estimation errors grow with the bound. */
  double margin{ 0.1 };
  /** Estimates the marginal of any two regions, which need not be siblings or adjacent. */
  MultilayerPerceptron network;
};

/** Predicts the probability that annotators join the two children of each merge (Snell and Zemel, UAI 2017). */
struct MarginalModel
{
  enum class Loss : uint8_t
  {
    /** The paper's loss. Its optimal marginals are closer to 0 and 1 than the annotators' frequencies. */
    Hellinger,
    /** Minimises the energy distance, with VOI, between samples and truths. docs/sampling.md derives it. */
    Energy
  };

  MarginalInputs      inputs;
  std::vector<size_t> hiddenWidths{ 32, 16 };
  double              dropout{ 0.1 };
  Loss                loss{ Loss::Energy };
  Sampling            sampling{ Sampling::TopDown };
  /** Whether the PairFeatures include per-channel features. */
  bool perChannel{ false };
  /** The names of the PairFeatures that `network` takes, in order. Empty selects all of the graph's. */
  std::vector<std::string> pairFeatures;
  MultilayerPerceptron     network;
  std::optional<SwapModel> swaps;
};

/** Applies the model's swaps, if any, and adds marginals. `graph` is the region graph of the tree's superpixels. */
Tree
AddMarginals(Tree tree, Graph graph, const MarginalModel & model, const Execution & execution);
} // namespace itk::segtree

#endif

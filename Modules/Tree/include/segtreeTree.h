// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTree_h
#define segtreeTree_h

#include "segtreeSuperpixels.h"

namespace itk::segtree
{
/** The two nodes that a merge joins. */
using Merge = std::array<uint32_t, 2>;

/** How segmentations are sampled from a tree. The segments of a sample are its maximal merged nodes. */
enum class Sampling : uint8_t
{
  None,
  /** A node is merged if both its children are and its Bernoulli variable is 1, as in Snell and Zemel's model. */
  BottomUp,
  /** A node is merged if its parent is or its Bernoulli variable is 1. */
  TopDown
};

/** The names of the Sampling enumerators in tree and model files. */
constexpr std::array SamplingNames{ "none", "bottom_up", "top_down" };

/** A hierarchy of regions, as arrays in merge order. It is a forest if the mask has several connected components. */
struct Tree
{
  /** Superpixel i is node i - 1. */
  std::shared_ptr<const Superpixels> superpixels;
  /** Merge k creates node GetLeafCount() + k. */
  std::vector<Merge> merges;
  /** The level of each merge: non-decreasing values in [0, 1]. */
  std::vector<double> levels;
  /** The cascade stage of each merge, from 1. Empty if the tree was not built by a cascade. */
  std::vector<uint32_t> stages;
  /** The level of the default cut. */
  double   bestLevel{ 0.5 };
  Sampling sampling{ Sampling::None };
  /** For each merge, the probability that its children are in one segment of a sample. Empty for Sampling::None. */
  std::vector<double> marginals;

  /** The default minimum size of an object, in pixels. */
  uint32_t minimumObjectSize{};

  uint32_t
  GetLeafCount() const
  {
    return superpixels->count;
  }

  /** Returns the probability that `node` is merged. */
  double
  GetMarginal(uint32_t node) const
  {
    return node < GetLeafCount() ? 1 : marginals[node - GetLeafCount()];
  }
};

/** Throws if `tree` violates an invariant documented above. */
void
VerifyTree(const Tree & tree);

/** Returns the two children of each merge, interleaved. */
std::vector<uint32_t>
FlattenMerges(const Tree & tree);

/** Returns the name of each class, in ascending order of label. */
std::vector<std::string>
GetClassNames(const Tree & tree);
} // namespace itk::segtree

#endif

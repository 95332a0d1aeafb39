// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRandomTree_h
#define segtreeRandomTree_h

#include "segtreeAgreement.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
/** A small random image, its Voronoi superpixels, their mean-boundary tree, and random ground truths. */
struct RandomTree
{
  RandomTree(uint64_t seed, size_t annotatorCount, bool masked = false);

  /** Returns the indicator of `node` for each pixel. */
  static std::vector<bool>
  ComputeNodeMask(const Tree & tree, uint32_t node);

  /** Ignores label 0 of the ground truths. */
  Agreement
  ComputeAgreement() const;

  Inputs                 inputs;
  Graph                  graph;
  Tree                   tree;
  std::vector<ImageView> truths;
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMarginalTraining_h
#define segtreeMarginalTraining_h

#include "segtreeAgreement.h"
#include "segtreeMarginalModel.h"

namespace itk::segtree
{
/** A tree, the graph of its superpixels with their bounding boxes, and the annotators' agreement. */
struct AnnotatedTree
{
  const Tree &      tree;
  const Graph &     graph;
  const Agreement & agreement;
};

/** Trains the networks of `model` according to its settings. */
void
TrainMarginals(const std::vector<AnnotatedTree> & cases, MarginalModel & model, const Execution & execution);

/** Sets the swap count that minimises the mean Hellinger loss on `cases`. */
void
ChooseSwapCount(const std::vector<AnnotatedTree> & cases, MarginalModel & model, const Execution & execution);
} // namespace itk::segtree

#endif

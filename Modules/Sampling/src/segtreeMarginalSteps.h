// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMarginalSteps_h
#define segtreeMarginalSteps_h

#include "segtreeMarginalModel.h"

namespace itk::segtree
{
/** Sets `tree.marginals` and `tree.sampling`. This is AddMarginals without the swap search. */
void
EstimateMarginals(Tree & tree, Graph graph, const MarginalModel & model, const Execution & execution);
} // namespace itk::segtree

#endif

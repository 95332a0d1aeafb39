// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCustomCascade_h
#define segtreeCustomCascade_h

#include "itkEdgeScorer.h"
#include "segtreeGraph.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** MergeByCascade with the default MergeRule and `stageCount` stages whose scores come from `scorer`. */
Tree
MergeByScorer(const Graph & graph, const EdgeScorer & scorer, unsigned int stageCount, const Execution & execution);
} // namespace itk::segtree

#endif

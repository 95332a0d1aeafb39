// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNodeDice_h
#define segtreeNodeDice_h

#include "segtreeAnnotation.h"
#include "segtreeScores.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** Returns best_node_dice and cut_dice: the mean, over the truth's objects, of the highest Dice of any node of `tree`
 * and of any region at its best level. `annotations` are those of the tree's superpixels. */
NamedValues
MeasureNodeDice(const Tree & tree, const std::vector<Annotation> & annotations);
} // namespace itk::segtree

#endif

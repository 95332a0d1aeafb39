// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTreeExchange_h
#define segtreeTreeExchange_h

#include "segtreeTree.h"

/** Conversions to and from SciPy and Higra. Both require one root, so the roots of a forest are joined at infinity. */
namespace itk::segtree
{
/** Nodes in topological order: leaves first, and each child before its parent. A root is its own parent. */
struct ParentArray
{
  std::vector<int64_t> parents;
  std::vector<double>  altitudes;
};

/** Returns rows of four values: two nodes, the level and the superpixel count. */
std::vector<double>
ComputeLinkageMatrix(const Tree & tree);

/** Throws unless `linkage` has rows of four values and merges each node at most once. */
ParentArray
ConvertLinkageToParents(const std::vector<double> & linkage);

/** The leaves are the labels of `superpixels` in ascending order. If there is one label more than there are leaves,
 * label 0 is outside the mask.
 *
 * A node may have any number of children. Its level is the maximum altitude in its subtree, divided by the overall
 * maximum if that exceeds 1. Nodes at infinity are omitted. */
Tree
ConvertParentsToTree(const ImageView & superpixels, ParentArray nodes);
} // namespace itk::segtree

#endif

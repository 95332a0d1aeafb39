// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSwapSearch_h
#define segtreeSwapSearch_h

#include "segtreeSwappableTree.h"

namespace itk::segtree
{
using RegionPair = std::array<SwappableTree::Region, 2>;

/** Returns the evidence for each pair of regions of the current tree. */
using EvidenceBatch = std::function<std::vector<Evidence>(const std::vector<RegionPair> &, const Execution &)>;

/** Greedily applies up to `count` swaps whose gain exceeds `margin` times their gain bound, and returns them. No swap
 * restores a region that an earlier one removed, because estimates are not additive and swaps could cycle.
 *
 * Each round lists the allowable swaps, and scores one only when its bound or outdated score is the maximum. */
std::vector<SwappableTree::Swap>
SearchSwaps(SwappableTree &       tree,
            const EvidenceBatch & estimate,
            size_t                count,
            double                margin,
            const Execution &     execution);
} // namespace itk::segtree

#endif

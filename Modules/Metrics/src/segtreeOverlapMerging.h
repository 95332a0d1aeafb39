// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOverlapMerging_h
#define segtreeOverlapMerging_h

#include "segtreeCut.h"
#include "segtreeOverlapTable.h"

#include <functional>
#include <map>
#include <numeric>

/** Derives the overlaps of larger regions from those of superpixels, as ComputeAnnotations numbers them. */
namespace itk::segtree
{
inline uint64_t
SumPixelCounts(const Overlap * first, const Overlap * last)
{
  return std::transform_reduce(first, last, uint64_t{}, std::plus<>(), std::mem_fn(&Overlap::pixelCount));
}

/** Returns the overlaps of the labels of `partition`. Pixels without a superpixel have the label 0. */
inline OverlapTable
MergeByPartition(OverlapTable table, const Partition & partition)
{
  std::vector<uint32_t> newRegion(partition.labels.begin() + 1, partition.labels.end());
  newRegion.push_back(0);
  table.MergeResultRegions(newRegion.data());
  return table;
}

/** Calls visit(merge index, truth region, pixel count) with overlaps of each merged node, in merge order. They include
 * all truth regions that overlap both children. Merging the smaller set into the larger takes O(n log^2 n) time. */
template <typename TVisitor>
void
ForEachMergedOverlap(const Tree & tree, const OverlapTable & table, const TVisitor & visit)
{
  std::vector<std::map<uint32_t, uint64_t>> regions(size_t{ tree.GetLeafCount() } + 1);
  for (const Overlap & overlap : table.GetOverlaps())
  {
    regions[overlap.result][overlap.truth] = overlap.pixelCount;
  }
  std::vector<uint32_t> regionOfNode(tree.GetLeafCount());
  std::ranges::iota(regionOfNode, 0);
  for (size_t index = 0; index < tree.merges.size(); ++index)
  {
    const Merge & merge = tree.merges[index];
    auto &        kept = regions[regionOfNode.emplace_back(regionOfNode[merge[0]])];
    auto          added = std::move(regions[regionOfNode[merge[1]]]);
    if (kept.size() < added.size())
    {
      std::swap(kept, added);
    }
    for (const auto & [truth, pixelCount] : added)
    {
      visit(index, truth, kept[truth] += pixelCount);
    }
  }
}
} // namespace itk::segtree

#endif

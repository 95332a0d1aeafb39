// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBlockCache_h
#define segtreeBlockCache_h

#include "segtreeLabeledBlock.h"
#include "segtreeModelTraining.h"

namespace itk::segtree
{
/** Holds some cases of a source on the grid of a recipe's pixel network, within a fixed amount of memory. */
class BlockCache
{
public:
  /** `pixelCounts` has an upper bound for each case on that grid. `recipe` must outlive this. */
  BlockCache(CaseSource                  cases,
             const Recipe &              recipe,
             const std::vector<size_t> & pixelCounts,
             size_t                      annotatorCount,
             const UNet::Size &          patchSize);

  /** Deals `indices` into the fewest groups that each fit into the cache. */
  std::vector<std::vector<size_t>>
  DivideIntoGroups(const std::vector<size_t> & indices) const;

  /** Returns the blocks with labelled pixels of the cases `group`, which stay valid until the next call. Of a very
   * large case they are a part that depends on `seed`. */
  std::vector<const LabeledBlock *>
  Load(const std::vector<size_t> & group, uint64_t seed, const Execution & execution);

private:
  CaseSource     m_Cases;
  const Recipe & m_Recipe;
  UNet::Size     m_PatchSize;
  /** In pixels. */
  size_t              m_Capacity;
  std::vector<size_t> m_PixelCounts;
  /** By case. Empty unless loaded. */
  std::vector<std::vector<LabeledBlock>> m_Blocks;
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFaceJoins_h
#define segtreeFaceJoins_h

#include "segtreeJoinOrder.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <ranges>
#include <span>

namespace itk::segtree
{
/** Finds the merge that removes each face. Use one instance for each thread. */
class FaceJoins
{
public:
  FaceJoins(const Superpixels & superpixels, const JoinOrder & order)
    : m_Labels(superpixels.labels.data())
    , m_JoinCache(order)
  {}

  /** Calls visit(pixel, merge) for the face between each of `pixels` and pixel + `offset`. The merge may be
   * JoinOrder::Never. Adjacent faces have distant merges, so prefetch(merge) is first called for all of them. */
  template <typename TPrefetch, typename TVisitor>
  void
  ForEach(std::span<const uint32_t> pixels, ptrdiff_t offset, const TPrefetch & prefetch, const TVisitor & visit)
  {
    m_Merges.resize(pixels.size());
    for (auto && [pixel, merge] : std::views::zip(pixels, m_Merges))
    {
      merge = m_JoinCache(m_Labels[pixel], m_Labels[pixel + offset]);
      prefetch(merge);
    }
    for (const auto & [pixel, merge] : std::views::zip(pixels, m_Merges))
    {
      visit(pixel, merge);
    }
  }

private:
  const uint32_t * m_Labels;
  CachedJoinOrder  m_JoinCache;
  Buffer<uint32_t> m_Merges;
};

/** Prefetches array[merge]. `merge` may be out of range. */
template <typename TArray>
void
PrefetchEntry(const TArray & array, uint32_t merge)
{
  hwy::Prefetch(array.data() + std::min<size_t>(merge, array.size()));
}
} // namespace itk::segtree

#endif

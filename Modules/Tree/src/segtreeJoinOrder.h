// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeJoinOrder_h
#define segtreeJoinOrder_h

#include "segtreeTree.h"

namespace itk::segtree
{
/** Finds the merge at which two superpixels join (their lowest common ancestor) in logarithmic time. It is a union-find
 * by size, without path compression, whose links record their merges. */
class JoinOrder
{
public:
  static constexpr uint32_t Never = UINT32_MAX;

  explicit JoinOrder(const Tree & tree);

  /** Returns the merge index, or Never. The labels must differ. Label 0, outside the mask, never joins another. */
  uint32_t
  operator()(uint32_t first, uint32_t second) const
  {
    uint32_t merge = 0;
    while (first != second && merge != Never)
    {
      if (m_Links[second].merge < m_Links[first].merge)
      {
        std::swap(first, second);
      }
      merge = m_Links[first].merge;
      first = m_Links[first].parent;
    }
    return merge;
  }

private:
  struct Link
  {
    uint32_t parent{};
    uint32_t merge{ Never };
  };
  Buffer<Link> m_Links;
};

/** A direct-mapped cache over a JoinOrder, as a pair of superpixels shares many faces. Use one for each thread. */
class CachedJoinOrder
{
public:
  explicit CachedJoinOrder(const JoinOrder & order)
    : m_Order(order)
  {}

  uint32_t
  operator()(uint32_t first, uint32_t second)
  {
    const uint64_t pair = std::min(uint64_t{ first } << 32 | second, uint64_t{ second } << 32 | first);
    auto & [cachedPair, merge] = m_Cache[pair * 0x9e3779b97f4a7c15 >> (64 - HashBits)];
    if (std::exchange(cachedPair, pair) != pair)
    {
      merge = m_Order(first, second);
    }
    return merge;
  }

private:
  static constexpr unsigned int HashBits = 13;

  const JoinOrder &                          m_Order;
  std::vector<std::pair<uint64_t, uint32_t>> m_Cache{ size_t{ 1 } << HashBits };
};
} // namespace itk::segtree

#endif

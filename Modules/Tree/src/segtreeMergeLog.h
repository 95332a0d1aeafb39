// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMergeLog_h
#define segtreeMergeLog_h

#include "segtreeTree.h"

#include <hwy/cache_control.h>

#include <numeric>

namespace itk::segtree
{
/** A merge of two graph regions, in which `kept` absorbs `removed`. */
struct Join
{
  uint32_t kept;
  uint32_t removed;
};

/** Records joins of graph regions as merges of tree nodes. */
class MergeLog
{
public:
  explicit MergeLog(uint32_t regionCount)
    : m_NodeOfRegion(regionCount)
  {
    std::ranges::iota(m_NodeOfRegion, 0);
    m_Merges.reserve(regionCount);
  }

  void
  Add(const Join & join)
  {
    const uint32_t first =
      std::exchange(m_NodeOfRegion[join.kept], static_cast<uint32_t>(m_NodeOfRegion.size() + m_Merges.size()));
    const uint32_t second = m_NodeOfRegion[join.removed];
    m_Merges.push_back({ std::min(first, second), std::max(first, second) });
  }

  void
  Prefetch(uint32_t region) const
  {
    hwy::Prefetch(&m_NodeOfRegion[region]);
  }

  size_t
  GetSize() const
  {
    return m_Merges.size();
  }
  const std::vector<Merge> &
  GetMerges() const
  {
    return m_Merges;
  }

private:
  Buffer<uint32_t>   m_NodeOfRegion;
  std::vector<Merge> m_Merges;
};
} // namespace itk::segtree

#endif

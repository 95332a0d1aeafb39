// SPDX-License-Identifier: Apache-2.0
#include "segtreeJoinOrder.h"

#include <hwy/cache_control.h>

namespace itk::segtree
{
JoinOrder::JoinOrder(const Tree & tree)
  : m_Links(size_t{ tree.GetLeafCount() } + 1)
{
  struct Set
  {
    uint32_t root;
    uint32_t size;
  };
  Buffer<Set> sets(tree.GetLeafCount() + tree.merges.size());
  for (uint32_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
  {
    sets[leaf] = { leaf + 1, 1 };
  }
  for (uint32_t merge = 0; merge < tree.merges.size(); ++merge)
  {
    for (const uint32_t child : tree.merges[std::min<size_t>(merge + 16, tree.merges.size() - 1)])
    {
      hwy::Prefetch(&sets[child]);
    }
    const Set  first = sets[tree.merges[merge][0]];
    const Set  second = sets[tree.merges[merge][1]];
    const auto larger = first.size < second.size ? second.root : first.root;
    m_Links[first.root ^ second.root ^ larger] = { larger, merge };
    sets[tree.GetLeafCount() + merge] = { larger, first.size + second.size };
  }
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDisjointSets_h
#define segtreeDisjointSets_h

#include <algorithm>
#include <cstdint>

namespace itk::segtree
{
/** Union-find with path halving. A root is its own parent. */
inline uint32_t
FindRoot(uint32_t * parents, uint32_t element)
{
  while (parents[element] != element)
  {
    element = parents[element] = parents[parents[element]];
  }
  return element;
}

/** Unites the sets of `first` and `second` under the smaller of their roots. */
inline void
UniteSets(uint32_t * parents, uint32_t first, uint32_t second)
{
  first = FindRoot(parents, first);
  second = FindRoot(parents, second);
  parents[std::max(first, second)] = std::min(first, second);
}
} // namespace itk::segtree

#endif

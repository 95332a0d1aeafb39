// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRankedEdge_h
#define segtreeRankedEdge_h

#include "segtreeBuffer.h"

#include <bit>

namespace itk::segtree
{
/** The score and index of an edge in one sort key: descending score, then ascending index. */
struct RankedEdge
{
  static RankedEdge
  Make(float score, uint32_t index)
  {
    const auto     bits = std::bit_cast<uint32_t>(score);
    const uint32_t descending = bits >> 31 != 0 ? bits : bits ^ INT32_MAX;
    return { uint64_t{ descending } << 32 | index };
  }

  uint32_t
  GetIndex() const
  {
    return static_cast<uint32_t>(key);
  }
  auto
  operator<=>(const RankedEdge &) const = default;

  uint64_t key;
};

/** Returns the edges whose score exceeds `threshold`, in descending order of score. */
Buffer<RankedEdge>
RankEdges(const Buffer<float> & scores, float threshold);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeEdgeIndex_h
#define segtreeEdgeIndex_h

#include "segtreeGraph.h"

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <optional>

namespace itk::segtree
{
/** Maps the two regions of an edge to its index in an array of edges.
 *
 * A hash table whose buckets are cache lines. The first probe follows the order of the regions, so a raster sweep
 * stays in cache. Later probes are pseudo-random, so the cost per edge is independent of a region's degree. An entry
 * whose edge has changed since its insertion matches nothing. */
class EdgeIndex
{
public:
  /** Clears the table and sizes it for `entryCount` entries. 1.5 times as many still fit, with slower searches. */
  void
  Reset(size_t entryCount)
  {
    m_Lines.assign(entryCount / NominalEntryCount + 2, Line{});
    m_Reciprocal = (uint64_t{ 1 } << 32) / m_Lines.size();
  }

  size_t
  GetCapacity() const
  {
    return m_Lines.size() * NominalEntryCount;
  }

  void
  Prefetch(const Edge & edge) const
  {
    hwy::Prefetch(&m_Lines[GetFirstLineIndex(edge)]);
  }

  std::optional<uint32_t>
  Find(const Edge & edge, const Edge * edges) const
  {
    const auto [line, slot, tag] = Locate(edge, edges);
    return m_Lines[line].tags[slot] != 0 ? std::optional(m_Lines[line].positions[slot]) : std::nullopt;
  }

  /** Returns the stored position of `edge`. If there is none, stores and returns `position`. */
  uint32_t
  Insert(const Edge & edge, uint32_t position, const Edge * edges)
  {
    const auto [index, slot, tag] = Locate(edge, edges);
    Line & line = m_Lines[index];
    if (line.tags[slot] == 0)
    {
      // Stores the full vector: a single-byte store would stall the vector load of the next search.
      namespace hn = hwy::HWY_NAMESPACE;
      const hn::Full128<uint8_t> bytes;
      const auto                 isSlot = hn::Eq(hn::Iota(bytes, 0), hn::Set(bytes, slot));
      hn::Store(
        hn::IfThenElse(isSlot, hn::Set(bytes, tag), hn::Load(bytes, line.tags.data())), bytes, line.tags.data());
      line.positions[slot] = position;
    }
    return line.positions[slot];
  }

private:
  static constexpr unsigned int SlotCount = 12;
  static constexpr size_t       NominalEntryCount = 7;

  /** A tag is a byte of the edge's hash, or 0 in a free slot. */
  struct alignas(64) Line
  {
    std::array<uint8_t, 16>         tags;
    std::array<uint32_t, SlotCount> positions;
  };

  struct Location
  {
    size_t       line;
    unsigned int slot;
    uint8_t      tag;
  };

  /** Returns number % m_Lines.size() without a division. */
  size_t
  GetLineIndex(uint32_t number) const
  {
    const size_t remainder = number - (number * m_Reciprocal >> 32) * m_Lines.size();
    return std::min(remainder, remainder - m_Lines.size());
  }

  /** A region's edges are spread over eight neighbouring lines, so that few lines overflow. */
  size_t
  GetFirstLineIndex(const Edge & edge) const
  {
    return GetLineIndex(edge.second + (edge.first * 0x9e3779b9 >> 29));
  }

  /** Returns the slot of `edge`, or else the free slot for it. */
  Location
  Locate(const Edge & edge, const Edge * edges) const
  {
    namespace hn = hwy::HWY_NAMESPACE;
    const hn::Full128<uint8_t> bytes;
    const uint64_t             hash = (uint64_t{ edge.second } << 32 | edge.first) * 0x9e3779b97f4a7c15;
    const auto                 tag = static_cast<uint8_t>(hash >> 56 | 1);
    auto                       probe = static_cast<uint32_t>(hash >> 24);
    for (size_t index = GetFirstLineIndex(edge);; index = GetLineIndex(probe++))
    {
      const Line & line = m_Lines[index];
      const auto   tags = hn::Load(bytes, line.tags.data());
      const auto   candidates = hn::Or(hn::Eq(tags, hn::Set(bytes, tag)), hn::Eq(tags, hn::Zero(bytes)));
      for (uint64_t slots = hn::BitsFromMask(bytes, candidates) & ((1U << SlotCount) - 1); slots != 0;
           slots &= slots - 1)
      {
        const auto slot = static_cast<unsigned int>(hwy::Num0BitsBelowLS1Bit_Nonzero64(slots));
        if (line.tags[slot] == 0 || edges[line.positions[slot]] == edge)
        {
          return { index, slot, tag };
        }
      }
    }
  }

  Buffer<Line> m_Lines;
  uint64_t     m_Reciprocal{};
};
} // namespace itk::segtree

#endif

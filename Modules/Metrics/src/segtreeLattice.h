// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeLattice_h
#define segtreeLattice_h

#include "segtreeExecution.h"
#include "segtreeGeometry.h"

#include <bit>
#include <vector>

namespace itk::segtree
{
/** One bit for each site of a Lattice. */
using SiteBitset = std::vector<uint64_t>;

/** Calls visit(index) for each set bit in `count` words. */
template <typename TVisitor>
void
ForEachBit(const uint64_t * words, size_t count, const TVisitor & visit)
{
  for (size_t word = 0; word < count; ++word)
  {
    for (uint64_t bits = words[word]; bits != 0; bits &= bits - 1)
    {
      visit(static_cast<uint32_t>(64 * word + std::countr_zero(bits)));
    }
  }
}

inline void
SetBit(SiteBitset & bits, size_t index)
{
  bits[index / 64] |= uint64_t{ 1 } << index % 64;
}

/** The sites at which a boundary can lie: in 2D one plane of pixels, in 3D one plane of faces for each axis.
 *
 * Rows are word-aligned. Rows, slices and planes are padded with empty sites, so that all sites within the radius of a
 * site lie at constant offsets from it. */
struct Lattice
{
  /** `radius` is in units of the minimum spacing. Throws if there are more than 2^32 sites. */
  Lattice(const Grid & pixels, double radius);

  Grid         grid;
  unsigned int planeCount;
  /** The padding along each axis, in sites. */
  std::array<size_t, 3> margin{};
  std::array<size_t, 3> stride{};
  size_t                firstSite;
  size_t                planeSiteCount;

  size_t
  GetWordCount() const
  {
    return planeCount * planeSiteCount / 64;
  }

  /** Returns the first site of a row of pixels, in plane 0. */
  size_t
  GetRowSite(size_t row) const
  {
    return firstSite + row % grid.size[1] * stride[1] + row / grid.size[1] * stride[2];
  }
};

/** A set of sites, indexed in ascending order. */
class PointSet
{
public:
  explicit PointSet(const SiteBitset & bits);

  uint32_t
  GetCount() const
  {
    return static_cast<uint32_t>(m_Sites.size());
  }
  uint32_t
  GetSite(uint32_t point) const
  {
    return m_Sites[point];
  }

  /** Returns the number of points before `site`, which is the index of the point at or after it. */
  uint32_t
  GetRank(size_t site) const
  {
    const Block & block = m_Blocks[site / 8];
    return block.rank + (block.relativeRanks >> site % 8 * 4 & 15);
  }

private:
  /** The ranks of eight sites: that of the first, and each site's rank relative to it in four bits. */
  struct Block
  {
    uint32_t rank;
    uint32_t relativeRanks;
  };
  std::vector<uint32_t> m_Sites;
  std::vector<Block>    m_Blocks;
};

/** The sites within a tolerance of a site. */
class Neighborhood
{
public:
  /** Distances are quantised in units of tolerance / Resolution. */
  static constexpr int Resolution = 1024;

  /** `tolerance` is in units of the minimum spacing, and at most the lattice's radius. */
  Neighborhood(const Lattice & lattice, double tolerance);

  /** Returns whether visit(point, distance) is true for a point near `site`. Nearer rows are visited first. */
  template <typename TVisitor>
  bool
  AnyOfNeighbors(uint32_t site, const PointSet & points, const TVisitor & visit) const
  {
    for (const Span & span : m_Spans[(site >= m_PlaneSiteCount ? 1 : 0) + (site >= 2 * m_PlaneSiteCount ? 1 : 0)])
    {
      const uint32_t first = site + span.offset;
      for (uint32_t point = points.GetRank(first), end = points.GetRank(first + span.length); point < end; ++point)
      {
        if (visit(point, m_Distances[span.firstDistance + (points.GetSite(point) - first)]))
        {
          return true;
        }
      }
    }
    return false;
  }

  template <typename TVisitor>
  void
  ForEachNeighbor(uint32_t site, const PointSet & points, const TVisitor & visit) const
  {
    AnyOfNeighbors(site, points, [&visit](uint32_t point, uint16_t distance) {
      visit(point, distance);
      return false;
    });
  }

private:
  /** Consecutive sites of one row. A negative offset is stored modulo 2^32. */
  struct Span
  {
    uint32_t offset;
    uint32_t length;
    uint32_t firstDistance;
  };

  void
  AddSpan(const Lattice & lattice,
          double          tolerance,
          unsigned int    sourcePlane,
          unsigned int    targetPlane,
          int64_t         y,
          int64_t         z);

  size_t                           m_PlaneSiteCount;
  std::array<std::vector<Span>, 3> m_Spans;
  std::vector<uint16_t>            m_Distances;
};
} // namespace itk::segtree

#endif

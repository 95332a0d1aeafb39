// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOverlapTable_h
#define segtreeOverlapTable_h

#include <cstddef>
#include <cstdint>
#include <vector>

namespace itk::segtree
{
/** The number of pixels in the intersection of a result region and a truth region. */
struct Overlap
{
  uint32_t result;
  uint32_t truth;
  uint64_t pixelCount;
};

/** The sparse contingency table of two partitions, from which all region measures are computed. */
class OverlapTable
{
public:
  /** `overlaps` may be in any order. The counts of repeated pairs are summed. */
  explicit OverlapTable(const std::vector<Overlap> & overlaps);

  /** Sorted by result, then by truth. */
  const std::vector<Overlap> &
  GetOverlaps() const
  {
    return m_Overlaps;
  }

  /** Returns the pixel count of each truth region, which may be 0. */
  const std::vector<uint64_t> &
  GetTruthSizes() const
  {
    return m_TruthSizes;
  }

  /** Maps each result region r to newRegion[r], merging regions that map to the same index. */
  void
  MergeResultRegions(const uint32_t * newRegion);

  /** Calls visit(first, last) with the overlaps of each region of the result. */
  template <typename TVisitor>
  void
  ForEachResultRegion(const TVisitor & visit) const
  {
    const Overlap * const end = m_Overlaps.data() + m_Overlaps.size();
    for (const Overlap * first = m_Overlaps.data(); first != end;)
    {
      const Overlap * last = first + 1;
      while (last != end && last->result == first->result)
      {
        ++last;
      }
      visit(first, last);
      first = last;
    }
  }

private:
  std::vector<Overlap>  m_Overlaps;
  std::vector<uint64_t> m_TruthSizes;
};

/** Returns the first overlap with the maximum pixel count in [first, last). */
const Overlap &
FindLargestOverlap(const Overlap * first, const Overlap * last);
} // namespace itk::segtree

#endif

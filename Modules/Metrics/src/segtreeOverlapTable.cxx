// SPDX-License-Identifier: Apache-2.0
#include "segtreeOverlapTable.h"

#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
uint64_t
GetPairKey(const Overlap & overlap)
{
  return uint64_t{ overlap.result } << 32 | overlap.truth;
}

constexpr auto IsPairLess = [](const Overlap & a, const Overlap & b) { return GetPairKey(a) < GetPairKey(b); };

/** Sums repeated pairs in sorted `overlaps`, and removes empty ones. */
void
SumDuplicates(std::vector<Overlap> & overlaps)
{
  size_t count = 0;
  for (const Overlap & overlap : overlaps)
  {
    if (count > 0 && GetPairKey(overlaps[count - 1]) == GetPairKey(overlap))
    {
      overlaps[count - 1].pixelCount += overlap.pixelCount;
    }
    else if (overlap.pixelCount > 0)
    {
      overlaps[count++] = overlap;
    }
  }
  overlaps.resize(count);
}

/** Stable counting sort by the member `region`. */
std::vector<Overlap>
SortByRegion(const std::vector<Overlap> & overlaps, uint32_t Overlap::* region)
{
  std::vector<size_t> offsets;
  for (const Overlap & overlap : overlaps)
  {
    offsets.resize(std::max(offsets.size(), size_t{ overlap.*region } + 1));
    ++offsets[overlap.*region];
  }
  std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), size_t{});
  std::vector<Overlap> sorted(overlaps.size());
  for (const Overlap & overlap : overlaps)
  {
    sorted[offsets[overlap.*region]++] = overlap;
  }
  return sorted;
}
} // namespace

OverlapTable::OverlapTable(const std::vector<Overlap> & overlaps)
  : m_Overlaps(SortByRegion(SortByRegion(overlaps, &Overlap::truth), &Overlap::result))
{
  SumDuplicates(m_Overlaps);
  for (const Overlap & overlap : m_Overlaps)
  {
    m_TruthSizes.resize(std::max(m_TruthSizes.size(), size_t{ overlap.truth } + 1));
    m_TruthSizes[overlap.truth] += overlap.pixelCount;
  }
}

void
OverlapTable::MergeResultRegions(const uint32_t * newRegion)
{
  std::vector<Overlap> relabeled;
  ptrdiff_t            unchangedCount = 0;
  for (const Overlap & overlap : m_Overlaps)
  {
    if (newRegion[overlap.result] == overlap.result)
    {
      m_Overlaps[unchangedCount++] = overlap;
    }
    else
    {
      relabeled.push_back({ newRegion[overlap.result], overlap.truth, overlap.pixelCount });
    }
  }
  std::ranges::sort(relabeled, IsPairLess);
  std::ranges::copy(relabeled, m_Overlaps.begin() + unchangedCount);
  std::inplace_merge(m_Overlaps.begin(), m_Overlaps.begin() + unchangedCount, m_Overlaps.end(), IsPairLess);
  SumDuplicates(m_Overlaps);
}

const Overlap &
FindLargestOverlap(const Overlap * first, const Overlap * last)
{
  return *std::ranges::max_element(first, last, {}, &Overlap::pixelCount);
}
} // namespace itk::segtree

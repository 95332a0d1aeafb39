// SPDX-License-Identifier: Apache-2.0
#include "segtreeHistograms.h"

#include <algorithm>
#include <array>
#include <atomic>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, HistogramBinCount>;
using Integers = hn::RebindToSigned<Floats>;
using Words = hn::Rebind<int16_t, Floats>;
constexpr float SquaredScale = Histograms::RootScale * Histograms::RootScale;

/** Calls visit(bin, size of its group) for each vector of bins. */
template <typename TVisitor>
HWY_INLINE void
ForEachVector(const std::vector<float> & groupSizes, const TVisitor & visit)
{
  for (size_t bin = 0, width = groupSizes.size() * HistogramBinCount; bin < width; bin += hn::Lanes(Floats()))
  {
    visit(bin, groupSizes[bin / HistogramBinCount]);
  }
}

HWY_INLINE hn::Vec<Floats>
LoadCounts(const int16_t * roots, float total)
{
  const auto root = hn::ConvertTo(Floats(), hn::PromoteTo(Integers(), hn::LoadU(Words(), roots)));
  return hn::Round(hn::Mul(hn::Mul(root, root), hn::Set(Floats(), total * (1 / SquaredScale))));
}

HWY_INLINE void
StoreRoots(hn::Vec<Floats> counts, float total, int16_t * roots)
{
  const auto root = hn::Sqrt(hn::Mul(counts, hn::Set(Floats(), SquaredScale / total)));
  hn::StoreU(hn::DemoteTo(Words(), hn::NearestInt(root)), Words(), roots);
}

void
AddToSmallRegion(const std::vector<float> & groupSizes,
                 int16_t *                  roots,
                 float                      pixelCount,
                 const uint32_t *           counts,
                 float                      addedCount)
{
  ForEachVector(groupSizes, [=](size_t bin, float group) HWY_ATTR {
    const auto added = hn::BitCast(Integers(), hn::LoadU(hn::RebindToUnsigned<Floats>(), counts + bin));
    const auto before = pixelCount > 0 ? LoadCounts(roots + bin, pixelCount * group) : hn::Zero(Floats());
    StoreRoots(hn::Add(before, hn::ConvertTo(Floats(), added)), (pixelCount + addedCount) * group, roots + bin);
  });
}

void
MergeSmallRegions(const std::vector<float> & groupSizes,
                  int16_t *                  roots,
                  float                      pixelCount,
                  const int16_t *            addedRoots,
                  float                      addedCount)
{
  ForEachVector(groupSizes, [=](size_t bin, float group) HWY_ATTR {
    StoreRoots(hn::Add(LoadCounts(roots + bin, pixelCount * group), LoadCounts(addedRoots + bin, addedCount * group)),
               (pixelCount + addedCount) * group,
               roots + bin);
  });
}

template <typename TCount>
void
AddRecoveredCounts(const std::vector<float> & groupSizes, const int16_t * roots, float pixelCount, TCount * counts)
{
  ForEachVector(groupSizes, [=](size_t bin, float group) HWY_ATTR {
    std::array<int32_t, HistogramBinCount> recovered{};
    hn::StoreU(hn::ConvertTo(Integers(), LoadCounts(roots + bin, pixelCount * group)), Integers(), recovered.data());
    for (size_t lane = 0; lane < hn::Lanes(Floats()); ++lane)
    {
      counts[bin + lane] += recovered[lane];
    }
  });
}

void
UpdateRoots(const std::vector<float> & groupSizes, const uint64_t * counts, float pixelCount, int16_t * roots)
{
  ForEachVector(groupSizes, [=](size_t bin, float group) HWY_ATTR {
    std::array<float, HistogramBinCount> values{};
    for (size_t lane = 0; lane < hn::Lanes(Floats()); ++lane)
    {
      values[lane] = static_cast<float>(static_cast<int64_t>(counts[bin + lane]));
    }
    StoreRoots(hn::LoadU(Floats(), values.data()), pixelCount * group, roots + bin);
  });
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(AddToSmallRegion);
HWY_EXPORT(MergeSmallRegions);
HWY_EXPORT(UpdateRoots);

namespace
{
template <typename TCount>
void
AddCounts(const std::vector<float> & groupSizes, const int16_t * roots, uint64_t pixelCount, TCount * counts)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(AddRecoveredCounts<TCount>)(
    groupSizes, roots, static_cast<float>(pixelCount), counts);
}
} // namespace

Histograms::Histograms(size_t regionCount, const std::vector<unsigned int> & groups, uint64_t pixelCount)
  // Up to this size, rounding a root changes the recovered count by at most 0.25.
  : m_MaximumSmallSize(static_cast<uint64_t>(RootScale) / 4 / *std::ranges::max_element(groups))
  , m_LargeRows(regionCount)
{
  for (const unsigned int group : groups)
  {
    m_GroupSizes.insert(m_GroupSizes.end(), group, static_cast<float>(group));
  }
  m_Roots = { regionCount, m_GroupSizes.size() * HistogramBinCount };
  m_LargeCounts = { std::min<uint64_t>(regionCount, pixelCount / (m_MaximumSmallSize + 1)), GetWidth() };
}

uint64_t *
Histograms::GetOrCreateCounts(size_t region, uint64_t pixelCount)
{
  if (!IsLarge(pixelCount))
  {
    uint64_t * const counts = m_LargeCounts[m_LargeRows[region] = std::atomic_ref(m_UsedRowCount)++];
    std::fill_n(counts, GetWidth(), 0);
    if (pixelCount > 0)
    {
      AddCounts(m_GroupSizes, m_Roots[region], pixelCount, counts);
    }
  }
  return m_LargeCounts[m_LargeRows[region]];
}

void
Histograms::GetCounts(size_t region, uint64_t pixelCount, uint32_t * counts) const
{
  if (IsLarge(pixelCount))
  {
    std::copy_n(m_LargeCounts[m_LargeRows[region]], GetWidth(), counts);
    return;
  }
  std::fill_n(counts, GetWidth(), 0);
  AddCounts(m_GroupSizes, m_Roots[region], pixelCount, counts);
}

void
Histograms::Add(size_t region, uint64_t pixelCount, const uint32_t * counts, uint64_t addedCount)
{
  if (!IsLarge(pixelCount + addedCount))
  {
    HWY_DYNAMIC_DISPATCH(AddToSmallRegion)
    (m_GroupSizes, m_Roots[region], static_cast<float>(pixelCount), counts, static_cast<float>(addedCount));
    return;
  }
  uint64_t * const totals = GetOrCreateCounts(region, pixelCount);
  std::transform(totals, totals + GetWidth(), counts, totals, std::plus<>());
  HWY_DYNAMIC_DISPATCH(UpdateRoots)(m_GroupSizes, totals, static_cast<float>(pixelCount + addedCount), m_Roots[region]);
}

void
Histograms::Merge(size_t kept, uint64_t keptCount, size_t removed, uint64_t removedCount)
{
  if (!IsLarge(keptCount + removedCount))
  {
    HWY_DYNAMIC_DISPATCH(MergeSmallRegions)
    (m_GroupSizes, m_Roots[kept], static_cast<float>(keptCount), m_Roots[removed], static_cast<float>(removedCount));
    return;
  }
  // Reusing the row of the larger region ensures that new rows cover disjoint pixels, which bounds their number.
  const bool       isKeptLarger = keptCount >= removedCount;
  const size_t     larger = isKeptLarger ? kept : removed;
  const size_t     smaller = isKeptLarger ? removed : kept;
  const uint64_t   smallerCount = std::min(keptCount, removedCount);
  uint64_t * const counts = GetOrCreateCounts(larger, std::max(keptCount, removedCount));
  if (IsLarge(smallerCount))
  {
    std::transform(counts, counts + GetWidth(), m_LargeCounts[m_LargeRows[smaller]], counts, std::plus<>());
  }
  else
  {
    AddCounts(m_GroupSizes, m_Roots[smaller], smallerCount, counts);
  }
  m_LargeRows[kept] = m_LargeRows[larger];
  HWY_DYNAMIC_DISPATCH(UpdateRoots)
  (m_GroupSizes, counts, static_cast<float>(keptCount + removedCount), m_Roots[kept]);
}
} // namespace itk::segtree
#endif

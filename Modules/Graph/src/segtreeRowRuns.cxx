// SPDX-License-Identifier: Apache-2.0
#include "segtreeRowRuns.h"

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;
using Counts = hn::CappedTag<uint32_t, HistogramBinCount>;

size_t
FindEnds(const uint32_t * labels, size_t width, uint32_t * ends)
{
  const Counts d;
  size_t       count = 0;
  for (size_t x = 1; x < width; x += hn::Lanes(d))
  {
    const auto indices = hn::Iota(d, x);
    const auto isChunkStart = hn::Eq(hn::And(indices, hn::Set(d, RowRuns::MaximumLength - 1)), hn::Zero(d));
    const auto differs = hn::Ne(hn::LoadN(d, labels + x, width - x), hn::LoadN(d, labels + x - 1, width - x));
    count +=
      hn::CompressStore(indices, hn::And(hn::Or(differs, isChunkStart), hn::FirstN(d, width - x)), d, ends + count);
  }
  ends[count] = static_cast<uint32_t>(width);
  return count + 1;
}

/** The prefix counts are bytes. They wrap around, but their differences are exact because runs are shorter than 256. */
template <typename TBin>
HWY_INLINE void
CountInRuns(const RowRuns & runs, size_t histogram, const TBin & getBin, uint8_t * HWY_RESTRICT prefixCounts)
{
  HWY_ALIGN static constexpr auto OneHot = [] {
    std::array<std::array<uint8_t, HistogramBinCount>, HistogramBinCount> rows{};
    for (size_t bin = 0; bin < HistogramBinCount; ++bin)
    {
      rows[bin][bin] = 1;
    }
    return rows;
  }();
  const hn::FixedTag<uint8_t, HistogramBinCount> bytes;
  auto                                           total = hn::Zero(bytes);
  HWY_UNROLL(4)
  for (size_t x = 0, width = runs.ends[runs.count - 1]; x < width; ++x)
  {
    total = hn::Add(total, hn::Load(bytes, OneHot[getBin(x)].data()));
    hn::Store(total, bytes, prefixCounts + (x + 1) * HistogramBinCount);
  }

  const Counts                      d;
  const hn::Rebind<uint8_t, Counts> narrow;
  const uint32_t * const            ends = runs.ends.data();
  uint32_t * const * const          histograms = runs.histograms.data();
  for (size_t run = 0, begin = 0, count = runs.count; run < count; ++run)
  {
    const size_t     end = ends[run];
    uint32_t * const counts = histograms[run] + histogram * HistogramBinCount;
    for (size_t bin = 0; bin < HistogramBinCount; bin += hn::Lanes(d))
    {
      const auto runCounts = hn::Sub(hn::Load(narrow, prefixCounts + end * HistogramBinCount + bin),
                                     hn::Load(narrow, prefixCounts + begin * HistogramBinCount + bin));
      hn::StoreU(hn::Add(hn::LoadU(d, counts + bin), hn::PromoteTo(d, runCounts)), d, counts + bin);
    }
    begin = end;
  }
}

void
CountValues(const RowRuns &  runs,
            size_t           histogram,
            const uint16_t * values,
            const BinTable & bins,
            uint8_t *        prefixCounts)
{
  CountInRuns(runs, histogram, [&](size_t x) HWY_ATTR { return bins[values[x] >> 8]; }, prefixCounts);
}

void
CountBins(const RowRuns & runs, size_t histogram, const uint8_t * bins, uint8_t * prefixCounts)
{
  CountInRuns(runs, histogram, [&](size_t x) HWY_ATTR { return bins[x]; }, prefixCounts);
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(FindEnds);
HWY_EXPORT(CountValues);
HWY_EXPORT(CountBins);

RowRuns::RowRuns(size_t width)
  : ends(width + HistogramBinCount)
  , sums(width)
  , histograms(width)
  , m_Totals(width)
  , m_Counts((width + 1) * HistogramBinCount, 0)
{}

void
RowRuns::FindRuns(const uint32_t * labels)
{
  count = HWY_DYNAMIC_DISPATCH(FindEnds)(labels, m_Totals.size(), ends.data());
}

void
RowRuns::AddWithSquares(unsigned int column, const uint16_t * values)
{
  constexpr int      Shift = 24;
  constexpr uint64_t LowerMask = (1 << Shift) - 1;
  static_assert(uint64_t{ MaximumLength } * UnitValue <= LowerMask);
  ForEachTotal([values](size_t x) { return values[x] * (uint64_t{ values[x] } << Shift | 1); },
               [column](uint64_t * row, uint64_t total) {
                 row[column] += total & LowerMask;
                 row[size_t{ column } + 1] += total >> Shift;
               });
}

void
RowRuns::AddToHistogram(size_t histogram, const uint16_t * values, const BinTable & bins)
{
  HWY_DYNAMIC_DISPATCH(CountValues)(*this, histogram, values, bins, m_Counts.data());
}

void
RowRuns::AddToHistogram(size_t histogram, const uint8_t * bins)
{
  HWY_DYNAMIC_DISPATCH(CountBins)(*this, histogram, bins, m_Counts.data());
}
} // namespace itk::segtree
#endif

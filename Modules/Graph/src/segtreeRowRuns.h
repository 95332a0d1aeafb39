// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRowRuns_h
#define segtreeRowRuns_h

#include "segtreePixelBins.h"

namespace itk::segtree
{
/** A run-length encoded row of labels. Each run points to the statistics of its region.
 *
 * To avoid an unpredictable branch at the end of each run, values are accumulated as prefix sums along the row, and
 * each run gets the difference between its ends. Runs are short enough to pack several sums into one register. */
struct RowRuns
{
  static constexpr uint32_t MaximumLength = 128;

  explicit RowRuns(size_t width);

  /** Sets `count` and `ends`. */
  void
  FindRuns(const uint32_t * labels);

  /** Adds getValue(x) of each pixel to `column` of `sums`. */
  template <typename TValue>
  void
  AddToColumn(unsigned int column, const TValue & getValue)
  {
    ForEachTotal(getValue, [column](uint64_t * row, uint64_t total) { row[column] += total; });
  }

  /** Adds `values` to `column`, and their squares to the next column. */
  void
  AddWithSquares(unsigned int column, const uint16_t * values);

  /** Counts `values` in the histogram with index `histogram`. `bins` maps their upper 8 bits to a bin. */
  void
  AddToHistogram(size_t histogram, const uint16_t * values, const BinTable & bins);

  void
  AddToHistogram(size_t histogram, const uint8_t * bins);

  size_t                  count{};
  std::vector<uint32_t>   ends;
  std::vector<uint64_t *> sums;
  std::vector<uint32_t *> histograms;

private:
  template <typename TValue, typename TVisitor>
  void
  ForEachTotal(const TValue & getValue, const TVisitor & visit)
  {
    uint64_t * const totals = m_Totals.data();
    uint64_t         total = 0;
    for (size_t x = 0, width = m_Totals.size(); x < width; ++x)
    {
      totals[x] = total += getValue(x);
    }
    uint64_t before = 0;
    for (size_t run = 0, runs = count; run < runs; ++run)
    {
      const uint64_t after = totals[ends[run] - 1];
      visit(sums[run], after - std::exchange(before, after));
    }
  }

  std::vector<uint64_t> m_Totals;
  Buffer<uint8_t>       m_Counts;
};
} // namespace itk::segtree

#endif

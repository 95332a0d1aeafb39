// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeHistograms_h
#define segtreeHistograms_h

#include "segtreeBuffer.h"

#include <cstdint>

namespace itk::segtree
{
/** The bin count of every histogram. */
constexpr unsigned int HistogramBinCount = 16;

/** The histograms of regions, with exact merging.
 *
 * They are stored as the features compare them: as square roots of relative frequencies. The counts of a small region
 * are exactly recoverable from those, so only the few large regions also store counts. The caller tracks the pixel
 * count of each region. Different regions may be modified concurrently. */
class Histograms
{
public:
  /** The Euclidean norm of the roots of one group of histograms. */
  static constexpr float RootScale = 16384;

  Histograms() = default;

  /** Creates empty histograms. `groups` has the number of histograms in each group, and `pixelCount` bounds the total
   * size of all regions. */
  Histograms(size_t regionCount, const std::vector<unsigned int> & groups, uint64_t pixelCount);

  /** Returns the total bin count of a region's histograms. */
  size_t
  GetWidth() const
  {
    return m_Roots.GetWidth();
  }

  const int16_t *
  GetRoots(size_t region) const
  {
    return m_Roots[region];
  }

  /** Writes GetWidth() counts. `pixelCount` is the size of `region`, and must be below 2^32. */
  void
  GetCounts(size_t region, uint64_t pixelCount, uint32_t * counts) const;

  /** Adds the `counts` of `addedCount` pixels to `region`, whose current size is `pixelCount`. */
  void
  Add(size_t region, uint64_t pixelCount, const uint32_t * counts, uint64_t addedCount);

  /** Adds the region `removed` to `kept`, given their pixel counts. The histograms of `removed` become invalid. */
  void
  Merge(size_t kept, uint64_t keptCount, size_t removed, uint64_t removedCount);

private:
  bool
  IsLarge(uint64_t pixelCount) const
  {
    return pixelCount > m_MaximumSmallSize;
  }

  /** Returns the stored counts of `region`, whose current size is `pixelCount`. A small region gets a new row. */
  uint64_t *
  GetOrCreateCounts(size_t region, uint64_t pixelCount);

  /** For each histogram, the number of histograms in its group. */
  std::vector<float> m_GroupSizes;
  uint64_t           m_MaximumSmallSize{};
  Table<int16_t>     m_Roots;
  Table<uint64_t>    m_LargeCounts;
  /** For each large region, its row in m_LargeCounts. */
  Buffer<uint32_t> m_LargeRows;
  /** Incremented atomically. */
  uint32_t m_UsedRowCount{};
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeHistograms.h"

#include "segtreeTestSupport.h"

#include <cmath>

namespace itk::segtree
{
TEST(Histograms, MergingIsExactForAnyRegionSize)
{
  Random random(1);
  for (const unsigned int intensityCount : { 1, 3, 40 })
  {
    constexpr size_t                   RegionCount = 200;
    Histograms                         histograms(RegionCount, { intensityCount, 0, 1 }, RegionCount * 300);
    std::vector<std::vector<uint32_t>> counts(RegionCount, std::vector<uint32_t>(histograms.GetWidth()));
    std::vector<uint64_t>              pixelCounts(RegionCount);
    std::vector<size_t>                remaining;
    for (size_t region = 0; region < RegionCount; ++region)
    {
      pixelCounts[region] = 1 + random.DrawInteger(300);
      for (size_t entry = 0; entry < pixelCounts[region] * (intensityCount + 1); ++entry)
      {
        ++counts[region][entry % (intensityCount + 1) * HistogramBinCount +
                         random.DrawInteger(1 + random.DrawInteger(1 + region % HistogramBinCount))];
      }
      histograms.Add(region, 0, counts[region].data(), pixelCounts[region]);
      remaining.push_back(region);
    }
    for (; remaining.size() > 1; remaining.pop_back())
    {
      random.Shuffle(remaining);
      const size_t kept = remaining.front();
      const size_t removed = remaining.back();
      histograms.Merge(kept, pixelCounts[kept], removed, pixelCounts[removed]);
      pixelCounts[kept] += pixelCounts[removed];
      std::transform(
        counts[kept].begin(), counts[kept].end(), counts[removed].begin(), counts[kept].begin(), std::plus<>());
      std::vector<uint32_t> actual(histograms.GetWidth());
      histograms.GetCounts(kept, pixelCounts[kept], actual.data());
      ASSERT_EQ(actual, counts[kept]);
      ASSERT_NEAR(histograms.GetRoots(kept)[0],
                  Histograms::RootScale *
                    std::sqrt(actual[0] / static_cast<double>(pixelCounts[kept] * intensityCount)),
                  0.51);
    }
  }
}

TEST(Histograms, PixelCountsMayExceed32Bits)
{
  Histograms                              histograms(1, { 1 }, uint64_t{ 1 } << 34);
  std::array<uint32_t, HistogramBinCount> counts{ 3U << 29, 1U << 29 };
  for (uint64_t block = 0; block < 8; ++block)
  {
    histograms.Add(0, block << 31, counts.data(), uint64_t{ 1 } << 31);
  }
  EXPECT_EQ(histograms.GetRoots(0)[1], Histograms::RootScale / 2);
}
} // namespace itk::segtree

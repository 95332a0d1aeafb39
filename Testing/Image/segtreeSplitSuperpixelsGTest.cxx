// SPDX-License-Identifier: Apache-2.0
#include "segtreeSplitSuperpixels.h"
#include "segtreeTestSupport.h"
#include "segtreeWatershed.h"

#include <map>

namespace itk::segtree
{
TEST(SplitByClassesWithLimit, KeepsMaskAndMostProbableClasses)
{
  Random random(1);
  for (const Geometry & geometry : { MakeGeometry(90, 70), MakeGeometry(24, 20, 18) })
  {
    const ImageView   mask = MakeNoiseImage(geometry, 50, random);
    const Superpixels basins = ComputeWatershed(MakeNoiseImage(geometry, 1000, random), Mask(mask, { mask }, {}), {});
    for (const size_t classCount : { 2, 118 })
    {
      ProbabilityRows pixels(geometry.GetPixelCount(), classCount, 4);
      for (size_t pixel = 0; pixel < basins.labels.size(); ++pixel)
      {
        const auto       classIndex = static_cast<uint32_t>(pixel % geometry.size[0] / 11 * 29 % classCount);
        const float      probability = 0.6F + static_cast<float>(random.DrawInteger(400)) / 1000;
        const std::array entries{ ProbabilityRows::Entry{ classIndex, probability },
                                  ProbabilityRows::Entry{ classIndex ^ 1, 1 - probability } };
        pixels.SetEntries(pixel, entries.data(), entries.size());
      }
      Superpixels previous = SplitByClasses(basins, pixels, {});
      EXPECT_EQ(GetLabels(SplitByClassesWithLimit(basins, pixels, previous.count, {})), GetLabels(previous));
      for (int thresholdCount = 3; thresholdCount >= 0; --thresholdCount)
      {
        const Superpixels result = SplitByClassesWithLimit(basins, pixels, previous.count - 1, MakeExecution(3));
        ASSERT_LT(result.count, previous.count);
        EXPECT_EQ(GetLabels(result), GetLabels(SplitByClassesWithLimit(basins, pixels, previous.count - 1, {})));
        EXPECT_EQ(GetLabels(result), FloodFillComponents(GetLabels(result), geometry));
        std::map<uint32_t, size_t> firstPixels;
        for (size_t pixel = 0; pixel < result.labels.size(); ++pixel)
        {
          const size_t first = firstPixels.try_emplace(result.labels[pixel], pixel).first->second;
          ASSERT_EQ(result.labels[pixel] == 0, basins.labels[pixel] == 0);
          ASSERT_TRUE(result.labels[pixel] == 0 ||
                      pixels.GetMostProbable(pixel).classIndex == pixels.GetMostProbable(first).classIndex);
          ASSERT_TRUE(classCount > 2 || basins.labels[pixel] == basins.labels[first])
            << "touching objects stay separate";
        }
        previous = result;
      }
      EXPECT_EQ(SplitByClassesWithLimit(basins, pixels, 1, {}).count, previous.count);
      EXPECT_TRUE(classCount == 2 || previous.count < basins.labels.size() / 100) << previous.count;
    }
  }
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeConnectedComponents.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
TEST(FindConnectedComponents, AgreesWithFloodFillOnAnyNumberOfThreads)
{
  Random                random(1);
  std::vector<Geometry> geometries{ MakeGeometry(1),      MakeGeometry(5000),      MakeGeometry(2049, 3),
                                    MakeGeometry(64, 65), MakeGeometry(3, 700, 2), MakeGeometry(50, 47, 5) };
  std::generate_n(std::back_inserter(geometries), 30, [&random] { return MakeRandomGeometry(random); });
  for (const Geometry & geometry : geometries)
  {
    const ImageView first = MakeNoiseImage(geometry, 2, random);
    const ImageView second = MakeNoiseImage(geometry, 1 + random.DrawInteger(2), random);
    Labels          combined = GetValues<uint32_t>(first);
    std::ranges::transform(combined, GetValues<uint32_t>(second), combined.begin(), [](uint32_t low, uint32_t high) {
      return low + 2 * high;
    });
    const Labels expected = FloodFillComponents(combined, geometry);
    for (const unsigned int threadCount : { 1, 2, 7 })
    {
      const ConnectedComponents components = FindConnectedComponents(
        { first, {}, second }, [&combined](size_t pixel) { return combined[pixel] != 0; }, MakeExecution(threadCount));
      EXPECT_EQ(Labels(components.labels.begin(), components.labels.end()), expected) << geometry.FormatSize();
      ASSERT_EQ(components.firstPixels.size(), std::ranges::max(expected));
      for (uint32_t index = 0; index < components.firstPixels.size(); ++index)
      {
        EXPECT_EQ(components.firstPixels[index], std::ranges::find(expected, index + 1) - expected.begin());
      }
    }
  }
}
} // namespace itk::segtree

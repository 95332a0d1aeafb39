// SPDX-License-Identifier: Apache-2.0
#include "segtreePixelForest.h"
#include "segtreeTestSupport.h"

#include <map>

namespace itk::segtree
{
namespace
{
/** Returns parents: a lower pixel within `radius`, the pixel itself, or for 2% of the pixels OutsideForest. */
Labels
MakeRandomForest(uint32_t pixelCount, uint32_t radius, Random & random)
{
  Labels heights(pixelCount);
  std::ranges::generate(heights, [&random] { return random.DrawInteger(1000); });
  Labels parents(pixelCount);
  for (uint32_t pixel = 0; pixel < pixelCount; ++pixel)
  {
    parents[pixel] = pixel;
    for (int attempt = 0; attempt < 8; ++attempt)
    {
      const auto candidate =
        static_cast<uint32_t>((pixel + pixelCount - radius + random.DrawInteger(size_t{ 2 } * radius)) % pixelCount);
      parents[pixel] = heights[candidate] < heights[pixel] ? candidate : parents[pixel];
    }
    parents[pixel] = random.DrawInteger(50) == 0 ? OutsideForest : parents[pixel];
  }
  return parents;
}

Labels
LabelByBruteForce(const Labels & parents)
{
  std::map<uint32_t, uint32_t> rootLabels{ { OutsideForest, 0 } };
  Labels                       labels;
  for (uint32_t root : parents)
  {
    while (root != OutsideForest && parents[root] != root)
    {
      root = parents[root];
    }
    labels.push_back(rootLabels.try_emplace(root, rootLabels.size()).first->second);
  }
  return labels;
}
} // namespace

TEST(LabelPixelForest, AgreesWithBruteForceForAnyThreadCount)
{
  Random random(1);
  for (const auto [pixelCount, radius] :
       { std::array<uint32_t, 2>{ 1, 1 }, { 300, 5 }, { 50000, 200 }, { 70000, 70000 } })
  {
    const Labels parents = MakeRandomForest(pixelCount, radius, random);
    const Labels expected = LabelByBruteForce(parents);
    for (const unsigned int threadCount : { 1, 3 })
    {
      Buffer<uint32_t> values(parents.begin(), parents.end());
      EXPECT_EQ(LabelPixelForest(values, MakeExecution(threadCount)), std::ranges::max(expected));
      EXPECT_EQ(Labels(values.begin(), values.end()), expected) << pixelCount;
    }
  }
}
} // namespace itk::segtree

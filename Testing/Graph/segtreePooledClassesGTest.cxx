// SPDX-License-Identifier: Apache-2.0
#include "segtreePooledClasses.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
TEST(PooledClasses, MeansMatchBruteForceForAnyThreadCount)
{
  constexpr size_t  ClassCount = 9;
  Random            random(1);
  const Geometry    geometry = MakeGeometry(30, 20, 10);
  const Labels      labels = GetValues<uint32_t>(MakeNoiseImage(geometry, 301, random));
  const Superpixels superpixels{ geometry, { labels.begin(), labels.end() }, 300, {} };
  for (const size_t keptCount : { 0, 4 })
  {
    ProbabilityRows                             pixels(labels.size(), ClassCount, keptCount);
    std::vector<std::array<double, ClassCount>> sums(301);
    for (size_t pixel = 0; pixel < labels.size(); ++pixel)
    {
      // The pixels of a superpixel have 4 classes in total, so its mean loses none.
      std::array<float, ClassCount> row{};
      row[(labels[pixel] + random.DrawInteger(4)) % ClassCount] += 0.7F;
      row[(labels[pixel] + random.DrawInteger(4)) % ClassCount] += 0.3F;
      pixels.SetRow(pixel, row.data());
      std::ranges::transform(sums[labels[pixel]], row, sums[labels[pixel]].begin(), std::plus<>());
    }
    const ProbabilityRows means = ComputeSuperpixelMeans(pixels, superpixels, {});
    EXPECT_EQ(means.GetKeptCount(), pixels.GetKeptCount());
    EXPECT_TRUE(means == ComputeSuperpixelMeans(pixels, superpixels, MakeExecution(3)));
    for (uint32_t label = 1; label <= superpixels.count; ++label)
    {
      const auto pixelCount = static_cast<double>(std::ranges::count(labels, label));
      for (size_t index = 0; index < ClassCount; ++index)
      {
        ASSERT_NEAR(means.GetProbability(label - 1, index), sums[label][index] / pixelCount, 3e-5);
      }
    }
  }
}

TEST(PooledClasses, SumsAreNearlyOrthogonalUnitVectors)
{
  for (const uint32_t classCount : { 16, 17, 256 })
  {
    Superpixels superpixels{ MakeGeometry(classCount), {}, classCount, {} };
    superpixels.classes.values = { classCount, classCount, 4 };
    Graph graph;
    graph.regionSums = { classCount, 1 };
    for (size_t region = 0; region < classCount; ++region)
    {
      superpixels.classes.values.SetSingleClass(region, region);
      graph.regionSums[region][RegionSum::PixelCount] = 3;
    }
    graph.superpixels = std::make_shared<Superpixels>(superpixels);
    const Table<int64_t> sums = ComputeClassSums(graph);
    ASSERT_EQ(sums.GetWidth(), 16U);
    const auto computeProduct = [&](size_t first, size_t second) {
      return std::inner_product(sums[first], sums[first + 1], sums[second], 0.0) / (9 * UnitVisual * UnitVisual);
    };
    for (size_t first = 0; first < classCount; ++first)
    {
      ASSERT_EQ(computeProduct(first, first), 1);
      for (size_t second = 0; second < first; ++second)
      {
        ASSERT_LE(computeProduct(first, second), classCount > 16 ? 0.25 : 0);
      }
    }
  }
}
} // namespace itk::segtree

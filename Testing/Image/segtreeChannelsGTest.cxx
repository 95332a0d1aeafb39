// SPDX-License-Identifier: Apache-2.0
#include "segtreeLab.h"
#include "segtreeTestSupport.h"

#include <cfloat>

namespace itk::segtree
{
namespace
{
std::vector<std::vector<int>>
ComputeChannels(const ImageView &              image,
                const Normalization &          normalization = {},
                const std::vector<ImageView> & maps = {})
{
  const Channels                channels(image, maps, {}, normalization, {});
  std::vector<std::vector<int>> planes;
  for (unsigned int channel = 0; channel < channels.GetLayout().count; ++channel)
  {
    planes.emplace_back(channels[channel], channels[channel] + image.geometry.GetPixelCount());
  }
  return planes;
}

/** Hounsfield units: half air, then fat, muscle and a little bone. The first two values are fat and muscle. */
std::vector<float>
MakeCtValues()
{
  Random             random(1);
  std::vector<float> values{ -80, 50 };
  for (int run = 0; run < 400; ++run)
  {
    const double tissue = random.DrawUniform();
    const double density = tissue < 0.95 ? -100 + 180 * random.DrawUniform() : 200 + 1600 * random.DrawUniform();
    std::generate_n(std::back_inserter(values), 50, [&] {
      return static_cast<float>(tissue < 0.5 ? -1000 : density + 40 * random.DrawUniform());
    });
  }
  return values;
}

int
ComputeSoftTissueContrast(const std::vector<float> & values, double equalization)
{
  const auto plane = ComputeChannels(MakeRowImage(values), { equalization, std::nullopt }).front();
  return plane[1] - plane[0];
}
} // namespace

TEST(Channels, LabAgreesWithScikitImage)
{
  // skimage.color.rgb2lab of white, red, (20, 200, 120) and (5, 3, 30)
  const std::vector<std::array<double, 3>> expected{
    { 100.000, -0.002, 0.005 }, { 53.241, 80.092, 67.203 }, { 71.426, -59.364, 28.684 }, { 1.726, 6.053, -14.525 }
  };
  const auto planes =
    ComputeChannels(MakeImage<uint8_t>(MakeGeometry(4), { 255, 255, 255, 255, 0, 0, 20, 200, 120, 5, 3, 30 }, 3, true),
                    { 0, Window{ 0, 255 } });
  for (size_t pixel = 0; pixel < expected.size(); ++pixel)
  {
    const Window lightness{ IntensityCurve::Black, IntensityCurve::White };
    EXPECT_NEAR(100 * lightness.GetFraction(planes[0][pixel]), expected[pixel][0], 0.05);
    EXPECT_NEAR((planes[1][pixel] - double{ ChromaZero }) / ChromaScale, expected[pixel][1], 0.05);
    EXPECT_NEAR((planes[2][pixel] - double{ ChromaZero }) / ChromaScale, expected[pixel][2], 0.05);
  }
}

TEST(Channels, DropsAlphaAndRedundantGreyComponents)
{
  const auto grey = ComputeChannels(MakeRowImage<uint8_t>({ 10, 90, 200 }));
  EXPECT_EQ(ComputeChannels(MakeImage<uint8_t>(MakeGeometry(3), { 10, 255, 90, 7, 200, 255 }, 2, true)), grey);
  EXPECT_EQ(ComputeChannels(MakeImage<uint8_t>(MakeGeometry(3), { 10, 10, 10, 90, 90, 90, 200, 200, 200 }, 3, true)),
            grey);
  EXPECT_EQ(ComputeChannels(MakeImage<uint8_t>(MakeGeometry(2), { 1, 2, 3, 255, 90, 80, 70, 9 }, 4, true)),
            ComputeChannels(MakeImage<uint8_t>(MakeGeometry(2), { 1, 2, 3, 90, 80, 70 }, 3, true)));
}

TEST(Channels, ThreeComponentsNeedNotBeColour)
{
  const auto planes = ComputeChannels(MakeImage<float>(MakeGeometry(2), { 0, 1e6, -3, 1, 2e6, -2 }, 3));
  EXPECT_THAT(planes, testing::Each(testing::ElementsAre(IntensityCurve::Black, IntensityCurve::White)));
}

TEST(Channels, FeatureMapsComeBeforeChroma)
{
  const ImageView image = MakeImage<uint8_t>(MakeGeometry(2), { 1, 2, 3, 90, 80, 70 }, 3, true);
  const auto      withoutMaps = ComputeChannels(image);
  EXPECT_THAT(
    ComputeChannels(image, {}, { MakeRowImage({ 5, 4 }) }),
    testing::ElementsAre(withoutMaps[0], ComputeChannels(MakeRowImage({ 5, 4 }))[0], withoutMaps[1], withoutMaps[2]));
}

TEST(Channels, EqualizationIncreasesSoftTissueContrast)
{
  EXPECT_GT(ComputeSoftTissueContrast(MakeCtValues(), Normalization().equalization),
            3 * ComputeSoftTissueContrast(MakeCtValues(), 0));
}

TEST(Channels, NoiseIsNotEqualized)
{
  Random             random(1);
  std::vector<float> values(10000);
  std::ranges::generate(
    values, [&, pixel = 0]() mutable { return static_cast<float>((pixel++ < 9000 ? 0 : 2) + random.DrawUniform()); });
  EXPECT_THAT(
    ComputeChannels(MakeRowImage(values)).front(),
    testing::Pointwise(testing::FloatNear(2), ComputeChannels(MakeRowImage(values), { 0, std::nullopt }).front()));
}

TEST(Channels, OutliersDoNotReduceContrast)
{
  const double expected = ComputeSoftTissueContrast(MakeCtValues(), 0.5);
  for (const float outlier : { 32743.F, FLT_MAX, INFINITY, -INFINITY })
  {
    std::vector<float> values = MakeCtValues();
    std::fill_n(values.begin() + 100, 5, outlier);
    EXPECT_NEAR(ComputeSoftTissueContrast(values, 0.5), expected, 0.05 * expected) << outlier;
  }
}

TEST(Channels, SingleExtremeValueKeepsFullContrast)
{
  for (const double extreme : { 1e-30, double{ FLT_MAX }, DBL_MAX, HUGE_VAL })
  {
    std::vector<double> values(50000);
    values[777] = extreme;
    const auto plane = ComputeChannels(MakeRowImage(values)).front();
    EXPECT_GE(plane[777] - plane[0], IntensityCurve::White - IntensityCurve::Black) << extreme;
  }
}

TEST(Channels, AWindowIsLinearAndClips)
{
  EXPECT_THAT(ComputeChannels(MakeRowImage({ -1000, -100, 50, 200, 3000 }), { 0.5, Window{ -100, 200 } }).front(),
              testing::ElementsAre(8192, 8192, 32768, 57344, 57344));
  EXPECT_ERROR(ComputeChannels(MakeRowImage({ 0 }), { 0.5, Window{ 5, 5 } }), "the window is [5, 5]");
}
} // namespace itk::segtree

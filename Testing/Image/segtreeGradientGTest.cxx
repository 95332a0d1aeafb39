// SPDX-License-Identifier: Apache-2.0
#include "segtreeDetectors.h"
#include "segtreeGradient.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
std::vector<float>
ComputeGradient(const ImageView &           image,
                const Mask &                mask,
                const std::vector<double> & sigmas,
                const Execution &           execution = {})
{
  std::vector<float> strength(image.geometry.GetPixelCount());
  ComputeMultiScaleGradient(
    Channels(image, {}, mask, {}, {}), Grid(image.geometry), mask, sigmas, strength.data(), execution);
  return strength;
}

size_t
GetClampedNeighbor(const Grid & grid, size_t pixel, unsigned int axis, long step)
{
  const auto coordinate = static_cast<long>(grid.GetCoordinates(pixel)[axis]);
  return pixel +
         (std::clamp(coordinate + step, 0L, static_cast<long>(grid.size[axis]) - 1) - coordinate) * grid.stride[axis];
}

std::vector<double>
SmoothByBruteForce(std::vector<double> values, const Grid & grid, double sigma)
{
  for (unsigned int axis = 0; axis < grid.axes; ++axis)
  {
    const double        width = sigma / grid.spacing[axis];
    const long          radius = std::max(1L, std::lround(2.5 * width));
    std::vector<double> sums(values.size());
    for (size_t pixel = 0; pixel < values.size(); ++pixel)
    {
      for (long step = -radius; step <= radius; ++step)
      {
        sums[pixel] += std::exp(-0.5 * std::pow(static_cast<double>(step) / width, 2)) *
                       values[GetClampedNeighbor(grid, pixel, axis, step)];
      }
    }
    values = sums;
  }
  return values;
}

/** Evaluates the definition at each pixel, for one sigma. */
std::vector<float>
ComputeGradientByBruteForce(const ImageView & image, const Mask & mask, double sigma)
{
  const Grid          grid(image.geometry);
  const Channels      channels(image, {}, mask, {}, {});
  std::vector<double> inside(grid.GetPixelCount());
  std::ranges::generate(inside, [&, pixel = size_t{}]() mutable { return mask.Contains(pixel++) ? 1 : 0; });
  const std::vector<double> coverage = SmoothByBruteForce(inside, grid, sigma);

  std::vector<float> strength(grid.GetPixelCount());
  for (unsigned int channel = 0; channel < image.components; ++channel)
  {
    const std::vector<double> sums =
      SmoothByBruteForce({ channels[channel], channels[channel] + grid.GetPixelCount() }, grid, sigma);
    for (size_t pixel = 0; pixel < grid.GetPixelCount(); ++pixel)
    {
      for (unsigned int axis = 0; axis < grid.axes && mask.Contains(pixel); ++axis)
      {
        const size_t before = GetClampedNeighbor(grid, pixel, axis, -1);
        const size_t after = GetClampedNeighbor(grid, pixel, axis, 1);
        const double slope =
          (sums[after] / coverage[after] - sums[before] / coverage[before]) / (2 * grid.spacing[axis]);
        strength[pixel] =
          static_cast<float>(std::hypot(strength[pixel], slope * 4 / UnitValue / std::sqrt(image.components)));
      }
    }
  }
  std::ranges::transform(strength, strength.begin(), [](float value) { return std::min(value, 1.0F); });
  return strength;
}
} // namespace

TEST(Gradient, AgreesWithBruteForce)
{
  Random random(1);
  for (int trial = 0; trial < 24; ++trial)
  {
    // The first trial spans several tiles.
    const Geometry  geometry = trial == 0 ? MakeGeometry(70, 50, 20) : MakeRandomGeometry(random);
    const ImageView image = MakeNoiseImage(geometry, 256, random, 1 + trial % 3);
    const Mask mask(trial % 2 == 0 && geometry.GetPixelCount() > 9 ? MakeNoiseImage(geometry, 4, random) : ImageView(),
                    { image },
                    {});
    const double sigma = 1 + 2 * random.DrawUniform();
    EXPECT_THAT(ComputeGradient(image, mask, { sigma }),
                testing::Pointwise(testing::FloatNear(1e-4), ComputeGradientByBruteForce(image, mask, sigma)))
      << trial;
  }
}

TEST(Gradient, IsZeroAtTheMaskBorder)
{
  Random          random(2);
  const Geometry  geometry = MakeGeometry(30, 20, 10);
  const ImageView mask = MakeNoiseImage(geometry, 2, random);
  EXPECT_THAT(ComputeGradient(mask, Mask(mask, { mask }, {}), { 0, 0.7, 3 }), testing::Each(0));
}

TEST(Gradient, IsIndependentOfThreadCount)
{
  Random          random(3);
  const ImageView image = MakeNoiseImage(MakeGeometry(33, 90, 35), 256, random);
  EXPECT_EQ(ComputeGradient(image, {}, { 1, 2 }, MakeExecution(7)), ComputeGradient(image, {}, { 1, 2 }));
}

TEST(Gradient, DefaultsAreThoseOfTheGenericModel)
{
  for (const unsigned int dimension : { 2, 3 })
  {
    const Recipe & recipe = LoadModel(GenericModelName)->FindNearestRecipe({ dimension, false });
    EXPECT_EQ(recipe.detector.GetIf<GradientDetector>()->sigmas, GetDefaultSigmas(dimension));
    EXPECT_EQ(recipe.normalization.equalization, Normalization().equalization);
  }
}

TEST(Gradient, RejectsInvalidSigmas)
{
  EXPECT_ERROR(VerifySigmas({}), "at least one sigma");
  EXPECT_ERROR(VerifySigmas({ 1, -1 }), "[0, 64]");
  EXPECT_ERROR(VerifySigmas({ NAN }), "[0, 64]");
}
} // namespace itk::segtree

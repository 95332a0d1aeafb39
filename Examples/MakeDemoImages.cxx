// SPDX-License-Identifier: Apache-2.0
// Draws the demo's inputs: a landscape, and a CT-like phantom of a chest.

#include "itkImageFileWriter.h"
#include "itkIndexRange.h"
#include "itkRGBPixel.h"

#include <random>

namespace
{
using Triple = std::array<double, 3>;

/** Returns triangularly distributed noise in [-1, 1]. */
double
DrawNoise()
{
  static std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): for reproducibility
  const auto          drawUniform = [] { return static_cast<double>(random()) / std::mt19937::max(); };
  const double        first = drawUniform();
  return first - drawUniform();
}

bool
IsInEllipsoid(const Triple & point, const Triple & center, const Triple & radii)
{
  return std::hypot(
           (point[0] - center[0]) / radii[0], (point[1] - center[1]) / radii[1], (point[2] - center[2]) / radii[2]) < 1;
}

Triple
AddBrightness(const Triple & color, double brightness)
{
  return { color[0] + brightness, color[1] + brightness, color[2] + brightness };
}

Triple
ComputeLandscapeColor(double x, double y)
{
  const Triple point{ x, y, 0 };
  if (IsInEllipsoid(point, { 110 + 4 * std::sin(y / 4), 170, 0 }, { 48, 56, 1 }))
  {
    return AddBrightness({ 40, 85, 40 }, 35 * DrawNoise());
  }
  if (std::abs(x - 110) < 8 && y > 200 && y < 280)
  {
    return AddBrightness({ 90, 60, 35 }, 12 * std::sin(2 * x));
  }
  if (IsInEllipsoid(point, { 330, 275, 0 }, { 115, 26, 1 }))
  {
    return AddBrightness({ 70, 120, 165 }, 9 * std::sin(1.5 * y + std::sin(x / 9)));
  }
  if (y > 205 + 14 * std::sin(x / 70))
  {
    return AddBrightness({ 115, 155, 65 }, 25 * DrawNoise());
  }
  if (y > 125 + 32 * std::sin(x / 48) + 9 * std::sin(x / 13))
  {
    return AddBrightness({ 120, 115, 130 }, 14 * DrawNoise() - (y - 150) / 4);
  }
  return IsInEllipsoid(point, { 390, 50, 0 }, { 26, 26, 1 }) ? Triple{ 250, 225, 120 }
                                                             : AddBrightness({ 125, 170, 215 }, y / 4);
}

/** Returns Hounsfield units. `point` is in millimetres. */
double
ComputeChestDensity(const Triple & point)
{
  struct Organ
  {
    Triple center;
    Triple radii;
    double density;
  };
  static const std::vector<Organ> organs{
    { { -70, 0, 15 }, { 13, 13, 13 }, 30 },                                          // nodule
    { { 0, 62, 0 }, { 18, 18, 900 }, 700 },                                          // spine
    { { 8, -22, 0 }, { 42, 40, 50 }, 160 },                                          // heart
    { { -35, 0, -85 }, { 80, 62, 45 }, 110 },                                        // liver
    { { -68, 0, 20 }, { 44, 60, 85 }, -850 },                                        // lungs
    { { 72, 0, 20 }, { 40, 60, 85 }, -850 },  { { 0, 0, 0 }, { 128, 90, 900 }, 40 }, // muscle
    { { 0, 0, 0 }, { 144, 105, 900 }, -90 },                                         // fat
  };
  const auto organ = std::find_if(organs.begin(), organs.end(), [&](const Organ & candidate) {
    return IsInEllipsoid(point, candidate.center, candidate.radii);
  });
  return organ != organs.end() ? organ->density + 30 * DrawNoise() : -1000;
}

auto
MakeLandscapeImage()
{
  auto image = itk::Image<itk::RGBPixel<uint8_t>, 2>::New();
  image->SetRegions(itk::Size<2>{ { 480, 320 } });
  image->Allocate();
  for (const auto & index : itk::ZeroBasedIndexRange<2>(image->GetBufferedRegion().GetSize()))
  {
    const Triple color = ComputeLandscapeColor(static_cast<double>(index[0]), static_cast<double>(index[1]));
    std::transform(color.begin(), color.end(), image->GetPixel(index).begin(), [](double value) {
      return static_cast<uint8_t>(std::clamp(value + 6 * DrawNoise(), 0.0, 255.0));
    });
  }
  return image;
}

auto
MakeChestVolume()
{
  auto volume = itk::Image<int16_t, 3>::New();
  volume->SetRegions(itk::Size<3>{ { 128, 96, 64 } });
  volume->SetSpacing(itk::MakeVector(2.5, 2.5, 4.0));
  volume->SetOrigin(itk::MakePoint(-160.0, -120.0, -128.0));
  volume->Allocate();
  for (const auto & index : itk::ZeroBasedIndexRange<3>(volume->GetBufferedRegion().GetSize()))
  {
    const auto point = volume->TransformIndexToPhysicalPoint<double>(index);
    volume->SetPixel(index, static_cast<int16_t>(ComputeChestDensity({ point[0], point[1], point[2] })));
  }
  return volume;
}
} // namespace

int
main(int argc, char ** argv)
try
{
  if (argc != 3)
  {
    std::cerr << "Usage: " << argv[0] << " IMAGE VOLUME\n";
    return EXIT_FAILURE;
  }
  itk::WriteImage(MakeLandscapeImage(), argv[1]);
  itk::WriteImage(MakeChestVolume(), argv[2]);
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

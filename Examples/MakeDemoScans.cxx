// SPDX-License-Identifier: Apache-2.0
// Generates the tutorial's labelled volumes: cells of equal intensity, with faint membranes, dark vesicles and
// noise.
#include "itkImageFileWriter.h"
#include "itkImageRegionIteratorWithIndex.h"
#include "itkMersenneTwisterRandomVariateGenerator.h"

#include <algorithm>
#include <filesystem>
#include <iostream>

namespace
{
using Volume = itk::Image<unsigned char, 3>;
using Point = Volume::PointType;
constexpr unsigned int VolumeExtent = 56;

Volume::Pointer
MakeVolume()
{
  auto volume = Volume::New();
  volume->SetRegions(Volume::SizeType::Filled(VolumeExtent));
  volume->Allocate();
  return volume;
}

/** Returns (distance, index) for each of `points`. The nearest two come first. */
std::vector<std::pair<double, size_t>>
ComputeDistances(const Point & position, const std::vector<Point> & points)
{
  std::vector<std::pair<double, size_t>> distances(points.size());
  for (size_t index = 0; index < points.size(); ++index)
  {
    distances[index] = { position.EuclideanDistanceTo(points[index]), index };
  }
  std::partial_sort(distances.begin(), distances.begin() + 2, distances.end());
  return distances;
}

void
WriteCase(const std::filesystem::path & split, unsigned int caseNumber)
{
  const auto random = itk::Statistics::MersenneTwisterRandomVariateGenerator::New();
  random->SetSeed(caseNumber);
  const auto drawPoints = [&](size_t count) {
    std::vector<Point> points(count);
    for (Point & point : points)
    {
      std::generate(point.begin(), point.end(), [&] { return random->GetUniformVariate(0, VolumeExtent); });
    }
    return points;
  };
  const std::vector<Point> cells = drawPoints(24);
  const std::vector<Point> vesicles = drawPoints(40);

  const auto image = MakeVolume();
  const auto truth = MakeVolume();
  for (itk::ImageRegionIteratorWithIndex<Volume> voxel(image, image->GetBufferedRegion()); !voxel.IsAtEnd(); ++voxel)
  {
    const auto   position = image->TransformIndexToPhysicalPoint<double>(voxel.GetIndex());
    const auto   nearest = ComputeDistances(position, cells);
    const double membrane = 50 * std::exp(-std::pow((nearest[1].first - nearest[0].first) / 1.5, 2));
    const double vesicle = ComputeDistances(position, vesicles).front().first < 2.5 ? 60 : 0;
    voxel.Set(
      static_cast<unsigned char>(std::clamp(160 - membrane - vesicle + 25 * random->GetNormalVariate(), 0.0, 255.0)));
    truth->SetPixel(voxel.GetIndex(), static_cast<unsigned char>(nearest[0].second + 1));
  }
  for (const auto & [directory, volume] : { std::pair("images", image), { "truth", truth } })
  {
    std::filesystem::create_directories(split / directory);
    itk::WriteImage(volume, (split / directory / ("scan" + std::to_string(caseNumber) + ".nii.gz")).string());
  }
}
} // namespace

int
main(int argc, char ** argv)
try
{
  if (argc != 2)
  {
    std::cerr << "Usage: " << argv[0] << " OUTPUT_DIRECTORY\n";
    return EXIT_FAILURE;
  }
  for (unsigned int caseNumber = 1; caseNumber <= 4; ++caseNumber)
  {
    WriteCase(std::filesystem::path(argv[1]) / (caseNumber < 4 ? "train" : "test"), caseNumber);
  }
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

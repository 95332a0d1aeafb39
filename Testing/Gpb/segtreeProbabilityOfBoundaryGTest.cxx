// SPDX-License-Identifier: Apache-2.0
#include "itkGlobalPbImageFilter.h"
#include "itkHistogramGradientImageFilter.h"
#include "itkMultiScalePbImageFilter.h"
#include "itkOrientedWatershedFilter.h"
#include "itkSpectralPbImageFilter.h"
#include "itkTextonImageFilter.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
using Image2D = Image<float, 2>;

/** Evaluates the definition of the histogram gradient at `pixel`. */
double
ComputeReferenceGradient(const BinnedImage & image,
                         const Grid &        grid,
                         size_t              pixel,
                         const Direction &   normal,
                         double              radius)
{
  const auto                         center = grid.GetCoordinates(pixel);
  std::array<std::vector<double>, 2> halves{ std::vector<double>(image.count), std::vector<double>(image.count) };
  double                             pixelCount = 0;
  const Grid                         window(MakeGeometry(15, 15, grid.GetDimension() == 3 ? 15 : 1));
  for (size_t index = 0; index < window.GetPixelCount(); ++index)
  {
    Direction position{};
    size_t    source = 0;
    for (unsigned int axis = 0; axis < grid.GetDimension(); ++axis)
    {
      const auto step = static_cast<int>(window.GetCoordinates(index)[axis]) - 7;
      const auto size = static_cast<int>(grid.size[axis]);
      const int  wrapped = (static_cast<int>(center[axis]) + step + 14 * size) % (2 * size);
      position[axis] = step * grid.spacing[axis];
      source += std::min(wrapped, 2 * size - 1 - wrapped) * grid.stride[axis];
    }
    if (position == Direction{} || ComputeDotProduct(position, position) > radius * radius)
    {
      continue;
    }
    const double        signedDistance = ComputeDotProduct(position, normal);
    const bool          isPositive = std::abs(signedDistance) > 1e-9
                                       ? signedDistance > 0
                                       : Direction{ position[1], position[0], position[2] } > Direction{};
    std::vector<double> weights(image.count);
    std::ranges::generate(weights, [&, bin = 0.0]() mutable {
      return std::exp(-std::pow((bin++ - image.bins[source]) / (image.smoothing + 1e-9), 2) / 2);
    });
    auto & half = halves[isPositive ? 1 : 0];
    std::transform(weights.begin(),
                   weights.end(),
                   half.begin(),
                   half.begin(),
                   [sum = std::reduce(weights.begin(), weights.end())](double weight, double accumulated) {
                     return accumulated + weight / sum;
                   });
    ++pixelCount;
  }
  return std::transform_reduce(halves[0].begin(),
                               halves[0].end(),
                               halves[1].begin(),
                               0.0,
                               std::plus<>(),
                               [](double a, double b) { return (a - b) * (a - b) / (a + b + 1e-12); }) /
         pixelCount;
}

/** Returns stripes that are horizontal for x < 24 and vertical elsewhere, so the halves differ only in texture. */
ImageView
MakeStripes(const Geometry & geometry)
{
  Random             random(1);
  std::vector<float> values;
  for (size_t pixel = 0; pixel < geometry.GetPixelCount(); ++pixel)
  {
    const auto coordinates = Grid(geometry).GetCoordinates(pixel);
    values.push_back(static_cast<float>((coordinates[0] < 24 ? coordinates[1] : coordinates[0]) / 2 % 2 * 100 +
                                        random.DrawInteger(8)));
  }
  return MakeImage(geometry, values);
}

/** Returns the index of the maximum of `row` in [8, 40), which excludes the border. */
size_t
FindRowPeak(const float * row)
{
  return std::max_element(row + 8, row + 40) - row;
}
} // namespace

TEST(HistogramGradient, EqualsItsDefinition)
{
  Random random(1);
  for (uint64_t trial = 0; trial < 16; ++trial)
  {
    const Geometry    geometry = trial < 2 ? MakeGeometry(140, 60, 1 + 14 * trial) : MakeRandomGeometry(random);
    const Grid        grid(geometry);
    const BinnedImage image = ReadBins(MakeNoiseImage(geometry, 9, random), trial % 3 == 0 ? 1.25 : 0);
    const double      radius = 2 + static_cast<double>(random.DrawInteger(4));
    Planes            planes = MakeZeroPlanes(GetNormals(grid).size(), grid.GetPixelCount());
    AddHistogramGradients(image, grid, radius, { { planes, 2 } }, MakeExecution(2));
    for (int sample = 0; sample < 25; ++sample)
    {
      const size_t pixel = random.DrawInteger(grid.GetPixelCount());
      const size_t orientation = random.DrawInteger(planes.size());
      EXPECT_NEAR(planes[orientation][pixel] / 2,
                  ComputeReferenceGradient(image, grid, pixel, GetNormals(grid)[orientation], radius),
                  image.smoothing > 0 ? 5e-3 : 1e-5);
    }
  }
}

TEST(HistogramGradient, FilterDetectsTextonBoundary)
{
  const auto textons = TextonImageFilter<Image2D>::New();
  textons->SetInput(ConvertToImage<Image2D>(MakeStripes(MakeGeometry(48, 40))));
  textons->SetNumberOfTextons(8);
  const auto gradient = HistogramGradientImageFilter<Image<unsigned int, 2>>::New();
  gradient->SetInput(textons->GetOutput());
  gradient->SetRadius(8);
  gradient->Update();
  const Planes planes = SplitIntoPlanes(MakeView(*gradient->GetOutput(), ""));
  EXPECT_NEAR(FindRowPeak(&planes.at(0)[size_t{ 20 } * 48]), 23.5, 2);
  EXPECT_GT(planes.at(0)[20 * 48 + 24], 4 * planes.at(4)[20 * 48 + 24]);
  gradient->SetRadius(50);
  EXPECT_ERROR(gradient->Update(), "at most 4000 pixels");
  EXPECT_ERROR(ReadBins(MakeRowImage<int>({ 256 }), 0), "0 to 255");
}

TEST(MultiScalePb, DetectsTextureBoundaryIn2DAnd3D)
{
  using Image3D = Image<float, 3>;
  for (const size_t depth : { 1, 16 })
  {
    Geometry geometry = MakeGeometry(48, 40, depth);
    geometry.dimension = 3;
    geometry.spacing = { 0.5, 0.5, 1 };
    const auto filter = MultiScalePbImageFilter<Image3D>::New();
    filter->SetInput(ConvertToImage<Image3D>(MakeStripes(geometry)));
    const std::vector<float> strength = GetOutputValues<float>(filter);
    std::vector<float>       profile(48);
    for (size_t pixel = 0; pixel < strength.size(); ++pixel)
    {
      profile[pixel % 48] += strength[pixel];
    }
    EXPECT_NEAR(FindRowPeak(profile.data()), 23.5, 2);
    EXPECT_THAT(strength, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
  }
}

TEST(SpectralPb, SuppressesShortContours)
{
  std::vector<float> contours(size_t{ 96 } * 80);
  for (size_t y = 0; y < 80; ++y)
  {
    contours[y * 96 + 30] = 0.4F;
    contours[y * 96 + 66] = y / 4 == 10 ? 0.4F : 0;
  }
  const auto filter = SpectralPbImageFilter<Image2D>::New();
  filter->SetInput(ConvertToImage<Image2D>(MakeImage(MakeGeometry(96, 80), contours)));
  filter->Update();
  const Planes planes = SplitIntoPlanes(MakeView(*filter->GetOutput(), ""));
  EXPECT_NEAR(FindRowPeak(&planes.at(0)[size_t{ 42 } * 96]), 30, 1);
  EXPECT_GT(planes.at(0)[42 * 96 + 30], 3 * planes.at(0)[42 * 96 + 66]);
  EXPECT_GT(planes.at(0)[42 * 96 + 30], 3 * planes.at(4)[42 * 96 + 30]);
}

TEST(GlobalPb, FiltersMatchModelAcrossThreadCounts)
{
  const Inputs inputs = MakeCellPhantom(MakeGeometry(150, 70), 6, 1).inputs;
  const Tree   expected = ImageToTree(inputs, *LoadModel("gpb-ucm"), MakeExecution(3));
  const auto   oriented = GlobalPbImageFilter<Image2D>::New();
  oriented->SetInput(ConvertToImage<Image2D>(inputs.image));
  oriented->SetNumberOfWorkUnits(1);
  const auto watershed = OrientedWatershedFilter<VectorImage<float, 2>>::New();
  watershed->SetInput(oriented->GetOutput());
  watershed->Update();
  EXPECT_EQ(watershed->GetOutput()->GetContent().merges, expected.merges);
  EXPECT_EQ(watershed->GetOutput()->GetLevels(), expected.levels);
}
} // namespace itk::segtree

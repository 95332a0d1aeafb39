// SPDX-License-Identifier: Apache-2.0
#include "itkMorphologicalWatershedImageFilter.h"
#include "itkSLICImageFilter.h"
#include "segtreeGradient.h"
#include "segtreeImportSuperpixels.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
using testing::ElementsAre;

Labels
ImportLabels(const ImageView & labels)
{
  return GetLabels(ImportSuperpixels(labels, {}, {}));
}
} // namespace

TEST(ImportSuperpixels, ZeroIsARegion)
{
  EXPECT_THAT(ImportLabels(MakeImage<int>(MakeGeometry(4, 2), { 0, 0, 1, 1, 0, 0, 1, 1 })),
              ElementsAre(1, 1, 2, 2, 1, 1, 2, 2));
  EXPECT_THAT(ImportLabels(MakeRowImage({ 0, 1, 2 })), ElementsAre(1, 2, 3));
  EXPECT_THAT(ImportLabels(MakeImage<int>(MakeGeometry(2, 2), { 0, 1, 2, 3 })), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(ImportLabels(MakeRowImage({ 1, 0, 2, 0, 0, 0 })), ElementsAre(1, 2, 3, 4, 4, 4)) << "not thin everywhere";
}

TEST(ImportSuperpixels, WatershedLinesAreAbsorbed)
{
  EXPECT_THAT(ImportLabels(MakeRowImage({ 1, 1, 0, 2, 2 })), ElementsAre(1, 1, 1, 2, 2));
  EXPECT_THAT(ImportLabels(MakeImage<int>(MakeGeometry(3, 3), { 1, 0, 2, 0, 0, 0, 3, 0, 4 })),
              ElementsAre(1, 1, 2, 1, 1, 2, 3, 3, 4));
}

TEST(ImportSuperpixels, SplitsDisconnectedLabelsWithAWarning)
{
  const WarningRecorder recorder;
  const Superpixels     superpixels = ImportSuperpixels(MakeRowImage({ 1, 2, 1 }), {}, recorder.execution);
  EXPECT_THAT(superpixels.labels, ElementsAre(1, 2, 3));
  EXPECT_THAT(superpixels.sourceIds.values, ElementsAre(1, 2, 1));
  EXPECT_THAT(recorder.warnings, ElementsAre(testing::HasSubstr("has 1 disconnected label;")));
}

TEST(ImportSuperpixels, PreservesIdsOfAnyType)
{
  const std::vector<uint64_t> largeIds{ 1, uint64_t{ 1 } << 40, (uint64_t{ 1 } << 63) + 1 };
  EXPECT_EQ(ImportSuperpixels(MakeRowImage(largeIds), {}, {}).sourceIds.values, largeIds);
  EXPECT_EQ(ImportSuperpixels(MakeRowImage<int16_t>({ 3, -7, 2 }), {}, {}).sourceIds.Find(-7), 1);
  EXPECT_EQ(ImportSuperpixels(MakeRowImage<double>({ -1, 5, 1e15 }), {}, {}).sourceIds.Find(1'000'000'000'000'000), 2);
  EXPECT_ERROR(ImportLabels(MakeRowImage({ 1, 2.5 })), "contains the value 2.5; expected integer labels");
}

TEST(ImportSuperpixels, AgreesWithFloodFill)
{
  Random random(1);
  for (int trial = 0; trial < 100; ++trial)
  {
    const Geometry geometry = MakeRandomGeometry(random);
    Labels         labels = GetValues<uint32_t>(MakeNoiseImage(geometry, 2 + trial % 3, random));
    labels[0] = 1;
    const ImageView view = MakeImage(geometry, labels);
    EXPECT_EQ(GetLabels(ImportSuperpixels(view, Mask(view, { view }, {}), {})), FloodFillComponents(labels, geometry))
      << trial;
  }
}

TEST(ImportSuperpixels, AcceptsItkWatershedOutput)
{
  using Heights = Image<float, 3>;
  const ImageView image = MakeCellPhantom(MakeGeometry(40, 36, 30), 12, 1).inputs.image;
  const auto      gradient = ConvertToImage<Heights>(image);
  ComputeMultiScaleGradient(
    Channels(image, {}, {}, {}, {}), Grid(image.geometry), {}, { 1 }, gradient->GetBufferPointer(), {});
  const auto watershed = MorphologicalWatershedImageFilter<Heights, Image<unsigned long, 3>>::New();
  watershed->SetInput(gradient);
  const Labels basins = GetOutputValues(watershed);
  ASSERT_THAT(basins, testing::Contains(0));

  const Superpixels superpixels = ImportSuperpixels(MakeDynamicView(watershed->GetOutput(), ""), {}, {});
  EXPECT_EQ(superpixels.count, *std::ranges::max_element(basins));
  EXPECT_FALSE(superpixels.sourceIds.Find(0));
}

TEST(ImportSuperpixels, AcceptsItkSlicOutput)
{
  const auto slic = SLICImageFilter<Image<float, 2>, Image<unsigned long, 2>>::New();
  slic->SetInput(ConvertToImage<Image<float, 2>>(MakeCellPhantom(MakeGeometry(60, 50), 6, 1).inputs.image));
  slic->SetSuperGridSize(10);
  Labels labels = GetOutputValues(slic);
  ASSERT_THAT(labels, testing::Contains(0));
  std::ranges::for_each(labels, [](uint32_t & label) { ++label; });
  EXPECT_EQ(ImportLabels(MakeDynamicView(slic->GetOutput(), "")), FloodFillComponents(labels, MakeGeometry(60, 50)));
}
} // namespace itk::segtree

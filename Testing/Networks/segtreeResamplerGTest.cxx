// SPDX-License-Identifier: Apache-2.0
#include "segtreeResampler.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
/** A network for tissue that was trained on images of 100 x 80 pixels with a spacing of 4. */
PixelNetwork
MakeTissueNetwork()
{
  PixelNetwork classifier;
  classifier.spacing = { 4, 4, 1 };
  classifier.fingerprint = { true, { 400, 320, 0 }, { 400, 320, 0 }, {}, {} };
  return classifier;
}

Resampler
MakeResampler(size_t width, size_t height, double spacing, const Execution & execution = {})
{
  Geometry geometry = MakeGeometry(width, height);
  geometry.spacing = { spacing, spacing, 1 };
  return { MakeTissueNetwork(), geometry, { {}, geometry.size }, "the image", execution };
}
} // namespace

TEST(Resampler, ChoosesTheSizeFromTheSpacing)
{
  const WarningRecorder recorder;
  EXPECT_EQ(MakeResampler(100, 80, 2, recorder.execution).GetSize(), (Sizes{ 50, 40, 1 }));
  EXPECT_EQ(MakeResampler(100, 80, 4.1, recorder.execution).GetSize(), (Sizes{ 100, 80, 1 }));
  EXPECT_EQ(MakeResampler(100, 80, 0.006, recorder.execution).GetSize(), (Sizes{ 150, 120, 1 })) << "another unit";
  EXPECT_THAT(recorder.warnings, testing::IsEmpty());

  EXPECT_EQ(MakeResampler(300, 300, 1, recorder.execution).GetSize(), (Sizes{ 300, 300, 1 })) << "a default spacing";
  EXPECT_THAT(recorder.warnings,
              testing::ElementsAre(testing::HasSubstr("spacing of 1 x 1 where the model was trained on 4 x 4")));
  EXPECT_EQ(MakeResampler(400, 320, 1).GetSize(), (Sizes{ 100, 80, 1 })) << "a spacing of 1 that the extent confirms";
}

TEST(Resampler, KeepsPhysicalPositions)
{
  // The network's pixel x covers the image's pixels 2 x and 2 x + 1.
  const Resampler  resampler = MakeResampler(20, 8, 2);
  Buffer<uint32_t> labels(160);
  PixelPredictions predictions{ Plane(40), {}, {} };
  for (uint32_t pixel = 0; pixel < 160; ++pixel)
  {
    labels[pixel] = pixel % 20 / 2;
    predictions.boundary[pixel % 40] = static_cast<float>(pixel % 10) / 10;
  }
  const Buffer<uint32_t> resampled = resampler.ResampleLabels(labels);
  const Plane            restored = resampler.RestorePredictions(predictions, {}).boundary;
  for (uint32_t pixel = 0; pixel < 160; ++pixel)
  {
    EXPECT_EQ(resampled[pixel % 40], pixel % 10);
    EXPECT_NEAR(restored[pixel], std::clamp((pixel % 20 - 0.5) / 20, 0.0, 0.9), 1e-6);
  }
}

TEST(Atlas, MeasuresMediansAndFindsTheOriginDespiteAnOutlier)
{
  const Sizes     size{ 60, 40, 1 };
  Buffer<uint8_t> classes(2400, 0);
  for (uint8_t index = 1; index <= 5; ++index)
  {
    const size_t x = size_t{ 10 } * index;
    Block{ { x, 10, 0 }, { x + 4, 15, 1 } }.ForEachPixel(size, [&](size_t pixel) { classes[pixel] = index; });
  }
  const Atlas atlas{ MeasureStructures(classes, size, 6), { 5, 5, 5 } };
  EXPECT_EQ(atlas.structures[2].position, (Lengths{ 21.5, 12, 0 }));
  EXPECT_EQ(atlas.structures[2].pixelCount, 20);

  std::vector<Structure> found = atlas.structures;
  std::ranges::for_each(found, [](Structure & structure) { structure.position[1] += 7; });
  found[1].position[0] += 40;
  found[5] = {};
  EXPECT_THAT(atlas.EstimateOrigin(found).value(), testing::Pointwise(testing::DoubleNear(0.6), { 0.0, 7.0, 0.0 }));
  EXPECT_EQ(atlas.EstimateOrigin(std::vector<Structure>(6)), std::nullopt);
}

TEST(Atlas, RemovesFragmentsOfConnectedStructuresOnly)
{
  const std::vector<uint8_t> classes{ 1, 1, 1, 1, 0, 1, 0, 1, 1, 0, 2, 2, 2, 2, 0, 2 };
  ProbabilityRows            rows(classes.size(), 3);
  for (size_t pixel = 0; pixel < classes.size(); ++pixel)
  {
    rows.SetSingleClass(pixel, classes[pixel]);
  }
  Atlas{ { {}, { {}, 4, true }, { {}, 4, false } } }.RemoveFragments(rows, { classes.size(), 1, 1 }, {});
  EXPECT_THAT(FindMostProbableClasses(rows, classes.size(), {}),
              testing::ElementsAre(1, 1, 1, 1, 0, 0, 0, 1, 1, 0, 2, 2, 2, 2, 0, 2));
}
} // namespace itk::segtree

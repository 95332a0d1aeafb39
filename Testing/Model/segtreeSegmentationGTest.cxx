// SPDX-License-Identifier: Apache-2.0
#include "segtreeRegionMeasures.h"
#include "segtreeTestSupport.h"

#include <cfloat>
#include <set>

namespace itk::segtree
{
namespace
{
using testing::ElementsAre;

/** Returns an image with a vertical step edge at x = 25. */
template <typename T>
ImageView
MakeStepEdge(T low, T high, Geometry geometry = MakeGeometry(64, 48))
{
  std::vector<T> values(geometry.GetPixelCount());
  std::ranges::generate(values,
                        [&, pixel = size_t{}]() mutable { return pixel++ % geometry.size[0] < 25 ? low : high; });
  return MakeImage(geometry, values);
}

double
ComputeVoi(const ImageView & truth, const Labels & labels)
{
  return MeasureRegions(ComputeAnnotations(MakeImage(truth.geometry, labels), MakeTruths({ truth }), {})).voi;
}
} // namespace

TEST(Segmentation, TrivialImagesGiveATreeWithoutMerges)
{
  for (const ImageView & image : { MakeRowImage({ 7 }),
                                   MakeStepEdge(3, 3),
                                   MakeStepEdge(0.F, 0.F, MakeGeometry(5, 4, 3)),
                                   MakeRowImage({ INFINITY, INFINITY }) })
  {
    const Tree tree = ComputeTree(MakeInputs(image));
    EXPECT_NO_THROW(VerifyTree(tree));
    EXPECT_TRUE(tree.merges.empty());
    EXPECT_THAT(GetLabels(tree), testing::Each(1));
  }
}

TEST(Segmentation, SingletonAxisGivesThe2DResult)
{
  ImageView  image = MakeCellPhantom(MakeGeometry(40, 30), 5, 1).inputs.image;
  const Tree expected = ComputeTree(MakeInputs(image));
  for (const Sizes & size : { Sizes{ 40, 30, 1 }, Sizes{ 40, 1, 30 }, Sizes{ 1, 40, 30 } })
  {
    image.geometry.dimension = 3;
    image.geometry.size = size;
    std::ranges::transform(size, image.geometry.spacing.begin(), [](size_t length) { return length == 1 ? 0.1 : 2; });
    EXPECT_EQ(ComputeTree(MakeInputs(image)).merges, expected.merges);
  }
}

TEST(Segmentation, DisconnectedMaskGivesAForest)
{
  EXPECT_THAT(GetLabels(ComputeTree(MakeInputs(MakeRowImage({ 4, 4, 4, 4, 4 }), MakeRowImage({ 1, 1, 0, 1, 1 }))),
                        { Cut::By::Level, 1 }),
              ElementsAre(1, 1, 0, 2, 2));
}

TEST(Segmentation, IsIndependentOfMaskedValues)
{
  const ImageView mask = MakeRowImage({ 1, 1, 0 });
  EXPECT_EQ(GetLabels(ComputeTree(MakeInputs(MakeRowImage({ 0, 1, NAN }), mask))),
            GetLabels(ComputeTree(MakeInputs(MakeRowImage({ 0, 1, 1e9 }), mask))));

  Random random(1);
  for (const Geometry & geometry : { MakeGeometry(40, 30), MakeGeometry(20, 15, 12) })
  {
    Inputs inputs = MakeInputs(MakeCellPhantom(geometry, 5, 1, 3).inputs.image, MakeNoiseImage(geometry, 9, random));
    inputs.image.color = true;
    const Tree expected = ComputeTree(inputs);
    for (const float maskedValue : { NAN, 1e9F })
    {
      std::vector<float> values = GetValues<float>(inputs.image);
      for (size_t index = 0; index < values.size(); ++index)
      {
        values[index] = expected.superpixels->labels[index / 3] == 0 ? maskedValue : values[index];
      }
      const Tree tree = ComputeTree(
        MakeInputs(MakeImage(geometry, values, 3, true), std::isnan(maskedValue) ? ImageView() : inputs.mask));
      EXPECT_EQ(std::tie(tree.superpixels->labels, tree.merges, tree.levels),
                std::tie(expected.superpixels->labels, expected.merges, expected.levels));
    }
  }
}

TEST(Segmentation, AStepEdgeIsFoundInAnyTypeRangeAndUnit)
{
  for (Geometry geometry : { MakeGeometry(64, 48), MakeGeometry(64, 30, 30) })
  {
    const Labels expected = GetValues<uint32_t>(MakeStepEdge(1, 2, geometry));
    for (const double spacing : { 0.7, 700.0 })
    {
      geometry.spacing = { spacing, spacing, spacing };
      for (const ImageView & image : { MakeStepEdge<uint8_t>(0, 255, geometry),
                                       MakeStepEdge<int16_t>(-1000, 3000, geometry),
                                       MakeStepEdge<float>(0, 1, geometry),
                                       MakeStepEdge<float>(0, FLT_MAX, geometry),
                                       MakeStepEdge<float>(0, INFINITY, geometry),
                                       MakeStepEdge<double>(1e12, 1e12 + 1, geometry) })
      {
        EXPECT_EQ(GetLabels(ComputeTree(MakeInputs(image))), expected);
      }
    }
  }
}

TEST(Segmentation, ExtremeValuesGiveAValidTree)
{
  for (const float extreme : { FLT_MAX, INFINITY })
  {
    const Tree tree = ComputeTree(MakeInputs(MakeRowImage({ 0, extreme, 0 })));
    EXPECT_NO_THROW(VerifyTree(tree));
    EXPECT_THAT(GetLabels(tree, MakeRegionCut(1)), ElementsAre(1, 1, 1));
  }
}

TEST(Segmentation, TheGenericModelFindsCellsInAnyDimensionAndChannels)
{
  for (const Geometry & geometry : { MakeGeometry(160, 120), MakeGeometry(48, 44, 40) })
  {
    for (const unsigned int components : { 2, 3, 7 })
    {
      const LabeledCase phantom = MakeCellPhantom(geometry, 6, components, components);
      EXPECT_LT(ComputeVoi(phantom.truths[0], GetLabels(ComputeTree(phantom.inputs), MakeRegionCut(6))), 0.6)
        << geometry.dimension << "D, " << components;
    }
  }
}

TEST(Segmentation, EveryCutIsConnectedNestedAndNumberedByFirstPixel)
{
  Random random(2);
  for (int trial = 0; trial < 40; ++trial)
  {
    const Geometry geometry = MakeRandomGeometry(random);
    const Tree     tree =
      ComputeTree(MakeInputs(MakeNoiseImage(geometry, 256, random),
                             geometry.GetPixelCount() > 9 ? MakeNoiseImage(geometry, 6, random) : ImageView()));
    ASSERT_NO_THROW(VerifyTree(tree));
    Labels finer = GetLabels(*tree.superpixels);
    for (size_t regionCount = tree.GetLeafCount(); regionCount >= tree.GetLeafCount() - tree.merges.size();
         --regionCount)
    {
      const Labels labels = GetLabels(tree, MakeRegionCut(regionCount));
      ASSERT_EQ(FloodFillComponents(labels, geometry), labels);
      std::set<std::pair<uint32_t, uint32_t>> pairs;
      std::transform(
        finer.begin(), finer.end(), labels.begin(), std::inserter(pairs, pairs.end()), [](uint32_t a, uint32_t b) {
          return std::pair(a, b);
        });
      ASSERT_EQ(pairs.size(), std::set(finer.begin(), finer.end()).size());
      finer = labels;
    }
  }
}

TEST(Segmentation, IsIndependentOfThreadCount)
{
  for (const Inputs & inputs : { MakeCellPhantom(MakeGeometry(300, 200), 20, 1, 3).inputs,
                                 MakeCellPhantom(MakeGeometry(70, 60, 50), 20, 1).inputs })
  {
    const Tree serial = ComputeTree(inputs);
    for (const unsigned int threadCount : { 2, 7 })
    {
      const Tree tree = ComputeTree(inputs, MakeExecution(threadCount));
      EXPECT_EQ(std::tie(tree.superpixels->labels, tree.merges, tree.levels),
                std::tie(serial.superpixels->labels, serial.merges, serial.levels));
    }
  }
}

TEST(Segmentation, UsesAPrecomputedBoundaryMapOfAnyRange)
{
  for (const float maximum : { 0.01F, 1.F, 255.F })
  {
    Inputs inputs = MakeInputs(MakeRowImage({ 0, 0, 0, 0, 0, 0, 0, 0 }));
    inputs.boundaries = MakeRowImage({ 0, maximum, maximum, maximum, maximum, maximum, maximum, 0 });
    EXPECT_THAT(GetLabels(ComputeTree(inputs), MakeRegionCut(2)), ElementsAre(1, 1, 1, 1, 2, 2, 2, 2));
  }
}

TEST(Segmentation, FindsAnEdgeThatOnlyAFeatureMapHas)
{
  Inputs inputs = MakeInputs(MakeStepEdge(5, 5));
  inputs.featureMaps = { MakeStepEdge(0.001, 0.002) };
  EXPECT_EQ(GetLabels(ComputeTree(inputs)), GetValues<uint32_t>(MakeStepEdge(1, 2)));
}

TEST(Segmentation, AWindowOverridesTheNormalization)
{
  Inputs inputs = MakeInputs(MakeStepEdge(1000, 2000));
  inputs.window = Window{ -100, 200 };
  EXPECT_EQ(ComputeTree(inputs).GetLeafCount(), 1);
}

TEST(Segmentation, SizeMismatchReportsBothSizes)
{
  for (const auto input : { &Inputs::mask, &Inputs::boundaries, &Inputs::superpixels })
  {
    Inputs inputs = MakeInputs(MakeStepEdge(0, 1));
    inputs.*input = MakeStepEdge(1, 2, MakeGeometry(64, 47));
    EXPECT_ERROR(ComputeTree(inputs), "is 64x47, but the array is 64x48");
  }
}
} // namespace itk::segtree

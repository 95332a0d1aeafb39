// SPDX-License-Identifier: Apache-2.0
#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkRGBPixel.h"
#include "segtreeNetwork.h"
#include "segtreeRegionMeasures.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
class Photo : public testing::Test
{
protected:
  void
  SetUp() override
  {
    if (!Network::IsAvailable())
    {
      GTEST_SKIP() << "built without ONNX Runtime";
    }
  }

  static LabeledCase
  MakeColorPhantom(size_t width, size_t height)
  {
    LabeledCase phantom = MakeCellPhantom(MakeGeometry(width, height), 5, 1, 3);
    phantom.inputs.image.color = true;
    return phantom;
  }

  static Tree
  ComputePhotoTree(const Inputs & inputs, const Execution & execution = {})
  {
    return ImageToTree(inputs, *LoadModel("photo"), execution);
  }
};
} // namespace

TEST_F(Photo, IsTheDefaultOnlyFor2DColorImages)
{
  Inputs     inputs = MakeColorPhantom(60, 50).inputs;
  const auto segmenter = HierarchicalSegmentationImageFilter<Image<RGBPixel<uint8_t>, 2>>::New();
  segmenter->SetInput(ConvertToImage<Image<RGBPixel<uint8_t>, 2>>(inputs.image));
  inputs.image = MakeView(*segmenter->GetInput(), "the image");
  EXPECT_EQ(GetOutputValues(segmenter), GetLabels(ComputePhotoTree(inputs)));

  inputs.featureMaps = { inputs.image };
  EXPECT_STREQ(inputs.GetDefaultModelName(), "generic");
  EXPECT_STREQ(MakeCellPhantom(MakeGeometry(20, 20), 3, 1).inputs.GetDefaultModelName(), "generic");
  EXPECT_ERROR(ComputePhotoTree(MakeCellPhantom(MakeGeometry(9, 9, 9), 3, 1).inputs), "trained on photographs");
}

TEST_F(Photo, SegmentsSmallAndLargeImages)
{
  for (const auto & [width, height] : { std::pair(64, 64), std::pair(333, 201), std::pair(1500, 1000) })
  {
    const LabeledCase phantom = MakeColorPhantom(width, height);
    const Tree        tree = ComputePhotoTree(phantom.inputs, MakeExecution(2));
    const Labels      labels = GetLabels(tree);
    EXPECT_EQ(labels, FloodFillComponents(labels, tree.superpixels->geometry));
    EXPECT_GT(
      MeasureRegions(ComputeAnnotations(MakeImage(tree.superpixels->geometry, labels), MakeTruths(phantom.truths), {}))
        .covering,
      0.85)
      << width;
  }
}

TEST_F(Photo, ConstantImageOfAnySizeGivesOneRegion)
{
  for (const auto & [width, height] :
       { std::pair(1, 1), std::pair(2, 1), std::pair(1, 40), std::pair(200, 150), std::pair(200000, 2) })
  {
    std::vector<uint8_t> values;
    for (int pixel = 0; pixel < width * height; ++pixel)
    {
      values.insert(values.end(), { 200, 90, 30 });
    }
    EXPECT_THAT(GetLabels(ComputePhotoTree(MakeInputs(MakeImage(MakeGeometry(width, height), values, 3, true)))),
                testing::Each(1))
      << width;
  }
}

TEST_F(Photo, IsIndependentOfThreadsBitDepthAlphaAndMaskedValues)
{
  const Geometry       geometry = MakeGeometry(150, 110);
  std::vector<uint8_t> bytes = GetValues<uint8_t>(MakeColorPhantom(150, 110).inputs.image);
  const Tree           baseline = ComputePhotoTree(MakeInputs(MakeImage(geometry, bytes, 3, true)));
  for (const unsigned int threadCount : { 2, 7 })
  {
    EXPECT_EQ(ComputePhotoTree(MakeInputs(MakeImage(geometry, bytes, 3, true)), MakeExecution(threadCount)).merges,
              baseline.merges);
  }

  std::vector<uint16_t> words;
  std::vector<uint8_t>  grey;
  std::vector<uint8_t>  greyAsColor;
  std::vector<uint8_t>  mask;
  for (size_t pixel = 0; pixel < geometry.GetPixelCount(); ++pixel)
  {
    std::transform(
      &bytes[3 * pixel], &bytes[3 * pixel] + 3, std::back_inserter(words), [](uint8_t value) { return 257 * value; });
    words.push_back(UINT16_MAX);
    greyAsColor.insert(greyAsColor.end(), 3, grey.emplace_back(bytes[3 * pixel]));
    mask.push_back(pixel < 9000 ? 1 : 0);
  }
  EXPECT_EQ(GetLabels(ComputePhotoTree(MakeInputs(MakeImage(geometry, words, 4, true)))), GetLabels(baseline));
  EXPECT_EQ(ComputePhotoTree(MakeInputs(MakeImage(geometry, greyAsColor, 3, true))).merges,
            ComputePhotoTree(MakeInputs(MakeImage(geometry, grey))).merges);

  const Tree masked = ComputePhotoTree(MakeInputs(MakeImage(geometry, bytes, 3, true), MakeImage(geometry, mask)));
  std::fill(bytes.begin() + ptrdiff_t{ 3 } * 9000, bytes.end(), 255);
  EXPECT_EQ(ComputePhotoTree(MakeInputs(MakeImage(geometry, bytes, 3, true), MakeImage(geometry, mask))).merges,
            masked.merges);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itkNetworkImageFilter.h"
#include "itkSuperpixelGraphFilter.h"
#include "segtreeTestNetwork.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

namespace
{
class Networks : public testing::Test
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

  template <unsigned int VDimension>
  auto
  MakeFilter(const ImageView & image, const std::string & network) const
  {
    using ImageType = VectorImage<float, VDimension>;
    WriteText(directory / "network.onnx", network);
    auto filter = NetworkImageFilter<ImageType>::New();
    filter->SetInput(ConvertToImage<ImageType>(image));
    filter->SetFileName(directory / "network.onnx");
    filter->SetWindow(MakeVector(0.0, 8.0));
    return filter;
  }

  TemporaryDirectory directory;
};
} // namespace

TEST_F(Networks, UpsamplesCoarseOutputAndReplicatesSingleChannel)
{
  const auto filter = MakeFilter<2>(MakeImage<float>(MakeGeometry(4, 2), { 0, 2, 8, 8, 2, 4, 4, 4 }),
                                    MakePoolingNetwork({ 1, 2, 0, 0 }, 2));
  filter->UpdateOutputInformation();
  EXPECT_EQ(filter->GetOutput()->GetNumberOfComponentsPerPixel(), 2);
  EXPECT_THAT(GetOutputValues<float>(filter),
              ElementsAre(.25, .25, .25, .25, .75, .75, .75, .75, .25, .25, .25, .25, .75, .75, .75, .75));
}

TEST_F(Networks, ProcessesVolumeIn3DOrSliceBySlice)
{
  const ImageView volume = MakeImage<float>(MakeGeometry(2, 2, 2), { 0, 0, 4, 4, 8, 8, 4, 4 });
  EXPECT_THAT(GetOutputValues<float>(MakeFilter<3>(volume, MakePoolingNetwork({ 0, 1, 0, 0 }, 2))),
              ElementsAre(.25, .25, .25, .25, .75, .75, .75, .75));
  EXPECT_THAT(GetOutputValues<float>(MakeFilter<3>(volume, MakePoolingNetwork({ 1, 0, 0, 0, 0 }, 2))),
              testing::Each(.5));
}

TEST_F(Networks, MaskedValuesDoNotReachTheNetwork)
{
  const auto filter =
    MakeFilter<2>(MakeImage<float>(MakeGeometry(2, 2), { 4, 4, 4, NAN }), MakePoolingNetwork({ 1, 1, 0, 0 }, 2));
  EXPECT_THAT(GetOutputValues<float>(filter), ElementsAre(.5, .5, .5, 0));
}

TEST_F(Networks, RejectsUnsuitableModels)
{
  Random          random(1);
  const ImageView image = MakeNoiseImage(MakeGeometry(6, 4), 8, random, 2);
  EXPECT_ERROR(MakeFilter<2>(image, "no model")->Update(), "network.onnx as ONNX");
  EXPECT_ERROR(MakeFilter<2>(image, MakePoolingNetwork({ 1, 2, 0 }, 2))->Update(), "two or three axes");
  EXPECT_ERROR(MakeFilter<2>(image, MakeBlurringNetwork({ 1, 2, 224, 224 }, "features", 0))->Update(),
               "must cover its input");
  EXPECT_ERROR(MakeFilter<2>(image, MakePoolingNetwork({ 1, 3, 0, 0 }, 2))->Update(),
               "takes 3 channels, but the image has 2");
  const auto filter = MakeFilter<2>(image, "");
  filter->SetFileName(directory / "absent.onnx");
  EXPECT_ERROR(filter->Update(), "absent.onnx");
}

TEST_F(Networks, RejectsExternalDataWithoutDirectory)
{
  WriteText(directory / "secret", std::string(4, 0));
  const auto originalDirectory = std::filesystem::current_path();
  std::filesystem::current_path(directory / "");
  for (const std::string & file : { std::string("secret"), directory / "secret", "../.." + directory / "secret" })
  {
    EXPECT_ERROR(Network(MakeExternalDataNetwork(file), "theirs", 1), "cannot load the network theirs");
  }
  std::filesystem::current_path(originalDirectory);
}

TEST_F(Networks, FeaturesArePooledInTheSuperpixels)
{
  using Image2D = Image<float, 2>;
  const LabeledCase phantom = MakeCellPhantom(MakeGeometry(14, 10), 5, 3);
  const auto        network = MakeFilter<2>(phantom.inputs.image, MakePoolingNetwork({ 1, 2, 0, 0 }, 2));
  network->SetWindow(MakeVector(0.0, 255.0));
  const auto builder = SuperpixelGraphFilter<Image2D>::New();
  builder->SetInput(ConvertToImage<Image2D>(phantom.inputs.image));
  builder->SetBoundaryImage(builder->GetInput());
  builder->SetSuperpixelImage(ConvertToImage<Image2D>(phantom.truths.front()));
  builder->SetVisualFeatureImage(network->GetOutput());
  builder->Update();

  const Graph &            graph = builder->GetOutput()->GetContent();
  const std::vector<float> features = GetOutputValues<float>(network);
  std::vector<float>       sums(size_t{ 2 } * graph.superpixels->count);
  for (size_t index = 0; index < features.size(); ++index)
  {
    sums[size_t{ 2 } * (graph.superpixels->labels[index / 2] - 1) + index % 2] += features[index] * float{ UnitVisual };
  }
  EXPECT_THAT(std::vector<float>(graph.visualSums[0], graph.visualSums[graph.superpixels->count]),
              Pointwise(FloatNear(140), sums));

  // The pipeline pools the coarse output directly, with the same result.
  const Network  model(std::filesystem::path(directory / "network.onnx"), 1);
  Table<int64_t> directSums;
  RunNetwork(model,
             ComputeUnitIntensities(phantom.inputs.image, {}, Window{ 0, 255 }, {}),
             "",
             { "features" },
             {},
             [&](const auto & part, const auto & outputs) {
               PoolInSuperpixels(outputs.front(), part, *graph.superpixels, directSums);
             });
  EXPECT_TRUE(directSums == graph.visualSums);
}

TEST(Tensor, ResizingPreservesLinearRamp)
{
  Tensor ramp({ 40, 3, 1 }, 1);
  for (size_t pixel = 0; pixel < ramp.GetPixelCount(); ++pixel)
  {
    ramp.values[pixel] = (static_cast<float>(pixel % 40) + 0.5F) / 40;
  }
  for (const size_t width : { 20, 100 })
  {
    const Tensor resized = ResizeTensor(ramp, { width, 5, 1 }, MakeExecution(2));
    for (size_t x = width / 4; x < 3 * width / 4; ++x)
    {
      EXPECT_NEAR(resized[0][4 * width + x], (static_cast<double>(x) + 0.5) / static_cast<double>(width), 1e-5);
    }
  }
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationModel.h"
#include "segtreeNetwork.h"
#include "segtreeOnnxEncoding.h"
#include "segtreeOnnxExport.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
/** Returns a model with one recipe, whose pixel network has two inputs and random parameters. */
Model
MakeExportableModel(unsigned int dimension, const std::vector<UNet::Level> & levels, bool bySlice, size_t classCount)
{
  Model model{ { LoadModel(GenericModelName)->recipes[0] } };
  model.recipes[0].input.dimension = dimension;
  PixelNetwork & classifier = model.recipes[0].pixelNetwork.emplace();
  classifier.bySlice = bySlice;
  for (size_t index = 0; index < classCount; ++index)
  {
    classifier.classes.push_back(static_cast<int64_t>(index));
    classifier.classNames.push_back("\"organ\" " + std::to_string(index));
  }
  classifier.network = { 2, classifier.GetFirstClassOutput() + classCount, levels, {} };
  Random random(1);
  classifier.network.Initialize(random);
  for (MultilayerPerceptron::Layer & layer : classifier.network.layers)
  {
    std::ranges::generate(layer.biases, [&] { return static_cast<float>(random.DrawUniform() - 0.4); });
  }
  return model;
}

void
ExpectOnnxRuntimeMatchesPredict(const Model & model, const UNet::Size & size)
{
  const TemporaryDirectory directory;
  const std::string        path = directory / "network.onnx";
  const auto               wrapper = SegmentationModel::New();
  wrapper->SetContent(std::make_shared<Model>(model));
  wrapper->WriteNetwork(path);
  const PixelNetwork & classifier = model.recipes[0].pixelNetwork.value();
  const Network        exported(std::filesystem::path(path), 1);
  EXPECT_EQ(exported.GetSignature().dimension, model.recipes[0].input.dimension);
  std::vector<std::string> names{ "boundaries", "classes" };
  names.resize(classifier.classes.empty() ? 1 : 2);
  ASSERT_EQ(exported.GetSignature().outputs, names);

  Random       random(2);
  Tensor       input(size, 2);
  const size_t pixelCount = input.GetPixelCount();
  Table<float> block(pixelCount, 2);
  for (size_t index = 0; index < 2 * pixelCount; ++index)
  {
    block[0][index] = input[index % 2][index / 2] = static_cast<float>(4 * random.DrawUniform() - 2);
  }
  const std::vector<Tensor> outputs = exported.Run(input, names);
  ASSERT_EQ(outputs[0].channels, classifier.GetFirstClassOutput());
  Table<float> expected = classifier.network.Predict(block, size);
  for (size_t pixel = 0; pixel < pixelCount; ++pixel)
  {
    ConvertLogitsToProbabilities(expected[pixel], classifier.GetFirstClassOutput(), expected.GetWidth());
    std::vector<float> actual;
    for (const Tensor & output : outputs)
    {
      for (size_t channel = 0; channel < output.channels; ++channel)
      {
        actual.push_back(output[channel][pixel]);
      }
    }
    ASSERT_THAT(actual,
                testing::Pointwise(testing::FloatNear(1e-4F), std::vector(expected[pixel], expected[pixel + 1])));
  }
}
} // namespace

TEST(OnnxExport, OnnxRuntimeMatchesPredict)
{
  if (!Network::IsAvailable())
  {
    GTEST_SKIP() << "built without ONNX Runtime";
  }
  const UNet::Level planar{ 5, { 1, 1, 1 }, { 3, 3, 1 } };
  ExpectOnnxRuntimeMatchesPredict(MakeExportableModel(2, { planar, { 16, { 2, 2, 1 }, { 3, 3, 1 } } }, false, 0),
                                  { 14, 8, 1 });
  ExpectOnnxRuntimeMatchesPredict(MakeExportableModel(3, { planar }, false, 2), { 5, 4, 3 });
  ExpectOnnxRuntimeMatchesPredict(
    MakeExportableModel(3, { { 4, { 1, 1, 1 }, { 3, 3, 3 } }, { 16, { 2, 2, 2 }, { 3, 3, 3 } } }, false, 20),
    { 10, 8, 6 });
  ExpectOnnxRuntimeMatchesPredict(
    MakeExportableModel(3, { planar, { 7, { 2, 2, 1 }, { 3, 3, 3 } }, { 9, { 2, 1, 2 }, { 3, 1, 3 } } }, true, 3),
    { 12, 6, 4 });
}

TEST(OnnxExport, StoresMetadataAsJson)
{
  const TemporaryDirectory directory;
  const std::string        path = directory / "network.onnx";
  WriteOnnxNetwork(MakeExportableModel(2, { { 4 }, { 4, { 2, 1, 1 } } }, false, 2), path);
  const std::string bytes = ReadText(path);
  const auto        hasEntry = [&](const std::string & key, const std::string & value) {
    return bytes.contains(onnx::EncodeField(1, key) + onnx::EncodeField(2, value));
  };
  EXPECT_TRUE(hasEntry("classes", R"([{"label":0,"name":"\"organ\" 0"},{"label":1,"name":"\"organ\" 1"}])"));
  EXPECT_TRUE(hasEntry("size_multiple", "[2,1,1]"));
  EXPECT_TRUE(bytes.contains("normalization"));
  EXPECT_FALSE(bytes.contains("layers"));
}

TEST(OnnxExport, RequiresExactlyOneTrainedNetwork)
{
  const TemporaryDirectory directory;
  const std::string        path = directory / "network.onnx";
  EXPECT_ERROR(SegmentationModel::New()->WriteNetwork(path), "no trained pixel network");
  EXPECT_ERROR(WriteOnnxNetwork(*MakeUntrainedModel(), path), "no trained pixel network");
  Model model = MakeExportableModel(2, { { 4 } }, false, 0);
  model.recipes.push_back(model.recipes[0]);
  EXPECT_ERROR(WriteOnnxNetwork(model, path), "the model has 2 pixel networks");
  EXPECT_FALSE(std::filesystem::exists(path));
}
} // namespace itk::segtree

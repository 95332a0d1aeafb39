// SPDX-License-Identifier: Apache-2.0
#include "segtreeOptimizers.h"
#include "segtreeSoftmax.h"
#include "segtreeTestSupport.h"
#include "segtreeUNetOptimizer.h"

#include <numeric>
#include <ranges>

namespace itk::segtree
{
namespace
{
/** The level widths cover two SIMD vectors, one, and a partial one. */
UNet
MakeSmallNetwork(uint64_t seed)
{
  UNet network{
    2, 3, { { 5, { 1, 1, 1 }, { 3, 3, 1 } }, { 37, { 2, 2, 1 }, { 3, 3, 3 } }, { 16, { 2, 1, 2 }, { 3, 1, 3 } } }, {}
  };
  Random random(seed);
  network.Initialize(random);
  for (MultilayerPerceptron::Layer & layer : network.layers)
  {
    std::ranges::generate(layer.biases, [&] { return static_cast<float>(random.DrawUniform() / 5); });
  }
  return network;
}

constexpr UNet::Size Size{ 12, 6, 4 };
constexpr size_t     PixelCount = Size[0] * Size[1] * Size[2];

Table<float>
MakeRandomBlock(size_t width, Random & random, size_t pixelCount = PixelCount)
{
  Table<float> block(pixelCount, width);
  std::generate(block[0], block[pixelCount], [&] { return static_cast<float>(2 * random.DrawUniform() - 1); });
  return block;
}

/** Returns the Euclidean distance between the arrays, relative to the norm of `expected`. */
double
ComputeRelativeError(const float * actual, const float * expected, size_t count)
{
  double error = 0;
  double norm = 1e-30;
  for (size_t index = 0; index < count; ++index)
  {
    error += std::pow(actual[index] - expected[index], 2);
    norm += std::pow(expected[index], 2);
  }
  return std::sqrt(error / norm);
}

struct FeatureMap
{
  UNet::Size          size;
  size_t              width;
  std::vector<double> values = std::vector<double>(size[0] * size[1] * size[2] * width);
};

UNet::Size
GetCoordinates(size_t index, const UNet::Size & size)
{
  return { index % size[0], index / size[0] % size[1], index / size[0] / size[1] };
}

/** A reference implementation of one layer, following docs/formats.md. */
FeatureMap
ApplyReferenceLayer(const Connection & connection, const MultilayerPerceptron::Layer & layer, const FeatureMap & input)
{
  const bool isUp = connection.kind == Connection::Kind::Up;
  const bool isStrided = connection.kind != Connection::Kind::Convolution;
  UNet::Size size = input.size;
  for (size_t axis = 0; axis < 3 && isStrided; ++axis)
  {
    size[axis] = isUp ? size[axis] * connection.window[axis] : size[axis] / connection.window[axis];
  }
  FeatureMap         output{ size, isUp ? connection.windowChannelCount : connection.pointChannelCount };
  const FeatureMap & points = isUp ? input : output;
  const FeatureMap & windows = isUp ? output : input;
  for (size_t index = 0; index < points.values.size() * connection.GetRowCount(); ++index)
  {
    const size_t row = index % connection.GetRowCount();
    const size_t value = index / connection.GetRowCount();
    const auto   point = GetCoordinates(value / points.width, points.size);
    const auto   tap = GetCoordinates(row / windows.width, connection.window);
    size_t       offset = 0;
    bool         isInside = true;
    for (size_t axis = 3; axis-- > 0;)
    {
      const size_t coordinate =
        tap[axis] + (isStrided ? point[axis] * connection.window[axis] : point[axis] - connection.window[axis] / 2);
      isInside = isInside && coordinate < windows.size[axis];
      offset = offset * windows.size[axis] + coordinate;
    }
    if (const size_t windowIndex = offset * windows.width + row % windows.width; isInside)
    {
      output.values[isUp ? windowIndex : value] +=
        layer.weights[row * points.width + value % points.width] * input.values[isUp ? value : windowIndex];
    }
  }
  return output;
}

std::vector<double>
ComputeReferenceLogits(const UNet & network, const Table<float> & block)
{
  std::vector<FeatureMap> maps{ { Size, network.inputs, { block[0], block[PixelCount] } } };
  for (const Connection & connection : GetConnections(network))
  {
    const MultilayerPerceptron::Layer & layer = network.layers[maps.size() - 1];
    FeatureMap                          map = ApplyReferenceLayer(connection, layer, maps.back());
    for (size_t index = 0; index < map.values.size(); ++index)
    {
      double & value = map.values[index];
      value += (layer.biases.empty() ? 0 : layer.biases[index % map.width]) +
               (connection.addend > 0 ? maps[connection.addend].values[index] : 0);
      value = maps.size() < network.layers.size() ? std::max(value, 0.0) : value;
    }
    maps.push_back(map);
  }
  return maps.back().values;
}
} // namespace

TEST(UNet, MatchesReferenceImplementation)
{
  Random             random(1);
  const UNet         network = MakeSmallNetwork(2);
  const Table<float> block = MakeRandomBlock(2, random);
  const Table<float> logits = network.Predict(block, Size);
  EXPECT_THAT(std::vector<double>(logits[0], logits[PixelCount]),
              testing::Pointwise(testing::DoubleNear(1e-4), ComputeReferenceLogits(network, block)));
}

TEST(UNet, GradientMatchesFiniteDifferences)
{
  Random                         random(3);
  UNet                           network = MakeSmallNetwork(4);
  const Table<float>             block = MakeRandomBlock(2, random);
  const Table<float>             logitGradient = MakeRandomBlock(3, random);
  const std::vector<PackedLayer> layers = PackLayers(network, true);
  UNetPass                       pass(network, Size, UNetPass::Algorithm::Direct);
  std::vector<PackedLayer>       gradients;
  // Twice, because training reuses a pass.
  for (int repetition = 0; repetition < 2; ++repetition)
  {
    pass.Forward(layers, block);
    pass.Backward(layers, logitGradient, gradients);
  }

  const auto computeLoss = [&] {
    const std::vector<double> logits = ComputeReferenceLogits(network, block);
    return std::inner_product(logits.begin(), logits.end(), logitGradient[0], 0.0);
  };
  const double initialLoss = computeLoss();
  const auto   checkGradient = [&](std::vector<float> & values, const Buffer<float> & gradient) {
    const std::vector<float> original = values;
    double                   expected = 0;
    for (size_t index = 0; index < values.size(); ++index)
    {
      values[index] += gradient[index] > 0 ? 1e-6F : -1e-6F;
      expected += gradient[index] * (double{ values[index] } - original[index]);
    }
    EXPECT_NEAR(computeLoss() - initialLoss, expected, 0.02 * expected);
    values = original;
  };
  for (size_t layer = 0; layer < layers.size(); ++layer)
  {
    SCOPED_TRACE(layer);
    checkGradient(network.layers[layer].weights, gradients[layer].weights);
    checkGradient(network.layers[layer].biases, gradients[layer].biases);
  }
}

TEST(UNet, WinogradMatchesDirectConvolution)
{
  // The second level covers partial tiles, several batches of tiles, and each choice of the transformed axes.
  for (const auto & [size, kernel, width] :
       { std::tuple<UNet::Size, UNet::Size, size_t>{ { 26, 20, 18 }, { 3, 3, 3 }, 16 },
         { { 86, 84, 2 }, { 3, 3, 1 }, 32 },
         { { 18, 6, 22 }, { 3, 1, 3 }, 48 },
         { { 2, 32, 32 }, { 1, 3, 3 }, 16 } })
  {
    SCOPED_TRACE(size[0]);
    Random random(7);
    UNet   network{ 1, 2, { { 4, { 1, 1, 1 }, kernel }, { width, { 2, 2, 2 }, kernel } }, {} };
    network.Initialize(random);
    for (MultilayerPerceptron::Layer & layer : network.layers)
    {
      std::ranges::generate(layer.biases, [&] { return static_cast<float>(random.DrawUniform() / 5); });
    }
    const size_t                            pixelCount = size[0] * size[1] * size[2];
    const Table<float>                      block = MakeRandomBlock(1, random, pixelCount);
    const Table<float>                      logitGradient = MakeRandomBlock(2, random, pixelCount);
    const std::vector<PackedLayer>          layers = PackLayers(network, true);
    std::array<Table<float>, 2>             logits;
    std::array<std::vector<PackedLayer>, 2> gradients;
    for (const UNetPass::Algorithm algorithm : { UNetPass::Algorithm::Direct, UNetPass::Algorithm::Winograd })
    {
      const size_t index = std::to_underlying(algorithm);
      UNetPass     pass(network, size, algorithm);
      // A previous patch must not affect the results.
      for (const Table<float> & input : { MakeRandomBlock(1, random, pixelCount), block })
      {
        pass.Forward(layers, input, logits[index]);
        pass.Backward(layers, logitGradient, gradients[index]);
      }
    }
    EXPECT_NE(logits[1], logits[0]);
    EXPECT_LT(ComputeRelativeError(logits[1][0], logits[0][0], 2 * pixelCount), 1e-5);
    for (const auto & [actual, expected] : std::views::zip(gradients[1], gradients[0]))
    {
      // Rounding may switch a ReLU whose input is near 0.
      EXPECT_LT(ComputeRelativeError(actual.weights.data(), expected.weights.data(), expected.weights.size()), 0.01);
      EXPECT_LT(ComputeRelativeError(actual.biases.data(), expected.biases.data(), expected.biases.size()), 0.01);
    }
  }
}

TEST(UNet, VectorisedProbabilitiesMatchScalarOnes)
{
  constexpr size_t RowCount = 37;
  Random           random(8);
  for (const size_t width : { 1, 2, 5, 17, 18, 33, 140, 256 })
  {
    for (const size_t firstClass : { size_t{ 0 }, size_t{ 1 }, width })
    {
      Table<float> expected = MakeRandomBlock(width, random, RowCount);
      for (size_t row = 0; row < RowCount; ++row)
      {
        std::for_each(
          expected[row], expected[row + 1], [=](float & logit) { logit *= static_cast<float>(row * row) / 8; });
      }
      Table<float> actual = expected;
      ApplySigmoidAndSoftmax(actual[0], RowCount, width, firstClass);
      for (size_t row = 0; row < RowCount; ++row)
      {
        ConvertLogitsToProbabilities(expected[row], firstClass, width);
      }
      for (size_t index = 0; index < RowCount * width; ++index)
      {
        ASSERT_NEAR(actual[0][index] / expected[0][index], 1, 1e-5) << width << ' ' << firstClass << ' ' << index;
      }
    }
  }
}

TEST(UNet, OptimizersResumeFromTheirState)
{
  const auto checkOptimizer = []<typename TOptimizer>(TOptimizer original, auto... shape) {
    Random       random(9);
    Table<float> values = MakeRandomBlock(5, random, 70);
    for (int step = 0; step < 4; ++step)
    {
      TOptimizer restored;
      restored.SetState(original.GetState());
      Table<float>       copy = values;
      const Table<float> gradient = MakeRandomBlock(5, random, 70);
      original.Step(values[0], gradient[0], shape..., 0.01F);
      restored.Step(copy[0], gradient[0], shape..., 0.01F);
      EXPECT_EQ(copy, values);
    }
  };
  checkOptimizer(Adam(), 350U);
  checkOptimizer(Muon(), 70U, 5U);
}

TEST(UNet, TrainingIsIndependentOfThreadCount)
{
  // The target of each output is channel 0 of the next pixel.
  const auto computeResiduals = [](const Table<float> & block, Table<float> & logits) {
    for (size_t index = 0; index < 3 * PixelCount; ++index)
    {
      logits[0][index] = index / 3 % Size[0] + 1 < Size[0] ? logits[0][index] - block[index / 3 + 1][0] : 0;
    }
  };
  const auto train = [&](unsigned int threadCount) {
    UNetOptimizer                                      optimizer(MakeSmallNetwork(5), Size);
    std::array<Table<float>, UNetOptimizer::BatchSize> blocks;
    const Execution                                    execution = MakeExecution(threadCount);
    for (size_t step = 0; step < 300; ++step)
    {
      const auto makeInput = [&](size_t index) -> const Table<float> & {
        Random random(Random(step * blocks.size() + index).Next());
        return blocks[index] = MakeRandomBlock(2, random);
      };
      optimizer.Step(
        { makeInput, [&](size_t index, Table<float> & logits) { computeResiduals(blocks[index], logits); } },
        1 - static_cast<float>(step) / 300,
        execution);
    }
    return optimizer.GetNetwork();
  };
  const UNet serial = train(1);
  const UNet parallel = train(3);
  for (size_t layer = 0; layer < serial.layers.size(); ++layer)
  {
    EXPECT_EQ(serial.layers[layer].weights, parallel.layers[layer].weights);
  }
  Random             random(6);
  const Table<float> block = MakeRandomBlock(2, random);
  Table<float>       logits = serial.Predict(block, Size);
  computeResiduals(block, logits);
  EXPECT_LT(std::inner_product(logits[0], logits[PixelCount], logits[0], 0.0) / PixelCount,
            0.2); // Predicting 0 gives about 1.
}
} // namespace itk::segtree

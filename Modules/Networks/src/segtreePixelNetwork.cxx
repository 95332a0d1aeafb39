// SPDX-License-Identifier: Apache-2.0
#include "segtreePixelNetwork.h"

#include "segtreeAnatomyPrediction.h"
#include "segtreeFormat.h"
#include "segtreeResampler.h"
#include "segtreeTiles.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
Tensor
MakeInputTensor(const Table<uint16_t> & values,
                const Tensor::Size &    size,
                size_t                  inputCount,
                const Execution &       execution)
{
  Tensor input(size, inputCount);
  execution.ForEach(inputCount, [&](size_t index) {
    float * const plane = input[index];
    const size_t  pixelCount = input.GetPixelCount();
    if (index < values.GetWidth())
    {
      for (size_t pixel = 0; pixel < pixelCount; ++pixel)
      {
        plane[pixel] = NormalizeIntensity(values[pixel][index]);
      }
      return;
    }
    // Position::Box.
    const size_t axis = index - values.GetWidth();
    const size_t stride = std::array{ size_t{ 1 }, size[0], size[0] * size[1] }[axis];
    for (size_t pixel = 0; pixel < pixelCount; ++pixel)
    {
      plane[pixel] = 4 * (static_cast<float>(pixel / stride % size[axis]) + 0.5F) / static_cast<float>(size[axis]) - 2;
    }
  });
  return input;
}

Tensor
ClassifyTile(const PixelNetwork & classifier, const Tensor & tile)
{
  Table<float> block(tile.GetPixelCount(), tile.channels);
  for (size_t channel = 0; channel < tile.channels; ++channel)
  {
    for (size_t pixel = 0, pixelCount = tile.GetPixelCount(); pixel < pixelCount; ++pixel)
    {
      block[pixel][channel] = tile.values[channel * pixelCount + pixel];
    }
  }
  Table<float> outputs = classifier.ComputeLogits(block, tile.size);
  Tensor       result(tile.size, outputs.GetWidth());
  for (size_t pixel = 0, pixelCount = tile.GetPixelCount(); pixel < pixelCount; ++pixel)
  {
    ConvertLogitsToProbabilities(outputs[pixel], classifier.GetFirstClassOutput(), outputs.GetWidth());
    for (size_t output = 0; output < outputs.GetWidth(); ++output)
    {
      result.values[output * pixelCount + pixel] = outputs[pixel][output];
    }
  }
  return result;
}

Tiling
ChooseTiling(const UNet & network, bool isVolume)
{
  Tiling tiling;
  tiling.sizeMultiple = tiling.alignment = network.GetSizeMultiple();
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const size_t sizeMultiple = tiling.sizeMultiple[axis];
    tiling.maximumSize[axis] = std::max<size_t>(sizeMultiple, 2) * (isVolume ? 12 : 24);
    tiling.margin[axis] = std::max<size_t>(sizeMultiple, 2) * (isVolume ? 1 : 2);
  }
  return tiling;
}

/** Blends the probabilities of all outputs across the tiles. */
PixelPredictions
PredictWithBlending(const PixelNetwork &    classifier,
                    const Table<uint16_t> & values,
                    const Tensor::Size &    size,
                    const Execution &       execution)
{
  const Tensor outputs = RunInTiles(
    MakeInputTensor(values, size, classifier.network.inputs, execution.WithoutProgress()),
    ChooseTiling(classifier.network, size[2] > 1),
    [&](const Tensor & tile) { return ClassifyTile(classifier, tile); },
    execution);
  PixelPredictions predictions = classifier.AllocatePredictions(outputs.GetPixelCount());
  execution.WithoutProgress().ForEachRange(outputs.GetPixelCount(), PixelGrain, [&](size_t begin, size_t end) {
    std::vector<float> row(outputs.channels);
    for (size_t pixel = begin; pixel < end; ++pixel)
    {
      for (size_t index = 0; index < row.size(); ++index)
      {
        row[index] = outputs[index][pixel];
      }
      predictions.SetPixel(pixel, row.data());
    }
  });
  return predictions;
}

/** Flips `block` along all axes, or if `bySlice` along x and y only. */
Table<float>
FlipBlock(const Table<float> & block, const Tensor::Size & size, bool bySlice)
{
  const size_t pixelCount = size[0] * size[1] * size[2];
  const size_t runLength = bySlice ? size[0] * size[1] : pixelCount;
  Table<float> flipped(pixelCount, block.GetWidth());
  for (size_t first = 0; first < pixelCount; first += runLength)
  {
    for (size_t pixel = 0; pixel < runLength; ++pixel)
    {
      flipped.Set(first + pixel, block[first + runLength - 1 - pixel]);
    }
  }
  return flipped;
}

} // namespace

BoundaryMap
PixelPredictions::TakeBoundaries(const Grid & grid)
{
  Planes planes;
  planes.push_back(std::move(boundary));
  if (across.empty() || grid.axes < 3)
  {
    return BoundaryMap(std::move(planes));
  }
  for (const size_t stride : { grid.stride[0], grid.stride[1] })
  {
    Plane &       faces = planes.emplace_back(grid.GetPixelCount(), 0.0F);
    const Plane & values = planes.front();
    std::transform(&values[stride], values.data() + values.size(), values.data(), &faces[stride], [](float a, float b) {
      return (a + b) / 2;
    });
  }
  planes.push_back(std::move(across));
  return BoundaryMap(std::move(planes));
}

void
PixelPredictions::SetPixel(size_t pixel, float * outputs)
{
  const size_t firstClass = across.empty() ? 1 : 2;
  // With this argument order, NaN from a corrupt model becomes 1.
  std::for_each_n(outputs, firstClass + classes.GetClassCount(), [](float & value) { value = std::min(1.0F, value); });
  boundary[pixel] = outputs[0];
  if (!across.empty())
  {
    across[pixel] = outputs[1];
  }
  classes.SetRow(pixel, outputs + firstClass);
}

PixelPredictions
PixelNetwork::AllocatePredictions(size_t pixelCount) const
{
  return { Plane(pixelCount), Plane(bySlice ? pixelCount : 0), { pixelCount, classes.size(), keptClassCount } };
}

Table<float>
PixelNetwork::ComputeLogits(const Table<float> & block, const Tensor::Size & size) const
{
  const auto   algorithm = fingerprint ? UNet::Algorithm::Winograd : UNet::Algorithm::Direct;
  Table<float> logits = network.Predict(block, size, algorithm);
  if (UsesMirroring())
  {
    const auto         flip = [&](const Table<float> & table) { return FlipBlock(table, size, bySlice); };
    const Table<float> flipped = flip(network.Predict(flip(block), size, algorithm));
    std::transform(logits[0], logits[size[0] * size[1] * size[2]], flipped[0], logits[0], [](float a, float b) {
      return (a + b) / 2;
    });
  }
  return logits;
}

PixelPredictions
PixelNetwork::Predict(const NetworkInput & input, const Execution & execution) const
{
  if (network.layers.empty())
  {
    ThrowError("the pixel network has no layers; train it first");
  }
  if (const size_t count = input.channels.GetLayout().count; count + GetPositionInputCount() != network.inputs)
  {
    ThrowError("the model needs {}, but {} has {}",
               FormatCount(network.inputs - GetPositionInputCount(), "channel"),
               input.image.name,
               count);
  }
  const Resampler  resampler(*this,
                             input.image.geometry,
                             input.fieldOfView.box,
                             input.image.name,
                             input.isTrainingCase ? Execution() : execution);
  const auto       predict = atlas.structures.empty() ? PredictWithBlending : PredictAnatomy;
  PixelPredictions predictions = predict(*this,
                                         resampler.ResampleChannels(input, execution.WithProgressRange(0, 0.02)),
                                         resampler.GetSize(),
                                         execution.WithProgressRange(0.02, 0.98));
  return resampler.RestorePredictions(std::move(predictions), execution.WithProgressRange(0.98, 1));
}
} // namespace itk::segtree

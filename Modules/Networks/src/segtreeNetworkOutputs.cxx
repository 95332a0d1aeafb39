// SPDX-License-Identifier: Apache-2.0
#include "segtreeNetworkOutputs.h"

#include "itkMacro.h"
#include "segtreeFormat.h"
#include "segtreeRandom.h"
#include "segtreeTiles.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace itk::segtree
{
namespace
{
/** Returns the index of the output grid point that is nearest to a pixel, along one axis. */
size_t
GetOutputIndex(size_t pixel, size_t inputExtent, size_t outputExtent)
{
  return (2 * pixel + 1) * outputExtent / (2 * inputExtent);
}

/** Calls visit(firstPixel, columns, values) for each row of `part`. Pixel x has the channels values[columns[x]]. */
template <typename TValue, typename TConvert, typename TVisitor>
void
ForEachRow(const Tensor & output, const ImagePart & part, const TConvert & convert, const TVisitor & visit)
{
  std::vector<size_t> columns(part.size[0]);
  for (size_t x = 0; x < columns.size(); ++x)
  {
    columns[x] = GetOutputIndex(x, part.size[0], output.size[0]);
  }
  Table<TValue> values(output.size[0], output.channels);
  size_t        cachedRow = SIZE_MAX;
  for (size_t row = 0; row < part.size[1] * part.size[2]; ++row)
  {
    const size_t outputRow = GetOutputIndex(row / part.size[1], part.size[2], output.size[2]) * output.size[1] +
                             GetOutputIndex(row % part.size[1], part.size[1], output.size[1]);
    for (size_t channel = 0; channel < output.channels && outputRow != cachedRow; ++channel)
    {
      const float * const source = output[channel] + outputRow * output.size[0];
      for (size_t column = 0; column < output.size[0]; ++column)
      {
        values[column][channel] = convert(source[column]);
      }
    }
    cachedRow = outputRow;
    visit(part.firstPixel + row * part.size[0], columns, values);
  }
}

/** Upsamples `output` to `size`. Throws unless it is coarser by an integer factor, up to rounding. */
Tensor
UpsampleOutput(Tensor output, const Tensor::Size & size, const Network & network)
{
  if (output.size == size)
  {
    return output;
  }
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const size_t factor = std::max<size_t>((size[axis] + output.size[axis] / 2) / output.size[axis], 1);
    if (output.size[axis] < size[axis] / factor || output.size[axis] > (size[axis] + factor - 1) / factor)
    {
      ThrowError("the network {} outputs an extent of {} for {} pixels; its output must cover its input, so pad the "
                 "convolutions",
                 network.GetName(),
                 output.size[axis],
                 size[axis]);
    }
  }
  Tensor upsampled(size, output.channels);
  ForEachRow<float>(
    output,
    { 0, size },
    [](float value) { return value; },
    [&](size_t pixel, const std::vector<size_t> & columns, const Table<float> & values) {
      for (size_t channel = 0; channel < upsampled.channels; ++channel)
      {
        std::ranges::transform(
          columns, upsampled[channel] + pixel, [&](size_t column) { return values[column][channel]; });
      }
    });
  return upsampled;
}

/** Returns `size`, with each extent that the network fixes replaced. */
Tensor::Size
ConstrainSize(const Network::Signature & signature, Tensor::Size size)
{
  std::ranges::transform(
    size, signature.size, size.begin(), [](size_t requested, size_t fixed) { return fixed > 0 ? fixed : requested; });
  return size;
}

/** Runs a probe, because ONNX does not declare the valid input sizes and most U-Nets reject odd ones. */
bool
AcceptsOddSizes(const Network & network, size_t channelCount, const std::string & output)
{
  const Network::Signature & signature = network.GetSignature();
  const Tensor::Size         size = ConstrainSize(signature, { 35, 37, 19 });
  Tensor                     probe(size, signature.channelCount > 0 ? signature.channelCount : channelCount);
  std::ranges::fill(probe.values, 0.5F);
  try
  {
    UpsampleOutput(network.Run(probe, { output }).front(), size, network);
    return true;
  }
  catch (const ExceptionObject &)
  {
    return false;
  }
}

Tiling
ChooseTiling(const Network::Signature & signature, bool acceptsOddSizes)
{
  Tiling tiling = signature.dimension == 2 ? Tiling{ { 768, 768, 1 }, { 96, 96, 0 }, { 32, 32, 1 } }
                                           : Tiling{ { 192, 192, 128 }, { 32, 32, 32 }, { 32, 32, 16 } };
  tiling.alignment = tiling.sizeMultiple;
  tiling.sizeMultiple = acceptsOddSizes ? Tensor::Size{ 1, 1, 1 } : tiling.sizeMultiple;
  for (size_t axis = 0; axis < 3; ++axis)
  {
    if (const size_t fixed = signature.size[axis]; fixed > 0)
    {
      tiling.maximumSize[axis] = tiling.sizeMultiple[axis] = fixed;
      tiling.margin[axis] = fixed / 4;
      tiling.alignment[axis] = 1;
    }
  }
  return tiling;
}
} // namespace

std::string
FindNetworkOutput(const Network & network, const std::string & name)
{
  const std::vector<std::string> & outputs = network.GetSignature().outputs;
  if (outputs.size() != 1 && !std::ranges::contains(outputs, name))
  {
    const auto        append = [](const std::string & text, const std::string & output) { return text + ' ' + output; };
    const std::string names = std::ranges::fold_left(outputs, std::string(), append);
    ThrowError("the network {} has no output '{}'; its outputs are{}", network.GetName(), name, names);
  }
  return outputs.size() == 1 ? outputs.front() : name;
}

void
RunNetwork(const Network &                                                       network,
           const Tensor &                                                        image,
           const std::string &                                                   imageName,
           const std::vector<std::string> &                                      outputs,
           const Execution &                                                     execution,
           const std::function<void(const ImagePart &, std::vector<Tensor> &)> & visit)
{
  const Network::Signature & signature = network.GetSignature();
  const size_t               channelCount = signature.channelCount > 0 ? signature.channelCount : image.channels;
  if (image.channels != channelCount && image.channels != 1)
  {
    ThrowError("the network {} takes {}, but {} has {}",
               network.GetName(),
               FormatCount(channelCount, "channel"),
               imageName,
               image.channels);
  }

  Tensor input({ image.size[0], image.size[1], signature.dimension == 3 ? image.size[2] : 1 }, channelCount);
  for (size_t first = 0; first < image.GetPixelCount(); first += input.GetPixelCount())
  {
    for (size_t channel = 0; channel < channelCount; ++channel)
    {
      std::copy_n(image[channel % image.channels] + first, input.GetPixelCount(), input[channel]);
    }
    std::vector<Tensor> results = network.Run(input, outputs);
    visit({ first, input.size }, results);
    execution.ReportProgress(static_cast<double>(first + input.GetPixelCount()) /
                             static_cast<double>(image.GetPixelCount()));
  }
}

Buffer<float>
RunNetworkInTiles(const Network &     network,
                  const Tensor &      image,
                  const Mask &        mask,
                  const std::string & imageName,
                  const std::string & output,
                  const Execution &   execution)
{
  const auto run = [&](const Tensor & tile) {
    Tensor result;
    RunNetwork(network, tile, imageName, { output }, {}, [&](const ImagePart &, std::vector<Tensor> & outputs) {
      result = UpsampleOutput(std::move(outputs.front()), tile.size, network);
    });
    return result;
  };
  // ONNX Runtime has its own thread pool.
  const Tensor blended =
    RunInTiles(image,
               ChooseTiling(network.GetSignature(), AcceptsOddSizes(network, image.channels, output)),
               run,
               execution.WithOneThread());
  Buffer<float> components(blended.values.size());
  for (size_t pixel = 0, pixelCount = blended.GetPixelCount(); pixel < pixelCount; ++pixel)
  {
    for (size_t channel = 0; channel < blended.channels; ++channel)
    {
      components[pixel * blended.channels + channel] =
        mask.Contains(pixel) ? blended.values[channel * pixelCount + pixel] : 0;
    }
  }
  return components;
}

Tensor
RunOnTestPattern(const Network & network, const std::string & output)
{
  const Network::Signature & signature = network.GetSignature();
  const Tensor::Size         size = ConstrainSize(signature, { 64, 64, 32 });
  Tensor                     pattern(size, std::max<size_t>(signature.channelCount, 1));
  Random                     random(0);
  std::ranges::generate(pattern.values, [&] { return static_cast<float>(random.DrawUniform()); });
  return network.Run(pattern, { output }).front();
}

void
PoolInSuperpixels(const Tensor & output, const ImagePart & part, const Superpixels & superpixels, Table<int64_t> & sums)
{
  if (sums.GetWidth() == 0)
  {
    sums = { superpixels.count, output.channels };
    std::fill(sums[0], sums[superpixels.count], 0);
  }
  // With 32-bit values, the sum over any image fits in 64 bits.
  const auto toFixedPoint = [](float value) {
    return static_cast<int32_t>(std::clamp(value, -32000.0F, 32000.0F) * UnitVisual);
  };
  ForEachRow<int32_t>(
    output, part, toFixedPoint, [&](size_t first, const std::vector<size_t> & columns, const Table<int32_t> & values) {
      const uint32_t * const labels = superpixels.labels.data() + first;
      for (size_t x = 0, begin = 0; x < columns.size(); ++x)
      {
        if (x + 1 < columns.size() && labels[x + 1] == labels[x] && columns[x + 1] == columns[x])
        {
          continue;
        }
        const auto length = static_cast<int64_t>(x + 1 - std::exchange(begin, x + 1));
        if (labels[x] != 0)
        {
          int64_t * const row = sums[labels[x] - 1];
          std::transform(values[columns[x]], values[columns[x] + 1], row, row, [length](int32_t value, int64_t sum) {
            return sum + length * value;
          });
        }
      }
    });
}

Table<int64_t>
PoolInSuperpixels(const ImageView & features, const Superpixels & superpixels)
{
  RequireSameGrid(superpixels.geometry, "the superpixels", features.geometry, features.name);
  Table<int64_t> sums;
  Tensor         row({ features.geometry.size[0], 1, 1 }, features.components);
  VisitPixels(features, [&](auto values) {
    for (size_t first = 0; first < superpixels.labels.size(); first += row.GetPixelCount())
    {
      for (size_t x = 0; x < row.GetPixelCount(); ++x)
      {
        for (size_t channel = 0; channel < row.channels; ++channel)
        {
          const auto value = static_cast<float>(*values++);
          row.values.at(channel * row.GetPixelCount() + x) = std::isnan(value) ? 0 : value;
        }
      }
      PoolInSuperpixels(row, { first, row.size }, superpixels, sums);
    }
  });
  return sums;
}
} // namespace itk::segtree

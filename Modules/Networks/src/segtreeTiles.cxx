// SPDX-License-Identifier: Apache-2.0
#include "segtreeTiles.h"

#include <algorithm>
#include <span>

namespace itk::segtree
{
namespace
{
/** The interval of a tile along one axis. */
struct Span
{
  size_t first;
  size_t size;
  /** The blending weight of each of its pixels inside the image. At each pixel, those of all spans sum to 1. */
  std::vector<float> weights;
};

using Tile = std::array<const Span *, 3>;

size_t
RoundUp(size_t value, size_t multiple)
{
  return (value + multiple - 1) / multiple * multiple;
}

std::vector<Span>
ComputeSpans(size_t extent, size_t maximumSize, size_t margin, size_t sizeMultiple, size_t alignment)
{
  const size_t maximumStep = (maximumSize - 2 * margin) / alignment * alignment;
  const size_t count = extent <= maximumSize ? 1 : RoundUp(extent - 2 * margin, maximumStep) / maximumStep;
  const size_t uniformStep = RoundUp(RoundUp(extent - std::min(2 * margin, extent), count) / count, alignment);
  const size_t step = std::min(uniformStep, maximumStep);
  const size_t size =
    count == 1 ? RoundUp(extent, sizeMultiple) : std::min(RoundUp(step + 2 * margin, sizeMultiple), maximumSize);

  std::vector<Span>  spans;
  std::vector<float> totals(extent);
  const auto         ramp = [width = static_cast<float>(margin)](size_t edgeDistance) {
    return width > 0 ? std::clamp((static_cast<float>(edgeDistance) + 0.5F) / width - 0.5F, 0.0F, 1.0F) : 1;
  };
  for (size_t index = 0; index < count; ++index)
  {
    const size_t first = index + 1 < count ? index * step : RoundUp(extent - std::min(size, extent), alignment);
    Span &       span = spans.emplace_back(Span{ first, std::min(size, RoundUp(extent - first, sizeMultiple)), {} });
    for (size_t pixel = 0; pixel < std::min(size, extent - first); ++pixel)
    {
      span.weights.push_back((index > 0 ? ramp(pixel) : 1) * (index + 1 < count ? ramp(size - 1 - pixel) : 1));
      totals[first + pixel] += span.weights.back();
    }
  }
  for (Span & span : spans)
  {
    std::ranges::transform(span.weights, std::span(totals).subspan(span.first), span.weights.begin(), std::divides<>());
  }
  return spans;
}

Tensor
ExtractTile(const Tensor & image, const Tile & tile)
{
  const auto & [xSpan, ySpan, zSpan] = tile;
  Tensor  patch({ xSpan->size, ySpan->size, zSpan->size }, image.channels);
  float * row = patch[0];
  for (size_t channel = 0; channel < image.channels; ++channel)
  {
    for (size_t z = zSpan->first; z < zSpan->first + zSpan->size; ++z)
    {
      for (size_t y = ySpan->first; y < ySpan->first + ySpan->size; ++y, row += xSpan->size)
      {
        const size_t  source = std::min(z, image.size[2] - 1) * image.size[1] + std::min(y, image.size[1] - 1);
        float * const end =
          std::copy_n(image[channel] + source * image.size[0] + xSpan->first, xSpan->weights.size(), row);
        std::fill(end, row + xSpan->size, end[-1]);
      }
    }
  }
  return patch;
}

void
BlendTile(const Tensor & patch, const Tile & tile, Tensor & result)
{
  const auto & [xSpan, ySpan, zSpan] = tile;
  for (size_t channel = 0; channel < result.channels; ++channel)
  {
    for (size_t z = 0; z < zSpan->weights.size(); ++z)
    {
      for (size_t y = 0; y < ySpan->weights.size(); ++y)
      {
        const float         weight = zSpan->weights[z] * ySpan->weights[y];
        const float * const source = patch[channel] + (z * ySpan->size + y) * xSpan->size;
        float * const       target =
          result[channel] + ((zSpan->first + z) * result.size[1] + ySpan->first + y) * result.size[0] + xSpan->first;
        for (size_t x = 0; x < xSpan->weights.size(); ++x)
        {
          target[x] += weight * xSpan->weights[x] * source[x];
        }
      }
    }
  }
}
} // namespace

Tensor
RunInTiles(const Tensor &                                image,
           const Tiling &                                tiling,
           const std::function<Tensor(const Tensor &)> & run,
           const Execution &                             execution)
{
  std::array<std::vector<Span>, 3> spans;
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const auto & [maximumSize, margin, sizeMultiple, alignment] = tiling;
    spans[axis] = ComputeSpans(image.size[axis], maximumSize[axis], margin[axis], sizeMultiple[axis], alignment[axis]);
  }
  const size_t count = spans[0].size() * spans[1].size() * spans[2].size();
  const auto   getTile = [&spans](size_t index) {
    const size_t row = index / spans[0].size();
    return Tile{ &spans[0][index % spans[0].size()],
                 &spans[1][row % spans[1].size()],
                 &spans[2][row / spans[1].size()] };
  };

  Tensor result;
  for (size_t first = 0; first < count; first += execution.GetWorkerCount())
  {
    std::vector<Tensor> outputs(std::min<size_t>(execution.GetWorkerCount(), count - first));
    execution.WithoutProgress().ForEach(
      outputs.size(), [&](size_t index) { outputs[index] = run(ExtractTile(image, getTile(first + index))); });
    if (first == 0)
    {
      result = Tensor(image.size, outputs.front().channels);
      std::ranges::fill(result.values, 0.0F);
    }
    for (size_t index = 0; index < outputs.size(); ++index)
    {
      BlendTile(outputs[index], getTile(first + index), result);
    }
    execution.ReportProgress(static_cast<double>(first + outputs.size()) / static_cast<double>(count));
  }
  return result;
}
} // namespace itk::segtree

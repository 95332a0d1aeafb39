// SPDX-License-Identifier: Apache-2.0
#include "segtreeTensor.h"

#include "segtreeDistinctComponents.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** The weights of consecutive source pixels, starting at `first`, in one target pixel. */
struct Taps
{
  size_t             first;
  std::vector<float> weights;
};

double
EvaluateCatmullRom(double offset)
{
  const double x = std::min(std::abs(offset), 2.0);
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
}

std::vector<Taps>
ComputeTaps(size_t sourceSize, size_t targetSize)
{
  const double      step = static_cast<double>(sourceSize) / static_cast<double>(targetSize);
  const double      width = std::max(step, 1.0);
  std::vector<Taps> result;
  for (size_t target = 0; target < targetSize; ++target)
  {
    const double center = (static_cast<double>(target) + 0.5) * step - 0.5;
    Taps         taps{ static_cast<size_t>(std::max(std::ceil(center - 2 * width), 0.0)), {} };
    for (size_t source = taps.first; source < sourceSize && static_cast<double>(source) < center + 2 * width; ++source)
    {
      taps.weights.push_back(static_cast<float>(EvaluateCatmullRom((static_cast<double>(source) - center) / width)));
    }
    const float sum = std::accumulate(taps.weights.begin(), taps.weights.end(), 0.0F);
    std::ranges::for_each(taps.weights, [sum](float & weight) { weight /= sum; });
    result.push_back(std::move(taps));
  }
  return result;
}
} // namespace

Tensor
ComputeUnitIntensities(const ImageView &             image,
                       const Mask &                  mask,
                       const std::optional<Window> & window,
                       const Execution &             execution)
{
  const Grid            grid(image.geometry);
  Tensor                tensor(grid.size, CountDistinctComponents(image, mask));
  std::optional<Window> commonWindow = window;
  if (!commonWindow && image.IsRgb() && tensor.channels == 3)
  {
    commonWindow = IntensitySample(image, 0, 3, mask).GetRange();
  }
  for (unsigned int channel = 0; channel < tensor.channels; ++channel)
  {
    const Window range = commonWindow ? *commonWindow : IntensitySample(image, channel, 1, mask).GetRange();
    VisitPixels(image, [&](auto values) {
      const auto scale = MakeLookupTable<Pointee<decltype(values)>>(
        [range](double value) { return static_cast<float>(std::clamp(range.GetFraction(value), 0.0, 1.0)); });
      execution.WithProgressStep(channel, tensor.channels)
        .ForEachRange(grid.GetPixelCount(), 4 * PixelGrain, [&](size_t begin, size_t end) {
          float * const plane = tensor[channel];
          for (size_t pixel = begin, stride = image.components; pixel < end; ++pixel)
          {
            plane[pixel] = scale(values[pixel * stride + channel]);
          }
        });
    });
  }
  mask.PadOutside(grid, [&tensor](size_t source, size_t target) {
    for (size_t channel = 0; channel < tensor.channels; ++channel)
    {
      tensor[channel][target] = tensor[channel][source];
    }
  });
  return tensor;
}

Tensor
ResizeTensor(Tensor image, const Tensor::Size & size, const Execution & execution)
{
  if (image.size == size)
  {
    return image;
  }
  const std::vector<Taps> tapsX = ComputeTaps(image.size[0], size[0]);
  const std::vector<Taps> tapsY = ComputeTaps(image.size[1], size[1]);
  const std::vector<Taps> tapsZ = ComputeTaps(image.size[2], size[2]);
  Tensor                  resized(size, image.channels);
  execution.ForEachRange(image.channels * size[2] * size[1], 16, [&](size_t begin, size_t end) {
    for (size_t row = begin; row < end; ++row)
    {
      const auto & [firstY, weightsY] = tapsY[row % size[1]];
      const auto & [firstZ, weightsZ] = tapsZ[row / size[1] % size[2]];
      std::vector<float> line(image.size[0]);
      for (size_t tap = 0; tap < weightsY.size() * weightsZ.size(); ++tap)
      {
        const size_t y = tap % weightsY.size();
        const size_t z = tap / weightsY.size();
        if (const float weight = weightsY[y] * weightsZ[z]; weight != 0)
        {
          const float * const source =
            image[row / size[1] / size[2]] + ((firstZ + z) * image.size[1] + firstY + y) * line.size();
          std::transform(line.begin(), line.end(), source, line.begin(), [weight](float sum, float value) {
            return sum + weight * value;
          });
        }
      }
      std::ranges::transform(tapsX, resized[0] + row * size[0], [&line](const Taps & taps) {
        return std::clamp(
          std::inner_product(taps.weights.begin(), taps.weights.end(), &line[taps.first], 0.0F), 0.0F, 1.0F);
      });
    }
  });
  return resized;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeCues.h"

#include "segtreeLab.h"

namespace itk::segtree
{
Cues::Cues(const ImageView & image, Mask inside, Normalization normalization, const Execution & execution)
  : grid(image.geometry)
  , mask(std::move(inside))
{
  normalization.gamma = 2.5;
  const Channels normalized(image, {}, mask, normalization, execution);
  color = normalized.GetLayout().hasChroma;
  for (unsigned int channel = 0; channel < normalized.GetLayout().count; ++channel)
  {
    const Window range = color && channel > 0 ? Window{ ChromaZero - 73 * ChromaScale, ChromaZero + 95 * ChromaScale }
                                              : Window{ IntensityCurve::Black, IntensityCurve::White };
    std::transform(
      normalized[channel],
      normalized[channel] + grid.GetPixelCount(),
      channels.emplace_back(grid.GetPixelCount()).begin(),
      [range](uint16_t value) { return std::clamp(static_cast<float>(range.GetFraction(value)), 0.0F, 1.0F); });
  }
  mask.PadOutside(grid, [this](size_t source, size_t target) {
    for (Plane & plane : channels)
    {
      plane[target] = plane[source];
    }
  });
  grey = channels.front();
  for (size_t channel = 1; channel < channels.size() && !color; ++channel)
  {
    std::transform(
      grey.begin(),
      grey.end(),
      channels[channel].begin(),
      grey.begin(),
      [count = static_cast<float>(channel + 1)](float mean, float value) { return mean + (value - mean) / count; });
  }
}

Buffer<uint8_t>
QuantizeValues(const Plane & values, unsigned int binCount)
{
  Buffer<uint8_t> quantized(values.size());
  std::ranges::transform(values, quantized.begin(), [count = static_cast<float>(binCount)](float value) {
    // This argument order maps NaN to the last bin.
    return static_cast<uint8_t>(std::min(count - 1, value * count));
  });
  return quantized;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreePixelBins.h"

#include "segtreeLab.h"

#include <algorithm>
#include <cmath>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Scalar loops, which the compiler vectorises for each target.
HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
/** sums += weight / 256 times the absolute difference from the neighbour at `offset`, if that is inside the mask. */
void
AddDifferences(const uint16_t *        values,
               const uint32_t *        labels,
               ptrdiff_t               offset,
               uint32_t                weight,
               size_t                  count,
               uint32_t * HWY_RESTRICT sums)
{
  const uint16_t * const neighbors = values + offset;
  const uint32_t * const neighborLabels = labels + offset;
  for (size_t x = 0; x < count; ++x)
  {
    const uint32_t difference = std::abs(values[x] - neighbors[x]) * weight >> 8;
    sums[x] += neighborLabels[x] != 0 ? difference : 0;
  }
}

void
EncodeTexture(const uint32_t *                along,
              const uint32_t *                across,
              const std::array<uint32_t, 3> & thresholds,
              size_t                          count,
              uint8_t * HWY_RESTRICT          codes)
{
  const auto quantize = [thresholds](uint32_t activity) HWY_ATTR {
    return (activity > thresholds[0] ? 1 : 0) + (activity > thresholds[1] ? 1 : 0) + (activity > thresholds[2] ? 1 : 0);
  };
  for (size_t x = 0; x < count; ++x)
  {
    codes[x] = static_cast<uint8_t>(4 * quantize(along[x]) + quantize(across[x]));
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(AddDifferences);
HWY_EXPORT(EncodeTexture);

namespace
{
template <typename TFraction>
BinTable
MakeBinTable(const TFraction & getFraction)
{
  BinTable bins{};
  for (size_t highByte = 0; highByte < bins.size(); ++highByte)
  {
    const double fraction = getFraction((static_cast<double>(highByte) + 0.5) * 256);
    bins[highByte] = static_cast<uint8_t>(std::clamp(fraction * HistogramBinCount, 0.0, HistogramBinCount - 1.0));
  }
  return bins;
}
} // namespace

const BinTable &
GetBinTable(const ChannelLayout & layout, unsigned int channel)
{
  static const BinTable intensity = MakeBinTable(
    [](double value) { return Window{ IntensityCurve::Black, IntensityCurve::White }.GetFraction(value); });
  static const BinTable chroma = MakeBinTable([](double value) {
    return 0.5 + 0.5 * std::tanh((value - ChromaZero) / ChromaScale / 25) - 0.5 / HistogramBinCount;
  });
  return channel < layout.GetIntensityCount() ? intensity : chroma;
}

TextureCoder::TextureCoder(const Channels & channels, const Grid & grid, const uint32_t * labels)
  : m_Channels(channels)
  , m_Grid(grid)
  , m_Labels(labels)
  , m_Along(grid.size[0])
  , m_Across(grid.size[0])
  , m_Codes(grid.size[0])
{}

const uint8_t *
TextureCoder::EncodeRow(size_t row)
{
  const size_t       width = m_Grid.size[0];
  const size_t       first = row * width;
  const unsigned int intensityCount = m_Channels.GetLayout().GetIntensityCount();
  std::ranges::fill(m_Along, 0);
  std::ranges::fill(m_Across, 0);
  for (unsigned int channel = 0; channel < intensityCount; ++channel)
  {
    const auto add = [&](unsigned int axis, ptrdiff_t offset, size_t begin, size_t end) {
      const double axisCount = axis == 0 ? 1 : m_Grid.axes - 1;
      HWY_DYNAMIC_DISPATCH(AddDifferences)(m_Channels[channel] + first + begin,
                                           m_Labels + first + begin,
                                           offset,
                                           static_cast<uint32_t>(256 / (m_Grid.spacing[axis] * axisCount)),
                                           end - begin,
                                           (axis == 0 ? m_Along : m_Across).data() + begin);
    };
    add(0, -1, 1, width);
    add(0, 1, 0, width - 1);
    m_Grid.ForEachNeighbor(first, [&](size_t neighbor, unsigned int axis) {
      if (axis > 0)
      {
        add(axis, static_cast<ptrdiff_t>(neighbor - first), 0, width);
      }
    });
  }
  const uint32_t threshold = 1000 * intensityCount;
  HWY_DYNAMIC_DISPATCH(EncodeTexture)(
    m_Along.data(), m_Across.data(), { threshold, 3 * threshold, 9 * threshold }, width, m_Codes.data());
  return m_Codes.data();
}
} // namespace itk::segtree
#endif

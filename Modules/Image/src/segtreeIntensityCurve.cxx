// SPDX-License-Identifier: Apache-2.0
#include "segtreeIntensityCurve.h"

#include "segtreeChannelLayout.h"
#include "segtreeFormat.h"
#include "segtreeRandom.h"

#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
constexpr int EqualizationBinCount = 64;
using Slopes = std::array<double, EqualizationBinCount>;

std::vector<size_t>
SamplePixels(size_t pixelCount, const Mask & mask)
{
  std::vector<size_t> sample = ComputeSampleRanks(
    mask.GetData() != nullptr ? std::count(mask.GetData(), mask.GetData() + pixelCount, 1) : pixelCount);
  if (mask.GetData() != nullptr)
  {
    for (size_t pixel = 0, rank = 0, next = 0; next < sample.size(); ++pixel)
    {
      if (mask.Contains(pixel) && rank++ == sample[next])
      {
        sample[next++] = pixel;
      }
    }
  }
  return sample;
}

/** Returns the gain that equalises each bin. The mean gain is 1. */
Slopes
ComputeEqualizationSlopes(const IntensitySample & sample)
{
  // Noise may be amplified to this fraction of the range. More would obscure the edges between uniform areas.
  constexpr double MaximumNoiseLevel = 0.08;
  const double     maximumGain = std::clamp(MaximumNoiseLevel / std::max(sample.EstimateNoiseLevel(), 1e-3), 1.0, 8.0);
  Slopes           counts{};
  for (const double value : sample.GetValues())
  {
    if (const double fraction = sample.GetRange().GetFraction(value); fraction >= 0 && fraction <= 1)
    {
      ++counts[std::min(static_cast<int>(fraction * EqualizationBinCount), EqualizationBinCount - 1)];
    }
  }

  // The clipped excess is redistributed to the other bins in proportion, and any remainder to the empty bins.
  Slopes descending = counts;
  std::sort(descending.rbegin(), descending.rend());
  double scale = HUGE_VAL;
  double remaining = std::accumulate(counts.begin(), counts.end(), 0.0);
  for (int clippedCount = 0; remaining > 0 && clippedCount * maximumGain < EqualizationBinCount; ++clippedCount)
  {
    if (const double candidate = (EqualizationBinCount - clippedCount * maximumGain) / remaining;
        descending[clippedCount] * candidate <= maximumGain)
    {
      scale = candidate;
      break;
    }
    remaining -= descending[clippedCount];
  }
  Slopes slopes{};
  std::ranges::transform(
    counts, slopes.begin(), [&](double count) { return count > 0 ? std::min(count * scale, maximumGain) : 0; });
  const double mean = std::accumulate(slopes.begin(), slopes.end(), 0.0) / EqualizationBinCount;
  for (double & slope : slopes)
  {
    slope += mean < 1 - 1e-9 ? (1 - mean) * (maximumGain - slope) / (maximumGain - mean) : 0;
  }
  return slopes;
}
} // namespace

void
Window::Verify() const
{
  if (!std::isfinite(low) || !std::isfinite(high) || low >= high)
  {
    ThrowError("the window is [{:g}, {:g}]; expected finite bounds with low < high", low, high);
  }
}

std::vector<size_t>
ComputeSampleRanks(size_t pixelCount)
{
  const size_t        count = std::min(pixelCount, std::clamp<size_t>(pixelCount / 32, 4096, 131072));
  std::vector<size_t> ranks(count);
  Random              random(0);
  for (size_t stratum = 0; stratum < count; ++stratum)
  {
    const size_t begin = stratum * pixelCount / count;
    ranks[stratum] = begin + random.DrawInteger((stratum + 1) * pixelCount / count - begin);
  }
  return ranks;
}

void
MaskedComponents::AppendSamples(const std::vector<size_t> & pixels,
                                std::vector<double> &       values,
                                std::vector<double> &       steps) const
{
  const size_t width = Grid(image.geometry).size[0];
  VisitPixels(image, [&](auto data) {
    for (const size_t pixel : pixels)
    {
      const auto * const pixelValues = data + pixel * image.components + first;
      std::copy_if(
        pixelValues, pixelValues + count, std::back_inserter(values), [](auto value) { return std::isfinite(value); });
      if (count == 1 && (pixel + 1) % width != 0 && mask.Contains(pixel + 1))
      {
        if (const double step =
              std::abs(static_cast<double>(pixelValues[image.components]) - static_cast<double>(*pixelValues));
            step > 0)
        {
          steps.push_back(step);
        }
      }
    }
  });
}

Window
MaskedComponents::ComputeExtremes() const
{
  return VisitPixels(image, [this](auto data) {
    using Limits = std::numeric_limits<Pointee<decltype(data)>>;
    auto       minimum = Limits::max();
    auto       maximum = Limits::lowest();
    const auto include = [&](auto value) {
      minimum = std::isfinite(value) ? std::min(minimum, value) : minimum;
      maximum = std::isfinite(value) ? std::max(maximum, value) : maximum;
    };
    const size_t pixelCount = image.geometry.GetPixelCount();
    if (mask.GetData() == nullptr && count == image.components)
    {
      std::for_each(data, data + pixelCount * count, include);
    }
    else
    {
      for (size_t pixel = 0; pixel < pixelCount; ++pixel)
      {
        std::for_each_n(data + pixel * image.components + first, mask.Contains(pixel) ? count : 0, include);
      }
    }
    return minimum <= maximum ? Window{ static_cast<double>(minimum), static_cast<double>(maximum) }
                              : Window{ HUGE_VAL, -HUGE_VAL };
  });
}

IntensitySample::IntensitySample(const ImageView & image,
                                 unsigned int      firstComponent,
                                 unsigned int      componentCount,
                                 const Mask &      mask)
{
  const MaskedComponents source{ image, firstComponent, componentCount, mask };
  source.AppendSamples(SamplePixels(image.geometry.GetPixelCount(), mask), m_Values, m_Steps);
  FindRange([&source] { return source.ComputeExtremes(); });
}

IntensitySample::IntensitySample(std::vector<double> values, std::vector<double> steps, const Window & extremes)
  : m_Values(std::move(values))
  , m_Steps(std::move(steps))
{
  FindRange([&extremes] { return extremes; });
}

void
IntensitySample::FindRange(const std::function<Window()> & computeExtremes)
{
  m_Range = { HUGE_VAL, -HUGE_VAL };
  if (!m_Values.empty())
  {
    const auto tailCount = static_cast<ptrdiff_t>(m_Values.size() / 1000 + 1);
    std::partial_sort(m_Values.begin(), m_Values.begin() + tailCount, m_Values.end());
    m_Range.low = m_Values.begin()[tailCount - 1];
    std::partial_sort(m_Values.rbegin(), m_Values.rbegin() + tailCount, m_Values.rend(), std::greater<>());
    m_Range.high = m_Values.rbegin()[tailCount - 1];
  }
  if (m_Range.low >= m_Range.high)
  {
    m_Range = computeExtremes();
  }
  if (m_Range.low >= m_Range.high || !std::isfinite(m_Range.GetFraction(m_Range.high)))
  {
    const double value = std::isfinite(m_Range.low) ? m_Range.low : 0;
    m_Range = { value, value + std::max(1.0, std::abs(value) * 1e-6) };
  }
}

double
IntensitySample::EstimateNoiseLevel() const
{
  std::vector<double> steps = m_Steps;
  const auto          median = steps.begin() + static_cast<ptrdiff_t>(steps.size() / 2);
  std::nth_element(steps.begin(), median, steps.end());
  return steps.empty() ? 0 : std::min(*median / 2 / (m_Range.high / 2 - m_Range.low / 2), 1.0);
}

IntensityCurve::IntensityCurve(const Window & window)
  : m_Window(window)
{
  window.Verify();
  for (int step = 0; step < static_cast<int>(m_Table.size()); ++step)
  {
    m_Table[step] = static_cast<uint16_t>(std::clamp<int>(step * (Black / TailStepCount), Black, White));
  }
}

IntensityCurve
IntensityCurve::MakeForCt(double water)
{
  constexpr Window Hounsfield{ -1024, 2048 };
  const auto       compress = [](double value) { return std::asinh((value - 40) / 100); };
  const Window     compressed{ compress(Hounsfield.low), compress(Hounsfield.high) };
  IntensityCurve   curve({ water + Hounsfield.low, water + Hounsfield.high });
  for (uint16_t & value : curve.m_Table)
  {
    const double units = std::lerp(Hounsfield.low, Hounsfield.high, Window{ Black, White }.GetFraction(value));
    value = static_cast<uint16_t>(Black + (UnitValue - Black) * compressed.GetFraction(compress(units)));
  }
  return curve;
}

IntensityCurve::IntensityCurve(const IntensitySample & sample, double equalization)
  : m_Window(sample.GetRange())
{
  const Slopes slopes = ComputeEqualizationSlopes(sample);
  double       value = 0;
  for (int step = 0; step < static_cast<int>(m_Table.size()); ++step)
  {
    m_Table[step] = static_cast<uint16_t>(std::min(value + 0.5, 65535.0));
    const int    windowStep = step - TailStepCount;
    const double slope = windowStep >= 0 && windowStep < WindowStepCount
                           ? slopes[windowStep / (WindowStepCount / EqualizationBinCount)]
                           : 1;
    value += (1 + equalization * (slope - 1)) * (double{ Black } / TailStepCount);
  }
}
} // namespace itk::segtree

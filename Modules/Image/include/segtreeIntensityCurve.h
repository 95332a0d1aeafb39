// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeIntensityCurve_h
#define segtreeIntensityCurve_h

#include "segtreeMask.h"

#include <algorithm>
#include <optional>

namespace itk::segtree
{
/** A range of intensities. */
struct Window
{
  double low{ 0 };
  double high{ 1 };

  /** Returns no window for (0, 0), which is the default of the filters. */
  static std::optional<Window>
  MakeIfSet(double low, double high)
  {
    return low != 0 || high != 0 ? std::optional(Window{ low, high }) : std::nullopt;
  }

  /** Returns 0 at `low` and 1 at `high`. Halving the operands prevents overflow. */
  double
  GetFraction(double value) const
  {
    return (value / 2 - low / 2) * (1 / (high / 2 - low / 2));
  }

  /** Throws unless low < high and both are finite. */
  void
  Verify() const;
};

/** Returns the ranks, among `pixelCount` pixels inside a mask, of the pixels of an IntensitySample. The sample is
 * stratified: one random pixel from each of up to 131072 equal intervals. */
std::vector<size_t>
ComputeSampleRanks(size_t pixelCount);

/** The components [first, first + count) of `image`, inside `mask`. */
struct MaskedComponents
{
  /** Appends the finite values at the offsets `pixels` to `values`. If `count` is 1, also appends their nonzero
   * absolute differences from the next pixel in the row to `steps`. */
  void
  AppendSamples(const std::vector<size_t> & pixels, std::vector<double> & values, std::vector<double> & steps) const;

  /** Returns the minimum and maximum finite value. If there is none, low > high. */
  Window
  ComputeExtremes() const;

  const ImageView & image;
  unsigned int      first;
  unsigned int      count;
  const Mask &      mask;
};

/** A deterministic, stratified sample of the finite values inside a mask, from one or more consecutive components. */
class IntensitySample
{
public:
  IntensitySample(const ImageView & image, unsigned int firstComponent, unsigned int componentCount, const Mask & mask);

  /** Combines the results of MaskedComponents for the blocks of an image, in any order. */
  IntensitySample(std::vector<double> values, std::vector<double> steps, const Window & extremes);

  /** Returns the 0.1th and the 99.9th percentile, or if those are equal, the minimum and maximum of the image. */
  const Window &
  GetRange() const
  {
    return m_Range;
  }

  const std::vector<double> &
  GetValues() const
  {
    return m_Values;
  }

  /** Returns the median nonzero difference between a sampled pixel and the next, as a fraction of GetRange(). */
  double
  EstimateNoiseLevel() const;

private:
  void
  FindRange(const std::function<Window()> & computeExtremes);

  std::vector<double> m_Values;
  std::vector<double> m_Steps;
  Window              m_Range;
};

/** A non-decreasing map from an image's values to 16 bits. */
class IntensityCurve
{
public:
  /** The outputs at the bounds of the window. The rest of the 16-bit range holds the tails of the distribution. */
  static constexpr uint16_t Black = 8192;
  static constexpr uint16_t White = 57344;

  /** Linear within the window, and constant outside. */
  explicit IntensityCurve(const Window & window);

  /** Interpolates, by `equalization` in [0, 1], between the linear map of the sample's range and contrast-limited
   * histogram equalisation. The latter increases the contrast of frequent values, such as soft tissue in CT. */
  IntensityCurve(const IntensitySample & sample, double equalization);

  /** Returns the fixed curve for CT, in which water has the value `water`. Air is Black, and the slope is steepest in
   * soft tissue. */
  static IntensityCurve
  MakeForCt(double water);

  /** `value` must not be NaN. */
  uint16_t
  operator()(double value) const
  {
    const double position = m_Window.GetFraction(value) * WindowStepCount + (TailStepCount + 0.5);
    return m_Table[static_cast<int>(std::min(std::max(position, 0.0), double{ WindowStepCount + 2 * TailStepCount }))];
  }

private:
  static constexpr int WindowStepCount = 6144;
  static constexpr int TailStepCount = 1024;

  Window                                                        m_Window;
  std::array<uint16_t, WindowStepCount + 2 * TailStepCount + 1> m_Table{};
};
} // namespace itk::segtree

#endif

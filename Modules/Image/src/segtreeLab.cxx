// SPDX-License-Identifier: Apache-2.0
#include "segtreeLab.h"

#include <algorithm>
#include <cmath>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using FloatVector = hn::Vec<Floats>;

/** The maximum number of pixels per kernel call. */
constexpr size_t BatchSize = 512;

/** Estimates the cube root by dividing the exponent by 3. */
HWY_INLINE FloatVector
EstimateCubeRoot(FloatVector t)
{
  const Floats                     d;
  const hn::RebindToSigned<Floats> integers;
  const auto                       third = hn::Mul(hn::ConvertTo(d, hn::BitCast(integers, t)), hn::Set(d, 1.0F / 3));
  return hn::BitCast(d, hn::Add(hn::ConvertTo(integers, third), hn::Set(integers, 0x2a510000)));
}

/** A step of Halley's method. */
HWY_INLINE FloatVector
RefineCubeRoot(FloatVector root, FloatVector t)
{
  const auto cube = hn::Mul(hn::Mul(root, root), root);
  const auto sum = hn::Add(cube, t);
  return hn::Mul(root, hn::Div(hn::Add(sum, t), hn::Add(hn::Add(sum, cube), hn::Set(Floats(), 1e-20F))));
}

/** Computes CIE's f(t), the cube root with a linear segment near 0, for t = dot(coefficients, linear). */
void
ComputeLabFunction(const std::array<const float *, 3> & linear,
                   std::array<float, 3>                 coefficients,
                   size_t                               count,
                   float * HWY_RESTRICT                 f)
{
  // Separate short loops pipeline better than one long dependency chain.
  const Floats                 d;
  std::array<float, BatchSize> tristimulus;
  for (size_t pixel = 0; pixel < count; pixel += hn::Lanes(d))
  {
    auto t = hn::Mul(hn::LoadU(d, linear[0] + pixel), hn::Set(d, coefficients[0]));
    t = hn::MulAdd(hn::LoadU(d, linear[1] + pixel), hn::Set(d, coefficients[1]), t);
    t = hn::MulAdd(hn::LoadU(d, linear[2] + pixel), hn::Set(d, coefficients[2]), t);
    hn::StoreU(t, d, &tristimulus[pixel]);
    hn::StoreU(EstimateCubeRoot(t), d, f + pixel);
  }
  for (size_t pixel = 0; pixel < count; pixel += hn::Lanes(d))
  {
    hn::StoreU(RefineCubeRoot(hn::LoadU(d, f + pixel), hn::LoadU(d, &tristimulus[pixel])), d, f + pixel);
  }
  for (size_t pixel = 0; pixel < count; pixel += hn::Lanes(d))
  {
    const auto t = hn::LoadU(d, &tristimulus[pixel]);
    const auto linearPart = hn::MulAdd(t, hn::Set(d, 841.0F / 108), hn::Set(d, 4.0F / 29));
    const auto root = RefineCubeRoot(hn::LoadU(d, f + pixel), t);
    hn::StoreU(hn::IfThenElse(hn::Gt(t, hn::Set(d, 216.0F / 24389)), root, linearPart), d, f + pixel);
  }
}

/** Each array must be padded to a multiple of the vector size. */
void
ConvertLinearToLab(const std::array<const float *, 3> & linear, size_t count, const std::array<uint16_t *, 3> & planes)
{
  // The sRGB to XYZ matrix, with each row divided by the white point.
  std::array<std::array<float, BatchSize>, 3> xyz;
  ComputeLabFunction(linear, { 0.433950F, 0.376210F, 0.189840F }, count, xyz[0].data());
  ComputeLabFunction(linear, { 0.212673F, 0.715152F, 0.072175F }, count, xyz[1].data());
  ComputeLabFunction(linear, { 0.017757F, 0.109468F, 0.872775F }, count, xyz[2].data());

  const Floats                       d;
  const hn::Rebind<uint16_t, Floats> words;
  for (size_t pixel = 0; pixel < count; pixel += hn::Lanes(d))
  {
    const auto store = [&](uint16_t * plane, FloatVector value, float scale, float offset) HWY_ATTR {
      const auto rounded = hn::NearestInt(hn::MulAdd(value, hn::Set(d, scale), hn::Set(d, offset)));
      hn::StoreU(hn::DemoteTo(words, rounded), words, plane + pixel);
    };
    const auto      x = hn::LoadU(d, &xyz[0][pixel]);
    const auto      y = hn::LoadU(d, &xyz[1][pixel]);
    const auto      z = hn::LoadU(d, &xyz[2][pixel]);
    constexpr float LightnessRange = IntensityCurve::White - IntensityCurve::Black;
    store(planes[0], y, 1.16F * LightnessRange, IntensityCurve::Black - 0.16F * LightnessRange);
    store(planes[1], hn::Sub(x, y), 500 * ChromaScale, ChromaZero);
    store(planes[2], hn::Sub(y, z), 200 * ChromaScale, ChromaZero);
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(ConvertLinearToLab);

namespace
{
/** Applies the inverse sRGB transfer function to `encoded`, clamped to [0, 1]. */
float
Linearize(double encoded)
{
  constexpr int     StepCount = 4095;
  static const auto table = [] {
    std::array<float, StepCount + 1> linear{};
    for (int step = 0; step <= StepCount; ++step)
    {
      const double value = 1.0 * step / StepCount;
      linear[step] = static_cast<float>(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4));
    }
    return linear;
  }();
  return table[std::lrint(std::clamp(encoded, 0.0, 1.0) * StepCount)];
}
} // namespace

void
ConvertToLab(const ImageView &                 image,
             const Window &                    window,
             std::optional<double>             gamma,
             const Mask &                      mask,
             const std::array<uint16_t *, 3> & planes,
             const Execution &                 execution)
{
  using HWY_NAMESPACE::BatchSize;
  VisitPixels(image, [&](auto values) {
    const auto linearize = MakeLookupTable<Pointee<decltype(values)>>([&](double value) {
      const double encoded = window.GetFraction(value);
      return gamma ? static_cast<float>(std::pow(std::clamp(encoded, 0.0, 1.0), *gamma)) : Linearize(encoded);
    });
    const auto convert = [&](size_t begin, size_t end) {
      std::array<std::array<float, BatchSize>, 3> linear{};
      for (size_t pixel = begin, stride = image.components; pixel < end; ++pixel)
      {
        if (mask.Contains(pixel))
        {
          for (size_t component = 0; component < 3; ++component)
          {
            linear[component][pixel - begin] = linearize(values[pixel * stride + component]);
          }
        }
      }
      HWY_DYNAMIC_DISPATCH(ConvertLinearToLab)({ linear[0].data(), linear[1].data(), linear[2].data() },
                                               end - begin,
                                               { planes[0] + begin, planes[1] + begin, planes[2] + begin });
      for (size_t pixel = begin; mask.GetData() != nullptr && pixel < end; ++pixel)
      {
        if (!mask.Contains(pixel))
        {
          planes[0][pixel] = planes[1][pixel] = planes[2][pixel] = 0;
        }
      }
    };
    execution.ForEachRange(image.geometry.GetPixelCount(), 16 * BatchSize, [&](size_t begin, size_t end) {
      for (; begin < end; begin += BatchSize)
      {
        convert(begin, std::min(begin + BatchSize, end));
      }
    });
  });
}
} // namespace itk::segtree
#endif

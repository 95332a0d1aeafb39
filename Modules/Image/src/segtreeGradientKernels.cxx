// SPDX-License-Identifier: Apache-2.0
#include "segtreeGradientKernels.h"

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::rows::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, RowPadding / 4>;

HWY_INLINE hn::Vec<Floats>
LoadSum(const float * first, const float * second)
{
  return hn::Add(hn::LoadU(Floats(), first), hn::LoadU(Floats(), second));
}

HWY_INLINE hn::Vec<Floats>
LoadSum(const uint16_t * first, const uint16_t * second)
{
  const hn::Rebind<uint16_t, Floats> words;
  const hn::Rebind<int32_t, Floats>  integers;
  return hn::ConvertTo(
    Floats(),
    hn::Add(hn::PromoteTo(integers, hn::LoadU(words, first)), hn::PromoteTo(integers, hn::LoadU(words, second))));
}

template <typename T>
void
Convolve(const T * const * sources, const float * weights, ptrdiff_t radius, size_t count, float * output)
{
  const Floats d;
  const size_t lanes = hn::Lanes(d);
  // Four accumulators hide the latency of MulAdd.
  for (size_t x = 0; x < count; x += 4 * lanes)
  {
    auto sum0 = hn::Zero(d);
    auto sum1 = sum0;
    auto sum2 = sum0;
    auto sum3 = sum0;
    for (ptrdiff_t tap = radius; tap >= 0; --tap)
    {
      const auto      weight = hn::Set(d, tap == 0 ? weights[0] / 2 : weights[tap]);
      const T * const before = sources[-tap] + x;
      const T * const after = sources[tap] + x;
      sum0 = hn::MulAdd(weight, LoadSum(before, after), sum0);
      sum1 = hn::MulAdd(weight, LoadSum(before + lanes, after + lanes), sum1);
      sum2 = hn::MulAdd(weight, LoadSum(before + 2 * lanes, after + 2 * lanes), sum2);
      sum3 = hn::MulAdd(weight, LoadSum(before + 3 * lanes, after + 3 * lanes), sum3);
    }
    hn::StoreU(sum0, d, output + x);
    hn::StoreU(sum1, d, output + x + lanes);
    hn::StoreU(sum2, d, output + x + 2 * lanes);
    hn::StoreU(sum3, d, output + x + 3 * lanes);
  }
}

void
DivideElementwise(float * values, const float * divisors, size_t count)
{
  const Floats d;
  for (size_t x = 0; x < count; x += hn::Lanes(d))
  {
    hn::StoreU(
      hn::Div(hn::LoadU(d, values + x), hn::Max(hn::LoadU(d, divisors + x), hn::Set(d, 1e-20F))), d, values + x);
  }
}

void
AddSquaredDifferences(const std::array<const float *, 3> & before,
                      const std::array<const float *, 3> & after,
                      const std::array<float, 3> &         scales,
                      size_t                               count,
                      float *                              squares)
{
  const Floats d;
  const auto   from = before; // Local copies, which the stores cannot alias.
  const auto   to = after;
  const auto   factors = scales;
  for (size_t x = 0; x < count; x += hn::Lanes(d))
  {
    auto sum = hn::LoadU(d, squares + x);
    for (size_t axis = 0; axis < 3; ++axis)
    {
      const auto slope =
        hn::Mul(hn::Sub(hn::LoadU(d, to[axis] + x), hn::LoadU(d, from[axis] + x)), hn::Set(d, factors[axis]));
      sum = hn::MulAdd(slope, slope, sum);
    }
    hn::StoreU(sum, d, squares + x);
  }
}

void
AddSquareRoots(float * squares, size_t count, float * sums)
{
  const Floats d;
  for (size_t x = 0; x < count; x += hn::Lanes(d))
  {
    hn::StoreU(hn::Add(hn::LoadU(d, sums + x), hn::Sqrt(hn::LoadU(d, squares + x))), d, sums + x);
    hn::StoreU(hn::Zero(d), d, squares + x);
  }
}

void
Quantize(const float * sums, size_t count, float * output)
{
  const Floats d;
  for (size_t x = 0; x < count; x += hn::Lanes(d))
  {
    const auto steps = hn::Round(hn::Mul(hn::Min(hn::LoadU(d, sums + x), hn::Set(d, 1.0F)), hn::Set(d, 0x1p16F)));
    hn::StoreN(hn::Mul(steps, hn::Set(d, 0x1p-16F)), d, output + x, count - x);
  }
}
} // namespace itk::segtree::rows::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree::rows
{
void
Convolve(const uint16_t * const * sources, const float * weights, ptrdiff_t radius, size_t count, float * output)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Convolve<uint16_t>)(sources, weights, radius, count, output);
}

void
Convolve(const float * const * sources, const float * weights, ptrdiff_t radius, size_t count, float * output)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Convolve<float>)(sources, weights, radius, count, output);
}

void
DivideElementwise(float * values, const float * divisors, size_t count)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(DivideElementwise)(values, divisors, count);
}

void
AddSquaredDifferences(const std::array<const float *, 3> & before,
                      const std::array<const float *, 3> & after,
                      const std::array<float, 3> &         scales,
                      size_t                               count,
                      float *                              squares)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(AddSquaredDifferences)(before, after, scales, count, squares);
}

void
AddSquareRoots(float * squares, size_t count, float * sums)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(AddSquareRoots)(squares, count, sums);
}

void
Quantize(const float * sums, size_t count, float * output)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(Quantize)(sums, count, output);
}
} // namespace itk::segtree::rows
#endif

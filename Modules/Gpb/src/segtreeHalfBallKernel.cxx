// SPDX-License-Identifier: Apache-2.0
#include "segtreeHalfBallKernel.h"

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, HalfBallLanes / 2>;
using Integers = hn::RebindToSigned<Floats>;

template <typename TWords>
HWY_INLINE auto
SumAtOffsets(TWords words, const uint16_t * centers, const int32_t * steps, size_t count)
{
  // `count` is odd: the central column plus symmetric pairs.
  auto first = hn::LoadU(words, centers + steps[0]);
  auto second = hn::Zero(words);
  for (size_t column = 1; column < count; column += 2)
  {
    first = hn::Add(first, hn::LoadU(words, centers + steps[column]));
    second = hn::Add(second, hn::LoadU(words, centers + steps[column + 1]));
  }
  return hn::Add(first, second);
}

/** Converts the lower or upper half of `words` to floats. The scalar target has no halves. */
template <bool VIsUpper, typename TVector>
HWY_INLINE auto
PromoteHalf(TVector words)
{
#if HWY_TARGET == HWY_SCALAR
  return hn::ConvertTo(Floats(), hn::PromoteTo(Integers(), words));
#else
  return hn::ConvertTo(Floats(),
                       VIsUpper ? hn::PromoteUpperTo(Integers(), words) : hn::PromoteLowerTo(Integers(), words));
#endif
}

void
AddTerms(const uint16_t * centers, size_t count, const BallColumns & ball, float * sums, size_t stride)
{
  constexpr bool HasHalves = HWY_TARGET != HWY_SCALAR;
  const Floats   d;
  const std::conditional_t<HasHalves, hn::Repartition<uint16_t, Floats>, hn::Rebind<uint16_t, Floats>> words;
  const hn::RebindToSigned<std::decay_t<decltype(words)>>                                              signedWords;
  const auto accumulate = [d](auto difference, auto weight, float * sum) HWY_ATTR {
    hn::StoreU(hn::MulAdd(hn::Mul(difference, difference), weight, hn::LoadU(d, sum)), d, sum);
  };
  for (size_t x = 0; x < count; x += hn::Lanes(words))
  {
    const uint16_t * const center = centers + x;
    const auto             ends = SumAtOffsets(words, center, ball.steps.data(), ball.count);
    const auto             centerCount = hn::Sub(hn::LoadU(words, center + ball.rowStride), hn::LoadU(words, center));
    const auto             total =
      hn::Sub(hn::Sub(ends, SumAtOffsets(words, center, &ball.steps[ball.count], ball.count)), centerCount);
    if (hn::AllTrue(words, hn::Eq(total, hn::Zero(words))))
    {
      continue;
    }
    const auto one = hn::Set(d, 1);
    const auto lowerWeight = hn::Div(one, hn::Max(PromoteHalf<false>(total), one));
    const auto upperWeight = hn::Div(one, hn::Max(PromoteHalf<true>(total), one));
    float *    sum = sums + x;
    for (size_t first = 2 * ball.count; first < ball.steps.size(); first += ball.count, sum += stride)
    {
      const auto half = hn::Sub(ends, SumAtOffsets(words, center, &ball.steps[first], ball.count));
      const auto difference = hn::BitCast(signedWords, hn::Sub(hn::Add(half, half), total));
      accumulate(PromoteHalf<false>(difference), lowerWeight, sum);
      if constexpr (HasHalves)
      {
        accumulate(PromoteHalf<true>(difference), upperWeight, sum + hn::Lanes(d));
      }
    }
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(AddTerms);

void
AddChiSquareTerms(const uint16_t * centers, size_t count, const BallColumns & ball, float * sums, size_t stride)
{
  HWY_DYNAMIC_DISPATCH(AddTerms)(centers, count, ball, sums, stride);
}
} // namespace itk::segtree
#endif

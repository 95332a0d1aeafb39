// SPDX-License-Identifier: Apache-2.0
#include "segtreeSparseProduct.h"

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

void
ComputeChebyshevRows(const ChebyshevStep & step, size_t begin, size_t end)
{
  const auto [matrix, scale, shift, current, previous] = step;
  // Four independent accumulators hide the latency of the additions.
  const hn::CappedTag<float, BlockWidth / 4> d;
  const size_t                               lanes = hn::Lanes(d);
  for (size_t row = begin; row < end; ++row)
  {
    for (size_t lane = 0; lane < BlockWidth; lane += 4 * lanes)
    {
      auto       first = hn::Zero(d);
      auto       second = first;
      auto       third = first;
      auto       fourth = first;
      const auto add = [&](size_t column, float value) HWY_ATTR {
        const float * const values = current + column * BlockWidth + lane;
        first = hn::MulAdd(hn::Set(d, value), hn::LoadU(d, values), first);
        second = hn::MulAdd(hn::Set(d, value), hn::LoadU(d, values + lanes), second);
        third = hn::MulAdd(hn::Set(d, value), hn::LoadU(d, values + 2 * lanes), third);
        fourth = hn::MulAdd(hn::Set(d, value), hn::LoadU(d, values + 3 * lanes), fourth);
      };
      add(row, -shift);
      for (size_t index = matrix.rowStarts[row]; index < matrix.rowStarts[row + 1]; ++index)
      {
        add(matrix.entries[index].column, matrix.entries[index].value);
      }
      const auto store = [&](size_t vectorIndex, auto sum) HWY_ATTR {
        float * const target = previous + row * BlockWidth + lane + vectorIndex * lanes;
        hn::StoreU(hn::MulSub(hn::Set(d, scale), sum, hn::LoadU(d, target)), d, target);
      };
      store(0, first);
      store(1, second);
      store(2, third);
      store(3, fourth);
    }
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(ComputeChebyshevRows);

void
ChebyshevStep::ComputeRows(size_t begin, size_t end) const
{
  HWY_DYNAMIC_DISPATCH(ComputeChebyshevRows)(*this, begin, end);
}
} // namespace itk::segtree
#endif

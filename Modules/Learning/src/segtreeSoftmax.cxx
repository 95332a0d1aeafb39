// SPDX-License-Identifier: Apache-2.0
#include "segtreeSoftmax.h"

#include <algorithm>
#include <array>
#include <cfloat>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

using LogitTag = hn::CappedTag<float, 16>;
using LogitVector = hn::Vec<LogitTag>;

/** A softmax of up to this many columns has a row in each lane. A wider one has a column in each lane. */
constexpr size_t MaximumNarrowColumnCount = 16;

HWY_INLINE LogitVector
ComputeOdds(LogitVector logits)
{
  const LogitTag d;
  return hn::Exp(d, hn::Clamp(logits, hn::Set(d, -30), hn::Set(d, 30)));
}

HWY_INLINE void
ApplyRowSoftmax(float * row, size_t columnCount)
{
  const LogitTag d;
  const size_t   lanes = hn::Lanes(d);
  const size_t   last = (columnCount - 1) / lanes * lanes;
  const auto     lastLogits = hn::LoadNOr(hn::Set(d, -FLT_MAX), d, row + last, columnCount - last);
  auto           maximum = lastLogits;
  for (size_t column = 0; column < last; column += lanes)
  {
    maximum = hn::Max(maximum, hn::LoadU(d, row + column));
  }
  maximum = hn::MaxOfLanes(d, maximum);
  const auto lastOdds = ComputeOdds(hn::Sub(lastLogits, maximum));
  auto       total = hn::IfThenElseZero(hn::FirstN(d, columnCount - last), lastOdds);
  for (size_t column = 0; column < last; column += lanes)
  {
    const auto odds = ComputeOdds(hn::Sub(hn::LoadU(d, row + column), maximum));
    total = hn::Add(total, odds);
    hn::StoreU(odds, d, row + column);
  }
  const auto scale = hn::Set(d, 1 / hn::ReduceSum(d, total));
  for (size_t column = 0; column < last; column += lanes)
  {
    hn::StoreU(hn::Mul(hn::LoadU(d, row + column), scale), d, row + column);
  }
  hn::StoreN(hn::Mul(lastOdds, scale), d, row + last, columnCount - last);
}

HWY_FLATTEN void
ConvertLogitRows(float * rows, size_t rowCount, size_t columnCount, size_t firstSoftmaxColumn)
{
  const LogitTag                     d;
  const hn::RebindToSigned<LogitTag> di;
  const size_t                       lanes = hn::Lanes(d);
  const size_t                       softmaxCount = columnCount - firstSoftmaxColumn;
  const auto                         offsets = hn::Mul(hn::Iota(di, 0), hn::Set(di, static_cast<int32_t>(columnCount)));
  const auto                         one = hn::Set(d, 1);
  HWY_ALIGN std::array<float, MaximumNarrowColumnCount * hn::MaxLanes(d)> columns{};
  for (size_t first = 0; first < rowCount; first += lanes)
  {
    const size_t  count = std::min(lanes, rowCount - first);
    float * const logits = rows + first * columnCount;
    for (size_t column = 0; column < firstSoftmaxColumn; ++column)
    {
      const auto odds = ComputeOdds(hn::Neg(hn::GatherIndexN(d, logits + column, offsets, count)));
      hn::ScatterIndexN(hn::Div(one, hn::Add(one, odds)), d, logits + column, offsets, count);
    }
    float * const softmaxLogits = logits + firstSoftmaxColumn;
    if (softmaxCount > MaximumNarrowColumnCount)
    {
      for (size_t row = 0; row < count; ++row)
      {
        ApplyRowSoftmax(softmaxLogits + row * columnCount, softmaxCount);
      }
      continue;
    }
    auto maximum = hn::Set(d, -FLT_MAX);
    auto total = hn::Zero(d);
    for (size_t column = 0; column < softmaxCount; ++column)
    {
      const auto values = hn::GatherIndexN(d, softmaxLogits + column, offsets, count);
      maximum = hn::Max(maximum, values);
      hn::Store(values, d, &columns[column * lanes]);
    }
    for (size_t column = 0; column < softmaxCount; ++column)
    {
      const auto odds = ComputeOdds(hn::Sub(hn::Load(d, &columns[column * lanes]), maximum));
      total = hn::Add(total, odds);
      hn::Store(odds, d, &columns[column * lanes]);
    }
    for (size_t column = 0; column < softmaxCount; ++column)
    {
      hn::ScatterIndexN(
        hn::Div(hn::Load(d, &columns[column * lanes]), total), d, softmaxLogits + column, offsets, count);
    }
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(ConvertLogitRows);

void
ApplySigmoidAndSoftmax(float * rows, size_t rowCount, size_t columnCount, size_t firstSoftmaxColumn)
{
  HWY_DYNAMIC_DISPATCH(ConvertLogitRows)(rows, rowCount, columnCount, firstSoftmaxColumn);
}
} // namespace itk::segtree
#endif

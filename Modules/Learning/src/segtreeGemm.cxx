// SPDX-License-Identifier: Apache-2.0
#include "segtreeGemm.h"

#include <algorithm>
#include <array>
#include <utility>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

/** A tile of the result is accumulated in registers, and leaves one for each operand. */
constexpr size_t TileRowCount = HWY_REGISTERS >= 32 ? 8 : 6;
constexpr size_t TileVectorCount = HWY_REGISTERS >= 32 ? 3 : 2;

/** Computes VVectorCount vectors of columns, the last of which is incomplete if VIsPartial. The last row is repeated to
 * fill the tile. VIndices enumerates the vectors of the tile in row-major order. */
template <size_t VVectorCount, bool VIsPartial, size_t... VIndices>
HWY_INLINE void
ComputeTile(const Gemm & product, size_t firstRow, size_t column, std::index_sequence<VIndices...>)
{
  const hn::ScalableTag<float> d;
  const size_t                 lanes = hn::Lanes(d);
  const size_t                 lastLaneCount = product.columnCount - column - (VVectorCount - 1) * lanes;
  const auto isPartial = [](size_t index) { return VIsPartial && index % VVectorCount == VVectorCount - 1; };
  const auto load = [&](const float * row, size_t index) HWY_ATTR {
    const float * const source = row + index % VVectorCount * lanes;
    return isPartial(index) ? hn::LoadN(d, source, lastLaneCount) : hn::LoadU(d, source);
  };

  std::array<const float *, TileRowCount> leftRows{};
  std::array<ptrdiff_t, TileRowCount>     resultOffsets{};
  for (size_t index = 0; index < TileRowCount; ++index)
  {
    const size_t row = std::min(firstRow + index, product.rowCount - 1);
    leftRows[index] = product.left.values + product.left.rowOffsets[row];
    resultOffsets[index] = product.result.rowOffsets[row] + static_cast<ptrdiff_t>(column);
  }

  // Scalable vectors have no compile-time size, so they can be parameters but not array elements.
  [&](auto... sums) HWY_ATTR {
    if (product.biases != nullptr)
    {
      ((sums = load(product.biases + column, VIndices)), ...);
    }
    if (product.addend != nullptr)
    {
      ((sums = hn::Add(sums, load(product.addend + resultOffsets[VIndices / VVectorCount], VIndices))), ...);
    }
    for (size_t inner = 0; inner < product.innerCount; ++inner)
    {
      const ptrdiff_t     offset = product.left.innerOffsets[inner];
      const float * const right = product.right.values + column + product.right.innerOffsets[inner];
      ((sums = hn::MulAdd(hn::Set(d, leftRows[VIndices / VVectorCount][offset]), load(right, VIndices), sums)), ...);
    }
    if (product.appliesRelu)
    {
      ((sums = hn::Max(sums, hn::Zero(d))), ...);
    }
    if (product.mask != nullptr)
    {
      ((sums = hn::IfThenElseZero(
          hn::Gt(load(product.mask + resultOffsets[VIndices / VVectorCount], VIndices), hn::Zero(d)), sums)),
       ...);
    }
    const auto store = [&, result = product.result.values](size_t index, auto sum) HWY_ATTR {
      float * const target = result + resultOffsets[index / VVectorCount] + index % VVectorCount * lanes;
      isPartial(index) ? hn::StoreN(sum, d, target, lastLaneCount) : hn::StoreU(sum, d, target);
    };
    (store(VIndices, sums), ...);
  }((static_cast<void>(VIndices), hn::Zero(d))...);
}

/** Computes `vectorCount` vectors of columns, at most VVectorCount, for the rows [firstRow, endRow). */
template <size_t VVectorCount, bool VIsPartial>
HWY_FLATTEN void
ComputeTileColumn(const Gemm & product, size_t firstRow, size_t endRow, size_t column, size_t vectorCount)
{
  if constexpr (VVectorCount > 1)
  {
    if (vectorCount < VVectorCount)
    {
      ComputeTileColumn<VVectorCount - 1, VIsPartial>(product, firstRow, endRow, column, vectorCount);
      return;
    }
  }
  for (size_t row = firstRow; row < endRow; row += TileRowCount)
  {
    ComputeTile<VVectorCount, VIsPartial>(
      product, row, column, std::make_index_sequence<TileRowCount * VVectorCount>());
  }
}

void
ComputeProduct(const Gemm & product)
{
  // The operands of this many rows stay in the cache from one column of tiles to the next.
  constexpr size_t BandRowCount = 48;
  const size_t     lanes = hn::Lanes(hn::ScalableTag<float>());
  for (size_t row = 0; row < product.rowCount; row += BandRowCount)
  {
    const size_t endRow = std::min(row + BandRowCount, product.rowCount);
    for (size_t column = 0; column < product.columnCount;)
    {
      // Two tiles of two vectors are faster than one of three and one of one.
      const size_t remainingCount = hwy::DivCeil(product.columnCount - column, lanes);
      const size_t vectorCount = remainingCount == 4 ? 2 : std::min(remainingCount, TileVectorCount);
      const bool   isPartial = column + vectorCount * lanes > product.columnCount;
      (isPartial ? ComputeTileColumn<TileVectorCount, true>
                 : ComputeTileColumn<TileVectorCount, false>)(product, row, endRow, column, vectorCount);
      column += vectorCount * lanes;
    }
  }
}

void
AccumulateRows(const Gemm::Right & matrix, size_t rowCount, size_t columnCount, float * sums)
{
  const hn::ScalableTag<float> d;
  for (size_t column = 0; column < columnCount; column += hn::Lanes(d))
  {
    auto sum = hn::LoadN(d, sums + column, columnCount - column);
    for (size_t row = 0; row < rowCount; ++row)
    {
      sum = hn::Add(sum, hn::LoadN(d, matrix.values + matrix.innerOffsets[row] + column, columnCount - column));
    }
    hn::StoreN(sum, d, sums + column, columnCount - column);
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(ComputeProduct);
HWY_EXPORT(AccumulateRows);

Offsets
MakeStridedOffsets(size_t count, size_t stride)
{
  Offsets offsets(count);
  for (size_t index = 0; index < count; ++index)
  {
    offsets[index] = static_cast<int32_t>(index * stride);
  }
  return offsets;
}

void
Gemm::Compute() const
{
  HWY_DYNAMIC_DISPATCH(ComputeProduct)(*this);
}

void
AddColumnSums(const Gemm::Right & matrix, size_t rowCount, size_t columnCount, float * sums)
{
  HWY_DYNAMIC_DISPATCH(AccumulateRows)(matrix, rowCount, columnCount, sums);
}
} // namespace itk::segtree
#endif

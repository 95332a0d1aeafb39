// SPDX-License-Identifier: Apache-2.0
#include "segtreeSteepestDescent.h"

#include "segtreePixelForest.h"

#include <algorithm>
#include <cmath>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

void
DescendRows(const float * heights, const Grid & grid, size_t beginRow, size_t endRow, uint32_t * parents)
{
  const hn::ScalableTag<float>            d;
  const hn::RebindToUnsigned<decltype(d)> offsets;
  const size_t                            width = grid.size[0];
  std::array<float, 3>                    inverseSpacing{};
  for (size_t axis = 0; axis < 3; ++axis)
  {
    inverseSpacing[axis] = static_cast<float>(1 / grid.spacing[axis]);
  }

  // NaN represents a missing neighbour: it compares neither lower nor equal.
  const std::vector<float> missing(width, NAN);
  std::vector<float>       padded(width + 2, NAN);
  for (size_t row = beginRow; row < endRow; ++row)
  {
    const float * const center = heights + row * width;
    std::copy_n(center, width, padded.begin() + 1);
    const size_t                       y = row % grid.size[1];
    const size_t                       z = row / grid.size[1];
    const std::array<const float *, 6> neighbors{ padded.data(),
                                                  padded.data() + 2,
                                                  y > 0 ? center - width : missing.data(),
                                                  y + 1 < grid.size[1] ? center + width : missing.data(),
                                                  z > 0 ? center - grid.stride[2] : missing.data(),
                                                  z + 1 < grid.size[2] ? center + grid.stride[2] : missing.data() };

    const auto descend = [&](size_t x, const auto & load) HWY_ATTR {
      const auto height = load(center + x);
      auto       steepest = hn::Zero(d);
      auto       step = hn::Zero(offsets);
      auto       hasEqual = hn::MaskFalse(d);
      for (size_t direction = 0; direction < size_t{ 2 } * grid.axes; ++direction)
      {
        const auto neighbor = load(neighbors[direction] + x);
        const auto slope = hn::Mul(hn::Sub(height, neighbor), hn::Set(d, inverseSpacing[direction / 2]));
        const auto isSteeper = hn::Gt(slope, steepest);
        const auto stride = static_cast<uint32_t>(grid.stride[direction / 2]);
        steepest = hn::IfThenElse(isSteeper, slope, steepest);
        step = hn::IfThenElse(
          hn::RebindMask(offsets, isSteeper), hn::Set(offsets, direction % 2 == 0 ? 0 - stride : stride), step);
        hasEqual = hn::Or(hasEqual, hn::Eq(height, neighbor));
      }
      auto parent = hn::Add(hn::Iota(offsets, static_cast<uint32_t>(row * width + x)), step);
      parent = hn::IfThenElse(
        hn::RebindMask(offsets, hn::And(hasEqual, hn::Eq(steepest, hn::Zero(d)))), hn::Set(offsets, OnPlateau), parent);
      return hn::IfThenElse(hn::RebindMask(offsets, hn::IsNaN(height)), hn::Set(offsets, OutsideForest), parent);
    };

    uint32_t * const output = parents + row * width;
    size_t           x = 0;
    for (; x + hn::Lanes(d) <= width; x += hn::Lanes(d))
    {
      hn::StoreU(descend(x, [&](const float * source) HWY_ATTR { return hn::LoadU(d, source); }), offsets, output + x);
    }
    hn::StoreN(descend(x, [&](const float * source) HWY_ATTR { return hn::LoadN(d, source, width - x); }),
               offsets,
               output + x,
               width - x);
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
void
DescendRows(const float * heights, const Grid & grid, size_t beginRow, size_t endRow, uint32_t * parents)
{
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(DescendRows)(heights, grid, beginRow, endRow, parents);
}
} // namespace itk::segtree
#endif

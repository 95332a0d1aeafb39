// SPDX-License-Identifier: Apache-2.0
#include "segtreeStencil.h"

#include <cmath>

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

void
CorrelateRow(const float *                  input,
             const std::vector<ptrdiff_t> & steps,
             const std::vector<float> &     weights,
             size_t                         count,
             float *                        output)
{
  const hn::CappedTag<float, RowFilter::Overrun / 4> d;
  const size_t                                       lanes = hn::Lanes(d);
  for (size_t x = 0; x < count; x += 4 * lanes)
  {
    auto sum0 = hn::Zero(d);
    auto sum1 = sum0;
    auto sum2 = sum0;
    auto sum3 = sum0;
    for (size_t tap = 0; tap < steps.size(); ++tap)
    {
      const float * const values = input + x + steps[tap];
      const auto          weight = hn::Set(d, weights[tap]);
      sum0 = hn::MulAdd(weight, hn::LoadU(d, values), sum0);
      sum1 = hn::MulAdd(weight, hn::LoadU(d, values + lanes), sum1);
      sum2 = hn::MulAdd(weight, hn::LoadU(d, values + 2 * lanes), sum2);
      sum3 = hn::MulAdd(weight, hn::LoadU(d, values + 3 * lanes), sum3);
    }
    hn::StoreU(sum0, d, output + x);
    hn::StoreU(sum1, d, output + x + lanes);
    hn::StoreU(sum2, d, output + x + 2 * lanes);
    hn::StoreU(sum3, d, output + x + 3 * lanes);
  }
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(CorrelateRow);

Stencil
MakeEllipse(const Grid & grid, const Direction & normal, double across, double along)
{
  const Offset radius = GetPixelRadius(grid, std::max(across, along));
  Stencil      stencil;
  for (ptrdiff_t z = -radius[2]; z <= radius[2]; ++z)
  {
    for (ptrdiff_t y = -radius[1]; y <= radius[1]; ++y)
    {
      for (ptrdiff_t x = -radius[0]; x <= radius[0]; ++x)
      {
        const Direction position = ScaleBySpacing(grid, { x, y, z });
        const double    normalDistance = ComputeDotProduct(position, normal);
        const double    tangentDistance =
          std::sqrt(std::max(ComputeDotProduct(position, position) - normalDistance * normalDistance, 0.0));
        if (std::hypot(normalDistance / across, tangentDistance / along) <= 1 + 1e-9)
        {
          stencil.push_back({ { x, y, z }, normalDistance, tangentDistance, 1 });
        }
      }
    }
  }
  return stencil;
}

void
NormalizeStencil(Stencil & stencil)
{
  double mean = 0;
  for (const Tap & tap : stencil)
  {
    mean += tap.weight / static_cast<double>(stencil.size());
  }
  double magnitude = 0;
  for (Tap & tap : stencil)
  {
    magnitude += std::abs(tap.weight -= mean);
  }
  for (Tap & tap : stencil)
  {
    // With highly anisotropic spacing, a filter may degenerate to a constant.
    tap.weight = magnitude > 1e-6 ? tap.weight / magnitude : 0;
  }
}

RowFilter::RowFilter(const Stencil & stencil, const MirroredPlane<float> & plane, const Grid & grid)
  : m_Plane(plane)
  , m_Grid(grid)
{
  for (const Tap & tap : stencil)
  {
    m_Steps.push_back(plane.GetStep(tap.offset));
    m_Weights.push_back(static_cast<float>(tap.weight));
  }
}

void
RowFilter::Apply(size_t row, float * output) const
{
  const Offset first{ 0, static_cast<ptrdiff_t>(row % m_Grid.size[1]), static_cast<ptrdiff_t>(row / m_Grid.size[1]) };
  HWY_DYNAMIC_DISPATCH(CorrelateRow)(m_Plane.GetPointer(first), m_Steps, m_Weights, m_Grid.size[0], output);
}
} // namespace itk::segtree
#endif

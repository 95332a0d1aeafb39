// SPDX-License-Identifier: Apache-2.0
#include "segtreeFaces.h"

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::segtree::HWY_NAMESPACE
{
namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t MaximumLaneCount = 16;

size_t
CompressFaces(const uint32_t * labels, size_t begin, size_t end, ptrdiff_t offset, uint32_t * pixels)
{
  const hn::CappedTag<uint32_t, MaximumLaneCount> d;
  size_t                                          count = 0;
  for (size_t pixel = begin; pixel < end; pixel += hn::Lanes(d))
  {
    const auto current = hn::LoadN(d, labels + pixel, end - pixel);
    const auto neighbor = hn::LoadN(d, labels + pixel + offset, end - pixel);
    const auto isFace = hn::And(hn::Ne(current, neighbor), hn::Ne(hn::Min(current, neighbor), hn::Zero(d)));
    count += hn::CompressStore(hn::Iota(d, pixel), isFace, d, pixels + count);
  }
  return count;
}
} // namespace itk::segtree::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::segtree
{
HWY_EXPORT(CompressFaces);

FaceFinder::FaceFinder(const Grid & grid, const uint32_t * labels)
  : m_Grid(grid)
  , m_Labels(labels)
  , m_Pixels(grid.size[0] + HWY_NAMESPACE::MaximumLaneCount)
{}

std::span<const uint32_t>
FaceFinder::Find(size_t begin, size_t end, ptrdiff_t offset)
{
  return { m_Pixels.data(), HWY_DYNAMIC_DISPATCH(CompressFaces)(m_Labels, begin, end, offset, m_Pixels.data()) };
}
} // namespace itk::segtree
#endif

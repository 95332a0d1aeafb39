// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeFaces_h
#define segtreeFaces_h

#include "segtreeSuperpixels.h"

#include <algorithm>
#include <span>

namespace itk::segtree
{
/** Calls visit(row) for the rows [beginRow, endRow), in bands of y that span all slices, so that a region is completed
 * while it is in cache. */
template <typename TVisitor>
void
ForEachRowInBands(const Grid & grid, size_t beginRow, size_t endRow, const TVisitor & visit)
{
  const size_t bandHeight = std::max<size_t>(grid.GetRowGrain(4096), 8);
  const size_t height = grid.size[1];
  for (size_t y = 0; y < height; y += bandHeight)
  {
    for (size_t slice = beginRow / height * height; slice < endRow; slice += height)
    {
      for (size_t row = std::max(slice + y, beginRow);
           row < std::min({ slice + y + bandHeight, slice + height, endRow });
           ++row)
      {
        visit(row);
      }
    }
  }
}

/** Lists the faces between superpixels row by row, which avoids an unpredictable branch for each pixel. */
class FaceFinder
{
public:
  FaceFinder(const Grid & grid, const uint32_t * labels);

  /** Returns the pixels in [begin, end), within one row, whose label differs from that at `offset` from them, where
   * neither is 0. The result is valid until the next call. */
  std::span<const uint32_t>
  Find(size_t begin, size_t end, ptrdiff_t offset);

  /** Calls visit(axis, pixels) with the pixels of `row` whose predecessor along `axis` is in another superpixel. */
  template <typename TVisitor>
  void
  ForEachAxis(size_t row, const TVisitor & visit)
  {
    const size_t first = row * m_Grid.size[0];
    const auto   coordinates = m_Grid.GetCoordinates(first);
    for (unsigned int axis = 0; axis < m_Grid.axes; ++axis)
    {
      if (axis == 0 || coordinates[axis] > 0)
      {
        const auto stride = static_cast<ptrdiff_t>(m_Grid.stride[axis]);
        visit(axis, Find(first + (axis == 0 ? 1 : 0), first + m_Grid.size[0], -stride));
      }
    }
  }

private:
  Grid                  m_Grid;
  const uint32_t *      m_Labels;
  std::vector<uint32_t> m_Pixels;
};
} // namespace itk::segtree

#endif

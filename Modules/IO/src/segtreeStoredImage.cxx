// SPDX-License-Identifier: Apache-2.0
#include "segtreeStoredImage.h"

#include "segtreeFormat.h"

namespace itk::segtree
{
size_t
StoredImage::GetValueCount() const
{
  constexpr size_t MaximumValueCount = size_t{ 1 } << 56;
  size_t           count = 1;
  for (const size_t extent : shape)
  {
    if (extent == 0 || extent > MaximumValueCount / count)
    {
      ThrowError("its header gives an axis the length {}", extent);
    }
    count *= extent;
  }
  return count;
}

void
StoredImage::SetGrid(const Geometry & grid)
{
  geometry = grid;
  axes = grid.dimension == 3 ? "zyx" : "yx";
  shape.assign(grid.size.rend() - grid.dimension, grid.size.rend());
}
} // namespace itk::segtree

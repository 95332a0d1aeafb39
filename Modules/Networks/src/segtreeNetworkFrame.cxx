// SPDX-License-Identifier: Apache-2.0
#include "segtreeNetworkFrame.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
NetworkFrame::NetworkFrame(const Geometry & geometry, const Block & box, bool reorients)
  : grid(geometry)
{
  const Grid stored = grid;
  const auto getCosine = [&](unsigned int row, unsigned int axis) {
    return geometry.direction[row][stored.imageAxis[axis]];
  };
  const auto getDominantRow = [&](unsigned int axis) {
    return std::ranges::max({ 0U, 1U, 2U }, {}, [&](unsigned int row) { return std::abs(getCosine(row, axis)); });
  };
  std::array order{ 0U, 1U, 2U };
  if (reorients)
  {
    std::ranges::stable_sort(order.begin(), order.begin() + stored.axes, {}, getDominantRow);
  }
  for (unsigned int axis = 0; axis < stored.axes; ++axis)
  {
    const unsigned int source = order[axis];
    const bool         isFlipped = reorients && getCosine(getDominantRow(source), source) < 0;
    grid.size[axis] = box.GetSize()[source];
    grid.spacing[axis] = stored.spacing[source];
    grid.imageAxis[axis] = stored.imageAxis[source];
    spacing[axis] = geometry.spacing[grid.imageAxis[axis]];
    m_Strides[axis] = isFlipped ? 0 - stored.stride[source] : stored.stride[source];
    m_FirstOffset += (isFlipped ? box.end[source] - 1 : box.begin[source]) * stored.stride[source];
  }
  grid.stride = { 1, grid.size[0], grid.size[0] * grid.size[1] };
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNetworkFrame_h
#define segtreeNetworkFrame_h

#include "segtreeBlock.h"
#include "segtreeGeometry.h"

#include <algorithm>

namespace itk::segtree
{
/** The axis order and directions in which a network reads an image's pixels. */
class NetworkFrame
{
public:
  /** If `reorients`, permutes and flips the axes to match physical space. Otherwise keeps the storage order. The
   * frame covers `box`, in Grid coordinates. */
  NetworkFrame(const Geometry & geometry, const Block & box, bool reorients);

  /** Returns the offset in the image of the pixel `x` in the frame's row `row`. */
  size_t
  GetImageIndex(size_t row, size_t x) const
  {
    // The strides of flipped axes are negative, in modular arithmetic.
    return m_FirstOffset + row % grid.size[1] * m_Strides[1] + row / grid.size[1] * m_Strides[2] + x * m_Strides[0];
  }

  bool
  IsInStorageOrder() const
  {
    return m_FirstOffset == 0 && std::is_sorted(grid.imageAxis.begin(), grid.imageAxis.begin() + grid.axes);
  }

  /** Calls visit(frameIndex, imageIndex) for each pixel. */
  template <typename TVisitor>
  void
  ForEachPixel(const TVisitor & visit) const
  {
    for (size_t row = 0; row < grid.GetRowCount(); ++row)
    {
      const size_t first = GetImageIndex(row, 0);
      for (size_t x = 0; x < grid.size[0]; ++x)
      {
        visit(row * grid.size[0] + x, first + x * m_Strides[0]);
      }
    }
  }

  Grid grid;
  /** In the image's physical unit. */
  std::array<double, 3> spacing{ 1, 1, 1 };

private:
  size_t                m_FirstOffset{};
  std::array<size_t, 3> m_Strides{};
};

/** Maps a stored 16-bit channel value to the network's input range, [-2, 2). */
inline float
NormalizeIntensity(float stored)
{
  return stored / 16384 - 2;
}

} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMask_h
#define segtreeMask_h

#include "segtreeBuffer.h"
#include "segtreeExecution.h"
#include "segtreeImageView.h"

namespace itk::segtree
{
/** The set of pixels that are processed. */
class Mask
{
public:
  /** Contains every pixel. */
  Mask() = default;

  /** Contains the pixels where `mask`, if present, is nonzero and none of `images` is NaN. Absent images are skipped.
   * Throws if an input is not on the grid of images[0], or if the result is empty. */
  Mask(const ImageView & mask, const std::vector<ImageView> & images, const Execution & execution);

  /** Like the constructor, for a block of a larger image. The result may be empty, and its GetData() is never null. */
  static Mask
  MakeBlockMask(const ImageView & mask, const std::vector<ImageView> & images, const Execution & execution);

  bool
  Contains(size_t pixel) const
  {
    return m_Inside.empty() || m_Inside[pixel] != 0;
  }

  /** Returns an array with 1 inside and 0 outside, or null if every pixel is inside. */
  const uint8_t *
  GetData() const
  {
    return m_Inside.empty() ? nullptr : m_Inside.data();
  }

  /** Calls copy(source, target) for each outside pixel, breadth first from the inside. Filters of the padded image then
   * see no edge at the mask's border. */
  void
  PadOutside(const Grid & grid, const std::function<void(size_t, size_t)> & copy) const;

private:
  Buffer<uint8_t> m_Inside;
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePadding_h
#define segtreePadding_h

#include "segtreeBlock.h"
#include "segtreeMask.h"

namespace itk::segtree
{
/** The part of an image that holds data. The rest was filled in by a scanner, by resampling or by padding. */
struct FieldOfView
{
  /** In Grid coordinates: what remains after removing outer slices that are constant or repeat the next one. */
  Block box;
  /** The pixels of `box` inside the user's mask, except for runs of a fill value that begin at a face of the box. */
  Mask mask;
};

/** Returns the same pixels however `image` is padded with constants or by repeating its edges. An image without
 * noise or texture has no padding, because its constant areas are content. */
FieldOfView
FindFieldOfView(const ImageView & image, const Mask & mask);
} // namespace itk::segtree

#endif

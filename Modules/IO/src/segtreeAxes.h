// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAxes_h
#define segtreeAxes_h

#include "segtreeGather.h"
#include "segtreeStoredImage.h"

namespace itk::segtree
{
/** How the stored axes of a file become a 2D or 3D image with components. */
struct AxisMapping
{
  /** StoredImage::axes, with every axis named. */
  std::string   axes;
  Geometry      geometry;
  StridedLayout layout;
  bool          isColor{};
  /** Not empty if the axes were named by convention and may be wrong. */
  std::string warning;
};

/** Names the axes from ReadOptions::axes, the file, the reference's size or the format's convention, else throws. */
AxisMapping
ResolveAxes(const StoredImage & stored, const ReadContext & context);
} // namespace itk::segtree

#endif

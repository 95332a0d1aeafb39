// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDenseSift_h
#define segtreeDenseSift_h

#include "segtreePlanes.h"

namespace itk::segtree
{
/** Returns the visual word of each pixel of a 2D image, for patch sizes of 8 and 18 pixels. SIFT descriptors are
 * computed every 8 pixels and quantised to 30 k-means centres of the same image; a pixel takes the nearest one's word.
 *
 * D. Lowe, "Distinctive Image Features from Scale-Invariant Keypoints", IJCV 2004. */
std::array<Buffer<uint8_t>, 2>
ComputeSiftWords(const Plane & values, const Grid & grid);
} // namespace itk::segtree

#endif

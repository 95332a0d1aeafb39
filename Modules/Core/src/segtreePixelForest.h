// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePixelForest_h
#define segtreePixelForest_h

#include "segtreeBuffer.h"
#include "segtreeExecution.h"

namespace itk::segtree
{
/** The parent of a pixel that belongs to no tree. */
constexpr uint32_t OutsideForest = uint32_t{ 1 } << 31;

/** Replaces the parent of each pixel (a root is its own parent) by the label of its tree: 1 to n in the raster order of
 * first pixels, and 0 for OutsideForest. Returns n. */
uint32_t
LabelPixelForest(Buffer<uint32_t> & parents, const Execution & execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBlockComponents_h
#define segtreeBlockComponents_h

#include "segtreeBlockJob.h"

/** A component is a connected component of a superpixel within the core of one block. */
namespace itk::segtree
{
/** Returns the components of `regions`, which cover the padded block, and stores their labels on the core's faces. */
Superpixels
SplitIntoComponents(const BlockJob & job, size_t block, const Superpixels & regions, const Execution & execution);

/** Once all blocks are split, joins their components into superpixels, numbered in raster order. Returns the
 * superpixel count. */
uint32_t
JoinComponents(const BlockJob & job);

/** After JoinComponents, maps each component label of `block` to its superpixel label. 0 maps to 0. */
Buffer<uint32_t>
GetComponentSuperpixels(const BlockJob & job, size_t block);

/** Returns GetComponentSuperpixels, followed by the superpixel label of each pixel on the adjacent face of the
 * previous block along each axis. */
Buffer<uint32_t>
GetComponentAndNeighborSuperpixels(const BlockJob & job, size_t block);
} // namespace itk::segtree

#endif

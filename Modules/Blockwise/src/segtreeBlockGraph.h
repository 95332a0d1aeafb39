// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBlockGraph_h
#define segtreeBlockGraph_h

#include "segtreeBlockJob.h"

namespace itk::segtree
{
/** Runs the recipe on one block and stores the graph of its components. Returns the component labels of the core.
 * The nodes are indices into GetComponentAndNeighborSuperpixels. The statistics cover the core's pixels and their
 * faces with the previous pixels, so those of all blocks sum to the volume's. */
Buffer<uint32_t>
ReduceBlock(const BlockJob & job, size_t block, const Inputs & inputs, const Execution & execution);

} // namespace itk::segtree

#endif

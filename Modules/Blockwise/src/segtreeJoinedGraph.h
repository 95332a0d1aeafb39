// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeJoinedGraph_h
#define segtreeJoinedGraph_h

#include "segtreeBlockJob.h"

namespace itk::segtree
{
/** After JoinComponents, sums the graphs of all blocks. The result equals BuildGraph on the whole volume, except
 * that its superpixels have no label image. */
Graph
JoinGraphs(const BlockJob & job, uint32_t superpixelCount, const Execution & execution);
} // namespace itk::segtree

#endif

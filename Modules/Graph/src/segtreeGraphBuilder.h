// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGraphBuilder_h
#define segtreeGraphBuilder_h

#include "segtreeBoundaryMap.h"
#include "segtreeChannels.h"
#include "segtreeGraph.h"

namespace itk::segtree
{
/** Accumulates the statistics of each superpixel, and of each pair of superpixels that share a face. See GraphLayout
 * for `channelsOnEdges`. */
Graph
BuildGraph(std::shared_ptr<const Superpixels> superpixels,
           const Channels &                   channels,
           const BoundaryMap &                boundaries,
           bool                               channelsOnEdges,
           const Execution &                  execution);
} // namespace itk::segtree

#endif

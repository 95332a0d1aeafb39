// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSlab_h
#define segtreeSlab_h

#include "segtreeFaces.h"
#include "segtreeGraphBuilder.h"

namespace itk::segtree
{
/** The inputs of BuildGraph. */
struct GraphSource
{
  Grid                grid;
  const uint32_t *    labels;
  const Channels &    channels;
  const BoundaryMap & boundaries;
  GraphLayout         layout;
  bool                isMasked;
};

/** The rows of one task, and the regions whose first pixel is in them. The task owns those regions: no other task
 * writes their statistics. */
struct Slab
{
  size_t   beginRow{};
  size_t   endRow{};
  uint32_t beginRegion{};
  uint32_t endRegion{};
  bool     isMasked{};
};

/** Converts `strength` in [0, 1] to fixed point. */
inline uint32_t
QuantizeStrength(float strength)
{
  return static_cast<uint32_t>(static_cast<int32_t>(strength * (UnitValue + 0.5F)));
}

/** Fills the graph's regionSums and histograms. */
void
SumRegions(const GraphSource & source, const std::vector<Slab> & slabs, Graph & graph, const Execution & execution);

/** Fills the graph's edges and edgeSums. */
void
SumEdges(const GraphSource & source, const std::vector<Slab> & slabs, Graph & graph, const Execution & execution);
} // namespace itk::segtree

#endif

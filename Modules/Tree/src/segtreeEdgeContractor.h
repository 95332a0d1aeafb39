// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeEdgeContractor_h
#define segtreeEdgeContractor_h

#include "segtreeEdgeIndex.h"

namespace itk::segtree
{
/** Updates the edges of a graph after a batch of merges, in place and in parallel.
 *
 * Parallel edges are summed into the first of them, and the order of the others is preserved, so the result does not
 * depend on the thread count. It is fastest if a merged region has the lowest index of its constituents. */
class EdgeContractor
{
public:
  /** An edge whose ends have merged into `region`. */
  struct InnerEdge
  {
    uint32_t region;
    uint64_t contact;
    uint64_t strength;
  };

  /** Maps region r to parents[r]. `hasMerged` is nonzero for the parents that absorbed other regions. Each edge that
   * becomes a self-loop is passed to `visitInnerEdge` and removed. */
  void
  Contract(Graph &                                        graph,
           const uint32_t *                               parents,
           const uint8_t *                                hasMerged,
           const std::function<void(const InnerEdge &)> & visitInnerEdge,
           const Execution &                              execution);

private:
  /** The contiguous range of edges of one task. */
  struct Chunk
  {
    size_t            begin{};
    uint32_t          count{};
    uint32_t          maximumRegion{};
    EdgeIndex         index;
    Buffer<InnerEdge> innerEdges;

    void
    Contract(Graph & graph, const uint32_t * parents, const uint8_t * hasMerged);
  };

  void
  CombineWithEarlierChunks(Graph & graph, const uint8_t * hasMerged, size_t chunkIndex);

  /** Retained between calls to reuse their allocations. */
  std::vector<Chunk> m_Chunks;
};
} // namespace itk::segtree

#endif

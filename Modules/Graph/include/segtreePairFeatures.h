// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePairFeatures_h
#define segtreePairFeatures_h

#include "segtreeGraph.h"

namespace itk::segtree
{
/** Symmetric features of two adjacent regions. docs/models.md defines each.
 *
 * The pooled features apply to any dimension and channel layout. `perChannel` adds four features for each channel and
 * four of boundary strength; they tie a model to its channels, and require a graph with channelsOnEdges. If the graph
 * has visualSums, further features compare those. */
class PairFeatures
{
public:
  /** Returns the names in order, with per-channel features for `channelCount` channels. The first is the constant 1. */
  static std::vector<std::string>
  GetNames(unsigned int channelCount, bool hasVisual);

  /** Returns the feature names for `graph`: those of the ISCRA paper if graph.layout.iscra is set. */
  static std::vector<std::string>
  GetNames(const Graph & graph, bool perChannel);

  /** Returns the index of each of `names` in GetNames(graph, perChannel), or all indices if `names` is empty. Throws if
   * the graph lacks one. */
  static std::vector<size_t>
  FindColumns(const Graph & graph, bool perChannel, const std::vector<std::string> & names);

  /** `graph` must outlive this object. After merging regions, call MergePerimeters and UpdateDescriptor. */
  PairFeatures(const Graph & graph, bool perChannel, const Execution & execution);

  size_t
  GetCount() const
  {
    return m_Count;
  }
  bool
  IsPerChannel() const
  {
    return m_PerChannel;
  }

  void
  MergePerimeters(uint32_t kept, uint32_t removed)
  {
    m_Perimeters.Add(kept, m_Perimeters[removed]);
  }

  /** Subtracts the sums of an edge that is now inside `region` from its perimeter. */
  void
  RemoveFromPerimeter(uint32_t region, uint64_t contact, uint64_t strength)
  {
    m_Perimeters[region][EdgeSum::Contact] -= 2 * contact;
    m_Perimeters[region][EdgeSum::Strength] -= 2 * strength;
  }

  /** Recomputes the terms of the features that depend on `region` alone. */
  void
  UpdateDescriptor(uint32_t region);

  /** Writes a row of GetCount() features for each of `edges`. */
  void
  ComputeRows(const std::vector<uint32_t> & edges, float * rows) const;

  /** Writes the weighted sum of the features of edges[i] to scores[i]. */
  void
  ComputeScores(const uint32_t * edges, size_t count, const std::vector<float> & weights, float * scores) const;

private:
  /** Writes feature f of edges[i] to features[f * pairs::BatchSize + i]. */
  void
  ComputeBatch(const uint32_t * edges, size_t count, float * features) const;

  const Graph & m_Graph;
  Grid          m_Grid;
  bool          m_PerChannel;
  size_t        m_Count;
  /** For each region, the contact and strength summed over all its edges. */
  Table<uint64_t> m_Perimeters;
  Table<float>    m_Descriptors;
  Table<float>    m_VisualMeans;
};
} // namespace itk::segtree

#endif

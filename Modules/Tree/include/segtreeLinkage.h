// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeLinkage_h
#define segtreeLinkage_h

#include "segtreeGraph.h"
#include "segtreeTree.h"

namespace itk
{
/** \class LinkageMergeFilterEnums
 * \brief The enumerations of LinkageMergeFilter.
 * \ingroup SegmentationTrees
 */
class LinkageMergeFilterEnums
{
public:
  /** The strength of the boundary between two merged regions. */
  enum class Linkage : uint8_t
  {
    /** The mean over all its faces, weighted by area. */
    MeanBoundary,
    /** The minimum, over the superpixel pairs along it, of their mean strength. */
    Single
  };
};

std::ostream &
operator<<(std::ostream & out, LinkageMergeFilterEnums::Linkage value);

namespace segtree
{
using Linkage = LinkageMergeFilterEnums::Linkage;

/** Contracts the weakest edge until no edge remains. The level of a merge is the strength of its edge. */
Tree
MergeByLinkage(const Graph & graph, Linkage linkage, const Execution & execution);

/** The same with edgeWeights[i] as the strength of edge i. Throws unless there is one in [0, 1] for each edge. */
Tree
MergeByLinkage(const Graph &               graph,
               const std::vector<double> & edgeWeights,
               Linkage                     linkage,
               const Execution &           execution);

/** Merges a gPb graph by mean boundary. Levels are mapped to probabilities by the sigmoid released with gPb. */
Tree
ComputeUltrametricContourTree(const Graph & graph, const Execution & execution);
} // namespace segtree
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkRegionGraph_h
#define itkRegionGraph_h

#include "itkRegionData.h"
#include "segtreePairFeatures.h"

namespace itk
{
/** \class RegionGraph
 * \brief The region adjacency graph of superpixels, with statistics of nodes and edges that merge exactly.
 *
 * An edge connects two superpixels that share a face.
 *
 * \sa SuperpixelGraphFilter
 *
 * \ingroup SegmentationTrees
 */
template <unsigned int VDimension>
class ITK_TEMPLATE_EXPORT RegionGraph : public RegionData<segtree::Graph, VDimension>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(RegionGraph);

  using Self = RegionGraph;
  using Superclass = RegionData<segtree::Graph, VDimension>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(RegionGraph);

  SizeValueType
  GetNumberOfEdges() const
  {
    return this->GetContent().edges.size();
  }

  /** Returns the two nodes of each edge, the smaller first, as a flat array. */
  std::vector<uint32_t>
  GetEdges() const
  {
    return this->GetContent().ListEdgeNodes();
  }

  /** Returns the contact area of each edge in physical units: an area in 3D, a length in 2D. */
  std::vector<double>
  GetContactAreas() const
  {
    return this->GetContent().EvaluateEdges(&segtree::Graph::GetContactArea);
  }

  /** Returns the boundary strength of each edge, in [0, 1]: the mean over its faces, weighted by area. */
  std::vector<double>
  GetBoundaryStrengths() const
  {
    return this->GetContent().EvaluateEdges(&segtree::Graph::GetMeanStrength);
  }

  /** Returns the pixel count of each node. */
  std::vector<uint32_t>
  GetRegionSizes() const
  {
    return this->GetContent().ListRegionSizes();
  }

  /** Returns the names of the cascade's features, including per-channel ones if the graph has channels on its edges. */
  std::vector<std::string>
  GetEdgeFeatureNames() const
  {
    const segtree::Graph & graph = this->GetContent();
    return segtree::PairFeatures::GetNames(graph, graph.layout.channelsOnEdges);
  }

  /** Returns a row-major matrix with one row for each edge and one column for each of GetEdgeFeatureNames(). */
  std::vector<float>
  ComputeEdgeFeatures() const
  {
    return segtree::ComputeAllEdgeFeatures(this->GetContent());
  }

protected:
  RegionGraph() = default;
  ~RegionGraph() override = default;
};
} // namespace itk

#endif

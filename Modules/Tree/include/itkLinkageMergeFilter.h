// SPDX-License-Identifier: Apache-2.0
#ifndef itkLinkageMergeFilter_h
#define itkLinkageMergeFilter_h

#include "itkRegionGraph.h"
#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"
#include "segtreeLinkage.h"

namespace itk
{
/** \class LinkageMergeFilter
 * \brief Builds a segmentation tree by repeatedly merging the two regions with the weakest boundary.
 *
 * The level of a merge is the strength of its boundary. No training is required.
 *
 * \ingroup SegmentationTrees
 */
template <typename TRegionGraph>
class ITK_TEMPLATE_EXPORT LinkageMergeFilter
  : public WholeImageFilter<TRegionGraph, SegmentationTree<TRegionGraph::ImageDimension>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(LinkageMergeFilter);

  using Self = LinkageMergeFilter;
  using Superclass = WholeImageFilter<TRegionGraph, SegmentationTree<TRegionGraph::ImageDimension>>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(LinkageMergeFilter);

  using LinkageEnum = LinkageMergeFilterEnums::Linkage;

  /** How the boundary strength between merged regions is computed. The default is MeanBoundary. */
  itkSetEnumMacro(Linkage, LinkageEnum);
  itkGetEnumMacro(Linkage, LinkageEnum);

  /** Optional: a boundary strength in [0, 1] for each edge, in the order of RegionGraph::GetEdges, such as a
   * classifier's probability of a boundary. It overrides the graph's strengths. Empty by default. */
  void
  SetEdgeWeights(const std::vector<double> & weights)
  {
    if (m_EdgeWeights != weights)
    {
      m_EdgeWeights = weights;
      this->Modified();
    }
  }
  const std::vector<double> &
  GetEdgeWeights() const
  {
    return m_EdgeWeights;
  }

protected:
  LinkageMergeFilter() = default;
  ~LinkageMergeFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Linkage: " << m_Linkage << '\n';
    os << indent << "EdgeWeights: " << m_EdgeWeights.size() << " values\n";
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Graph &   graph = this->GetInput()->GetContent();
    this->GetOutput()->SetContent(m_EdgeWeights.empty()
                                    ? segtree::MergeByLinkage(graph, m_Linkage, execution)
                                    : segtree::MergeByLinkage(graph, m_EdgeWeights, m_Linkage, execution));
  }

private:
  LinkageEnum         m_Linkage{ LinkageEnum::MeanBoundary };
  std::vector<double> m_EdgeWeights;
};
} // namespace itk

#endif

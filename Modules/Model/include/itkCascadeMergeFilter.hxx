// SPDX-License-Identifier: Apache-2.0
#ifndef itkCascadeMergeFilter_hxx
#define itkCascadeMergeFilter_hxx

#include "segtreeCustomCascade.h"

namespace itk
{
template <typename TRegionGraph>
CascadeMergeFilter<TRegionGraph>::CascadeMergeFilter()
{
  this->AddRequiredInputName("Model");
  Self::SetModel(SegmentationModel::New());
}

template <typename TRegionGraph>
void
CascadeMergeFilter<TRegionGraph>::GenerateData()
{
  const segtree::Execution execution(*this);
  const segtree::Graph &   graph = this->GetInput()->GetContent();
  this->GetOutput()->SetContent(
    m_Scorer != nullptr ? segtree::MergeByScorer(graph, *m_Scorer, m_NumberOfStages, execution)
                        : segtree::GraphToTree(graph, this->GetModel()->GetContent(), m_BoundariesGiven, execution));
}

template <typename TRegionGraph>
ModifiedTimeType
CascadeMergeFilter<TRegionGraph>::GetMTime() const
{
  return std::max(Superclass::GetMTime(), m_Scorer != nullptr ? m_Scorer->GetMTime() : 0);
}

template <typename TRegionGraph>
void
CascadeMergeFilter<TRegionGraph>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "BoundariesGiven: " << m_BoundariesGiven << '\n';
  itkPrintSelfObjectMacro(Scorer);
  os << indent << "NumberOfStages: " << m_NumberOfStages << '\n';
}
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkHierarchicalSegmentationImageFilter_hxx
#define itkHierarchicalSegmentationImageFilter_hxx

#include "itkProgressAccumulator.h"
#include "itkSegmentationTreeCutImageFilter.h"
#include "itkSegmentationTreeObjectImageFilter.h"

namespace itk
{
template <typename TInputImage, typename TOutputImage>
HierarchicalSegmentationImageFilter<TInputImage, TOutputImage>::HierarchicalSegmentationImageFilter()
{
  this->ProcessObject::SetOutput("Tree", TreeType::New());
}

template <typename TInputImage, typename TOutputImage>
DataObject::Pointer
HierarchicalSegmentationImageFilter<TInputImage, TOutputImage>::MakeOutput(
  const ProcessObject::DataObjectIdentifierType & name)
{
  if (name == "Tree")
  {
    return TreeType::New().GetPointer();
  }
  return Superclass::MakeOutput(name);
}

template <typename TInputImage, typename TOutputImage>
void
HierarchicalSegmentationImageFilter<TInputImage, TOutputImage>::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  m_Cut.Verify();
}

template <typename TInputImage, typename TOutputImage>
void
HierarchicalSegmentationImageFilter<TInputImage, TOutputImage>::GenerateData()
{
  // The internal filter takes the inputs themselves, not grafted copies, so that it runs only if they are
  // modified.
  m_TreeFilter->SetInput(this->GetInput());
  m_TreeFilter->SetModel(this->GetModel());
  m_TreeFilter->SetMaskImage(this->GetMaskImage());
  m_TreeFilter->SetBoundaryImage(this->GetBoundaryImage());
  m_TreeFilter->SetAffinityImage(this->GetAffinityImage());
  m_TreeFilter->SetAffinityConvention(this->GetAffinityConvention());
  m_TreeFilter->SetProbabilityImage(this->GetProbabilityImage());
  m_TreeFilter->SetSeedImage(this->GetSeedImage());
  m_TreeFilter->SetSuperpixelImage(this->GetSuperpixelImage());
  for (unsigned int index = 0; index < this->GetNumberOfFeatureImages(); ++index)
  {
    m_TreeFilter->SetFeatureImage(index, this->GetFeatureImage(index));
  }
  m_TreeFilter->SetHierarchy(this->GetHierarchy());
  m_TreeFilter->SetComputeMarginals(this->GetComputeMarginals());
  m_TreeFilter->SetWindow(this->GetWindow());
  m_TreeFilter->SetComponents(this->GetComponents());
  m_TreeFilter->RequireClasses(m_Objects);

  if (m_Objects)
  {
    const auto objectFilter = SegmentationTreeObjectImageFilter<TreeType, TOutputImage>::New();
    if (m_MinimumObjectSize)
    {
      objectFilter->SetMinimumObjectSize(*m_MinimumObjectSize);
    }
    this->RunCutFilter(objectFilter.GetPointer());
  }
  else
  {
    this->RunCutFilter(SegmentationTreeCutImageFilter<TreeType, TOutputImage>::New().GetPointer());
  }
}

template <typename TInputImage, typename TOutputImage>
template <typename TCutFilter>
void
HierarchicalSegmentationImageFilter<TInputImage, TOutputImage>::RunCutFilter(TCutFilter * cutFilter)
{
  cutFilter->SetInput(m_TreeFilter->GetOutput());
  cutFilter->SetCut(m_Cut);

  const auto progress = ProgressAccumulator::New();
  progress->SetMiniPipelineFilter(this);
  progress->RegisterInternalFilter(m_TreeFilter, 0.95F);
  progress->RegisterInternalFilter(cutFilter, 0.05F);
  for (ProcessObject * const filter : std::array<ProcessObject *, 2>{ m_TreeFilter, cutFilter })
  {
    filter->SetNumberOfWorkUnits(this->GetNumberOfWorkUnits());
    filter->GetMultiThreader()->SetMaximumNumberOfThreads(this->GetMultiThreader()->GetMaximumNumberOfThreads());
  }

  cutFilter->GraftOutput(this->GetOutput());
  cutFilter->UpdateLargestPossibleRegion();
  this->GraftOutput(cutFilter->GetOutput());
  this->GetTree()->Graft(m_TreeFilter->GetOutput());
}

template <typename TInputImage, typename TOutputImage>
void
HierarchicalSegmentationImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Cut: " << m_Cut << '\n';
  os << indent << "Objects: " << m_Objects << '\n';
  os << indent << "MinimumObjectSize: " << (m_MinimumObjectSize ? std::to_string(*m_MinimumObjectSize) : "none")
     << '\n';
}
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#include "itkHierarchyMeasuresFilter.h"

#include "segtreeCut.h"
#include "segtreeFormat.h"
#include "segtreeHierarchyScores.h"

namespace itk
{
HierarchyMeasuresFilter::HierarchyMeasuresFilter()
{
  this->SetNthOutput(0, Self::MakeOutput(0));
}

DataObject::Pointer
HierarchyMeasuresFilter::MakeOutput(DataObjectPointerArraySizeType /*index*/)
{
  return SegmentationMeasures::New().GetPointer();
}

SegmentationMeasures *
HierarchyMeasuresFilter::GetOutput()
{
  return static_cast<SegmentationMeasures *>(this->GetPrimaryOutput());
}

double
HierarchyMeasuresFilter::GetMeasure(const std::string & key) const
{
  return static_cast<const SegmentationMeasures *>(this->GetPrimaryOutput())->GetMeasure(key);
}

void
HierarchyMeasuresFilter::AddCut(unsigned int numberOfRegions)
{
  segtree::Cut{ segtree::Cut::By::Regions, static_cast<double>(numberOfRegions) }.Verify();
  m_Cuts.push_back(numberOfRegions);
  this->Modified();
}

void
HierarchyMeasuresFilter::VerifyPreconditions() const
{
  Superclass::VerifyPreconditions();
  segtree::VerifyTolerance(m_Tolerance);
}

void
HierarchyMeasuresFilter::GenerateData()
{
  const segtree::ScoringOptions    options{ m_MeasureBoundaries, m_Tolerance, m_Cuts, m_NumberOfSamples };
  std::vector<segtree::CaseScores> cases(this->GetNumberOfCases());
  segtree::Execution(*this).ForEachNested(cases.size(), [&](size_t index, const segtree::Execution & execution) {
    const std::string     suffix = this->GetCaseSuffix(index);
    const segtree::Truths truths = this->GetTruths(suffix, execution);
    const auto            scoreTree = [&](const segtree::Tree & tree) {
      truths.Verify(tree.superpixels->geometry, GetInputName("input", suffix));
      cases[index] = segtree::ScoreHierarchy(tree, truths, options, execution.WithProgressRange(0.1, 1));
    };
    if (const segtree::Tree * const tree = this->GetRoleTree("input", suffix))
    {
      scoreTree(*tree);
    }
    else
    {
      scoreTree(segtree::ImportHierarchy(this->GetRoleView("input", suffix, segtree::PixelMeaning::Partition),
                                         truths,
                                         execution.WithProgressRange(0, 0.1)));
    }
  });
  this->GetOutput()->SetContent(segtree::SummarizeHierarchies(cases, options));
}

void
HierarchyMeasuresFilter::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "MeasureBoundaries: " << m_MeasureBoundaries << '\n';
  os << indent << "Tolerance: " << (m_Tolerance ? segtree::Format("{:g}", *m_Tolerance) : "default") << '\n';
  os << indent << "NumberOfSamples: " << m_NumberOfSamples << '\n';
  os << indent << "NumberOfCuts: " << m_Cuts.size() << '\n';
}
} // namespace itk

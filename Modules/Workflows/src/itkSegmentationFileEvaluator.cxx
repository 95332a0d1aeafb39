// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationFileEvaluator.h"

#include "segtreeFileEvaluation.h"

namespace itk
{
void
SegmentationFileEvaluator::AddLabelFileName(const std::string & fileName)
{
  m_LabelFileNames.emplace_back(fileName);
  this->Modified();
}

void
SegmentationFileEvaluator::AddTruthFileName(const std::string & fileName)
{
  m_TruthFileNames.emplace_back(fileName);
  this->Modified();
}

void
SegmentationFileEvaluator::GenerateData()
{
  segtree::EvaluationSettings settings;
  this->FillSettings(settings);
  settings.labels = m_LabelFileNames;
  settings.truths = m_TruthFileNames;
  settings.mask = m_MaskFileName;
  settings.asSamples = m_MeasureSamples;
  this->GetOutput()->SetContent(segtree::EvaluateFiles(settings, segtree::Execution(*this)));
}

void
SegmentationFileEvaluator::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "MaskFileName: " << m_MaskFileName << '\n';
  os << indent << "MeasureSamples: " << m_MeasureSamples << '\n';
}
} // namespace itk

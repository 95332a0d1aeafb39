// SPDX-License-Identifier: Apache-2.0
#include "itkFileMeasuresProcessObject.h"

#include "segtreeFileEvaluation.h"

namespace itk
{
void
FileMeasuresProcessObject::FillSettings(segtree::ScoringSettings & settings) const
{
  settings.ignore = m_IgnoreLabel;
  settings.scoring.boundaries = m_MeasureBoundaries;
  settings.scoring.tolerance = m_Tolerance;
  settings.classes = m_MeasureClasses;
  settings.objects = m_MeasureObjects;
  settings.readOptions = this->GetReadOptions();
}

void
FileMeasuresProcessObject::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "MeasureClasses: " << m_MeasureClasses << '\n';
  os << indent << "MeasureObjects: " << m_MeasureObjects << '\n';
  os << indent << "MeasureBoundaries: " << m_MeasureBoundaries << '\n';
}
} // namespace itk

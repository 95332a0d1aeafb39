// SPDX-License-Identifier: Apache-2.0
#include "itkFileProcessObject.h"

namespace itk
{
void
FileProcessObject::SetSpacing(double x, double y, double z)
{
  const std::vector<double> spacing = z == 0 ? std::vector{ x, y } : std::vector{ x, y, z };
  if (std::exchange(m_Spacing, spacing) != spacing)
  {
    this->Modified();
  }
}

void
FileProcessObject::AddSegment(const std::string & name)
{
  m_Segments.push_back(name);
  this->Modified();
}

segtree::ReadOptions
FileProcessObject::GetReadOptions() const
{
  return { m_Axes, m_Spacing, m_Resample, m_IgnoreGeometry, m_Segments, m_ResolveOverlaps, m_TruthFiles };
}

void
FileProcessObject::Update()
{
  this->GetReadOptions().Verify();
  this->SetAbortGenerateData(false);
  this->InvokeEvent(StartEvent());
  this->GenerateData();
  this->UpdateProgress(1);
  this->InvokeEvent(EndEvent());
}

void
FileProcessObject::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Axes: " << m_Axes << '\n';
  os << indent << "Resample: " << m_Resample << '\n';
  os << indent << "IgnoreGeometry: " << m_IgnoreGeometry << '\n';
  os << indent << "ResolveOverlaps: " << m_ResolveOverlaps << '\n';
  os << indent << "TruthFiles: " << m_TruthFiles << '\n';
}
} // namespace itk

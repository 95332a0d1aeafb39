// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationFileInspector.h"

#include "segtreeInspection.h"

namespace itk
{
void
SegmentationFileInspector::GenerateData()
{
  m_Json = segtree::InspectFile(m_FileName, this->GetReadOptions());
}

void
SegmentationFileInspector::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << m_FileName << '\n';
}
} // namespace itk

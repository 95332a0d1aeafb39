// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationImageWriter.h"

#include "segtreeImageAdapters.h"
#include "segtreeImageWriter.h"
#include "segtreeOutputs.h"
#include "segtreeReferenceImage.h"

namespace itk
{
void
SegmentationImageWriter::SetClassName(unsigned int label, const std::string & name)
{
  if (std::exchange(m_ClassNames[label], name) != name)
  {
    this->Modified();
  }
}

void
SegmentationImageWriter::GenerateData()
{
  using namespace segtree;
  if (m_LabelImage == nullptr || m_FileName.empty())
  {
    ThrowError("the SegmentationImageWriter needs a label image and a file name");
  }
  const_cast<DataObject *>(m_LabelImage.GetPointer())->Update();
  const ReferenceImage reference(m_ReferenceImage, m_ReferenceFileName, this->GetReadOptions());
  RequireSeparateFiles(reference.files, { m_FileName });

  ImageView labels = MakeDynamicView(m_LabelImage, "the label image");
  if (reference.grid)
  {
    const Geometry grid = reference.grid->overriddenGeometry.value_or(reference.grid->geometry);
    labels.geometry.located = labels.geometry.HasPlacement();
    labels = AlignLosslessly(labels, grid, PixelMeaning::Labels);
    RequireSameGrid(grid, reference.grid->name, labels.geometry, labels.name);
    labels.geometry = grid;
  }
  SegmentNames names = m_ClassNames;
  names.merge(ParseSegmentNames(m_LabelImage->GetMetaDataDictionary()));
  const StagedFile file(m_FileName);
  WriteLabelImage(labels, names, file, m_ReferenceFileName);
  file.Commit();
}

void
SegmentationImageWriter::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << m_FileName << '\n';
  os << indent << "ReferenceFileName: " << m_ReferenceFileName << '\n';
}
} // namespace itk

// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationPreviewWriter.h"

#include "segtreeImageAdapters.h"
#include "segtreeImageFormats.h"
#include "segtreeImageWriter.h"
#include "segtreePreview.h"

namespace itk
{
void
SegmentationPreviewWriter::GenerateData()
{
  using namespace segtree;
  if (m_Image == nullptr || m_LabelImage == nullptr || m_FileName.empty())
  {
    ThrowError("the SegmentationPreviewWriter needs an image, a label image and a file name");
  }
  RequirePng(m_FileName);
  for (const DataObject * const input : { m_Image.GetPointer(), m_LabelImage.GetPointer() })
  {
    const_cast<DataObject *>(input)->Update();
  }
  const ImageView  image = MakeDynamicView(m_Image, "the image");
  const StagedFile file(m_FileName);
  WriteImage(DrawPreview(
               image, std::nullopt, GetAlignedView(m_LabelImage, "the label image", m_Image, PixelMeaning::Labels), {}),
             file);
  file.Commit();
}

void
SegmentationPreviewWriter::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << m_FileName << '\n';
}
} // namespace itk

// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationPreviewWriter_h
#define itkSegmentationPreviewWriter_h

#include "itkFileProcessObject.h"

namespace itk
{
/** \class SegmentationPreviewWriter
 * \brief Draws labels over their image as a PNG file. A volume is shown as its three middle slices.
 *
 * \ingroup SegmentationTrees
 */
class SegmentationPreviewWriter : public FileProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationPreviewWriter);

  using Self = SegmentationPreviewWriter;
  using Superclass = FileProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationPreviewWriter);

  /** The output file. It must have the extension .png. */
  itkSetStringMacro(FileName);
  itkGetStringMacro(FileName);

  /** The background image: 2D or 3D, of any pixel type. */
  itkSetConstObjectMacro(Image, DataObject);
  itkGetConstObjectMacro(Image, DataObject);

  /** The labels, on the grid of the image. Label 0 is not tinted. */
  itkSetConstObjectMacro(LabelImage, DataObject);
  itkGetConstObjectMacro(LabelImage, DataObject);

protected:
  SegmentationPreviewWriter() = default;
  ~SegmentationPreviewWriter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  std::string              m_FileName;
  DataObject::ConstPointer m_Image;
  DataObject::ConstPointer m_LabelImage;
};
} // namespace itk

#endif

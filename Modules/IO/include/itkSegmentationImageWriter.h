// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationImageWriter_h
#define itkSegmentationImageWriter_h

#include "itkFileProcessObject.h"
#include "segtreeSlicerSegments.h"

namespace itk
{
/** \class SegmentationImageWriter
 * \brief Writes labels as the segtree command does: atomically, with the geometry of a reference image.
 *
 * The pixel type is the narrowest of 8, 16 and 32 bits that holds the labels.
 *
 * \ingroup SegmentationTrees
 */
class SegmentationImageWriter : public FileProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationImageWriter);

  using Self = SegmentationImageWriter;
  using Superclass = FileProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationImageWriter);

  /** Its extension selects the format. ".dcm" is DICOM SEG, and needs a DICOM reference file. */
  itkSetStringMacro(FileName);
  itkGetStringMacro(FileName);

  /** 2D or 3D, of any pixel type. Class names in its meta data are written too. */
  itkSetConstObjectMacro(LabelImage, DataObject);
  itkGetConstObjectMacro(LabelImage, DataObject);

  /** Optional image whose geometry, transforms, codes and units are written. */
  itkSetConstObjectMacro(ReferenceImage, DataObject);
  itkGetConstObjectMacro(ReferenceImage, DataObject);

  /** The file of the reference image, in addition to or instead of ReferenceImage. */
  itkSetStringMacro(ReferenceFileName);
  itkGetStringMacro(ReferenceFileName);

  /** Overrides the name of `label` in the meta data. */
  void
  SetClassName(unsigned int label, const std::string & name);

protected:
  SegmentationImageWriter() = default;
  ~SegmentationImageWriter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  std::string              m_FileName;
  DataObject::ConstPointer m_LabelImage;
  DataObject::ConstPointer m_ReferenceImage;
  std::string              m_ReferenceFileName;
  segtree::SegmentNames    m_ClassNames;
};
} // namespace itk

#endif

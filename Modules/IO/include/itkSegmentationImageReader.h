// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationImageReader_h
#define itkSegmentationImageReader_h

#include "itkFileProcessObject.h"
#include "segtreeImageView.h"
#include "segtreeSlicerSegments.h"

namespace itk
{
/** \class SegmentationImageReader
 * \brief Reads an image, a mask or labels as the segtree command does, in the file's own dimension and pixel type.
 *
 * The meta data of the image holds its class names, in 3D Slicer's fields, and what SegmentationImageWriter needs to
 * write labels like it.
 *
 * \ingroup SegmentationTrees
 */
class SegmentationImageReader : public FileProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationImageReader);

  using Self = SegmentationImageReader;
  using Superclass = FileProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationImageReader);

  /** A file, a directory of DICOM files, slices or class masks, DIRECTORY/series-N, or FILE.h5/DATASET. */
  itkSetStringMacro(FileName);
  itkGetStringMacro(FileName);

  /** "image", the default; "labels" for a truth or seeds; "mask", "channel", "boundaries", "affinities",
   * "probabilities" or "superpixels". */
  itkSetStringMacro(Role);
  itkGetStringMacro(Role);

  /** Optional image whose grid the file is aligned to. Classes with the same name take its labels. */
  itkSetConstObjectMacro(ReferenceImage, DataObject);
  itkGetConstObjectMacro(ReferenceImage, DataObject);

  /** The file of the reference image, in addition to or instead of ReferenceImage. */
  itkSetStringMacro(ReferenceFileName);
  itkGetStringMacro(ReferenceFileName);

  /** This and the next three methods describe the image, and throw before Update(). */
  unsigned int
  GetImageDimension() const;
  unsigned int
  GetNumberOfComponents() const;
  bool
  IsColor() const;
  /** Returns the NumPy name, such as "uint8". */
  std::string
  GetComponentTypeName() const;

  /** Allocates and fills an Image or VectorImage of that dimension. Throws if a value does not fit its pixel type. */
  void
  CopyTo(DataObject * image) const;

  /** Returns the class names in the meta data of `image`, as a JSON object keyed by label. */
  static std::string
  FormatClassNames(const DataObject * image);

#ifndef ITK_WRAPPING_PARSER
  template <typename TImage>
  typename TImage::Pointer
  GetImage() const
  {
    auto image = TImage::New();
    this->CopyTo(image);
    return image;
  }

  /** Returns the class names by label. */
  const segtree::SegmentNames &
  GetClassNames() const
  {
    return m_ClassNames;
  }
#endif

protected:
  SegmentationImageReader() = default;
  ~SegmentationImageReader() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  const segtree::ImageView &
  GetView() const;

  std::string              m_FileName;
  std::string              m_Role{ "image" };
  DataObject::ConstPointer m_ReferenceImage;
  std::string              m_ReferenceFileName;
  segtree::ImageView       m_View;
  segtree::SegmentNames    m_ClassNames;
};
} // namespace itk

#endif

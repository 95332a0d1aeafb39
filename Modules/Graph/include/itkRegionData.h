// SPDX-License-Identifier: Apache-2.0
#ifndef itkRegionData_h
#define itkRegionData_h

#include "segtreeImageAdapters.h"

namespace itk
{
/** \class RegionData
 * \brief Base class for data objects that describe the regions of an image.
 *
 * Like LabelMap, it has the geometry of an image but no pixel buffer. The content is immutable, so Graft shares it.
 *
 * \ingroup SegmentationTrees
 */
template <typename TContent, unsigned int VDimension>
class ITK_TEMPLATE_EXPORT RegionData : public ImageBase<VDimension>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(RegionData);

  using Self = RegionData;
  using Superclass = ImageBase<VDimension>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(RegionData);

  /** The type of a superpixel's label. */
  using PixelType = uint32_t;
  using SuperpixelImageType = Image<PixelType, VDimension>;

  SizeValueType
  GetNumberOfSuperpixels() const
  {
    return this->GetContent().superpixels->count;
  }

  /** Returns a copy of the superpixel labels: 0 outside the mask, else 1 to n. Superpixel i is node i - 1. */
  typename SuperpixelImageType::Pointer
  CreateSuperpixelImage() const;

  /** Returns the user-supplied label of each node, if any. Labels of 2^63 or more are in two's complement. */
  std::vector<int64_t>
  GetSourceIds() const
  {
    return this->GetContent().superpixels->sourceIds.GetSignedValues();
  }

  void
  Initialize() override;
  void
  Graft(const DataObject * data) override;
  void
  Graft(const Superclass * data) override
  {
    this->Graft(static_cast<const DataObject *>(data));
  }

#ifndef ITK_WRAPPING_PARSER
  /** Throws if no content is set, or if the size of the largest possible region no longer matches it. */
  const TContent &
  GetContent() const;

  /** Also sets the geometry from `content`. Throws if its dimension is not VDimension. */
  void
  SetContent(TContent content);
#endif

protected:
  RegionData() = default;
  ~RegionData() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  std::shared_ptr<const TContent> m_Content;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkRegionData.hxx"
#endif

#endif

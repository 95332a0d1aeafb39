// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeImageAdapters_h
#define segtreeImageAdapters_h

#include "itkDefaultConvertPixelTraits.h"
#include "itkImage.h"
#include "itkMetaDataDictionary.h"
#include "itkRGBAPixel.h"
#include "itkRGBPixel.h"
#include "segtreeAlignment.h"

namespace itk::segtree
{
/** Metadata keys that Python sets on an image made from an array: it has no physical position; its components are
 * colour; its 64-bit values are signed (ITK's Python package wraps no such image type). */
constexpr const char * UnlocatedKey = "SegmentationTrees_Unlocated";
constexpr const char * ColorKey = "SegmentationTrees_Color";
constexpr const char * SignedKey = "SegmentationTrees_Signed";
/** Keys for Geometry::unit and Geometry::sourceHeader. */
constexpr const char * UnitKey = "SegmentationTrees_Unit";
constexpr const char * SourceHeaderKey = "SegmentationTrees_SourceHeader";

/** Returns the value of `key`, or an empty string if it is absent or not a string. */
std::string
GetMetaDataString(const MetaDataDictionary & dictionary, const std::string & key);

template <unsigned int VDimension>
Geometry
GetImageGeometry(const ImageBase<VDimension> & image)
{
  static_assert(VDimension == 2 || VDimension == 3, "SegmentationTrees works on 2D and 3D images");
  Geometry geometry;
  geometry.dimension = VDimension;
  geometry.located = !image.GetMetaDataDictionary().HasKey(UnlocatedKey);
  geometry.unit = GetMetaDataString(image.GetMetaDataDictionary(), UnitKey);
  geometry.sourceHeader = GetMetaDataString(image.GetMetaDataDictionary(), SourceHeaderKey);
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    geometry.size[axis] = image.GetLargestPossibleRegion().GetSize(axis);
    geometry.index[axis] = image.GetLargestPossibleRegion().GetIndex(axis);
    geometry.spacing[axis] = image.GetSpacing()[axis];
    geometry.origin[axis] = image.GetOrigin()[axis];
    std::copy_n(image.GetDirection()[axis], VDimension, geometry.direction[axis].begin());
  }
  return geometry;
}

/** Sets the largest possible region, the spacing, the origin and the direction. */
template <unsigned int VDimension>
void
SetGeometry(ImageBase<VDimension> & image, const Geometry & geometry)
{
  ImageRegion<VDimension>                       region;
  typename ImageBase<VDimension>::DirectionType direction;
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    region.SetSize(axis, geometry.size[axis]);
    region.SetIndex(axis, geometry.index[axis]);
    std::copy_n(geometry.direction[axis].begin(), VDimension, direction[axis]);
  }
  image.SetLargestPossibleRegion(region);
  image.SetSpacing(geometry.spacing.data());
  image.SetOrigin(geometry.origin.data());
  image.SetDirection(direction);
}

/** The part of MakeView that does not depend on the pixel type. `capacity` is the number of elements in `buffer`. */
template <unsigned int VDimension>
ImageView
MakeBufferView(const ImageBase<VDimension> & image,
               const void *                  buffer,
               size_t                        capacity,
               IOComponentEnum               type,
               bool                          isColor,
               const std::string &           name);

/** Returns a view of an image whose type is known at compile time. `image` must outlive the view. */
template <typename TImage>
ImageView
MakeView(const TImage & image, const std::string & name)
{
  static_assert(TImage::ImageDimension == 2 || TImage::ImageDimension == 3,
                "SegmentationTrees works on 2D and 3D images");
  using PixelType = typename TImage::PixelType;
  using ComponentType = typename DefaultConvertPixelTraits<PixelType>::ComponentType;
  constexpr bool IsColor =
    std::is_same_v<PixelType, RGBPixel<ComponentType>> || std::is_same_v<PixelType, RGBAPixel<ComponentType>>;
  const auto * const container = image.GetPixelContainer();
  return MakeBufferView<TImage::ImageDimension>(image,
                                                image.GetBufferPointer(),
                                                container != nullptr ? container->Size() : 0,
                                                GetComponentEnum<ComponentType>(),
                                                IsColor,
                                                name);
}

/** Returns a view of a 2D or 3D image whose type is detected at run time, or an empty view if `image` is null. Supports
 * Image and VectorImage of any arithmetic type, and Image of RGBPixel, RGBAPixel, Vector or CovariantVector of
 * unsigned char, unsigned short, float or double. */
ImageView
MakeDynamicView(const DataObject * image, const std::string & name);

/** Like MakeDynamicView, followed by AlignLosslessly to the grid of `reference` if that is an ImageBase. */
ImageView
GetAlignedView(const DataObject * image, const std::string & name, const DataObject * reference, PixelMeaning meaning);
} // namespace itk::segtree

#endif

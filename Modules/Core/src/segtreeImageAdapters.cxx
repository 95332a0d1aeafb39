// SPDX-License-Identifier: Apache-2.0
#include "segtreeImageAdapters.h"

#include "itkMetaDataObject.h"
#include "itkVectorImage.h"
#include "segtreeFormat.h"

namespace itk::segtree
{
namespace
{
using ViewFactory = ImageView (*)(const DataObject &, const std::string &);

template <typename TImage>
ImageView
MakeDowncastView(const DataObject & object, const std::string & name)
{
  return MakeView(static_cast<const TImage &>(object), name);
}

/** Sets `factory` if `object` is one of TImages. */
template <typename... TImages>
bool
TryTypes(const DataObject * object, ViewFactory & factory)
{
  ((factory =
      factory == nullptr && dynamic_cast<const TImages *>(object) != nullptr ? MakeDowncastView<TImages> : factory),
   ...);
  return factory != nullptr;
}

template <unsigned int VDimension, typename... TComponents>
bool
TryScalarTypes(const DataObject * object, ViewFactory & factory)
{
  return TryTypes<Image<TComponents, VDimension>..., VectorImage<TComponents, VDimension>...>(object, factory);
}

template <unsigned int VDimension, typename... TComponents>
bool
TryVectorTypes(const DataObject * object, ViewFactory & factory)
{
  return TryTypes<Image<RGBPixel<TComponents>, VDimension>...,
                  Image<RGBAPixel<TComponents>, VDimension>...,
                  Image<Vector<TComponents, 2>, VDimension>...,
                  Image<Vector<TComponents, 3>, VDimension>...,
                  Image<Vector<TComponents, 4>, VDimension>...,
                  Image<CovariantVector<TComponents, VDimension>, VDimension>...>(object, factory);
}

template <unsigned int VDimension>
bool
TryDimension(const DataObject * object, ViewFactory & factory)
{
  return TryScalarTypes<VDimension,
                        unsigned char,
                        char,
                        signed char,
                        unsigned short,
                        short,
                        unsigned int,
                        int,
                        unsigned long,
                        long,
                        unsigned long long,
                        long long,
                        float,
                        double>(object, factory) ||
         TryVectorTypes<VDimension, unsigned char, unsigned short, float, double>(object, factory);
}
} // namespace

template <unsigned int VDimension>
[[gnu::noinline]] ImageView
MakeBufferView(const ImageBase<VDimension> & image,
               const void *                  buffer,
               size_t                        capacity,
               IOComponentEnum               type,
               bool                          isColor,
               const std::string &           name)
{
  const auto & region = image.GetBufferedRegion();
  if (buffer == nullptr || region != image.GetLargestPossibleRegion() || capacity < region.GetNumberOfPixels())
  {
    ThrowError("{} is empty or not fully buffered", name);
  }
  const MetaDataDictionary & dictionary = image.GetMetaDataDictionary();
  const bool                 isMarkedSigned = type == GetComponentEnum<uint64_t>() && dictionary.HasKey(SignedKey);
  return { buffer,
           isMarkedSigned ? GetComponentEnum<int64_t>() : type,
           image.GetNumberOfComponentsPerPixel(),
           isColor || dictionary.HasKey(ColorKey),
           GetImageGeometry(image),
           name,
           nullptr };
}

template ImageView
MakeBufferView(const ImageBase<2> &, const void *, size_t, IOComponentEnum, bool, const std::string &);
template ImageView
MakeBufferView(const ImageBase<3> &, const void *, size_t, IOComponentEnum, bool, const std::string &);

ImageView
MakeDynamicView(const DataObject * image, const std::string & name)
{
  if (image == nullptr)
  {
    ImageView empty;
    empty.name = name;
    return empty;
  }
  ViewFactory factory = nullptr;
  if (!TryDimension<2>(image, factory) && !TryDimension<3>(image, factory))
  {
    ThrowError("{} has an unsupported pixel type; cast it to a scalar Image or a VectorImage", name);
  }
  return factory(*image, name);
}

ImageView
GetAlignedView(const DataObject * image, const std::string & name, const DataObject * reference, PixelMeaning meaning)
{
  ImageView view = MakeDynamicView(image, name);
  if (const auto * const image2D = dynamic_cast<const ImageBase<2> *>(reference))
  {
    return AlignLosslessly(view, GetImageGeometry(*image2D), meaning);
  }
  if (const auto * const image3D = dynamic_cast<const ImageBase<3> *>(reference))
  {
    return AlignLosslessly(view, GetImageGeometry(*image3D), meaning);
  }
  return view;
}

std::string
GetMetaDataString(const MetaDataDictionary & dictionary, const std::string & key)
{
  std::string text;
  ExposeMetaData(dictionary, key, text);
  return text;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationImageReader.h"

#include "itkMetaDataObject.h"
#include "segtreeBuffer.h"
#include "segtreeClassCatalog.h"
#include "segtreeFormat.h"
#include "segtreeImageAdapters.h"
#include "segtreeParameterNames.h"
#include "segtreeRawValues.h"
#include "segtreeReferenceImage.h"

#include <nlohmann/json.hpp>

#include <cmath>
#include <span>

namespace itk
{
namespace
{
using namespace segtree;

Role
ParseRole(const std::string & name)
{
  const std::map<std::string, Role> roles{ { "image", Role::Image },
                                           { "channel", Role::Channel },
                                           { "boundaries", Role::Boundaries },
                                           { "affinities", Role::Affinities },
                                           { "probabilities", Role::Probabilities },
                                           { "superpixels", Role::Superpixels },
                                           { "labels", Role::Labels },
                                           { "mask", Role::Mask } };
  if (!roles.contains(name))
  {
    ThrowError(
      "{} must be image, labels, mask, channel, boundaries, affinities, probabilities or superpixels, and is '{}'",
      GetParameterName("role"),
      name);
  }
  return roles.at(name);
}

/** Returns false if `object` is not an image of the dimension of `view`. */
template <unsigned int VDimension>
bool
AllocateImage(DataObject * object, const ImageView & view)
{
  auto * const image = dynamic_cast<ImageBase<VDimension> *>(object);
  if (image == nullptr || view.geometry.dimension != VDimension)
  {
    return false;
  }
  SetGeometry(*image, view.geometry);
  image->SetRegions(image->GetLargestPossibleRegion());
  image->SetNumberOfComponentsPerPixel(view.components);
  image->Allocate();
  return true;
}

void
ConvertValues(const ImageView & source, const ImageView & target)
{
  const size_t        count = source.geometry.GetPixelCount() * source.components;
  std::vector<double> chunk(PixelGrain);
  for (size_t first = 0; first < count; first += chunk.size())
  {
    const std::span values(chunk.data(), std::min(chunk.size(), count - first));
    VisitPixels(source, [&](auto stored) { std::copy_n(stored + first, values.size(), values.begin()); });
    VisitPixels(target, [&](auto stored) {
      using Value = Pointee<decltype(stored)>;
      std::ranges::transform(values, GetWritableData<Value>(target) + first, [&](double value) {
        const bool isInRange = value >= static_cast<double>(std::numeric_limits<Value>::lowest()) &&
                               value < static_cast<double>(std::numeric_limits<Value>::max()) + 1;
        if (std::is_integral_v<Value> && (!isInRange || value != std::trunc(value)))
        {
          ThrowError(
            "{} holds {:g}, which does not fit the pixel type {}", source.name, value, GetTypeName(target.type));
        }
        return static_cast<Value>(value);
      });
    });
  }
}

MetaDataDictionary
DescribeView(const ImageView & view, const SegmentNames & names)
{
  MetaDataDictionary dictionary;
  const auto         set = [&dictionary](const char * key, bool isSet, const std::string & text = "") {
    if (isSet)
    {
      EncapsulateMetaData(dictionary, key, text);
    }
  };
  set(UnlocatedKey, !view.geometry.located);
  set(ColorKey, view.color);
  set(SignedKey, view.type == IOComponentEnum::LONGLONG);
  set(UnitKey, !view.geometry.unit.empty(), view.geometry.unit);
  set(SourceHeaderKey, !view.geometry.sourceHeader.empty(), view.geometry.sourceHeader);
  if (!names.empty())
  {
    AddSegmentFields(names, view.geometry, dictionary);
  }
  return dictionary;
}
} // namespace

void
SegmentationImageReader::GenerateData()
{
  if (m_FileName.empty())
  {
    ThrowError("the file name is empty");
  }
  m_View = {};
  const Execution      execution(*this);
  const ReadOptions    options = this->GetReadOptions();
  const ReferenceImage reference(m_ReferenceImage, m_ReferenceFileName, options);
  const Role           role = ParseRole(m_Role);
  ImageFile            file(m_FileName,
                            { role == Role::Image && reference.grid ? Role::Channel : role,
                              options,
                              reference.grid ? &reference.grid->geometry : nullptr });
  RequireSegments(options, file.GetClassNames(), m_FileName);
  if (reference.grid)
  {
    file.AlignTo(*reference.grid);
  }
  ClassCatalog catalog;
  catalog.Add(HoldsLabels(role) ? reference.classNames : SegmentNames());
  catalog.Add(file.GetClassNames());
  const std::map<int64_t, int64_t> labelMap = catalog.GetLabelMap(file.GetClassNames());
  file.SetLabelMap(labelMap);
  m_View = file.Read(execution);
  m_ClassNames.clear();
  for (const auto & [label, name] : file.GetClassNames())
  {
    m_ClassNames[labelMap.contains(label) ? labelMap.at(label) : label] = name;
  }
}

const ImageView &
SegmentationImageReader::GetView() const
{
  if (!m_View)
  {
    ThrowError("the SegmentationImageReader has read no image; update it");
  }
  return m_View;
}

unsigned int
SegmentationImageReader::GetImageDimension() const
{
  return this->GetView().geometry.dimension;
}

unsigned int
SegmentationImageReader::GetNumberOfComponents() const
{
  return this->GetView().components;
}

bool
SegmentationImageReader::IsColor() const
{
  return this->GetView().color;
}

std::string
SegmentationImageReader::GetComponentTypeName() const
{
  return GetTypeName(this->GetView().type);
}

void
SegmentationImageReader::CopyTo(DataObject * image) const
{
  const ImageView & source = this->GetView();
  if (!AllocateImage<2>(image, source) && !AllocateImage<3>(image, source))
  {
    ThrowError("{} needs an image of dimension {}", source.name, source.geometry.dimension);
  }
  image->SetMetaDataDictionary(DescribeView(source, m_ClassNames));
  const ImageView target = MakeDynamicView(image, "the image");
  if (target.components != source.components)
  {
    ThrowError("{} has {}, and the pixel type has {}",
               source.name,
               FormatCount(source.components, "component"),
               target.components);
  }
  if (target.type != source.type)
  {
    ConvertValues(source, target);
    return;
  }
  const std::string_view bytes = GetPixelBytes(source);
  PreferHugePages(GetWritableData(target), bytes.size());
  bytes.copy(GetWritableData(target), bytes.size());
}

std::string
SegmentationImageReader::FormatClassNames(const DataObject * image)
{
  nlohmann::json names = nlohmann::json::object();
  for (const auto & [label, name] :
       image != nullptr ? ParseSegmentNames(image->GetMetaDataDictionary()) : SegmentNames())
  {
    if (!name.empty())
    {
      names[std::to_string(label)] = name;
    }
  }
  return names.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void
SegmentationImageReader::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << m_FileName << '\n';
  os << indent << "Role: " << m_Role << '\n';
  os << indent << "ReferenceFileName: " << m_ReferenceFileName << '\n';
}
} // namespace itk

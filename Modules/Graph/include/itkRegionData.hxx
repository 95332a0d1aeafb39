// SPDX-License-Identifier: Apache-2.0
#ifndef itkRegionData_hxx
#define itkRegionData_hxx

#include <cstring>

namespace itk
{
template <typename TContent, unsigned int VDimension>
auto
RegionData<TContent, VDimension>::CreateSuperpixelImage() const -> typename SuperpixelImageType::Pointer
{
  const auto & labels = this->GetContent().superpixels->labels;
  auto         image = SuperpixelImageType::New();
  image->CopyInformation(this);
  image->SetRegions(this->GetLargestPossibleRegion());
  image->Allocate();
  std::memcpy(image->GetBufferPointer(), labels.data(), labels.size() * sizeof(PixelType));
  return image;
}

template <typename TContent, unsigned int VDimension>
void
RegionData<TContent, VDimension>::Initialize()
{
  Superclass::Initialize();
  m_Content.reset();
}

template <typename TContent, unsigned int VDimension>
void
RegionData<TContent, VDimension>::Graft(const DataObject * data)
{
  const auto * const other = dynamic_cast<const Self *>(data);
  if (other == nullptr)
  {
    itkExceptionMacro("cannot graft " << (data != nullptr ? data->GetNameOfClass() : "null"));
  }
  Superclass::Graft(other);
  m_Content = other->m_Content;
}

template <typename TContent, unsigned int VDimension>
const TContent &
RegionData<TContent, VDimension>::GetContent() const
{
  if (m_Content == nullptr)
  {
    segtree::ThrowError("the " + std::string(this->GetNameOfClass()) + " is empty; update the filter that produces it");
  }
  if (segtree::GetImageGeometry(*this).size != m_Content->superpixels->geometry.size)
  {
    segtree::ThrowError("the region of the " + std::string(this->GetNameOfClass()) +
                        " was changed, and differs in size from its superpixels");
  }
  return *m_Content;
}

template <typename TContent, unsigned int VDimension>
void
RegionData<TContent, VDimension>::SetContent(TContent content)
{
  const segtree::Geometry & geometry = content.superpixels->geometry;
  if (geometry.dimension != VDimension)
  {
    segtree::ThrowError("a " + std::to_string(VDimension) + "D " + std::string(this->GetNameOfClass()) +
                        " cannot hold the regions of a " + std::to_string(geometry.dimension) + "D image");
  }
  segtree::SetGeometry(*this, geometry);
  this->SetRegions(this->GetLargestPossibleRegion());
  m_Content = std::make_shared<const TContent>(std::move(content));
  this->Modified();
}

template <typename TContent, unsigned int VDimension>
void
RegionData<TContent, VDimension>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "NumberOfSuperpixels: " << (m_Content != nullptr ? this->GetNumberOfSuperpixels() : 0) << '\n';
}
} // namespace itk

#endif

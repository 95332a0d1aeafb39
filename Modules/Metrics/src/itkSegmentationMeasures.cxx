// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationMeasures.h"

#include <ranges>

namespace itk
{
std::vector<std::string>
SegmentationMeasures::GetKeys() const
{
  return std::ranges::to<std::vector>(std::views::keys(this->GetContent().values));
}

double
SegmentationMeasures::GetMeasure(const std::string & key) const
{
  return segtree::GetByKey(this->GetContent().values, key);
}

double
SegmentationMeasures::GetMeasureAtCut(const std::string & cut, const std::string & key) const
{
  return segtree::GetByKey(segtree::GetByKey(segtree::GetByKey(this->GetContent().groups, "cuts"), cut), key);
}

double
SegmentationMeasures::GetMeasureOfClass(long long label, const std::string & key) const
{
  const std::string name = std::to_string(label);
  return segtree::GetByKey(segtree::GetByKey(segtree::GetByKey(this->GetContent().groups, "classes"), name), key);
}

std::vector<double>
SegmentationMeasures::GetCurve(const std::string & curve, const std::string & key) const
{
  return segtree::GetByKey(segtree::GetByKey(this->GetContent().curves, curve), key);
}

std::string
SegmentationMeasures::GetJson() const
{
  return segtree::ToJson(this->GetContent());
}

void
SegmentationMeasures::Initialize()
{
  Superclass::Initialize();
  m_Content = {};
}

void
SegmentationMeasures::Graft(const DataObject * data)
{
  const auto * const other = dynamic_cast<const Self *>(data);
  if (other == nullptr)
  {
    itkExceptionMacro("cannot graft " << (data != nullptr ? data->GetNameOfClass() : "null"));
  }
  this->SetContent(other->m_Content);
}

const segtree::Scores &
SegmentationMeasures::GetContent() const
{
  if (m_Content.values.empty())
  {
    segtree::ThrowError("the SegmentationMeasures are empty; update the filter that makes them");
  }
  return m_Content;
}

void
SegmentationMeasures::SetContent(segtree::Scores content)
{
  m_Content = std::move(content);
  this->Modified();
}

void
SegmentationMeasures::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  for (const auto & [key, value] : m_Content.values)
  {
    os << indent << key << ": " << value << '\n';
  }
}
} // namespace itk

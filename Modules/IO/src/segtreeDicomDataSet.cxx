// SPDX-License-Identifier: Apache-2.0
#include "segtreeDicomDataSet.h"

#include "segtreeDicomAttributes.h"

#include "segtreeFormat.h"

#include <gdcmSequenceOfItems.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include <ranges>

namespace itk::segtree
{
namespace
{
std::string_view
Trim(std::string_view text)
{
  constexpr std::string_view Padding(" \0", 2);
  text.remove_prefix(std::min(text.find_first_not_of(Padding), text.size()));
  return text.substr(0, text.find_last_not_of(Padding) + 1);
}

/** A decimal string has at most 16 characters. */
std::string
FormatDecimal(double number)
{
  std::string text = Format("{}", number);
  for (int precision = 14; text.size() > 16; --precision)
  {
    text = Format("{:.{}g}", number, precision);
  }
  return text;
}

template <typename T>
void
AppendBinary(std::string & bytes, double number)
{
  const auto value = static_cast<T>(number);
  bytes.append(reinterpret_cast<const char *>(&value), sizeof(value));
}
} // namespace

const gdcm::DataElement *
DicomItem::FindElement(const DicomAttribute & attribute) const
{
  return m_DataSet != nullptr && m_DataSet->FindDataElement(attribute.GetTag())
           ? &m_DataSet->GetDataElement(attribute.GetTag())
           : nullptr;
}

std::string_view
DicomItem::GetBytes(const DicomAttribute & attribute) const
{
  const gdcm::DataElement * const element = FindElement(attribute);
  const gdcm::ByteValue * const   value = element != nullptr ? element->GetByteValue() : nullptr;
  return value != nullptr && value->GetPointer() != nullptr ? std::string_view(value->GetPointer(), value->GetLength())
                                                            : "";
}

std::string
DicomItem::GetText(const DicomAttribute & attribute) const
{
  return std::string(Trim(GetBytes(attribute)));
}

std::vector<double>
DicomItem::GetNumbers(const DicomAttribute & attribute) const
{
  const std::string_view bytes = GetBytes(attribute);
  std::vector<double>    numbers;
  if (attribute.vr == gdcm::VR::US)
  {
    for (size_t offset = 0; offset + 2 <= bytes.size(); offset += 2)
    {
      uint16_t value = 0;
      std::memcpy(&value, &bytes[offset], 2);
      numbers.push_back(value);
    }
    return numbers;
  }
  for (const auto part : std::views::split(Trim(bytes), '\\'))
  {
    std::string_view text = Trim(std::string_view(part));
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double     number = NAN;
    const auto result = std::from_chars(text.begin(), text.end(), number);
    if (!text.empty() && (result.ptr != text.end() || !std::isfinite(number)))
    {
      ThrowError("its attribute ({:04X},{:04X}) must hold numbers, and holds '{}'",
                 attribute.group,
                 attribute.element,
                 text.substr(0, 32));
    }
    if (!text.empty())
    {
      numbers.push_back(number);
    }
  }
  return numbers;
}

double
DicomItem::GetNumber(const DicomAttribute & attribute, double defaultValue) const
{
  const std::vector<double> numbers = GetNumbers(attribute);
  return numbers.empty() ? defaultValue : numbers.front();
}

uint32_t
DicomItem::GetUnsigned(const DicomAttribute & attribute, uint32_t defaultValue) const
{
  return static_cast<uint32_t>(std::clamp<double>(GetNumber(attribute, defaultValue), 0, INT32_MAX));
}

std::vector<DicomItem>
DicomItem::GetItems(const DicomAttribute & attribute) const
{
  const gdcm::DataElement * const element = FindElement(attribute);
  std::vector<DicomItem>          items;
  if (element != nullptr)
  {
    const auto sequence = std::make_shared<gdcm::SmartPointer<gdcm::SequenceOfItems>>(element->GetValueAsSQ());
    for (size_t number = 1; sequence->GetPointer() != nullptr && number <= (*sequence)->GetNumberOfItems(); ++number)
    {
      items.emplace_back(
        std::shared_ptr<const gdcm::DataSet>(sequence, &(*sequence)->GetItem(number).GetNestedDataSet()));
    }
  }
  return items;
}

DicomItem
DicomItem::GetFirstItem(const DicomAttribute & attribute) const
{
  const std::vector<DicomItem> items = GetItems(attribute);
  return items.empty() ? DicomItem() : items.front();
}

DicomBuilder &
DicomBuilder::SetText(const DicomAttribute & attribute, std::string text)
{
  text.append(text.size() % 2, attribute.vr == gdcm::VR::UI || attribute.vr == gdcm::VR::OB ? '\0' : ' ');
  gdcm::DataElement element(attribute.GetTag(), 0, attribute.vr);
  element.SetByteValue(text.data(), static_cast<uint32_t>(text.size()));
  dataSet.Replace(element);
  return *this;
}

DicomBuilder &
DicomBuilder::SetNumbers(const DicomAttribute & attribute, const std::vector<double> & numbers)
{
  std::string bytes;
  for (const double number : numbers)
  {
    if (attribute.vr == gdcm::VR::DS || attribute.vr == gdcm::VR::IS)
    {
      bytes += (bytes.empty() ? "" : "\\") +
               (attribute.vr == gdcm::VR::IS ? std::to_string(std::lround(number)) : FormatDecimal(number));
    }
    else
    {
      (attribute.vr == gdcm::VR::UL ? AppendBinary<uint32_t> : AppendBinary<uint16_t>)(bytes, number);
    }
  }
  return SetText(attribute, bytes);
}

DicomBuilder &
DicomBuilder::SetItems(const DicomAttribute & attribute, const std::vector<DicomBuilder> & items)
{
  const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = gdcm::SequenceOfItems::New();
  sequence->SetLengthToUndefined();
  for (const DicomBuilder & builder : items)
  {
    gdcm::Item item;
    item.SetVLToUndefined();
    item.SetNestedDataSet(builder.dataSet);
    sequence->AddItem(item);
  }
  gdcm::DataElement element(attribute.GetTag(), 0, gdcm::VR::SQ);
  element.SetValue(*sequence);
  element.SetVLToUndefined();
  dataSet.Replace(element);
  return *this;
}

std::string
DecodeDicomText(const std::string & text, const DicomItem & root)
{
  if (root.GetText(dicom::SpecificCharacterSet) == dicom::Utf8CharacterSet)
  {
    return text;
  }
  std::string decoded;
  for (const char character : text)
  {
    const auto code = static_cast<uint8_t>(character);
    decoded += code < 0x80 ? std::string{ character }
                           : std::string{ static_cast<char>(0xc0 | code >> 6), static_cast<char>(code & 0xbf) };
  }
  return decoded;
}
} // namespace itk::segtree

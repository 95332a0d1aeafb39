// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDicomDataSet_h
#define segtreeDicomDataSet_h

#include "segtreeReadOptions.h"

#include <gdcmDataSet.h>

#include <memory>

namespace itk::segtree
{
/** A tag with its value representation. */
struct DicomAttribute
{
  uint16_t         group;
  uint16_t         element;
  gdcm::VR::VRType vr;

  gdcm::Tag
  GetTag() const
  {
    return { group, element };
  }
};

/** Reads a data set or an item of a sequence. An absent attribute gives an empty value. */
class DicomItem
{
public:
  DicomItem() = default;
  explicit DicomItem(std::shared_ptr<const gdcm::DataSet> dataSet)
    : m_DataSet(std::move(dataSet))
  {}

  /** Returns null if `attribute` is absent. */
  const gdcm::DataElement *
  FindElement(const DicomAttribute & attribute) const;

  std::string_view
  GetBytes(const DicomAttribute & attribute) const;

  /** Returns the value without padding. */
  std::string
  GetText(const DicomAttribute & attribute) const;

  /** Parses the value representations DS, IS and US. Throws on a value that is not a finite number. */
  std::vector<double>
  GetNumbers(const DicomAttribute & attribute) const;

  double
  GetNumber(const DicomAttribute & attribute, double defaultValue) const;

  /** Returns the first number, clamped to [0, INT32_MAX]. */
  uint32_t
  GetUnsigned(const DicomAttribute & attribute, uint32_t defaultValue = 0) const;

  std::vector<DicomItem>
  GetItems(const DicomAttribute & attribute) const;

  DicomItem
  GetFirstItem(const DicomAttribute & attribute) const;

private:
  std::shared_ptr<const gdcm::DataSet> m_DataSet;
};

/** Builds a data set or an item of a sequence. */
class DicomBuilder // NOLINT(bugprone-exception-escape): moving a gdcm::DataSet copies it
{
public:
  /** Pads `text` to an even length. */
  DicomBuilder &
  SetText(const DicomAttribute & attribute, std::string text);

  /** Encodes the value representations DS, IS, US, UL and AT. */
  DicomBuilder &
  SetNumbers(const DicomAttribute & attribute, const std::vector<double> & numbers);

  DicomBuilder &
  SetItems(const DicomAttribute & attribute, const std::vector<DicomBuilder> & items);

  gdcm::DataSet dataSet;
};

/** Converts `text` to UTF-8 from UTF-8 or Latin-1, according to the Specific Character Set of `root`. */
std::string
DecodeDicomText(const std::string & text, const DicomItem & root);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeTiffDescription.h"

#include "segtreeFormat.h"
#include "segtreeRawValues.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** The key=value lines of an ImageJ description. */
class ImageJFields
{
public:
  explicit ImageJFields(const std::string & description)
  {
    std::istringstream lines(description);
    for (std::string key, value; std::getline(lines, key, '=') && std::getline(lines, value);)
    {
      m_Values[key] = value;
    }
  }

  std::string
  GetText(const std::string & key) const
  {
    return m_Values.contains(key) ? m_Values.at(key) : "";
  }

  std::optional<double>
  GetNumber(const std::string & key) const
  {
    const std::string text = GetText(key);
    double            value = NAN;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  }

  size_t
  GetCount(const std::string & key) const
  {
    return static_cast<size_t>(std::clamp(GetNumber(key).value_or(1), 1.0, 1e6));
  }

  /** Returns the ratio of the unit under `key` to the main unit. */
  double
  GetUnitScale(const std::string & key) const
  {
    const double scale = GetMicrometers(GetText(key)) / GetMicrometers(GetText("unit"));
    return std::isnormal(scale) ? scale : 1;
  }

private:
  std::map<std::string, std::string> m_Values;
};

TiffStack
ParseImageJ(const std::string & description, const TiffPages & pages, const ReadContext & context)
{
  const ImageJFields fields(description);
  const bool isHyperstack = fields.GetNumber("channels") || fields.GetNumber("slices") || fields.GetNumber("frames");
  const std::vector shape{ fields.GetCount("frames"),
                           fields.GetCount(isHyperstack ? "slices" : "images"),
                           fields.GetCount("channels") };
  const size_t      planeCount = shape[0] * shape[1] * shape[2];
  TiffStack         stack;
  stack.format = "ImageJ TIFF";
  stack.SetAxes("tzc", shape, pages);
  stack.hasDisplayPalette = true;
  // Above 4 GB, ImageJ writes only the first page's directory.
  stack.isContiguous = pages.count == 1 && planeCount > 1;
  if (planeCount != pages.count && !stack.isContiguous)
  {
    ThrowPageCountError(planeCount, pages.count);
  }

  stack.unit = fields.GetText("unit");
  stack.yScale = fields.GetUnitScale("yunit");
  // ImageJ leaves out a spacing of 1.
  if (const auto spacing = fields.GetNumber("spacing");
      spacing.value_or(0) != 0 || (!stack.unit.empty() && fields.GetNumber("slices")))
  {
    stack.spacing[2] = (spacing.value_or(0) != 0 ? std::abs(spacing.value()) : 1) * fields.GetUnitScale("zunit");
  }
  // Calibration function 0 is a straight line, by which ImageJ also stores signed 16-bit values.
  if (const double slope = fields.GetNumber("c1").value_or(0);
      fields.GetNumber("cf") == 0 && slope != 0 && (slope == 1 || !HoldsLabels(context.role)))
  {
    stack.slope = slope;
    stack.intercept = fields.GetNumber("c0").value_or(0);
  }
  return stack;
}

/** tifffile stores an array of any shape as consecutive pages. Empty if the description is not of these pages. */
std::optional<TiffStack>
ParseTifffile(const std::string & description, const TiffPages & pages)
{
  const auto json = nlohmann::json::parse(description, nullptr, false);
  if (!json.is_object() || !json.contains("shape") || !json["shape"].is_array() ||
      !std::ranges::all_of(json["shape"],
                           [](const auto & extent) { return extent.is_number_unsigned() && extent > 0; }))
  {
    return std::nullopt;
  }
  TiffStack stack;
  stack.format = "tifffile TIFF";
  json["shape"].get_to(stack.shape);
  const auto countValues = [](const std::vector<size_t> & shape) {
    return std::ranges::fold_left(
      shape, 1.0, [](double count, size_t extent) { return count * static_cast<double>(extent); });
  };
  const double planeCount = countValues(stack.shape) / countValues(pages.shape);
  stack.isContiguous =
    pages.count == 1 && planeCount > 1 && planeCount == std::floor(planeCount) && json.contains("truncated");
  if (stack.shape.size() < 2 || (planeCount != static_cast<double>(pages.count) && !stack.isContiguous))
  {
    return std::nullopt;
  }

  // Only interleaved samples say what an axis is: tifffile stores any 3 or 4 planes as RGB unless told otherwise.
  const bool isInterleaved = pages.axes.back() != 'x' && stack.shape.back() == pages.shape.back();
  stack.axes.assign(stack.shape.size(), StoredImage::UnnamedAxis);
  if (isInterleaved && stack.shape.size() > 2)
  {
    stack.axes.replace(stack.axes.size() - 3, 3, pages.axes);
  }
  const std::string names = json.contains("axes") && json["axes"].is_string() ? json["axes"].get<std::string>() : "";
  for (size_t axis = 0; names.size() == stack.shape.size() && axis < names.size(); ++axis)
  {
    const auto name = static_cast<char>(std::tolower(static_cast<unsigned char>(names[axis])));
    const bool isRgb = stack.axes[axis] == 's' && name == 'c' && stack.shape[axis] == 3;
    if (name == 's')
    {
      stack.axes[axis] = pages.axes.contains('s') ? 's' : 'c';
    }
    else if (std::string_view("tzyxc").contains(name) && !isRgb)
    {
      stack.axes[axis] = name;
    }
  }
  return stack;
}
} // namespace

void
TiffStack::SetAxes(const std::string & outerAxes, const std::vector<size_t> & outerShape, const TiffPages & pages)
{
  axes.clear();
  shape.clear();
  for (size_t axis = 0; axis < outerAxes.size(); ++axis)
  {
    if (outerShape[axis] > 1)
    {
      axes += outerAxes[axis];
      shape.push_back(outerShape[axis]);
    }
  }
  axes += pages.axes;
  shape.append_range(pages.shape);
}

TiffStack
ParseTiffDescription(const std::string & description, const TiffPages & pages, const ReadContext & context)
{
  if (description.starts_with("ImageJ="))
  {
    return ParseImageJ(description, pages, context);
  }
  if (const auto stack =
        description.starts_with('{') ? ParseTifffile(description, pages) : ParseOmeXml(description, pages, context))
  {
    return *stack;
  }
  TiffStack stack;
  stack.SetAxes({ StoredImage::UnnamedAxis }, { pages.count }, pages);
  return stack;
}

void
ThrowPageCountError(size_t planeCount, size_t pageCount)
{
  ThrowError("its description gives {}, and it has {}; it may be truncated",
             FormatCount(planeCount, "plane"),
             FormatCount(pageCount, "page"));
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeRawValues.h"
#include "segtreeTiffDescription.h"
#include "segtreeTiffPage.h"

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** Returns the children with the local name `name`, under any namespace prefix. */
std::vector<pugi::xml_node>
ListChildren(const pugi::xml_node & parent, std::string_view name)
{
  std::vector<pugi::xml_node> children;
  std::ranges::copy_if(parent.children(), std::back_inserter(children), [name](const pugi::xml_node & child) {
    const std::string_view qualified = child.name();
    return qualified.substr(qualified.find(':') + 1) == name;
  });
  return children;
}

pugi::xml_node
FindChild(const pugi::xml_node & parent, std::string_view name)
{
  const auto children = ListChildren(parent, name);
  return children.empty() ? pugi::xml_node() : children.front();
}

/** The TIFF file whose description is read. */
struct CurrentFile
{
  Path        path;
  std::string uuid;

  /** Returns the path of `name`. Throws, with `hint`, unless it exists in this file's directory or below. */
  Path
  Resolve(const Path & name, const std::string & hint) const
  {
    const Path relative = name.lexically_normal();
    if (relative.empty() || relative.is_absolute() || *relative.begin() == ".." ||
        !std::filesystem::is_regular_file(path.parent_path() / relative))
    {
      ThrowError("its OME-XML refers to {}, which is not beside it{}", name.string(), hint);
    }
    return path.parent_path() / relative;
  }

  /** Whether a TiffData element refers to this file, which may have been renamed. */
  bool
  IsNamedBy(const pugi::xml_node & data) const
  {
    const pugi::xml_node file = FindChild(data, "UUID");
    return file.empty() || (!uuid.empty() && uuid == file.text().get()) ||
           path.filename() == file.attribute("FileName").value();
  }
};

/** Returns the Pixels element of the first image that has planes in this file. */
pugi::xml_node
FindPixels(const pugi::xml_node & root, const CurrentFile & current)
{
  for (const pugi::xml_node & image : ListChildren(root, "Image"))
  {
    const pugi::xml_node pixels = FindChild(image, "Pixels");
    if (std::ranges::any_of(ListChildren(pixels, "TiffData"),
                            [&](const auto & data) { return current.IsNamedBy(data); }))
    {
      return pixels;
    }
  }
  return FindChild(FindChild(root, "Image"), "Pixels");
}

/** `order` and `shape` are of the outer axes, the slowest first. Planes that no element lists keep an empty path. */
std::vector<std::pair<Path, size_t>>
LocatePlanes(const pugi::xml_node &      pixels,
             const std::string &         order,
             const std::vector<size_t> & shape,
             const CurrentFile &         current,
             size_t                      pageCount)
{
  std::vector<std::pair<Path, size_t>> planes(shape[0] * shape[1] * shape[2]);
  std::vector<pugi::xml_node>          elements = ListChildren(pixels, "TiffData");
  elements.resize(std::max<size_t>(elements.size(), 1));
  const auto getFileName = [](const pugi::xml_node & data) {
    return std::string_view(FindChild(data, "UUID").attribute("FileName").value());
  };
  const bool isOneFile = std::ranges::all_of(
    elements, [&](const auto & data) { return getFileName(data) == getFileName(elements.front()); });
  for (const pugi::xml_node & data : elements)
  {
    const Path file = isOneFile || current.IsNamedBy(data)
                        ? current.path
                        : current.Resolve(getFileName(data), "; keep all files of the image together");
    size_t     first = 0;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      first = first * shape[axis] + data.attribute(Format("First{}", order[axis]).c_str()).as_uint();
    }
    const size_t defaultCount = data.attribute("NumPlanes").as_ullong(data.attribute("IFD").empty() ? pageCount : 1);
    const size_t count = data.attribute("PlaneCount").as_ullong(defaultCount);
    for (size_t index = 0; index < count && first + index < planes.size(); ++index)
    {
      planes[first + index] = { file, data.attribute("IFD").as_uint() + index };
    }
  }
  return planes;
}

void
ReadPhysicalSizes(const pugi::xml_node & pixels, TiffStack & stack)
{
  for (size_t axis = 0; axis < 3; ++axis)
  {
    const std::string key = Format("PhysicalSize{}", "XYZ"[axis]);
    const double      size = std::abs(pixels.attribute(key.c_str()).as_double()) *
                             GetMicrometers(pixels.attribute((key + "Unit").c_str()).as_string("um"));
    if (std::isnormal(size))
    {
      stack.spacing[axis] = size;
      stack.unit = "micron";
    }
  }
}

TiffStack
ParsePixels(const pugi::xml_node & root, const CurrentFile & current, const TiffPages & pages)
{
  const pugi::xml_node pixels = FindPixels(root, current);
  std::string          order = pixels.attribute("DimensionOrder").as_string("XYZCT");
  if (pixels.empty() || !order.starts_with("XY") || !std::ranges::is_permutation(order, std::string_view("XYZCT")))
  {
    ThrowError("its OME-XML has no Pixels element with a valid DimensionOrder");
  }
  order.assign({ order[4], order[3], order[2] });
  // SizeC counts the samples within a page too.
  const size_t        sampleCount = pages.shape.size() == 3 ? pages.shape[pages.axes.find_first_of("cs")] : 1;
  std::vector<size_t> shape;
  std::string         axes;
  for (const char name : order)
  {
    const size_t extent = pixels.attribute(Format("Size{}", name).c_str()).as_uint();
    shape.push_back(std::clamp<size_t>(name == 'C' ? extent / sampleCount : extent, 1, size_t{ 1 } << 20));
    axes += static_cast<char>(std::tolower(name));
  }
  const size_t planeCount = shape[0] * shape[1] * shape[2];
  if (planeCount > MaximumPlaneCount)
  {
    ThrowPageCountError(planeCount, pages.count);
  }

  TiffStack stack;
  stack.format = "OME-TIFF";
  stack.hasDisplayPalette = true;
  ReadPhysicalSizes(pixels, stack);
  stack.planes = LocatePlanes(pixels, order, shape, current, pages.count);
  const auto isPresent = [&](const auto & plane) {
    return !plane.first.empty() && (plane.first != current.path || plane.second < pages.count);
  };
  if (std::ranges::all_of(stack.planes, isPresent))
  {
    stack.SetAxes(axes, shape, pages);
  }
  else if (pages.count == 1)
  {
    stack.SetAxes("", {}, pages);
    stack.planes.clear();
    stack.warnings.push_back(
      Format("has one page of the {} that its OME-XML describes, and is read as that page", planeCount));
  }
  else
  {
    ThrowPageCountError(planeCount, pages.count);
  }
  if (const size_t imageCount = ListChildren(root, "Image").size(); imageCount > 1 && pages.count > planeCount)
  {
    stack.warnings.push_back(Format("holds {} images, of which the first is read", imageCount));
  }
  return stack;
}
} // namespace

std::optional<TiffStack>
ParseOmeXml(const std::string & xml, const TiffPages & pages, const ReadContext & context)
{
  pugi::xml_document   document;
  const auto           result = document.load_buffer(xml.data(), xml.size());
  const pugi::xml_node root = FindChild(document, "OME");
  if (root.empty())
  {
    return std::nullopt;
  }
  if (!result)
  {
    ThrowError("its OME-XML is malformed at byte {}: {}", result.offset, result.description());
  }
  const CurrentFile    current{ pages.path, root.attribute("UUID").value() };
  const pugi::xml_node binaryOnly = FindChild(root, "BinaryOnly");
  if (binaryOnly.empty())
  {
    return ParsePixels(root, current, pages);
  }
  const Path name = binaryOnly.attribute("MetadataFile").value();
  if (!context.options.axes.empty() && !std::filesystem::exists(pages.path.parent_path() / name))
  {
    return std::nullopt;
  }
  const Path companion =
    current.Resolve(name, Format("; without that file, {} reads its pages as slices", FormatSetting("axes", "zyx")));
  const std::string  text = name.extension() == ".ome" || name.extension() == ".xml" ? ReadFileBytes(companion)
                                                                                     : ReadTiffDescription(companion);
  pugi::xml_document metadata;
  if (!metadata.load_buffer(text.data(), text.size()))
  {
    ThrowError("the OME-XML in {} is malformed", companion.string());
  }
  TiffStack stack = ParsePixels(FindChild(metadata, "OME"), current, pages);
  stack.metadataFiles.push_back(companion);
  return stack;
}
} // namespace itk::segtree

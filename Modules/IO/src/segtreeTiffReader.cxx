// SPDX-License-Identifier: Apache-2.0
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeRawValues.h"
#include "segtreeTiffDescription.h"
#include "segtreeTiffPage.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** A file, and the offset of a page's directory in it. */
using PlaneLocation = std::pair<Path, uint64_t>;

TiffFile
OpenForReading(const Path & path)
{
  TiffFile file = OpenTiff(path, "r");
  if (file == nullptr)
  {
    ThrowHeaderError();
  }
  return file;
}

Geometry
ComputeGeometry(TIFF * tiff, const TiffStack & stack)
{
  std::array pixelSizes{ 1 / double{ GetTag<float>(tiff, TIFFTAG_XRESOLUTION) },
                         stack.yScale / GetTag<float>(tiff, TIFFTAG_YRESOLUTION) };
  const bool hasResolution = std::isnormal(pixelSizes[0]) && std::isnormal(pixelSizes[1]);
  pixelSizes = hasResolution ? pixelSizes : std::array{ 1.0, 1.0 };

  Geometry geometry;
  geometry.located = false;
  auto & spacing = geometry.spacing;
  spacing[0] = stack.spacing[0].value_or(pixelSizes[0]);
  spacing[1] = stack.spacing[1].value_or(stack.spacing[0].value_or(pixelSizes[1]));
  spacing[2] = stack.spacing[2].value_or(spacing[0]);
  geometry.unit = stack.unit.empty() ? "pixel" : stack.unit;

  // A resolution in inches or centimetres gives millimetres, as in ITK, unless the description contradicts it.
  const auto   resolutionUnit = GetTag<uint16_t>(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  const double millimeters = (resolutionUnit == RESUNIT_INCH ? 25.4 : 10) * pixelSizes[0];
  const double described = spacing[0] * GetMicrometers(stack.unit) / 1000;
  if (hasResolution && resolutionUnit != RESUNIT_NONE &&
      (described == 0 || std::abs(described / millimeters - 1) < 1e-3))
  {
    std::ranges::for_each(spacing, [scale = millimeters / spacing[0]](double & value) { value *= scale; });
    geometry.unit.clear();
  }
  return geometry;
}

bool
HasAlpha(TIFF * tiff)
{
  uint16_t         count = 0;
  const uint16_t * kinds = nullptr;
  return TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) == 1 && count == 1 &&
         kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

void
SetPageAxes(TIFF * tiff, const TiffPage & page, bool convertsToRgb, TiffPages & pages)
{
  const size_t sampleCount = convertsToRgb ? 3 : page.sampleCount;
  const size_t colorCount = convertsToRgb || GetTag<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ? 3 : 1;
  const bool   isColor = sampleCount == colorCount || (sampleCount == colorCount + 1 && HasAlpha(tiff));
  pages.axes = "yx";
  pages.shape = { page.height, page.width };
  if (sampleCount > 1)
  {
    const ptrdiff_t position = page.isPlanar && !convertsToRgb ? 0 : 2;
    pages.axes.insert(position, 1, isColor ? 's' : 'c');
    pages.shape.insert(pages.shape.begin() + position, sampleCount);
  }
}

std::vector<PlaneLocation>
LocatePlanes(const TiffStack & stack, const Path & path, std::vector<uint64_t> pageOffsets)
{
  std::vector<PlaneLocation> locations;
  for (size_t page = 0; stack.planes.empty() && page < pageOffsets.size(); ++page)
  {
    locations.emplace_back(path, pageOffsets[page]);
  }
  std::map<Path, std::vector<uint64_t>> offsets{ { path, std::move(pageOffsets) } };
  for (const auto & [file, page] : stack.planes)
  {
    if (!offsets.contains(file))
    {
      offsets[file] = ListTiffPages(OpenForReading(file).get());
    }
    if (page >= offsets[file].size())
    {
      ThrowError("its OME-XML refers to page {} of {}, which has {}", page, file.string(), offsets[file].size());
    }
    locations.emplace_back(file, offsets[file][page]);
  }
  return locations;
}

ImageView
ReadPlanes(const std::vector<PlaneLocation> & planes,
           const TiffPage &                   page,
           bool                               convertsToRgb,
           const Execution &                  execution)
{
  const IOComponentEnum type = convertsToRgb ? IOComponentEnum::UCHAR : page.GetStoredType();
  const size_t          valueCount = page.width * page.height * (convertsToRgb ? 3 : page.sampleCount);
  ImageView             values = AllocateValues(type, planes.size() * valueCount);
  execution.ForEachRange(
    planes.size(), (planes.size() - 1) / execution.GetWorkerCount() + 1, [&](size_t begin, size_t end) {
      TiffFile file(nullptr, TIFFClose);
      for (size_t index = begin; index < end; ++index)
      {
        if (index == begin || planes[index].first != planes[index - 1].first)
        {
          file = OpenForReading(planes[index].first);
        }
        if (TIFFCurrentDirOffset(file.get()) != planes[index].second &&
            TIFFSetSubDirectory(file.get(), planes[index].second) == 0)
        {
          ThrowTruncatedError();
        }
        if (TiffPage(file.get()) != page)
        {
          ThrowError("its pages differ in size or type; save one image or stack by itself");
        }
        char * const target = GetWritableData(values) + index * valueCount * GetValueSize(type);
        convertsToRgb ? page.ReadRgb(file.get(), target) : page.ReadSamples(file.get(), target);
      }
    });
  return values;
}

RawArray
LocateContiguousArray(TIFF * tiff, const TiffPage & page, const Path & path, size_t valueCount)
{
  const auto * const offsets = GetTag<const uint64_t *>(tiff, TIFFTAG_STRIPOFFSETS);
  if (offsets == nullptr || TIFFIsTiled(tiff) != 0 || page.bitCount % 8 != 0 ||
      GetTag<uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE)
  {
    ThrowPageCountError(valueCount / (page.width * page.height * page.sampleCount), 1);
  }
  return { path, offsets[0], page.GetStoredType(), valueCount, TIFFIsByteSwapped(tiff) != 0 };
}
} // namespace

StoredImage
DescribeTiff(const Path & path, const ReadContext & context)
{
  const TiffFile file = OpenForReading(path);
  TIFF * const   tiff = file.get();
  const TiffPage page(tiff);
  if (page.width == 0 || page.height == 0 || page.sampleCount == 0)
  {
    ThrowHeaderError();
  }
  if (GetTag<uint32_t>(tiff, TIFFTAG_IMAGEDEPTH, 1) > 1)
  {
    ThrowError("its pages are volumes (ImageDepth), which is not supported; save a page for each slice");
  }
  const std::string           description = GetTag<const char *>(tiff, TIFFTAG_IMAGEDESCRIPTION, "");
  const std::vector<uint64_t> offsets = ListTiffPages(tiff);
  if (TIFFCurrentDirOffset(tiff) != offsets.front() && TIFFSetSubDirectory(tiff, offsets.front()) == 0)
  {
    ThrowHeaderError();
  }

  // Grey values are read as stored, even if 0 is shown as white.
  const auto photometric = GetTag<uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  bool       convertsToRgb = photometric > PHOTOMETRIC_MASK;
  TiffPages  pages{ path, offsets.size(), {}, {} };
  SetPageAxes(tiff, page, convertsToRgb, pages);
  TiffStack stack = ParseTiffDescription(description, pages, context);
  if (photometric == PHOTOMETRIC_PALETTE && page.bitCount <= 8 && page.sampleCount == 1 && !stack.hasDisplayPalette &&
      !HoldsLabels(context.role))
  {
    convertsToRgb = true;
    stack.axes += 's';
    stack.shape.push_back(3);
  }

  StoredImage stored;
  stored.format = stack.format;
  stored.axes = stack.axes;
  stored.shape = stack.shape;
  stored.warnings = stack.warnings;
  stored.orientation = std::clamp<unsigned int>(GetTag<uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT), 1, 8);
  stored.geometry = ComputeGeometry(tiff, stack);
  stored.slope = stack.slope;
  stored.intercept = stack.intercept;
  stored.isLossy = GetTag<uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
  stored.mayHavePadding = photometric == PHOTOMETRIC_RGB && page.sampleCount == 4 && pages.axes == "yxc" &&
                          std::ranges::count(stack.axes, 'c') == 1;
  const bool isHalf = !convertsToRgb && page.format == SAMPLEFORMAT_IEEEFP && page.bitCount == 16;
  stored.type = convertsToRgb ? IOComponentEnum::UCHAR : page.GetStoredType();
  stored.files = stack.metadataFiles;
  stored.files.push_back(path);

  if (stack.isContiguous && convertsToRgb)
  {
    ThrowHeaderError();
  }
  if (stack.isContiguous)
  {
    stored.readValues = [array = LocateContiguousArray(tiff, page, path, stored.GetValueCount())](const Execution &) {
      return ReadRawArray(array);
    };
  }
  else
  {
    const auto planes = std::make_shared<const std::vector<PlaneLocation>>(LocatePlanes(stack, path, offsets));
    for (const auto & [planeFile, offset] : *planes)
    {
      if (planeFile != stored.files.back())
      {
        stored.files.push_back(planeFile);
      }
    }
    stored.readValues = [=](const Execution & execution) {
      return ReadPlanes(*planes, page, convertsToRgb, execution);
    };
  }
  if (isHalf)
  {
    stored.type = IOComponentEnum::FLOAT;
    stored.readValues = [readHalves = stored.readValues, count = stored.GetValueCount()](const Execution & execution) {
      return WidenHalfFloats(readHalves(execution), count);
    };
  }
  return stored;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeDicomAttributes.h"
#include "segtreeDicomHeader.h"
#include "segtreeDicomSeries.h"
#include "segtreeFormatReaders.h"
#include "segtreeRawValues.h"

#include <gdcmPixmapReader.h>

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** The slice of the volume that a frame is copied to, and its rescaling. */
struct FrameTarget
{
  size_t frameIndex;
  size_t sliceIndex;
  double slope;
  double intercept;
};

bool
IsGrey(const DicomItem & root)
{
  return root.GetUnsigned(dicom::SamplesPerPixel, 1) == 1 && root.GetUnsigned(dicom::BitsAllocated) >= 8 &&
         root.GetText(dicom::PhotometricInterpretation) != "PALETTE COLOR";
}

/** Returns the narrowest 8- or 16-bit type for every value that the headers allow, else float. */
IOComponentEnum
SelectValueType(const DicomSeries & series)
{
  double minimum = 0;
  double maximum = 0;
  for (const auto & [header, frameIndex, slope, intercept] : series.slices)
  {
    if (slope != std::rint(slope) || intercept != std::rint(intercept))
    {
      return IOComponentEnum::FLOAT;
    }
    const DicomItem & root = header->root;
    const double      count = std::exp2(root.GetNumber(dicom::BitsStored, root.GetNumber(dicom::BitsAllocated, 16)));
    const double      lowest = root.GetUnsigned(dicom::PixelRepresentation) == 1 ? -count / 2 : 0;
    for (const double value : { lowest * slope + intercept, (lowest + count - 1) * slope + intercept })
    {
      minimum = std::min(minimum, value);
      maximum = std::max(maximum, value);
    }
  }
  if (minimum >= 0 && maximum <= UINT16_MAX)
  {
    return maximum <= UINT8_MAX ? IOComponentEnum::UCHAR : IOComponentEnum::USHORT;
  }
  return minimum >= INT16_MIN && maximum <= INT16_MAX ? IOComponentEnum::SHORT : IOComponentEnum::FLOAT;
}

/** Returns the stored values of all frames, with their count in size[0]. MONOCHROME1 affects only display. */
ImageView
DecodeGrey(const Path & path)
{
  gdcm::PixmapReader reader;
  reader.SetFileName(path.c_str());
  if (!reader.Read())
  {
    ThrowTruncatedError();
  }
  const gdcm::Pixmap & pixmap = reader.GetPixmap();
  const size_t         valueSize = pixmap.GetPixelFormat().GetPixelSize();
  const auto type = GetValueType(pixmap.GetPixelFormat().GetPixelRepresentation() == 1 ? 'i' : 'u', valueSize);
  ImageView  values = AllocateValues(type, pixmap.GetBufferLength() / valueSize + 1);
  values.geometry.size[0] = pixmap.GetBufferLength() / valueSize;
  if (!pixmap.GetBuffer(GetWritableData(values)))
  {
    ThrowTruncatedError();
  }
  return values;
}

/** ITK expands palettes and converts colour spaces. */
ImageView
DecodeColor(const Path & path)
{
  const StoredImage stored = DescribeWithItk(path, { Role::Image, {} });
  ImageView         values = stored.readValues({});
  values.geometry.size[0] = stored.GetValueCount();
  return values;
}

template <typename TTarget>
void
CopyFrame(const ImageView & source, const FrameTarget & frame, size_t valueCount, const ImageView & volume)
{
  TTarget * const target = GetWritableData<TTarget>(volume) + frame.sliceIndex * valueCount;
  VisitPixels(source, [&](auto values) {
    using Accumulator = std::conditional_t<std::is_integral_v<TTarget>, int64_t, double>;
    if constexpr (std::is_integral_v<Pointee<decltype(values)>> && sizeof(*values) <= 4)
    {
      values += frame.frameIndex * valueCount;
      std::transform(values,
                     values + valueCount,
                     target,
                     [slope = static_cast<Accumulator>(frame.slope),
                      intercept = static_cast<Accumulator>(frame.intercept)](auto value) {
                       return static_cast<TTarget>(value * slope + intercept);
                     });
    }
    else
    {
      ThrowTruncatedError();
    }
  });
}

StoredImage
DescribeSeries(const DicomSeries & series)
{
  const DicomHeader & first = *series.slices.front().header;
  const bool          isGrey = IsGrey(first.root);
  StoredImage         stored;
  stored.format = "DICOM";
  stored.files = series.files;
  stored.warnings = series.warnings;
  stored.SetGrid(series.geometry);
  stored.type = isGrey ? SelectValueType(series) : IOComponentEnum::UCHAR;
  if (!isGrey)
  {
    const StoredImage color = DescribeWithItk(first.path, { Role::Image, {} });
    stored.type = color.type == IOComponentEnum::UCHAR || color.type == IOComponentEnum::USHORT
                    ? color.type
                    : IOComponentEnum::FLOAT;
    if (color.axes.back() != 'x')
    {
      stored.axes += color.axes.back();
      stored.shape.push_back(color.shape.back());
    }
  }

  std::map<Path, std::vector<FrameTarget>> targets;
  for (size_t index = 0; index < series.slices.size(); ++index)
  {
    const auto & [header, frameIndex, slope, intercept] = series.slices[index];
    targets[header->path].push_back({ frameIndex, index, isGrey ? slope : 1, isGrey ? intercept : 0 });
  }
  stored.readValues = [files = std::vector(std::from_range, targets),
                       isGrey,
                       type = stored.type,
                       sliceCount = series.slices.size(),
                       count = stored.GetValueCount()](const Execution & execution) {
    using enum IOComponentEnum;
    const std::map copiers{ std::pair(UCHAR, &CopyFrame<uint8_t>),
                            std::pair(USHORT, &CopyFrame<uint16_t>),
                            std::pair(SHORT, &CopyFrame<int16_t>),
                            std::pair(FLOAT, &CopyFrame<float>) };
    ImageView      volume = AllocateValues(type, count);
    const size_t   frameValueCount = count / sliceCount;
    execution.ForEach(files.size(), [&](size_t index) {
      const ImageView source = isGrey ? DecodeGrey(files[index].first) : DecodeColor(files[index].first);
      for (const FrameTarget & frame : files[index].second)
      {
        if ((frame.frameIndex + 1) * frameValueCount > source.geometry.size[0])
        {
          ThrowTruncatedError();
        }
        copiers.at(type)(source, frame, frameValueCount, volume);
      }
    });
    return volume;
  };
  return stored;
}

/** Returns the reference grid, or else that of the series in the file's directory. */
Geometry
FindContourGrid(const Path & path, const ReadContext & context)
{
  if (context.reference != nullptr && context.reference->located)
  {
    return *context.reference;
  }
  Geometry grid;
  RunWithErrorPrefix("an RTSTRUCT needs the grid of its image, and its own directory gives none: ",
                     [&] { grid = DicomSeries(std::filesystem::absolute(path).parent_path()).geometry; });
  return grid;
}
} // namespace

StoredImage
DescribeDicom(const Path & path, const ReadContext & context)
{
  if (std::filesystem::is_regular_file(path))
  {
    const DicomHeader header(path, false);
    if (header.kind == DicomHeader::Kind::Segmentation)
    {
      return DescribeDicomSeg(header, context);
    }
    if (header.kind == DicomHeader::Kind::StructureSet)
    {
      return DescribeRtStruct(header, FindContourGrid(path, context));
    }
  }
  return DescribeSeries(DicomSeries(path));
}
} // namespace itk::segtree

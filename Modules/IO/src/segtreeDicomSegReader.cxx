// SPDX-License-Identifier: Apache-2.0
#include "segtreeDicomAttributes.h"
#include "segtreeDicomHeader.h"
#include "segtreeFormat.h"
#include "segtreeRawValues.h"
#include "segtreeSegments.h"

#include <gdcmBitmap.h>

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
/** A SEG may leave out empty slices, so the distance between its frames is a multiple of the spacing. `heights` are
 * sorted and start at 0. */
double
FindSliceSpacing(const DicomFrame & frame, const std::vector<double> & heights, const Geometry * reference)
{
  constexpr double Epsilon = 1e-2;
  double           minimumGap = HUGE_VAL;
  for (size_t index = 1; index < heights.size(); ++index)
  {
    const double gap = heights[index] - heights[index - 1];
    minimumGap = gap > Epsilon ? std::min(minimumGap, gap) : minimumGap;
  }
  double referenceSpacing = 0;
  for (size_t axis = 0; reference != nullptr && reference->located && axis < 3; ++axis)
  {
    double cosine = 0;
    for (size_t row = 0; row < 3; ++row)
    {
      cosine += reference->direction[row][axis] * frame.geometry.direction[row][2];
    }
    referenceSpacing = std::abs(cosine) > 0.999 ? reference->spacing[axis] : referenceSpacing;
  }
  for (const double spacing : { frame.sliceSpacing, referenceSpacing, minimumGap, frame.thickness, 1.0 })
  {
    // The whole extent gives the spacing with less rounding.
    const double stepCount = std::rint(heights.back() / spacing);
    const double refined = stepCount > 0 ? heights.back() / stepCount : spacing;
    const auto   isMultiple = [refined](double height) {
      return std::abs(std::remainder(height, refined)) <= 0.1 * refined;
    };
    if (spacing > 0 && std::isnormal(refined) && std::abs(refined / spacing - 1) < 0.05 &&
        std::ranges::all_of(heights, isMultiple))
    {
      return refined;
    }
  }
  ThrowError("its frames are unevenly spaced");
}

/** Returns the grid of the frames, and appends each frame's slice index to `sliceIndices`. */
Geometry
ComputeGrid(const std::vector<DicomFrame> & frames, const Geometry * reference, std::vector<size_t> & sliceIndices)
{
  Geometry grid = frames.front().geometry;
  grid.spacing[2] = 1;
  const AffineMap     toIndex = GetIndexToPhysicalMap(grid).ComputeInverse();
  std::vector<double> heights;
  for (const DicomFrame & frame : frames)
  {
    const Vector3 offset = toIndex(frame.geometry.origin);
    if (!frame.hasPosition || !std::isfinite(offset[2]) || std::hypot(offset[0], offset[1]) > 0.5)
    {
      ThrowError("its frames are not one stack of slices with positions in the patient");
    }
    heights.push_back(offset[2]);
  }
  const double lowest = std::ranges::min(heights);
  std::ranges::for_each(heights, [lowest](double & height) { height -= lowest; });
  std::vector<double> sorted = heights;
  std::ranges::sort(sorted);
  grid.origin = grid.GetPosition({ 0, 0, lowest });
  grid.spacing[2] = FindSliceSpacing(frames.front(), sorted, reference);
  for (const double height : heights)
  {
    sliceIndices.push_back(std::lround(std::min<double>(height / grid.spacing[2], MaximumPixelCount)));
  }
  grid.size[2] = std::ranges::max(sliceIndices) + 1;
  return grid;
}

/** Returns the decompressed bytes of all frames. */
std::string
DecodePixelData(const DicomHeader & header, size_t frameCount)
{
  using namespace dicom;
  const DicomItem & root = header.root;
  const uint32_t    bitCount = root.GetUnsigned(BitsAllocated);
  if (!header.transferSyntax.IsEncapsulated() || root.FindElement(PixelData) == nullptr)
  {
    return std::string(root.GetBytes(PixelData));
  }
  if (bitCount == 1)
  {
    ThrowError("its binary frames are compressed, which is not supported; save it uncompressed");
  }
  gdcm::Bitmap bitmap;
  bitmap.SetNumberOfDimensions(3);
  bitmap.SetDimension(0, root.GetUnsigned(Columns));
  bitmap.SetDimension(1, root.GetUnsigned(Rows));
  bitmap.SetDimension(2, frameCount);
  bitmap.SetPixelFormat(bitCount == 8 ? gdcm::PixelFormat::UINT8 : gdcm::PixelFormat::UINT16);
  bitmap.SetPhotometricInterpretation(gdcm::PhotometricInterpretation::MONOCHROME2);
  bitmap.SetTransferSyntax(header.transferSyntax);
  bitmap.SetDataElement(*root.FindElement(PixelData));
  std::string bytes(bitmap.GetBufferLength(), '\0');
  return bitmap.GetBuffer(bytes.data()) ? bytes : "";
}

struct FrameLocation
{
  size_t   sliceIndex;
  uint32_t segmentNumber;
};

std::vector<Segment>
ReadSegments(const Path & path, const std::vector<FrameLocation> & frames, size_t framePixelCount)
{
  const DicomHeader header(path, true);
  const uint32_t    bitCount = header.root.GetUnsigned(dicom::BitsAllocated);
  const std::string type = header.root.GetText(dicom::SegmentationType);
  if (bitCount != 1 && bitCount != 8 && bitCount != 16)
  {
    ThrowError("its Bits Allocated must be 1, 8 or 16, and is {}", bitCount);
  }
  const std::string bytes = DecodePixelData(header, frames.size());
  if (8 * bytes.size() < frames.size() * framePixelCount * bitCount)
  {
    ThrowTruncatedError();
  }
  // Binary frames follow each other without padding, the least significant bit first.
  const auto getValue = [&bytes, bitCount](size_t index) -> uint32_t {
    const auto getByte = [&bytes](size_t offset) { return static_cast<uint8_t>(bytes[offset]); };
    if (bitCount == 1)
    {
      return getByte(index / 8) >> index % 8 & 1;
    }
    return bitCount == 8 ? getByte(index) : getByte(2 * index) + 256 * getByte(2 * index + 1);
  };
  const uint32_t maximum = type == "FRACTIONAL" ? header.root.GetUnsigned(dicom::MaximumFractionalValue, 255) : 1;
  const bool     isLabelMap = type == "LABELMAP";

  std::map<uint32_t, Segment> segments;
  for (size_t frame = 0; frame < frames.size(); ++frame)
  {
    const size_t first = frame * framePixelCount;
    const size_t offset = frames[frame].sliceIndex * framePixelCount;
    if (!isLabelMap)
    {
      AppendRuns(segments[frames[frame].segmentNumber], offset, framePixelCount, [&](size_t pixel) {
        return 2 * getValue(first + pixel) > maximum;
      });
    }
    for (size_t begin = 0, end = 1; isLabelMap && begin < framePixelCount; ++end)
    {
      if (end == framePixelCount || getValue(first + end) != getValue(first + begin))
      {
        segments[getValue(first + begin)].runs.emplace_back(offset + begin, offset + end);
        begin = end;
      }
    }
  }
  if (segments.erase(0) > 0 && !isLabelMap)
  {
    ThrowError("one of its frames has no Referenced Segment Number");
  }
  std::vector<Segment> list;
  for (auto & [number, segment] : segments)
  {
    list.emplace_back(number, std::move(segment.runs));
  }
  return list;
}
} // namespace

StoredImage
DescribeDicomSeg(const DicomHeader & header, const ReadContext & context)
{
  const std::vector<DicomFrame> frames = header.ListFrames();
  std::vector<size_t>           sliceIndices;
  StoredImage                   stored;
  stored.format = "DICOM SEG";
  stored.files = { header.path };
  stored.type = IOComponentEnum::UINT;
  stored.isCroppedToSegments = true;
  stored.SetGrid(ComputeGrid(frames, context.reference, sliceIndices));
  for (const DicomItem & segment : header.root.GetItems(dicom::SegmentSequence))
  {
    const std::string name = DecodeDicomText(segment.GetText(dicom::SegmentLabel), header.root);
    stored.classNames[segment.GetUnsigned(dicom::SegmentNumber)] = IsGeneratedName(name) ? "" : name;
  }
  std::vector<FrameLocation> locations;
  for (size_t index = 0; index < frames.size(); ++index)
  {
    locations.push_back({ sliceIndices[index], frames[index].segmentNumber });
  }
  stored.readSegments = [path = header.path, locations, pixelCount = frames.front().geometry.GetPixelCount()](
                          const Execution &) { return ReadSegments(path, locations, pixelCount); };
  return stored;
}
} // namespace itk::segtree

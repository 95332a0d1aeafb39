// SPDX-License-Identifier: Apache-2.0
#include "segtreeDicomHeader.h"

#include "segtreeDicomAttributes.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeRawValues.h"

#include <gdcmReader.h>
#include <gdcmTrace.h>

#include <cmath>

namespace itk::segtree
{
namespace
{
Vector3
ComputeUnitCrossProduct(const Vector3 & a, const Vector3 & b)
{
  const Vector3 product{ a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0] };
  const double  length = std::hypot(product[0], product[1], product[2]);
  if (!std::isnormal(length))
  {
    ThrowError("its Image Orientation (Patient) does not span a plane");
  }
  return { product[0] / length, product[1] / length, product[2] / length };
}

/** Finds an attribute in a frame's functional group, the shared one, or the data set itself. */
struct FrameAttributes
{
  std::vector<double>
  GetNumbers(const DicomAttribute & group, const DicomAttribute & attribute) const
  {
    for (const DicomItem & item : { frame.GetFirstItem(group),
                                    shared.GetFirstItem(group),
                                    root,
                                    root.GetFirstItem(dicom::DetectorInformationSequence) })
    {
      if (std::vector<double> numbers = item.GetNumbers(attribute); !numbers.empty())
      {
        return numbers;
      }
    }
    return {};
  }

  double
  GetNumber(const DicomAttribute & group, const DicomAttribute & attribute, double defaultValue) const
  {
    const std::vector<double> numbers = GetNumbers(group, attribute);
    return numbers.empty() ? defaultValue : numbers.front();
  }

  DicomItem frame;
  DicomItem shared;
  DicomItem root;
};

DicomFrame
ReadFrame(const FrameAttributes & attributes)
{
  using namespace dicom;
  DicomFrame frame;
  frame.slope =
    attributes.GetNumber(PixelValueTransformationSequence, RescaleSlope, attributes.root.GetNumber(DoseGridScaling, 1));
  frame.slope = frame.slope != 0 ? frame.slope : 1;
  frame.intercept = attributes.GetNumber(PixelValueTransformationSequence, RescaleIntercept, 0);
  frame.thickness = attributes.GetNumber(PixelMeasuresSequence, SliceThickness, 0);
  frame.sliceSpacing = std::abs(attributes.GetNumber(PixelMeasuresSequence, SpacingBetweenSlices, 0));
  frame.segmentNumber =
    static_cast<uint32_t>(attributes.GetNumber(SegmentIdentificationSequence, ReferencedSegmentNumber, 0));

  Geometry & geometry = frame.geometry;
  geometry.dimension = 3;
  geometry.size = { attributes.root.GetUnsigned(Columns), attributes.root.GetUnsigned(Rows), 1 };
  geometry.spacing[2] = frame.sliceSpacing > 0 ? frame.sliceSpacing : 1;
  // The last attribute present takes precedence. Its first value is the spacing between rows.
  for (const DicomAttribute & attribute : { NominalScannedPixelSpacing, ImagerPixelSpacing, PixelSpacing })
  {
    if (const auto spacing = attributes.GetNumbers(PixelMeasuresSequence, attribute);
        spacing.size() == 2 && spacing[0] > 0 && spacing[1] > 0)
    {
      std::ranges::reverse_copy(spacing, geometry.spacing.begin());
    }
  }
  if (const auto cosines = attributes.GetNumbers(PlaneOrientationSequence, ImageOrientationPatient);
      cosines.size() == 6)
  {
    const Vector3 column{ cosines[3], cosines[4], cosines[5] };
    const Vector3 normal = ComputeUnitCrossProduct({ cosines[0], cosines[1], cosines[2] }, column);
    const Vector3 xAxis = ComputeUnitCrossProduct(column, normal);
    const Vector3 yAxis = ComputeUnitCrossProduct(normal, xAxis);
    for (size_t row = 0; row < 3; ++row)
    {
      geometry.direction[row] = { xAxis[row], yAxis[row], normal[row] };
    }
  }
  const auto position = attributes.GetNumbers(PlanePositionSequence, ImagePositionPatient);
  frame.hasPosition = position.size() == 3;
  std::copy_n(position.begin(), frame.hasPosition ? 3 : 0, geometry.origin.begin());
  return frame;
}

DicomHeader::Kind
GetKind(const DicomItem & root)
{
  using enum DicomHeader::Kind;
  if (root.FindElement(dicom::StructureSetROISequence) != nullptr)
  {
    return StructureSet;
  }
  if (root.GetUnsigned(dicom::Rows) == 0 || root.GetUnsigned(dicom::BitsAllocated) == 0)
  {
    return Other;
  }
  return root.FindElement(dicom::SegmentSequence) != nullptr ? Segmentation : Image;
}
} // namespace

DicomHeader::DicomHeader(Path file, bool withPixels)
  : path(std::move(file))
{
  using namespace dicom;
  [[maybe_unused]] static const bool isSilenced = (gdcm::Trace::WarningOff(), gdcm::Trace::ErrorOff(), true);
  gdcm::Reader                       reader;
  reader.SetFileName(path.c_str());
  if (!(withPixels ? reader.Read() : reader.ReadUpToTag(PixelData.GetTag(), { PixelData.GetTag() })))
  {
    ThrowHeaderError();
  }
  root = DicomItem(std::make_shared<gdcm::DataSet>(reader.GetFile().GetDataSet()));
  transferSyntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
  kind = GetKind(root);
  if (withPixels || kind == Kind::StructureSet || kind == Kind::Other || transferSyntax.IsEncapsulated() ||
      transferSyntax == gdcm::TransferSyntax::DeflatedExplicitVRLittleEndian)
  {
    return;
  }
  // GDCM fills in what a truncated file lacks. Subsampled colour has two samples a pixel.
  const bool isSubsampled = root.GetText(PhotometricInterpretation).ends_with("422");
  double     bitCount = isSubsampled ? 2 : root.GetNumber(SamplesPerPixel, 1);
  for (const DicomAttribute & factor : { Rows, Columns, NumberOfFrames, BitsAllocated })
  {
    bitCount *= root.GetNumber(factor, 1);
  }
  if (static_cast<double>(reader.GetStreamCurrentPosition()) + bitCount / 8 >
      static_cast<double>(std::filesystem::file_size(path)))
  {
    ThrowTruncatedError();
  }
}

std::vector<DicomFrame>
DicomHeader::ListFrames() const
{
  using namespace dicom;
  constexpr size_t             MaximumFrameCount = 1'000'000;
  const size_t                 frameCount = std::max(root.GetUnsigned(NumberOfFrames), 1U);
  const std::vector<DicomItem> groups = root.GetItems(PerFrameFunctionalGroupsSequence);
  if (frameCount > MaximumFrameCount || (!groups.empty() && groups.size() != frameCount))
  {
    ThrowError(
      "it has {} and {}", FormatCount(frameCount, "frame"), FormatCount(groups.size(), "per-frame functional group"));
  }
  const DicomItem           shared = root.GetFirstItem(SharedFunctionalGroupsSequence);
  const std::vector<double> offsets = root.GetNumbers(GridFrameOffsetVector);
  std::vector<DicomFrame>   frames;
  for (size_t index = 0; index < frameCount; ++index)
  {
    const DicomItem group = groups.empty() ? DicomItem() : groups[index];
    Geometry &      geometry = frames.emplace_back(ReadFrame({ group, shared, root })).geometry;
    // Frames without a position of their own follow the first along the normal.
    if (group.FindElement(PlanePositionSequence) == nullptr)
    {
      geometry.origin =
        geometry.GetPosition({ 0,
                               0,
                               index < offsets.size() ? (offsets[index] - offsets.front()) / geometry.spacing[2]
                                                      : static_cast<double>(index) });
    }
  }
  return frames;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeAlignment.h"
#include "segtreeDicomAttributes.h"
#include "segtreeDicomHeader.h"
#include "segtreeDicomSeries.h"
#include "segtreeFormat.h"
#include "segtreeFormatWriters.h"
#include "segtreeRawValues.h"
#include "segtreeSegments.h"

#include <gdcmUIDGenerator.h>
#include <gdcmWriter.h>

#include <algorithm>
#include <chrono>

#include <mutex>
#include <set>

// The Segmentation IOD of DICOM PS3.3, A.51.
namespace itk::segtree
{
namespace
{
using namespace dicom;

std::string
GenerateUid()
{
  static std::mutex      mutex;
  const std::scoped_lock lock(mutex);
  return gdcm::UIDGenerator().Generate();
}

std::vector<DicomBuilder>
MakeCode(const char * value, const char * scheme, const char * meaning)
{
  return {
    DicomBuilder().SetText(CodeValue, value).SetText(CodingSchemeDesignator, scheme).SetText(CodeMeaning, meaning)
  };
}

DicomBuilder
MakeReference(const DicomItem & source)
{
  return DicomBuilder()
    .SetText(ReferencedSOPClassUID, source.GetText(SOPClassUID))
    .SetText(ReferencedSOPInstanceUID, source.GetText(SOPInstanceUID));
}

/** A long string has up to 64 characters, and no backslash or control character. */
std::string
FormatLongString(const std::string & name)
{
  std::string text;
  size_t      characterCount = 0;
  for (const char byte : name)
  {
    characterCount += (byte & 0xc0) != 0x80 ? 1 : 0;
    if (characterCount <= 64)
    {
      text += byte == '\\' || static_cast<uint8_t>(byte) < ' ' ? ' ' : byte;
    }
  }
  return text;
}

/** Copies the patient, study and frame of reference attributes from `source`. */
void
CopyIdentity(const DicomItem & source, const SegmentNames & names, DicomBuilder & root)
{
  const std::string characterSet = source.GetText(SpecificCharacterSet);
  const bool        needsUtf8 = std::ranges::any_of(names, [](const auto & entry) {
    return std::ranges::any_of(entry.second, [](char byte) { return (byte & 0x80) != 0; });
  });
  if (needsUtf8 && !characterSet.empty() && characterSet != "ISO_IR 100" && characterSet != Utf8CharacterSet)
  {
    ThrowError("the class names are not ASCII, and the series has the character set {}, which cannot be converted",
               characterSet);
  }
  if (needsUtf8 || !characterSet.empty())
  {
    root.SetText(SpecificCharacterSet, needsUtf8 ? std::string(Utf8CharacterSet) : characterSet);
  }
  for (const DicomAttribute & attribute : { PatientName,
                                            PatientID,
                                            PatientBirthDate,
                                            PatientSex,
                                            StudyInstanceUID,
                                            StudyDate,
                                            StudyTime,
                                            StudyID,
                                            AccessionNumber,
                                            ReferringPhysicianName,
                                            FrameOfReferenceUID,
                                            PositionReferenceIndicator })
  {
    const std::string text = source.GetText(attribute);
    root.SetText(attribute, needsUtf8 ? DecodeDicomText(text, source) : text);
    if (text.empty() && attribute.vr == gdcm::VR::UI)
    {
      root.SetText(attribute, GenerateUid());
    }
  }
}

void
DescribeInstance(const DicomItem & source, DicomBuilder & root)
{
  // Formatting a chrono type directly costs seconds of compile time.
  const auto                        now = std::chrono::system_clock::now();
  const std::chrono::year_month_day date(std::chrono::floor<std::chrono::days>(now));
  const std::chrono::hh_mm_ss       time(now - std::chrono::sys_days(date));
  root.SetText(SOPClassUID, std::string(SegmentationStorage))
    .SetText(SOPInstanceUID, GenerateUid())
    .SetText(SeriesInstanceUID, GenerateUid())
    .SetText(Modality, "SEG")
    .SetText(SeriesDescription, "Segmentation")
    .SetText(SeriesNumber, "300")
    .SetText(InstanceNumber, "1")
    .SetText(ImageType, "DERIVED\\PRIMARY")
    .SetText(ContentDate,
             Format("{:04}{:02}{:02}", int{ date.year() }, unsigned{ date.month() }, unsigned{ date.day() }))
    .SetText(ContentTime,
             Format("{:02}{:02}{:02}", time.hours().count(), time.minutes().count(), time.seconds().count()))
    .SetText(ContentLabel, "SEGMENTATION")
    .SetText(ContentDescription, "")
    .SetText(ContentCreatorName, "")
    .SetText(Manufacturer, "SegmentationTrees")
    .SetText(ManufacturerModelName, "segtree")
    .SetText(DeviceSerialNumber, "0")
    .SetText(SoftwareVersions, SEGTREE_VERSION)
    .SetText(SegmentationType, "BINARY")
    .SetText(SegmentsOverlap, "NO")
    .SetText(PhotometricInterpretation, "MONOCHROME2")
    .SetText(LossyImageCompression, source.GetText(LossyImageCompression) == "01" ? "01" : "00");
  for (const auto & [attribute, value] : { std::pair(SamplesPerPixel, 1),
                                           { BitsAllocated, 1 },
                                           { BitsStored, 1 },
                                           { HighBit, 0 },
                                           { PixelRepresentation, 0 } })
  {
    root.SetNumbers(attribute, { static_cast<double>(value) });
  }
}

/** Frames are indexed by segment, then by position. */
void
DescribeDimensions(DicomBuilder & root)
{
  const std::string uid = GenerateUid();
  const auto        makeIndex = [&uid](const DicomAttribute & index, const DicomAttribute & group) {
    const auto getWords = [](const DicomAttribute & attribute) {
      return std::vector{ static_cast<double>(attribute.group), static_cast<double>(attribute.element) };
    };
    return DicomBuilder()
      .SetText(DimensionOrganizationUID, uid)
      .SetNumbers(DimensionIndexPointer, getWords(index))
      .SetNumbers(FunctionalGroupPointer, getWords(group));
  };
  root.SetItems(DimensionOrganizationSequence, { DicomBuilder().SetText(DimensionOrganizationUID, uid) })
    .SetItems(DimensionIndexSequence,
              { makeIndex(ReferencedSegmentNumber, SegmentIdentificationSequence),
                makeIndex(ImagePositionPatient, PlanePositionSequence) });
}

void
DescribeSource(const DicomSeries & series, DicomBuilder & root)
{
  const Geometry &    grid = series.geometry;
  std::vector<double> cosines;
  for (size_t index = 0; index < 6; ++index)
  {
    cosines.push_back(grid.direction[index % 3][index / 3] + 0.0);
  }
  const auto                measures = DicomBuilder()
                                         .SetNumbers(PixelSpacing, { grid.spacing[1], grid.spacing[0] })
                                         .SetNumbers(SliceThickness, { grid.spacing[2] })
                                         .SetNumbers(SpacingBetweenSlices, { grid.spacing[2] });
  std::vector<DicomBuilder> instances;
  std::set<Path>            listed;
  for (const DicomSeries::Slice & slice : series.slices)
  {
    if (listed.insert(slice.header->path).second)
    {
      instances.push_back(MakeReference(slice.header->root));
    }
  }
  root.SetNumbers(Columns, { static_cast<double>(grid.size[0]) })
    .SetNumbers(Rows, { static_cast<double>(grid.size[1]) })
    .SetItems(SharedFunctionalGroupsSequence,
              { DicomBuilder()
                  .SetItems(PlaneOrientationSequence, { DicomBuilder().SetNumbers(ImageOrientationPatient, cosines) })
                  .SetItems(PixelMeasuresSequence, { measures }) })
    .SetItems(ReferencedSeriesSequence,
              { DicomBuilder()
                  .SetText(SeriesInstanceUID, series.slices.front().header->root.GetText(SeriesInstanceUID))
                  .SetItems(ReferencedInstanceSequence, instances) });
}

DicomBuilder
DescribeSegment(size_t number, int64_t label, const std::string & name)
{
  const std::vector<DicomBuilder> tissue = MakeCode("85756007", "SCT", "Tissue");
  return DicomBuilder()
    .SetNumbers(SegmentNumber, { static_cast<double>(number) })
    .SetText(SegmentLabel, name.empty() ? Format("Segment_{}", label) : FormatLongString(name))
    .SetText(SegmentAlgorithmType, "AUTOMATIC")
    .SetText(SegmentAlgorithmName, "SegmentationTrees")
    .SetItems(SegmentedPropertyCategoryCodeSequence, tissue)
    .SetItems(SegmentedPropertyTypeCodeSequence, tissue);
}

DicomBuilder
DescribeFrame(const DicomSeries & series, size_t segmentNumber, size_t sliceIndex)
{
  const DicomSeries::Slice & slice = series.slices[sliceIndex];
  DicomBuilder               source = MakeReference(slice.header->root);
  source.SetText(SpatialLocationsPreserved, "YES")
    .SetItems(PurposeOfReferenceCodeSequence, MakeCode("121322", "DCM", "Source image for image processing operation"));
  if (slice.header->root.GetUnsigned(NumberOfFrames) > 1)
  {
    source.SetNumbers(ReferencedFrameNumber, { static_cast<double>(slice.frameIndex + 1) });
  }
  const auto number = static_cast<double>(segmentNumber);
  const auto [x, y, z] = series.geometry.GetPosition({ 0, 0, static_cast<double>(sliceIndex) });
  return DicomBuilder()
    .SetItems(DerivationImageSequence,
              { DicomBuilder()
                  .SetItems(SourceImageSequence, { source })
                  .SetItems(DerivationCodeSequence, MakeCode("113076", "DCM", "Segmentation")) })
    .SetItems(FrameContentSequence,
              { DicomBuilder().SetNumbers(DimensionIndexValues, { number, static_cast<double>(sliceIndex + 1) }) })
    .SetItems(PlanePositionSequence, { DicomBuilder().SetNumbers(ImagePositionPatient, { x, y, z }) })
    .SetItems(SegmentIdentificationSequence, { DicomBuilder().SetNumbers(ReferencedSegmentNumber, { number }) });
}

/** Adds a frame for each segment and each slice in which it has a pixel. */
void
AddFrames(const ImageView & labels, SegmentNames names, const DicomSeries & series, DicomBuilder & root)
{
  const size_t               framePixelCount = series.geometry.size[0] * series.geometry.size[1];
  std::map<int64_t, Segment> segments;
  for (Segment & segment : ExtractSegments(labels))
  {
    names.try_emplace(segment.label);
    segments[segment.label] = std::move(segment);
  }
  names.erase(0);
  if (names.empty())
  {
    names.try_emplace(1);
  }
  std::vector<DicomBuilder> descriptions;
  std::vector<DicomBuilder> frames;
  std::string               bits;
  const auto                addFrame = [&](size_t segmentNumber, size_t sliceIndex) {
    frames.push_back(DescribeFrame(series, segmentNumber, sliceIndex));
    if (segmentNumber > UINT16_MAX || frames.size() * framePixelCount / 8 >= UINT32_MAX - 1)
    {
      ThrowError("its {} segments exceed the size of a DICOM SEG", names.size());
    }
    bits.resize((frames.size() * framePixelCount + 7) / 8);
  };
  for (const auto & [label, name] : names)
  {
    descriptions.push_back(DescribeSegment(descriptions.size() + 1, label, name));
    size_t sliceIndex = SIZE_MAX;
    for (const auto & [begin, end] : segments[label].runs)
    {
      for (size_t pixel = begin; pixel < end; ++pixel)
      {
        if (pixel / framePixelCount != sliceIndex)
        {
          sliceIndex = pixel / framePixelCount;
          addFrame(descriptions.size(), sliceIndex);
        }
        const size_t bit = (frames.size() - 1) * framePixelCount + pixel % framePixelCount;
        bits[bit / 8] = static_cast<char>(bits[bit / 8] | 1 << bit % 8);
      }
    }
  }
  // The standard requires a frame.
  if (frames.empty())
  {
    addFrame(1, 0);
  }
  root.SetItems(SegmentSequence, descriptions)
    .SetItems(PerFrameFunctionalGroupsSequence, frames)
    .SetNumbers(NumberOfFrames, { static_cast<double>(frames.size()) })
    .SetText(PixelData, std::move(bits));
}
} // namespace

void
WriteDicomSeg(const ImageView & labels, const SegmentNames & names, const Path & source, const Path & path)
{
  const DicomSeries series(source);
  const ImageView   aligned = AlignLosslessly(labels, series.geometry, PixelMeaning::Labels);
  RequireSameGrid(series.geometry, source.string(), aligned.geometry, "the label image");
  const DicomItem & first = series.slices.front().header->root;
  DicomBuilder      root;
  CopyIdentity(first, names, root);
  DescribeInstance(first, root);
  DescribeDimensions(root);
  DescribeSource(series, root);
  AddFrames(aligned, names, series, root);

  std::ostringstream stream;
  gdcm::Writer       writer;
  writer.SetStream(stream);
  writer.GetFile().SetDataSet(root.dataSet);
  writer.GetFile().GetHeader().SetDataSetTransferSyntax(gdcm::TransferSyntax::ExplicitVRLittleEndian);
  if (!writer.Write())
  {
    ThrowError("GDCM cannot encode the data set");
  }
  AppendBytes(path, { stream.view() }, false);
}
} // namespace itk::segtree

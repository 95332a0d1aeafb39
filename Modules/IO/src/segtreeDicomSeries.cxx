// SPDX-License-Identifier: Apache-2.0
#include "segtreeDicomSeries.h"

#include "segtreeDicomAttributes.h"
#include "segtreeDicomHeader.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeImageFormats.h"
#include "segtreeRawValues.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
using Headers = std::vector<std::shared_ptr<const DicomHeader>>;

Headers
ReadHeaders(const Path & directory)
{
  std::vector<Path> files;
  std::copy_if(fs::recursive_directory_iterator(directory), {}, std::back_inserter(files), IsDicomFile);
  std::ranges::sort(files);
  Headers headers;
  for (const Path & file : files)
  {
    RunWithErrorPrefix(file.string() + ": ", [&] { headers.push_back(std::make_shared<DicomHeader>(file, false)); });
  }
  return headers;
}

bool
IsLocalizer(const std::shared_ptr<const DicomHeader> & header)
{
  return header->root.GetText(dicom::ImageType).contains("LOCALIZER");
}

/** Groups as itk::GDCMSeriesFileNames does with series details, and in its order. */
std::vector<Headers>
GroupIntoSeries(const Headers & headers)
{
  using namespace dicom;
  std::map<std::string, Headers> groups;
  for (const auto & header : headers)
  {
    const DicomItem & root = header->root;
    std::string       key = Format("{}.{}{}{}{}{}",
                                   root.GetText(SeriesInstanceUID),
                                   root.GetText(SeriesNumber),
                                   root.GetText(SequenceName),
                                   root.GetText(SliceThickness),
                                   root.GetUnsigned(Rows),
                                   root.GetUnsigned(Columns));
    if (header->kind == DicomHeader::Kind::Image || header->kind == DicomHeader::Kind::Segmentation)
    {
      groups[std::move(key)].push_back(header);
    }
  }
  return { std::from_range, groups | std::views::values };
}

Headers
SelectSeries(const Path & path, const Path & directory, const Headers & headers)
{
  const std::vector<Headers> series = GroupIntoSeries(headers);
  std::vector<Headers>       volumes;
  std::string                choices;
  for (size_t index = 0; index < series.size(); ++index)
  {
    const Headers & files = series[index];
    const Path      choice = directory / Format("series-{}", index + 1);
    if (files.front()->kind != DicomHeader::Kind::Image)
    {
      continue;
    }
    if (path == choice || (path == directory && series.size() == 1))
    {
      return files;
    }
    const std::string description =
      DecodeDicomText(files.front()->root.GetText(dicom::SeriesDescription), files.front()->root);
    choices += Format("{}{} ({}{}{})",
                      choices.empty() ? "" : ", ",
                      choice.string(),
                      description,
                      description.empty() ? "" : ", ",
                      FormatCount(files.size(), "file"));
    if (!std::ranges::all_of(files, IsLocalizer))
    {
      volumes.push_back(files);
    }
  }
  if (choices.empty())
  {
    ThrowError("it is a directory without a DICOM image");
  }
  if (volumes.size() != 1 || path != directory)
  {
    ThrowError("the directory holds {} series; name one of {}", series.size(), choices);
  }
  return volumes.front();
}

struct LocatedFrame
{
  DicomSeries::Slice slice;
  Geometry           geometry;
  /** Its origin, as a continuous index of the first frame. */
  Vector3 offset;
};

bool
AreParallel(const Geometry & first, const Geometry & second)
{
  return std::ranges::equal(first.direction, second.direction, [](const Vector3 & a, const Vector3 & b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < 1e-3;
  });
}

/** Removes the frames that are marked as localisers, and a frame whose orientation differs from all others. */
void
RemoveLocalizers(std::vector<LocatedFrame> & frames)
{
  const auto isMarked = [](const LocatedFrame & frame) { return IsLocalizer(frame.slice.header); };
  if (!std::ranges::all_of(frames, isMarked))
  {
    std::erase_if(frames, isMarked);
  }
  for (size_t index = 0; frames.size() > 3 && index < 2; ++index)
  {
    const auto isOblique = [geometry = frames[index].geometry](const LocatedFrame & frame) {
      return !AreParallel(frame.geometry, geometry);
    };
    if (std::ranges::count_if(frames, isOblique) == 1)
    {
      std::erase_if(frames, isOblique);
    }
  }
}

/** Sorts the frames along the normal. */
Geometry
ComputeStackGeometry(std::vector<LocatedFrame> & frames)
{
  Geometry geometry = frames.front().geometry;
  if (frames.size() == 1)
  {
    return geometry;
  }
  geometry.spacing[2] = 1;
  const AffineMap toIndex = GetIndexToPhysicalMap(geometry).ComputeInverse();
  for (LocatedFrame & frame : frames)
  {
    frame.offset = toIndex(frame.geometry.origin);
    if (frame.geometry.size != geometry.size || !AreParallel(frame.geometry, geometry) ||
        !std::isfinite(frame.offset[2]))
    {
      ThrowError("its slices differ in size or orientation, as {} shows", frame.slice.header->path.string());
    }
  }
  const auto getHeight = [](const LocatedFrame & frame) { return frame.offset[2]; };
  std::ranges::stable_sort(frames, {}, getHeight);
  if (std::ranges::adjacent_find(frames, [](double a, double b) { return b - a < 1e-4; }, getHeight) != frames.end())
  {
    ThrowError(
      "its series has several images at one position, such as echoes or time points; convert one of them to NIfTI");
  }
  const Vector3 first = frames.front().offset;
  const double  step = (frames.back().offset[2] - first[2]) / static_cast<double>(frames.size() - 1);
  for (size_t index = 0; index < frames.size(); ++index)
  {
    const Vector3 & offset = frames[index].offset;
    if (std::abs(offset[2] - first[2] - static_cast<double>(index) * step) > 0.2 * step)
    {
      ThrowError("its slices are unevenly spaced, or some are missing, near {}",
                 frames[index].slice.header->path.string());
    }
    if (std::hypot(offset[0] - first[0], offset[1] - first[1]) > 0.5)
    {
      ThrowError("its slices are sheared, as by a tilted gantry; resample them, as dcm2niix does");
    }
  }
  geometry.origin = frames.front().geometry.origin;
  geometry.size[2] = frames.size();
  geometry.spacing[2] = step;
  return geometry;
}
} // namespace

bool
IsDicomFile(const Path & path)
{
  if (!fs::is_regular_file(path) || path.filename().string().starts_with('.'))
  {
    return false;
  }
  if (FindFormat(path) != nullptr)
  {
    return HasCodec(path, Codec::Dicom);
  }
  // A file without the preamble starts with one of the first elements of group 8. The SOP class follows.
  const std::string start = ReadFileBytes(path, 132);
  const bool        hasFirstTag = start.size() == 132 && start[0] == 8 && start[1] == 0 && start[3] == 0;
  return start.size() == 132 && (start.ends_with("DICM") || (hasFirstTag && start.contains("1.2.840.10008")));
}

bool
IsDicomDirectory(const Path & path)
{
  return fs::is_directory(path) && std::any_of(fs::recursive_directory_iterator(path), {}, IsDicomFile);
}

std::vector<Path>
ListDicomSegmentations(const Path & directory)
{
  std::vector<Path> files;
  for (const auto & header : ReadHeaders(directory))
  {
    if (header->kind == DicomHeader::Kind::Segmentation || header->kind == DicomHeader::Kind::StructureSet)
    {
      files.push_back(header->path);
    }
  }
  return files;
}

DicomSeries::DicomSeries(const Path & path)
{
  const bool    isFile = fs::is_regular_file(path);
  const Path    directory = fs::is_directory(path) ? path : path.parent_path();
  const Headers all = isFile ? Headers{ std::make_shared<DicomHeader>(path, false) } : ReadHeaders(directory);
  std::ranges::transform(all, std::back_inserter(files), &DicomHeader::path);
  std::vector<LocatedFrame> frames;
  for (const auto & header : isFile ? all : SelectSeries(path, directory, all))
  {
    if (header->kind != DicomHeader::Kind::Image)
    {
      ThrowError("it is a DICOM object of modality '{}' that holds no image", header->root.GetText(dicom::Modality));
    }
    size_t index = 0;
    for (const DicomFrame & frame : header->ListFrames())
    {
      frames.push_back({ { header, index++, frame.slope, frame.intercept }, frame.geometry, {} });
    }
  }
  const size_t frameCount = frames.size();
  RemoveLocalizers(frames);
  if (frames.size() < frameCount)
  {
    warnings.push_back(Format("is read without {}", FormatCount(frameCount - frames.size(), "localiser image")));
  }
  geometry = ComputeStackGeometry(frames);
  std::ranges::transform(frames, std::back_inserter(slices), &LocatedFrame::slice);
}
} // namespace itk::segtree

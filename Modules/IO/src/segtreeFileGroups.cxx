// SPDX-License-Identifier: Apache-2.0
// Several files that make one image.

#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeImageDirectory.h"
#include "segtreeImageFile.h"
#include "segtreeImageFormats.h"
#include "segtreeParameterNames.h"
#include "segtreeRawValues.h"
#include "segtreeSegments.h"

#include <algorithm>

namespace itk::segtree
{
namespace
{
constexpr const char * BatchHint = "; to process the files one by one, name them all, as in DIRECTORY/*";

/** Sorts `files` by number. Throws unless the numbers increase in equal steps. */
std::vector<Path>
OrderSlices(const std::vector<Path> & files)
{
  const std::map<uint64_t, Path> sorted = SortByNumber(files);
  if (sorted.empty())
  {
    ThrowError("it is a directory with neither DICOM files nor slices whose names differ only in a number{}",
               BatchHint);
  }
  const uint64_t    first = sorted.begin()->first;
  const uint64_t    step = std::next(sorted.begin())->first - first;
  std::vector<Path> slices;
  for (const auto & [number, path] : sorted)
  {
    if (number != first + step * slices.size())
    {
      ThrowError("the numbers of its slices have a gap before {}{}", path.filename().string(), BatchHint);
    }
    slices.push_back(path);
  }
  return slices;
}
} // namespace

StoredImage
DescribeSlices(const std::vector<Path> & files, const ReadContext & context)
{
  const std::vector<Path> slices = OrderSlices(files);
  StoredImage             stored = DescribeImage(slices.front(), { context.role, {} });
  if (std::ranges::contains(stored.files, slices.back()))
  {
    // The first file describes a stack that spans the others, as in OME-TIFF.
    return stored;
  }
  if (ResolveAxes(stored, { context.role, {} }).geometry.size[2] > 1 || stored.readSegments)
  {
    ThrowError("it is a directory of volumes{}", BatchHint);
  }
  std::vector<std::function<ImageView(const Execution &)>> readers{ stored.readValues };
  for (size_t index = 1; index < slices.size(); ++index)
  {
    const StoredImage slice = DescribeImage(slices[index], { context.role, {} });
    if (std::tie(slice.axes, slice.shape, slice.type, slice.slope, slice.intercept, slice.orientation) !=
        std::tie(stored.axes, stored.shape, stored.type, stored.slope, stored.intercept, stored.orientation))
    {
      ThrowError("its slices differ in size or type, as {} shows{}", slices[index].filename().string(), BatchHint);
    }
    readers.push_back(slice.readValues);
    stored.files.append_range(slice.files);
  }
  const size_t sliceValueCount = stored.GetValueCount();
  stored.readValues = [readers, sliceValueCount, type = stored.type](const Execution & execution) {
    ImageView    volume = AllocateValues(type, readers.size() * sliceValueCount);
    const size_t byteCount = sliceValueCount * GetValueSize(type);
    execution.ForEach(readers.size(), [&](size_t index) {
      const ImageView slice = readers[index]({});
      std::copy_n(static_cast<const char *>(slice.data), byteCount, GetWritableData(volume) + index * byteCount);
    });
    return volume;
  };
  std::ranges::replace(stored.axes, 'z', 't');
  stored.axes.insert(0, "z");
  stored.shape.insert(stored.shape.begin(), slices.size());
  stored.format += " slices";
  stored.geometry.spacing[2] = stored.geometry.spacing[0];
  stored.geometry.located = false;
  stored.geometry.sourceHeader.clear();
  stored.alternativeGeometry.reset();
  stored.warnings.push_back(
    Format("is read as a volume of {} slices; {} gives their distance", slices.size(), GetParameterName("spacing")));
  return stored;
}

StoredImage
DescribeClassFiles(const std::vector<Path> & files, const ReadContext & context)
{
  StoredImage stored;
  stored.format = "a mask for each class";
  stored.type = IOComponentEnum::UINT;
  stored.hasAssignedLabels = true;
  ReadOptions options = context.options;
  options.segments.clear();
  std::vector<ImageFile> masks;
  for (const Path & file : files)
  {
    stored.files.append_range(
      masks.emplace_back(file, ReadContext{ Role::Labels, options, context.reference }).GetStored().files);
    stored.classNames[std::ssize(masks)] = GetCaseName(file);
  }
  // Each mask may be cropped to its own class.
  const bool haveEqualSizes = std::ranges::all_of(
    masks, [&](const ImageFile & mask) { return mask.GetGeometry().size == masks.front().GetGeometry().size; });
  const GridReference grid = haveEqualSizes || context.reference == nullptr
                               ? ComputeEnclosingGrid(masks)
                               : GridReference{ "the image", *context.reference, {}, {} };
  std::ranges::for_each(masks, [&grid](ImageFile & mask) { mask.AlignTo(grid); });
  stored.SetGrid(grid.geometry);
  stored.alternativeGeometry = grid.alternativeGeometry;
  stored.readSegments = [masks](const Execution & execution) {
    std::vector<Segment> segments(masks.size());
    execution.ForEachNested(masks.size(), [&](size_t index, const Execution & nested) {
      std::vector<Segment> parts = ExtractSegments(masks[index].Read(nested));
      if (parts.size() > 1)
      {
        ThrowError("{} must be the binary mask of one class, and has {} labels other than 0",
                   masks[index].GetPath().string(),
                   parts.size());
      }
      segments[index] = parts.empty() ? Segment() : std::move(parts.front());
      segments[index].label = static_cast<int64_t>(index + 1);
    });
    return segments;
  };
  return stored;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeTruthFiles.h"

#include "segtreeClassCatalog.h"
#include "segtreeDicomSeries.h"
#include "segtreeFormat.h"
#include "segtreeFormatReaders.h"
#include "segtreeImageDirectory.h"
#include "segtreeImageFormats.h"
#include "segtreeSegments.h"

#include <algorithm>

namespace itk::segtree
{
namespace
{
/** Whether the name is a number, alone or after a prefix such as "reader". */
bool
HasAnnotatorName(const Path & file)
{
  constexpr auto Prefixes = std::to_array<std::string_view>(
    { "", "annotation", "annotator", "expert", "gt", "observer", "rater", "reader", "truth" });
  std::string name = NormalizeClassName(GetCaseName(file));
  name.erase(name.find_last_not_of("0123456789_") + 1);
  return std::ranges::contains(Prefixes, name);
}

struct MaskOverlap
{
  size_t unionSize{};
  size_t totalSize{};
  size_t nonEmptyCount{};
};

/** Returns nullopt unless each file is a binary mask without class names. */
std::optional<MaskOverlap>
MeasureOverlap(const TruthGroup & group, const ReadOptions & options, const Execution & execution)
{
  MaskOverlap overlap;
  Segment     combined;
  // Files that are cropped differently share this grid.
  std::vector<ImageFile> files = OpenTruths(group, false, options);
  const bool             haveEqualSizes = std::ranges::all_of(
    files, [&](const ImageFile & file) { return file.GetGeometry().size == files.front().GetGeometry().size; });
  for (ImageFile & file : files)
  {
    if (!file.GetStored().classNames.empty() || file.GetStored().isCroppedToSegments)
    {
      return std::nullopt;
    }
    file.AlignTo(haveEqualSizes ? files.front().GetGridReference()
                                : GridReference{ "the image", group.reference, {}, {} });
    const std::vector<Segment> segments = ExtractSegments(file.Read(execution));
    if (segments.size() > 1)
    {
      return std::nullopt;
    }
    for (const Segment & segment : segments)
    {
      combined.runs.append_range(segment.runs);
      ++overlap.nonEmptyCount;
    }
  }
  overlap.totalSize = CountPixels(combined);
  std::ranges::sort(combined.runs);
  uint32_t coveredEnd = 0;
  for (const auto & [begin, end] : combined.runs)
  {
    overlap.unionSize += std::max(end, coveredEnd) - std::max(begin, coveredEnd);
    coveredEnd = std::max(end, coveredEnd);
  }
  return overlap;
}
} // namespace

TruthGroup
ListTruthFiles(const std::vector<Path> & paths, const Geometry & reference)
{
  TruthGroup group{ {}, {}, reference };
  for (const Path & path : paths)
  {
    std::vector<Path> files{ path };
    if (IsDicomDirectory(path))
    {
      RunWithErrorPrefix("cannot read ", [&] { files = ListDicomSegmentations(path); });
      files.resize(std::max<size_t>(files.size(), 1), path);
    }
    else if (std::filesystem::is_directory(path))
    {
      files = ImageDirectory(path).ListFiles();
      if (files.empty())
      {
        ThrowError("{} holds no truth", path.string());
      }
      group.directory = paths.size() == 1 ? path : Path();
      if (AreSlices(files, { Role::Labels, {}, &reference }))
      {
        files = { path };
        group.directory.clear();
      }
    }
    group.files.append_range(files);
  }
  return group;
}

bool
DetectClassFiles(const std::vector<TruthGroup> & groups, const ReadOptions & options, const Execution & execution)
{
  constexpr size_t MaximumGroupCount = 8;
  if (!options.truthFiles.empty())
  {
    return options.truthFiles == "classes";
  }
  MaskOverlap pooled;
  size_t      groupCount = 0;
  bool        hasNamedMasks = false;
  for (const TruthGroup & group : groups)
  {
    if (groupCount == MaximumGroupCount || group.files.size() < 2 || std::ranges::all_of(group.files, HasAnnotatorName))
    {
      continue;
    }
    const auto overlap = MeasureOverlap(group, options, execution);
    if (!overlap)
    {
      return false;
    }
    hasNamedMasks = true;
    if (overlap->nonEmptyCount > 1)
    {
      pooled.totalSize += overlap->totalSize;
      pooled.unionSize += overlap->unionSize;
      ++groupCount;
    }
  }
  // Annotators of one structure agree on far more than a quarter of it.
  const bool areClasses = 4 * (pooled.totalSize - pooled.unionSize) < pooled.unionSize;
  if (hasNamedMasks)
  {
    execution.Warn(
      areClasses
        ? Format("the truth files of a case are binary and hardly overlap, so each is a class; {} overrides that",
                 FormatSetting("truth-files", "annotators"))
        : "the truth files of a case are taken for annotators; if each is a class, give " +
            FormatSetting("truth-files", "classes"));
  }
  return areClasses;
}

std::vector<ImageFile>
OpenTruths(const TruthGroup & group, bool areClassFiles, const ReadOptions & options)
{
  const ReadContext      context{ Role::Labels, options, &group.reference };
  std::vector<ImageFile> truths;
  if (areClassFiles)
  {
    const Path name = group.directory.empty() ? Path(Format("{} with the other truths", group.files.front().string()))
                                              : group.directory;
    truths.emplace_back(name, DescribeClassFiles(group.files, context), context);
    return truths;
  }
  for (const Path & file : group.files)
  {
    truths.emplace_back(file, context);
  }
  return truths;
}
} // namespace itk::segtree

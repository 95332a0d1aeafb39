// SPDX-License-Identifier: Apache-2.0
#include "segtreeSegments.h"

#include "segtreeFormat.h"
#include "segtreeLabelRuns.h"
#include "segtreeParameterNames.h"
#include "segtreeRawValues.h"

#include <algorithm>
#include <ranges>
#include <span>

namespace itk::segtree
{
std::vector<Segment>
ExtractSegments(const ImageView & labels)
{
  RequireLabelImage(labels);
  std::map<int64_t, Segment> segments;
  ForEachRun({ &labels }, {}, 0, labels.geometry.GetPixelCount(), [&](const LabelRuns & runs) {
    for (size_t run = 0; run < runs.count; ++run)
    {
      if (const auto label = static_cast<int64_t>(runs.ids[0][run]); label != 0)
      {
        Segment & segment = segments[label];
        segment.label = label;
        segment.runs.emplace_back(runs.lastPixels[run] + 1 - runs.lengths[run], runs.lastPixels[run] + 1);
      }
    }
  });
  return segments | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>();
}

size_t
CountPixels(const Segment & segment)
{
  return std::ranges::fold_left(
    segment.runs, size_t{}, [](size_t count, const auto & run) { return count + run.second - run.first; });
}

ImageView
FlattenSegments(std::vector<Segment> segments,
                const SegmentNames & names,
                const Geometry &     grid,
                OverlapPolicy        policy,
                const std::string &  name,
                const Execution &    execution)
{
  // Contours that touch share a few pixels once they are rasterised.
  constexpr double NegligibleFraction = 0.05;
  const auto       formatLabel = [&names](int64_t label) {
    return names.contains(label) && !names.at(label).empty() ? Format("'{}'", names.at(label))
                                                             : Format("label {}", label);
  };
  ImageView       image = AllocateValues(IOComponentEnum::UINT, grid.GetPixelCount());
  const std::span labels(GetWritableData<uint32_t>(image), grid.GetPixelCount());
  std::ranges::fill(labels, 0);
  std::ranges::stable_sort(segments, std::greater(), CountPixels);
  size_t totalOverlapCount = 0;
  for (const Segment & segment : segments)
  {
    size_t   overlapCount = 0;
    uint32_t overlappedLabel = 0;
    for (const auto & [begin, end] : segment.runs)
    {
      for (uint32_t & label : labels.subspan(begin, end - begin))
      {
        if (label != 0 && label != segment.label)
        {
          overlappedLabel = label;
          ++overlapCount;
        }
        label = segment.label;
      }
    }
    if (policy == OverlapPolicy::Reject &&
        static_cast<double>(overlapCount) > NegligibleFraction * static_cast<double>(CountPixels(segment)))
    {
      ThrowError("its segments {} and {} overlap, and a pixel can have only one label; choose some with {}, or keep "
                 "the smaller ones with {}",
                 formatLabel(overlappedLabel),
                 formatLabel(segment.label),
                 SelectByInterface("--segments", "AddSegment", "segments"),
                 GetParameterName("resolve-overlaps"));
    }
    totalOverlapCount += overlapCount;
  }
  if (totalOverlapCount > 0 && policy != OverlapPolicy::Ignore)
  {
    execution.Warn(Format(
      "{} has segments that overlap in {}; the smaller ones are kept", name, FormatCount(totalOverlapCount, "pixel")));
  }
  image.geometry = grid;
  return image;
}
} // namespace itk::segtree

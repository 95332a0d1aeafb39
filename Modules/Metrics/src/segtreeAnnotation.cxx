// SPDX-License-Identifier: Apache-2.0
#include "segtreeAnnotation.h"

#include "segtreeLabelRuns.h"
#include "segtreeNumbering.h"

namespace itk::segtree
{
namespace
{
constexpr size_t OverlapGrain = size_t{ 1 } << 20;

/** An overlap between the original labels, before renumbering. */
struct IdOverlap
{
  uint64_t result;
  uint64_t truth;
  uint64_t pixelCount;
};

/** Counts the overlaps in pixels [begin, end). A direct-mapped cache merges most, not all, repeated pairs. */
Buffer<IdOverlap>
CountOverlaps(const ImageView & result, const ImageView & truth, const Mask & mask, size_t begin, size_t end)
{
  const unsigned int    cacheBits = end - begin < OverlapGrain ? 13 : 16;
  std::vector<uint32_t> cache(size_t{ 1 } << cacheBits);
  Buffer<IdOverlap>     overlaps;
  ForEachRun({ &result, &truth }, mask, begin, end, [&](const LabelRuns & runs) {
    size_t count = overlaps.size();
    overlaps.resize(count + runs.count);
    IdOverlap * const entries = overlaps.data();
    for (size_t run = 0, runCount = runs.count; run < runCount; ++run)
    {
      const IdOverlap overlap{ runs.ids[0][run], runs.ids[1][run], runs.lengths[run] };
      uint32_t &      slot =
        cache[(overlap.result * 0x9e3779b97f4a7c15 + overlap.truth * 0xc2b2ae3d27d4eb4f) >> (64 - cacheBits)];
      if (slot < count && entries[slot].result == overlap.result && entries[slot].truth == overlap.truth)
      {
        entries[slot].pixelCount += overlap.pixelCount;
      }
      else
      {
        slot = static_cast<uint32_t>(count);
        entries[count++] = overlap;
      }
    }
    overlaps.resize(count);
  });
  return overlaps;
}

/** getRegion(id) returns the region index of a result label. */
template <typename TGetRegion>
Annotation
ComputeAnnotation(const ImageView & result,
                  const ImageView & truth,
                  const Truths &    truths,
                  TGetRegion        getRegion,
                  const Execution & execution)
{
  const size_t                   pixelCount = result.geometry.GetPixelCount();
  std::vector<Buffer<IdOverlap>> parts((pixelCount + OverlapGrain - 1) / OverlapGrain);
  execution.ForEachRange(pixelCount, OverlapGrain, [&](size_t begin, size_t end) {
    parts[begin / OverlapGrain] = CountOverlaps(result, truth, truths.mask, begin, end);
  });

  Numbering            truthRegions;
  std::vector<Overlap> overlaps;
  for (const auto & part : parts)
  {
    for (const IdOverlap & overlap : part)
    {
      if (overlap.truth != truths.ignore)
      {
        overlaps.push_back({ getRegion(overlap.result), truthRegions.GetOrInsert(overlap.truth), overlap.pixelCount });
      }
    }
  }
  if (overlaps.empty())
  {
    ThrowNoLabeledPixels(truth);
  }
  return { OverlapTable(overlaps), LabelIds{ truthRegions.GetIds() }.Find(0) };
}

template <typename TGetRegion>
std::vector<Annotation>
ComputeEachAnnotation(const ImageView &  result,
                      const Truths &     truths,
                      const TGetRegion & getRegion,
                      const Execution &  execution)
{
  truths.Verify(result.geometry, result.name);
  std::vector<Annotation> annotations;
  for (const ImageView & truth : truths.images)
  {
    annotations.push_back(ComputeAnnotation(
      result, truth, truths, getRegion, execution.WithProgressStep(annotations.size(), truths.images.size())));
  }
  return annotations;
}
} // namespace

std::vector<Annotation>
ComputeAnnotations(const ImageView & labels, const Truths & truths, const Execution & execution)
{
  RequireLabelImage(labels);
  Numbering regions;
  regions.GetOrInsert(0);
  return ComputeEachAnnotation(
    labels, truths, [regions](uint64_t id) mutable { return regions.GetOrInsert(id); }, execution);
}

std::vector<Annotation>
ComputeAnnotations(const Superpixels & superpixels, const Truths & truths, const Execution & execution)
{
  const auto getRegion = [count = superpixels.count](uint64_t id) {
    return id == 0 ? count : static_cast<uint32_t>(id - 1);
  };
  return ComputeEachAnnotation(superpixels.GetView(), truths, getRegion, execution);
}
} // namespace itk::segtree

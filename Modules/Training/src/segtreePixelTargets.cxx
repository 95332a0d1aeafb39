// SPDX-License-Identifier: Apache-2.0
#include "segtreePixelTargets.h"
#include <algorithm>

namespace itk::segtree
{
namespace
{
/** An ignored gap between two regions, such as a membrane, is a boundary if it is at most 2 GapRadius pixels wide. */
constexpr unsigned int GapRadius = 6;

/** Propagates non-zero values into the pixels listed in `pending`, by one pixel in each iteration. */
template <typename T>
void
DilateValues(Buffer<T> & values, std::vector<uint32_t> pending, const Grid & grid, unsigned int iterationCount)
{
  std::vector<std::pair<uint32_t, T>> reached;
  for (unsigned int iteration = 0; iteration < iterationCount; ++iteration, reached.clear())
  {
    const auto isReached = [&](uint32_t pixel) {
      T value = values[pixel];
      grid.ForEachNeighbor(pixel,
                           [&](size_t neighbor, unsigned int) { value = value != 0 ? value : values[neighbor]; });
      if (value != 0)
      {
        reached.emplace_back(pixel, value);
      }
      return value != 0;
    };
    std::erase_if(pending, isReached);
    for (const auto & [pixel, value] : reached)
    {
      values[pixel] = value;
    }
  }
}

/** Flags each pixel that has a neighbour with a different label, where neither label is 0. */
Buffer<uint8_t>
FindBoundaryPixels(const Buffer<uint32_t> & labels, const Grid & grid)
{
  Buffer<uint8_t> isBoundary(labels.size(), 0);
  for (unsigned int axis = 0; axis < grid.axes; ++axis)
  {
    const size_t stride = grid.stride[axis];
    const size_t period = stride * grid.size[axis];
    for (size_t first = 0; first < labels.size(); first += period)
    {
      for (size_t pixel = first + stride; pixel < first + period; ++pixel)
      {
        if (labels[pixel] != labels[pixel - stride] && std::min(labels[pixel], labels[pixel - stride]) != 0)
        {
          isBoundary[pixel] = isBoundary[pixel - stride] = 1;
        }
      }
    }
  }
  return isBoundary;
}

/** Increases the weight where two objects touch or nearly do, as in the U-Net paper: an error there merges them. */
void
EmphasizeContacts(Buffer<uint32_t> labels, const Grid & grid, PixelTarget * targets, size_t stride)
{
  constexpr uint8_t     ContactWeight = 6;
  std::vector<uint32_t> background;
  for (uint32_t pixel = 0; pixel < labels.size(); ++pixel)
  {
    if (targets[pixel * stride].classIndex != 1)
    {
      labels[pixel] = 0;
      background.push_back(pixel);
    }
  }
  DilateValues(labels, std::move(background), grid, 1);
  const Buffer<uint8_t> isContact = FindBoundaryPixels(labels, grid);
  for (size_t pixel = 0; pixel < labels.size(); ++pixel)
  {
    targets[pixel * stride].weight = isContact[pixel] != 0 ? ContactWeight : 1;
  }
}

/** `labels` numbers `ids` from 1. */
void
ComputeAnnotatorTargets(const PixelNetwork &   classifier,
                        Grid                   grid,
                        Buffer<uint32_t>       labels,
                        const LabelIds &       ids,
                        std::optional<int64_t> ignore,
                        PixelTarget *          targets,
                        size_t                 stride)
{
  const uint32_t        ignored = ignore ? ids.Find(*ignore).value_or(UINT32_MAX - 1) + 1 : UINT32_MAX;
  const Buffer<uint8_t> classIndices = GetClassIndices(classifier, labels, ids, ignore);
  std::vector<uint32_t> gaps;
  for (uint32_t pixel = 0; pixel < labels.size(); ++pixel)
  {
    if (labels[pixel] == ignored)
    {
      labels[pixel] = 0;
      gaps.push_back(pixel);
    }
    targets[pixel * stride] = { labels[pixel] == 0 ? PixelTarget::Unknown : uint8_t{ 0 },
                                PixelTarget::Unknown,
                                classIndices[pixel] };
  }
  // In thick slices an object's outline is in-plane.
  const bool isThick = classifier.bySlice || (classifier.minimumObjectSize && grid.spacing[2] >= 3);
  grid.axes = isThick ? std::min(grid.axes, 2U) : grid.axes;
  DilateValues(labels, gaps, grid, GapRadius);
  Buffer<uint8_t> isBoundary = FindBoundaryPixels(labels, grid);
  DilateValues(isBoundary, gaps, grid, GapRadius / 2);
  for (size_t pixel = 0; pixel < labels.size(); ++pixel)
  {
    PixelTarget & target = targets[pixel * stride];
    target.boundary = isBoundary[pixel] != 0 ? PixelTarget::Certain : target.boundary;
    if (classifier.bySlice && pixel >= grid.stride[2] && std::min(labels[pixel], labels[pixel - grid.stride[2]]) != 0)
    {
      target.across = labels[pixel] != labels[pixel - grid.stride[2]] ? PixelTarget::Certain : 0;
    }
  }
  if (classifier.minimumObjectSize)
  {
    EmphasizeContacts(std::move(labels), grid, targets, stride);
  }
}
} // namespace

Buffer<uint8_t>
GetClassIndices(const PixelNetwork &     classifier,
                const Buffer<uint32_t> & labels,
                const LabelIds &         ids,
                std::optional<int64_t>   ignore)
{
  std::vector<uint8_t> byLabel{ PixelTarget::Unknown };
  for (const int64_t id : ids.GetSignedValues())
  {
    const auto found = std::ranges::find(classifier.classes, classifier.minimumObjectSize && id != 0 ? 1 : id);
    byLabel.push_back(id == ignore || found == classifier.classes.end() ? PixelTarget::Unknown
                                                                        : found - classifier.classes.begin());
  }
  Buffer<uint8_t> indices(labels.size());
  std::ranges::transform(labels, indices.begin(), [&byLabel](uint32_t label) { return byLabel[label]; });
  return indices;
}

LabeledBlock
ComputePixelTargets(const PixelNetwork &           classifier,
                    const NetworkInput &           input,
                    const Mask &                   mask,
                    const std::vector<ImageView> & truths,
                    std::optional<int64_t>         ignore)
{
  const Resampler resampler(classifier, input.image.geometry, input.fieldOfView.box, input.image.name, Execution());
  Geometry        geometry;
  geometry.size = resampler.GetSize();
  geometry.spacing = classifier.spacing;
  LabeledBlock block;
  block.size = geometry.size;
  block.values = resampler.ResampleChannels(input, Execution());
  block.targets = { block.GetPixelCount(), truths.size() };
  for (size_t annotator = 0; annotator < truths.size(); ++annotator)
  {
    DenseLabels truth = ReadLabels(truths[annotator], mask);
    truth.labels = resampler.ResampleLabels(truth.labels);
    if (annotator == 0 && classifier.position == PixelNetwork::Position::Atlas)
    {
      block.origin = classifier.atlas.EstimateOrigin(MeasureStructures(
        GetClassIndices(classifier, truth.labels, truth.ids, ignore), block.size, classifier.classes.size()));
    }
    ComputeAnnotatorTargets(classifier,
                            Grid(geometry),
                            std::move(truth.labels),
                            truth.ids,
                            ignore,
                            block.targets[0] + annotator,
                            truths.size());
  }
  return block;
}
} // namespace itk::segtree

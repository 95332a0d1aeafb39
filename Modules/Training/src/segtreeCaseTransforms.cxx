// SPDX-License-Identifier: Apache-2.0
#include "segtreeCaseTransforms.h"
#include "segtreeConnectedComponents.h"
#include "segtreeGather.h"
#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** `box` is along the image's axes. */
LabeledCase
CropCase(LabeledCase labeled, const Block & box)
{
  Geometry                 geometry = labeled.inputs.image.geometry;
  const Block::Coordinates size = std::exchange(geometry.size, box.GetSize());
  const auto               crop = [&](ImageView & view) {
    if (!view)
    {
      return;
    }
    StridedLayout layout;
    layout.componentOffsets.resize(view.components);
    std::ranges::iota(layout.componentOffsets, 0);
    for (size_t axis = 0, stride = view.components; axis < 3; stride *= size[axis++])
    {
      layout.strides[axis] = static_cast<ptrdiff_t>(stride);
      layout.offset += static_cast<ptrdiff_t>(stride * box.begin[axis]);
    }
    view = GatherPixels(view, layout, geometry, Execution());
  };
  Inputs & inputs = labeled.inputs;
  for (ImageView * const view : { &inputs.image,
                                  &inputs.mask,
                                  &inputs.boundaries,
                                  &inputs.affinities,
                                  &inputs.probabilities,
                                  &inputs.superpixels })
  {
    crop(*view);
  }
  std::ranges::for_each(inputs.featureMaps, crop);
  std::ranges::for_each(labeled.truths, crop);
  return labeled;
}

/** Returns the median coordinates of the pixels at which the first truth changes, or else the image's centre. */
Block::Coordinates
FindBoundaryMedian(const LabeledCase & labeled)
{
  const ImageView &      image = labeled.inputs.image;
  const auto &           size = image.geometry.size;
  const Buffer<uint32_t> labels =
    ReadLabels(labeled.truths.front(), Mask(labeled.inputs.mask, { image }, Execution())).labels;
  const size_t       width = Grid(image.geometry).size[0];
  Block::Coordinates median{};
  for (size_t axis = 0, stride = 1; axis < 3; stride *= size[axis++])
  {
    std::vector<size_t> counts(size[axis]);
    for (size_t pixel = 1; pixel < labels.size(); ++pixel)
    {
      if (labels[pixel] != labels[pixel - 1] && std::min(labels[pixel], labels[pixel - 1]) != 0 && pixel % width != 0)
      {
        ++counts[pixel / stride % size[axis]];
      }
    }
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    median[axis] =
      counts.back() == 0 ? size[axis] / 2 : std::ranges::upper_bound(counts, counts.back() / 2) - counts.begin();
  }
  return median;
}
} // namespace

CaseSource
SelectCases(const CaseSource & cases, const std::vector<size_t> & indices)
{
  CaseSource selected = cases;
  selected.count = indices.size();
  selected.load = [load = cases.load, indices](size_t index) { return load(indices[index]); };
  return selected;
}

CaseSource
CropLargeCases(const CaseSource & cases, size_t maximumPixelCount)
{
  CaseSource cropped = cases;
  cropped.load = [=, load = cases.load](size_t index) {
    LabeledCase    labeled = load(index);
    const Geometry geometry = labeled.inputs.image.geometry;
    if (geometry.GetPixelCount() <= maximumPixelCount || labeled.inputs.hierarchy)
    {
      return labeled;
    }
    Block::Coordinates size = geometry.size;
    while (size[0] * size[1] * size[2] > maximumPixelCount)
    {
      --*std::ranges::max_element(size);
    }
    const Block::Coordinates center = FindBoundaryMedian(labeled);
    Block                    box;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      box.begin[axis] =
        std::min(center[axis] - std::min(center[axis], size[axis] / 2), geometry.size[axis] - size[axis]);
      box.end[axis] = box.begin[axis] + size[axis];
    }
    return CropCase(std::move(labeled), box);
  };
  return cropped;
}

CaseSource
SplitFirstCase(const CaseSource & cases)
{
  const LabeledCase first = cases.load(0);
  const auto &      size = first.inputs.image.geometry.size;
  const size_t      axis = std::ranges::max_element(size) - size.begin();
  // Both parts keep all axes.
  const size_t         margin = std::min<size_t>(2, size[axis] / 2);
  std::array<Block, 2> parts{ { { {}, size }, { {}, size } } };
  parts[0].end[axis] = parts[1].begin[axis] = std::clamp(FindBoundaryMedian(first)[axis], margin, size[axis] - margin);
  CaseSource split = cases;
  split.count = 2;
  split.load = [load = cases.load, parts](size_t index) { return CropCase(load(0), parts[index]); };
  return split;
}

CaseSource
LabelTruthComponents(const CaseSource & cases)
{
  CaseSource relabeled = cases;
  relabeled.ignore = cases.ignore.transform([](int64_t) { return int64_t{ UINT32_MAX }; });
  relabeled.load = [load = cases.load, ignore = cases.ignore](size_t index) {
    LabeledCase labeled = load(index);
    for (ImageView & truth : labeled.truths)
    {
      const DenseLabels dense = ReadLabels(truth, {});
      const auto        getId = [&dense](size_t pixel) {
        return static_cast<int64_t>(dense.ids.values[dense.labels[pixel] - 1]);
      };
      const auto labels = std::make_shared<Buffer<uint32_t>>(
        FindConnectedComponents({ truth }, [&](size_t pixel) { return getId(pixel) != 0; }, Execution()).labels);
      for (size_t pixel = 0; pixel < labels->size() && ignore; ++pixel)
      {
        (*labels)[pixel] = getId(pixel) == ignore ? UINT32_MAX : (*labels)[pixel];
      }
      truth = MakeArrayView(labels->data(), truth.geometry, truth.name);
      truth.owner = labels;
    }
    return labeled;
  };
  return relabeled;
}
} // namespace itk::segtree

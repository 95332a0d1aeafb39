// SPDX-License-Identifier: Apache-2.0
#include "segtreeCutTables.h"

#include "segtreeCentralFaces.h"
#include "segtreeCsv.h"
#include "segtreeDistinctComponents.h"
#include "segtreeFormat.h"
#include "segtreeRegionSizes.h"
#include "segtreeShapeMeasures.h"

#include <hwy/cache_control.h>
#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

namespace itk::segtree
{
namespace
{
void
AddAxisHeaders(Csv & csv, const char * prefix, const Geometry & geometry)
{
  for (unsigned int axis = 0; axis < geometry.dimension; ++axis)
  {
    csv << Format("{}{}", prefix, "xyz"[axis]);
  }
}

template <typename T>
void
AddPoint(Csv & csv, const std::array<T, 3> & point, const Geometry & geometry)
{
  std::for_each_n(point.begin(), geometry.dimension, [&csv](T coordinate) { csv << coordinate; });
}

void
AddShapeHeaders(Csv & csv, const Geometry & geometry)
{
  if (geometry.dimension == 3)
  {
    csv << "surface_area" << "roundness" << "equivalent_diameter" << "major_axis_length" << "middle_axis_length"
        << "minor_axis_length" << "elongation" << "flatness" << "touches_border";
  }
  else
  {
    csv << "perimeter" << "roundness" << "equivalent_diameter" << "major_axis_length" << "minor_axis_length"
        << "elongation" << "touches_border";
  }
}

void
AddShape(Csv & csv, const ShapeMeasures & shape, const Geometry & geometry)
{
  csv << shape.perimeter << shape.roundness << shape.equivalentDiameter;
  AddPoint(csv, shape.axisLengths, geometry);
  for (unsigned int axis = 1; axis < geometry.dimension; ++axis)
  {
    csv << (shape.axisLengths[axis] > 0 ? shape.axisLengths[axis - 1] / shape.axisLengths[axis] : NAN);
  }
  csv << (shape.touchesBorder ? 1 : 0);
}

void
AddId(Csv & csv, const Superpixels & superpixels, uint32_t label)
{
  const LabelIds & ids = superpixels.sourceIds;
  const uint64_t   id = ids.values.empty() ? label : ids.values[label - 1];
  if (ids.isSigned)
  {
    csv << static_cast<int64_t>(id);
  }
  else
  {
    csv << id;
  }
}

/** Returns the sum of each channel of `image`, in a row for each superpixel label. */
Table<double>
SumIntensities(const Superpixels & superpixels, const ImageView & image)
{
  RequireSameGrid(superpixels.geometry, "the tree", image.geometry, image.name);
  Table<double> sums(size_t{ superpixels.count } + 1,
                     CountDistinctComponents(image, Mask(superpixels.GetView(), { superpixels.GetView() }, {})));
  std::fill(sums[0], sums[size_t{ superpixels.count } + 1], 0.0);
  VisitPixels(image, [&](auto values) {
    for (const uint32_t label : superpixels.labels)
    {
      std::transform(sums[label], sums[label + 1], values, sums[label], [](double sum, auto value) {
        return sum + static_cast<double>(value);
      });
      values += image.components;
    }
  });
  return sums;
}

/** Returns the indices of the first `mergeCount` merges in ascending order of marginal. In a tie, or without marginals,
 * the later merge comes first. */
Buffer<uint32_t>
SortMergesByMarginal(const Tree & tree, size_t mergeCount)
{
  Buffer<hwy::uint128_t> keys(mergeCount);
  for (size_t merge = 0; merge < mergeCount; ++merge)
  {
    // Non-negative doubles have the same order as their bit patterns.
    keys[merge].hi = tree.sampling == Sampling::None ? 0 : std::bit_cast<uint64_t>(std::abs(tree.marginals[merge]));
    keys[merge].lo = ~merge;
  }
  hwy::VQSort(keys.data(), mergeCount, hwy::SortAscending());
  Buffer<uint32_t> order(mergeCount);
  std::ranges::transform(
    keys, order.begin(), [](const hwy::uint128_t & key) { return static_cast<uint32_t>(~key.lo); });
  return order;
}
} // namespace

std::string
FormatRegionTable(const Tree & tree, const Partition & partition, const ImageView & image, const Execution & execution)
{
  const Geometry &           geometry = tree.superpixels->geometry;
  const Buffer<RegionExtent> extents = ComputeNodeExtents(tree);
  const Table<double>        sums = image ? SumIntensities(*tree.superpixels, image) : Table<double>();

  Csv csv;
  csv << "label" << "pixels" << (geometry.dimension == 3 ? "volume" : "area");
  AddAxisHeaders(csv, "centroid_", geometry);
  for (size_t channel = 0; channel < sums.GetWidth(); ++channel)
  {
    csv << (sums.GetWidth() == 1 ? "mean_intensity" : Format("mean_intensity_{}", channel));
  }
  AddShapeHeaders(csv, geometry);
  csv.EndRow();

  // Class labels need not be consecutive. Row 0 is label 0, which is omitted.
  std::vector<uint32_t> labels = partition.labels;
  hwy::VQSort(labels.data(), labels.size(), hwy::SortAscending());
  labels.erase(std::ranges::unique(labels).begin(), labels.end());
  std::vector<uint32_t>     rowOfSuperpixel(partition.labels.size());
  std::vector<RegionExtent> rowExtents(labels.size());
  std::vector<double>       rowSums(labels.size() * sums.GetWidth());
  const auto                getRowSums = [&](size_t row) {
    return std::span(rowSums).subspan(row * sums.GetWidth(), sums.GetWidth());
  };
  for (size_t superpixel = 1; superpixel < partition.labels.size(); ++superpixel)
  {
    const size_t row = std::ranges::lower_bound(labels, partition.labels[superpixel]) - labels.begin();
    rowOfSuperpixel[superpixel] = static_cast<uint32_t>(row);
    rowExtents[row].Add(extents[superpixel - 1]);
    const std::span<double> totals = getRowSums(row);
    std::transform(totals.begin(), totals.end(), sums[superpixel], totals.begin(), std::plus<>());
  }

  const std::vector<ShapeMeasures> shapes =
    ComputeShapeMeasures(*tree.superpixels, rowOfSuperpixel, labels.size() - 1, execution);
  for (size_t row = 1; row < labels.size(); ++row)
  {
    const auto pixelCount = static_cast<double>(rowExtents[row].pixels);
    csv << labels[row] << rowExtents[row].pixels << pixelCount * ComputePixelSize(geometry);
    AddPoint(csv, rowExtents[row].ComputeCentroid(geometry), geometry);
    std::ranges::for_each(getRowSums(row), [&](double total) { csv << total / pixelCount; });
    AddShape(csv, shapes[row - 1], geometry);
    csv.EndRow();
  }
  return csv.text;
}

std::string
FormatIdTable(const Tree & tree, const Partition & partition)
{
  const LabelIds & ids = tree.superpixels->sourceIds;
  const auto       getKey = [&](uint32_t label) {
    const uint64_t signBit = ids.isSigned ? uint64_t{ 1 } << 63 : 0;
    return std::pair(ids.values.empty() ? label : ids.values[label - 1] ^ signBit, partition.labels[label]);
  };
  std::vector<uint32_t> order(tree.GetLeafCount());
  std::ranges::iota(order, 1);
  std::ranges::sort(order, {}, getKey);
  order.erase(std::ranges::unique(order, {}, getKey).begin(), order.end());

  Csv csv;
  (csv << "superpixel" << "label").EndRow();
  for (const uint32_t label : order)
  {
    AddId(csv, *tree.superpixels, label);
    (csv << partition.labels[label]).EndRow();
  }
  return csv.text;
}

std::string
FormatMergeTable(const Tree & tree, size_t mergeCount, const Partition & partition, const Execution & execution)
{
  const Superpixels &        superpixels = *tree.superpixels;
  const Geometry &           geometry = superpixels.geometry;
  const Buffer<RegionExtent> extents = ComputeNodeExtents(tree);
  const Buffer<CentralFace>  faces = FindCentralFaces(tree, mergeCount, execution.WithProgressRange(0, 0.7));
  const bool                 hasMarginals = tree.sampling != Sampling::None;

  const Buffer<uint32_t> order = SortMergesByMarginal(tree, mergeCount);

  const auto addRow = [&](Csv & csv, uint32_t merge) {
    // An imported tree may merge regions that are not adjacent.
    const CentralFace & face = faces[merge];
    if (face.distance == HUGE_VAL)
    {
      return;
    }
    const uint32_t label = partition.labels[superpixels.labels[face.pixel]];
    if (label == 0 || label != partition.labels[superpixels.labels[face.neighbor]])
    {
      return;
    }
    const auto [smaller, larger] =
      std::minmax(extents[tree.merges[merge][0]].pixels, extents[tree.merges[merge][1]].pixels);
    csv << merge << label << (hasMarginals ? tree.marginals[merge] : NAN) << tree.levels[merge] << smaller << larger;
    AddId(csv, superpixels, superpixels.labels[face.pixel]);
    AddId(csv, superpixels, superpixels.labels[face.neighbor]);
    const size_t       row = face.pixel / geometry.size[0];
    const RegionExtent pixel{ 1, { face.pixel % geometry.size[0], row % geometry.size[1], row / geometry.size[1] } };
    AddPoint(csv, pixel.coordinateSums, geometry);
    AddPoint(csv, pixel.ComputeCentroid(geometry), geometry);
    csv.EndRow();
  };
  const auto prefetchAhead = [&](size_t rank) {
    const uint32_t farMerge = order[std::min(rank + 8, mergeCount - 1)];
    hwy::Prefetch(&faces[farMerge]);
    hwy::Prefetch(&tree.merges[farMerge]);
    hwy::Prefetch(&tree.levels[farMerge]);
    hwy::Prefetch(hasMarginals ? &tree.marginals[farMerge] : &tree.levels[farMerge]);
    const uint32_t nearMerge = order[std::min(rank + 4, mergeCount - 1)];
    hwy::Prefetch(&superpixels.labels[faces[nearMerge].pixel]);
    hwy::Prefetch(&superpixels.labels[faces[nearMerge].neighbor]);
    hwy::Prefetch(&extents[tree.merges[nearMerge][0]]);
    hwy::Prefetch(&extents[tree.merges[nearMerge][1]]);
  };
  constexpr size_t ChunkRowCount = 1024;
  std::vector<Csv> chunks(mergeCount / ChunkRowCount + 1);
  execution.WithProgressRange(0.7, 1).ForEachRange(mergeCount, ChunkRowCount, [&](size_t begin, size_t end) {
    Csv chunk;
    for (size_t rank = begin; rank < end; ++rank)
    {
      prefetchAhead(rank);
      addRow(chunk, order[rank]);
    }
    chunks[begin / ChunkRowCount] = std::move(chunk);
  });

  Csv csv;
  csv << "merge" << "label" << "probability" << "level" << "smaller_pixels" << "larger_pixels" << "superpixel"
      << "other_superpixel";
  AddAxisHeaders(csv, "index_", geometry);
  AddAxisHeaders(csv, "", geometry);
  csv.EndRow();
  csv.text.reserve(std::ranges::fold_left(
    chunks, csv.text.size(), [](size_t size, const Csv & chunk) { return size + chunk.text.size(); }));
  std::ranges::for_each(chunks, [&csv](const Csv & chunk) { csv.text += chunk.text; });
  return std::move(csv.text);
}
} // namespace itk::segtree

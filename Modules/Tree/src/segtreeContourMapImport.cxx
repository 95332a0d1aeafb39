// SPDX-License-Identifier: Apache-2.0
#include "segtreeContourMapImport.h"

#include "segtreeDisjointSets.h"
#include "segtreeDistinctComponents.h"
#include "segtreeFormat.h"
#include "segtreePixelForest.h"

#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** A nonzero value of the contour map between two pixels, or later between their superpixels. */
template <typename TValue>
struct ContourFace
{
  TValue   value;
  uint32_t first;
  uint32_t second;
};

template <typename T>
void
VerifyLevel(T value, const std::string & name)
{
  if (const bool isLevel = value > 0 && value <= FullScale<T>; !isLevel)
  {
    ThrowError("{} holds {:g}, but the levels of a contour map of this type must be in [0, 1]",
               name,
               static_cast<double>(value));
  }
}

/** Builds the pixel forest `parents`, in which pixels are connected across the faces of value 0, and returns the other
 * faces. A float represents every valid integer value exactly, so the later steps need only two instantiations. */
template <typename T>
auto
ScanFaces(const T *         values,
          const ImageView & contours,
          const Geometry &  image,
          const Mask &      mask,
          uint32_t *        parents,
          const Execution & execution)
{
  using Value = std::conditional_t<std::is_same_v<T, double>, double, float>;
  std::vector<ContourFace<Value>> faces;
  const auto                      readFace = [&](T value, uint32_t previous, uint32_t pixel) {
    if (value != 0)
    {
      VerifyLevel(value, contours.name);
      faces.push_back({ static_cast<Value>(value), previous, pixel });
    }
    else if (parents[pixel] == pixel)
    {
      parents[pixel] = parents[previous];
    }
    else if (parents[pixel] != parents[previous])
    {
      UniteSets(parents, pixel, previous);
    }
  };

  const auto &                size = image.size;
  const auto &                mapSize = contours.geometry.size;
  const size_t                componentCount = contours.components;
  const std::array<size_t, 3> stride{ 1, size[0], size[0] * size[1] };
  const std::array<size_t, 3> mapStride{ componentCount,
                                         componentCount * mapSize[0],
                                         componentCount * mapSize[0] * mapSize[1] };
  for (size_t row = 0, rowCount = size[1] * size[2]; row < rowCount; ++row)
  {
    const std::array<bool, 3> hasPrevious{ false, row % size[1] > 0, row >= size[1] };
    const size_t              slice = mapSize[2] > 1 ? 2 * (row / size[1]) + 1 : 0;
    const T *  point = values + slice * mapStride[2] + (2 * (row % size[1]) + 1) * mapStride[1] + mapStride[0];
    const auto begin = static_cast<uint32_t>(row * size[0]);
    for (uint32_t pixel = begin; pixel < begin + size[0]; ++pixel, point += 2 * mapStride[0])
    {
      parents[pixel] = mask.Contains(pixel) ? pixel : OutsideForest;
      if (parents[pixel] == OutsideForest)
      {
        continue;
      }
      if (*point != 0)
      {
        ThrowError("{} is not a contour map: it is not 0 at the pixels, which are the grid points 2i + 1",
                   contours.name);
      }
      for (unsigned int axis = 0; axis < 3; ++axis)
      {
        const auto previous = static_cast<uint32_t>(pixel - stride[axis]);
        if ((axis == 0 ? pixel > begin : hasPrevious[axis]) && parents[previous] != OutsideForest)
        {
          readFace(*(point - mapStride[axis]), previous, pixel);
        }
      }
    }
    execution.ReportProgress(0.5 * static_cast<double>(row) / static_cast<double>(rowCount));
  }
  return faces;
}

/** Converts `faces` from pixels to superpixels and sorts them by value. Most duplicates are removed before the sort. */
template <typename TValue>
void
SortFaces(std::vector<ContourFace<TValue>> & faces, const Superpixels & superpixels)
{
  using Face = ContourFace<TValue>;
  std::vector<std::array<Face, 4>> cache(superpixels.count);
  size_t                           keptCount = 0;
  for (const Face & pixels : faces)
  {
    const Face face{ pixels.value, superpixels.labels[pixels.first] - 1, superpixels.labels[pixels.second] - 1 };
    Face &     cached = cache[face.first][face.second % 4];
    if (face.first != face.second && (cached.value != face.value || cached.second != face.second))
    {
      faces[keptCount++] = cached = face;
    }
  }
  faces.resize(keptCount);
  std::ranges::stable_sort(faces, [](const Face & first, const Face & second) { return first.value < second.value; });
}

/** Labels the pixel forest, then merges its components by Kruskal's algorithm. A level is a value over `fullScale`. */
template <typename TValue>
Tree
MergeAcrossFaces(std::vector<ContourFace<TValue>> faces,
                 double                           fullScale,
                 Buffer<uint32_t> &               forest,
                 const Geometry &                 image,
                 const Execution &                execution)
{
  const uint32_t leafCount = LabelPixelForest(forest, execution.WithProgressRange(0.5, 0.7));
  Tree           tree;
  tree.superpixels = std::make_shared<Superpixels>(Superpixels{ image, std::move(forest), leafCount, {} });
  SortFaces(faces, *tree.superpixels);
  execution.ReportProgress(0.9);

  std::vector<uint32_t> parents(leafCount);
  std::ranges::iota(parents, 0);
  std::vector<uint32_t> nodes = parents;
  for (const auto & face : faces)
  {
    const auto [first, second] =
      std::minmax({ FindRoot(parents.data(), face.first), FindRoot(parents.data(), face.second) });
    if (first != second)
    {
      parents[second] = first;
      const auto node = static_cast<uint32_t>(leafCount + tree.merges.size());
      tree.merges.push_back({ std::exchange(nodes[first], node), nodes[second] });
      tree.levels.push_back(static_cast<double>(face.value) / fullScale);
    }
  }
  execution.ReportProgress(1);
  return tree;
}
} // namespace

Geometry
GetGeometryFromContours(const Geometry & contours, const std::string & name)
{
  Geometry              image = contours;
  std::array<double, 3> firstPixel{};
  image.index = {};
  for (unsigned int axis = 0; axis < contours.dimension; ++axis)
  {
    if (axis == 2 && contours.size[axis] == 1)
    {
      continue;
    }
    if (contours.size[axis] < 3 || contours.size[axis] % 2 == 0)
    {
      ThrowError(
        "{} is {}, but a contour map has 2n + 1 grid points along an axis of n pixels", name, contours.FormatSize());
    }
    image.size[axis] = contours.size[axis] / 2;
    image.spacing[axis] = contours.located ? 2 * contours.spacing[axis] : 1;
    firstPixel[axis] = contours.located ? 1 : 0;
  }
  image.origin = contours.GetPosition(firstPixel);
  return image;
}

bool
IsContourGrid(const Geometry & contours, const Geometry & image)
{
  const auto isDoubled = [&](size_t axis) { return contours.size[axis] == 2 * image.size[axis] + 1; };
  return isDoubled(0) && isDoubled(1) && (isDoubled(2) || (contours.size[2] == 1 && image.size[2] == 1));
}

Tree
ImportContourMap(const ImageView & contours, const Geometry & image, const Mask & mask, const Execution & execution)
{
  if (CountDistinctComponents(contours, {}) > 1)
  {
    ThrowError("{} has {} components; a contour map must have 1", contours.name, contours.components);
  }
  if (!IsContourGrid(contours.geometry, image))
  {
    ThrowError("{} is {}, which is not the size of the contour map of a {} image",
               contours.name,
               contours.geometry.FormatSize(),
               image.FormatSize());
  }
  [[maybe_unused]] const Grid sizeCheck(image);
  Buffer<uint32_t>            forest(image.GetPixelCount());
  return VisitPixels(contours, [&]<typename T>(const T * values) {
    return MergeAcrossFaces(
      ScanFaces(values, contours, image, mask, forest.data(), execution), FullScale<T>, forest, image, execution);
  });
}
} // namespace itk::segtree

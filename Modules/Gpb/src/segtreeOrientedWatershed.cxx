// SPDX-License-Identifier: Apache-2.0
#include "segtreeOrientedWatershed.h"

#include "segtreeProbabilityOfBoundary.h"

namespace itk::segtree
{
namespace
{
/** The radius, in pixels, of the window in which the orientation of an arc is estimated. */
constexpr size_t ArcRadius = 4;

/** Returns the orientation index of the arc at the face between `previous` and `pixel`. The normals of its faces, all
 * directed from one superpixel to the other, sum to the normal of its chord. */
size_t
ComputeArcOrientation(const uint32_t * labels, const Grid & grid, size_t previous, size_t pixel, size_t angleCount)
{
  const uint32_t     firstLabel = labels[previous];
  const uint32_t     secondLabel = labels[pixel];
  const auto         first = grid.GetCoordinates(previous);
  const auto         last = grid.GetCoordinates(pixel);
  const size_t       endX = std::min(last[0] + ArcRadius + 1, grid.size[0]);
  const size_t       endY = std::min(last[1] + ArcRadius + 1, grid.size[1]);
  std::array<int, 2> normal{};
  const auto         getSign = [=](uint32_t from, uint32_t to) {
    return static_cast<int>(from == firstLabel && to == secondLabel) -
           static_cast<int>(from == secondLabel && to == firstLabel);
  };
  for (size_t y = first[1] - std::min(first[1], ArcRadius); y < endY; ++y)
  {
    const uint32_t * const row = labels + y * grid.size[0];
    for (size_t x = first[0] - std::min(first[0], ArcRadius); x < endX; ++x)
    {
      normal[0] += x + 1 < endX ? getSign(row[x], row[x + 1]) : 0;
      normal[1] += y + 1 < endY ? getSign(row[x], row[x + grid.size[0]]) : 0;
    }
  }
  if (normal == std::array{ 0, 0 })
  {
    // A closed arc within the window has no chord, so use the normal of the face.
    normal[first[1] == last[1] ? 0 : 1] = 1;
  }
  const double angle = std::atan2(normal[1] * grid.spacing[0], normal[0] * grid.spacing[1]);
  return std::lround((angle / Pi + 1) * static_cast<double>(angleCount)) % angleCount;
}
} // namespace

BoundaryMap
ComputeOrientedBoundaryMap(const Planes & oriented, const Superpixels & superpixels, const Execution & execution)
{
  const Grid             grid(superpixels.geometry);
  const uint32_t * const labels = superpixels.labels.data();
  Planes                 faces = MakeZeroPlanes(grid.axes, grid.GetPixelCount());
  execution.ForEachRange(grid.size[1], grid.GetRowGrain(PixelGrain), [&](size_t begin, size_t end) {
    for (size_t pixel = begin * grid.size[0]; pixel < end * grid.size[0]; ++pixel)
    {
      for (unsigned int axis = 0; axis < grid.axes; ++axis)
      {
        const size_t previous = pixel - grid.stride[axis];
        if (pixel >= grid.stride[axis] && labels[previous] != labels[pixel] && grid.GetCoordinates(pixel)[axis] > 0)
        {
          const Plane & plane = oriented[ComputeArcOrientation(labels, grid, previous, pixel, oriented.size())];
          faces[axis][pixel] = std::clamp(std::max(plane[previous], plane[pixel]), 0.0F, 1.0F);
        }
      }
    }
  });
  faces.insert(faces.begin(), ComputeMaximumResponse(oriented));
  return BoundaryMap(std::move(faces));
}
} // namespace itk::segtree

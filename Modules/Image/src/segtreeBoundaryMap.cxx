// SPDX-License-Identifier: Apache-2.0
#include "segtreeBoundaryMap.h"

#include "segtreeDistinctComponents.h"
#include "segtreeFormat.h"

#include <atomic>

namespace itk::segtree
{
namespace
{
bool
IsInUnitRange(const ImageView & image, unsigned int componentCount, const Mask & mask, const Execution & execution)
{
  std::atomic<bool> isInRange{ true };
  VisitPixels(image, [&](auto values) {
    execution.ForEachRange(image.geometry.GetPixelCount(), PixelGrain, [&](size_t begin, size_t end) {
      for (unsigned int component = 0; component < componentCount && isInRange; ++component)
      {
        uint32_t outlierCount = 0;
        for (size_t pixel = begin; pixel < end; ++pixel)
        {
          const auto value = values[pixel * image.components + component];
          outlierCount += ((value < 0 ? 1 : 0) + (value > 1 ? 1 : 0)) & (mask.Contains(pixel) ? 1 : 0);
        }
        if (outlierCount > 0)
        {
          isInRange = false;
        }
      }
    });
  });
  return isInRange;
}

Window
SelectWindow(const ImageView & image, const Mask & mask, BoundaryMap::Scaling scaling, const Execution & execution)
{
  const unsigned int componentCount = CountDistinctComponents(image, mask);
  const bool         keepsRange =
    scaling == BoundaryMap::Scaling::IfOutOfRange && IsInUnitRange(image, componentCount, mask, execution);
  return keepsRange ? Window() : IntensitySample(image, 0, componentCount, mask).GetRange();
}

Buffer<float>
RescaleComponent(const ImageView & image,
                 unsigned int      component,
                 const Window &    window,
                 const Mask &      mask,
                 const Execution & execution)
{
  Buffer<float> plane(image.geometry.GetPixelCount());
  VisitPixels(image, [&](auto values) {
    execution.ForEachRange(plane.size(), PixelGrain, [&](size_t begin, size_t end) {
      for (size_t pixel = begin; pixel < end; ++pixel)
      {
        const double fraction = window.GetFraction(static_cast<double>(values[pixel * image.components + component]));
        plane[pixel] = std::clamp(static_cast<float>(fraction), 0.0F, 1.0F);
      }
      // A separate loop, so that the compiler vectorises both.
      for (size_t pixel = begin; mask.GetData() != nullptr && pixel < end; ++pixel)
      {
        plane[pixel] = mask.Contains(pixel) ? plane[pixel] : 0;
      }
    });
  });
  return plane;
}
} // namespace

BoundaryMap::BoundaryMap(const Grid & grid)
{
  m_Planes.emplace_back(grid.GetPixelCount());
}

BoundaryMap::BoundaryMap(const ImageView & image, const Mask & mask, Scaling scaling, const Execution & execution)
  : BoundaryMap(image, mask, SelectWindow(image, mask, scaling, execution.WithoutProgress()), execution)
{}

BoundaryMap::BoundaryMap(const ImageView & image, const Mask & mask, const Window & window, const Execution & execution)
{
  const unsigned int componentCount = CountDistinctComponents(image, mask);
  m_PerAxis = componentCount > 1;
  if (m_PerAxis && componentCount != image.geometry.dimension)
  {
    ThrowError("{} has {} components; expected 1, or one for each of {} axes",
               image.name,
               componentCount,
               image.geometry.dimension);
  }

  if (!m_PerAxis)
  {
    m_Planes.push_back(RescaleComponent(image, 0, window, mask, execution));
    return;
  }

  const Grid grid(image.geometry);
  m_Planes.emplace_back(grid.GetPixelCount());
  for (unsigned int axis = 0; axis < grid.axes; ++axis)
  {
    m_Planes.push_back(RescaleComponent(image, grid.imageAxis[axis], window, mask, execution.WithProgressRange(0, 0)));
  }
  execution.ForEachRange(grid.GetPixelCount(), PixelGrain, [&](size_t begin, size_t end) {
    for (size_t pixel = begin; pixel < end; ++pixel)
    {
      float sum = 0;
      float faceCount = 0;
      grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int axis) {
        if (mask.Contains(neighbor))
        {
          sum += GetFaceStrengths(axis)[std::max(pixel, neighbor)];
          ++faceCount;
        }
      });
      GetPlane()[pixel] = faceCount > 0 ? sum / faceCount : 0;
    }
  });
}
} // namespace itk::segtree

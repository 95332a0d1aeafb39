// SPDX-License-Identifier: Apache-2.0
#include "segtreeResampling.h"

#include "segtreeFormat.h"
#include "segtreeParameterNames.h"
#include "segtreeRawValues.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>

namespace itk::segtree
{
namespace
{
using Size = std::array<size_t, 3>;

size_t
GetOffset(const Size & size, const Vector3 & index)
{
  size_t offset = 0;
  for (size_t axis = 3; axis-- > 0;)
  {
    offset =
      offset * size[axis] + static_cast<size_t>(std::clamp(index[axis], 0.0, static_cast<double>(size[axis] - 1)));
  }
  return offset;
}

void
InterpolateLinearly(const ImageView & source, const Vector3 & point, float * components)
{
  std::fill_n(components, source.components, 0);
  for (unsigned int corner = 0; corner < 8; ++corner)
  {
    Vector3 index{};
    double  weight = 1;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      index[axis] = std::floor(point[axis]) + (corner >> axis & 1);
      weight *= 1 - std::abs(point[axis] - index[axis]);
    }
    const size_t first = GetOffset(source.geometry.size, index) * source.components;
    VisitPixels(source, [&](auto values) {
      for (size_t component = 0; weight > 0 && component < source.components; ++component)
      {
        components[component] += static_cast<float>(weight * static_cast<double>(values[first + component]));
      }
    });
  }
}
} // namespace

ImageView
ResampleImage(const ImageView & source,
              const AffineMap & toSource,
              const Geometry &  grid,
              PixelMeaning      meaning,
              const Execution & execution)
{
  const bool      isLinear = meaning < PixelMeaning::Partition;
  const ImageView values =
    AllocateValues(isLinear ? IOComponentEnum::FLOAT : source.type, grid.GetPixelCount() * source.components);
  const size_t      pixelBytes = GetValueSize(values.type) * source.components;
  const Size &      size = source.geometry.size;
  std::atomic<bool> overlaps{ false };
  execution.ForEachRange(grid.GetPixelCount(), PixelGrain, [&](size_t begin, size_t end) {
    bool hasSample = false;
    for (size_t pixel = begin; pixel < end; ++pixel)
    {
      const size_t  row = pixel / grid.size[0];
      const size_t  slice = row / grid.size[1];
      const Vector3 point = toSource({ static_cast<double>(pixel % grid.size[0]),
                                       static_cast<double>(row % grid.size[1]),
                                       static_cast<double>(slice) });
      const Vector3 nearest{ point[0] + 0.5, point[1] + 0.5, point[2] + 0.5 };
      const bool    isInside = std::ranges::equal(
        nearest, size, [](double index, size_t extent) { return index >= 0 && index < static_cast<double>(extent); });
      char * const target = GetWritableData(values) + pixel * pixelBytes;
      hasSample = hasSample || isInside;
      if (isInside && isLinear)
      {
        InterpolateLinearly(source, point, reinterpret_cast<float *>(target));
      }
      else if (isInside)
      {
        std::memcpy(target, static_cast<const char *>(source.data) + GetOffset(size, nearest) * pixelBytes, pixelBytes);
      }
      else if (isLinear)
      {
        std::fill_n(reinterpret_cast<float *>(target), source.components, NAN);
      }
      else
      {
        std::memset(target, 0, pixelBytes);
      }
    }
    if (hasSample)
    {
      overlaps = true;
    }
  });
  if (!overlaps)
  {
    ThrowError("it lies wholly outside the image, so it cannot be resampled; if its geometry is wrong, set {}",
               GetParameterName("ignore-geometry"));
  }
  return { values.data, values.type, source.components, source.color, grid, source.name, values.owner };
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeGather.h"

#include "segtreeBuffer.h"

#include <algorithm>
#include <cstring>

namespace itk::segtree
{
namespace
{
bool
IsContiguous(const StridedLayout & layout, const Geometry & geometry)
{
  bool      isContiguous = layout.offset == 0;
  ptrdiff_t stride = 0;
  for (const ptrdiff_t offset : layout.componentOffsets)
  {
    isContiguous = isContiguous && offset == stride++;
  }
  for (size_t axis = 0; axis < 3; ++axis)
  {
    isContiguous = isContiguous && layout.begin[axis] == 0 && layout.end[axis] >= geometry.size[axis] &&
                   (geometry.size[axis] == 1 || layout.strides[axis] == stride);
    stride *= static_cast<ptrdiff_t>(geometry.size[axis]);
  }
  return isContiguous;
}

template <size_t VBytes>
void
CopyStrided(const char * source, ptrdiff_t sourceStride, char * target, size_t targetStride, size_t count)
{
  if (sourceStride == 1 && targetStride == 1)
  {
    std::memcpy(target, source, count * VBytes);
    return;
  }
  for (size_t index = 0; index < count; ++index)
  {
    std::memcpy(
      target + index * targetStride * VBytes, source + static_cast<ptrdiff_t>(index * VBytes) * sourceStride, VBytes);
  }
}
} // namespace

ImageView
GatherPixels(const ImageView &     source,
             const StridedLayout & layout,
             const Geometry &      geometry,
             const Execution &     execution)
{
  ImageView result = source;
  result.geometry = geometry;
  result.components = layout.componentOffsets.size();
  if (IsContiguous(layout, geometry))
  {
    return result;
  }
  const size_t valueBytes = VisitPixels(source, [](auto values) { return sizeof(*values); });
  const auto   copy = VisitPixels(source, [](auto values) { return &CopyStrided<sizeof(*values)>; });
  const auto & size = geometry.size;
  const size_t pixelBytes = valueBytes * result.components;
  const size_t end = std::min(layout.end[0], size[0]);
  const auto   bytes = std::make_shared<Buffer<char>>(geometry.GetPixelCount() * pixelBytes);
  execution.WithoutProgress().ForEachRange(
    size[1] * size[2], 4 * PixelGrain / size[0] + 1, [&](size_t first, size_t last) {
      for (size_t row = first; row < last; ++row)
      {
        const std::array index{ layout.begin[0], row % size[1], row / size[1] };
        char * const     target = bytes->data() + row * size[0] * pixelBytes;
        ptrdiff_t        offset = layout.offset;
        bool             isInside = index[0] < end;
        for (size_t axis = 0; axis < 3; ++axis)
        {
          offset += static_cast<ptrdiff_t>(index[axis]) * layout.strides[axis];
          isInside = isInside && index[axis] >= layout.begin[axis] && index[axis] < layout.end[axis];
        }
        if (!isInside || end - index[0] < size[0])
        {
          std::memset(target, 0, size[0] * pixelBytes);
        }
        for (size_t component = 0; isInside && component < result.components; ++component)
        {
          copy(static_cast<const char *>(source.data) + (offset + layout.componentOffsets[component]) * valueBytes,
               layout.strides[0],
               target + index[0] * pixelBytes + component * valueBytes,
               result.components,
               end - index[0]);
        }
      }
    });
  result.data = bytes->data();
  result.owner = bytes;
  return result;
}
} // namespace itk::segtree

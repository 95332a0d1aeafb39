// SPDX-License-Identifier: Apache-2.0
#include "segtreePadding.h"
#include <algorithm>
#include <cstring>
#include <utility>

namespace itk::segtree
{
namespace
{
/** Compares pixels of any type by their bytes. */
class PaddingFinder
{
public:
  explicit PaddingFinder(const ImageView & image)
    : m_Grid(image.geometry)
    , m_Bytes(static_cast<const std::byte *>(image.data))
    , m_PixelSize(image.components * VisitPixels(image, [](auto values) { return sizeof(*values); }))
  {}

  Block
  RemovePaddedSlices() const
  {
    Block box{ {}, m_Grid.size };
    for (size_t previousCount = 0; std::exchange(previousCount, box.GetPixelCount()) != box.GetPixelCount();)
    {
      for (size_t axis = 0; axis < m_Grid.axes; ++axis)
      {
        while (IsPaddedFace(box, axis, false))
        {
          ++box.begin[axis];
        }
        while (IsPaddedFace(box, axis, true))
        {
          --box.end[axis];
        }
      }
    }
    return box;
  }

  /** Clears `isInside` along the axis-parallel runs of the value of the pixel `reference` that begin at a face of
   * `box`, provided that they are a substantial part of it. */
  void
  RemoveRuns(const Block & box, size_t reference, Buffer<uint8_t> & isInside) const
  {
    const auto forEachRunPixel = [&](const auto & visit) {
      for (size_t side = 0; side < size_t{ 2 } * m_Grid.axes; ++side)
      {
        const size_t stride = GetInwardStride(side / 2, side % 2 == 1);
        box.GetFace(side / 2, side % 2 == 1).ForEachPixel(m_Grid.size, [&](size_t pixel) {
          for (size_t count = box.GetSize()[side / 2]; count > 0 && AreEqual(pixel, reference); --count)
          {
            visit(std::exchange(pixel, pixel + stride));
          }
        });
      }
    };
    constexpr uint8_t IsInRun = 2;
    size_t            count = 0;
    forEachRunPixel([&](size_t pixel) {
      count += isInside[pixel] == 1 ? 1 : 0;
      isInside[pixel] = isInside[pixel] != 0 ? IsInRun : 0;
    });
    const uint8_t replacement = count < box.GetPixelCount() / 100 ? 1 : 0;
    forEachRunPixel(
      [&](size_t pixel) { isInside[pixel] = isInside[pixel] == IsInRun ? replacement : isInside[pixel]; });
  }

  /** Returns whether at least a fifth of the pixels in `isInside` differ from the next one. */
  bool
  HasTexture(const Buffer<uint8_t> & isInside) const
  {
    size_t pairCount = 0;
    size_t stepCount = 0;
    // A large image is sampled, with an odd stride.
    for (size_t pixel = 1; pixel < isInside.size(); pixel += isInside.size() >> 20 | 1)
    {
      if (isInside[pixel - 1] != 0 && isInside[pixel] != 0)
      {
        ++pairCount;
        stepCount += AreEqual(pixel - 1, pixel) ? 0 : 1;
      }
    }
    return 5 * stepCount > pairCount;
  }

private:
  bool
  AreEqual(size_t pixel, size_t other) const
  {
    return std::memcmp(m_Bytes + pixel * m_PixelSize, m_Bytes + other * m_PixelSize, m_PixelSize) == 0;
  }

  /** A negative stride is in modular arithmetic. */
  size_t
  GetInwardStride(size_t axis, bool isLast) const
  {
    return isLast ? 0 - m_Grid.stride[axis] : m_Grid.stride[axis];
  }

  bool
  IsPaddedFace(const Block & box, size_t axis, bool isLast) const
  {
    const Block  face = box.GetFace(axis, isLast);
    const size_t first = face.begin[0] + face.begin[1] * m_Grid.stride[1] + face.begin[2] * m_Grid.stride[2];
    bool         isConstant = box.GetSize()[axis] > 2;
    bool         isRepeated = isConstant;
    face.ForEachPixel(m_Grid.size, [&](size_t pixel) {
      isConstant = isConstant && AreEqual(pixel, first);
      isRepeated = isRepeated && AreEqual(pixel, pixel + GetInwardStride(axis, isLast));
    });
    return isConstant || isRepeated;
  }

  Grid              m_Grid;
  const std::byte * m_Bytes;
  size_t            m_PixelSize;
};
} // namespace

FieldOfView
FindFieldOfView(const ImageView & image, const Mask & mask)
{
  const Grid          grid(image.geometry);
  const PaddingFinder finder(image);
  const Block         box = finder.RemovePaddedSlices();
  Buffer<uint8_t>     isInside(grid.GetPixelCount(), 0);
  box.ForEachPixel(grid.size, [&](size_t pixel) { isInside[pixel] = mask.Contains(pixel) ? 1 : 0; });
  for (unsigned int corner = 0; corner < 1U << grid.axes; ++corner)
  {
    size_t pixel = 0;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      pixel += ((corner >> axis & 1) != 0 ? box.end[axis] - 1 : box.begin[axis]) * grid.stride[axis];
    }
    if (isInside[pixel] != 0)
    {
      finder.RemoveRuns(box, pixel, isInside);
    }
  }
  if (!finder.HasTexture(isInside))
  {
    return { { {}, grid.size }, mask };
  }
  return { box, Mask(MakeArrayView(isInside.data(), image.geometry, "the field of view"), { image }, Execution()) };
}
} // namespace itk::segtree

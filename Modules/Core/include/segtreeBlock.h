// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBlock_h
#define segtreeBlock_h

#include <algorithm>
#include <array>
#include <cstddef>

namespace itk::segtree
{
/** The half-open box of pixels [begin, end). */
struct Block
{
  using Coordinates = std::array<size_t, 3>;

  Coordinates begin{};
  Coordinates end{};

  Coordinates
  GetSize() const
  {
    return { end[0] - begin[0], end[1] - begin[1], end[2] - begin[2] };
  }

  size_t
  GetPixelCount() const
  {
    const Coordinates size = GetSize();
    return size[0] * size[1] * size[2];
  }

  bool
  Contains(const Coordinates & pixel) const
  {
    return pixel[0] >= begin[0] && pixel[0] < end[0] && pixel[1] >= begin[1] && pixel[1] < end[1] &&
           pixel[2] >= begin[2] && pixel[2] < end[2];
  }

  /** Returns the block extended by `margin` on both sides of each axis, clipped to `imageSize`. */
  Block
  GetPadded(const Coordinates & margin, const Coordinates & imageSize) const
  {
    Block padded;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      padded.begin[axis] = begin[axis] - std::min(begin[axis], margin[axis]);
      padded.end[axis] = std::min(end[axis] + margin[axis], imageSize[axis]);
    }
    return padded;
  }

  /** Returns the block in the coordinates of `outer`, which must contain it. */
  Block
  GetRelativeTo(const Block & outer) const
  {
    Block inner = *this;
    for (size_t axis = 0; axis < 3; ++axis)
    {
      inner.begin[axis] -= outer.begin[axis];
      inner.end[axis] -= outer.begin[axis];
    }
    return inner;
  }

  /** Returns the first or the last slice of the block along `axis`. */
  Block
  GetFace(size_t axis, bool isLast) const
  {
    Block face = *this;
    face.begin[axis] = isLast ? end[axis] - 1 : begin[axis];
    face.end[axis] = face.begin[axis] + 1;
    return face;
  }

  /** Calls visit(first, last) with the half-open range of offsets of each row, in an image of size `imageSize`. */
  template <typename TVisitor>
  void
  ForEachRow(const Coordinates & imageSize, const TVisitor & visit) const
  {
    for (size_t z = begin[2]; z < end[2]; ++z)
    {
      for (size_t y = begin[1]; y < end[1]; ++y)
      {
        const size_t row = (z * imageSize[1] + y) * imageSize[0];
        visit(row + begin[0], row + end[0]);
      }
    }
  }

  /** Calls visit(offset) for each pixel. */
  template <typename TVisitor>
  void
  ForEachPixel(const Coordinates & imageSize, const TVisitor & visit) const
  {
    ForEachRow(imageSize, [&visit](size_t first, size_t last) {
      for (size_t pixel = first; pixel < last; ++pixel)
      {
        visit(pixel);
      }
    });
  }
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGeometry_h
#define segtreeGeometry_h

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace itk::segtree
{
/** Pixel offsets have 32 bits, of which one is reserved for a flag. */
constexpr size_t MaximumPixelCount = (size_t{ 1 } << 31) - 1;

/** The limit for block-wise processing. */
constexpr size_t MaximumBlockwisePixelCount = size_t{ 1 } << 40;

/** The size and physical position of a 2D or 3D image. A 2D image has one slice. */
struct Geometry
{
  // Defined out of line, as each inlined copy of these is large.
  Geometry();
  Geometry(const Geometry &);
  Geometry(Geometry &&) noexcept;
  Geometry &
  operator=(const Geometry &);
  Geometry &
  operator=(Geometry &&) noexcept;
  ~Geometry();

  unsigned int          dimension{ 2 };
  std::array<size_t, 3> size{ 1, 1, 1 };
  /** ITK's start index. The origin is the position of index 0. */
  std::array<int64_t, 3> index{};
  std::array<double, 3>  spacing{ 1, 1, 1 };
  std::array<double, 3>  origin{};
  /** Row-major; column k is the direction of axis k. */
  std::array<std::array<double, 3>, 3> direction{ { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } } };
  /** False for formats without a physical position, such as PNG. Such an image matches any image of its size. */
  bool located{ true };
  /** The unit of `spacing` in the file, such as "micron". Empty for ITK's formats, which use millimetres. */
  std::string unit;
  /** JSON: the transforms, codes and units of the image's file, which an output in the same format inherits. */
  std::string sourceHeader;

  size_t
  GetPixelCount() const
  {
    return size[0] * size[1] * size[2];
  }

  /** Returns the physical position of a continuous `offset`, in pixels, from the first pixel. */
  std::array<double, 3>
  GetPosition(const std::array<double, 3> & offset) const;

  /** Returns whether `located` is set and the spacing, origin or direction differs from the default. */
  bool
  HasPlacement() const;

  /** Returns, for example, "481x321". */
  std::string
  FormatSize() const;
};

/** Returns whether the sizes are equal and corresponding pixels are at most 0.1 pixel apart. */
bool
IsSameGrid(const Geometry & reference, const Geometry & other);

/** Throws unless IsSameGrid(reference, other). The message uses the two names. */
void
RequireSameGrid(const Geometry &    reference,
                const std::string & referenceName,
                const Geometry &    other,
                const std::string & otherName);

/** The lattice on which algorithms operate. Singleton axes are moved to the end, and the spacing is relative to the
 * finest axis, so that results depend neither on singleton axes nor on the unit of length. */
struct Grid
{
  /** Throws if the pixel count is 0 or exceeds `maximumPixelCount`, which only code that reads no pixels may raise. */
  explicit Grid(const Geometry & geometry, size_t maximumPixelCount = MaximumPixelCount);

  /** The number of axes whose size exceeds 1. */
  unsigned int          axes{};
  std::array<size_t, 3> size{ 1, 1, 1 };
  std::array<size_t, 3> stride{};
  std::array<double, 3> spacing{ 1, 1, 1 };
  /** For each grid axis, the corresponding image axis. */
  std::array<unsigned int, 3> imageAxis{};

  size_t
  GetPixelCount() const
  {
    return size[0] * size[1] * size[2];
  }
  size_t
  GetRowCount() const
  {
    return size[1] * size[2];
  }

  /** Returns 3 for a volume, and 2 otherwise. */
  unsigned int
  GetDimension() const
  {
    return axes == 3 ? 3 : 2;
  }

  /** Returns the number of rows that contain at least `pixelCount` pixels. */
  size_t
  GetRowGrain(size_t pixelCount) const
  {
    return (pixelCount + size[0] - 1) / size[0];
  }

  std::array<size_t, 3>
  GetCoordinates(size_t pixel) const
  {
    const size_t row = pixel / size[0];
    return { pixel % size[0], row % size[1], row / size[1] };
  }

  /** Calls visit(neighbor, axis) for each face neighbour of `pixel`. */
  template <typename TVisitor>
  void
  ForEachNeighbor(size_t pixel, TVisitor && visit) const
  {
    const auto coordinates = GetCoordinates(pixel);
    for (unsigned int axis = 0; axis < axes; ++axis)
    {
      if (coordinates[axis] > 0)
      {
        visit(pixel - stride[axis], axis);
      }
      if (coordinates[axis] + 1 < size[axis])
      {
        visit(pixel + stride[axis], axis);
      }
    }
  }
};
} // namespace itk::segtree

#endif

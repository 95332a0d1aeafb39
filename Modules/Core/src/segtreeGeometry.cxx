// SPDX-License-Identifier: Apache-2.0
#include "segtreeGeometry.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
Geometry::Geometry() = default;
Geometry::Geometry(const Geometry &) = default;
Geometry::Geometry(Geometry &&) noexcept = default;
Geometry &
Geometry::operator=(const Geometry &) = default;
Geometry &
Geometry::operator=(Geometry &&) noexcept = default;
Geometry::~Geometry() = default;

namespace
{
/** ITK's readers of PNG, JPEG and TIFF set no origin or direction, but derive a spacing from a stored resolution. */
bool
DifferOnlyInDpi(const Geometry & first, const Geometry & second)
{
  const Geometry defaults;
  const auto     isUnplaced2D = [&defaults](const Geometry & geometry) {
    return geometry.dimension == 2 && geometry.index == defaults.index && geometry.origin == defaults.origin &&
           geometry.direction == defaults.direction && geometry.spacing[0] == geometry.spacing[1];
  };
  return isUnplaced2D(first) && isUnplaced2D(second) &&
         (first.spacing == defaults.spacing || second.spacing == defaults.spacing);
}

/** Returns the maximum distance between corresponding pixels. Both maps are affine, so it is attained at a corner. */
double
ComputeCornerDistance(const Geometry & first, const Geometry & second)
{
  double maximum = 0;
  for (unsigned int corner = 0; corner < 8; ++corner)
  {
    std::array<double, 3> offset{};
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      offset[axis] = (corner >> axis & 1) != 0 ? static_cast<double>(first.size[axis] - 1) : 0;
    }
    const auto a = first.GetPosition(offset);
    const auto b = second.GetPosition(offset);
    maximum = std::max(maximum, std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
  }
  return maximum;
}
} // namespace

std::array<double, 3>
Geometry::GetPosition(const std::array<double, 3> & offset) const
{
  std::array<double, 3> position = origin;
  for (unsigned int row = 0; row < 3; ++row)
  {
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      position[row] += direction[row][axis] * spacing[axis] * (static_cast<double>(index[axis]) + offset[axis]);
    }
  }
  return position;
}

std::string
Geometry::FormatSize() const
{
  return dimension == 2 ? Format("{}x{}", size[0], size[1]) : Format("{}x{}x{}", size[0], size[1], size[2]);
}

bool
Geometry::HasPlacement() const
{
  const Geometry defaults;
  return located && (spacing != defaults.spacing || origin != defaults.origin || direction != defaults.direction);
}

bool
IsSameGrid(const Geometry & reference, const Geometry & other)
{
  if (reference.size != other.size)
  {
    return false;
  }
  return !reference.located || !other.located || reference.dimension != other.dimension ||
         DifferOnlyInDpi(reference, other) ||
         ComputeCornerDistance(reference, other) <=
           0.1 * *std::min_element(reference.spacing.begin(), reference.spacing.begin() + reference.dimension);
}

void
RequireSameGrid(const Geometry &    reference,
                const std::string & referenceName,
                const Geometry &    other,
                const std::string & otherName)
{
  if (reference.size != other.size)
  {
    ThrowError("{} is {}, but {} is {}", otherName, other.FormatSize(), referenceName, reference.FormatSize());
  }
  if (!IsSameGrid(reference, other))
  {
    ThrowError("{} is not on the grid of {}: origin, spacing or direction differ, by {:g} physical units at a corner",
               otherName,
               referenceName,
               ComputeCornerDistance(reference, other));
  }
}

Grid::Grid(const Geometry & geometry, size_t maximumPixelCount)
{
  const double pixelCount = static_cast<double>(geometry.size[0]) * static_cast<double>(geometry.size[1]) *
                            static_cast<double>(geometry.size[2]);
  if (pixelCount == 0 || pixelCount > static_cast<double>(maximumPixelCount))
  {
    ThrowError("the image size is {}; expected 1 to {} pixels{}",
               geometry.FormatSize(),
               maximumPixelCount,
               pixelCount > 0 && maximumPixelCount == MaximumPixelCount
                 ? "; segtree-blockwise reads larger images from Zarr"
                 : "");
  }

  double minimumSpacing = HUGE_VAL;
  for (unsigned int axis = 0; axis < 3; ++axis)
  {
    if (geometry.size[axis] > 1)
    {
      if (!std::isfinite(geometry.spacing[axis]) || geometry.spacing[axis] <= 0)
      {
        ThrowError("the spacing is {:g} along axis {}; expected a positive value", geometry.spacing[axis], axis);
      }
      imageAxis[axes] = axis;
      size[axes++] = geometry.size[axis];
      minimumSpacing = std::min(minimumSpacing, geometry.spacing[axis]);
    }
  }
  for (unsigned int axis = 0; axis < axes; ++axis)
  {
    // Rounded, because files store spacing in single precision or as decimals.
    spacing[axis] = std::round(geometry.spacing[imageAxis[axis]] / minimumSpacing * 1e4) / 1e4;
  }
  stride = { 1, size[0], size[0] * size[1] };
}
} // namespace itk::segtree

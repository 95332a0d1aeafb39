// SPDX-License-Identifier: Apache-2.0
#include "segtreeAffineMap.h"

#include <cmath>

namespace itk::segtree
{
namespace
{
double
ComputeCofactor(const AffineMap & map, size_t row, size_t column)
{
  const auto getEntry = [&](size_t rowStep, size_t columnStep) {
    return map.rows[(row + rowStep) % 3][(column + columnStep) % 3];
  };
  return getEntry(1, 1) * getEntry(2, 2) - getEntry(1, 2) * getEntry(2, 1);
}
} // namespace

Vector3
AffineMap::operator()(const Vector3 & point) const
{
  Vector3 result{};
  for (size_t row = 0; row < 3; ++row)
  {
    result[row] = rows[row][0] * point[0] + rows[row][1] * point[1] + rows[row][2] * point[2] + rows[row][3];
  }
  return result;
}

AffineMap
AffineMap::operator*(const AffineMap & inner) const
{
  AffineMap product;
  for (size_t row = 0; row < 3; ++row)
  {
    product.rows[row] = { 0, 0, 0, rows[row][3] };
    for (size_t column = 0; column < 4; ++column)
    {
      for (size_t term = 0; term < 3; ++term)
      {
        product.rows[row][column] += rows[row][term] * inner.rows[term][column];
      }
    }
  }
  return product;
}

double
AffineMap::ComputeDeterminant() const
{
  return rows[0][0] * ComputeCofactor(*this, 0, 0) + rows[0][1] * ComputeCofactor(*this, 0, 1) +
         rows[0][2] * ComputeCofactor(*this, 0, 2);
}

AffineMap
AffineMap::ComputeInverse() const
{
  const double determinant = ComputeDeterminant();
  AffineMap    inverse;
  for (size_t first = 0; first < 3; ++first)
  {
    for (size_t second = 0; second < 3; ++second)
    {
      inverse.rows[first][second] = ComputeCofactor(*this, second, first) / determinant;
      inverse.rows[first][3] -= inverse.rows[first][second] * rows[second][3];
    }
  }
  return inverse;
}

AffineMap
GetIndexToPhysicalMap(const Geometry & geometry)
{
  const Vector3 origin = geometry.GetPosition({});
  AffineMap     map;
  for (size_t row = 0; row < 3; ++row)
  {
    for (size_t axis = 0; axis < 3; ++axis)
    {
      map.rows[row][axis] = geometry.direction[row][axis] * geometry.spacing[axis];
    }
    map.rows[row][3] = origin[row];
  }
  return map;
}

void
SetIndexToPhysicalMap(Geometry & geometry, const AffineMap & map)
{
  geometry.index = {};
  for (size_t axis = 0; axis < 3; ++axis)
  {
    geometry.origin[axis] = map.rows[axis][3];
    geometry.spacing[axis] = std::hypot(map.rows[0][axis], map.rows[1][axis], map.rows[2][axis]);
    for (size_t row = 0; row < 3; ++row)
    {
      geometry.direction[row][axis] = map.rows[row][axis] / geometry.spacing[axis];
    }
  }
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOrientations_h
#define segtreeOrientations_h

#include "segtreeGeometry.h"

#include <cmath>
#include <vector>

namespace itk::segtree
{
using Direction = std::array<double, 3>;

constexpr double Pi = 3.14159265358979323846;

/** Returns the unit boundary normal of each orientation. In 2D, normal k of 8 is at the angle k pi / 8 from the first
 * axis towards the second. In 3D, they are the 3 axes and the 6 face diagonals. */
inline std::vector<Direction>
GetNormals(const Grid & grid)
{
  if (grid.GetDimension() == 3)
  {
    const double h = std::sqrt(0.5);
    return { { 1, 0, 0 }, { 0, 1, 0 },  { 0, 0, 1 }, { h, h, 0 }, { -h, h, 0 },
             { 0, h, h }, { 0, h, -h }, { h, 0, h }, { h, 0, -h } };
  }
  std::vector<Direction> normals;
  for (int step = 0; step < 8; ++step)
  {
    normals.push_back({ std::cos(step * Pi / 8), std::sin(step * Pi / 8), 0 });
  }
  return normals;
}

inline double
ComputeDotProduct(const Direction & first, const Direction & second)
{
  return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}
} // namespace itk::segtree

#endif

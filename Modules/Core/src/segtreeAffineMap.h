// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAffineMap_h
#define segtreeAffineMap_h

#include "segtreeGeometry.h"

namespace itk::segtree
{
using Vector3 = std::array<double, 3>;

/** A row-major 3x4 matrix. The last column is the translation. */
struct AffineMap
{
  std::array<std::array<double, 4>, 3> rows{ { { 1, 0, 0, 0 }, { 0, 1, 0, 0 }, { 0, 0, 1, 0 } } };

  Vector3
  operator()(const Vector3 & point) const;

  /** Returns the composition that applies `inner` first. */
  AffineMap
  operator*(const AffineMap & inner) const;

  /** The result is not finite if the map is singular. */
  AffineMap
  ComputeInverse() const;

  double
  ComputeDeterminant() const;
};

/** Returns the map from offsets relative to the first pixel to physical points. */
AffineMap
GetIndexToPhysicalMap(const Geometry & geometry);

/** Sets the spacing, direction and origin, and resets the start index. */
void
SetIndexToPhysicalMap(Geometry & geometry, const AffineMap & map);

/** Returns the map from pixel offsets in `source` to continuous offsets in `target`. */
inline AffineMap
ComputeIndexMap(const Geometry & source, const Geometry & target)
{
  return GetIndexToPhysicalMap(target).ComputeInverse() * GetIndexToPhysicalMap(source);
}
} // namespace itk::segtree

#endif

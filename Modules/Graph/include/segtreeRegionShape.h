// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRegionShape_h
#define segtreeRegionShape_h

#include "segtreeSuperpixels.h"

namespace itk::segtree
{
/** A convex polygon on the corners of pixels. */
class ConvexHull
{
public:
  using Point = std::array<int32_t, 2>;

  ConvexHull() = default;
  explicit ConvexHull(std::vector<Point> points);

  /** The hull of the union. */
  ConvexHull(const ConvexHull & first, const ConvexHull & second);

  /** Returns the area in pixels. */
  double
  GetArea() const
  {
    return m_Area;
  }

  /** Returns ConvexHull(first, second).GetArea() without allocating the hull. */
  static double
  ComputeJointArea(const ConvexHull & first, const ConvexHull & second);

private:
  /** In lexicographic order. */
  std::vector<Point> m_Corners;
  double             m_Area{};
};

/** The moments up to second order and the bounding box of a region, in grid coordinates. */
struct Moments
{
  double                pixels{};
  std::array<double, 3> first{};
  /** Entry [i][j] for j up to i. */
  std::array<std::array<double, 3>, 3> second{};
  /** The half-open bounding box. */
  std::array<int32_t, 3> begin{ INT32_MAX, INT32_MAX, INT32_MAX };
  std::array<int32_t, 3> end{};

  void
  Add(const Moments & other);
};

/** The shape statistics of a region. Merging two gives exactly those of their union. */
struct RegionShape
{
  /** All blocks of 2, 4 or 8 pixels that contain the same set of two or more superpixels. */
  struct Junction
  {
    uint32_t id;
    /** Their contribution to the Euler number of a region that contains all those superpixels. */
    int32_t  weight;
    uint16_t superpixelCount;
    /** The number of those superpixels in this region. */
    uint16_t memberCount;
  };

  Moments moments;
  /** In 2D the hull of the region, in 3D the hulls of its projections along the three axes. */
  std::vector<ConvexHull> hulls;
  /** The Euler number with face connectivity: components - holes in 2D, components - tunnels + cavities in 3D. */
  int64_t euler{};
  /** The junctions that the region contains in part, sorted by id. */
  std::vector<Junction> junctions;

  void
  Merge(RegionShape other);
};

std::vector<RegionShape>
ComputeShapes(const Superpixels & superpixels);
} // namespace itk::segtree

#endif

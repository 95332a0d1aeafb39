// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMatching_h
#define segtreeMatching_h

#include "segtreeLattice.h"

#include <memory>

namespace itk::segtree
{
using PointList = std::vector<uint32_t>;

/** A maximum-cardinality matching of a result's boundary points to truth points within a tolerance. It is updated
 * incrementally, which is much faster than matching each cut from scratch. */
class Matching
{
public:
  static constexpr uint32_t None = UINT32_MAX;

  virtual ~Matching() = default;

  /** Adds and removes result points. Initially there are none. */
  virtual void
  Update(const PointList & added, const PointList & removed, const Execution & execution) = 0;

  /** Returns, for each truth point, the matched result point or None. */
  virtual const std::vector<uint32_t> &
  GetMates() const = 0;
};

/** The maximum matching with the minimum total distance. Ties go to the result points with lower indices, so the
 * matched set is independent of the order of updates. The arguments must outlive the matching. */
std::unique_ptr<Matching>
MakeMinimumCostMatching(const PointSet & result, const PointSet & truth, const Neighborhood & neighborhood);

/** An arbitrary maximum matching, which takes much less time and memory. Points cannot be removed. */
std::unique_ptr<Matching>
MakeMaximumMatching(const PointSet & result, const PointSet & truth, const Neighborhood & neighborhood);
} // namespace itk::segtree

#endif

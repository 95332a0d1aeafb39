// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeHalfBallKernel_h
#define segtreeHalfBallKernel_h

#include <cstddef>
#include <cstdint>
#include <vector>

namespace itk::segtree
{
/** A ball as `count` columns along the second axis, in an array of prefix sums (modulo 2^16) along that axis. */
struct BallColumns
{
  size_t count{};
  /** Offsets from the centre, `count` at a time: the column ends, the column starts, then each orientation's splits. */
  std::vector<int32_t> steps;
  /** The offset between consecutive sums in a column. */
  int32_t rowStride{};
};

/** Vector loops round the row length up to a multiple of this. */
constexpr size_t HalfBallLanes = 32;

/** For one bin and `count` pixels of a row, adds (A - B)^2 / (A + B) to sums[orientation * stride + x], where A and B
 * are the counts in the two half-balls. `centers` points to the prefix sum at the first pixel. */
void
AddChiSquareTerms(const uint16_t * centers, size_t count, const BallColumns & ball, float * sums, size_t stride);
} // namespace itk::segtree

#endif

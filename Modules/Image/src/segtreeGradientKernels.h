// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGradientKernels_h
#define segtreeGradientKernels_h

#include <array>
#include <cstddef>
#include <cstdint>

/** The SIMD kernels of the gradient. They process full vectors: every array needs `count` + RowPadding values. */
namespace itk::segtree::rows
{
constexpr size_t RowPadding = 64;

/** output = the sum over k in [-radius, radius] of weights[|k|] times sources[k]. */
void
Convolve(const uint16_t * const * sources, const float * weights, ptrdiff_t radius, size_t count, float * output);
void
Convolve(const float * const * sources, const float * weights, ptrdiff_t radius, size_t count, float * output);

/** values /= max(divisors, 1e-20). */
void
DivideElementwise(float * values, const float * divisors, size_t count);

/** squares += the sum over the axes of (scales[axis] (after[axis] - before[axis]))^2. */
void
AddSquaredDifferences(const std::array<const float *, 3> & before,
                      const std::array<const float *, 3> & after,
                      const std::array<float, 3> &         scales,
                      size_t                               count,
                      float *                              squares);

/** sums += sqrt(squares), and squares = 0. */
void
AddSquareRoots(float * squares, size_t count, float * sums);

/** Writes exactly `count` values: `sums`, clamped to 1 and rounded to multiples of 2^-16. */
void
Quantize(const float * sums, size_t count, float * output);
} // namespace itk::segtree::rows

#endif

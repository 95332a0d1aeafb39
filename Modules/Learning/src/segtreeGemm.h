// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGemm_h
#define segtreeGemm_h

#include <cstddef>
#include <cstdint>
#include <vector>

namespace itk::segtree
{
/** Offsets into an array of floats. */
using Offsets = std::vector<int32_t>;

/** Returns 0, stride, ..., (count - 1) stride. */
Offsets
MakeStridedOffsets(size_t count, size_t stride);

/** A matrix product whose operands are addressed through offset tables, so that a convolution needs no im2col copy:
 *
 * result[result.rowOffsets[i] + j] =
 * sum over k of left[left.rowOffsets[i] + left.innerOffsets[k]] * right[right.innerOffsets[k] + j]. */
struct Gemm
{
  struct Left
  {
    const float *   values;
    const int32_t * rowOffsets;
    const int32_t * innerOffsets;
  };
  struct Right
  {
    const float *   values;
    const int32_t * innerOffsets;
  };
  struct Result
  {
    float *         values;
    const int32_t * rowOffsets;
  };

  Left   left;
  Right  right;
  Result result;
  size_t rowCount;
  size_t innerCount;
  size_t columnCount;
  /** If not null, it is added to the product. It has the layout of `result`, and may alias it. */
  const float * addend{};
  /** If not null, biases[j] is added to column j. */
  const float * biases{};
  /** Clamps negative results to 0. */
  bool appliesRelu{ false };
  /** If not null, a result is 0 unless its element of `mask` is positive. It has the layout of `result`. */
  const float * mask{};

  /** The result of a row does not depend on the other rows. */
  void
  Compute() const;
};

/** Adds the sum of column j of `matrix` to sums[j]. */
void
AddColumnSums(const Gemm::Right & matrix, size_t rowCount, size_t columnCount, float * sums);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeProbabilityRows_h
#define segtreeProbabilityRows_h

#include "segtreeBuffer.h"

namespace itk::segtree
{
/** One row of class probabilities for each pixel or superpixel. Class 0 is the background.
 *
 * A dense row stores a float for each class. A sparse row stores only its GetKeptCount() most probable classes, in 3
 * bytes each: their probabilities are renormalised to sum to 1, and rounded to multiples of 1 / 65535.
 *
 * Different rows may be written concurrently. */
class ProbabilityRows
{
public:
  static constexpr size_t MaximumSparseClassCount = 256;
  static constexpr size_t MaximumKeptCount = 16;

  struct Entry
  {
    uint32_t classIndex;
    float    probability;
  };

  ProbabilityRows() = default;

  /** The rows are not initialised. They are dense if `keptCount` is 0 or at least `classCount`. Throws if they are
   * sparse and exceed MaximumSparseClassCount or MaximumKeptCount. */
  ProbabilityRows(size_t rowCount, size_t classCount, size_t keptCount = 0);

  size_t
  GetClassCount() const
  {
    return m_ClassCount;
  }

  /** Returns GetClassCount() for dense rows. */
  size_t
  GetKeptCount() const
  {
    return IsSparse() ? m_Indices.GetWidth() : m_ClassCount;
  }

  bool
  IsSparse() const
  {
    return m_Indices.GetWidth() > 0;
  }

  /** Calls visit(classIndex, probability). For a dense row: each class, in order. For a sparse row: each class with a
   * nonzero probability, the most probable first. */
  template <typename TVisit>
  void
  ForEachEntry(size_t row, const TVisit & visit) const
  {
    for (uint32_t column = 0; column < m_Dense.GetWidth(); ++column)
    {
      visit(column, m_Dense[row][column]);
    }
    for (size_t column = 0; column < m_Quantized.GetWidth() && m_Quantized[row][column] != 0; ++column)
    {
      visit(uint32_t{ m_Indices[row][column] }, static_cast<float>(m_Quantized[row][column]) / UnitProbability);
    }
  }

  float
  GetProbability(size_t row, size_t classIndex) const;

  /** Ties go to the lower class index. */
  Entry
  GetMostProbable(size_t row) const;

  /** Stores GetClassCount() `probabilities`, which sum to 1. A sparse row without a positive one becomes background. */
  void
  SetRow(size_t row, const float * probabilities);

  /** Stores up to GetKeptCount() `entries` of distinct classes, the most probable first, without renormalising. */
  void
  SetEntries(size_t row, const Entry * entries, size_t entryCount);

  void
  SetSingleClass(size_t row, size_t classIndex);

  /** `source` must have the same class count and kept count. */
  void
  CopyRow(size_t row, const ProbabilityRows & source, size_t sourceRow);

  /** Stores the sum of weights[i] times the row sourceRows[i] of `source`, for i < termCount. The weights are
   * non-negative and sum to 1. `source` is another object with the same class count and kept count. */
  void
  SetWeightedSum(size_t                  row,
                 const ProbabilityRows & source,
                 const size_t *          sourceRows,
                 const float *           weights,
                 size_t                  termCount);

  /** Sets the probability of `classIndex` to 0 and renormalises. A row with no other class becomes background. */
  void
  RemoveClass(size_t row, size_t classIndex);

  bool
  operator==(const ProbabilityRows & other) const
  {
    return m_ClassCount == other.m_ClassCount && m_Dense == other.m_Dense && m_Indices == other.m_Indices &&
           m_Quantized == other.m_Quantized;
  }

private:
  static constexpr float UnitProbability = UINT16_MAX;

  size_t m_ClassCount{};
  /** The width is 0 for sparse rows. */
  Table<float> m_Dense;
  /** The widths are 0 for dense rows. Unused columns come last, and are 0 in both. */
  Table<uint8_t>  m_Indices;
  Table<uint16_t> m_Quantized;
};
} // namespace itk::segtree

#endif

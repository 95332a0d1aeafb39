// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeKMeans_h
#define segtreeKMeans_h

#include "segtreeBuffer.h"

namespace itk::segtree
{
/** Row d holds coordinate d of every point. Rows are padded, so that SIMD loops need no remainder loop. */
class PointColumns
{
public:
  static constexpr size_t Padding = 256;

  /** All coordinates are 0. */
  PointColumns(size_t dimension, size_t count)
    : m_Dimension(dimension)
    , m_Count(count)
    , m_Stride((count + 15) / 16 * 16 + Padding + 16)
    , m_Values(dimension * m_Stride, 0.0F)
  {}

  size_t
  GetDimension() const
  {
    return m_Dimension;
  }
  size_t
  GetCount() const
  {
    return m_Count;
  }
  float *
  operator[](size_t coordinate)
  {
    return &m_Values[coordinate * m_Stride];
  }
  const float *
  operator[](size_t coordinate) const
  {
    return &m_Values[coordinate * m_Stride];
  }

private:
  size_t        m_Dimension;
  size_t        m_Count;
  size_t        m_Stride;
  Buffer<float> m_Values;
};

/** K-means with at most 256 centres, by Lloyd's algorithm. The initial centres are points drawn with a fixed seed. */
class KMeans
{
public:
  KMeans(const PointColumns & points, size_t centerCount, unsigned int iterationCount);

  /** Writes the index of each point's nearest centre to `nearest`. Ties go to the lowest index. */
  void
  Assign(const PointColumns & points, uint8_t * nearest) const;

private:
  size_t       m_CenterCount;
  Table<float> m_Centers;
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeAffinityMatrix_h
#define segtreeAffinityMatrix_h

#include "segtreeExecution.h"
#include "segtreePlanes.h"

namespace itk::segtree
{
/** The intervening-contour affinity matrix W of a 2D image. Pixels within Radius are connected, with a low affinity if
 * a contour lies between them. The diagonal of W is 1, and the degree matrix D holds its row sums. */
class AffinityMatrix
{
public:
  static constexpr int Radius = 5;
  /** The number of vectors that are multiplied at once. */
  static constexpr size_t Width = 16;

  AffinityMatrix(const Plane & contours, const Grid & grid, const Execution & execution);

  /** Returns the size of the padded pixel grid. Vectors have Width interleaved values at each padded index. */
  size_t
  GetPaddedSize() const
  {
    return m_PaddedSize;
  }
  size_t
  GetPaddedIndex(size_t x, size_t y) const
  {
    return (y + Radius) * m_Stride + x + Radius;
  }

  /** Returns the affinity between padded index `index` and its neighbour at (dx, dy), which must be within Radius. */
  float
  GetAffinity(size_t index, int dx, int dy) const;

  float
  GetDegree(size_t index) const
  {
    return m_Degrees[index];
  }

  /** Writes D^-1 (D - W) `vectors` to `result`, except in the padding. */
  void
  ApplyLaplacian(const Plane & vectors, Plane & result, const Execution & execution) const;

  /** One diagonal of W: its index offset and, for each padded index, the code of the maximum intervening contour. */
  struct Diagonal
  {
    ptrdiff_t       step;
    const uint8_t * codes;
  };

private:
  const Grid &           m_Grid;
  size_t                 m_Stride;
  size_t                 m_PaddedSize;
  Table<uint8_t>         m_Codes;
  std::vector<Diagonal>  m_Diagonals;
  std::array<float, 256> m_AffinityOfCode{};
  Plane                  m_Degrees;
  /** For each (dy, dx) in the square window around a pixel, its index in m_Diagonals. */
  std::array<uint8_t, size_t{ 2 * Radius + 1 } * (2 * Radius + 1)> m_DiagonalIndices{};
};
} // namespace itk::segtree

#endif

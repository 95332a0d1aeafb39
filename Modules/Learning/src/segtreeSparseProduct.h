// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSparseProduct_h
#define segtreeSparseProduct_h

#include "segtreeEigenvectors.h"

namespace itk::segtree
{
/** The number of vectors that are multiplied at once. They are the columns of a row-major array. */
constexpr size_t BlockWidth = 32;

/** One step of the Chebyshev recurrence: previous = scale (matrix - shift I) current - previous. */
struct ChebyshevStep
{
  const SparseMatrix & matrix;
  float                scale;
  float                shift;
  const float *        current;
  float *              previous;

  void
  ComputeRows(size_t begin, size_t end) const;
};
} // namespace itk::segtree

#endif

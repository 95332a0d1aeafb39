// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeEigenvectors_h
#define segtreeEigenvectors_h

#include "segtreeBuffer.h"
#include "segtreeExecution.h"

namespace itk::segtree
{
/** A symmetric positive semidefinite matrix in compressed sparse row format. */
struct SparseMatrix
{
  struct Entry
  {
    uint32_t column;
    float    value;
  };
  std::vector<Entry> entries;
  /** Row i has the entries [rowStarts[i], rowStarts[i + 1]). */
  std::vector<size_t> rowStarts{ 0 };

  size_t
  GetRowCount() const
  {
    return rowStarts.size() - 1;
  }
};

struct Eigenpairs
{
  /** Ascending. */
  std::vector<double> values;
  /** Column k is the unit eigenvector of values[k]. */
  Table<float> vectors;
};

/** Returns the `count` smallest eigenpairs (count <= 20), with eigenvalues accurate to about three digits.
 *
 * Y. Zhou, Y. Saad, M. Tiago and J. Chelikowsky, "Self-consistent-field calculations using Chebyshev-filtered subspace
 * iteration", J. Comput. Phys. 2006. */
Eigenpairs
ComputeSmallestEigenpairs(const SparseMatrix & matrix, size_t count, const Execution & execution);
} // namespace itk::segtree

#endif

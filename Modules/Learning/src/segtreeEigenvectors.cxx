// SPDX-License-Identifier: Apache-2.0
#include "segtreeEigenvectors.h"

#include "itk_eigen.h"
#include "segtreeRandom.h"
#include "segtreeSparseProduct.h"
#include ITK_EIGEN(Eigenvalues)

#include <algorithm>
#include <utility>

namespace itk::segtree
{
namespace
{
/** Row k is vector k, so the values for one row of the sparse matrix are contiguous. */
using VectorBlock = Eigen::Map<Eigen::MatrixXf>;

constexpr size_t RowGrain = 2048;

Eigenpairs
SelectFirstEigenpairs(const Eigen::VectorXd & values, const Eigen::Ref<const Eigen::MatrixXf> & vectors, size_t count)
{
  const auto pairCount = std::min(static_cast<Eigen::Index>(count), values.size());
  Eigenpairs pairs{ { values.data(), values.data() + pairCount }, Table<float>(vectors.cols(), pairCount) };
  VectorBlock(pairs.vectors[0], pairCount, vectors.cols()) = vectors.topRows(pairCount);
  return pairs;
}

Eigenpairs
SolveDense(const SparseMatrix & matrix, size_t count)
{
  const auto      rowCount = static_cast<Eigen::Index>(matrix.GetRowCount());
  Eigen::MatrixXd dense = Eigen::MatrixXd::Zero(rowCount, rowCount);
  for (Eigen::Index row = 0; row < rowCount; ++row)
  {
    for (size_t index = matrix.rowStarts[row]; index < matrix.rowStarts[row + 1]; ++index)
    {
      dense(row, matrix.entries[index].column) = matrix.entries[index].value;
    }
  }
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(dense);
  return SelectFirstEigenpairs(solver.eigenvalues(), solver.eigenvectors().transpose().cast<float>(), count);
}

/** Returns Gershgorin's upper bound on the eigenvalues. */
double
ComputeEigenvalueBound(const SparseMatrix & matrix)
{
  double bound = 0;
  for (size_t row = 0; row < matrix.GetRowCount(); ++row)
  {
    double sum = 0;
    for (size_t index = matrix.rowStarts[row]; index < matrix.rowStarts[row + 1]; ++index)
    {
      sum += std::abs(matrix.entries[index].value);
    }
    bound = std::max(bound, sum);
  }
  return bound;
}

VectorBlock
MapColumns(Buffer<float> & values, Eigen::Index first, Eigen::Index count)
{
  return { &values[first * BlockWidth], BlockWidth, count };
}

class SubspaceIteration
{
public:
  SubspaceIteration(const SparseMatrix & matrix, const Execution & execution)
    : m_Matrix(matrix)
    , m_Execution(execution.WithoutProgress())
    , m_Bound(ComputeEigenvalueBound(matrix))
    , m_Vectors(BlockWidth * matrix.GetRowCount())
    , m_Scratch(m_Vectors.size())
  {
    Random random(0);
    std::generate_n(m_Vectors.data(), m_Vectors.size(), [&] { return static_cast<float>(random.DrawUniform() - 0.5); });
  }

  /** Damps the eigenvalues above `cutoff`. The degree keeps the gain within the range of single precision. */
  void
  ApplyChebyshevFilter(double cutoff)
  {
    const double halfWidth = (m_Bound - cutoff) / 2;
    const auto   degree = static_cast<int>(std::ceil(2.7 * std::sqrt(m_Bound / cutoff)));
    std::ranges::fill(m_Scratch, 0.0F);
    for (int step = 0; step < degree; ++step)
    {
      ApplyRecurrence(static_cast<float>((step == 0 ? 1 : 2) / halfWidth), static_cast<float>(cutoff + halfWidth));
      m_Vectors.swap(m_Scratch);
    }
  }

  /** Replaces the vectors by their Ritz vectors, and returns the Ritz values. */
  Eigen::VectorXd
  ApplyRayleighRitz()
  {
    std::ranges::fill(m_Scratch, 0.0F);
    ApplyRecurrence(1, 0);
    std::vector<std::array<Eigen::MatrixXd, 2>> partialSums((m_Matrix.GetRowCount() + RowGrain - 1) / RowGrain);
    ForEachRowRange([&](Eigen::Index first, Eigen::Index count) {
      const Eigen::MatrixXd vectors = MapColumns(m_Vectors, first, count).cast<double>();
      auto & [gram, projected] = partialSums[first / RowGrain];
      gram = projected = Eigen::MatrixXd::Zero(BlockWidth, BlockWidth);
      gram.selfadjointView<Eigen::Lower>().rankUpdate(vectors);
      projected.triangularView<Eigen::Lower>() =
        vectors * MapColumns(m_Scratch, first, count).cast<double>().transpose();
    });
    for (size_t range = 1; range < partialSums.size(); ++range)
    {
      partialSums[0][0] += partialSums[range][0];
      partialSums[0][1] += partialSums[range][1];
    }
    const Eigen::GeneralizedSelfAdjointEigenSolver<Eigen::MatrixXd> solver(partialSums[0][1], partialSums[0][0]);
    const Eigen::MatrixXf rotation = solver.eigenvectors().transpose().cast<float>();
    ForEachRowRange([&](Eigen::Index first, Eigen::Index count) {
      MapColumns(m_Vectors, first, count) = rotation * MapColumns(m_Vectors, first, count);
    });
    return solver.eigenvalues();
  }

  Eigenpairs
  Solve(size_t count, const Execution & progress)
  {
    constexpr int   MaximumIterationCount = 30;
    const auto      pairCount = static_cast<Eigen::Index>(count);
    Eigen::VectorXd values = Eigen::VectorXd::Constant(BlockWidth, m_Bound / 20);
    for (int iteration = 0; iteration < MaximumIterationCount; ++iteration)
    {
      ApplyChebyshevFilter(std::clamp(values[BlockWidth - 1], 1e-7 * m_Bound, m_Bound / 2));
      const Eigen::VectorXd previous = std::exchange(values, ApplyRayleighRitz());
      progress.ReportProgress(1 - std::pow(0.7, iteration + 1));
      if (iteration > 0 && (previous - values).head(pairCount).cwiseAbs().maxCoeff() < 0.02 * values[pairCount - 1])
      {
        break;
      }
    }
    return SelectFirstEigenpairs(
      values, MapColumns(m_Vectors, 0, static_cast<Eigen::Index>(m_Matrix.GetRowCount())), count);
  }

private:
  void
  ForEachRowRange(const std::function<void(Eigen::Index, Eigen::Index)> & task) const
  {
    m_Execution.ForEachRange(m_Matrix.GetRowCount(), RowGrain, [&](size_t begin, size_t end) {
      task(static_cast<Eigen::Index>(begin), static_cast<Eigen::Index>(end - begin));
    });
  }

  void
  ApplyRecurrence(float scale, float shift)
  {
    const ChebyshevStep step{ m_Matrix, scale, shift, m_Vectors.data(), m_Scratch.data() };
    m_Execution.ForEachRange(
      m_Matrix.GetRowCount(), RowGrain / 2, [&](size_t begin, size_t end) { step.ComputeRows(begin, end); });
  }

  const SparseMatrix & m_Matrix;
  Execution            m_Execution;
  double               m_Bound;
  /** Aligned to a cache line, unlike Eigen's arrays. */
  Buffer<float> m_Vectors;
  Buffer<float> m_Scratch;
};
} // namespace

Eigenpairs
ComputeSmallestEigenpairs(const SparseMatrix & matrix, size_t count, const Execution & execution)
{
  return matrix.GetRowCount() <= 6 * BlockWidth ? SolveDense(matrix, count)
                                                : SubspaceIteration(matrix, execution).Solve(count, execution);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeOptimizers.h"

#include "itk_eigen.h"
#include "segtreeGemm.h"
#include ITK_EIGEN(Core)

#include <algorithm>

namespace itk::segtree
{
namespace
{
using SquareMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

template <typename T>
auto
MapArray(T * values, size_t count)
{
  using Array = std::conditional_t<std::is_const_v<T>, const Eigen::ArrayXf, Eigen::ArrayXf>;
  return Eigen::Map<Array>(values, static_cast<Eigen::Index>(count));
}

/** Computes result = addend + left * right. All are row-major, and `addend` may be null. */
void
MultiplyAdd(const float * left, size_t rowCount, const SquareMatrix & right, const float * addend, float * result)
{
  const auto    order = static_cast<size_t>(right.rows());
  const Offsets rows = MakeStridedOffsets(std::max(rowCount, order), order);
  const Offsets columns = MakeStridedOffsets(order, 1);
  Gemm          product{
    { left, rows.data(), columns.data() }, { right.data(), rows.data() }, {}, rowCount, order, order, addend
  };
  product.result.values = result;
  product.result.rowOffsets = rows.data();
  product.Compute();
}

SquareMatrix
MultiplyMatrices(const SquareMatrix & left, const SquareMatrix & right)
{
  SquareMatrix result(left.rows(), left.cols());
  MultiplyAdd(left.data(), left.rows(), right, nullptr, result.data());
  return result;
}

/** Approximates gram^(-1/2) by the Newton-Schulz iteration with Jordan's coefficients. */
SquareMatrix
ComputeInverseSquareRoot(SquareMatrix gram)
{
  const float  scale = 1 / (gram.norm() + 1e-20F);
  SquareMatrix root = SquareMatrix::Identity(gram.rows(), gram.cols()) * std::sqrt(scale);
  gram *= scale;
  for (int iteration = 0; iteration < 4; ++iteration)
  {
    SquareMatrix factor = 2.0315F * MultiplyMatrices(gram, gram) - 4.7750F * gram;
    factor.diagonal().array() += 3.4445F;
    root = MultiplyMatrices(root, factor);
    gram = MultiplyMatrices(factor, MultiplyMatrices(gram, factor));
  }
  return root;
}
} // namespace

void
Adam::Step(float * values, const float * gradient, size_t count, float learningRate)
{
  m_Mean.resize(count);
  m_MeanSquare.resize(count);
  auto mean = MapArray(m_Mean.data(), count);
  auto meanSquare = MapArray(m_MeanSquare.data(), count);
  // Until the step count reaches its time constant, each moving average is an arithmetic mean.
  mean += (MapArray(gradient, count) - mean) / std::min(++m_StepCount, 10.0F);
  meanSquare += (MapArray(gradient, count).square() + 1e-14F - meanSquare) / std::min(m_StepCount, 1000.0F);
  MapArray(values, count) -= learningRate * mean * meanSquare.rsqrt();
}

std::vector<float>
Adam::GetState() const
{
  std::vector<float> state = m_Mean;
  state.append_range(m_MeanSquare);
  if (m_StepCount > 0)
  {
    state.push_back(m_StepCount);
  }
  return state;
}

void
Adam::SetState(const std::vector<float> & state)
{
  const auto count = std::ssize(state) / 2;
  m_Mean.assign(state.begin(), state.begin() + count);
  m_MeanSquare.assign(state.begin() + count, state.begin() + 2 * count);
  m_StepCount = state.empty() ? 0 : state.back();
}

std::vector<float>
Muon::GetState() const
{
  return { m_Momentum.begin(), m_Momentum.end() };
}

void
Muon::SetState(const std::vector<float> & state)
{
  m_Momentum.assign_range(state);
}

void
Muon::Step(float * values, const float * gradient, size_t rowCount, size_t columnCount, float learningRate)
{
  constexpr float MomentumDecay = 0.9F;
  const size_t    count = rowCount * columnCount;
  m_Momentum.resize(count, 0.0F);
  m_Direction.resize(count);
  auto momentum = MapArray(m_Momentum.data(), count);
  // The small term keeps the momentum of a dead unit from decaying to subnormal numbers, which are slow.
  momentum = MomentumDecay * momentum + MapArray(gradient, count) + 1e-12F;
  MapArray(m_Direction.data(), count) = MomentumDecay * momentum + MapArray(gradient, count);

  const float * const direction = m_Direction.data();
  const Offsets       rowOffsets = MakeStridedOffsets(std::max(rowCount, columnCount), columnCount);
  const Offsets       columnOffsets = MakeStridedOffsets(columnCount, 1);
  SquareMatrix        gram = SquareMatrix::Zero(std::ssize(columnOffsets), std::ssize(columnOffsets));
  // A batch of rows fits in the L1 cache.
  constexpr size_t RowBatchSize = 64;
  for (size_t first = 0; first < rowCount; first += RowBatchSize)
  {
    Gemm{ { direction, columnOffsets.data(), &rowOffsets[first] },
          { direction, &rowOffsets[first] },
          { gram.data(), rowOffsets.data() },
          columnCount,
          std::min(RowBatchSize, rowCount - first),
          columnCount,
          gram.data() }
      .Compute();
  }
  // The step length is constant, so without weight decay the weights would grow until units die.
  MapArray(values, count) *= 1 - 0.1F * learningRate;
  MultiplyAdd(direction, rowCount, -learningRate * ComputeInverseSquareRoot(std::move(gram)), values, values);
}
} // namespace itk::segtree

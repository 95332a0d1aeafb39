// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeOptimizers_h
#define segtreeOptimizers_h

#include "segtreeBuffer.h"

#include <vector>

namespace itk::segtree
{
/** D. Kingma and J. Ba, "Adam: A Method for Stochastic Optimization", ICLR 2015. */
class Adam
{
public:
  void
  Step(float * values, const float * gradient, size_t count, float learningRate);

  /** The moving averages, for checkpoints. They are empty before the first step. */
  std::vector<float>
  GetState() const;
  void
  SetState(const std::vector<float> & state);

private:
  std::vector<float> m_Mean;
  std::vector<float> m_MeanSquare;
  float              m_StepCount{};
};

/** K. Jordan's Muon optimiser for a row-major weight matrix. It steps along the orthogonalised momentum, whose singular
 * values are near 1. In short runs it converges much faster than Adam. */
class Muon
{
public:
  void
  Step(float * values, const float * gradient, size_t rowCount, size_t columnCount, float learningRate);

  /** The moving averages, for checkpoints. They are empty before the first step. */
  std::vector<float>
  GetState() const;
  void
  SetState(const std::vector<float> & state);

private:
  Buffer<float> m_Momentum;
  Buffer<float> m_Direction;
};
} // namespace itk::segtree

#endif

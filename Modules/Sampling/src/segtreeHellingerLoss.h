// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeHellingerLoss_h
#define segtreeHellingerLoss_h

#include "segtreeAgreement.h"

#include <cmath>

/** The objective of stochastic segmentation trees, by the equations of the appendix of Snell and Zemel, UAI 2017. */
namespace itk::segtree
{
/** The paper's z for two regions (equation 12), in units of pixel pairs. */
struct Evidence
{
  double together{};
  double apart{};

  static Evidence
  FromSums(const PairSums & sums)
  {
    return { sums.sqrtTogether, sums.sqrtApart };
  }

  /** Estimates z from a pair count and a predicted marginal (equation 18). */
  static Evidence
  FromMarginal(double pairs, double marginal)
  {
    return { pairs * std::sqrt(marginal), pairs * std::sqrt(1 - marginal) };
  }

  Evidence
  operator+(const Evidence & other) const
  {
    return { together + other.together, apart + other.apart };
  }

  /** Returns the reduction of the loss by the optimal marginal (equation 11). */
  double
  ComputeNorm() const
  {
    return std::sqrt(together * together + apart * apart);
  }

  /** Returns the optimal marginal (equation 9), or 1 without evidence. */
  double
  ComputeOptimalMarginal() const
  {
    return apart > 0 ? together * together / (together * together + apart * apart) : 1;
  }
};

/** Computes equation 5. `marginals` has one value for each merge. */
double
ComputeHellingerLoss(const TreeAgreement & agreement, const std::vector<double> & marginals);

/** Computes the loss of the optimal marginals of equation 9, which may not be realisable by a sampler. */
double
ComputeOracleLoss(const TreeAgreement & agreement);

/** Returns marginals that `sampling` can realise and that minimise the loss for each merge's `evidence`. */
std::vector<double>
FitMarginals(const Tree & tree, const std::vector<Evidence> & evidence, Sampling sampling);
} // namespace itk::segtree

#endif

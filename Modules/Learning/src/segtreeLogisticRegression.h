// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeLogisticRegression_h
#define segtreeLogisticRegression_h

#include "segtreeBuffer.h"
#include "segtreeExecution.h"

namespace itk::segtree
{
/** Logistic regression with soft, weighted labels and a cost for false positives, by Newton's method. */
class LogisticRegression
{
public:
  /** Row i of `features` is example i, and column 0 must be the constant 1. The example has the weight `positive[i]` as
   * a positive and `negative[i]` as a negative. */
  LogisticRegression(Table<float> features, std::vector<float> positive, std::vector<float> negative);

  /** Returns the weights that minimise the sum of -positive log p - alpha negative log(1 - p), where p is the logistic
   * function of the weighted features. A small L2 penalty on the standardised features keeps them finite. Each call is
   * warm-started from the previous result. */
  std::vector<float>
  Fit(double alpha, const Execution & execution);

private:
  struct Derivatives;
  Derivatives
  ComputeDerivatives(const std::vector<double> & weights,
                     double                      alpha,
                     bool                        withHessian,
                     const Execution &           execution) const;

  Table<float>        m_Features;
  std::vector<float>  m_Positive;
  std::vector<float>  m_Negative;
  std::vector<double> m_Means;
  std::vector<double> m_Scales;
  std::vector<double> m_Weights;
  double              m_Alpha{ 1 };
};
} // namespace itk::segtree

#endif

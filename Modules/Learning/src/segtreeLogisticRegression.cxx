// SPDX-License-Identifier: Apache-2.0
#include "segtreeLogisticRegression.h"

#include "itk_eigen.h"
#include ITK_EIGEN(Cholesky)

namespace itk::segtree
{
namespace
{
/** The L2 penalty, in units of the mean sample weight, so that its effect decreases with the number of examples. */
constexpr double Ridge = 5;

template <typename TValues>
auto
MapVector(TValues & values)
{
  using Vector = Eigen::Matrix<typename TValues::value_type, Eigen::Dynamic, 1>;
  return Eigen::Map<std::conditional_t<std::is_const_v<TValues>, const Vector, Vector>>(values.data(), values.size());
}
} // namespace

struct LogisticRegression::Derivatives
{
  double          loss{};
  Eigen::VectorXd gradient;
  Eigen::MatrixXd hessian;
};

LogisticRegression::LogisticRegression(Table<float> features, std::vector<float> positive, std::vector<float> negative)
  : m_Features(std::move(features))
  , m_Positive(std::move(positive))
  , m_Negative(std::move(negative))
  , m_Means(m_Features.GetWidth())
  , m_Scales(m_Features.GetWidth())
  , m_Weights(m_Features.GetWidth())
{
  Eigen::Map<Eigen::MatrixXf> examples(m_Features[0], MapVector(m_Means).size(), MapVector(m_Positive).size());
  auto                        means = MapVector(m_Means);
  for (const auto & example : examples.colwise())
  {
    means += example.cast<double>() / examples.cols();
  }
  means[0] = 0;
  examples.colwise() -= means.cast<float>().eval();

  Eigen::ArrayXd variances = Eigen::ArrayXd::Zero(means.size());
  for (const auto & example : examples.colwise())
  {
    variances += example.array().square().cast<double>() / examples.cols();
  }
  // A constant feature gets the weight 0.
  MapVector(m_Scales) = (variances > 1e-10).select(variances.rsqrt(), 0);
  examples.array().colwise() *= MapVector(m_Scales).array().cast<float>().eval();
}

auto
LogisticRegression::ComputeDerivatives(const std::vector<double> & weights,
                                       double                      alpha,
                                       bool                        withHessian,
                                       const Execution &           execution) const -> Derivatives
{
  constexpr size_t         Grain = 1024;
  const auto               featureCount = static_cast<Eigen::Index>(weights.size());
  const Eigen::VectorXf    singleWeights = MapVector(weights).cast<float>();
  std::vector<Derivatives> partialSums((m_Positive.size() + Grain - 1) / Grain);
  execution.ForEachRange(m_Positive.size(), Grain, [&](size_t begin, size_t end) {
    const auto                              count = static_cast<Eigen::Index>(end - begin);
    const Eigen::Map<const Eigen::MatrixXf> examples(m_Features[begin], featureCount, count);
    const Eigen::ArrayXf                    positive = Eigen::Map<const Eigen::ArrayXf>(&m_Positive[begin], count);
    const Eigen::ArrayXf                    total =
      positive + static_cast<float>(alpha) * Eigen::Map<const Eigen::ArrayXf>(&m_Negative[begin], count);
    const Eigen::ArrayXf score = examples.transpose() * singleWeights;
    const Eigen::ArrayXf decay = (-score.abs().min(30)).exp();
    const Eigen::ArrayXf probability = (score > 0).select(1, decay) / (1 + decay);

    Derivatives & partialSum = partialSums[begin / Grain];
    partialSum.loss = (total * (score.max(0) + (1 + decay).log()) - positive * score).cast<double>().sum();
    partialSum.gradient = (examples * (total * probability - positive).matrix()).cast<double>();
    if (withHessian)
    {
      const Eigen::MatrixXf scaled = examples * ((total * decay).sqrt() / (1 + decay)).matrix().asDiagonal();
      Eigen::MatrixXf       hessian = Eigen::MatrixXf::Zero(featureCount, featureCount);
      hessian.selfadjointView<Eigen::Lower>().rankUpdate(scaled);
      partialSum.hessian = hessian.cast<double>();
    }
  });

  const double meanWeight =
    (MapVector(m_Positive).cast<double>().sum() + alpha * MapVector(m_Negative).cast<double>().sum()) /
    static_cast<double>(m_Positive.size());
  Eigen::VectorXd ridge = Eigen::VectorXd::Constant(featureCount, Ridge * meanWeight);
  ridge[0] *= 1e-3; // The bias is almost unpenalised.
  Derivatives sum{ MapVector(weights).cwiseAbs2().dot(ridge) / 2,
                   MapVector(weights).cwiseProduct(ridge),
                   ridge.asDiagonal() };
  for (const Derivatives & partialSum : partialSums)
  {
    sum.loss += partialSum.loss;
    sum.gradient += partialSum.gradient;
    if (withHessian)
    {
      sum.hessian += partialSum.hessian;
    }
  }
  return sum;
}

std::vector<float>
LogisticRegression::Fit(double alpha, const Execution & execution)
{
  // A change of alpha mainly shifts the bias.
  m_Weights[0] -= std::log(alpha / std::exchange(m_Alpha, alpha));

  for (int iteration = 0; iteration < 50; ++iteration)
  {
    const Derivatives     current = ComputeDerivatives(m_Weights, alpha, true, execution);
    const Eigen::VectorXd step = current.hessian.selfadjointView<Eigen::Lower>().ldlt().solve(current.gradient);
    std::vector<double>   next(m_Weights.size());
    bool                  improves = false;
    for (int halvingCount = 0; halvingCount < 20 && !improves; ++halvingCount)
    {
      MapVector(next) = MapVector(m_Weights) - std::ldexp(1.0, -halvingCount) * step;
      improves = ComputeDerivatives(next, alpha, false, execution).loss <= current.loss;
    }
    if (improves)
    {
      m_Weights = next;
    }
    // Convergence is quadratic, so after a Newton decrement this small the remaining gain is negligible.
    if (!improves || step.dot(current.gradient) < 2e-3 * current.loss)
    {
      break;
    }
  }

  Eigen::VectorXd rawWeights = MapVector(m_Weights).cwiseProduct(MapVector(m_Scales));
  rawWeights[0] -= rawWeights.dot(MapVector(m_Means));
  std::vector<float> weights(m_Weights.size());
  MapVector(weights) = rawWeights.cast<float>();
  return weights;
}
} // namespace itk::segtree

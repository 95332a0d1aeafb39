// SPDX-License-Identifier: Apache-2.0
#include "segtreeMultilayerPerceptron.h"

#include "itk_eigen.h"
#include "segtreeGemm.h"
#include "segtreeOptimizers.h"
#include "segtreeRandom.h"
#include ITK_EIGEN(Core)

#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** Examples are columns. */
using Matrix = Eigen::MatrixXf;

template <typename TValues>
auto
MapMatrix(TValues & values, size_t rowCount)
{
  return Eigen::Map<std::conditional_t<std::is_const_v<TValues>, const Matrix, Matrix>>(
    values.data(), rowCount, values.size() / rowCount);
}

/** Converts logits to probabilities: by the logistic function for one row, else by softmax. */
void
ApplyOutputActivation(Eigen::Ref<Matrix> logits)
{
  if (logits.rows() == 1)
  {
    logits = (1 + (-logits.array()).min(80).exp()).inverse();
    return;
  }
  logits = (logits.rowwise() - logits.colwise().maxCoeff()).array().exp().eval();
  logits.array().rowwise() /= logits.colwise().sum().array().eval();
}

/** Returns the input, followed by the activations of each layer. */
std::vector<Matrix>
ComputeActivations(const MultilayerPerceptron & perceptron, Matrix input, double dropout, Random & random)
{
  const auto          gain = static_cast<float>(1 / (1 - dropout));
  std::vector<Matrix> activations{ std::move(input) };
  for (const auto & [weights, biases] : perceptron.layers)
  {
    if (Matrix & hidden = activations.back(); activations.size() > 1)
    {
      hidden = hidden.cwiseMax(0) * gain;
      for (Eigen::Index unit = 0; unit < hidden.size() && dropout > 0; ++unit)
      {
        hidden(unit) *= static_cast<float>(random.DrawUniform() >= dropout);
      }
    }
    Matrix output = MapMatrix(weights, biases.size()) * activations.back();
    output.colwise() += MapMatrix(biases, biases.size()).col(0);
    activations.push_back(std::move(output));
  }
  ApplyOutputActivation(activations.back());
  return activations;
}

MultilayerPerceptron
MakeRandomPerceptron(const std::vector<size_t> & widths, Random & random)
{
  MultilayerPerceptron perceptron;
  for (size_t layer = 0; layer + 1 < widths.size(); ++layer)
  {
    std::vector<float> weights(widths[layer] * widths[layer + 1]);
    const double       limit = std::sqrt(6.0 / static_cast<double>(widths[layer]));
    std::ranges::generate(weights, [&] { return static_cast<float>(limit * (2 * random.DrawUniform() - 1)); });
    perceptron.layers.push_back({ weights, std::vector<float>(widths[layer + 1]) });
  }
  return perceptron;
}
} // namespace

void
MultilayerPerceptron::Predict(const float * examples, size_t count, float * probabilities) const
{
  std::vector<float> values;
  for (const Layer & layer : layers)
  {
    std::vector<float> next(count * layer.biases.size());
    const size_t       outputCount = layer.biases.size();
    const size_t       inputCount = layer.weights.size() / outputCount;
    const Offsets      inputRows = MakeStridedOffsets(count, inputCount);
    const Offsets      columns = MakeStridedOffsets(inputCount, 1);
    const Offsets      rows = MakeStridedOffsets(std::max(count, inputCount), outputCount);
    Gemm{ { values.empty() ? examples : values.data(), inputRows.data(), columns.data() },
          { layer.weights.data(), rows.data() },
          { next.data(), rows.data() },
          count,
          inputCount,
          outputCount,
          nullptr,
          layer.biases.data(),
          &layer != &layers.back() }
      .Compute();
    values = std::move(next);
  }
  ApplyOutputActivation(MapMatrix(values, GetOutputCount()));
  std::ranges::copy(values, probabilities);
}

MultilayerPerceptron
TrainPerceptron(const Table<float> & examples, const PerceptronTraining & training, const Execution & execution)
{
  const Eigen::Map<const Matrix> samples(
    examples[0], static_cast<Eigen::Index>(examples.GetWidth()), static_cast<Eigen::Index>(training.weights.size()));
  const Eigen::VectorXf means = samples.cast<double>().rowwise().mean().cast<float>();
  const Eigen::ArrayXf  variances =
    (samples.colwise() - means).cast<double>().cwiseAbs2().rowwise().mean().cast<float>();
  const Eigen::VectorXf scales = (variances > 1e-10F).select(variances.rsqrt(), 0);
  std::vector<double>   cumulativeWeights(training.weights.size());
  std::partial_sum(training.weights.begin(), training.weights.end(), cumulativeWeights.begin());

  std::vector<size_t> widths{ examples.GetWidth() };
  widths.append_range(training.widths);
  Random               random(0);
  MultilayerPerceptron perceptron = MakeRandomPerceptron(widths, random);
  std::vector<Adam>    optimizers(2 * perceptron.layers.size());

  std::vector<Eigen::Index> batch(128);
  for (size_t step = 0; step < training.stepCount; ++step)
  {
    Matrix input(samples.rows(), batch.size());
    for (Eigen::Index column = 0; column < input.cols(); ++column)
    {
      batch[column] = std::upper_bound(cumulativeWeights.begin(),
                                       cumulativeWeights.end() - 1,
                                       random.DrawUniform() * cumulativeWeights.back()) -
                      cumulativeWeights.begin();
      input.col(column) = (samples.col(batch[column]) - means).cwiseProduct(scales);
    }
    const std::vector<Matrix> activations = ComputeActivations(perceptron, std::move(input), training.dropout, random);
    Matrix                    gradient = activations.back();
    for (Eigen::Index column = 0; column < gradient.cols(); ++column)
    {
      training.differentiate(batch[column], gradient.col(column).data());
    }

    // The dropout gain is omitted from the gradients, because Adam is invariant to their scale.
    const double progress = static_cast<double>(step) / static_cast<double>(training.stepCount);
    const auto   learningRate = static_cast<float>(0.005 * (1 - progress));
    for (size_t layer = perceptron.layers.size(); layer-- > 0;)
    {
      auto & [weights, biases] = perceptron.layers[layer];
      Matrix inputGradient;
      if (layer > 0)
      {
        inputGradient =
          (activations[layer].array() > 0).select(MapMatrix(weights, biases.size()).transpose() * gradient, 0);
      }
      const Matrix weightGradient = gradient * activations[layer].transpose();
      const Matrix biasGradient = gradient.rowwise().sum();
      optimizers[2 * layer].Step(weights.data(), weightGradient.data(), weights.size(), learningRate);
      optimizers[2 * layer + 1].Step(biases.data(), biasGradient.data(), biases.size(), learningRate);
      gradient.swap(inputGradient);
    }
    execution.ReportProgress(progress);
  }

  // Folds the standardisation into the first layer.
  auto & [weights, biases] = perceptron.layers.front();
  MapMatrix(weights, biases.size()) *= scales.asDiagonal();
  MapMatrix(biases, biases.size()) -= MapMatrix(weights, biases.size()) * means;
  return perceptron;
}
} // namespace itk::segtree

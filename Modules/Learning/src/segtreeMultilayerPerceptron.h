// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeMultilayerPerceptron_h
#define segtreeMultilayerPerceptron_h

#include "segtreeBuffer.h"
#include "segtreeExecution.h"

namespace itk::segtree
{
/** A classifier with ReLU between its layers, and a softmax output (logistic if there is one output). */
struct MultilayerPerceptron
{
  struct Layer
  {
    /** Row-major, with a row for each input and a column for each output. */
    std::vector<float> weights;
    std::vector<float> biases;
  };
  std::vector<Layer> layers;

  size_t
  GetInputCount() const
  {
    return layers.front().weights.size() / layers.front().biases.size();
  }
  size_t
  GetOutputCount() const
  {
    return layers.back().biases.size();
  }

  /** Reads `count` rows of GetInputCount() values, and writes `count` rows of GetOutputCount() probabilities. */
  void
  Predict(const float * examples, size_t count, float * probabilities) const;
};

struct PerceptronTraining
{
  /** The number of units in each layer, including the output layer. */
  std::vector<size_t> widths;
  size_t              stepCount{};
  /** The probability that a hidden unit is dropped. */
  double dropout{};
  /** The relative sampling probability of each example. */
  std::vector<double> weights;
  /** Called with an example's index and predicted probabilities, which it replaces by dLoss/dLogits. */
  std::function<void(size_t, float *)> differentiate;
};

/** Minimises the loss with Adam, from a fixed seed. Each row of `examples` is one example. The columns are standardised
 * for training, and the first layer of the result includes that transform. */
MultilayerPerceptron
TrainPerceptron(const Table<float> & examples, const PerceptronTraining & training, const Execution & execution);
} // namespace itk::segtree

#endif

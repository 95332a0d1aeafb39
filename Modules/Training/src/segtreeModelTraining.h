// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeModelTraining_h
#define segtreeModelTraining_h

#include "segtreeModel.h"

#include <map>

namespace itk::segtree
{
/** An image with one truth for each annotator. */
struct LabeledCase
{
  Inputs                 inputs;
  std::vector<ImageView> truths;
};

/** Labelled cases that are loaded on demand, so that only a few are in memory at once. */
struct CaseSource
{
  size_t count{};
  /** Must be thread-safe. */
  std::function<LabeledCase(size_t)> load;
  /** The truth label that marks unlabelled pixels. */
  std::optional<int64_t> ignore;
  /** The pixel count of a large case. It limits how many cases are processed at once. */
  size_t casePixelCount{ 1 };

  /** Loads each case, validates its truths, and calls task(index, case, execution), in parallel. */
  void
  ForEach(const Execution &                                                           execution,
          const std::function<void(size_t, const LabeledCase &, const Execution &)> & task) const;
};

/** The meaning of the labels of a ground truth. */
enum class TruthType : uint8_t
{
  /** Each label is a region. */
  Partition,
  /** Label 0 is the background, and each other label is an instance. */
  Objects,
  /** Each label is a semantic class. The lowest is the background. */
  Classes
};

constexpr std::array TruthTypeNames{ "partition", "objects", "classes" };

struct TrainingOptions
{
  /** Uses no per-channel features, so that the model accepts images with any number of channels. */
  bool anyChannels{ false };
  /** Replaces automatic normalisation, and is stored in the model. */
  std::optional<Window> window;
  /** Replaces the recipe's classifier of geometric context. */
  std::optional<PixelClassifier> context{ std::nullopt };
  /** If not empty, these cases select the best level, the swap count and the detector's hyperparameter. */
  CaseSource validation{};
  /** Treats the truth labels as classes. Otherwise TruthStatistics::HasClasses decides. */
  bool classes{ false };
  /** The names of the classes that have one, by label. */
  std::map<int64_t, std::string>
    classNames{}; // NOLINT(readability-redundant-member-init): lets initialisers leave it out

  /** If unset, it is Classes with `classes`, and otherwise inferred from the truths. */
  std::optional<TruthType> truthType{ std::nullopt };
  /** The number of optimiser steps of the pixel network. By default it depends on the data. */
  std::optional<size_t> stepCount{ std::nullopt };
  /** Starts from the weights and the fingerprint of the initial model's pixel network. */
  bool fineTunes{ false };
  /** If not empty, the state of training is saved to this file periodically. The caller removes it. */
  std::filesystem::path checkpoint{}; // NOLINT(readability-redundant-member-init): optional in initialisers
  /** Continues from `checkpoint` if that exists. The result is that of an uninterrupted run. */
  bool resumes{ false };
};

/** Trains a classifier of geometric context on 2D cases whose first truth has classes from 1, and 0 if unlabelled. */
PixelClassifier
TrainContext(const CaseSource & cases, const Normalization & normalization, const Execution & execution);

/** Trains the weights, marginals and best level of a recipe of `initialModel` for each kind of input in `cases`. */
Model
TrainModel(const CaseSource &      cases,
           const Model &           initialModel,
           const TrainingOptions & options,
           const Execution &       execution);
} // namespace itk::segtree

#endif

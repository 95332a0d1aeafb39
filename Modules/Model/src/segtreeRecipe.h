// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeRecipe_h
#define segtreeRecipe_h

#include "segtreeDetectors.h"
#include "segtreeFeatureSets.h"
#include "segtreeMarginalModel.h"
#include "segtreeMergers.h"
#include "segtreePixelNetwork.h"
#include "segtreeSuperpixelMethods.h"

#include <filesystem>

namespace itk::segtree
{
/** The input and output conventions of a user-supplied network. Empty values select the defaults. */
struct NetworkOptions
{
  /** "boundaries", "affinities" or "classes". By default it is inferred from the output's name or values. */
  std::string output;
  /** The only channel of the output to use. */
  std::optional<unsigned int> channel;
  /** "unit" for intensities in [0, 1], or "zscore" for zero mean and unit variance. */
  std::string input;
  std::string affinityConvention;

  bool
  IsDefault() const
  {
    return output.empty() && !channel && input.empty() && affinityConvention.empty();
  }

  /** Throws if a member has an unknown value. */
  void
  Verify() const;
};

/** An ONNX model whose output "features" is pooled in the superpixels. With NetworkDetector, it also has the output
 * "boundaries". */
struct NetworkRecipe
{
  /** The name of an embedded network, or of NAME.onnx in the user's cache directory. */
  std::string name;
  /** The mean outputs on a fixed test pattern, which detect a substituted network. If empty, any network is
   * accepted. */
  std::vector<float> fingerprint;
  /** For photographs: the pixel count of the training images. Lengths are scaled as if each image had that size. */
  std::optional<size_t> trainingPixelCount;
  /** The path of the ONNX file, if the user specified one. It is not stored in the model file. */
  std::filesystem::path file;
  /** For Model::boundaryNetwork. */
  NetworkOptions options{};
};

/** The data that a recipe was trained on, and the scores to expect at its best level. */
struct TrainingSummary
{
  /** Which cases the scores are from. */
  enum class Estimate : uint8_t
  {
    CrossValidation,
    Validation,
    Training
  };
  static constexpr std::array EstimateNames{ "cross_validation", "validation", "training" };

  size_t caseCount{};
  /** For each axis, x first. */
  std::vector<double>   medianSize;
  std::vector<double>   medianSpacing;
  Estimate              estimate{};
  double                voi{};
  double                covering{};
  std::optional<double> dice;
};

/** The steps that turn an image into a tree, in order, with their weights. */
struct Recipe
{
  // Defined out of line, as each inlined copy of these is large.
  Recipe();
  Recipe(const Recipe &);
  Recipe(Recipe &&) noexcept;
  Recipe &
  operator=(const Recipe &);
  Recipe &
  operator=(Recipe &&) noexcept;
  ~Recipe();

  InputKind     input;
  Normalization normalization;
  /** Used by NetworkDetector and for the visual features. */
  std::optional<NetworkRecipe> network;
  /** Used by LearnedDetector. Its classes, if any, also split the superpixels and become visual features. */
  std::optional<PixelNetwork> pixelNetwork;

  DetectorStep                 detector;
  SuperpixelStep               superpixels;
  FeatureStep                  features;
  MergerStep                   merger;
  std::optional<MarginalModel> marginals;

  double                         bestLevel{ 0.5 };
  std::optional<TrainingSummary> summary;

  /** Returns null unless the merger is a cascade. */
  const Cascade *
  GetCascade() const
  {
    const auto * const alternative = merger.GetIf<CascadeMerger>();
    return alternative != nullptr ? &alternative->cascade : nullptr;
  }

  /** Whether the merger is a cascade that is trained by TrainingSettings::Search::Schedule. */
  bool
  IsScheduled() const
  {
    const auto * const alternative = merger.GetIf<CascadeMerger>();
    return alternative != nullptr && alternative->training.search == TrainingSettings::Search::Schedule;
  }

  bool
  HasClasses() const
  {
    return pixelNetwork && !pixelNetwork->classes.empty();
  }

  bool
  HasVisualFeatures() const
  {
    return network || HasClasses();
  }

  /** Whether the weights refer to single channels, so that the graph needs GraphLayout::channelsOnEdges. */
  bool
  HasChannelWeights() const
  {
    return GetCascade() != nullptr && GetCascade()->channels;
  }
};
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeDetectors_h
#define segtreeDetectors_h

#include "segtreeBoundaryMap.h"
#include "segtreeGraph.h"
#include "segtreeStep.h"

namespace itk::segtree
{
/** Computes the boundary map, unless the user supplies one. To add a detector, derive from this class and list the new
 * type in DetectorStep. */
class Detector : public Method
{
public:
  /** Returns the map on which the superpixels are computed. */
  virtual BoundaryMap
  ComputeBoundaries(PipelineState & state, const Execution & execution) const = 0;

  /** May replace state.boundaries, once the superpixels exist, by the map that the graph sums. */
  virtual void
  RefineBoundaries(PipelineState & /*state*/,
                   const Superpixels & /*superpixels*/,
                   const Execution & /*execution*/) const
  {}

  /** Merges a graph of this detector's map by mean boundary strength. An override may calibrate the levels. */
  virtual Tree
  MergeByMeanBoundary(const Graph & graph, const Execution & execution) const;

  /** Whether ComputeBoundaries fills state.orientedResponses, for the oriented watershed. */
  virtual bool
  IsOriented() const
  {
    return false;
  }

  /** The run time relative to that of building the graph, for progress reports. */
  virtual double
  GetCost() const
  {
    return 10;
  }

  /** If false, training replaces the detector by the default gradient. */
  virtual bool
  IsTrainable(bool hasHierarchy, bool /*anyChannels*/) const
  {
    return !hasHierarchy;
  }

  /** Whether training must fit Recipe::pixelNetwork. */
  virtual bool
  UsesPixelNetwork() const
  {
    return false;
  }

  /** A hyperparameter that training chooses by grid search. */
  struct SearchSpace
  {
    const char *        name;
    double *            parameter;
    std::vector<double> candidates;
  };
  virtual std::optional<SearchSpace>
  GetSearchSpace()
  {
    return std::nullopt;
  }
};

/** The Gaussian gradient magnitude, averaged over `sigmas`, in units of the finest spacing. */
struct GradientDetector : Detector
{
  static constexpr const char * Name = "gradient";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  void
  WriteParameters(Json & json, const Recipe & recipe) const override;
  std::optional<Halo>
  GetHalo(const Recipe & recipe, const Grid & grid) const override;
  BoundaryMap
  ComputeBoundaries(PipelineState & state, const Execution & execution) const override;
  double
  GetCost() const override
  {
    return 1;
  }
  bool
  IsTrainable(bool, bool) const override
  {
    return true;
  }

  std::vector<double> sigmas;
};

/** The maximum of mPb over the orientations. */
struct MultiScalePbDetector : Detector
{
  static constexpr const char * Name = "mpb";

  BoundaryMap
  ComputeBoundaries(PipelineState & state, const Execution & execution) const override;
};

/** gPb, in 2D. */
struct GlobalPbDetector : Detector
{
  static constexpr const char * Name = "gpb";

  void
  VerifyInputs(const Inputs & inputs) const override;
  BoundaryMap
  ComputeBoundaries(PipelineState & state, const Execution & execution) const override;
  Tree
  MergeByMeanBoundary(const Graph & graph, const Execution & execution) const override;
  bool
  IsOriented() const override
  {
    return true;
  }
};

/** Boykov and Jolly's face strength, on the superpixels of the gradient. */
struct BoykovJollyDetector : Detector
{
  static constexpr const char * Name = "boykov_jolly";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  void
  WriteParameters(Json & json, const Recipe & recipe) const override;
  BoundaryMap
  ComputeBoundaries(PipelineState & state, const Execution & execution) const override;
  void
  RefineBoundaries(PipelineState & state, const Superpixels & superpixels, const Execution & execution) const override;
  std::optional<SearchSpace>
  GetSearchSpace() override;

  GradientDetector gradient;
  double           contrastSigma{ 0.1 };
};

/** The output "boundaries" of Recipe::network, in 2D. */
struct NetworkDetector : Detector
{
  static constexpr const char * Name = "network";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  void
  VerifyInputs(const Inputs & inputs) const override;
  BoundaryMap
  ComputeBoundaries(PipelineState & state, const Execution & execution) const override;
  bool
  IsTrainable(bool, bool) const override
  {
    return true;
  }
};

/** The boundary probability of Recipe::pixelNetwork. */
struct LearnedDetector : Detector
{
  static constexpr const char * Name = "learned";

  void
  ReadParameters(const Field & field, const Recipe & recipe) override;
  std::optional<Halo>
  GetHalo(const Recipe & recipe, const Grid & grid) const override;
  BoundaryMap
  ComputeBoundaries(PipelineState & state, const Execution & execution) const override;
  double
  GetCost() const override
  {
    return 0;
  }
  bool
  IsTrainable(bool hasHierarchy, bool anyChannels) const override
  {
    return !hasHierarchy && !anyChannels;
  }
  bool
  UsesPixelNetwork() const override
  {
    return true;
  }
};

/** Imports the user's boundary map. It replaces any detector if there is one. A recipe that holds it requires one. */
struct PrecomputedDetector : Detector
{
  static constexpr const char * Name = "given";

  void
  VerifyInputs(const Inputs & inputs) const override;
  BoundaryMap
  ComputeBoundaries(PipelineState & state, const Execution & execution) const override;
  double
  GetCost() const override
  {
    return 0.3;
  }
  bool
  IsTrainable(bool, bool) const override
  {
    return false;
  }
};

using DetectorStep = Step<Detector,
                          GradientDetector,
                          MultiScalePbDetector,
                          GlobalPbDetector,
                          BoykovJollyDetector,
                          NetworkDetector,
                          LearnedDetector,
                          PrecomputedDetector>;
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#include "segtreeDetectors.h"

#include "segtreeBoykovJolly.h"
#include "segtreeGradient.h"
#include "segtreeLinkage.h"
#include "segtreeNetworksJson.h"
#include "segtreePipelineState.h"
#include "segtreeProbabilityOfBoundary.h"

#include <cfloat>

namespace itk::segtree
{
namespace
{
std::vector<double>
ReadSigmas(const Field & field)
{
  std::vector<double> sigmas = field.GetNumbers(0, DBL_MAX);
  VerifySigmas(sigmas);
  return sigmas;
}
} // namespace

Tree
Detector::MergeByMeanBoundary(const Graph & graph, const Execution & execution) const
{
  return MergeByLinkage(graph, Linkage::MeanBoundary, execution);
}

void
GradientDetector::ReadParameters(const Field & field, const Recipe &)
{
  field.AllowKeys({ "method", "sigmas" });
  sigmas = ReadSigmas(field["sigmas"]);
}

void
GradientDetector::WriteParameters(Json & json, const Recipe &) const
{
  json["sigmas"] = sigmas;
}

std::optional<Halo>
GradientDetector::GetHalo(const Recipe &, const Grid & grid) const
{
  Halo halo;
  for (size_t axis = 0; axis < grid.axes; ++axis)
  {
    halo.radius[axis] = GetGradientRadius(sigmas, grid.spacing[axis]);
  }
  return halo;
}

BoundaryMap
GradientDetector::ComputeBoundaries(PipelineState & state, const Execution & execution) const
{
  BoundaryMap boundaries(state.grid);
  ComputeMultiScaleGradient(
    state.image.channels, state.grid, state.image.mask, sigmas, boundaries.GetPlane(), execution);
  return boundaries;
}

BoundaryMap
MultiScalePbDetector::ComputeBoundaries(PipelineState & state, const Execution & execution) const
{
  return BoundaryMap(Planes{ ComputeMaximumResponse(ComputeMultiScalePb(state.GetCues(execution), execution)) });
}

void
GlobalPbDetector::VerifyInputs(const Inputs & inputs) const
{
  Require2D(Grid(inputs.image.geometry), "this model, which is built on gPb,");
}

BoundaryMap
GlobalPbDetector::ComputeBoundaries(PipelineState & state, const Execution & execution) const
{
  state.orientedResponses = ComputeGlobalPb(state.GetCues(execution), execution);
  return BoundaryMap(Planes{ ComputeMaximumResponse(state.orientedResponses) });
}

Tree
GlobalPbDetector::MergeByMeanBoundary(const Graph & graph, const Execution & execution) const
{
  return ComputeUltrametricContourTree(graph, execution);
}

void
BoykovJollyDetector::ReadParameters(const Field & field, const Recipe &)
{
  field.AllowKeys({ "method", "sigmas", "contrast_sigma" });
  contrastSigma = field["contrast_sigma"].GetNumber(1e-4, 100.0);
  gradient.sigmas = ReadSigmas(field["sigmas"]);
}

void
BoykovJollyDetector::WriteParameters(Json & json, const Recipe & recipe) const
{
  gradient.WriteParameters(json, recipe);
  json["contrast_sigma"] = contrastSigma;
}

BoundaryMap
BoykovJollyDetector::ComputeBoundaries(PipelineState & state, const Execution & execution) const
{
  return gradient.ComputeBoundaries(state, execution);
}

void
BoykovJollyDetector::RefineBoundaries(PipelineState & state, const Superpixels &, const Execution & execution) const
{
  state.boundaries.reset();
  state.boundaries =
    ComputeBoykovJollyStrength(state.image.ComputeIntensities(execution), state.grid, contrastSigma, execution);
}

std::optional<Detector::SearchSpace>
BoykovJollyDetector::GetSearchSpace()
{
  return SearchSpace{ "sigma", &contrastSigma, { 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5 } };
}

void
NetworkDetector::ReadParameters(const Field & field, const Recipe & recipe)
{
  field["method"].Require(recipe.network.has_value(), "a different method, because the recipe has no network");
  Detector::ReadParameters(field, recipe);
}

void
NetworkDetector::VerifyInputs(const Inputs & inputs) const
{
  Require2D(Grid(inputs.image.geometry), "this model, which is trained on photographs,");
}

BoundaryMap
NetworkDetector::ComputeBoundaries(PipelineState & state, const Execution & execution) const
{
  return state.network.value().ComputeBoundaries(execution);
}

void
LearnedDetector::ReadParameters(const Field & field, const Recipe & recipe)
{
  field["method"].Require(recipe.pixelNetwork.has_value(),
                          "a different method, because the recipe has no pixel_network");
  Detector::ReadParameters(field, recipe);
}

std::optional<Halo>
LearnedDetector::GetHalo(const Recipe & recipe, const Grid & grid) const
{
  const PixelNetwork & classifier = recipe.pixelNetwork.value();
  // With this alignment the network pools the same pixels in every block.
  Halo halo{ {}, classifier.network.GetSizeMultiple() };
  for (size_t axis = 0; axis < grid.axes; ++axis)
  {
    halo.radius[axis] = 2 * halo.alignment[axis];
  }
  return classifier.IsAnatomical() ? std::nullopt : std::optional(halo);
}

BoundaryMap
LearnedDetector::ComputeBoundaries(PipelineState & state, const Execution &) const
{
  return state.predictions.TakeBoundaries(state.grid);
}

void
PrecomputedDetector::VerifyInputs(const Inputs & inputs) const
{
  if (!inputs.boundaries)
  {
    ThrowError("the model needs a boundary map for {}, because it was trained with precomputed maps",
               inputs.image.name);
  }
}

BoundaryMap
PrecomputedDetector::ComputeBoundaries(PipelineState & state, const Execution & execution) const
{
  if (const BlockContext * const block = state.options.block)
  {
    return { state.inputs.boundaries, state.image.mask, block->boundaryRange, execution };
  }
  return { state.inputs.boundaries, state.image.mask, state.options.boundaryScaling, execution };
}
} // namespace itk::segtree

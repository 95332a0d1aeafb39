// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePipelineState_h
#define segtreePipelineState_h

#include "segtreeNetworkSteps.h"

namespace itk::segtree
{
/** How one caller's use of a recipe differs from another's. */
struct PipelineOptions
{
  /** See GraphLayout. */
  bool channelsOnEdges{};
  /** For a user-supplied boundary map. */
  BoundaryMap::Scaling boundaryScaling{ BoundaryMap::Scaling::Always };
  /** If set, it replaces Recipe::pixelNetwork. Training supplies out-of-fold predictions this way. */
  std::function<PixelPredictions(const NetworkInput &, const Execution &)> predictPixels{ nullptr };
  /** Null for a whole image. */
  const BlockContext * block{};
};

/** The inputs and intermediate results that the steps share while a recipe runs on one image or block. */
struct PipelineState
{
  /** Computed on the first call. */
  const Cues &
  GetCues(const Execution & execution)
  {
    return cues ? *cues : cues.emplace(inputs.image, image.mask, image.normalization, execution.WithoutProgress());
  }

  const Inputs &  inputs;
  const Recipe &  recipe;
  PipelineOptions options;
  Grid            grid;
  NormalizedImage image;

  std::optional<Cues> cues{ std::nullopt };
  /** Set if the recipe has a network. */
  std::optional<NetworkSteps> network{ std::nullopt };
  /** Of Recipe::pixelNetwork. The user's class probabilities replace its classes. */
  PixelPredictions predictions{};
  /** One plane for each orientation, from an oriented detector. */
  Planes                     orientedResponses{}; // NOLINT(readability-redundant-member-init): optional in initialisers
  std::optional<BoundaryMap> boundaries{ std::nullopt };
};
} // namespace itk::segtree

#endif

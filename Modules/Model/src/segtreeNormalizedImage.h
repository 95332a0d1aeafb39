// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeNormalizedImage_h
#define segtreeNormalizedImage_h

#include "segtreeRecipe.h"
#include "segtreeTensor.h"

namespace itk::segtree
{
/** The volume-wide statistics with which a block gives the same result as the whole volume. */
struct BlockContext
{
  Mask mask;
  /** Includes the intensity samples of the whole volume. */
  Normalization normalization;
  /** The values of the user's boundary map that become 0 and 1. */
  Window boundaryRange;
  /** Whether label 0 of the user's superpixels is watershed lines. */
  bool hasLines{};
  /** See ComputeBlockWatershed. */
  Block exactRegion;
};

/** The result of a recipe's first step. */
struct NormalizedImage
{
  /** `block` is null for a whole image. */
  NormalizedImage(const Inputs &       inputs,
                  const Recipe &       recipe,
                  const Execution &    execution,
                  const BlockContext * block = nullptr);

  NetworkInput
  GetNetworkInput() const
  {
    return { view, channels, fieldOfView };
  }

  /** Returns the intensities in [0, 1], as a network takes them. */
  Tensor
  ComputeIntensities(const Execution & execution) const
  {
    return ComputeUnitIntensities(view, mask, normalization.window, execution.WithoutProgress());
  }

  ImageView view;
  Mask      mask;
  /** It excludes padding only if the recipe has a Fingerprint. */
  FieldOfView   fieldOfView;
  Normalization normalization;
  Channels      channels;
};
} // namespace itk::segtree

#endif

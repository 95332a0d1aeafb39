// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePatchSampler_h
#define segtreePatchSampler_h

#include "segtreeLabeledBlock.h"

namespace itk::segtree
{
struct Patch
{
  /** A row of network inputs for each pixel. */
  Table<float>             input;
  std::vector<PixelTarget> targets;
  /** The loss weight of each pixel. */
  float weight{};
};

/** Draws training patches, mostly around boundaries and rare classes. */
class PatchSampler
{
public:
  using BlockList = std::vector<const LabeledBlock *>;

  /** `classifier` and the blocks, of which one must have a labelled pixel, must outlive the sampler. */
  PatchSampler(const PixelNetwork & classifier, const BlockList & blocks, const UNet::Size & size);

  Patch
  DrawPatch(bool augments, Random & random) const;

private:
  const PixelNetwork & m_Classifier;
  UNet::Size           m_PatchSize;
  /** The index of each non-empty stratum, and the blocks that contain it. */
  std::vector<std::pair<size_t, BlockList>> m_Strata;
};
} // namespace itk::segtree

#endif

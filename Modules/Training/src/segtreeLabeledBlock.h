// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeLabeledBlock_h
#define segtreeLabeledBlock_h

#include "segtreeResampler.h"

namespace itk::segtree
{
/** One annotator's targets for a pixel, in the order of a PixelNetwork's outputs. */
struct PixelTarget
{
  static constexpr uint8_t Unknown = 255;
  /** The value of `boundary` and `across` for a probability of 1. */
  static constexpr uint8_t Certain = 254;

  uint8_t boundary{ Unknown };
  uint8_t across{ Unknown };
  uint8_t classIndex{ Unknown };
  /** Multiplies the loss. */
  uint8_t weight{ 1 };
};

/** A box of a labelled image, on a network's grid. */
struct LabeledBlock
{
  using Size = UNet::Size;

  Size size{};
  /** The origin of the atlas relative to the block, if its truth determines one. */
  std::optional<Lengths> origin;
  /** A row for each pixel: its channels, and each annotator's target. */
  Table<uint16_t>    values;
  Table<PixelTarget> targets;
  /** Candidate patch centres by stratum: samples of the labelled pixels, of the boundary pixels, of each class
   * except the first, and of the pixels with a larger weight. */
  std::vector<std::vector<uint32_t>> anchors;
  /** The number of pixels in each stratum, before sampling. */
  std::vector<size_t> counts;

  size_t
  GetPixelCount() const
  {
    return size[0] * size[1] * size[2];
  }

  LabeledBlock
  Crop(const Size & first, const Size & extents) const;

  void
  FindAnchors(size_t classCount);
};

/** Returns `block` if it has at most `quota` pixels, else a subset of its tiles, preferring those with boundaries. The
 * results have anchors. */
std::vector<LabeledBlock>
SelectBlocks(LabeledBlock block, size_t quota, const UNet::Size & patchSize, size_t classCount, uint64_t seed);
} // namespace itk::segtree

#endif

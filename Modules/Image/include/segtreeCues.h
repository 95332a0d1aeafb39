// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCues_h
#define segtreeCues_h

#include "segtreeChannels.h"
#include "segtreePlanes.h"

namespace itk::segtree
{
/** The input channels of gPb and ISCRA, with values in [0, 1]. Pixels outside the mask replicate the nearest pixel
 * inside, so filters can ignore the mask. */
struct Cues
{
  /** Colour is linearised with gamma 2.5 and becomes L* / 100, and a* and b* rescaled from [-73, 95]. Other channels
   * are normalised as in Channels. */
  Cues(const ImageView & image, Mask inside, Normalization normalization, const Execution & execution);

  Grid   grid;
  Mask   mask;
  bool   color{};
  Planes channels;
  /** L*, or the mean of the channels. */
  Plane grey;
};

/** Returns the bin index of each of `values`, for `binCount` equal bins on [0, 1]. */
Buffer<uint8_t>
QuantizeValues(const Plane & values, unsigned int binCount);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGradient_h
#define segtreeGradient_h

#include "segtreeChannels.h"

namespace itk::segtree
{
/** Throws if `sigmas` is empty or has a value outside [0, 64]. */
void
VerifySigmas(const std::vector<double> & sigmas);

/** Returns the sigmas of the generic model for `dimension`. */
std::vector<double>
GetDefaultSigmas(unsigned int dimension);

/** Returns the support radius, in pixels, along an axis whose `spacing` is relative to the finest axis. */
size_t
GetGradientRadius(const std::vector<double> & sigmas, double spacing);

/** Writes the magnitude of the Gaussian gradient of all channels, averaged over `sigmas`, to `strength`: in [0, 1], and
 * 0 outside `mask`. Sigmas are in units of the finest spacing, and kernels are truncated at 2.5 sigma. */
void
ComputeMultiScaleGradient(const Channels &            channels,
                          const Grid &                grid,
                          const Mask &                mask,
                          const std::vector<double> & sigmas,
                          float *                     strength,
                          const Execution &           execution);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeTextons_h
#define segtreeTextons_h

#include "segtreeCues.h"

namespace itk::segtree
{
/** Throws unless `count` is from 1 to 256. */
void
VerifyTextonCount(unsigned int count);

/** Returns the texton of each pixel, from 0: its nearest of `count` k-means centres of the responses to a filter bank.
 *
 * Each scale (sigma 2, and in 2D also 2 sqrt 2) has a centre-surround filter and, for each orientation, a Gaussian
 * second derivative and its Hilbert transform, with an aspect ratio of 3. */
Buffer<uint8_t>
ComputeTextons(const Cues & cues, unsigned int count, const Execution & execution);

/** Writes each pixel's texton plus 1 to `output`, or 0 outside the mask. */
void
WriteTextonLabels(const Cues & cues, unsigned int count, unsigned int * output, const Execution & execution);
} // namespace itk::segtree

#endif

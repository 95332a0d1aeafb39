// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeVolumeStatistics_h
#define segtreeVolumeStatistics_h

#include "segtreeBlockJob.h"

/** The passes that compute volume-wide statistics, so that each block is normalised as in the whole volume. */
namespace itk::segtree
{
/** Stores the block's pixel counts within the mask, and the statistics of superpixel label 0. */
void
ComputeBlockStatistics(const BlockJob & job, size_t block, const Inputs & inputs, const Execution & execution);

/** After ComputeBlockStatistics on all blocks, stores which pixels of each block are in the volume's
 * IntensitySample. */
void
PlanSample(const BlockJob & job);

void
SampleBlock(const BlockJob & job, size_t block, const Inputs & inputs, const Execution & execution);

void
JoinSamples(const BlockJob & job);

/** The result of those passes. */
struct VolumeStatistics
{
  explicit VolumeStatistics(const BlockJob & job);

  /** Returns an empty Mask if no pixel of the volume is masked. */
  Mask
  ComputeMask(const Inputs & images, const Execution & execution) const;

  bool          isMasked{};
  bool          hasLines{};
  Normalization normalization;
  Window        boundaryRange;
};

/** Returns the number of components per pixel of the image. */
unsigned int
GetChannelCount(const BlockJob & job);
} // namespace itk::segtree

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef segtreePatchLoss_h
#define segtreePatchLoss_h

#include "segtreePatchSampler.h"

namespace itk::segtree
{
/** Weighted sums over the labelled pixels of some patches. */
struct PatchSums
{
  explicit PatchSums(size_t classCount = 0)
    : values(FirstClass + 2 * classCount)
  {}

  enum Index : uint8_t
  {
    Weight,
    CrossEntropy,
    /** For each class, the product of its probability and its target. Then for each class, their sum. */
    FirstClass
  };

  /** Moves the sums towards `other` by the fraction `rate`. */
  void
  Blend(const PatchSums & other, float rate);

  static PatchSums
  ComputeMean(const std::vector<PatchSums> & sums);

  /** Returns the mean over the classes that occur, except the first. */
  double
  GetMeanDice() const;

  std::vector<float> values;
};

/** Replaces `logits` by the gradient of the loss, and returns the sums of `patch`.
 *
 * The loss is the cross-entropy, minus `diceWeight` times the mean soft Dice coefficient of the foreground classes. A
 * batch lacks most classes, so Dice is differentiated at `average`, the moving average of the sums of a patch. */
PatchSums
ComputeLossGradient(const PixelNetwork & classifier,
                    const Patch &        patch,
                    const PatchSums &    average,
                    float                diceWeight,
                    Table<float> &       logits);

/** Returns the sums of the most probable classes of `patches`, or without classes those of the boundary. */
PatchSums
ScorePatches(const PixelNetwork &       classifier,
             const std::vector<Patch> & patches,
             const UNet::Size &         size,
             const Execution &          execution);
} // namespace itk::segtree

#endif

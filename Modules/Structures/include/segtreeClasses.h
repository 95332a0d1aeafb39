// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeClasses_h
#define segtreeClasses_h

#include "segtreeCut.h"
#include "segtreeRegionSizes.h"

/** Named structures from class probabilities. A Partition here holds class labels; `regionCount` is their maximum. */
namespace itk::segtree
{
/** Throws if `tree` has no classes. */
const ClassProbabilities &
GetClasses(const Tree & tree);

Partition
ComputeMostProbableClasses(const Tree & tree);

/** Returns `partition` as a label image that owns its pixels. */
ImageView
MakeLabelView(const Tree & tree, const Partition & partition, const Execution & execution);

/** Writes each pixel's probability of the class `label` or, if that is unset, of any foreground class. */
void
DrawClassProbability(const Tree & tree, std::optional<int64_t> label, float * output, const Execution & execution);

/** Samples spatially coherent masks from the class probabilities. The tree must outlive this object.
 *
 * Each connected component of possible foreground gets one random threshold for its foreground probability, and one
 * random weight for each class. This preserves each superpixel's class probabilities, gives coherent contours, and
 * sometimes omits an object that is uncertain everywhere. */
class MaskSampler
{
public:
  explicit MaskSampler(const Tree & tree);

  /** Returns sample `number` of `seed`. Samples are stratified as in Sampler. */
  Partition
  Draw(uint64_t seed, uint64_t number) const;

  /** Returns, as CSV, each foreground class's most probable size, and its mean and 90% interval over samples. */
  std::string
  FormatSizeTable() const;

private:
  const Tree & m_Tree;
  /** The superpixels of each connected component. */
  std::vector<std::vector<uint32_t>> m_Components;
};
} // namespace itk::segtree

#endif

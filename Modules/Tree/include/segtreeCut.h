// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCut_h
#define segtreeCut_h

#include "segtreeLabelOutput.h"
#include "segtreeTree.h"

namespace itk::segtree
{
/** Where to cut a tree. */
struct Cut
{
  enum class By : uint8_t
  {
    BestLevel,
    Regions,
    Level,
    Stage
  };

  By     by{ By::BestLevel };
  double value{};

  /** Returns `value` if the criterion is `kind`, else 0. */
  double
  GetValueIf(By kind) const
  {
    return by == kind ? value : 0;
  }

  bool
  operator!=(const Cut & other) const
  {
    return by != other.by || value != other.value;
  }

  /** Throws if `value` is out of range for the criterion. */
  void
  Verify() const;
};

std::ostream &
operator<<(std::ostream & stream, const Cut & cut);

/** Returns the number of merges that `cut` applies. An out-of-range region count is clamped, with a warning. */
size_t
CountMergesBelow(const Tree & tree, const Cut & cut, const Execution & execution);

/** A segmentation whose regions are nodes of a tree. */
struct Partition
{
  /** Maps superpixel labels to region labels: 0 to 0, the others to 1 to `regionCount` in order of first superpixel. */
  std::vector<uint32_t> labels;
  uint32_t              regionCount{};
};

/** Returns the maximal merged nodes. `isMerged` has a flag for each of the first merges; later ones are not applied. */
Partition
ComputePartition(const Tree & tree, const std::vector<uint8_t> & isMerged);

/** Returns the partition after the first `mergeCount` merges. */
inline Partition
ComputePartitionAfter(const Tree & tree, size_t mergeCount)
{
  return ComputePartition(tree, std::vector<uint8_t>(mergeCount, 1));
}

/** Writes the label image of `partition`. Throws if the pixel type of `output` cannot represent its labels. */
inline void
PaintLabels(const Tree & tree, const Partition & partition, const LabelOutput & output, const Execution & execution)
{
  WriteLabelPixels(tree.superpixels->labels, partition.labels.data(), partition.regionCount, output, execution);
}
} // namespace itk::segtree

#endif

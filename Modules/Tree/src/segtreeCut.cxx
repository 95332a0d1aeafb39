// SPDX-License-Identifier: Apache-2.0
#include "segtreeCut.h"

#include "segtreeFormat.h"

#include <algorithm>

namespace itk::segtree
{
void
Cut::Verify() const
{
  if (by == By::Regions && value < 1)
  {
    ThrowError("the number of regions must be at least 1; got {:g}", value);
  }
  if (const bool isLevel = value >= 0 && value <= 1; by == By::Level && !isLevel)
  {
    ThrowError("the level must be in [0, 1]; got {:g}", value);
  }
}

std::ostream &
operator<<(std::ostream & stream, const Cut & cut)
{
  switch (cut.by)
  {
    case Cut::By::Regions:
      return stream << cut.value << " regions";
    case Cut::By::Level:
      return stream << "level " << cut.value;
    case Cut::By::Stage:
      return stream << "stage " << cut.value;
    default:
      return stream << "the best level";
  }
}

size_t
CountMergesBelow(const Tree & tree, const Cut & cut, const Execution & execution)
{
  cut.Verify();
  if (cut.by == Cut::By::Regions)
  {
    const size_t maximum = tree.GetLeafCount();
    const size_t minimum = maximum - tree.merges.size();
    const double regionCount = std::clamp(cut.value, static_cast<double>(minimum), static_cast<double>(maximum));
    if (regionCount != cut.value)
    {
      execution.Warn(Format("the tree has {} to {} regions; the region count is clamped to {}",
                            minimum,
                            maximum,
                            static_cast<size_t>(regionCount)));
    }
    return maximum - static_cast<size_t>(regionCount);
  }
  if (cut.by == Cut::By::Stage)
  {
    if (tree.stages.size() != tree.merges.size())
    {
      ThrowError("the tree has no stages, as it was not built by a cascade; cut it by level or by number of regions");
    }
    return std::ranges::upper_bound(tree.stages, cut.value) - tree.stages.begin();
  }
  const double level = cut.by == Cut::By::Level ? cut.value : tree.bestLevel;
  return std::ranges::upper_bound(tree.levels, level) - tree.levels.begin();
}

Partition
ComputePartition(const Tree & tree, const std::vector<uint8_t> & isMerged)
{
  // Number the maximal merged nodes top-down; descendants inherit the number. 0 marks a node outside all of them.
  const size_t     leafCount = tree.GetLeafCount();
  Buffer<uint32_t> segmentOfNode(leafCount + isMerged.size(), 0);
  uint32_t         segmentCount = 0;
  for (size_t merge = isMerged.size(); merge-- > 0;)
  {
    uint32_t segment = segmentOfNode[leafCount + merge];
    if (segment == 0 && isMerged[merge] != 0)
    {
      segment = ++segmentCount;
    }
    segmentOfNode[tree.merges[merge][0]] = segmentOfNode[tree.merges[merge][1]] = segment;
  }

  Buffer<uint32_t> labelOfSegment(size_t{ segmentCount } + 1, 0);
  Partition        partition{ std::vector<uint32_t>(leafCount + 1) };
  uint32_t         regionCount = 0;
  for (size_t leaf = 0; leaf < leafCount; ++leaf)
  {
    uint32_t & label = labelOfSegment[segmentOfNode[leaf]];
    if (label == 0 || segmentOfNode[leaf] == 0)
    {
      label = ++regionCount;
    }
    partition.labels[leaf + 1] = label;
  }
  partition.regionCount = regionCount;
  return partition;
}
} // namespace itk::segtree

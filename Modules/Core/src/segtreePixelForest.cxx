// SPDX-License-Identifier: Apache-2.0
#include "segtreePixelForest.h"

#include "segtreeDisjointSets.h"

#include <numeric>

namespace itk::segtree
{
namespace
{
/** Distinguishes a label from a parent offset. OutsideForest is therefore the label 0. */
constexpr uint32_t LabelFlag = OutsideForest;

/** A pixel whose parent lies in another range. */
struct CrossLink
{
  uint32_t pixel;
  uint32_t parent;
};

/** Makes a root of each pixel in [begin, end) whose parent is outside that range, and returns the removed links. */
std::vector<CrossLink>
CutCrossLinks(uint32_t * parents, uint32_t begin, uint32_t end)
{
  std::vector<CrossLink> crossLinks;
  for (uint32_t pixel = begin; pixel < end; ++pixel)
  {
    if (const uint32_t parent = parents[pixel]; parent - begin >= end - begin && parent != OutsideForest)
    {
      crossLinks.push_back({ pixel, parent });
      parents[pixel] = pixel;
    }
  }
  return crossLinks;
}

/** Pointer jumping, without branches. Afterwards nearly every pixel points to a root. */
void
ShortenPaths(uint32_t * parents, uint32_t begin, uint32_t end)
{
  const auto jump = [=](uint32_t pixel) {
    const uint32_t parent = parents[pixel];
    parents[pixel] = parents[parent < LabelFlag ? parent : pixel];
  };
  for (int pass = 0; pass < 2; ++pass)
  {
    for (uint32_t pixel = end; pixel-- > begin;)
    {
      jump(pixel);
    }
    for (uint32_t pixel = begin; pixel < end; ++pixel)
    {
      jump(pixel);
    }
  }
}

/** Follows the path from `start` to a label or to an unlabelled root, and labels all its pixels. */
void
LabelPath(uint32_t * parents, uint32_t start, uint32_t & count)
{
  uint32_t last = start;
  while (parents[last] < LabelFlag && parents[last] != last)
  {
    last = parents[last];
  }
  const uint32_t label = parents[last] == last ? LabelFlag | ++count : parents[last];
  for (uint32_t pixel = start; pixel != last;)
  {
    pixel = std::exchange(parents[pixel], label);
  }
  parents[last] = label;
}

/** Labels the trees in [begin, end), which must have no cross links, from 1. Returns their number. */
uint32_t
LabelTrees(uint32_t * parents, uint32_t begin, uint32_t end)
{
  uint32_t count = 0;
  for (uint32_t pixel = begin; pixel < end; ++pixel)
  {
    const uint32_t parent = parents[pixel];
    const uint32_t grandparent = parents[parent < LabelFlag ? parent : pixel];
    if (grandparent >= LabelFlag)
    {
      parents[pixel] = grandparent;
    }
    else
    {
      LabelPath(parents, pixel, count);
    }
  }
  return count;
}
} // namespace

uint32_t
LabelPixelForest(Buffer<uint32_t> & parents, const Execution & execution)
{
  // The subtrees within each range are labelled in parallel. Only uniting them is serial.
  uint32_t * const                    values = parents.data();
  const auto                          grain = std::clamp<uint32_t>(parents.size() / 16 + 1, PixelGrain, 1 << 21);
  std::vector<std::vector<CrossLink>> crossLinks((parents.size() + grain - 1) / grain);
  std::vector<uint32_t>               firstSubtrees(crossLinks.size() + 1);
  execution.WithProgressRange(0, 0.8).ForEachRange(parents.size(), grain, [&](size_t begin, size_t end) {
    crossLinks[begin / grain] = CutCrossLinks(values, begin, end);
    ShortenPaths(values, begin, end);
    firstSubtrees[begin / grain + 1] = LabelTrees(values, begin, end) + 1;
  });
  std::partial_sum(firstSubtrees.begin(), firstSubtrees.end(), firstSubtrees.begin());

  Buffer<uint32_t> subtrees(firstSubtrees.back());
  std::ranges::iota(subtrees, 0);
  const auto getSubtree = [&](uint32_t pixel) { return firstSubtrees[pixel / grain] + (values[pixel] & ~LabelFlag); };
  for (size_t range = 0; range < crossLinks.size(); ++range)
  {
    UniteSets(subtrees.data(), 0, firstSubtrees[range]);
    for (const CrossLink & link : crossLinks[range])
    {
      UniteSets(subtrees.data(), getSubtree(link.pixel), getSubtree(link.parent));
    }
  }
  // The parent of a subtree precedes it, and so is already labelled.
  uint32_t count = 0;
  for (uint32_t subtree = 1; subtree < subtrees.size(); ++subtree)
  {
    subtrees[subtree] = subtrees[subtree] == subtree ? ++count : subtrees[subtrees[subtree]];
  }

  execution.WithProgressRange(0.9, 1).ForEachRange(parents.size(), grain, [&](size_t begin, size_t end) {
    std::for_each(values + begin, values + end, [labels = &subtrees[firstSubtrees[begin / grain]]](uint32_t & value) {
      value = labels[value & ~LabelFlag];
    });
  });
  return count;
}
} // namespace itk::segtree

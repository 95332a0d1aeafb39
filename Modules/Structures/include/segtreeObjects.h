// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeObjects_h
#define segtreeObjects_h

#include "segtreeClasses.h"
#include "segtreeSampler.h"

/** Objects on a background. A Partition here holds 0 for the background, and 1 to `regionCount` for the objects, in
 * order of first superpixel. */
namespace itk::segtree
{
/** Converts partitions of a tree to objects. An object is a connected set of foreground superpixels in one region.
 * The constructors throw unless the tree has classes. */
class ObjectFinder
{
public:
  /** Reads the adjacency and the sizes of the superpixels from the pixels of `tree`. */
  ObjectFinder(const Tree & tree, const Execution & execution);

  /** Reads them from `graph`, the unmerged graph of the tree's superpixels, which then need no pixels. */
  ObjectFinder(const Tree & tree, const Graph & graph);

  /** The foreground is where the most probable class is not the first. Objects with fewer than `minimumSize` pixels,
   * by default Tree::minimumObjectSize, become background. */
  Partition
  FindObjects(const Partition & regions, std::optional<uint32_t> minimumSize = std::nullopt) const
  {
    return FindObjects(regions, m_MostProbableClasses, minimumSize);
  }

  /** Takes the foreground from `classes`, such as a sample of MaskSampler. */
  Partition
  FindObjects(const Partition & regions, const Partition & classes, std::optional<uint32_t> minimumSize) const;

  /** Returns the number of pixels in all `objects`. */
  uint64_t
  CountPixels(const Partition & objects) const;

private:
  explicit ObjectFinder(const Tree & tree);

  Partition             m_MostProbableClasses;
  uint32_t              m_BackgroundLabel{};
  uint32_t              m_DefaultMinimumSize;
  std::vector<Edge>     m_Edges;
  std::vector<uint32_t> m_Sizes;
};

/** Samples objects: the regions as Sampler does, and the foreground as MaskSampler does. The tree must outlive it. */
class ObjectSampler
{
public:
  /** Throws unless `tree` has classes and marginals. See ObjectFinder for `minimumSize`. */
  ObjectSampler(const Tree & tree, std::optional<uint32_t> minimumSize, const Execution & execution);

  /** Returns sample `number` of `seed`. */
  Partition
  Draw(uint64_t seed, uint64_t number) const;

  /** Returns the objects of the most probable regions and classes. */
  Partition
  ComputeMostProbable() const;

  /** Returns, as CSV, the number and the total physical size of the objects in each sample. */
  std::string
  FormatCountTable(uint64_t seed, uint64_t sampleCount) const;

private:
  const Tree &            m_Tree;
  ObjectFinder            m_Finder;
  Sampler                 m_RegionSampler;
  MaskSampler             m_MaskSampler;
  std::optional<uint32_t> m_MinimumSize;
};

/** Returns the objects of one partition. See ObjectFinder. */
Partition
ComputeObjects(const Tree &            tree,
               const Partition &       regions,
               std::optional<uint32_t> minimumSize,
               const Execution &       execution);
} // namespace itk::segtree

#endif

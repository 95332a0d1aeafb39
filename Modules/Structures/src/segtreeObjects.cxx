// SPDX-License-Identifier: Apache-2.0
#include "segtreeObjects.h"

#include "segtreeCsv.h"
#include "segtreeDisjointSets.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <numeric>

namespace itk::segtree
{
ObjectFinder::ObjectFinder(const Tree & tree)
  : m_DefaultMinimumSize(tree.minimumObjectSize)
{
  if (tree.superpixels->classes.ids.empty())
  {
    ThrowError("objects need a foreground, and the tree has none; create it with a model trained with {}, or with {}",
               SelectByInterface("--truth-type objects", "SetTruthType(\"objects\")", "truth_type=\"objects\""),
               SelectByInterface("--probabilities", "SetProbabilityImage", "probability_image"));
  }
  m_MostProbableClasses = ComputeMostProbableClasses(tree);
  m_BackgroundLabel = static_cast<uint32_t>(tree.superpixels->classes.ids.front());
}

ObjectFinder::ObjectFinder(const Tree & tree, const Execution & execution)
  : ObjectFinder(tree)
{
  const auto findEdges = [&] {
    for (const Contact & contact : ComputeContacts(*tree.superpixels))
    {
      m_Edges.push_back(contact.edge);
    }
  };
  const auto countPixels = [&] {
    const Buffer<RegionExtent> extents = ComputeNodeExtents(tree);
    for (uint32_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
    {
      m_Sizes.push_back(static_cast<uint32_t>(extents[leaf].pixels));
    }
  };
  execution.WithoutProgress().ForEach(2, [&](size_t task) { task == 0 ? findEdges() : countPixels(); });
}

ObjectFinder::ObjectFinder(const Tree & tree, const Graph & graph)
  : ObjectFinder(tree)
{
  m_Edges.assign(graph.edges.begin(), graph.edges.end());
  m_Sizes = graph.ListRegionSizes();
}

Partition
ObjectFinder::FindObjects(const Partition &       regions,
                          const Partition &       classes,
                          std::optional<uint32_t> minimumSize) const
{
  const auto isForeground = [&](uint32_t leaf) { return classes.labels[leaf + 1] != m_BackgroundLabel; };
  const auto leafCount = static_cast<uint32_t>(m_Sizes.size());

  std::vector<uint32_t> parents(leafCount);
  std::ranges::iota(parents, 0);
  for (const auto [first, second] : m_Edges)
  {
    if (isForeground(first) && isForeground(second) && regions.labels[first + 1] == regions.labels[second + 1])
    {
      UniteSets(parents.data(), first, second);
    }
  }
  std::vector<uint64_t> componentSizes(leafCount);
  for (uint32_t leaf = 0; leaf < leafCount; ++leaf)
  {
    parents[leaf] = FindRoot(parents.data(), leaf);
    componentSizes[parents[leaf]] += m_Sizes[leaf];
  }

  // The root of a component is its first superpixel.
  Partition objects{ std::vector<uint32_t>(size_t{ leafCount } + 1) };
  for (uint32_t leaf = 0; leaf < leafCount; ++leaf)
  {
    if (isForeground(leaf) && componentSizes[parents[leaf]] >= minimumSize.value_or(m_DefaultMinimumSize))
    {
      objects.labels[leaf + 1] = parents[leaf] == leaf ? ++objects.regionCount : objects.labels[parents[leaf] + 1];
    }
  }
  return objects;
}

uint64_t
ObjectFinder::CountPixels(const Partition & objects) const
{
  uint64_t pixelCount = 0;
  for (size_t leaf = 0; leaf < m_Sizes.size(); ++leaf)
  {
    pixelCount += objects.labels[leaf + 1] != 0 ? m_Sizes[leaf] : 0;
  }
  return pixelCount;
}

ObjectSampler::ObjectSampler(const Tree & tree, std::optional<uint32_t> minimumSize, const Execution & execution)
  : m_Tree(tree)
  , m_Finder(tree, execution)
  , m_RegionSampler(tree)
  , m_MaskSampler(tree)
  , m_MinimumSize(minimumSize)
{}

Partition
ObjectSampler::Draw(uint64_t seed, uint64_t number) const
{
  // With one seed, both samplers would use the same variates.
  return m_Finder.FindObjects(m_RegionSampler.Draw(seed, number), m_MaskSampler.Draw(~seed, number), m_MinimumSize);
}

Partition
ObjectSampler::ComputeMostProbable() const
{
  return m_Finder.FindObjects(m_RegionSampler.ComputeMostProbable(), m_MinimumSize);
}

std::string
ObjectSampler::FormatCountTable(uint64_t seed, uint64_t sampleCount) const
{
  const Geometry & geometry = m_Tree.superpixels->geometry;
  Csv              csv;
  (csv << "sample" << "objects" << (geometry.dimension == 3 ? "volume" : "area")).EndRow();
  for (uint64_t number = 0; number < sampleCount; ++number)
  {
    const Partition objects = Draw(seed, number);
    csv << number << objects.regionCount
        << static_cast<double>(m_Finder.CountPixels(objects)) * ComputePixelSize(geometry);
    csv.EndRow();
  }
  return csv.text;
}

Partition
ComputeObjects(const Tree &            tree,
               const Partition &       regions,
               std::optional<uint32_t> minimumSize,
               const Execution &       execution)
{
  return ObjectFinder(tree, execution).FindObjects(regions, minimumSize);
}
} // namespace itk::segtree

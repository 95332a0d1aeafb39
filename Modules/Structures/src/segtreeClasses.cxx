// SPDX-License-Identifier: Apache-2.0
#include "segtreeClasses.h"

#include "segtreeCsv.h"
#include "segtreeDisjointSets.h"
#include "segtreeFormat.h"
#include "segtreeNumbering.h"
#include "segtreeParameterNames.h"
#include "segtreeSampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** A superpixel with a lower foreground probability is always sampled as background. */
constexpr float MinimumForegroundProbability = 0.02F;

Partition
MakeBackgroundPartition(const Tree & tree)
{
  const ClassProbabilities & classes = GetClasses(tree);
  Partition                  partition{ std::vector<uint32_t>(size_t{ tree.GetLeafCount() } + 1, classes.ids.front()),
                                        static_cast<uint32_t>(classes.ids.back()) };
  partition.labels.front() = 0;
  return partition;
}

size_t
FindClassIndex(const ClassProbabilities & classes, int64_t label)
{
  return std::ranges::lower_bound(classes.ids, label) - classes.ids.begin();
}
} // namespace

const ClassProbabilities &
GetClasses(const Tree & tree)
{
  if (tree.superpixels->classes.ids.empty())
  {
    ThrowError("the tree has no classes; create it with a model trained with {}, or with {}",
               SelectByInterface("--classes", "LearnClassesOn()", "learn_classes=True"),
               SelectByInterface("--probabilities", "SetProbabilityImage", "probability_image"));
  }
  return tree.superpixels->classes;
}

Partition
ComputeMostProbableClasses(const Tree & tree)
{
  const ClassProbabilities & classes = GetClasses(tree);
  Partition                  partition = MakeBackgroundPartition(tree);
  for (size_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
  {
    partition.labels[leaf + 1] = classes.ids[classes.values.GetMostProbable(leaf).classIndex];
  }
  return partition;
}

ImageView
MakeLabelView(const Tree & tree, const Partition & partition, const Execution & execution)
{
  const auto labels = std::make_shared<Buffer<uint32_t>>(tree.superpixels->labels.size());
  PaintLabels(tree, partition, labels->data(), execution);
  return { labels->data(), IOComponentEnum::UINT, 1, false, tree.superpixels->geometry, "the result", labels };
}

void
DrawClassProbability(const Tree & tree, std::optional<int64_t> label, float * output, const Execution & execution)
{
  const ClassProbabilities & classes = GetClasses(tree);
  if (label && !std::ranges::binary_search(classes.ids, *label))
  {
    ThrowError("the tree has no class with the label {}", *label);
  }
  std::vector<float> values{ 0 };
  for (size_t leaf = 0, index = label ? FindClassIndex(classes, *label) : 0; leaf < tree.GetLeafCount(); ++leaf)
  {
    const float probability = classes.values.GetProbability(leaf, index);
    values.push_back(label ? probability : 1 - probability);
  }
  const Buffer<uint32_t> & labels = tree.superpixels->labels;
  execution.ForEachRange(labels.size(), 4 * PixelGrain, [&](size_t begin, size_t end) {
    std::transform(
      &labels[begin], labels.data() + end, output + begin, [&](uint32_t superpixel) { return values[superpixel]; });
  });
}

MaskSampler::MaskSampler(const Tree & tree)
  : m_Tree(tree)
{
  const auto isPossibleForeground = [&values = GetClasses(tree).values](uint32_t leaf) {
    return 1 - values.GetProbability(leaf, 0) >= MinimumForegroundProbability;
  };
  std::vector<uint32_t> parents(tree.GetLeafCount());
  std::ranges::iota(parents, 0);
  for (const auto & [edge, weight] : ComputeContacts(*tree.superpixels))
  {
    if (isPossibleForeground(edge.first) && isPossibleForeground(edge.second))
    {
      UniteSets(parents.data(), edge.first, edge.second);
    }
  }
  Numbering components;
  for (uint32_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
  {
    if (isPossibleForeground(leaf))
    {
      const uint32_t component = components.GetOrInsert(FindRoot(parents.data(), leaf));
      m_Components.resize(components.GetIds().size());
      m_Components[component].push_back(leaf);
    }
  }
}

Partition
MaskSampler::Draw(uint64_t seed, uint64_t number) const
{
  const ClassProbabilities & classes = m_Tree.superpixels->classes;
  Partition                  partition = MakeBackgroundPartition(m_Tree);
  StratifiedUniforms         uniforms(seed, number);
  // A class draws its weight at its first occurrence in a component.
  std::vector<double> classWeights(classes.ids.size());
  std::vector<size_t> weightComponents(classes.ids.size(), SIZE_MAX);
  for (size_t component = 0; component < m_Components.size(); ++component)
  {
    const double threshold = uniforms.Next();
    for (const uint32_t leaf : m_Components[component])
    {
      float  foregroundProbability = 1;
      size_t best = 0;
      double bestScore = -1;
      classes.values.ForEachEntry(leaf, [&](uint32_t index, float probability) {
        if (index == 0)
        {
          foregroundProbability -= probability;
          return;
        }
        // Gumbel-max trick: for exponential E, class k maximises p[k] / E[k] with probability proportional to p[k].
        if (std::exchange(weightComponents[index], component) != component)
        {
          classWeights[index] = -1 / std::log(uniforms.Next());
        }
        if (const double score = probability * classWeights[index]; score > bestScore)
        {
          best = index;
          bestScore = score;
        }
      });
      partition.labels[leaf + 1] = classes.ids[foregroundProbability > threshold ? best : 0];
    }
  }
  return partition;
}

std::string
MaskSampler::FormatSizeTable() const
{
  constexpr size_t           SampleCount = 20 * StratifiedUniforms::SetSize;
  const ClassProbabilities & classes = m_Tree.superpixels->classes;
  const Geometry &           geometry = m_Tree.superpixels->geometry;
  const Buffer<RegionExtent> extents = ComputeNodeExtents(m_Tree);
  // For each class, its size in each sample, followed by its size in the most probable mask.
  std::vector<std::vector<double>> sizes(classes.ids.size(), std::vector<double>(SampleCount + 1));
  for (size_t number = 0; number <= SampleCount; ++number)
  {
    const Partition partition = number < SampleCount ? Draw(0, number) : ComputeMostProbableClasses(m_Tree);
    for (const std::vector<uint32_t> & component : m_Components)
    {
      for (const uint32_t leaf : component)
      {
        sizes[FindClassIndex(classes, partition.labels[leaf + 1])][number] +=
          static_cast<double>(extents[leaf].pixels) * ComputePixelSize(geometry);
      }
    }
  }

  Csv csv;
  (csv << "label" << "name" << (geometry.dimension == 3 ? "volume" : "area") << "mean" << "low" << "high" << "absent")
    .EndRow();
  for (size_t index = 1; index < sizes.size(); ++index)
  {
    const auto first = sizes[index].begin();
    const auto last = first + SampleCount;
    std::sort(first, last);
    csv << classes.ids[index] << (classes.names.empty() ? "" : classes.names[index]) << *last
        << std::accumulate(first, last, 0.0) / SampleCount << first[SampleCount / 20]
        << first[SampleCount - SampleCount / 20 - 1] << static_cast<double>(std::count(first, last, 0.0)) / SampleCount;
    csv.EndRow();
  }
  return csv.text;
}
} // namespace itk::segtree

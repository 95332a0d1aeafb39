// SPDX-License-Identifier: Apache-2.0
#include "segtreeTree.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <ranges>

namespace itk::segtree
{
namespace
{
void
VerifySuperpixels(const Superpixels & superpixels)
{
  std::vector<bool> isUsed(size_t{ superpixels.count } + 1);
  for (const uint32_t label : superpixels.labels)
  {
    isUsed[label] = true;
  }
  if (superpixels.count == 0 || std::find(isUsed.begin() + 1, isUsed.end(), false) != isUsed.end())
  {
    ThrowError("the superpixel labels must be consecutive from 1");
  }
  if (!superpixels.sourceIds.values.empty() && superpixels.sourceIds.values.size() != superpixels.count)
  {
    ThrowError("`source_ids` has {} values; expected {}", superpixels.sourceIds.values.size(), superpixels.count);
  }
}

void
VerifyClasses(const ClassProbabilities & classes, size_t superpixelCount)
{
  const std::vector<int64_t> & ids = classes.ids;
  if (!ids.empty() && (ids.front() < 0 || ids.back() > UINT32_MAX ||
                       std::ranges::adjacent_find(ids, std::greater_equal<>()) != ids.end()))
  {
    ThrowError("`class_labels` must be strictly increasing and in [0, {}]", UINT32_MAX);
  }
  for (size_t row = 0; row < superpixelCount; ++row)
  {
    classes.values.ForEachEntry(row, [](uint32_t, float probability) {
      if (const bool isValid = probability >= 0 && probability <= 1; !isValid)
      {
        ThrowError("`class_probabilities` must be in [0, 1]");
      }
    });
  }
}

void
VerifyMerges(const Tree & tree)
{
  std::vector<bool> isMerged(tree.GetLeafCount() + tree.merges.size());
  for (size_t merge = 0; merge < tree.merges.size(); ++merge)
  {
    for (const uint32_t child : tree.merges[merge])
    {
      if (child >= tree.GetLeafCount() + merge || isMerged[child])
      {
        ThrowError("merge {} uses node {}, which does not exist yet or is already merged", merge, child);
      }
      isMerged[child] = true;
    }
  }
}

void
VerifyMarginals(const Tree & tree)
{
  if (const size_t expected = tree.sampling == Sampling::None ? 0 : tree.merges.size();
      tree.marginals.size() != expected)
  {
    ThrowError("`marginals` has {} values; expected {} for sampler '{}'",
               tree.marginals.size(),
               expected,
               SamplingNames[std::to_underlying(tree.sampling)]);
  }
  for (size_t merge = 0; merge < tree.marginals.size(); ++merge)
  {
    const double first = tree.GetMarginal(tree.merges[merge][0]);
    const double second = tree.GetMarginal(tree.merges[merge][1]);
    const double maximum = tree.sampling == Sampling::BottomUp ? first * second : std::min(first, second);
    if (const bool isValid = tree.marginals[merge] >= 0 && tree.marginals[merge] <= std::min(maximum + 1e-6, 1.0);
        !isValid)
    {
      ThrowError(
        "merge {} has the marginal {:g}, but its children allow 0 to {:g}", merge, tree.marginals[merge], maximum);
    }
  }
}
} // namespace

void
VerifyTree(const Tree & tree)
{
  if (tree.GetLeafCount() > tree.superpixels->labels.size())
  {
    ThrowError("there are {} superpixels but only {} pixels", tree.GetLeafCount(), tree.superpixels->labels.size());
  }
  VerifySuperpixels(*tree.superpixels);
  VerifyClasses(tree.superpixels->classes, tree.GetLeafCount());
  VerifyMerges(tree);
  VerifyMarginals(tree);

  const auto isLevel = [](double level) { return level >= 0 && level <= 1; };
  if (tree.levels.size() != tree.merges.size() || !std::ranges::all_of(tree.levels, isLevel) ||
      !std::ranges::is_sorted(tree.levels))
  {
    ThrowError("`levels` must have {} non-decreasing values in [0, 1]", tree.merges.size());
  }
  if (!tree.stages.empty() && (tree.stages.size() != tree.merges.size() || !std::ranges::is_sorted(tree.stages)))
  {
    ThrowError("`stages` must have {} non-decreasing values", tree.merges.size());
  }
  if (!isLevel(tree.bestLevel))
  {
    ThrowError("`best_level` must be in [0, 1]; got {:g}", tree.bestLevel);
  }
}

std::vector<uint32_t>
FlattenMerges(const Tree & tree)
{
  return { std::from_range, std::views::join(tree.merges) };
}

std::vector<std::string>
GetClassNames(const Tree & tree)
{
  std::vector<std::string> names = tree.superpixels->classes.names;
  names.resize(tree.superpixels->classes.ids.size());
  return names;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeBlockCache.h"
#include "segtreeCaseTransforms.h"
#include "segtreeFormat.h"
#include "segtreeNormalizedImage.h"
#include "segtreeParameterNames.h"
#include "segtreePixelTargets.h"
#include <ranges>

namespace itk::segtree
{
namespace
{
constexpr size_t CacheByteCount = size_t{ 512 } << 20;

/** A group mixes at least this many cases, of which each keeps at most its fraction of the cache. */
constexpr size_t MinimumGroupSize = 4;

size_t
GetChannelCount(const Recipe & recipe)
{
  const PixelNetwork & classifier = recipe.pixelNetwork.value();
  return classifier.network.inputs - classifier.GetPositionInputCount();
}
} // namespace

BlockCache::BlockCache(CaseSource                  cases,
                       const Recipe &              recipe,
                       const std::vector<size_t> & pixelCounts,
                       size_t                      annotatorCount,
                       const UNet::Size &          patchSize)
  : m_Cases(std::move(cases))
  , m_Recipe(recipe)
  , m_PatchSize(patchSize)
  , m_Capacity(CacheByteCount / (GetChannelCount(recipe) * sizeof(uint16_t) + annotatorCount * sizeof(PixelTarget)))
  , m_PixelCounts(pixelCounts)
  , m_Blocks(m_Cases.count)
{
  for (size_t & count : m_PixelCounts)
  {
    count = std::min(count, m_Capacity / std::min(MinimumGroupSize, m_Cases.count));
  }
}

std::vector<std::vector<size_t>>
BlockCache::DivideIntoGroups(const std::vector<size_t> & indices) const
{
  for (size_t groupCount = 1;; ++groupCount)
  {
    std::vector<std::vector<size_t>> groups(groupCount);
    std::vector<size_t>              totals(groupCount);
    for (size_t rank = 0; rank < indices.size(); ++rank)
    {
      groups[rank % groupCount].push_back(indices[rank]);
      totals[rank % groupCount] += m_PixelCounts[indices[rank]];
    }
    if (std::ranges::max(totals) <= m_Capacity)
    {
      return groups;
    }
  }
}

std::vector<const LabeledBlock *>
BlockCache::Load(const std::vector<size_t> & group, uint64_t seed, const Execution & execution)
{
  const bool holdsAll = std::ranges::fold_left(m_PixelCounts, size_t{}, std::plus<>()) <= m_Capacity;
  for (std::vector<LabeledBlock> & blocks : m_Blocks)
  {
    // The tiles of a large case depend on the seed.
    if (!holdsAll || blocks.size() > 1)
    {
      blocks.clear();
    }
  }
  std::vector<size_t> missing = group;
  std::erase_if(missing, [this](size_t index) { return !m_Blocks[index].empty(); });
  const PixelNetwork & classifier = m_Recipe.pixelNetwork.value();
  const auto           loadCase = [&](size_t rank, const LabeledCase & labeled, const Execution &) {
    const NormalizedImage image(labeled.inputs, m_Recipe, Execution());
    if (const size_t count = image.channels.GetLayout().count; count != GetChannelCount(m_Recipe))
    {
      ThrowError("{} has {} and {} has {}; only {} learns from both",
                 labeled.inputs.image.name,
                 FormatCount(count, "channel"),
                 m_Cases.load(0).inputs.image.name,
                 GetChannelCount(m_Recipe),
                 GetParameterName("any-channels"));
    }
    m_Blocks[missing[rank]] =
      SelectBlocks(ComputePixelTargets(classifier, image.GetNetworkInput(), image.mask, labeled.truths, m_Cases.ignore),
                   m_Capacity / std::min(MinimumGroupSize, m_Cases.count),
                   m_PatchSize,
                   classifier.classes.size(),
                   seed);
  };
  if (!missing.empty())
  {
    SelectCases(m_Cases, missing).ForEach(execution, loadCase);
  }
  std::vector<const LabeledBlock *> blocks;
  for (const size_t index : group)
  {
    for (const LabeledBlock & block : m_Blocks[index])
    {
      if (block.counts[0] > 0)
      {
        blocks.push_back(&block);
      }
    }
  }
  return blocks;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeBlockJob.h"

#include "segtreeFormat.h"
#include "segtreeParameterNames.h"

#include <cmath>

namespace itk::segtree
{
namespace
{
Halo
RequireHalo(const Model & model, const Recipe & recipe, const Grid & grid, bool boundariesGiven)
{
  if (!boundariesGiven && (recipe.input.boundariesGiven || model.boundaryNetwork))
  {
    ThrowError("the model needs a boundary map for block-wise segmentation");
  }
  const std::optional<Halo> halo = ComputeHalo(recipe, grid, boundariesGiven);
  if (!halo)
  {
    ThrowError("the model needs the whole image in memory; for block-wise segmentation, use generic or a model "
               "trained without classes or objects");
  }
  return *halo;
}

size_t
GetStageCount(const Recipe & recipe)
{
  return recipe.GetCascade() != nullptr ? recipe.GetCascade()->stages.size() : 0;
}
} // namespace

BlockJob::BlockJob(Settings settings, const Model & model)
  : m_Settings(std::move(settings))
  , m_Grid(m_Settings.volume, MaximumBlockwisePixelCount)
  , m_Recipe(model.FindNearestRecipe({ m_Grid.GetDimension(), m_Settings.boundariesGiven, false }))
  , m_Directory(m_Settings.directory)
  , m_BlockStageCount(m_Settings.blockStageCount.value_or(ComputeDefaultBlockStageCount()))
{
  // A larger extent could overflow a region's sum of coordinates.
  constexpr size_t MaximumExtent = size_t{ 1 } << 24;
  if (m_Grid.axes != m_Settings.volume.dimension || *std::ranges::max_element(m_Grid.size) > MaximumExtent)
  {
    ThrowError("the image is {}; expected 2 to {} pixels on each axis", m_Settings.volume.FormatSize(), MaximumExtent);
  }
  m_Halo = RequireHalo(model, m_Recipe, m_Grid, m_Settings.boundariesGiven);
  if (const size_t stageCount = GetStageCount(m_Recipe); m_BlockStageCount > stageCount)
  {
    ThrowError("{} is {}, but the model has {}",
               GetParameterName("block-stages"),
               m_BlockStageCount,
               FormatCount(stageCount, "stage"));
  }
  if (m_BlockStageCount > 0 && m_Settings.superpixelsGiven)
  {
    ThrowError(
      "{} is {}; expected 0 with precomputed superpixels", GetParameterName("block-stages"), m_BlockStageCount);
  }
  for (size_t axis = 0; axis < 3; ++axis)
  {
    if (m_Settings.blockSize[axis] == 0)
    {
      ThrowError("the block size must be at least 1 on each axis");
    }
    m_BlockCounts[axis] = (m_Grid.size[axis] - 1) / m_Settings.blockSize[axis] + 1;
  }
}

size_t
BlockJob::ComputeDefaultBlockStageCount() const
{
  // At this size the graph of a noisy volume takes about 6 GB.
  constexpr size_t MaximumExactPixelCount = size_t{ 1 } << 28;
  constexpr double BestLevelFraction = 0.4;
  if (m_Settings.superpixelsGiven || m_Grid.GetPixelCount() <= MaximumExactPixelCount)
  {
    return 0;
  }
  return std::lround(BestLevelFraction * m_Recipe.bestLevel * static_cast<double>(GetStageCount(m_Recipe)));
}

Block
BlockJob::GetCore(size_t block) const
{
  if (block >= GetBlockCount())
  {
    ThrowError("the block index is {}; expected less than {}", block, GetBlockCount());
  }
  Block core;
  for (size_t axis = 0; axis < 3; block /= m_BlockCounts[axis++])
  {
    core.begin[axis] = block % m_BlockCounts[axis] * m_Settings.blockSize[axis];
    core.end[axis] = std::min(core.begin[axis] + m_Settings.blockSize[axis], m_Grid.size[axis]);
  }
  return core;
}

Block
BlockJob::GetStatisticsBlock(size_t block) const
{
  // A full halo would make a chunked store decode all adjacent chunks. The intensity sample needs only the next
  // pixel along x.
  const Block core = GetCore(block);
  Block       statisticsBlock = core.GetPadded({ 1, 1, 1 }, m_Grid.size);
  if (!m_Settings.superpixelsGiven && core.GetSize()[0] > 1)
  {
    statisticsBlock = { core.begin, { statisticsBlock.end[0], core.end[1], core.end[2] } };
  }
  return statisticsBlock;
}

Block
BlockJob::GetPaddedBlock(size_t block) const
{
  Block padded = GetCore(block).GetPadded(m_Halo.radius, m_Grid.size);
  for (size_t axis = 0; axis < 3; ++axis)
  {
    padded.begin[axis] -= padded.begin[axis] % m_Halo.alignment[axis];
  }
  return padded;
}

std::optional<size_t>
BlockJob::GetPreviousBlock(size_t block, size_t axis) const
{
  const Block::Coordinates strides{ 1, m_BlockCounts[0], m_BlockCounts[0] * m_BlockCounts[1] };
  return GetCore(block).begin[axis] > 0 ? std::optional(block - strides[axis]) : std::nullopt;
}

Inputs
BlockJob::AssignGeometry(Inputs images, const Block & block) const
{
  if (!images.image || static_cast<bool>(images.boundaries) != m_Settings.boundariesGiven ||
      static_cast<bool>(images.superpixels) != m_Settings.superpixelsGiven)
  {
    ThrowError("`image` is required, and `boundaries` and `superpixels` must be passed if and only if BoundariesGiven "
               "and SuperpixelsGiven are on");
  }
  Geometry geometry = m_Settings.volume;
  geometry.size = block.GetSize();
  geometry.located = false;
  for (ImageView * const view : { &images.image, &images.mask, &images.boundaries, &images.superpixels })
  {
    if (*view)
    {
      RequireSameGrid(geometry, "the block", view->geometry, view->name);
      if (view != &images.image && view->components != 1)
      {
        ThrowError("{} has {} components per pixel; expected 1", view->name, view->components);
      }
      view->geometry = geometry;
      view->color = false;
    }
  }
  return images;
}
} // namespace itk::segtree

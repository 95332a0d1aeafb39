// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeBlockJob_h
#define segtreeBlockJob_h

#include "segtreeBlock.h"
#include "segtreeGraphPipeline.h"
#include "segtreeModel.h"
#include "segtreeWorkDirectory.h"

namespace itk::segtree
{
/** The geometry, block grid and recipe of a block-wise segmentation. Every process constructs an identical one. */
class BlockJob
{
public:
  struct Settings
  {
    Geometry              volume;
    Block::Coordinates    blockSize{ 1, 1, 1 };
    bool                  boundariesGiven{};
    bool                  superpixelsGiven{};
    std::optional<Window> window;
    /** See BlockwiseSegmenter. */
    std::optional<size_t> blockStageCount;
    std::filesystem::path directory;
  };

  /** Throws if the settings are invalid or the model needs the whole image. `model` must outlive this. */
  BlockJob(Settings settings, const Model & model);

  const Settings &
  GetSettings() const
  {
    return m_Settings;
  }

  const Recipe &
  GetRecipe() const
  {
    return m_Recipe;
  }

  const WorkDirectory &
  GetDirectory() const
  {
    return m_Directory;
  }

  /** The number of cascade stages that run within the blocks. */
  size_t
  GetBlockStageCount() const
  {
    return m_BlockStageCount;
  }

  /** The number of blocks along each axis. Blocks are numbered in raster order. */
  const Block::Coordinates &
  GetBlockCounts() const
  {
    return m_BlockCounts;
  }

  size_t
  GetBlockCount() const
  {
    return m_BlockCounts[0] * m_BlockCounts[1] * m_BlockCounts[2];
  }

  /** Returns the bounds of the block without a halo. */
  Block
  GetCore(size_t block) const;

  /** Returns the bounds that ComputeBlockStatistics and SampleBlock read. */
  Block
  GetStatisticsBlock(size_t block) const;

  /** Returns the bounds that ReduceBlock reads: the core and its halo. */
  Block
  GetPaddedBlock(size_t block) const;

  /** Returns the index of the previous block along `axis`, if there is one. */
  std::optional<size_t>
  GetPreviousBlock(size_t block, size_t axis) const;

  /** Returns `images` with the volume's spacing. Throws unless they match the settings and the size of `block`. */
  Inputs
  AssignGeometry(Inputs images, const Block & block) const;

private:
  size_t
  ComputeDefaultBlockStageCount() const;

  Settings           m_Settings;
  Grid               m_Grid;
  const Recipe &     m_Recipe;
  WorkDirectory      m_Directory;
  Block::Coordinates m_BlockCounts{};
  Halo               m_Halo;
  size_t             m_BlockStageCount{};
};
} // namespace itk::segtree

#endif

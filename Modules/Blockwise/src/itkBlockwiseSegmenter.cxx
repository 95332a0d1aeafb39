// SPDX-License-Identifier: Apache-2.0
#include "itkBlockwiseSegmenter.h"

#include "segtreeBlockComponents.h"
#include "segtreeBlockGraph.h"
#include "segtreeJoinedGraph.h"
#include "segtreeParameterNames.h"
#include "segtreeVolumeStatistics.h"

#include <numeric>

namespace itk
{
namespace
{
segtree::Inputs
MakeBlockInputs(const DataObject * image,
                const DataObject * mask,
                const DataObject * boundaries,
                const DataObject * superpixels)
{
  segtree::Inputs inputs;
  inputs.image = segtree::MakeDynamicView(image, "the image");
  inputs.mask = segtree::MakeDynamicView(mask, "the mask");
  inputs.boundaries = segtree::MakeDynamicView(boundaries, "the boundary map");
  inputs.superpixels = segtree::MakeDynamicView(superpixels, "the superpixel image");
  return inputs;
}

std::vector<int64_t>
FlattenBounds(const segtree::Block & block, unsigned int dimension)
{
  std::vector<int64_t> bounds;
  for (size_t axis = 0; axis < dimension; ++axis)
  {
    bounds.insert(bounds.end(), { static_cast<int64_t>(block.begin[axis]), static_cast<int64_t>(block.end[axis]) });
  }
  return bounds;
}

std::shared_ptr<const segtree::Superpixels>
MakeSuperpixelRow(uint32_t count)
{
  auto row = std::make_shared<segtree::Superpixels>();
  row->geometry.size[0] = row->count = count;
  row->labels.resize(count);
  std::ranges::iota(row->labels, 1);
  return row;
}
} // namespace

BlockwiseSegmenter::BlockwiseSegmenter()
{
  this->SetPrimaryInputName("Model");
  Self::SetModel(SegmentationModel::New());
}

void
BlockwiseSegmenter::SetVolume(const std::vector<int64_t> & size,
                              const std::vector<double> &  spacing,
                              const std::vector<int64_t> & blockSize)
{
  if (size.size() < 2 || size.size() > 3 || spacing.size() != size.size() || blockSize.size() != size.size())
  {
    segtree::ThrowError("`size`, `spacing` and `blockSize` have {}, {} and {} values; expected 2 each or 3 each",
                        size.size(),
                        spacing.size(),
                        blockSize.size());
  }
  m_Volume = {};
  m_Volume.dimension = static_cast<unsigned int>(size.size());
  m_BlockSize = { 1, 1, 1 };
  for (size_t axis = 0; axis < size.size(); ++axis)
  {
    m_Volume.size[axis] = std::max<int64_t>(size[axis], 0);
    m_Volume.spacing[axis] = spacing[axis];
    m_BlockSize[axis] = std::max<int64_t>(blockSize[axis], 0);
  }
  this->Modified();
}

void
BlockwiseSegmenter::SetBlockStages(unsigned int stages)
{
  if (std::exchange(m_BlockStageCount, stages) != stages)
  {
    this->Modified();
  }
}

unsigned int
BlockwiseSegmenter::GetBlockStages() const
{
  return static_cast<unsigned int>(this->MakeJob().GetBlockStageCount());
}

segtree::BlockJob
BlockwiseSegmenter::MakeJob() const
{
  if (this->GetModel() == nullptr || m_Folder.empty())
  {
    segtree::ThrowError(
      "{} and {} must be set", segtree::GetParameterName("model"), segtree::GetParameterName("folder"));
  }
  const auto window = segtree::Window::MakeIfSet(m_Window[0], m_Window[1]);
  if (window)
  {
    window->Verify();
  }
  return { { m_Volume, m_BlockSize, m_BoundariesGiven, m_SuperpixelsGiven, window, m_BlockStageCount, m_Folder },
           this->GetModel()->GetContent() };
}

bool
BlockwiseSegmenter::CanComputeMarginals() const
{
  const segtree::BlockJob job = this->MakeJob();
  const auto &            marginals = job.GetRecipe().marginals;
  return marginals && !marginals->inputs.geometry;
}

SizeValueType
BlockwiseSegmenter::GetNumberOfBlocks() const
{
  return this->MakeJob().GetBlockCount();
}

std::vector<int64_t>
BlockwiseSegmenter::GetCoreBounds(SizeValueType block) const
{
  return FlattenBounds(this->MakeJob().GetCore(block), m_Volume.dimension);
}

std::vector<int64_t>
BlockwiseSegmenter::GetSurveyBounds(SizeValueType block) const
{
  return FlattenBounds(this->MakeJob().GetStatisticsBlock(block), m_Volume.dimension);
}

std::vector<int64_t>
BlockwiseSegmenter::GetHaloBounds(SizeValueType block) const
{
  return FlattenBounds(this->MakeJob().GetPaddedBlock(block), m_Volume.dimension);
}

void
BlockwiseSegmenter::SurveyBlock(SizeValueType      block,
                                const DataObject * image,
                                const DataObject * mask,
                                const DataObject * boundaries,
                                const DataObject * superpixels)
{
  segtree::ComputeBlockStatistics(
    this->MakeJob(), block, MakeBlockInputs(image, mask, boundaries, superpixels), segtree::Execution(*this));
}

void
BlockwiseSegmenter::PlanSample()
{
  segtree::PlanSample(this->MakeJob());
}

void
BlockwiseSegmenter::SampleBlock(SizeValueType      block,
                                const DataObject * image,
                                const DataObject * mask,
                                const DataObject * boundaries,
                                const DataObject * superpixels)
{
  segtree::SampleBlock(
    this->MakeJob(), block, MakeBlockInputs(image, mask, boundaries, superpixels), segtree::Execution(*this));
}

void
BlockwiseSegmenter::JoinSamples()
{
  segtree::JoinSamples(this->MakeJob());
}

std::vector<uint32_t>
BlockwiseSegmenter::ReduceBlock(SizeValueType      block,
                                const DataObject * image,
                                const DataObject * mask,
                                const DataObject * boundaries,
                                const DataObject * superpixels)
{
  this->UpdateProgress(0);
  const auto labels = segtree::ReduceBlock(
    this->MakeJob(), block, MakeBlockInputs(image, mask, boundaries, superpixels), segtree::Execution(*this));
  return { labels.begin(), labels.end() };
}

BlockwiseSegmenter::TreeType::Pointer
BlockwiseSegmenter::Merge()
{
  if (m_ComputeMarginals && !this->CanComputeMarginals())
  {
    segtree::ThrowError("the model has no marginals that can be computed block-wise");
  }
  this->UpdateProgress(0);
  const segtree::BlockJob  job = this->MakeJob();
  const segtree::Execution execution(*this);
  const segtree::Execution mergeExecution = execution.WithProgressRange(0, m_ComputeMarginals ? 0.6 : 1);
  const uint32_t           count = segtree::JoinComponents(job);
  segtree::Tree tree = segtree::GraphToTree(segtree::JoinGraphs(job, count, mergeExecution.WithProgressRange(0, 0.4)),
                                            job.GetRecipe(),
                                            mergeExecution.WithProgressRange(0.4, 1),
                                            job.GetBlockStageCount());
  if (m_ComputeMarginals)
  {
    // Merging consumed the graph. Joining it again takes half the memory of keeping a copy.
    tree = segtree::ComputeMarginals(std::move(tree),
                                     segtree::JoinGraphs(job, count, execution.WithProgressRange(0.6, 0.8)),
                                     job.GetRecipe(),
                                     execution.WithProgressRange(0.8, 1));
  }
  tree.superpixels = MakeSuperpixelRow(count);
  auto output = TreeType::New();
  output->SetContent(std::move(tree));
  return output;
}

std::vector<uint32_t>
BlockwiseSegmenter::GetSuperpixelsOfBlock(SizeValueType block) const
{
  const auto labels = segtree::GetComponentSuperpixels(this->MakeJob(), block);
  return { labels.begin(), labels.end() };
}

void
BlockwiseSegmenter::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Size: " << m_Volume.FormatSize() << '\n';
  os << indent << "Folder: " << m_Folder << '\n';
  os << indent << "BoundariesGiven: " << m_BoundariesGiven << '\n';
  os << indent << "SuperpixelsGiven: " << m_SuperpixelsGiven << '\n';
  os << indent << "Window: " << m_Window << '\n';
  os << indent << "ComputeMarginals: " << m_ComputeMarginals << '\n';
}
} // namespace itk

// SPDX-License-Identifier: Apache-2.0
#ifndef itkBlockwiseSegmenter_h
#define itkBlockwiseSegmenter_h

#include "itkProcessObject.h"
#include "itkSegmentationModel.h"
#include "itkSegmentationTree.h"

namespace itk
{
#ifndef ITK_WRAPPING_PARSER
namespace segtree
{
class BlockJob;
}
#endif

/** \class BlockwiseSegmenter
 * \brief The steps with which a scheduler computes the tree of a volume that does not fit in memory.
 *
 * The steps are, in order: SurveyBlock for every block, PlanSample, SampleBlock for every block, JoinSamples,
 * ReduceBlock for every block, and Merge. They exchange results through the directory Folder. The blocks of a step
 * may run in any order, repeatedly, and in any process that shares the directory and uses the same settings.
 *
 * A block's images have any pixel type and the volume's dimension. Only the size of their geometry is used. All but
 * `image` may be null. The package itk_segmentationtrees.blockwise schedules the steps on Dask.
 *
 * \ingroup SegmentationTrees
 */
class BlockwiseSegmenter : public ProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(BlockwiseSegmenter);

  using Self = BlockwiseSegmenter;
  using Superclass = ProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(BlockwiseSegmenter);

  using TreeType = SegmentationTree<2>;
  using WindowType = FixedArray<double, 2>;

  /** Each argument has 2 or 3 values, x first. `size` and `blockSize` are in pixels. */
  void
  SetVolume(const std::vector<int64_t> & size,
            const std::vector<double> &  spacing,
            const std::vector<int64_t> & blockSize);

  /** The directory for intermediate files, shared by all workers. Required. */
  itkSetStringMacro(Folder);
  itkGetStringMacro(Folder);

  /** By default the generic model. */
  itkSetInputMacro(Model, SegmentationModel);
  itkGetInputMacro(Model, SegmentationModel);

  /** Whether each block has a boundary image. Off by default. */
  itkSetMacro(BoundariesGiven, bool);
  itkGetConstMacro(BoundariesGiven, bool);
  itkBooleanMacro(BoundariesGiven);

  /** Whether each block has a superpixel image. Off by default. */
  itkSetMacro(SuperpixelsGiven, bool);
  itkGetConstMacro(SuperpixelsGiven, bool);
  itkBooleanMacro(SuperpixelsGiven);

  /** As in MultiChannelImageFilter. */
  itkSetMacro(Window, WindowType);
  itkGetConstReferenceMacro(Window, WindowType);

  /** The number of cascade stages that run within the blocks, coarsening the superpixels. With 0, the tree equals
   * that of SegmentationTreeFilter. The default is 0 for at most 2^28 pixels or with SuperpixelsGiven, and
   * otherwise 40% of the stages below the model's best level. */
  void
  SetBlockStages(unsigned int stages);
  unsigned int
  GetBlockStages() const;

  /** Returns whether the model has marginals that can be computed from the graph alone. */
  bool
  CanComputeMarginals() const;

  /** Whether to compute the marginals, which sampling requires. Off by default. */
  itkSetMacro(ComputeMarginals, bool);
  itkGetConstMacro(ComputeMarginals, bool);
  itkBooleanMacro(ComputeMarginals);

  SizeValueType
  GetNumberOfBlocks() const;

  /** Returns the bounds of the block without its halo: the begin and end index of each axis, end exclusive. */
  std::vector<int64_t>
  GetCoreBounds(SizeValueType block) const;
  /** Returns the bounds of the images that SurveyBlock and SampleBlock take. */
  std::vector<int64_t>
  GetSurveyBounds(SizeValueType block) const;
  /** Returns the bounds of the images that ReduceBlock takes. */
  std::vector<int64_t>
  GetHaloBounds(SizeValueType block) const;

  /** Counts the block's pixels within the mask. */
  void
  SurveyBlock(SizeValueType      block,
              const DataObject * image,
              const DataObject * mask,
              const DataObject * boundaries,
              const DataObject * superpixels);
  /** Selects the pixels from which the volume's intensity distribution is estimated. */
  void
  PlanSample();
  /** Stores the values of the block's selected pixels. */
  void
  SampleBlock(SizeValueType      block,
              const DataObject * image,
              const DataObject * mask,
              const DataObject * boundaries,
              const DataObject * superpixels);
  void
  JoinSamples();

  /** Computes and stores the block's graph. Returns a block-local label for each pixel of the core, 0 outside the
   * mask, which the caller must keep. */
  std::vector<uint32_t>
  ReduceBlock(SizeValueType      block,
              const DataObject * image,
              const DataObject * mask,
              const DataObject * boundaries,
              const DataObject * superpixels);

  /** Joins the blocks' graphs and computes the tree. Its image is one row with a pixel for each superpixel, so a
   * cut or a sample is a lookup table: pixel i - 1 is the label of superpixel i. */
  TreeType::Pointer
  Merge();

  /** After Merge, maps each label that ReduceBlock returned to its superpixel. 0 maps to 0. */
  std::vector<uint32_t>
  GetSuperpixelsOfBlock(SizeValueType block) const;

protected:
  BlockwiseSegmenter();
  ~BlockwiseSegmenter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
#ifndef ITK_WRAPPING_PARSER
  segtree::BlockJob
  MakeJob() const;

  segtree::Geometry     m_Volume;
  std::array<size_t, 3> m_BlockSize{ 1, 1, 1 };
  std::optional<size_t> m_BlockStageCount;
#endif
  std::string m_Folder;
  bool        m_BoundariesGiven{ false };
  bool        m_SuperpixelsGiven{ false };
  WindowType  m_Window{};
  bool        m_ComputeMarginals{ false };
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationTreeCutImageFilter_h
#define itkSegmentationTreeCutImageFilter_h

#include "itkCutMacro.h"
#include "itkSegmentationTree.h"
#include "itkWholeImageFilter.h"

namespace itk
{
/** \class SegmentationTreeCutImageFilter
 * \brief Cuts a segmentation tree at a number of regions, a level or a stage.
 *
 * Labels are 1 to K in the order of their first pixels, and 0 outside the mask. A number of regions outside the range
 * of the tree is clamped, with a warning. The update throws if the output pixel type cannot represent K.
 *
 * \ingroup SegmentationTrees
 */
template <typename TTree, typename TOutputImage = Image<unsigned int, TTree::ImageDimension>>
class ITK_TEMPLATE_EXPORT SegmentationTreeCutImageFilter : public WholeImageFilter<TTree, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationTreeCutImageFilter);

  using Self = SegmentationTreeCutImageFilter;
  using Superclass = WholeImageFilter<TTree, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationTreeCutImageFilter);

  /** The cut: SetNumberOfRegions (at least 1), SetLevel (in [0, 1]), SetStage (the number of cascade stages to apply),
   * or UseBestLevel (the level stored in the tree), which is the default. */
  itkCutMacro();

#ifndef ITK_WRAPPING_PARSER
  itkSetMacro(Cut, segtree::Cut);
#endif

protected:
  SegmentationTreeCutImageFilter() = default;
  ~SegmentationTreeCutImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Cut: " << m_Cut << '\n';
  }

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    m_Cut.Verify();
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Tree &    tree = this->GetInput()->GetContent();
    const size_t             mergeCount = segtree::CountMergesBelow(tree, m_Cut, execution);
    segtree::PaintLabels(tree, segtree::ComputePartitionAfter(tree, mergeCount), this->AllocatePixels(), execution);
  }

private:
  segtree::Cut m_Cut;
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkHierarchicalSegmentationImageFilter_h
#define itkHierarchicalSegmentationImageFilter_h

#include "itkCutMacro.h"
#include "itkOptionalMacro.h"
#include "itkSegmentationTreeFilter.h"

namespace itk
{
/** \class HierarchicalSegmentationImageFilter
 * \brief Segments an image or volume in one call: SegmentationTreeFilter, then SegmentationTreeCutImageFilter.
 *
 * Changing only the cut does not build the tree again.
 *
 * Z. Ren and G. Shakhnarovich, "Image Segmentation by Cascaded Region Agglomeration", CVPR 2013.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage, typename TOutputImage = Image<unsigned int, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT HierarchicalSegmentationImageFilter : public ModelImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HierarchicalSegmentationImageFilter);

  using Self = HierarchicalSegmentationImageFilter;
  using Superclass = ModelImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HierarchicalSegmentationImageFilter);

  using typename Superclass::TreeType;

  /** SetNumberOfRegions, SetLevel, SetStage and UseBestLevel, which is the default. */
  itkCutMacro();

#ifndef ITK_WRAPPING_PARSER
  itkSetMacro(Cut, segtree::Cut);
#endif

  /** Whether to label the background 0 and objects 1 to K, as SegmentationTreeObjectImageFilter does. Default: off. */
  itkSetMacro(Objects, bool);
  itkGetConstMacro(Objects, bool);
  itkBooleanMacro(Objects);

  /** With Objects, the minimum number of pixels of an object. Default: unset, for the value that the model stores. */
  itkOptionalMacro(MinimumObjectSize, unsigned int);

  /** The second output: the tree that the labels are cut from. */
  TreeType *
  GetTree()
  {
    return static_cast<TreeType *>(this->ProcessObject::GetOutput("Tree"));
  }

protected:
  HierarchicalSegmentationImageFilter();
  ~HierarchicalSegmentationImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  VerifyPreconditions() const override;
  using Superclass::MakeOutput;
  DataObject::Pointer
  MakeOutput(const ProcessObject::DataObjectIdentifierType & name) override;
  void
  GenerateData() override;

private:
  using TreeFilterType = SegmentationTreeFilter<TInputImage>;

  /** Runs the tree filter and `cutFilter`, and grafts their outputs. */
  template <typename TCutFilter>
  void
  RunCutFilter(TCutFilter * cutFilter);

  segtree::Cut                     m_Cut;
  bool                             m_Objects{ false };
  std::optional<unsigned int>      m_MinimumObjectSize;
  typename TreeFilterType::Pointer m_TreeFilter{ TreeFilterType::New() };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkHierarchicalSegmentationImageFilter.hxx"
#endif

#endif

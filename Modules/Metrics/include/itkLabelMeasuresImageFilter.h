// SPDX-License-Identifier: Apache-2.0
#ifndef itkLabelMeasuresImageFilter_h
#define itkLabelMeasuresImageFilter_h

#include "itkSegmentationMeasures.h"
#include "itkTruthProcessObject.h"
#include "segtreeImageAdapters.h"

namespace itk
{
/** \class LabelMeasuresImageFilter
 * \brief Base class for filters that compare a label image with its truths.
 *
 * Labels are arbitrary integers, and 0 has no special meaning. All images must share one grid.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT LabelMeasuresImageFilter : public TruthProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(LabelMeasuresImageFilter);

  using Self = LabelMeasuresImageFilter;
  using Superclass = TruthProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(LabelMeasuresImageFilter);

  using InputImageType = TInputImage;
  /** An image of any pixel type. */
  using ImageBaseType = ImageBase<TInputImage::ImageDimension>;

  /** Sets the label image to score. */
  void
  SetInput(const InputImageType * labels)
  {
    this->SetPrimaryInput(const_cast<InputImageType *>(labels));
  }
  const InputImageType *
  GetInput() const
  {
    return static_cast<const InputImageType *>(this->GetPrimaryInput());
  }

  /** Replaces all truths with `truth`. */
  void
  SetTruthImage(const ImageBaseType * truth)
  {
    this->SetRoleInput("truth", "", truth);
  }

  /** Adds the label image of another annotator. */
  void
  AddTruthImage(const ImageBaseType * truth)
  {
    this->AddRoleInput("truth", "", truth);
  }

  /** Sets the optional mask. Pixels where it is 0 are excluded. */
  void
  SetMaskImage(const ImageBaseType * mask)
  {
    this->SetRoleInput("mask", "", mask);
  }

  SegmentationMeasures *
  GetOutput()
  {
    return static_cast<SegmentationMeasures *>(this->GetPrimaryOutput());
  }

  /** Short for GetOutput()->GetMeasure(key). */
  double
  GetMeasure(const std::string & key) const
  {
    return static_cast<const SegmentationMeasures *>(this->GetPrimaryOutput())->GetMeasure(key);
  }

protected:
  LabelMeasuresImageFilter()
  {
    this->SetNumberOfRequiredInputs(1);
    this->SetNthOutput(0, Self::MakeOutput(0));
  }
  ~LabelMeasuresImageFilter() override = default;

  using Superclass::GetInput;
  using Superclass::MakeOutput;
  using Superclass::SetInput;

  DataObject::Pointer
  MakeOutput(DataObjectPointerArraySizeType) override
  {
    return SegmentationMeasures::New().GetPointer();
  }

#ifndef ITK_WRAPPING_PARSER
  segtree::ImageView
  GetInputView() const
  {
    return segtree::MakeView(*this->GetInput(), "the input");
  }
#endif
};
} // namespace itk

#endif

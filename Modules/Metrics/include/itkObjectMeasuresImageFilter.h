// SPDX-License-Identifier: Apache-2.0
#ifndef itkObjectMeasuresImageFilter_h
#define itkObjectMeasuresImageFilter_h

#include "itkLabelMeasuresImageFilter.h"
#include "segtreeObjectMeasures.h"

namespace itk
{
/** \class ObjectMeasuresImageFilter
 * \brief Scores the detection of objects. In the input and the truths, 0 is the background and each other label is one
 * object.
 *
 * Objects match one-to-one if their intersection over union (IoU) is at least 0.5. The keys are object_f1,
 * object_precision, object_recall, object_ap_50, object_ap, panoptic_quality, segmentation_quality, objects,
 * true_objects and matched_objects. The curve "by_iou" covers the IoU thresholds from 0.5 to 0.95.
 *
 * A. Kirillov, K. He, R. Girshick, C. Rother and P. Dollar, "Panoptic Segmentation", CVPR 2019.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT ObjectMeasuresImageFilter : public LabelMeasuresImageFilter<TInputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ObjectMeasuresImageFilter);

  using Self = ObjectMeasuresImageFilter;
  using Superclass = LabelMeasuresImageFilter<TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ObjectMeasuresImageFilter);

protected:
  ObjectMeasuresImageFilter() = default;
  ~ObjectMeasuresImageFilter() override = default;

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    this->GetOutput()->SetContent(segtree::SummarizeObjects(
      { segtree::CountObjectMatches(this->GetInputView(), this->GetTruths("", execution), execution) }));
  }
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkPartitionMeasuresImageFilter_h
#define itkPartitionMeasuresImageFilter_h

#include "itkLabelMeasuresImageFilter.h"
#include "segtreeRegionMeasures.h"

namespace itk
{
/** \class PartitionMeasuresImageFilter
 * \brief Scores the regions of a label image against those of one or more truths.
 *
 * The keys are covering, pri, adjusted_rand_index, adapted_rand_error, rand_precision, rand_recall, voi, voi_split,
 * voi_merge, normalized_voi, asa, achievable_dice, undersegmentation_error and regions.
 *
 * P. Arbelaez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical Image Segmentation", PAMI 2011.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT PartitionMeasuresImageFilter : public LabelMeasuresImageFilter<TInputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PartitionMeasuresImageFilter);

  using Self = PartitionMeasuresImageFilter;
  using Superclass = LabelMeasuresImageFilter<TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PartitionMeasuresImageFilter);

protected:
  PartitionMeasuresImageFilter() = default;
  ~PartitionMeasuresImageFilter() override = default;

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    const segtree::Measures  measures = segtree::MeasureRegions(
      segtree::ComputeAnnotations(this->GetInputView(), this->GetTruths("", execution), execution));
    this->GetOutput()->SetContent({ segtree::ListValues(measures, { true, false }), {}, {} });
  }
};
} // namespace itk

#endif

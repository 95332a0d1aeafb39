// SPDX-License-Identifier: Apache-2.0
#ifndef itkSampleMeasuresImageFilter_h
#define itkSampleMeasuresImageFilter_h

#include "itkLabelMeasuresImageFilter.h"
#include "segtreeSampleMeasures.h"

namespace itk
{
/** \class SampleMeasuresImageFilter
 * \brief Compares the distribution of a set of sampled segmentations with that of the annotators.
 *
 * The input is the first sample. The keys are hellinger, energy_distance, best_match_per_sample,
 * best_match_per_annotator, sample_diversity and annotator_diversity. To score a tree's marginals exactly, use
 * HierarchyMeasuresFilter.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT SampleMeasuresImageFilter : public LabelMeasuresImageFilter<TInputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SampleMeasuresImageFilter);

  using Self = SampleMeasuresImageFilter;
  using Superclass = LabelMeasuresImageFilter<TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SampleMeasuresImageFilter);

  using typename Superclass::ImageBaseType;

  /** Adds a sample of any pixel type. */
  void
  AddSampleImage(const ImageBaseType * sample)
  {
    this->AddRoleInput("further sample", "", sample);
  }

protected:
  SampleMeasuresImageFilter() = default;
  ~SampleMeasuresImageFilter() override = default;

  void
  GenerateData() override
  {
    const segtree::Execution        execution(*this);
    std::vector<segtree::ImageView> samples = this->GetRoleViews("further sample", "", segtree::PixelMeaning::Labels);
    samples.insert(samples.begin(), this->GetInputView());
    const segtree::SampleMeasures measures =
      segtree::MeasureSamples(samples, this->GetTruths("", execution), execution);
    this->GetOutput()->SetContent({ segtree::ListValues(measures), {}, {} });
  }
};
} // namespace itk

#endif

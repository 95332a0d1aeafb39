// SPDX-License-Identifier: Apache-2.0
#ifndef itkClassMeasuresImageFilter_h
#define itkClassMeasuresImageFilter_h

#include "itkLabelMeasuresImageFilter.h"
#include "segtreeClassMeasures.h"

namespace itk
{
/** \class ClassMeasuresImageFilter
 * \brief Computes Dice, surface Dice, the 95% Hausdorff distance and the volume for each nonzero label.
 *
 * The keys dice, surface_dice and hausdorff_95 are means over the classes; SegmentationMeasures::GetMeasureOfClass
 * returns the values of one class. AddSampleImage adds the keys energy_distance, sample_diversity and
 * annotator_diversity, with 1 - IoU as the distance.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT ClassMeasuresImageFilter : public LabelMeasuresImageFilter<TInputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ClassMeasuresImageFilter);

  using Self = ClassMeasuresImageFilter;
  using Superclass = LabelMeasuresImageFilter<TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ClassMeasuresImageFilter);

  using typename Superclass::ImageBaseType;

  /** Adds a label image of any pixel type to the set of samples. The input is the first sample. */
  void
  AddSampleImage(const ImageBaseType * sample)
  {
    this->AddRoleInput("further sample", "", sample);
  }

  /** The tolerance of surface Dice, in physical units. The default is twice the minimum spacing. */
  itkOptionalMacro(Tolerance, double);

protected:
  ClassMeasuresImageFilter() = default;
  ~ClassMeasuresImageFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Tolerance: " << (m_Tolerance ? std::to_string(*m_Tolerance) : "default") << '\n';
  }

  void
  VerifyPreconditions() const override
  {
    Superclass::VerifyPreconditions();
    segtree::VerifyTolerance(m_Tolerance);
  }

  void
  GenerateData() override
  {
    const segtree::Execution execution(*this);
    segtree::ClassCatalog    catalog;
    catalog.Add(segtree::ParseSegmentNames(this->GetInput()->GetMetaDataDictionary()));
    this->AddClassNames("further sample", "", catalog);
    this->AddClassNames("truth", "", catalog);
    std::vector<segtree::ImageView> samples =
      this->GetRoleViews("further sample", "", segtree::PixelMeaning::Labels, &catalog);
    samples.insert(samples.begin(), this->GetInputView());
    segtree::Scores scores = segtree::ScoreClasses(
      samples, this->GetTruths("", execution, &catalog), m_Tolerance, samples.size() > 1, execution);
    scores.classNames = catalog.GetNames();
    this->GetOutput()->SetContent(std::move(scores));
  }

private:
  segtree::Tolerance m_Tolerance;
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkBoundaryMeasuresImageFilter_h
#define itkBoundaryMeasuresImageFilter_h

#include "itkLabelMeasuresImageFilter.h"
#include "segtreeBoundaryMeasures.h"

namespace itk
{
/** \class BoundaryMeasuresImageFilter
 * \brief Scores the boundaries of a label image against those of one or more truths.
 *
 * The keys boundary_precision, boundary_recall and boundary_f come from an exact one-to-one matching of thinned
 * boundary pixels in 2D, and of voxel faces in 3D. loose_boundary_recall counts each truth point that has any result
 * point within the tolerance.
 *
 * D. Martin, C. Fowlkes and J. Malik, "Learning to Detect Natural Image Boundaries Using Local Brightness, Color, and
 * Texture Cues", PAMI 2004.
 *
 * \ingroup SegmentationTrees
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT BoundaryMeasuresImageFilter : public LabelMeasuresImageFilter<TInputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(BoundaryMeasuresImageFilter);

  using Self = BoundaryMeasuresImageFilter;
  using Superclass = LabelMeasuresImageFilter<TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(BoundaryMeasuresImageFilter);

  /** The maximum distance between matched boundary points, in physical units. The default is twice the minimum spacing,
   * except for one-to-one matching in 2D, where it is 0.75% of the image diagonal. */
  itkOptionalMacro(Tolerance, double);

protected:
  BoundaryMeasuresImageFilter() = default;
  ~BoundaryMeasuresImageFilter() override = default;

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
    const segtree::Measures  measures =
      segtree::MeasureBoundaries(this->GetInputView(), this->GetTruths("", execution), m_Tolerance, execution);
    this->GetOutput()->SetContent({ segtree::ListValues(measures, { false, true }), {}, {} });
  }

private:
  segtree::Tolerance m_Tolerance;
};
} // namespace itk

#endif

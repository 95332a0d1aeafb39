// SPDX-License-Identifier: Apache-2.0
#ifndef itkHierarchyMeasuresFilter_h
#define itkHierarchyMeasuresFilter_h

#include "itkDataSetProcessObject.h"
#include "itkSegmentationMeasures.h"

namespace itk
{
/** \class HierarchyMeasuresFilter
 * \brief Scores hierarchies at every level, as BSDS500's benchmark does: ODS, OIS, best covering, AP and curves.
 *
 * The input of a case is a SegmentationTree, a contour map on the double grid, or a label image.
 *
 * P. Arbelaez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical Image Segmentation", PAMI 2011.
 *
 * \ingroup SegmentationTrees
 */
class HierarchyMeasuresFilter : public DataSetProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HierarchyMeasuresFilter);

  using Self = HierarchyMeasuresFilter;
  using Superclass = DataSetProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HierarchyMeasuresFilter);

  /** Whether to compute the boundary measures, which dominate the run time. Default: on. */
  itkSetMacro(MeasureBoundaries, bool);
  itkGetConstMacro(MeasureBoundaries, bool);
  itkBooleanMacro(MeasureBoundaries);

  /** The boundary matching tolerance in physical units. See BoundaryMeasuresImageFilter for the default. */
  itkOptionalMacro(Tolerance, double);

  /** The number of samples to draw from each tree. If nonzero, the samples and the marginals are scored. Default: 0. */
  itkSetMacro(NumberOfSamples, unsigned int);
  itkGetConstMacro(NumberOfSamples, unsigned int);

  /** Also reports the measures of the cut with `numberOfRegions` regions; see SegmentationMeasures::GetMeasureAtCut. */
  void
  AddCut(unsigned int numberOfRegions);

  SegmentationMeasures *
  GetOutput();

  /** Short for GetOutput()->GetMeasure(key). */
  double
  GetMeasure(const std::string & key) const;

protected:
  HierarchyMeasuresFilter();
  ~HierarchyMeasuresFilter() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  VerifyPreconditions() const override;
  using Superclass::MakeOutput;
  DataObject::Pointer MakeOutput(DataObjectPointerArraySizeType) override;
  void
  GenerateData() override;

private:
  bool                  m_MeasureBoundaries{ true };
  std::optional<double> m_Tolerance;
  std::vector<uint32_t> m_Cuts;
  unsigned int          m_NumberOfSamples{};
};
} // namespace itk

#endif

// SPDX-License-Identifier: Apache-2.0
#ifndef itkFileMeasuresProcessObject_h
#define itkFileMeasuresProcessObject_h

#include "itkFileProcessObject.h"
#include "itkOptionalMacro.h"
#include "itkSegmentationMeasures.h"

namespace itk::segtree
{
struct ScoringSettings;
}

namespace itk
{
/** \class FileMeasuresProcessObject
 * \brief Base class for the evaluators that work on files.
 *
 * \ingroup SegmentationTrees
 */
class FileMeasuresProcessObject : public FileProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FileMeasuresProcessObject);

  using Self = FileMeasuresProcessObject;
  using Superclass = FileProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(FileMeasuresProcessObject);

  /** Treat the labels as classes, and measure Dice, surface Dice, Hausdorff distance and volume. Default: off. */
  itkSetMacro(MeasureClasses, bool);
  itkGetConstMacro(MeasureClasses, bool);
  itkBooleanMacro(MeasureClasses);

  /** Treat the labels as objects on the background 0, and measure F1, AP and panoptic quality. Default: off. */
  itkSetMacro(MeasureObjects, bool);
  itkGetConstMacro(MeasureObjects, bool);
  itkBooleanMacro(MeasureObjects);

  /** Compute the boundary measures, which take most of the time. Default: on. */
  itkSetMacro(MeasureBoundaries, bool);
  itkGetConstMacro(MeasureBoundaries, bool);
  itkBooleanMacro(MeasureBoundaries);

  /** The maximum distance between matched boundary points, or the tolerance of surface Dice, in physical units.
   * docs/measures.md gives the default. */
  itkOptionalMacro(Tolerance, double);

  /** The ground-truth label of unannotated pixels. Default: none. */
  itkOptionalMacro(IgnoreLabel, int64_t);

  SegmentationMeasures *
  GetOutput()
  {
    return m_Output;
  }

protected:
  FileMeasuresProcessObject() = default;
  ~FileMeasuresProcessObject() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

#ifndef ITK_WRAPPING_PARSER
  void
  FillSettings(segtree::ScoringSettings & settings) const;
#endif

private:
  bool                          m_MeasureClasses{ false };
  bool                          m_MeasureObjects{ false };
  bool                          m_MeasureBoundaries{ true };
  std::optional<double>         m_Tolerance;
  std::optional<int64_t>        m_IgnoreLabel;
  SegmentationMeasures::Pointer m_Output{ SegmentationMeasures::New() };
};
} // namespace itk

#endif

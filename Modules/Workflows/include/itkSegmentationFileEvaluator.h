// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationFileEvaluator_h
#define itkSegmentationFileEvaluator_h

#include "itkFileMeasuresProcessObject.h"

namespace itk
{
/** \class SegmentationFileEvaluator
 * \brief Scores label files against their truths, as "segtree evaluate" does. Two directories are scored by case.
 *
 * \ingroup SegmentationTrees
 */
class SegmentationFileEvaluator : public FileMeasuresProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationFileEvaluator);

  using Self = SegmentationFileEvaluator;
  using Superclass = FileMeasuresProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationFileEvaluator);

  /** Adds a label image to score, or a directory with one per case. */
  void
  AddLabelFileName(const std::string & fileName);

  /** Adds the ground truth of one annotator or class, or a directory of them. */
  void
  AddTruthFileName(const std::string & fileName);

  /** Optional mask file. Pixels where it is 0 are excluded. */
  itkSetStringMacro(MaskFileName);
  itkGetStringMacro(MaskFileName);

  /** Also score the label files jointly, as a set of samples. Default: off. */
  itkSetMacro(MeasureSamples, bool);
  itkGetConstMacro(MeasureSamples, bool);
  itkBooleanMacro(MeasureSamples);

protected:
  SegmentationFileEvaluator() = default;
  ~SegmentationFileEvaluator() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  std::vector<segtree::Path> m_LabelFileNames;
  std::vector<segtree::Path> m_TruthFileNames;
  std::string                m_MaskFileName;
  bool                       m_MeasureSamples{ false };
};
} // namespace itk

#endif

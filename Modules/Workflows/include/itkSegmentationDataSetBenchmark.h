// SPDX-License-Identifier: Apache-2.0
#ifndef itkSegmentationDataSetBenchmark_h
#define itkSegmentationDataSetBenchmark_h

#include "itkFileMeasuresProcessObject.h"
#include "itkSegmentationModel.h"

namespace itk
{
/** \class SegmentationDataSetBenchmark
 * \brief Scores a model or stored results on a directory, as "segtree benchmark" does, and writes the HTML report.
 *
 * \sa HierarchyMeasuresFilter
 *
 * \ingroup SegmentationTrees
 */
class SegmentationDataSetBenchmark : public FileMeasuresProcessObject
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SegmentationDataSetBenchmark);

  using Self = SegmentationDataSetBenchmark;
  using Superclass = FileMeasuresProcessObject;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SegmentationDataSetBenchmark);

  /** The directory of a split, in any layout of docs/training.md. */
  itkSetStringMacro(Directory);
  itkGetStringMacro(Directory);

  /** The model to score. Without Model and ResultsDirectory, each image uses its default model. */
  itkSetConstObjectMacro(Model, SegmentationModel);
  itkGetConstObjectMacro(Model, SegmentationModel);

  /** A directory with a tree, contour map or label image per case. Excludes Model. */
  itkSetStringMacro(ResultsDirectory);
  itkGetStringMacro(ResultsDirectory);

  /** Optional output directory for index.html and cases.csv. */
  itkSetStringMacro(ReportDirectory);
  itkGetStringMacro(ReportDirectory);

  /** Also report the cut with this number of regions. */
  void
  AddCut(unsigned int numberOfRegions);

  /** The number of samples of each tree to score. Default: 0. */
  itkSetMacro(NumberOfSamples, unsigned int);
  itkGetConstMacro(NumberOfSamples, unsigned int);

  /** With MeasureObjects, smaller objects become background, in pixels. Default: the model's size. */
  itkOptionalMacro(MinimumObjectSize, unsigned int);

  /** If nonzero, cross-validates: each fold of the cases is scored by a model trained on the other folds. Model is then
   * the model whose recipe is trained. Default: 0. */
  itkSetMacro(NumberOfFolds, unsigned int);
  itkGetConstMacro(NumberOfFolds, unsigned int);

  /** With NumberOfFolds, the number of optimiser steps of each fold's network. By default it depends on the data. */
  itkOptionalMacro(NumberOfSteps, unsigned int);

  /** The convention of precomputed affinities. \sa ModelImageFilter::SetAffinityConvention */
  itkSetStringMacro(AffinityConvention);
  itkGetStringMacro(AffinityConvention);

protected:
  SegmentationDataSetBenchmark() = default;
  ~SegmentationDataSetBenchmark() override = default;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;
  void
  GenerateData() override;

private:
  std::string                     m_Directory;
  SegmentationModel::ConstPointer m_Model;
  std::string                     m_ResultsDirectory;
  std::string                     m_ReportDirectory;
  std::vector<uint32_t>           m_Cuts;
  unsigned int                    m_NumberOfSamples{};
  std::optional<unsigned int>     m_MinimumObjectSize;
  unsigned int                    m_NumberOfFolds{};
  std::optional<unsigned int>     m_NumberOfSteps;
  std::string                     m_AffinityConvention;
};
} // namespace itk

#endif

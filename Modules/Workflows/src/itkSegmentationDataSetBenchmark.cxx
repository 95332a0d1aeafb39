// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationDataSetBenchmark.h"

#include "segtreeCrossValidation.h"
#include "segtreeCut.h"
#include "segtreeParameterNames.h"

namespace itk
{
void
SegmentationDataSetBenchmark::AddCut(unsigned int numberOfRegions)
{
  segtree::Cut{ segtree::Cut::By::Regions, static_cast<double>(numberOfRegions) }.Verify();
  m_Cuts.push_back(numberOfRegions);
  this->Modified();
}

void
SegmentationDataSetBenchmark::GenerateData()
{
  segtree::BenchmarkSettings settings;
  this->FillSettings(settings);
  settings.split = m_Directory;
  settings.results = m_ResultsDirectory;
  settings.report = m_ReportDirectory;
  settings.scoring.regions = m_Cuts;
  settings.scoring.samples = m_NumberOfSamples;
  settings.affinityConvention = m_AffinityConvention;
  settings.minimumObjectSize = m_MinimumObjectSize;
  if (m_NumberOfFolds > 0)
  {
    segtree::DataSetTrainingSettings training;
    training.training.stepCount = m_NumberOfSteps;
    const auto             untrained = segtree::MakeUntrainedModel();
    const segtree::Model & initialModel = m_Model != nullptr ? m_Model->GetContent() : *untrained;
    this->GetOutput()->SetContent(
      segtree::CrossValidate(settings, training, initialModel, m_NumberOfFolds, segtree::Execution(*this)));
    return;
  }
  if (m_NumberOfSteps)
  {
    segtree::ThrowError(segtree::SelectByInterface(
      "--steps requires --folds", "NumberOfSteps requires NumberOfFolds", "steps requires folds"));
  }
  if (m_Model != nullptr)
  {
    settings.model = std::make_shared<segtree::Model>(m_Model->GetContent());
    settings.modelName = m_Model->GetObjectName().empty() ? "The model" : m_Model->GetObjectName();
  }
  this->GetOutput()->SetContent(segtree::BenchmarkDataSet(settings, segtree::Execution(*this)));
}

void
SegmentationDataSetBenchmark::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Directory: " << m_Directory << '\n';
  os << indent << "ResultsDirectory: " << m_ResultsDirectory << '\n';
  os << indent << "ReportDirectory: " << m_ReportDirectory << '\n';
  os << indent << "NumberOfSamples: " << m_NumberOfSamples << '\n';
  os << indent << "NumberOfFolds: " << m_NumberOfFolds << '\n';
}
} // namespace itk

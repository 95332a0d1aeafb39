// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationDataSetTrainer.h"

#include "segtreeDataSetTraining.h"
#include "segtreeTruthStatistics.h"

namespace itk
{
void
SegmentationDataSetTrainer::AddDirectory(const std::string & directory)
{
  m_Directories.emplace_back(directory);
  this->Modified();
}

void
SegmentationDataSetTrainer::AddValidationDirectory(const std::string & directory)
{
  m_ValidationDirectories.emplace_back(directory);
  this->Modified();
}

void
SegmentationDataSetTrainer::SetWindow(double low, double high)
{
  m_Window.emplace(low, high).Verify();
  this->Modified();
}

void
SegmentationDataSetTrainer::GenerateData()
{
  segtree::DataSetTrainingSettings settings;
  settings.splits = m_Directories;
  settings.validationSplits = m_ValidationDirectories;
  settings.ignore = m_IgnoreLabel;
  settings.affinityConvention = m_AffinityConvention;
  settings.readOptions = this->GetReadOptions();
  settings.training.classes = m_LearnClasses;
  settings.training.anyChannels = m_AnyChannels;
  settings.training.window = m_Window;
  settings.training.truthType = segtree::SelectTruthType(m_TruthType, m_LearnClasses);
  settings.training.stepCount = m_NumberOfSteps;
  settings.training.fineTunes = m_FineTune;
  settings.training.checkpoint = m_CheckpointFileName;
  settings.training.resumes = m_Resume;
  m_Status.clear();
  const segtree::Execution execution =
    segtree::Execution(*this).WithStatusCallback([this](const std::string & status) { m_Status = status; });
  const auto             untrained = segtree::MakeUntrainedModel();
  const segtree::Model & initialModel = m_InitialModel != nullptr ? m_InitialModel->GetContent() : *untrained;
  const auto trained = std::make_shared<segtree::Model>(segtree::TrainOnDataSets(settings, initialModel, execution));
  m_Output = SegmentationModel::New();
  m_Output->SetContent(trained);
}

void
SegmentationDataSetTrainer::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "LearnClasses: " << m_LearnClasses << '\n';
  os << indent << "TruthType: " << m_TruthType << '\n';
  os << indent << "NumberOfSteps: " << (m_NumberOfSteps ? std::to_string(*m_NumberOfSteps) : "none") << '\n';
  os << indent << "FineTune: " << m_FineTune << '\n';
  os << indent << "CheckpointFileName: " << m_CheckpointFileName << '\n';
  os << indent << "Resume: " << m_Resume << '\n';
  os << indent << "AnyChannels: " << m_AnyChannels << '\n';
  os << indent << "AffinityConvention: " << m_AffinityConvention << '\n';
}
} // namespace itk

// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationModelTrainer.h"

#include "segtreeTruthStatistics.h"

#include <numeric>

namespace itk
{
SegmentationModelTrainer::SegmentationModelTrainer()
{
  this->SetPrimaryInputName("InitialModel");
  this->AddRequiredInputName("InitialModel");
  const auto untrained = SegmentationModel::New();
  untrained->PrepareForTraining("");
  Self::SetInitialModel(untrained);
  this->SetNthOutput(0, Self::MakeOutput(0));
}

DataObject::Pointer
SegmentationModelTrainer::MakeOutput(DataObjectPointerArraySizeType /*index*/)
{
  const auto model = SegmentationModel::New();
  model->Initialize();
  return model.GetPointer();
}

SegmentationModel *
SegmentationModelTrainer::GetOutput()
{
  return static_cast<SegmentationModel *>(this->GetPrimaryOutput());
}

void
SegmentationModelTrainer::AddFeatureImage(unsigned int caseNumber, const DataObject * image)
{
  this->AddRoleInput("feature image", this->GetCaseSuffix(caseNumber), image);
}

void
SegmentationModelTrainer::SetBoundaryImage(unsigned int caseNumber, const DataObject * image)
{
  this->SetRoleInput("boundary image", this->GetCaseSuffix(caseNumber), image);
}

void
SegmentationModelTrainer::SetAffinityImage(unsigned int caseNumber, const DataObject * image)
{
  this->SetRoleInput("affinity image", this->GetCaseSuffix(caseNumber), image);
}

void
SegmentationModelTrainer::SetProbabilityImage(unsigned int caseNumber, const DataObject * image)
{
  this->SetRoleInput("probability image", this->GetCaseSuffix(caseNumber), image);
}

void
SegmentationModelTrainer::SetClassName(unsigned int label, const std::string & name)
{
  if (std::exchange(m_ClassNames[label], name) != name)
  {
    this->Modified();
  }
}

void
SegmentationModelTrainer::SetSuperpixelImage(unsigned int caseNumber, const DataObject * image)
{
  this->SetRoleInput("superpixel image", this->GetCaseSuffix(caseNumber), image);
}

void
SegmentationModelTrainer::SetHierarchy(unsigned int caseNumber, const DataObject * tree)
{
  if (tree != nullptr && !IsTree(tree))
  {
    segtree::ThrowError("a hierarchy must be a SegmentationTree; ContourMapToTreeFilter makes one from a contour map");
  }
  this->SetRoleInput("hierarchy", this->GetCaseSuffix(caseNumber), tree);
}

void
SegmentationModelTrainer::UseForValidation(unsigned int caseNumber)
{
  this->GetCaseSuffix(caseNumber);
  if (m_ValidationCases.insert(caseNumber).second)
  {
    this->Modified();
  }
}

void
SegmentationModelTrainer::AddContextCase(const DataObject * image, const DataObject * classes)
{
  if (image == nullptr || classes == nullptr)
  {
    segtree::ThrowError("AddContextCase: `image` and `classes` must not be null");
  }
  this->AddRoleInput("context image", "", image);
  this->AddRoleInput("context classes", "", classes);
}

void
SegmentationModelTrainer::GenerateData()
{
  using segtree::PixelMeaning;
  segtree::ClassCatalog catalog;
  catalog.Add(m_ClassNames);
  for (size_t number = 0; number < this->GetNumberOfCases(); ++number)
  {
    this->AddClassNames("truth", this->GetCaseSuffix(number), catalog);
  }
  segtree::SegmentNames classNames = catalog.GetNames();
  classNames.insert(m_ClassNames.begin(), m_ClassNames.end());

  const auto load = [&](size_t caseNumber) {
    const std::string suffix = this->GetCaseSuffix(caseNumber);
    // Not one nested initialiser: if an element of that throws, GCC destroys the others twice.
    segtree::LabeledCase labeled;
    labeled.inputs.image = this->GetRoleView("input", suffix, PixelMeaning::Intensities);
    labeled.inputs.featureMaps = this->GetRoleViews("feature image", suffix, PixelMeaning::Intensities);
    labeled.inputs.mask = this->GetRoleView("mask", suffix, PixelMeaning::Labels);
    labeled.inputs.boundaries = this->GetRoleView("boundary image", suffix, PixelMeaning::FaceValues);
    labeled.inputs.affinities = this->GetRoleView("affinity image", suffix, PixelMeaning::FaceValues);
    labeled.inputs.probabilities = this->GetRoleView("probability image", suffix, PixelMeaning::Intensities);
    labeled.inputs.superpixels = this->GetRoleView("superpixel image", suffix, PixelMeaning::Partition);
    labeled.inputs.affinityConvention = m_AffinityConvention;
    labeled.truths = this->GetRoleViews("truth", suffix, PixelMeaning::Labels, &catalog);
    if (const segtree::Tree * const tree = this->GetRoleTree("hierarchy", suffix))
    {
      labeled.inputs.hierarchy = std::make_shared<segtree::Tree>(*tree);
    }
    return labeled;
  };
  const auto selectCases = [&](bool isValidation) {
    std::vector<size_t> numbers(this->GetNumberOfCases());
    std::ranges::iota(numbers, 0);
    std::erase_if(numbers, [&](size_t number) { return m_ValidationCases.contains(number) != isValidation; });
    return segtree::CaseSource{ numbers.size(),
                                [=](size_t index) { return load(numbers[index]); },
                                this->GetOptionalIgnoreLabel() };
  };
  m_Status.clear();
  const segtree::Execution execution =
    segtree::Execution(*this).WithStatusCallback([this](const std::string & status) { m_Status = status; });
  const segtree::Model &   initialModel = this->GetInitialModel()->GetContent();
  segtree::TrainingOptions options;
  options.anyChannels = m_AnyChannels;
  options.window = segtree::Window::MakeIfSet(m_Window[0], m_Window[1]);
  options.validation = selectCases(true);
  options.classes = m_LearnClasses;
  options.classNames = classNames;
  options.truthType = segtree::SelectTruthType(m_TruthType, m_LearnClasses);
  options.stepCount = m_NumberOfSteps;
  options.fineTunes = m_FineTune;
  options.checkpoint = m_CheckpointFileName;
  options.resumes = m_Resume;
  if (const auto images = this->GetRoleViews("context image", "", PixelMeaning::Intensities); !images.empty())
  {
    const auto loadContext = [&images,
                              classes = this->GetRoleViews("context classes", "", PixelMeaning::Labels)](size_t index) {
      segtree::LabeledCase labeled;
      labeled.inputs.image = images[index];
      labeled.truths = { classes[index] };
      return labeled;
    };
    options.context = segtree::TrainContext({ images.size(), loadContext, std::nullopt },
                                            initialModel.recipes.front().normalization,
                                            execution.WithoutProgress());
  }
  this->GetOutput()->SetContent(
    std::make_shared<segtree::Model>(segtree::TrainModel(selectCases(false), initialModel, options, execution)));
}

void
SegmentationModelTrainer::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "AnyChannels: " << m_AnyChannels << '\n';
  os << indent << "LearnClasses: " << m_LearnClasses << '\n';
  os << indent << "TruthType: " << m_TruthType << '\n';
  os << indent << "NumberOfSteps: " << (m_NumberOfSteps ? std::to_string(*m_NumberOfSteps) : "none") << '\n';
  os << indent << "FineTune: " << m_FineTune << '\n';
  os << indent << "CheckpointFileName: " << m_CheckpointFileName << '\n';
  os << indent << "Resume: " << m_Resume << '\n';
  os << indent << "AffinityConvention: " << m_AffinityConvention << '\n';
  os << indent << "Window: " << m_Window << '\n';
}
} // namespace itk

// SPDX-License-Identifier: Apache-2.0
#include "segtreeCrossValidation.h"

#include "segtreeDataSet.h"
#include "segtreeFormat.h"
#include "segtreeParameterNames.h"
#include "segtreeReport.h"

namespace itk::segtree
{
namespace
{
/** The fraction of the progress that training takes. */
constexpr double FoldTrainingProgress = 0.95;

std::string
GetFoldsName()
{
  return SelectByInterface("--folds", "NumberOfFolds", "folds");
}

/** Returns the cases in the order of TrainOnDataSets, and completes `training.ignore`. */
std::vector<CasePaths>
ListFoldCases(DataSetTrainingSettings & training, unsigned int foldCount, const Execution & execution)
{
  std::vector<CasePaths> cases;
  for (const Path & split : training.splits)
  {
    const DataSet dataSet(split, { false, training.hierarchies }, execution.WithoutProgress());
    cases.append_range(dataSet.cases);
    training.ignore = training.ignore ? training.ignore : dataSet.ignore;
  }
  if (foldCount < 2 || foldCount > cases.size())
  {
    ThrowError(
      "{} is {}; expected at least 2 and at most the number of cases, {}", GetFoldsName(), foldCount, cases.size());
  }
  return cases;
}

/** Consecutive cases are often related, such as the frames of one patient, so blocks leak less than interleaving. */
std::vector<HeldOutModel>
TrainFolds(DataSetTrainingSettings training,
           const Model &           initialModel,
           size_t                  caseCount,
           unsigned int            foldCount,
           const Execution &       execution)
{
  training.training.checkpoint.clear();
  training.training.resumes = false;
  std::vector<HeldOutModel> models;
  for (unsigned int fold = 1; fold <= foldCount; ++fold)
  {
    const size_t end = caseCount * fold / foldCount;
    training.excludedCases.resize(end - models.size());
    std::ranges::iota(training.excludedCases, models.size());
    const Execution step = execution.WithProgressStep(fold - 1, foldCount);
    models.resize(end, { fold, std::make_shared<Model>(TrainOnDataSets(training, initialModel, step)) });
  }
  return models;
}
} // namespace

Scores
CrossValidate(const BenchmarkSettings & settings,
              DataSetTrainingSettings   training,
              const Model &             initialModel,
              unsigned int              foldCount,
              const Execution &         execution)
{
  VerifyBenchmarkSettings(settings);
  if (!settings.results.empty())
  {
    ThrowError("{} excludes {}", GetFoldsName(), SelectByInterface("--results", "ResultsDirectory", "results"));
  }
  training.splits = { settings.split };
  training.hierarchies = settings.hierarchies;
  training.ignore = settings.ignore;
  training.affinityConvention = settings.affinityConvention;
  training.readOptions = settings.readOptions;
  if (!training.training.truthType && (settings.classes || settings.objects))
  {
    training.training.truthType = settings.classes ? TruthType::Classes : TruthType::Objects;
    training.training.classes = settings.classes;
  }
  std::vector<CasePaths> cases = ListFoldCases(training, foldCount, execution);
  if (!settings.report.empty())
  {
    PrepareReportDirectory(settings.report);
  }

  BenchmarkSettings scoring = settings;
  scoring.ignore = training.ignore;
  scoring.modelName = Format("{}-fold cross-validation", foldCount);
  std::vector<HeldOutModel> models =
    TrainFolds(training, initialModel, cases.size(), foldCount, execution.WithProgressRange(0, FoldTrainingProgress));
  return BenchmarkCases(
    scoring, std::move(cases), std::move(models), execution.WithProgressRange(FoldTrainingProgress, 1));
}

Scores
CrossValidate(const DataSetTrainingSettings & training,
              const Model &                   initialModel,
              unsigned int                    foldCount,
              const Execution &               execution)
{
  DataSetTrainingSettings   completeTraining = training;
  std::vector<CasePaths>    cases = ListFoldCases(completeTraining, foldCount, execution);
  std::vector<HeldOutModel> models = TrainFolds(
    completeTraining, initialModel, cases.size(), foldCount, execution.WithProgressRange(0, FoldTrainingProgress));

  BenchmarkSettings scoring;
  scoring.ignore = completeTraining.ignore;
  scoring.affinityConvention = training.affinityConvention;
  scoring.readOptions = training.readOptions;
  scoring.scoring.boundaries = false;
  scoring.objects = std::ranges::all_of(models, [](const HeldOutModel & entry) {
    const auto & network = entry.model->recipes.front().pixelNetwork;
    return network && network->minimumObjectSize;
  });
  scoring.classes = !scoring.objects && std::ranges::all_of(models, [](const HeldOutModel & entry) {
    return !entry.model->GetClassNames().empty();
  });
  return BenchmarkCases(
    scoring, std::move(cases), std::move(models), execution.WithProgressRange(FoldTrainingProgress, 1));
}
} // namespace itk::segtree

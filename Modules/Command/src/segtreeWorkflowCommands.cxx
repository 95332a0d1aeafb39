// SPDX-License-Identifier: Apache-2.0
// The subcommands that only call a workflow of the library and print its result.

#include "segtreeCommands.h"
#include "segtreeCrossValidation.h"
#include "segtreeInspection.h"
#include "segtreeOnnxExport.h"
#include "segtreeTruthStatistics.h"

namespace itk::segtree
{
namespace
{
void
PrintScores(Console & console, const Scores & scores, bool json)
{
  json ? console.Print(ToJson(scores) + '\n') : console.Print(MakeScoreTables(scores));
}
} // namespace

void
TrainCommand::Run(Console & console) const
{
  const auto              initialModel = model.LoadForTraining();
  DataSetTrainingSettings completeSettings = settings;
  TrainingOptions &       training = completeSettings.training;
  training.truthType = SelectTruthType(truthType, training.classes);
  training.checkpoint = Path(settings.output) += ".checkpoint";
  RequireSeparateFiles({ model.name, model.network }, { settings.output, settings.onnxOutput, training.checkpoint });
  if (foldCount > 0)
  {
    const Execution execution = console.StartActivity("cross-validating");
    PrintScores(console, CrossValidate(completeSettings, *initialModel, foldCount, execution), false);
  }
  const Model trained = TrainOnDataSets(completeSettings, *initialModel, console.StartActivity("training"));
  WriteModel(trained, settings.output);
  std::filesystem::remove(training.checkpoint);
  if (!settings.onnxOutput.empty())
  {
    WriteOnnxNetwork(trained, settings.onnxOutput);
  }
}

void
ExportNetworkCommand::Run(Console & /*console*/) const
{
  RequireSeparateFiles({ model }, { output });
  WriteOnnxNetwork(*LoadModel(model), output);
}

void
EvaluateCommand::Run(Console & console) const
{
  PrintScores(console, EvaluateFiles(settings, console.StartActivity("scoring")), json);
}

void
BenchmarkCommand::Run(Console & console) const
{
  if (foldCount > 0)
  {
    const Execution execution = console.StartActivity("cross-validating");
    PrintScores(console, CrossValidate(settings, training, *model.LoadForTraining(), foldCount, execution), json);
  }
  else
  {
    BenchmarkSettings completeSettings = settings;
    completeSettings.model = model.Load();
    completeSettings.modelName = model.name;
    PrintScores(console, BenchmarkDataSet(completeSettings, console.StartActivity("scoring")), json);
  }
  if (!settings.report.empty())
  {
    console.Warn("wrote " + (settings.report / "index.html").string());
  }
}

void
InspectCommand::Run(Console & console) const
{
  const std::string description = InspectFile(path, readOptions);
  console.Print(json ? description + '\n' : FormatInspection(description));
}
} // namespace itk::segtree

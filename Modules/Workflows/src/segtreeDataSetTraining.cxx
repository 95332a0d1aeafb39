// SPDX-License-Identifier: Apache-2.0
#include "segtreeDataSetTraining.h"

#include "segtreeDataSet.h"
#include "segtreeOutputs.h"

#include <atomic>
#include <set>
#include <span>

namespace itk::segtree
{
namespace
{
/** Training loads each case several times. Only the first load emits warnings. */
CaseSource
MakeCaseSource(std::span<const CaseFiles> cases,
               std::optional<int64_t>     ignore,
               const std::string &        affinityConvention,
               const Execution &          execution)
{
  const auto isLoaded = std::make_shared<std::vector<std::atomic_flag>>(cases.size());
  const auto load = [=, nested = execution.ForNestedTask()](size_t index) {
    LabeledCase labeled = cases[index].Read((*isLoaded)[index].test_and_set() ? Execution() : nested);
    labeled.inputs.affinityConvention = affinityConvention;
    return labeled;
  };
  return { cases.size(), load, ignore };
}

/** Returns whether the pixel network that predicts a foreground or classes is trained in any case. */
bool
TrainsPixelNetwork(const DataSetTrainingSettings & settings, const Model & initialModel)
{
  return !settings.training.anyChannels && settings.hierarchies.empty() && !initialModel.boundaryNetwork &&
         initialModel.recipes.front().detector->UsesPixelNetwork();
}
} // namespace

Model
TrainOnDataSets(const DataSetTrainingSettings & settings, const Model & initialModel, const Execution & execution)
{
  std::vector<CasePaths>             paths;
  std::vector<Path>                  inputs;
  std::optional<int64_t>             ignore = settings.ignore;
  std::set<std::optional<TruthType>> layoutTruthTypes;
  const auto                         addSplits = [&](const std::vector<Path> & splits) {
    for (const Path & split : splits)
    {
      const DataSet dataSet(split, { false, settings.hierarchies }, execution);
      paths.append_range(dataSet.cases);
      inputs.append_range(dataSet.metadataFiles);
      ignore = ignore ? ignore : dataSet.ignore;
      layoutTruthTypes.insert(dataSet.truthType);
    }
  };
  addSplits(settings.splits);
  size_t trainingCount = paths.size();
  addSplits(settings.validationSplits);

  ClassCatalog           catalog;
  std::vector<CaseFiles> cases = OpenCases(paths, settings.readOptions, catalog, execution.WithProgressRange(0, 0.02));
  std::vector<CaseFiles> contextCases;
  if (!settings.surfaces.empty())
  {
    ClassCatalog surfaceCatalog;
    contextCases = OpenCases(DataSet(settings.surfaces, { false, {}, "surfaces" }, execution).cases,
                             {},
                             surfaceCatalog,
                             execution.WithoutProgress());
  }
  const auto addInputs = [&inputs](const CaseFiles & files) { inputs.append_range(files.ListFiles()); };
  std::ranges::for_each(cases, addInputs);
  std::ranges::for_each(contextCases, addInputs);
  const std::vector<Path> outputs{ settings.output, settings.onnxOutput, settings.training.checkpoint };
  RequireSeparateFiles(inputs, outputs);
  RequireWritable(outputs);
  for (const size_t index : std::set<size_t, std::greater<>>(std::from_range, settings.excludedCases))
  {
    cases.erase(cases.begin() + static_cast<ptrdiff_t>(index));
    --trainingCount;
  }

  TrainingOptions options = settings.training;
  if (!options.truthType && layoutTruthTypes.size() == 1 && TrainsPixelNetwork(settings, initialModel))
  {
    options.truthType = *layoutTruthTypes.begin();
  }
  options.classNames = catalog.GetNames();
  options.validation =
    MakeCaseSource(std::span(cases).subspan(trainingCount), ignore, settings.affinityConvention, execution);
  if (!contextCases.empty())
  {
    options.context = TrainContext(MakeCaseSource(contextCases, std::nullopt, {}, execution),
                                   initialModel.recipes.front().normalization,
                                   execution.WithoutProgress());
  }
  return TrainModel(
    MakeCaseSource(std::span(cases).first(trainingCount), ignore, settings.affinityConvention, execution),
    initialModel,
    options,
    execution.WithProgressRange(0.02, 1));
}
} // namespace itk::segtree

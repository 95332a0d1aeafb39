// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeCommands_h
#define segtreeCommands_h

#include "segtreeConsole.h"
#include "segtreeCut.h"
#include "segtreeCutOutputs.h"
#include "segtreeDataSetBenchmark.h"
#include "segtreeDataSetTraining.h"

/** The options of each subcommand, which docs/command.md describes, and the function that runs it. */
namespace itk::segtree
{
/** The options that select a model and a user-supplied network. */
struct ModelOptions
{
  std::string    name;
  Path           network;
  NetworkOptions networkOptions;

  /** Returns null if both `name` and `network` are empty. */
  std::shared_ptr<const Model>
  Load() const
  {
    const bool isNamed = !name.empty() || !network.empty();
    return ApplyNetworkOptions(isNamed ? LoadModel(name.empty() ? GenericModelName : name, network) : nullptr,
                               networkOptions);
  }

  /** Returns the initial model of training, which is the untrained one if `name` is empty. */
  std::shared_ptr<const Model>
  LoadForTraining() const
  {
    return name.empty() ? ApplyNetworkOptions(MakeUntrainedModel(network), networkOptions) : Load();
  }
};

struct SegmentCommand
{
  std::vector<Path> images;
  /** Each path is a file, or a directory with one file per image. `inputs.image` is unused. */
  CasePaths             inputs;
  ReadOptions           readOptions;
  std::string           affinityConvention;
  CutOutputs            outputs;
  ModelOptions          model;
  Cut                   cut;
  Path                  tree;
  Path                  preview;
  std::optional<Window> window;
  std::string           extension;
  bool                  skipExisting{ false };

  void
  Run(Console & console) const;
};

struct CutCommand
{
  Path        tree;
  ReadOptions readOptions;
  CutOutputs  outputs;
  Cut         cut;

  void
  Run(Console & console) const;
};

struct ExportCommand
{
  /** argv[0]. */
  std::string program;
  Path        tree;
  Path        output;
  Path        rendering;
  Cut         cut;
  bool        classes{ false };

  void
  Run(Console & console) const;
};

struct SampleCommand
{
  Path         tree;
  Path         output;
  unsigned int count{ 16 };
  uint64_t     seed{};
  std::string  extension;
  Path         uncertainty;
  Path         mostProbable;
  LabelOptions labelOptions;
  Path         probabilities;
  Path         table;

  void
  Run(Console & console) const;
};

struct MakeTruthsCommand
{
  std::vector<Path> classes;
  Path              table;
  Path              output;
  ReadOptions       readOptions;

  void
  Run(Console & console) const;
};

struct TrainCommand
{
  DataSetTrainingSettings settings;
  /** The initial model. */
  ModelOptions model;
  std::string  truthType;
  /** 0 without cross-validation. */
  unsigned int foldCount{};

  void
  Run(Console & console) const;
};

struct ExportNetworkCommand
{
  std::string model;
  Path        output;

  void
  Run(Console & console) const;
};

struct EvaluateCommand
{
  EvaluationSettings settings;
  bool               json{ false };

  void
  Run(Console & console) const;
};

struct BenchmarkCommand
{
  BenchmarkSettings settings;
  ModelOptions      model;
  /** 0 without cross-validation. */
  unsigned int foldCount{};
  /** For the models of the folds. */
  DataSetTrainingSettings training;
  bool                    json{ false };

  void
  Run(Console & console) const;
};

struct InspectCommand
{
  Path        path;
  ReadOptions readOptions;
  bool        json{ false };

  void
  Run(Console & console) const;
};
} // namespace itk::segtree

#endif

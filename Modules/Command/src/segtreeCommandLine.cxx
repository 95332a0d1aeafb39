// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommandLine.h"

#include "segtreeFormat.h"
#include "segtreeOptionGroups.h"

namespace itk::segtree
{
namespace
{
constexpr const char * ModelHelp = "Embedded model or model file [photo for a 2D colour image, else generic]";
constexpr const char * HierarchiesHelp =
  "Precomputed trees or contour maps, to which the model adds marginals: a directory, or its name in each split";
constexpr const char * SplitHelp =
  "Directory with images/ and truth/, or in the nnU-Net, BraTS, Cellpose or StarDist layout";

void
AddOptions(CLI::App & app, SegmentCommand & command)
{
  CasePaths & inputs = command.inputs;
  AddOption(app,
            "images",
            "IMAGE...",
            command.images,
            "2D or 3D images, or directories of DICOM files or slices. With several, each output is a directory")
    ->required();
  AddCutOutputOptions(app, command.outputs, command.cut);
  AddOption(app, "--extension", "EXT", command.extension, "Format of labels in a directory [that of the image]")
    ->transform([](const std::string & text) { return text.substr(text.starts_with('.') ? 1 : 0); });
  app.add_flag("--skip-existing", command.skipExisting, "Skip each image whose outputs all exist");
  AddOption(app, "--model", "NAME|FILE", command.model.name, ModelHelp);
  AddNetworkOptions(app, command.model, command.affinityConvention);
  AddOption(app, "--tree", "TREE.h5", command.tree, "Write the tree, for cut, sample and export");
  AddOption(app, "--preview", "FILE.png", command.preview, "Write an overlay of the regions on the image");
  AddOption(app, "--mask", "FILE", inputs.mask, "Segment only where this mask is nonzero");
  AddOption(app, "--boundaries", "FILE", inputs.boundaries, "Precomputed boundary map, high on boundaries");
  AddOption(app, "--affinities", "FILE", inputs.affinities, "Precomputed z, y and x affinities, high within regions")
    ->excludes("--boundaries");
  AddOption(
    app, "--probabilities", "FILE", inputs.probabilities, "Precomputed probabilities, with class k in channel k");
  AddOption(app, "--superpixels", "FILE", inputs.superpixels, "Precomputed superpixels");
  AddOption(app, "--seeds", "FILE", inputs.seeds, "Label image whose nonzero labels are never merged");
  AddOption(app, "--channel", "FILE", inputs.channels, "Additional channel or feature map; repeatable")
    ->allow_extra_args(false);
  AddWindowOption(app, command.window);
  AddSpacingOption(app, command.readOptions);
  AddAlignmentOptions(app, command.readOptions);
  AddSegmentOptions(app, command.readOptions);
  AddOption(app, "--hierarchy", "FILE", inputs.hierarchy, "Precomputed tree or contour map; --model adds marginals")
    ->excludes("--superpixels", "--seeds");
}

void
AddOptions(CLI::App & app, CutCommand & command)
{
  AddOption(app, "tree", "TREE.h5", command.tree, "Tree file or contour map")->required();
  AddCutOutputOptions(app, command.outputs, command.cut);
  AddOption(app, "--image", "FILE", command.outputs.source, "Source image, for mean intensities and DICOM SEG output");
  AddAlignmentOptions(app, command.readOptions);
}

void
AddOptions(CLI::App & app, ExportCommand & command)
{
  AddOption(app, "tree", "TREE.h5", command.tree, "Tree file")->required();
  AddOption(app, "-o,--output", "DIRECTORY", command.output, "Directory for surfaces.vtp, graph.vtp and tree.vtp")
    ->required();
  AddCutOptions(app, command.cut);
  app.add_flag("--classes", command.classes, "Export the surfaces of classes instead of regions");
  AddOption(app, "--picture", "FILE.png", command.rendering, "Write a rendering of the surfaces");
}

void
AddOptions(CLI::App & app, SampleCommand & command)
{
  AddOption(app, "tree", "TREE.h5", command.tree, "Tree file")->required();
  AddOption(app, "-o,--output", "DIRECTORY", command.output, "Directory for the label images")->required();
  AddOption(app, "--count", "N", command.count, "Number of samples [16]")->check(CLI::Range(0U, 100000U));
  AddOption(app, "--seed", "S", command.seed, "Seed of the random generator [0]");
  AddOption(app, "--extension", "EXT", command.extension, "Format of the samples [png, tif or nii.gz, by geometry]");
  AddOption(app, "--uncertainty", "FILE", command.uncertainty, "Write the boundary probability map");
  AddOption(app, "--most-probable", "FILE", command.mostProbable, "Write the most probable segmentation");
  app.add_flag("--classes",
               command.labelOptions.classes,
               "Sample class masks and print their sizes. --uncertainty is then the foreground probability");
  AddObjectOptions(app, command.labelOptions);
  AddOption(app,
            "--write-probabilities",
            "FILE",
            command.probabilities,
            "Write each class's probability map, with its label appended to this name");
  AddOption(app, "--table", "FILE.csv", command.table, "Write the class sizes, or the object count of each sample");
}

void
AddOptions(CLI::App & app, MakeTruthsCommand & command)
{
  AddOption(app, "classes", "CLASSES...", command.classes, "Label images of classes")->required();
  AddOption(app, "--table", "TABLE.json", command.table, "For each truth, the groups of classes to merge")->required();
  AddOption(app, "-o,--output", "DIRECTORY", command.output, "Directory for the truths, in a subdirectory per image")
    ->required();
  AddAxesOption(app, command.readOptions);
  AddSegmentOptions(app, command.readOptions);
}

CLI::Option *
AddStepsOption(CLI::App & app, TrainingOptions & options)
{
  return AddOption(app, "--steps", "N", options.stepCount, "Optimiser steps of the U-Net [depends on the data]")
    ->check(MakePositiveRange());
}

CLI::Option *
AddFoldsOption(CLI::App & app, unsigned int & foldCount, const char * help)
{
  return AddOption(app, "--folds", "K", foldCount, help)->check(MakePositiveRange());
}

void
AddOptions(CLI::App & app, TrainCommand & command)
{
  DataSetTrainingSettings & settings = command.settings;
  AddOption(app, "splits", "SPLIT...", settings.splits, SplitHelp)->required();
  AddOption(app, "-o,--output", "MODEL.json", settings.output, "Output model file")->required();
  AddOption(app, "--onnx", "FILE.onnx", settings.onnxOutput, "Also write the trained U-Net as an ONNX file");
  AddOption(app, "--from", "NAME|FILE", command.model.name, "Model whose recipe is trained [U-Net and cascade]");
  const auto setFineTunedModel = [&command](const std::string & name) {
    command.model.name = name;
    command.settings.training.fineTunes = true;
  };
  app.add_option_function<std::string>("--fine-tune", setFineTunedModel, "Continue from the weights of this model")
    ->option_text("MODEL")
    ->excludes("--from");
  AddOption(
    app, "--truth-type", "TYPE", command.truthType, "Meaning of the labels: partition, objects or classes [inferred]");
  AddStepsOption(app, settings.training);
  app.add_flag("--resume", settings.training.resumes, "Continue an interrupted run from MODEL.json.checkpoint");
  AddFoldsOption(app, command.foldCount, "Print the scores of K-fold cross-validation before training on all cases");
  AddWindowOption(app, settings.training.window);
  AddSpacingOption(app, settings.readOptions);
  AddTruthOptions(app, settings.readOptions, settings.ignore);
  AddNetworkOptions(app, command.model, settings.affinityConvention);
  AddOption(app, "--hierarchies", "DIRECTORY", settings.hierarchies, HierarchiesHelp);
  AddOption(app,
            "--validation",
            "SPLIT",
            settings.validationSplits,
            "Select the best level and the swap count on this split; repeatable")
    ->allow_extra_args(false);
  AddOption(app, "--surfaces", "SPLIT", settings.surfaces, "Train geometric context on its images/ and surfaces/");
  app.add_flag("--classes", settings.training.classes, "Learn the truth labels as classes, such as organs");
  app.add_flag(
    "--any-channels", settings.training.anyChannels, "Omit per-channel features, to accept any channel count");
}

void
AddOptions(CLI::App & app, ExportNetworkCommand & command)
{
  AddOption(app, "model", "MODEL.json", command.model, "Trained model")->required();
  AddOption(app, "-o,--output", "FILE.onnx", command.output, "Output network file")->required();
}

void
AddScoringOptions(CLI::App & app, ScoringSettings & settings, bool & json)
{
  AddOption(app,
            "--tolerance",
            "DISTANCE",
            settings.scoring.tolerance,
            "Distance of boundary matching and of surface Dice, in physical units");
  const auto skipBoundaries = [&settings] { settings.scoring.boundaries = false; };
  app.add_flag_callback("--skip-boundaries", skipBoundaries, "Compute only region measures, which is much faster")
    ->excludes("--tolerance");
  app.add_flag(
    "--classes", settings.classes, "Score the labels as classes: Dice, surface Dice, Hausdorff distance and volume");
  app
    .add_flag(
      "--objects", settings.objects, "Score the labels as objects on the background 0: F1, AP and panoptic quality")
    ->excludes("--classes");
  app.add_flag("--json", json, "Print JSON instead of tables");
  AddTruthOptions(app, settings.readOptions, settings.ignore);
}

void
AddOptions(CLI::App & app, EvaluateCommand & command)
{
  EvaluationSettings & settings = command.settings;
  AddOption(app, "labels", "LABELS...", settings.labels, "Label images of one case, or a directory with one per case")
    ->required();
  AddOption(app,
            "--truth",
            "TRUTH...",
            settings.truths,
            "A label image per annotator or class, a directory of them, or a directory with the truth of each case")
    ->required();
  AddOption(app, "--mask", "FILE", settings.mask, "Compare only where this mask is nonzero");
  app.add_flag("--samples", settings.asSamples, "Also score the label images jointly, as a set of samples");
  AddScoringOptions(app, settings, command.json);
}

void
AddOptions(CLI::App & app, BenchmarkCommand & command)
{
  BenchmarkSettings & settings = command.settings;
  AddOption(app, "split", "SPLIT", settings.split, SplitHelp)->required();
  AddOption(app, "--model", "NAME|FILE", command.model.name, ModelHelp);
  AddNetworkOptions(app, command.model, settings.affinityConvention);
  AddSpacingOption(app, settings.readOptions);
  AddOption(app, "--hierarchies", "DIRECTORY", settings.hierarchies, HierarchiesHelp)->needs("--model");
  AddOption(app, "--samples", "N", settings.scoring.samples, "Also score the marginals, and N samples of each tree")
    ->check(CLI::Range(1U, 1000U));
  AddOption(app, "--results", "DIRECTORY", settings.results, "Score stored trees, contour maps or label images")
    ->excludes("--model", "--network");
  AddOption(app, "--regions", "K", settings.scoring.regions, "Also score the cut at K regions; repeatable")
    ->allow_extra_args(false)
    ->check(MakePositiveRange());
  AddScoringOptions(app, settings, command.json);
  AddMinimumSizeOption(app, settings.minimumObjectSize);
  AddFoldsOption(
    app, command.foldCount, "Cross-validate: train the recipe of --model [U-Net and cascade] without each of K folds")
    ->excludes("--results");
  AddStepsOption(app, command.training.training)->needs("--folds");
  AddOption(app, "--report", "DIRECTORY", settings.report, "Write an HTML report, and a CSV file with a row per case");
}

void
AddOptions(CLI::App & app, InspectCommand & command)
{
  AddOption(app, "path", "IMAGE|TREE|MODEL", command.path, "Image, tree file, model file or embedded model")
    ->required();
  app.add_flag("--json", command.json, "Print JSON instead of text");
  AddAxesOption(app, command.readOptions);
  AddSpacingOption(app, command.readOptions);
}

/** An empty path denotes an absent file, so an empty required argument would otherwise fail late. */
void
RejectEmptyPaths(CLI::App & app)
{
  for (CLI::Option * const option : app.get_options())
  {
    if (option->get_required())
    {
      option->check([](const std::string & name) { return std::string(name.empty() ? "the name is empty" : ""); });
    }
  }
}

template <typename TCommand>
void
AddCommand(CLI::App & parent, const char * name, const char * description, const TCommand & defaults = {})
{
  struct Options
  {
    TCommand     command;
    unsigned int threadCount{};
    bool         quiet{};
  };
  const auto options = std::make_shared<Options>(Options{ defaults });
  CLI::App & app = *parent.add_subcommand(name, description);
  AddOptions(app, options->command);
  RejectEmptyPaths(app);
  AddOption(app, "--threads", "N", options->threadCount, "Number of threads [all]")->check(MakePositiveRange());
  app.add_flag("-q,--quiet", options->quiet, "Print no progress and no warnings");
  app.callback([options] {
    Console console(options->threadCount, options->quiet);
    options->command.Run(console);
  });
}
} // namespace

int
RunCommandLine(int argc, const char * const * argv)
{
  CLI::App app("Turns an image or volume into a hierarchy of regions.", "segtree");
  app.set_version_flag("--version", SEGTREE_VERSION);
  app.require_subcommand(0, 1);
  app.failure_message([](const CLI::App *, const CLI::Error & error) {
    return Format("segtree: error: {} (see --help)\n", error.what());
  });
  AddCommand<SegmentCommand>(app, "segment", "Segment images");
  AddCommand<CutCommand>(app, "cut", "Cut a stored tree at another scale");
  AddCommand<SampleCommand>(app, "sample", "Sample segmentations from a stored tree");
  ExportCommand exporter;
  exporter.program = argv[0];
  AddCommand(app, "export", "Write a stored tree's surfaces, graph and merges for ParaView", exporter);
  AddCommand<TrainCommand>(app, "train", "Train a model on labelled images");
  AddCommand<ExportNetworkCommand>(app, "export-network", "Write a trained model's U-Net as an ONNX file");
  AddCommand<EvaluateCommand>(app, "evaluate", "Score label images against the ground truth");
  AddCommand<BenchmarkCommand>(app, "benchmark", "Score a model, or stored results, on a data set");
  AddCommand<InspectCommand>(app, "inspect", "Print the metadata of an image, a tree or a model");
  AddCommand<MakeTruthsCommand>(app, "make-truths", "Generate several truths from each class label image");
  CLI11_PARSE(app, argc, argv);
  if (app.get_subcommands().empty())
  {
    std::cerr << app.help();
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
} // namespace itk::segtree

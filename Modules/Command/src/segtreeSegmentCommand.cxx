// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommands.h"
#include "segtreeDicomSeries.h"
#include "segtreeFormat.h"
#include "segtreeHierarchyFile.h"
#include "segtreeImageDirectory.h"
#include "segtreeImageFormats.h"
#include "segtreeImageWriter.h"
#include "segtreePreview.h"
#include "segtreeTreeFile.h"

namespace itk::segtree
{
namespace fs = std::filesystem;

namespace
{
/** The input and output files of one image. */
struct Job
{
  CaseFiles  files;
  CutOutputs outputs;
  Path       tree;
  Path       preview;

  std::vector<Path>
  ListOutputs() const
  {
    std::vector<Path> paths = outputs.ListPaths();
    paths.insert(paths.end(), { tree, preview });
    std::erase(paths, Path());
    return paths;
  }
};

bool
IsDirectoryPath(const Path & option)
{
  return !option.has_filename() || fs::is_directory(option);
}

/** Resolves the value of an option, a file or a directory, to the file of a case. */
class PathResolver
{
public:
  /** A shell pattern may match a single image, so an output without an extension also selects batch mode. Throws if
   * there are several images and an output is a file. */
  explicit PathResolver(const SegmentCommand & command)
    : m_Command(command)
    , m_HasSeveralImages(command.images.size() > 1)
    , m_IsBatch(m_HasSeveralImages || IsDirectoryPath(command.outputs.labels) ||
                !command.outputs.labels.has_extension())
  {
    for (const Path & option : Job{ {}, command.outputs, command.tree, command.preview }.ListOutputs())
    {
      const bool namesFile = !fs::is_directory(option) &&
                             (fs::exists(option) || FindFormat(option) != nullptr || option.extension() == ".csv");
      if (m_HasSeveralImages && namesFile)
      {
        ThrowError("with several images each output must be a directory, and {} names a file", option.string());
      }
      if (m_HasSeveralImages || IsDirectoryPath(option) || (m_IsBatch && !namesFile))
      {
        m_OutputDirectories.insert(option);
      }
    }
  }

  Path
  FindInput(const Path & option, const CasePaths & paths)
  {
    if (!fs::is_directory(option))
    {
      return option;
    }
    const ImageDirectory & directory = OpenDirectory(option);
    if (directory.Contains(paths.name) || m_HasSeveralImages)
    {
      return directory.Find(paths.name);
    }
    const Geometry image = ImageFile(paths.image, { Role::Image, m_Command.readOptions }).GetGeometry();
    const bool     isOneVolume =
      IsDicomDirectory(option) || AreSlices(directory.ListFiles(), { Role::Channel, {}, &image });
    return isOneVolume ? option : directory.Find(paths.name);
  }

  Path
  FindHierarchy(const Path & option, const std::string & name)
  {
    return fs::is_directory(option) ? OpenDirectory(option).FindHierarchy(name) : option;
  }

  Path
  GetOutput(const Path & option, const std::string & fileName) const
  {
    return m_OutputDirectories.contains(option) ? option / fileName : option;
  }

  void
  MakeOutputDirectories() const
  {
    std::ranges::for_each(m_OutputDirectories, MakeDirectory);
  }

private:
  const ImageDirectory &
  OpenDirectory(const Path & directory)
  {
    return m_InputDirectories.try_emplace(directory, directory).first->second;
  }

  const SegmentCommand &         m_Command;
  bool                           m_HasSeveralImages;
  bool                           m_IsBatch;
  std::map<Path, ImageDirectory> m_InputDirectories;
  std::set<Path>                 m_OutputDirectories;
};

Job
PlanJob(const SegmentCommand & command, const Path & image, PathResolver & resolver, const Execution & execution)
{
  CasePaths paths = command.inputs;
  paths.image = image;
  paths.name = GetCaseName(image);
  for (Path * const path :
       { &paths.mask, &paths.boundaries, &paths.affinities, &paths.probabilities, &paths.superpixels, &paths.seeds })
  {
    *path = resolver.FindInput(*path, paths);
  }
  for (Path & channel : paths.channels)
  {
    channel = resolver.FindInput(channel, paths);
  }
  paths.hierarchy = resolver.FindHierarchy(paths.hierarchy, paths.name);
  Job              job{ { paths, command.readOptions }, command.outputs, {}, {} };
  const Geometry & geometry = job.files.image.GetGeometry();

  const std::string & name = paths.name;
  const std::string   extension = GetLabelExtension(image, job.files.image.GetAxisMapping().geometry);
  CutOutputs &        outputs = job.outputs;
  outputs.source = image;
  outputs.labels =
    resolver.GetOutput(outputs.labels, name + (command.extension.empty() ? extension : '.' + command.extension));
  for (Path * const path : { &outputs.contours, &outputs.probabilities })
  {
    *path = resolver.GetOutput(*path, name + extension);
  }
  for (Path * const path : { &outputs.table, &outputs.idMap, &outputs.merges })
  {
    *path = resolver.GetOutput(*path, name + ".csv");
  }
  job.tree = resolver.GetOutput(command.tree, name + ".h5");
  job.preview = resolver.GetOutput(command.preview, name + ".png");
  outputs.Verify(geometry, command.cut, execution);
  RequirePng(job.preview);
  if (!IsTreeFile(job.tree))
  {
    ThrowError("cannot write {}: a tree is HDF5, and this names an image; use the extension .h5", job.tree.string());
  }
  return job;
}

/** Outputs are committed together, so the class-dependent names of --write-probabilities need no check. */
bool
IsFinished(const Job & job)
{
  return std::ranges::all_of(
    job.ListOutputs(), [&job](const Path & path) { return path == job.outputs.probabilities || fs::exists(path); });
}

/** Returns the name of the default model if one was used, else "". */
std::string
RunJob(const Job &               job,
       const SegmentCommand &    command,
       const Model *             model,
       const std::vector<Path> & inputPaths,
       const Execution &         execution)
{
  RequireWritable(job.ListOutputs());
  Inputs inputs = job.files.Read(execution).inputs;
  inputs.window = command.window;
  inputs.affinityConvention = command.affinityConvention;
  inputs.marginalsRequested = !job.tree.empty() || !job.outputs.merges.empty();
  const LabelOptions & labelOptions = job.outputs.labelOptions;
  inputs.classesRequested = labelOptions.classes || labelOptions.objects || !job.outputs.probabilities.empty();
  const bool        isPrecomputed = model == nullptr && inputs.hierarchy;
  const std::string defaultModelName = model == nullptr && !isPrecomputed ? inputs.GetDefaultModelName() : "";
  const Tree        tree = isPrecomputed ? *inputs.hierarchy
                                         : ImageToTree(inputs,
                                                       model != nullptr ? *model : *LoadModel(defaultModelName),
                                                       execution.WithProgressRange(0, 0.8));

  Outputs         outputs;
  const Partition partition =
    job.outputs.Write(tree, command.cut, inputs.image, inputPaths, outputs, execution.WithProgressRange(0.8, 1));
  if (!job.tree.empty())
  {
    WriteTree(tree, outputs.Add(job.tree), execution);
  }
  if (!job.preview.empty())
  {
    WriteImage(DrawPreview(inputs.image, command.window, tree, partition), outputs.Add(job.preview));
  }
  outputs.Commit();
  const size_t channelCount = inputs.image.color ? 1 : inputs.image.components;
  execution.Warn(Format("{}: {} from {}{}",
                        job.outputs.labels.string(),
                        FormatSummary(tree, partition, labelOptions),
                        FormatCount(tree.GetLeafCount(), "superpixel"),
                        channelCount > 1 ? Format(" of {} channels", channelCount) : ""));
  return defaultModelName;
}
} // namespace

void
SegmentCommand::Run(Console & console) const
{
  cut.Verify();
  readOptions.Verify();
  if (!inputs.hierarchy.empty() && model.name.empty() &&
      !(inputs.boundaries.empty() && inputs.affinities.empty() && inputs.probabilities.empty() &&
        inputs.channels.empty()))
  {
    ThrowError("with --hierarchy, --boundaries, --affinities, --probabilities and --channel require --model");
  }
  const auto      loaded = model.Load();
  const Execution execution = console.StartActivity("segmenting");

  // In a batch, an error aborts only the current image.
  std::vector<Path> failedImages;
  const auto        runGuarded = [&](const Path & image, const std::function<void()> & task) {
    try
    {
      task();
    }
    catch (const std::exception & error)
    {
      if (images.size() == 1)
      {
        throw;
      }
      const auto * const itkError = dynamic_cast<const ExceptionObject *>(&error);
      console.PrintError(itkError != nullptr ? itkError->GetDescription() : error.what());
      failedImages.push_back(image);
    }
  };

  PathResolver      resolver(*this);
  std::vector<Job>  jobs;
  std::vector<Path> inputPaths{ model.name, model.network };
  std::vector<Path> outputPaths;
  for (const Path & image : images)
  {
    inputPaths.push_back(image);
    runGuarded(image, [&] {
      const Job & job = jobs.emplace_back(PlanJob(*this, image, resolver, execution));
      inputPaths.append_range(job.files.ListFiles());
      outputPaths.append_range(job.ListOutputs());
    });
  }
  RequireSeparateFiles(inputPaths, outputPaths);
  if (!jobs.empty())
  {
    resolver.MakeOutputDirectories();
  }
  if (const size_t skippedCount = skipExisting ? std::erase_if(jobs, IsFinished) : 0; skippedCount > 0)
  {
    console.Warn(Format("skipped {} whose outputs exist", FormatCount(skippedCount, "image")));
  }

  std::set<std::string> defaultModelNames;
  for (size_t index = 0; index < jobs.size(); ++index)
  {
    runGuarded(jobs[index].files.image.GetPath(), [&] {
      defaultModelNames.insert(
        RunJob(jobs[index], *this, loaded.get(), inputPaths, execution.WithProgressStep(index, jobs.size())));
    });
  }
  defaultModelNames.erase("");
  for (const std::string & name : defaultModelNames)
  {
    console.Warn("used the model " + name);
  }
  if (!failedImages.empty())
  {
    std::string names;
    std::ranges::for_each(failedImages,
                          [&names](const Path & image) { names += (names.empty() ? "" : ", ") + image.string(); });
    ThrowError(
      "{} of {} images failed, and --skip-existing repeats only those: {}", failedImages.size(), images.size(), names);
  }
}
} // namespace itk::segtree

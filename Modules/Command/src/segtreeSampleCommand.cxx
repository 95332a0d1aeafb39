// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommands.h"
#include "segtreeFormat.h"
#include "segtreeHierarchyFile.h"
#include "segtreeImageFormats.h"
#include "segtreeImageWriter.h"
#include "segtreeObjects.h"
#include "segtreeOutputs.h"

namespace itk::segtree
{
namespace
{
std::string
GetDefaultExtension(const Tree & tree)
{
  const Geometry & geometry = tree.superpixels->geometry;
  const auto &     classes = tree.superpixels->classes.ids;
  if (geometry.HasPlacement() || tree.GetLeafCount() > UINT16_MAX || (!classes.empty() && classes.back() > UINT16_MAX))
  {
    return "nii.gz";
  }
  if (!geometry.located && (geometry.dimension == 3 || !geometry.unit.empty()))
  {
    return "tif";
  }
  return geometry.dimension == 2 ? "png" : "nii.gz";
}

/** The results of the sampler that the options select. */
struct SampleSource
{
  std::function<Partition(uint64_t)> drawSample;
  std::function<Partition()>         computeMostProbable;
  std::function<std::string()>       formatTable;
};

SampleSource
MakeSampleSource(const SampleCommand & command, const Tree & tree, const Execution & execution)
{
  const uint64_t seed = command.seed;
  if (command.labelOptions.classes)
  {
    const auto sampler = std::make_shared<MaskSampler>(tree);
    return { [=](uint64_t number) { return sampler->Draw(seed, number); },
             [&tree] { return ComputeMostProbableClasses(tree); },
             [=] { return sampler->FormatSizeTable(); } };
  }
  if (command.labelOptions.objects)
  {
    const auto sampler = std::make_shared<ObjectSampler>(tree, command.labelOptions.minimumObjectSize, execution);
    return { [=](uint64_t number) { return sampler->Draw(seed, number); },
             [=] { return sampler->ComputeMostProbable(); },
             [=, count = command.count] { return sampler->FormatCountTable(seed, count); } };
  }
  const auto sampler = std::make_shared<Sampler>(tree);
  return { [=](uint64_t number) { return sampler->Draw(seed, number); },
           [=] { return sampler->ComputeMostProbable(); },
           [] { return std::string(); } };
}
} // namespace

void
SampleCommand::Run(Console & console) const
{
  const bool classes = labelOptions.classes;
  if (!classes && !labelOptions.objects && !(table.empty() && probabilities.empty()))
  {
    ThrowError("{} requires --classes or --objects", table.empty() ? "--write-probabilities" : "--table");
  }
  const Execution    execution = console.StartActivity("sampling");
  const Tree         loaded = ReadHierarchy(tree, execution.WithProgressRange(0, 0.1));
  const SampleSource source = MakeSampleSource(*this, loaded, execution);
  const std::string  suffix =
    extension.empty() ? GetDefaultExtension(loaded) : extension.substr(extension.front() == '.' ? 1 : 0);
  RequireDirectoryName(output);
  RequireTableName(table);
  std::vector<Path> images{ uncertainty, mostProbable };
  for (unsigned int index = 0; index < count; ++index)
  {
    images.push_back(output / Format("sample-{:03}.{}", index, suffix));
  }
  std::vector<Path> outputPaths = images;
  outputPaths.push_back(probabilities);
  for (const Path & path : outputPaths)
  {
    if (!path.empty())
    {
      RequireOutputFormat(path, loaded.superpixels->geometry.dimension);
    }
  }
  outputPaths.push_back(table);
  RequireSeparateFiles({ tree }, outputPaths);
  MakeDirectory(output);

  Outputs                         outputs;
  std::vector<const StagedFile *> files(images.size());
  std::ranges::transform(
    images, files.begin(), [&](const Path & path) { return path.empty() ? nullptr : &outputs.Add(path); });
  execution.WithProgressRange(0.1, 1).ForEachNested(files.size(), [&](size_t index, const Execution & nested) {
    if (index >= 2)
    {
      WriteLabels(loaded, source.drawSample(index - 2), classes, *files[index], nested);
    }
    else if (index == 1 && !mostProbable.empty())
    {
      WriteLabels(loaded, source.computeMostProbable(), classes, *files[index], nested);
    }
    else if (index == 0 && !uncertainty.empty())
    {
      classes ? WriteClassProbability(loaded, std::nullopt, *files[index], nested)
              : WriteBoundaryProbability(loaded, *files[index], nested);
    }
  });
  if (!probabilities.empty())
  {
    outputPaths.push_back(tree);
    WriteClassProbabilities(loaded, probabilities, outputPaths, outputs, execution.WithoutProgress());
  }
  const std::string sizes = source.formatTable();
  if (!table.empty())
  {
    outputs.Add(table).Write(sizes);
  }
  outputs.RemoveStaleImages(output, "sample-", { tree });
  outputs.Commit();
  console.Print(sizes);
  console.Warn(Format("{}: {}", output.string(), FormatCount(count, "sample")));
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommands.h"
#include "segtreeFormat.h"
#include "segtreeImageFormats.h"
#include "segtreeImageWriter.h"
#include "segtreeOutputs.h"
#include "segtreeRawValues.h"
#include "segtreeSyntheticTruth.h"

namespace itk::segtree
{
void
MakeTruthsCommand::Run(Console & console) const
{
  RequireReadableFile(table);
  readOptions.Verify();
  const std::vector<ClassGroups> truths = ParseClassTable(ReadFileBytes(table), table.string());
  const auto                     getPath = [&](const ImageFile & file, size_t truth) {
    return output / GetCaseName(file.GetPath()) /
           Format("{}{}", truth + 1, GetLabelExtension(file.GetPath(), file.GetGeometry()));
  };
  std::vector<ImageFile> files;
  std::vector<Path>      inputPaths{ table };
  std::vector<Path>      outputPaths;
  for (const Path & path : classes)
  {
    inputPaths.append_range(files.emplace_back(path, ReadContext{ Role::Labels, readOptions }).GetStored().files);
    for (size_t truth = 0; truth < truths.size(); ++truth)
    {
      outputPaths.push_back(getPath(files.back(), truth));
    }
  }
  RequireSeparateFiles(inputPaths, outputPaths);

  console.StartActivity("making truths").ForEachNested(files.size(), [&](size_t index, const Execution & execution) {
    const ImageView image = files[index].Read(execution);
    const Path      directory = getPath(files[index], 0).parent_path();
    MakeDirectory(directory);
    Outputs outputs;
    for (size_t truth = 0; truth < truths.size(); ++truth)
    {
      Tree regions;
      regions.superpixels = std::make_shared<Superpixels>(MakeSyntheticTruth(image, truths[truth]));
      WriteLabels(
        regions, ComputePartitionAfter(regions, 0), false, outputs.Add(getPath(files[index], truth)), Execution());
    }
    outputs.RemoveStaleImages(directory, "", inputPaths);
    outputs.Commit();
  });
  console.Warn(Format("{}: {} for each of {}",
                      output.string(),
                      FormatCount(truths.size(), "truth"),
                      FormatCount(classes.size(), "case")));
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeCutOutputs.h"

#include "segtreeCutTables.h"
#include "segtreeFormat.h"
#include "segtreeImageFormats.h"
#include "segtreeImageWriter.h"
#include "segtreeObjects.h"

#include <ranges>

namespace itk::segtree
{
void
CutOutputs::Verify(const Geometry & geometry, const Cut & cut, const Execution & execution) const
{
  const ImageFormat & format = RequireOutputFormat(labels, geometry.dimension, labelOptions.classes);
  RequireDicomSource(labels, source);
  RequireLabelsFit(std::min(static_cast<size_t>(cut.GetValueIf(Cut::By::Regions)), geometry.GetPixelCount()),
                   format.maximumLabel,
                   labels.string());
  for (const Path & map : { contours, probabilities })
  {
    if (!map.empty())
    {
      RequireOutputFormat(map, geometry.dimension);
    }
  }
  for (const Path & csv : { table, idMap, merges })
  {
    RequireTableName(csv);
  }
  if (const Geometry identity; !format.isLocated && geometry.located &&
                               (geometry.origin != identity.origin || geometry.direction != identity.direction))
  {
    execution.Warn(
      Format("{} cannot hold the image's origin and direction; for a viewer, write NIfTI or NRRD", labels.string()));
  }
}

Partition
CutOutputs::Write(const Tree &              tree,
                  const Cut &               cut,
                  const ImageView &         image,
                  const std::vector<Path> & inputs,
                  Outputs &                 outputs,
                  const Execution &         execution) const
{
  const size_t mergeCount = CountMergesBelow(tree, cut, execution);
  Partition    partition =
    labelOptions.classes ? ComputeMostProbableClasses(tree) : ComputePartitionAfter(tree, mergeCount);
  if (labelOptions.objects)
  {
    partition = ComputeObjects(tree, partition, labelOptions.minimumObjectSize, execution);
  }
  WriteLabels(tree, partition, labelOptions.classes, outputs.Add(labels), execution.WithProgressRange(0, 0.3), source);
  if (!contours.empty())
  {
    WriteContourMap(tree, outputs.Add(contours), execution.WithProgressRange(0.3, 0.7));
  }
  if (!probabilities.empty())
  {
    std::vector<Path> reservedPaths = ListPaths();
    reservedPaths.append_range(inputs);
    WriteClassProbabilities(tree, probabilities, reservedPaths, outputs, execution.WithProgressRange(0.7, 1));
  }
  if (!table.empty())
  {
    outputs.Add(table).Write(FormatRegionTable(tree, partition, image, execution.WithoutProgress()));
  }
  if (!idMap.empty())
  {
    outputs.Add(idMap).Write(FormatIdTable(tree, partition));
  }
  if (!merges.empty())
  {
    outputs.Add(merges).Write(FormatMergeTable(tree, mergeCount, partition, execution.WithoutProgress()));
  }
  return partition;
}

std::string
FormatSummary(const Tree & tree, const Partition & partition, const LabelOptions & options)
{
  if (!options.classes)
  {
    return FormatCount(partition.regionCount, options.objects ? "object" : "region");
  }
  const auto isPresent = [&partition](int64_t label) { return std::ranges::contains(partition.labels, label); };
  return FormatCount(std::ranges::count_if(GetClasses(tree).ids | std::views::drop(1), isPresent), "structure");
}

void
WriteClassProbabilities(const Tree &              tree,
                        const Path &              path,
                        const std::vector<Path> & reservedPaths,
                        Outputs &                 outputs,
                        const Execution &         execution)
{
  const std::vector<int64_t> & labels = GetClasses(tree).ids;
  const std::string            stem = GetCaseName(path);
  for (size_t index = 1; index < labels.size(); ++index)
  {
    const auto classPath =
      path.parent_path() / Format("{}-{}{}", stem, labels[index], path.filename().string().substr(stem.size()));
    RequireSeparateFiles(reservedPaths, { classPath });
    WriteClassProbability(
      tree, labels[index], outputs.Add(classPath), execution.WithProgressStep(index - 1, labels.size() - 1));
  }
}
} // namespace itk::segtree

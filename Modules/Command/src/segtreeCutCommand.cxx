// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommands.h"
#include "segtreeFormat.h"
#include "segtreeHierarchyFile.h"

namespace itk::segtree
{
void
CutCommand::Run(Console & console) const
{
  readOptions.Verify();
  ImageFile         image(outputs.source, { Role::Image, readOptions });
  std::vector<Path> inputs = image.GetStored().files;
  inputs.append_range(ListHierarchyFiles(tree));
  RequireSeparateFiles(inputs, outputs.ListPaths());
  const Execution execution = console.StartActivity("cutting");
  const Tree      loaded = ReadHierarchy(tree, execution.WithProgressRange(0, 0.3));
  outputs.Verify(loaded.superpixels->geometry, cut, execution);
  image.AlignTo({ tree.string(), loaded.superpixels->geometry, {}, {} });

  Outputs         staged;
  const Partition partition = outputs.Write(loaded,
                                            cut,
                                            outputs.table.empty() ? ImageView() : image.Read(execution),
                                            inputs,
                                            staged,
                                            execution.WithProgressRange(0.3, 1));
  staged.Commit();
  console.Warn(Format("{}: {}", outputs.labels.string(), FormatSummary(loaded, partition, outputs.labelOptions)));
}
} // namespace itk::segtree

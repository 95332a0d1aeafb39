// SPDX-License-Identifier: Apache-2.0
#include "segtreeFuzzing.h"

#include "segtreeClasses.h"
#include "segtreeClickEditor.h"
#include "segtreeContourMap.h"
#include "segtreeCutTables.h"
#include "segtreeRandom.h"
#include "segtreeSampler.h"
#include "segtreeTreeFile.h"

namespace itk::segtree
{
ImageView
MakeNoiseImage(const Geometry & geometry, bool color)
{
  const unsigned int components = color ? 3 : 1;
  const auto         values = std::make_shared<std::vector<uint8_t>>(geometry.GetPixelCount() * components);
  Random             random(1);
  std::generate(values->begin(), values->end(), [&random] { return random.DrawInteger(256); });
  return { values->data(), IOComponentEnum::UCHAR, components, color, geometry, "the image", values };
}

void
ExerciseTree(const Tree & tree)
{
  const Geometry & geometry = tree.superpixels->geometry;
  Buffer<float>    values(GetContourGeometry(geometry).GetPixelCount());
  const size_t     mergeCount = CountMergesBelow(tree, {}, {});
  const Partition  cut = ComputePartitionAfter(tree, mergeCount);
  DrawContourMap(tree, values.data(), {});
  TryCall(
    [&] { MakeLabelView(tree, ComputePartitionAfter(tree, CountMergesBelow(tree, { Cut::By::Stage, 1 }, {})), {}); });
  TryCall([&] {
    return FormatRegionTable(tree, cut, {}, {}) + FormatIdTable(tree, cut) +
           FormatMergeTable(tree, mergeCount, cut, {});
  });
  TryCall([&] { ClickEditor(tree).Apply({ 1, true, { 0 } }); });
  TryCall([&] {
    MakeLabelView(tree, Sampler(tree).Draw(0, 0), {});
    MakeLabelView(tree, Sampler(tree).ComputeMostProbable(), {});
    DrawBoundaryProbability(tree, values.data(), {});
  });
  TryCall([&] {
    MakeLabelView(tree, ComputeMostProbableClasses(tree), {});
    MakeLabelView(tree, MaskSampler(tree).Draw(0, 0), {});
  });
}

void
ExerciseTreeFile(const std::function<void(const StagedFile &)> & write)
{
  constexpr size_t MaximumTestPixelCount = 10000;
  const StagedFile file(std::filesystem::temp_directory_path() / "tree.h5");
  write(file);
  Inputs inputs;
  if (TryCall([&] { inputs.hierarchy = std::make_shared<Tree>(ReadTree(file.GetPath())); }) &&
      inputs.hierarchy->superpixels->labels.size() <= MaximumTestPixelCount)
  {
    ExerciseTree(*inputs.hierarchy);
    inputs.image = MakeNoiseImage(inputs.hierarchy->superpixels->geometry, false);
    Tree withMarginals;
    if (TryCall([&] { withMarginals = ImageToTree(inputs, *LoadModel(GenericModelName), {}); }))
    {
      VerifyTree(withMarginals);
    }
  }
}
} // namespace itk::segtree

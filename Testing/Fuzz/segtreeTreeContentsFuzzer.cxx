// SPDX-License-Identifier: Apache-2.0
// Fuzzes the values in a valid HDF5 tree file, because mutated bytes rarely pass its checksums.

#include "segtreeFuzzing.h"
#include "segtreeTreeFile.h"

#include <fuzzer/FuzzedDataProvider.h>

#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** Derives values from the fuzzer's input. MaybeCorrupt replaces 2% of its arguments by arbitrary bits. */
class ValueSource
{
public:
  ValueSource(const uint8_t * bytes, size_t size)
    : m_Bytes(bytes, size)
  {}

  uint32_t
  ConsumeInteger(size_t maximum)
  {
    return m_Bytes.ConsumeIntegralInRange<uint32_t>(0, maximum);
  }

  template <typename T>
  T
  MaybeCorrupt(T validValue)
  {
    if (ConsumeInteger(255) > 250)
    {
      m_Bytes.ConsumeData(&validValue, sizeof(T));
    }
    return validValue;
  }

private:
  FuzzedDataProvider m_Bytes;
};

std::shared_ptr<Superpixels>
MakeSuperpixels(ValueSource & values)
{
  auto       superpixels = std::make_shared<Superpixels>();
  Geometry & geometry = superpixels->geometry;
  geometry.dimension = 2 + values.ConsumeInteger(1);
  for (size_t axis = 0; axis < geometry.dimension; ++axis)
  {
    geometry.size[axis] = 1 + values.ConsumeInteger(3);
    geometry.spacing[axis] = values.MaybeCorrupt(1.0);
    geometry.origin[axis] = values.MaybeCorrupt(0.0);
    geometry.index[axis] = values.MaybeCorrupt<int64_t>(0);
    geometry.direction[axis][axis] = values.MaybeCorrupt(1.0);
  }
  while (superpixels->labels.size() < geometry.GetPixelCount())
  {
    const uint32_t label = superpixels->count + 1 - values.ConsumeInteger(superpixels->count + 1);
    superpixels->count = std::max(superpixels->count, label);
    superpixels->labels.push_back(values.MaybeCorrupt(label));
  }
  for (size_t ids = values.ConsumeInteger(1) * size_t{ superpixels->count }; ids > 0; --ids)
  {
    superpixels->sourceIds.values.push_back(values.MaybeCorrupt<uint64_t>(ids));
  }
  ClassProbabilities & classes = superpixels->classes;
  for (const size_t count = values.ConsumeInteger(3); classes.ids.size() < count;)
  {
    classes.ids.push_back(values.MaybeCorrupt(static_cast<int64_t>(classes.ids.size())));
  }
  classes.values = { superpixels->count, classes.ids.size(), values.ConsumeInteger(2) };
  std::vector<float> probabilities(classes.ids.size());
  for (size_t row = 0; row < superpixels->count; ++row)
  {
    std::ranges::generate(probabilities,
                          [&] { return values.MaybeCorrupt(static_cast<float>(values.ConsumeInteger(4)) / 4); });
    classes.values.SetRow(row, probabilities.data());
  }
  return superpixels;
}

Tree
MakeTree(ValueSource values)
{
  Tree tree;
  tree.superpixels = MakeSuperpixels(values);
  tree.bestLevel = values.MaybeCorrupt(0.5);
  tree.minimumObjectSize = values.MaybeCorrupt(values.ConsumeInteger(2));
  tree.sampling = static_cast<Sampling>(values.ConsumeInteger(2));
  std::vector<uint32_t> roots(tree.GetLeafCount());
  std::ranges::iota(roots, 0);
  const auto takeRoot = [&] {
    std::swap(roots[values.ConsumeInteger(roots.size() - 1)], roots.back());
    const uint32_t root = roots.back();
    roots.pop_back();
    return values.MaybeCorrupt(root);
  };
  for (const size_t rootCount = 1 + values.ConsumeInteger(2); roots.size() > rootCount;)
  {
    const auto row = static_cast<uint32_t>(tree.merges.size());
    tree.merges.push_back({ takeRoot(), takeRoot() });
    tree.levels.push_back(values.MaybeCorrupt(row / 64.0));
    tree.stages.push_back(values.MaybeCorrupt(row / 4 + 1));
    tree.marginals.push_back(values.MaybeCorrupt(std::pow(0.9, std::pow(2, row))));
    roots.push_back(tree.GetLeafCount() + row);
  }
  return tree;
}
} // namespace
} // namespace itk::segtree

extern "C" int
LLVMFuzzerTestOneInput(const uint8_t * bytes, size_t size)
{
  using namespace itk::segtree;
  ExerciseTreeFile([=](const StagedFile & file) { WriteTree(MakeTree({ bytes, size }), file, {}); });
  return 0;
}

// SPDX-License-Identifier: Apache-2.0
#include "segtreeRandomTree.h"

#include "segtreeLinkage.h"

namespace itk::segtree
{
RandomTree::RandomTree(uint64_t seed, size_t annotatorCount, bool masked)
{
  Random         random(seed);
  const Geometry geometry = seed % 2 == 0 ? MakeGeometry(9, 7) : MakeGeometry(5, 4, 3);
  inputs.image = MakeNoiseImage(geometry, 200, random);
  inputs.boundaries = MakeNoiseImage(geometry, 200, random);
  inputs.superpixels = MakeCellPhantom(geometry, 3 + random.DrawInteger(9), seed).truths.front();
  inputs.mask = masked ? MakeNoiseImage(geometry, 3, random) : ImageView();
  graph = ComputeGraph(inputs);
  tree = MergeByLinkage(graph, Linkage::MeanBoundary, {});
  for (size_t annotator = 0; annotator < annotatorCount; ++annotator)
  {
    std::vector<uint32_t> labels =
      GetValues<uint32_t>(MakeCellPhantom(geometry, 2 + random.DrawInteger(4), random.Next()).truths.front());
    for (uint32_t & label : labels)
    {
      label = masked && random.DrawInteger(5) == 0 ? 0 : label + 1;
    }
    truths.push_back(MakeImage(geometry, labels));
  }
}

std::vector<bool>
RandomTree::ComputeNodeMask(const Tree & tree, uint32_t node)
{
  std::vector<bool> isBelow(tree.GetLeafCount() + tree.merges.size());
  isBelow[node] = true;
  for (size_t row = tree.merges.size(); row-- > 0;)
  {
    if (isBelow[tree.GetLeafCount() + row])
    {
      isBelow[tree.merges[row][0]] = isBelow[tree.merges[row][1]] = true;
    }
  }
  std::vector<bool> pixels;
  for (const uint32_t label : tree.superpixels->labels)
  {
    pixels.push_back(label != 0 && isBelow[label - 1]);
  }
  return pixels;
}

Agreement
RandomTree::ComputeAgreement() const
{
  return { tree.superpixels->labels, tree.GetLeafCount(), Refinement(truths, {}, 0) };
}
} // namespace itk::segtree

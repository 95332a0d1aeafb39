// SPDX-License-Identifier: Apache-2.0
#include "segtreeTreeExchange.h"

#include "segtreeFormat.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** Validates `nodes`, raises each altitude to the maximum in its subtree, and returns the leaf count. */
size_t
NormalizeNodes(ParentArray & nodes)
{
  const size_t nodeCount = nodes.parents.size();
  if (nodeCount == 0 || nodes.altitudes.size() != nodeCount)
  {
    ThrowError("`altitudes` has {} values and `parents` has {}; expected equal, nonzero lengths",
               nodes.altitudes.size(),
               nodeCount);
  }
  std::vector<bool> hasChild(nodeCount);
  for (size_t node = 0; node < nodeCount; ++node)
  {
    const auto parent = static_cast<size_t>(nodes.parents[node]);
    if (parent < node || parent >= nodeCount)
    {
      ThrowError("the parent of node {} is {}, which is neither a later node nor itself", node, nodes.parents[node]);
    }
    double & altitude = nodes.altitudes[node];
    if (std::isnan(altitude) || altitude < 0)
    {
      ThrowError("node {} has altitude {:g}; expected at least 0", node, altitude);
    }
    altitude = hasChild[node] ? altitude : 0;
    hasChild[parent] = hasChild[parent] || parent != node;
    nodes.altitudes[parent] = std::max(nodes.altitudes[parent], altitude);
  }
  if (!std::ranges::is_sorted(hasChild))
  {
    ThrowError("the leaves must come before all other nodes");
  }
  return std::ranges::count(hasChild, false);
}

/** Reads `image` into `superpixels`, relabelled by first pixel, and returns the tree node of each input leaf. */
std::vector<uint32_t>
ReadLeaves(const ImageView & image, size_t leafCount, Superpixels & superpixels)
{
  DenseLabels dense = ReadLabels(image, {});
  if (dense.ids.values.size() == leafCount + 1 && dense.ids.Find(0))
  {
    dense = ReadLabels(image, Mask(image, { image }, {}));
  }
  const LabelIds & ids = dense.ids;
  if (ids.values.size() != leafCount)
  {
    ThrowError("the tree has {} leaves, but {} has {}", leafCount, image.name, FormatCount(ids.values.size(), "label"));
  }
  std::vector<uint32_t> nodes(leafCount);
  std::ranges::iota(nodes, 0);
  const uint64_t signBit = ids.isSigned ? uint64_t{ 1 } << 63 : 0;
  std::ranges::sort(nodes, {}, [&](uint32_t node) { return ids.values[node] ^ signBit; });
  superpixels = { image.geometry, std::move(dense.labels), static_cast<uint32_t>(leafCount), std::move(dense.ids) };
  return nodes;
}
} // namespace

std::vector<double>
ComputeLinkageMatrix(const Tree & tree)
{
  std::vector<double> linkage;
  std::vector<double> sizes(tree.GetLeafCount(), 1);
  std::vector<bool>   isMerged(2 * sizes.size());
  const auto          appendRow = [&](size_t first, size_t second, double level) {
    sizes.push_back(sizes[first] + sizes[second]);
    isMerged[first] = isMerged[second] = true;
    linkage.insert(linkage.end(),
                   { static_cast<double>(std::min(first, second)),
                     static_cast<double>(std::max(first, second)),
                     level,
                     sizes.back() });
  };
  for (size_t row = 0; row < tree.merges.size(); ++row)
  {
    appendRow(tree.merges[row][0], tree.merges[row][1], tree.levels[row]);
  }
  for (size_t node = 0; node + 1 < sizes.size(); ++node)
  {
    if (!isMerged[node])
    {
      appendRow(node, sizes.size() - 1, HUGE_VAL);
    }
  }
  return linkage;
}

ParentArray
ConvertLinkageToParents(const std::vector<double> & linkage)
{
  if (linkage.size() % 4 != 0)
  {
    ThrowError("`linkage` has {}; expected rows of 4", FormatCount(linkage.size(), "value"));
  }
  const size_t rowCount = linkage.size() / 4;
  ParentArray  nodes{ std::vector<int64_t>(2 * rowCount + 1), std::vector<double>(2 * rowCount + 1) };
  std::ranges::iota(nodes.parents, 0);
  for (size_t row = 0; row < rowCount; ++row)
  {
    const size_t node = rowCount + 1 + row;
    for (const double child : { linkage[4 * row], linkage[4 * row + 1] })
    {
      const bool exists = child >= 0 && child < static_cast<double>(node);
      if (!exists || static_cast<double>(nodes.parents[static_cast<size_t>(child)]) != child)
      {
        ThrowError("row {} of `linkage` uses node {}, which does not exist yet or is already merged", row, child);
      }
      nodes.parents[static_cast<size_t>(child)] = static_cast<int64_t>(node);
    }
    nodes.altitudes[node] = linkage[4 * row + 2];
  }
  return nodes;
}

Tree
ConvertParentsToTree(const ImageView & superpixels, ParentArray nodes)
{
  constexpr uint32_t NoNode = UINT32_MAX;
  const size_t       leafCount = NormalizeNodes(nodes);
  const auto         leaves = std::make_shared<Superpixels>();
  // For each input node, the tree node that merges the children processed so far.
  std::vector<uint32_t> treeNodes = ReadLeaves(superpixels, leafCount, *leaves);
  treeNodes.resize(nodes.parents.size(), NoNode);

  const auto getMergeKey = [&nodes](size_t node) {
    return std::pair(nodes.altitudes[nodes.parents[node]], nodes.parents[node]);
  };
  std::vector<size_t> children;
  for (size_t node = 0; node < treeNodes.size(); ++node)
  {
    if (static_cast<size_t>(nodes.parents[node]) != node && std::isfinite(getMergeKey(node).first))
    {
      children.push_back(node);
    }
  }
  std::ranges::stable_sort(children, {}, getMergeKey);

  Tree tree;
  tree.superpixels = leaves;
  const double scale = children.empty() ? 1 : std::max(getMergeKey(children.back()).first, 1.0);
  for (const size_t child : children)
  {
    uint32_t & parent = treeNodes[nodes.parents[child]];
    if (parent == NoNode)
    {
      parent = treeNodes[child];
      continue;
    }
    tree.merges.push_back({ parent, treeNodes[child] });
    tree.levels.push_back(getMergeKey(child).first / scale);
    parent = static_cast<uint32_t>(leafCount + tree.merges.size() - 1);
  }
  return tree;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeSwappableTree.h"

#include "segtreeMarginalFeatures.h"
#include "segtreeRandom.h"

#include <algorithm>
#include <numeric>

namespace itk::segtree
{
namespace
{
/** Flags the largest merges, such that undoing them gives at most MaximumUnitCount units. */
std::vector<uint8_t>
SelectLargestMerges(const Tree & tree, const std::vector<double> & sizes)
{
  std::vector<uint32_t> nodes(tree.merges.size());
  std::ranges::iota(nodes, tree.GetLeafCount());
  const auto last = nodes.begin() + static_cast<ptrdiff_t>(std::min(nodes.size(), SwappableTree::MaximumUnitCount));
  std::ranges::partial_sort(nodes, last, std::greater<>(), [&](uint32_t node) { return std::pair(sizes[node], node); });

  std::vector<uint8_t> isUndone(sizes.size());
  std::vector<uint8_t> isChild(sizes.size());
  size_t               unitCount = 0;
  for (auto node = nodes.begin(); node != last && unitCount + 2 - isChild[*node] <= SwappableTree::MaximumUnitCount;
       ++node)
  {
    const Merge & children = tree.merges[*node - tree.GetLeafCount()];
    unitCount += 2 - isChild[*node];
    isUndone[*node] = isChild[children[0]] = isChild[children[1]] = 1;
  }
  return isUndone;
}
} // namespace

SwappableTree::SwappableTree(const Tree & tree, const Graph & graph)
  : m_Tree(tree)
  , m_JoinOrder(tree)
  , m_NodeSizes(ComputeNodeSizes(tree, graph))
  , m_IsUndone(SelectLargestMerges(tree, m_NodeSizes))
{
  // For each node of the original tree, its index in m_Nodes or that of the unit that contains it.
  std::vector<uint32_t> nodeMap(m_NodeSizes.size(), None);
  Random                random(0);
  for (size_t row = tree.merges.size(); row-- > 0;)
  {
    for (const uint32_t child : tree.merges[row])
    {
      nodeMap[child] = nodeMap[tree.GetLeafCount() + row];
      if (m_IsUndone[tree.GetLeafCount() + row] > m_IsUndone[child])
      {
        nodeMap[child] = static_cast<uint32_t>(m_Nodes.size());
        m_OriginalNodes.push_back(child);
        m_Nodes.push_back({ None, { None, None }, Units().set(nodeMap[child]), {}, m_NodeSizes[child], random.Next() });
      }
    }
  }
  for (const auto [first, second] : graph.edges)
  {
    if (std::max(nodeMap[first], nodeMap[second]) != None)
    {
      m_Nodes[nodeMap[first]].adjacentUnits.set(nodeMap[second]);
      m_Nodes[nodeMap[second]].adjacentUnits.set(nodeMap[first]);
    }
  }
  for (size_t row = 0; row < tree.merges.size(); ++row)
  {
    if (m_IsUndone[tree.GetLeafCount() + row] != 0)
    {
      const uint32_t node = nodeMap[tree.GetLeafCount() + row] = static_cast<uint32_t>(m_Nodes.size());
      m_Nodes.emplace_back().children = { nodeMap[tree.merges[row][0]], nodeMap[tree.merges[row][1]] };
      UpdateNode(node);
    }
  }
  m_UnitOfLeaf.assign(nodeMap.begin(), nodeMap.begin() + tree.GetLeafCount());
}

void
SwappableTree::UpdateNode(uint32_t node)
{
  Node & left = m_Nodes[m_Nodes[node].children[0]];
  Node & right = m_Nodes[m_Nodes[node].children[1]];
  left.parent = right.parent = node;
  m_Nodes[node] = { m_Nodes[node].parent,
                    m_Nodes[node].children,
                    left.units | right.units,
                    left.adjacentUnits | right.adjacentUnits,
                    left.pixelCount + right.pixelCount,
                    left.hash + right.hash };
}

uint32_t
SwappableTree::FindCommonAncestor(const Swap & swap) const
{
  // Of two different nodes, the smaller cannot be the other's ancestor.
  auto [left, right] = swap;
  while (left != right && left != None && right != None)
  {
    uint32_t & smaller = m_Nodes[left].pixelCount < m_Nodes[right].pixelCount ? left : right;
    smaller = m_Nodes[smaller].parent;
  }
  return left == right ? left : None;
}

bool
SwappableTree::IsAllowable(const Swap & swap) const
{
  const uint32_t ancestor = FindCommonAncestor(swap);
  if (ancestor == None || ancestor == swap[0] || ancestor == swap[1] || GetSibling(swap[0]) == swap[1])
  {
    return false;
  }
  for (size_t side = 0; side < 2; ++side)
  {
    const Units & outgoing = m_Nodes[swap[side]].units;
    const Units & incoming = m_Nodes[swap[1 - side]].units;
    for (uint32_t node = swap[side]; m_Nodes[node].parent != ancestor; node = m_Nodes[node].parent)
    {
      // If the outgoing subtree holds all units adjacent to the sibling, the incoming one must be adjacent to it.
      if ((((m_Nodes[node].units ^ outgoing) | incoming) & m_Nodes[GetSibling(node)].adjacentUnits).none())
      {
        return false;
      }
    }
  }
  return true;
}

auto
SwappableTree::ListAllowableSwaps() const -> std::vector<Swap>
{
  // A node is critical for its own sibling, so one of the two nodes of a swap touches the other's sibling.
  std::vector<Swap>     swaps;
  std::vector<uint32_t> visitedFrom(m_Nodes.size(), None);
  for (uint32_t node = 0; node < m_Nodes.size(); ++node)
  {
    if (m_Nodes[node].parent == None)
    {
      continue;
    }
    for (uint32_t ancestor = m_Nodes[node].parent; ancestor != None; ancestor = m_Nodes[ancestor].parent)
    {
      visitedFrom[ancestor] = node;
    }
    const Units adjacentUnits = m_Nodes[GetSibling(node)].adjacentUnits & ~m_Nodes[m_Nodes[node].parent].units;
    for (uint32_t unit = 0; unit < m_OriginalNodes.size(); ++unit)
    {
      for (uint32_t partner = unit; adjacentUnits[unit] && partner != None && visitedFrom[partner] != node;
           partner = m_Nodes[partner].parent)
      {
        visitedFrom[partner] = node;
        // Unless the partner is a child of the common ancestor, it finds this node in turn.
        const uint32_t parent = m_Nodes[partner].parent;
        if (parent != None && (node < partner || FindCommonAncestor({ node, parent }) == parent) &&
            IsAllowable({ node, partner }))
        {
          swaps.push_back({ std::min(node, partner), std::max(node, partner) });
        }
      }
    }
  }
  return swaps;
}

/** Sums score(kept, lost, gained) over the nodes whose sets of pixel pairs change. */
template <typename TEvidence, typename TScore>
double
SwappableTree::SumOverPaths(const Swap & swap, const TEvidence & evidence, const TScore & score) const
{
  const auto getEvidence = [&](const Region & left, const Region & right) {
    return left.node == left.without || right.node == right.without ? decltype(evidence(left, right)){}
                                                                    : evidence(left, right);
  };
  const uint32_t        ancestor = FindCommonAncestor(swap);
  std::array<Region, 2> remainders{};
  double                sum = 0;
  for (size_t side = 0; side < 2; ++side)
  {
    Region & remainder = remainders[side];
    for (remainder = { swap[side], swap[side] }; m_Nodes[remainder.node].parent != ancestor;
         remainder.node = m_Nodes[remainder.node].parent)
    {
      const Region sibling{ GetSibling(remainder.node) };
      const auto   kept = getEvidence(remainder, sibling);
      const auto   lost = getEvidence({ swap[side] }, sibling);
      sum += score(kept, lost, getEvidence({ swap[1 - side] }, sibling));
    }
  }
  const Region first{ swap[0] };
  const Region second{ swap[1] };
  return sum + score(getEvidence(remainders[0], remainders[1]) + getEvidence(first, second),
                     getEvidence(remainders[0], second) + getEvidence(first, remainders[1]),
                     getEvidence(remainders[0], first) + getEvidence(second, remainders[1]));
}

double
SwappableTree::ComputeGain(const Swap & swap, const EvidenceSource & evidence) const
{
  return SumOverPaths(swap, evidence, [](const Evidence & kept, const Evidence & lost, const Evidence & gained) {
    return (kept + gained).ComputeNorm() - (kept + lost).ComputeNorm();
  });
}

double
SwappableTree::ComputeGainBound(const Swap & swap) const
{
  // A swap only regroups the same sets of pairs. Its gain is thus at most the sum, over the old groups, of their parts'
  // norms minus the group's norm, and each such term is at most the sum of all parts but the largest.
  struct Parts
  {
    double sum{};
    double largest{};

    Parts
    operator+(const Parts & parts) const
    {
      return { sum + parts.sum, std::max(largest, parts.largest) };
    }
  };
  const auto countPairs = [this](const Region & left, const Region & right) {
    const double pairs = GetPixelCount(left) * GetPixelCount(right);
    return Parts{ pairs, pairs };
  };
  return SumOverPaths(swap, countPairs, [](const Parts & kept, const Parts & lost, const Parts &) {
    const Parts group = kept + lost;
    return group.sum - group.largest;
  });
}

std::vector<std::pair<uint32_t, uint64_t>>
SwappableTree::ListChangedNodes(const Swap & swap) const
{
  const uint32_t                             ancestor = FindCommonAncestor(swap);
  std::vector<std::pair<uint32_t, uint64_t>> changes;
  for (size_t side = 0; side < 2; ++side)
  {
    for (uint32_t node = m_Nodes[swap[side]].parent; node != ancestor; node = m_Nodes[node].parent)
    {
      changes.emplace_back(node, GetHash({ node, swap[side] }) + m_Nodes[swap[1 - side]].hash);
    }
  }
  return changes;
}

void
SwappableTree::Apply(const Swap & swap)
{
  const auto changes = ListChangedNodes(swap);
  const auto getChildLink = [this](uint32_t node) -> uint32_t & {
    Merge & children = m_Nodes[m_Nodes[node].parent].children;
    return children[children[0] == node ? 0 : 1];
  };
  std::swap(getChildLink(swap[0]), getChildLink(swap[1]));
  std::swap(m_Nodes[swap[0]].parent, m_Nodes[swap[1]].parent);
  for (const auto & [node, hash] : changes)
  {
    UpdateNode(node);
  }
}

Tree
SwappableTree::ToTree() const
{
  Tree tree;
  tree.superpixels = m_Tree.superpixels;
  tree.bestLevel = m_Tree.bestLevel;

  struct OutputNode
  {
    uint32_t node;
    uint32_t representative;
    double   pixelCount;
  };
  const auto appendMerge = [&](const OutputNode & left, const OutputNode & right) {
    tree.merges.push_back({ left.node, right.node });
    tree.levels.push_back(GetJoinLevel(left.representative, right.representative));
    return OutputNode{ static_cast<uint32_t>(tree.GetLeafCount() + tree.merges.size() - 1),
                       left.pixelCount < right.pixelCount ? right.representative : left.representative,
                       left.pixelCount + right.pixelCount };
  };

  std::vector<OutputNode> originals(m_NodeSizes.size());
  for (uint32_t node = 0; node < originals.size(); ++node)
  {
    if (node < tree.GetLeafCount())
    {
      originals[node] = { node, node, m_NodeSizes[node] };
    }
    else if (const Merge & children = m_Tree.merges[node - tree.GetLeafCount()]; m_IsUndone[node] == 0)
    {
      originals[node] = appendMerge(originals[children[0]], originals[children[1]]);
    }
  }

  std::vector<uint32_t> order(m_Nodes.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [this](uint32_t node) { return m_Nodes[node].pixelCount; });
  std::vector<OutputNode> nodeMap(m_Nodes.size());
  for (const uint32_t node : order)
  {
    const Merge & children = m_Nodes[node].children;
    nodeMap[node] = node < m_OriginalNodes.size() ? originals[m_OriginalNodes[node]]
                                                  : appendMerge(nodeMap[children[0]], nodeMap[children[1]]);
  }
  return tree;
}
} // namespace itk::segtree

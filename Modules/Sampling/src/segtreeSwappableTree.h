// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeSwappableTree_h
#define segtreeSwappableTree_h

#include "segtreeGraph.h"
#include "segtreeHellingerLoss.h"
#include "segtreeJoinOrder.h"

#include <bitset>

namespace itk::segtree
{
/** The top of a tree, in which two subtrees can be swapped (Snell and Zemel, UAI 2017, appendix A).
 *
 * Its leaves are called units. They are the superpixels or, if there are more than MaximumUnitCount, the nodes that
 * remain after undoing the largest merges. The original tree must outlive this object. */
class SwappableTree
{
public:
  static constexpr size_t   MaximumUnitCount = 1024;
  static constexpr uint32_t None = UINT32_MAX;
  using Units = std::bitset<MaximumUnitCount>;
  using Swap = std::array<uint32_t, 2>;

  struct Node
  {
    uint32_t parent{ None };
    /** None for a unit. */
    Merge children{ None, None };
    Units units;
    /** The units adjacent to any of `units`. */
    Units  adjacentUnits;
    double pixelCount{};
    /** The sum of a random key for each unit. It identifies the region independently of the tree's structure. */
    uint64_t hash{};
  };

  /** The region of `node`, minus that of its descendant `without` unless that is None. */
  struct Region
  {
    uint32_t node;
    uint32_t without{ None };
  };

  using EvidenceSource = std::function<Evidence(const Region &, const Region &)>;

  SwappableTree(const Tree & tree, const Graph & graph);

  /** The units come first. */
  const std::vector<Node> &
  GetNodes() const
  {
    return m_Nodes;
  }

  /** Returns the unit of each superpixel. It is None in those trees of a forest that exceed the limit on units. */
  const std::vector<uint32_t> &
  GetLeafUnits() const
  {
    return m_UnitOfLeaf;
  }

  uint64_t
  GetHash(const Region & region) const
  {
    return m_Nodes[region.node].hash - (region.without == None ? 0 : m_Nodes[region.without].hash);
  }

  double
  GetPixelCount(const Region & region) const
  {
    return m_Nodes[region.node].pixelCount - (region.without == None ? 0 : m_Nodes[region.without].pixelCount);
  }

  Units
  GetUnits(const Region & region) const
  {
    return region.without == None ? m_Nodes[region.node].units
                                  : m_Nodes[region.node].units ^ m_Nodes[region.without].units;
  }

  /** Returns the level at which the original tree joins two superpixels. */
  double
  GetJoinLevel(uint32_t firstLeaf, uint32_t secondLeaf) const
  {
    return m_Tree.levels[m_JoinOrder(firstLeaf + 1, secondLeaf + 1)];
  }

  /** Returns whether `swap` changes the tree and keeps the two children of every node adjacent (section A.1). */
  bool
  IsAllowable(const Swap & swap) const;

  /** Returns each allowable swap once, with the lower node index first. */
  std::vector<Swap>
  ListAllowableSwaps() const;

  /** Returns the decrease of the oracle loss in pixel pairs (equations 13 to 15). No queried region is empty. */
  double
  ComputeGain(const Swap & swap, const EvidenceSource & evidence) const;

  /** Returns an upper bound of ComputeGain over all evidence. */
  double
  ComputeGainBound(const Swap & swap) const;

  /** Returns the nodes that Apply changes, each with its new hash. */
  std::vector<std::pair<uint32_t, uint64_t>>
  ListChangedNodes(const Swap & swap) const;

  void
  Apply(const Swap & swap);

  /** Returns the rearranged tree, without stages. A merge has the original join level of its children's representative
   * superpixels, so levels may decrease. A node inherits the representative of its larger child. */
  Tree
  ToTree() const;

private:
  uint32_t
  GetSibling(uint32_t node) const
  {
    const Merge & children = m_Nodes[m_Nodes[node].parent].children;
    return children[0] == node ? children[1] : children[0];
  }

  /** Returns None if the nodes lie in different trees of a forest. */
  uint32_t
  FindCommonAncestor(const Swap & swap) const;

  void
  UpdateNode(uint32_t node);

  template <typename TEvidence, typename TScore>
  double
  SumOverPaths(const Swap & swap, const TEvidence & evidence, const TScore & score) const;

  const Tree &        m_Tree;
  JoinOrder           m_JoinOrder;
  std::vector<double> m_NodeSizes;
  std::vector<Node>   m_Nodes;
  /** For each unit, its node in the original tree. */
  std::vector<uint32_t> m_OriginalNodes;
  std::vector<uint8_t>  m_IsUndone;
  std::vector<uint32_t> m_UnitOfLeaf;
};
} // namespace itk::segtree

#endif

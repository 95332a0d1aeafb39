// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeClickEditor_h
#define segtreeClickEditor_h

#include "segtreeClasses.h"

namespace itk::segtree
{
/** A click or a scribble. */
struct Stroke
{
  /** The label of the structure. */
  uint32_t label{};
  /** False if the stroke removes from the structure. */
  bool isAdditive{ true };
  /** Buffer offsets of the pixels. Those outside the mask have no effect. */
  std::vector<size_t> pixels;
};

/** Edits structures on a tree's superpixels by strokes, starting from the most probable classes or from background.
 *
 * Each superpixel has a label and its log odds. A stroke adds a Gaussian kernel to the log odds, which flips the
 * stroke's superpixels and decays with the distance along the graph. docs/structures.md gives the rule. */
class ClickEditor
{
public:
  explicit ClickEditor(Tree tree);

  size_t
  GetStrokeCount() const
  {
    return m_History.size();
  }

  void
  Apply(const Stroke & stroke);

  /** Reverts the last stroke. Requires GetStrokeCount() > 0. */
  void
  Undo();

  Partition
  GetLabels() const;

private:
  struct State
  {
    uint32_t label{};
    /** The label of the last stroke that affected the superpixel, or 0. `logOdds` refers to this label. */
    uint32_t strokeLabel{};
    float    logOdds{};
    /** Whether a stroke passed through the superpixel. Only another such stroke can then change it. */
    bool isPinned{};
  };
  struct Link
  {
    uint32_t neighbor;
    float    length;
    /** Multiplies `length`; it increases with the boundary probability. */
    float factor;
  };
  struct Neighbor
  {
    uint32_t leaf;
    float    distance;
  };
  struct HistoryEntry
  {
    uint32_t                                label;
    std::vector<uint32_t>                   touched;
    std::vector<std::pair<uint32_t, State>> previousStates;
  };

  void
  LinkNeighbors(const Buffer<RegionExtent> & extents);
  void
  ComputeScales(const Buffer<RegionExtent> & extents);

  /** Returns the superpixels within `limit` of `sources`, by increasing distance. The distance is geodesic, weighted by
   * boundary probability, if `isGeodesic`, and otherwise Euclidean. */
  std::vector<Neighbor>
  FindNeighborhood(const std::vector<uint32_t> & sources, float limit, bool isGeodesic);

  /** Returns the width of the stroke's kernel, in physical units. */
  float
  ComputeKernelWidth(const Stroke & stroke, const std::vector<Neighbor> & neighborhood, float scale) const;

  float
  ComputeCentroidDistance(uint32_t left, uint32_t right) const;

  float
  ComputeLogOdds(uint32_t label, uint32_t leaf) const;

  Tree                      m_Tree;
  uint32_t                  m_Background{};
  std::vector<State>        m_States;
  std::vector<HistoryEntry> m_History;
  /** The links of superpixel i are those from m_FirstLinks[i] to m_FirstLinks[i + 1]. */
  std::vector<size_t>                m_FirstLinks;
  Buffer<Link>                       m_Links;
  std::vector<std::array<double, 3>> m_Centroids;
  /** The maximum kernel width at each superpixel, and for each class if the tree predicts any foreground. */
  std::vector<float>        m_Scales;
  std::map<uint32_t, float> m_ClassScales;
  /** Scratch buffer; all values are infinite between calls. */
  std::vector<float> m_Distances;
};
} // namespace itk::segtree

#endif

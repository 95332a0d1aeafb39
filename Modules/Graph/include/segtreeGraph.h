// SPDX-License-Identifier: Apache-2.0
#ifndef segtreeGraph_h
#define segtreeGraph_h

#include "segtreeChannelLayout.h"
#include "segtreeHistograms.h"
#include "segtreeRegionShape.h"

namespace itk::segtree
{
/** Two regions that share a face, with first < second. Superpixel i is region i - 1. */
struct Edge
{
  uint32_t first;
  uint32_t second;

  static Edge
  MakeOrdered(uint32_t region, uint32_t neighbor)
  {
    // Branch-free: a branch would be mispredicted half the time.
    const uint32_t minimum = region < neighbor ? region : neighbor;
    return { minimum, region ^ neighbor ^ minimum };
  }
  bool
  operator==(const Edge & other) const
  {
    return first == other.first && second == other.second;
  }
};

/** The placeholder of a removed edge. */
constexpr Edge DroppedEdge{ 0, 0 };

/** The weight of the largest face of a pixel. It has many divisors, so common spacing ratios give exact weights. */
constexpr uint32_t UnitFace = 55440;

/** Columns of Graph::regionSums: sums over a region's pixels. */
namespace RegionSum
{
constexpr unsigned int PixelCount = 0;
constexpr unsigned int Strength = 1;
/** The total weight of the faces on the border of the image or of the mask. */
constexpr unsigned int Border = 2;
/** The first of three columns: the coordinate along each axis. */
constexpr unsigned int Position = 3;
/** The first of two columns for each channel: its value and its square. */
constexpr unsigned int Channels = 6;
} // namespace RegionSum

/** Columns of Graph::edgeSums: sums over the faces of an edge, weighted by face area. */
namespace EdgeSum
{
constexpr unsigned int Contact = 0;
constexpr unsigned int Strength = 1;
/** The absolute difference across the face, averaged over the intensity channels. */
constexpr unsigned int Contrast = 2;
} // namespace EdgeSum

/** The bin count of each histogram in Graph::words. */
constexpr unsigned int WordBinCount = 32;

/** The statistics that a graph stores for the features of the ISCRA paper. */
struct IscraLayout
{
  /** The numbers of colour, texture, geometric context and SIFT histograms. */
  std::array<size_t, 4> histograms{};
  bool                  hasShape{};
  bool                  hasBoundary{};
};

/** With channelsOnEdges, an edge also sums the weights of its faces whose strength is below each threshold. */
constexpr std::array WeakFaceThresholds{ 0.1F, 0.3F, 0.6F };

/** The statistics that a graph stores. */
struct GraphLayout
{
  ChannelLayout channels;
  /** Whether edges also sum the value of each channel, and the weights of their weak faces. */
  bool channelsOnEdges{ false };
  /** If set, there are `words` and `shapes`, and column GetEdgeSumCount() of `edgeSums` sums the contour level. */
  std::optional<IscraLayout> iscra;
  /** If set, features use this as the side length of a pixel, and omit resolution-dependent terms. */
  std::optional<double> pixelSize{ std::nullopt };
  /** The divisor of the sums of squares, which prevents overflow for more than 2^32 pixels. */
  uint32_t squareUnit{ 1 };

  unsigned int
  GetRegionSumCount() const
  {
    return RegionSum::Channels + 2 * channels.count;
  }
  /** Returns the numbers of intensity, chroma and texture histograms. Each channel has one histogram. */
  std::vector<unsigned int>
  GetHistogramGroups() const
  {
    return { channels.GetIntensityCount(), channels.count - channels.GetIntensityCount(), 1 };
  }
  /** The column of edgeSums that holds the contrast of chroma, if there is chroma. */
  static constexpr unsigned int ChromaContrast = EdgeSum::Contrast + 1;
  unsigned int
  GetFirstChannelColumn() const
  {
    return ChromaContrast + (channels.hasChroma ? 1 : 0);
  }
  unsigned int
  GetFirstWeakFaceColumn() const
  {
    return GetFirstChannelColumn() + channels.count;
  }
  unsigned int
  GetEdgeSumCount() const
  {
    return channelsOnEdges ? GetFirstWeakFaceColumn() + WeakFaceThresholds.size() : GetFirstChannelColumn();
  }
};

/** The fixed-point value of 1 in Graph::visualSums. */
constexpr double UnitVisual = 65536;

/** The inclusive bounding box of a region, in grid coordinates. */
struct BoundingBox
{
  std::array<uint32_t, 3> first{ UINT32_MAX, UINT32_MAX, UINT32_MAX };
  std::array<uint32_t, 3> last{};

  void
  Include(const BoundingBox & other)
  {
    for (size_t axis = 0; axis < 3; ++axis)
    {
      first[axis] = std::min(first[axis], other.first[axis]);
      last[axis] = std::max(last[axis], other.last[axis]);
    }
  }
};

/** A region adjacency graph, with statistics of its regions and edges.
 *
 * All statistics except `shapes` are integer sums. Merging regions therefore adds rows, and in any order gives exactly
 * the statistics of the merged region's pixels. */
struct Graph
{
  // Defined out of line, as each inlined copy of these is large.
  Graph();
  Graph(const Graph &);
  Graph(Graph &&) noexcept;
  Graph &
  operator=(const Graph &);
  Graph &
  operator=(Graph &&) noexcept;
  ~Graph();

  std::shared_ptr<const Superpixels> superpixels;
  GraphLayout                        layout;
  Table<uint64_t>                    regionSums;
  Histograms                         histograms;
  /** BuildGraph sorts these by `second` and then by `first`. */
  Buffer<Edge>    edges;
  Table<uint64_t> edgeSums;
  /** Histograms of quantised features (visual words); see IscraLayout. */
  Table<uint32_t>          words;
  std::vector<RegionShape> shapes;
  /** A network's features, summed over each region's pixels. The width is 0 without a network. */
  Table<int64_t> visualSums;
  /** The bounding boxes of the superpixels, set by ComputeBoundingBoxes. Merging does not update them. */
  std::vector<BoundingBox> boxes;

  /** Empty, or the seed of each region, 0 for none. Regions with different seeds must not merge. */
  std::vector<uint32_t> seeds;

  void
  ComputeBoundingBoxes();

  bool
  CanMerge(const Edge & edge) const
  {
    return seeds.empty() || seeds[edge.first] == seeds[edge.second] ||
           std::min(seeds[edge.first], seeds[edge.second]) == 0;
  }

  void
  JoinSeeds(uint32_t kept, uint32_t removed)
  {
    if (!seeds.empty())
    {
      seeds[kept] = std::max(seeds[kept], seeds[removed]);
    }
  }

  /** Allocates `regionSums` and `histograms` for the superpixels. Call ClearRegions before AddPixels. */
  void
  AllocateRegions();

  void
  ClearRegions(size_t begin, size_t end)
  {
    std::fill(regionSums[begin], regionSums[end], 0);
  }

  /** Adds the statistics of a set of pixels to `region`: a row of regionSums, and their histogram counts. */
  void
  AddPixels(uint32_t region, const uint64_t * sums, const uint32_t * counts)
  {
    histograms.Add(region, regionSums[region][RegionSum::PixelCount], counts, sums[RegionSum::PixelCount]);
    regionSums.Add(region, sums);
  }

  /** Adds the statistics of the region `removed` to those of `kept`. Edges are not updated. */
  void
  MergeRegions(uint32_t kept, uint32_t removed)
  {
    histograms.Merge(
      kept, regionSums[kept][RegionSum::PixelCount], removed, regionSums[removed][RegionSum::PixelCount]);
    regionSums.Add(kept, regionSums[removed]);
    JoinSeeds(kept, removed);
    words.Add(kept, words[removed]);
    visualSums.Add(kept, visualSums[removed]);
    if (!shapes.empty())
    {
      shapes[kept].Merge(std::move(shapes[removed]));
    }
  }

  /** Moves the edges in [begin, end), except DroppedEdge, to the index `destination`. Returns their new end. */
  size_t
  MoveEdges(size_t begin, size_t end, size_t destination);

  /** Keeps the first `count` edges, and releases the memory of the rest. */
  void
  TruncateEdges(size_t count)
  {
    Truncate(edges, count);
    edgeSums.Truncate(count);
  }

  /** Returns the contact area in physical units: an area in 3D, a length in 2D. */
  double
  GetContactArea(size_t edge) const;

  /** Returns the mean boundary strength, in [0, 1], weighted by face area. */
  double
  GetMeanStrength(size_t edge) const
  {
    const uint64_t * const sums = edgeSums[edge];
    return static_cast<double>(sums[EdgeSum::Strength]) / static_cast<double>(sums[EdgeSum::Contact]) / UnitValue;
  }

  /** Returns (this->*getValue)(edge) for each edge. */
  std::vector<double>
  EvaluateEdges(double (Graph::*getValue)(size_t) const) const;

  /** Returns `first` and `second` of each edge, interleaved. */
  std::vector<uint32_t>
  ListEdgeNodes() const;

  /** Returns the pixel count of each region. */
  std::vector<uint32_t>
  ListRegionSizes() const;
};

/** Returns the weight of a face across each grid axis. */
std::array<uint32_t, 3>
ComputeFaceWeights(const Grid & grid);

/** Converts a sum of face weights to physical units. */
double
ConvertWeightToArea(uint64_t weight, const Geometry & geometry);

/** Returns a row of PairFeatures for each edge, with per-channel features if graph.layout.channelsOnEdges is set. */
std::vector<float>
ComputeAllEdgeFeatures(const Graph & graph);
} // namespace itk::segtree

SEGTREE_INSTANTIATE_BUFFER(extern template, itk::segtree::Edge);

#endif

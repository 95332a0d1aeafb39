// SPDX-License-Identifier: Apache-2.0
#include "segtreeClickEditor.h"

#include "segtreeFormat.h"
#include "segtreeJoinOrder.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <queue>
#include <ranges>

namespace itk::segtree
{
namespace
{
/** The log odds that a stroke assigns to its superpixels, and those against a label that is not a class of the tree. */
constexpr float StrokeLogOdds = 3;
constexpr float UnknownClassLogOdds = 4;
constexpr float MaximumLogOdds = 12;
/** A kernel is truncated at this multiple of its maximum width, and at this number of superpixels. */
constexpr float  KernelRadiusFactor = 2;
constexpr size_t MaximumNeighborCount = 30000;

template <typename T>
T
ComputeMedian(std::vector<T> values)
{
  const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return values.empty() ? T() : *middle;
}

/** Returns the physical side length of a square or cube with `pixelCount` pixels. */
float
ComputeSideLength(double pixelCount, const Geometry & geometry)
{
  const Grid grid(geometry);
  double     volume = pixelCount;
  for (unsigned int axis = 0; axis < grid.axes; ++axis)
  {
    volume *= geometry.spacing[grid.imageAxis[axis]];
  }
  return static_cast<float>(std::pow(volume, 1.0 / std::max(grid.axes, 1U)));
}
} // namespace

ClickEditor::ClickEditor(Tree tree)
  : m_Tree(std::move(tree))
  , m_States(m_Tree.GetLeafCount())
  , m_Distances(m_Tree.GetLeafCount(), HUGE_VALF)
{
  if (const ClassProbabilities & classes = m_Tree.superpixels->classes; !classes.ids.empty())
  {
    m_Background = classes.ids.front();
    const auto labels = ComputeMostProbableClasses(m_Tree).labels;
    std::transform(labels.begin() + 1, labels.end(), m_States.begin(), [](uint32_t label) { return State{ label }; });
  }
  const Buffer<RegionExtent> extents = ComputeNodeExtents(m_Tree);
  LinkNeighbors(extents);
  ComputeScales(extents);
}

void
ClickEditor::LinkNeighbors(const Buffer<RegionExtent> & extents)
{
  constexpr double           BoundaryCost = 20;
  const std::vector<Contact> contacts = ComputeContacts(*m_Tree.superpixels);
  const JoinOrder            joinOrder(m_Tree);
  std::vector<float>         factors;
  m_FirstLinks.assign(size_t{ m_Tree.GetLeafCount() } + 1, 0);
  for (const auto & [edge, weight] : contacts)
  {
    double boundary = 1;
    if (const uint32_t row = joinOrder(edge.first + 1, edge.second + 1); row != JoinOrder::Never)
    {
      // Without marginals, a boundary that is merged at the best level has probability 0.5.
      const double square = m_Tree.levels[row] * m_Tree.levels[row];
      boundary = m_Tree.marginals.empty() ? square / (square + m_Tree.bestLevel * m_Tree.bestLevel + 1e-9)
                                          : 1 - m_Tree.marginals[row];
    }
    factors.push_back(static_cast<float>(1 + BoundaryCost * boundary));
    ++m_FirstLinks[edge.first];
    ++m_FirstLinks[edge.second];
  }
  std::partial_sum(m_FirstLinks.begin(), m_FirstLinks.end(), m_FirstLinks.begin());

  std::vector<float> sideLengths;
  for (size_t leaf = 0; leaf < m_Tree.GetLeafCount(); ++leaf)
  {
    m_Centroids.push_back(extents[leaf].ComputeCentroid(m_Tree.superpixels->geometry));
    sideLengths.push_back(ComputeSideLength(static_cast<double>(extents[leaf].pixels), m_Tree.superpixels->geometry));
  }
  // With few, accurate regions most contacts are boundaries, so the median that normalises the factors is capped.
  const float typical = std::min<float>(ComputeMedian(factors), 1 + BoundaryCost / 4);
  m_Links.resize(2 * contacts.size());
  for (size_t index = 0; index < contacts.size(); ++index)
  {
    const auto [left, right] = contacts[index].edge;
    // The length has a lower bound because a region that encloses another can have the same centroid.
    const float length = std::max(ComputeCentroidDistance(left, right), (sideLengths[left] + sideLengths[right]) / 4);
    m_Links[--m_FirstLinks[left]] = { right, length, factors[index] / typical };
    m_Links[--m_FirstLinks[right]] = { left, length, factors[index] / typical };
  }
}

void
ClickEditor::ComputeScales(const Buffer<RegionExtent> & extents)
{
  const Geometry &           geometry = m_Tree.superpixels->geometry;
  const Partition            best = ComputePartitionAfter(m_Tree, CountMergesBelow(m_Tree, {}, {}));
  std::vector<double>        sizes(best.regionCount);
  std::map<uint32_t, double> classSizes;
  for (size_t leaf = 0; leaf < m_Tree.GetLeafCount(); ++leaf)
  {
    sizes[best.labels[leaf + 1] - 1] += static_cast<double>(extents[leaf].pixels);
    classSizes[m_States[leaf].label] += static_cast<double>(extents[leaf].pixels);
  }
  classSizes.erase(m_Background);
  for (const auto & [label, size] : classSizes)
  {
    m_ClassScales[label] = 0.6F * ComputeSideLength(size, geometry);
  }
  // A class that the model missed takes the median scale of the others, not that of the surrounding background.
  const auto scales = std::ranges::to<std::vector>(std::views::values(m_ClassScales));
  for (const int64_t label : scales.empty() ? std::vector<int64_t>() : m_Tree.superpixels->classes.ids)
  {
    m_ClassScales.try_emplace(label, ComputeMedian(scales));
  }
  // A region's size is noisy, so the scale uses its geometric mean with the mean size, with weights 1/3 and 2/3.
  const double typical = std::accumulate(sizes.begin(), sizes.end(), 0.0) / best.regionCount;
  std::ranges::transform(sizes, sizes.begin(), [&](double size) {
    return 1.1F * ComputeSideLength(std::cbrt(size * typical * typical), geometry);
  });
  for (size_t leaf = 0; leaf < m_Tree.GetLeafCount(); ++leaf)
  {
    m_Scales.push_back(static_cast<float>(sizes[best.labels[leaf + 1] - 1]));
  }
}

auto
ClickEditor::FindNeighborhood(const std::vector<uint32_t> & sources, float limit, bool isGeodesic)
  -> std::vector<Neighbor>
{
  // The distance, the superpixel, and the source that it is reached from.
  using Entry = std::tuple<float, uint32_t, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  std::vector<uint32_t>                                          visited;
  const auto relax = [&](float distance, uint32_t leaf, uint32_t source) {
    if (distance <= limit && distance < m_Distances[leaf])
    {
      m_Distances[leaf] = distance;
      visited.push_back(leaf);
      queue.emplace(distance, leaf, source);
    }
  };
  std::ranges::for_each(sources, [&](uint32_t leaf) { relax(0, leaf, leaf); });
  std::vector<Neighbor> neighborhood;
  while (!queue.empty() && neighborhood.size() < sources.size() + MaximumNeighborCount)
  {
    const auto [distance, leaf, source] = queue.top();
    queue.pop();
    if (distance == m_Distances[leaf])
    {
      m_Distances[leaf] = -1;
      neighborhood.push_back({ leaf, distance });
      for (size_t index = m_FirstLinks[leaf]; index < m_FirstLinks[leaf + 1]; ++index)
      {
        const auto [neighbor, length, factor] = m_Links[index];
        relax(isGeodesic ? distance + length * factor : std::max(ComputeCentroidDistance(source, neighbor), length),
              neighbor,
              source);
      }
    }
  }
  std::ranges::for_each(visited, [this](uint32_t leaf) { m_Distances[leaf] = HUGE_VALF; });
  return neighborhood;
}

float
ClickEditor::ComputeCentroidDistance(uint32_t left, uint32_t right) const
{
  const auto squareOffset = [&](size_t axis) {
    return std::pow(m_Centroids[left][axis] - m_Centroids[right][axis], 2);
  };
  return static_cast<float>(std::sqrt(squareOffset(0) + squareOffset(1) + squareOffset(2)));
}

float
ClickEditor::ComputeLogOdds(uint32_t label, uint32_t leaf) const
{
  const State & state = m_States[leaf];
  if (state.strokeLabel == label)
  {
    return state.logOdds;
  }
  const ClassProbabilities & classes = m_Tree.superpixels->classes;
  const size_t               classIndex = std::ranges::find(classes.ids, label) - classes.ids.begin();
  if (classIndex == classes.ids.size())
  {
    return -UnknownClassLogOdds;
  }
  float own = 0;
  float maximumOther = 0;
  classes.values.ForEachEntry(leaf, [&](uint32_t index, float probability) {
    float & maximum = index == classIndex ? own : maximumOther;
    maximum = std::max(maximum, probability);
  });
  const float logOdds = std::clamp(std::log((own + 1e-9F) / (maximumOther + 1e-9F)), -MaximumLogOdds, MaximumLogOdds);
  // A stroke of another structure may have relabelled the superpixel.
  return state.label == label ? std::max(logOdds, FLT_MIN)
                              : std::min(logOdds, state.strokeLabel != 0 ? -StrokeLogOdds : 0);
}

float
ClickEditor::ComputeKernelWidth(const Stroke & stroke, const std::vector<Neighbor> & neighborhood, float scale) const
{
  // A stroke near the current contour, or near earlier strokes, is a small correction.
  const auto  contour = std::ranges::find_if(neighborhood, [&](const Neighbor & neighbor) {
    return (m_States[neighbor.leaf].label == stroke.label) == stroke.isAdditive;
  });
  const float width = contour == neighborhood.end() ? scale : std::min(scale, 0.4F * scale + contour->distance);
  float       strokeDensity = 1;
  for (const HistoryEntry & entry : m_History)
  {
    const auto nearest = std::ranges::find_if(neighborhood, [&](const Neighbor & neighbor) {
      return entry.label != stroke.label ||
             (m_States[neighbor.leaf].isPinned && std::ranges::binary_search(entry.touched, neighbor.leaf));
    });
    strokeDensity += entry.label == stroke.label && nearest != neighborhood.end()
                       ? std::exp(-std::pow(nearest->distance / (KernelRadiusFactor * scale), 2.0F))
                       : 0;
  }
  return width * std::pow(strokeDensity, -0.35F);
}

void
ClickEditor::Apply(const Stroke & stroke)
{
  if (stroke.label == 0 || stroke.label == m_Background)
  {
    ThrowError("`label` is {}, which is the background; expected the label of a structure", stroke.label);
  }
  HistoryEntry entry{ stroke.label, {}, {} };
  for (const size_t pixel : stroke.pixels)
  {
    if (const uint32_t label = m_Tree.superpixels->labels.at(pixel); label != 0)
    {
      entry.touched.push_back(label - 1);
    }
  }
  std::ranges::sort(entry.touched);
  entry.touched.erase(std::unique(entry.touched.begin(), entry.touched.end()), entry.touched.end());

  const float target = stroke.isAdditive ? StrokeLogOdds : -StrokeLogOdds;
  float       amplitude = 0;
  float       scale = 0;
  for (const uint32_t leaf : entry.touched)
  {
    const float deficit = target - ComputeLogOdds(stroke.label, leaf);
    amplitude += (deficit * target > 0 ? deficit : 0) / static_cast<float>(entry.touched.size());
    scale += m_Scales[leaf] / static_cast<float>(entry.touched.size());
  }
  // The tree repeats the model's errors, so for its classes the distance is Euclidean and the log odds guide it.
  const auto classScale = m_ClassScales.find(stroke.label);
  scale = classScale != m_ClassScales.end() ? classScale->second : scale;
  const std::vector<Neighbor> neighborhood =
    FindNeighborhood(entry.touched, KernelRadiusFactor * scale, classScale == m_ClassScales.end());
  const float width = ComputeKernelWidth(stroke, neighborhood, scale);

  for (const auto [leaf, distance] : neighborhood)
  {
    State &     state = m_States[leaf];
    const bool  isOtherStructure = state.label != stroke.label && state.label != m_Background;
    const bool  isTouched = std::ranges::binary_search(entry.touched, leaf);
    const float adjusted = ComputeLogOdds(stroke.label, leaf) + amplitude * std::exp(-std::pow(distance / width, 2.0F));
    const float logOdds = isTouched && adjusted * target < target * target ? target : adjusted;
    if ((isTouched || !state.isPinned) && (!isOtherStructure || (stroke.isAdditive && logOdds > 0)))
    {
      entry.previousStates.emplace_back(leaf, state);
      state = { logOdds > 0 ? stroke.label : m_Background, stroke.label, logOdds, isTouched };
    }
  }
  m_History.push_back(std::move(entry));
}

void
ClickEditor::Undo()
{
  for (const auto & [leaf, state] : m_History.back().previousStates)
  {
    m_States[leaf] = state;
  }
  m_History.pop_back();
}

Partition
ClickEditor::GetLabels() const
{
  Partition partition{ std::vector<uint32_t>(m_States.size() + 1) };
  std::ranges::transform(m_States, partition.labels.begin() + 1, std::mem_fn(&State::label));
  partition.regionCount = *std::ranges::max_element(partition.labels);
  return partition;
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeTrainingCase.h"

#include "segtreeAgreement.h"
#include "segtreeDisjointSets.h"

#include <algorithm>
#include <cmath>

namespace itk::segtree
{
namespace
{
constexpr uint32_t UnknownRegion = UINT32_MAX;

/** Returns the true region that has the largest overlap with each region, or UnknownRegion. */
std::vector<uint32_t>
FindMajorityLabels(const Annotation & annotation, size_t regionCount)
{
  std::vector<uint32_t> majorities(regionCount, UnknownRegion);
  annotation.table.ForEachResultRegion([&](const Overlap * first, const Overlap * last) {
    majorities[first->result] = FindLargestOverlap(first, last).truth;
  });
  return majorities;
}

/** Assigns each fully ignored region the truth of the neighbour with the largest contact. Otherwise removing a boundary
 * that runs through ignored pixels, such as a membrane, would cost no recall. */
std::vector<uint32_t>
PropagateToIgnoredRegions(const std::vector<uint32_t> & majorities, const Graph & graph)
{
  std::vector<uint32_t> propagated = majorities;
  std::vector<uint64_t> contacts(majorities.size());
  for (size_t edge = 0; edge < graph.edges.size(); ++edge)
  {
    auto [unknown, known] = graph.edges[edge];
    if (majorities[known] == UnknownRegion)
    {
      std::swap(unknown, known);
    }
    if (const uint64_t contact = graph.edgeSums[edge][EdgeSum::Contact];
        majorities[unknown] == UnknownRegion && majorities[known] != UnknownRegion && contact > contacts[unknown])
    {
      contacts[unknown] = contact;
      propagated[unknown] = majorities[known];
    }
  }
  return propagated;
}

/** Returns, for each edge, the fraction of annotators who put its regions together, among those who label both. */
std::vector<float>
ComputeMergeFractions(const Graph & graph, const std::vector<Annotation> & annotations, bool propagates)
{
  std::vector<float> together(graph.edges.size());
  std::vector<float> known(graph.edges.size());
  for (const Annotation & annotation : annotations)
  {
    std::vector<uint32_t> majorities = FindMajorityLabels(annotation, graph.superpixels->count);
    if (propagates)
    {
      majorities = PropagateToIgnoredRegions(majorities, graph);
    }
    for (size_t edge = 0; edge < graph.edges.size(); ++edge)
    {
      const uint32_t firstLabel = majorities[graph.edges[edge].first];
      const uint32_t secondLabel = majorities[graph.edges[edge].second];
      known[edge] += std::max(firstLabel, secondLabel) != UnknownRegion ? 1 : 0;
      together[edge] += firstLabel == secondLabel && firstLabel != UnknownRegion ? 1 : 0;
    }
  }
  std::ranges::transform(
    together, known, together.begin(), [](float count, float total) { return total > 0 ? count / total : NAN; });
  return together;
}

/** Appends each edge's true boundary length to its sums, so that merging keeps it up to date. */
Graph
AppendTrueBoundary(Graph graph, const std::vector<Annotation> & annotations)
{
  const std::vector<float> agreement = ComputeMergeFractions(graph, annotations, true);
  const size_t             width = graph.edgeSums.GetWidth();
  Table<uint64_t>          sums(graph.edges.size(), width + 1);
  for (size_t edge = 0; edge < graph.edges.size(); ++edge)
  {
    std::copy_n(graph.edgeSums[edge], width, sums[edge]);
    sums[edge][width] = std::isnan(agreement[edge])
                          ? 0
                          : std::llround((1.0 - agreement[edge]) * static_cast<double>(sums[edge][EdgeSum::Contact]));
  }
  graph.edgeSums = std::move(sums);
  return graph;
}
} // namespace

void
AnnotatedGraph::FillGaps()
{
  for (Annotation & annotation : annotations)
  {
    const std::vector<uint32_t> majorities = FindMajorityLabels(annotation, graph.superpixels->count);
    const std::vector<uint32_t> propagated = PropagateToIgnoredRegions(majorities, graph);
    std::vector<Overlap>        overlaps = annotation.table.GetOverlaps();
    for (const auto [first, second] : graph.edges)
    {
      for (const auto & [gap, neighbor] : { std::pair(first, second), { second, first } })
      {
        if (majorities[gap] == UnknownRegion && majorities[neighbor] != UnknownRegion &&
            propagated[gap] != majorities[neighbor])
        {
          overlaps.push_back({ gap, propagated[gap], 1 });
        }
      }
    }
    annotation.table = OverlapTable(overlaps);
  }
}

TrainingCase::TrainingCase(AnnotatedGraph annotated, bool perChannel, size_t partCount)
  : m_Annotations(std::move(annotated.annotations))
  , m_PartCount(partCount)
  , m_SuperpixelCount(annotated.graph.superpixels->count)
  , m_State(AppendTrueBoundary(std::move(annotated.graph), m_Annotations), perChannel, Execution())
{
  for (size_t edge = 0; edge < GetEdgeCount(); ++edge)
  {
    m_InitialBoundary += GetTrueBoundary(edge);
  }
  for (const Annotation & annotation : m_Annotations)
  {
    const uint64_t pixelCount = std::ranges::fold_left(annotation.table.GetTruthSizes(), uint64_t{}, std::plus<>());
    m_LabeledPixelCount = std::max(m_LabeledPixelCount, static_cast<double>(pixelCount));
  }
  UpdateLabels();
}

double
TrainingCase::GetNormalizedContact(size_t edge) const
{
  return static_cast<double>(m_State.GetGraph().edgeSums[edge][EdgeSum::Contact]) / UnitFace / m_LabeledPixelCount;
}

float
TrainingCase::ComputeSampleWeight(size_t edge) const
{
  const Graph & graph = m_State.GetGraph();
  const auto    getPixelCount = [&](uint32_t region) {
    return static_cast<double>(graph.regionSums[region][RegionSum::PixelCount]);
  };
  const double entropy =
    ComputeSplitEntropy(getPixelCount(graph.edges[edge].first), getPixelCount(graph.edges[edge].second));
  return std::sqrt(std::sqrt(static_cast<float>(entropy / m_LabeledPixelCount)));
}

double
TrainingCase::GetTrueBoundary(size_t edge) const
{
  const Table<uint64_t> & sums = m_State.GetGraph().edgeSums;
  return static_cast<double>(sums[edge][sums.GetWidth() - 1]);
}

void
TrainingCase::UpdateLabels()
{
  m_Labels = ComputeMergeFractions(m_State.GetGraph(), m_Annotations, false);
  double boundary = 0;
  for (size_t edge = 0; edge < GetEdgeCount(); ++edge)
  {
    boundary += GetTrueBoundary(edge);
  }
  m_Recall = m_InitialBoundary > 0 ? boundary / m_InitialBoundary : NAN;
}

auto
TrainingCase::MeasureBoundaryLoss(const std::vector<Join> & joins, std::span<const uint8_t> isSelectedPart) const
  -> BoundaryLoss
{
  std::vector<uint32_t> parents(m_SuperpixelCount);
  std::ranges::iota(parents, 0);
  for (const Join & join : joins)
  {
    parents[join.removed] = join.kept;
  }
  BoundaryLoss loss;
  for (size_t edge = 0; edge < GetEdgeCount(); ++edge)
  {
    if (const double boundary = GetTrueBoundary(edge); boundary > 0 && isSelectedPart[GetPartIndex(edge)] != 0)
    {
      const auto [first, second] = m_State.GetGraph().edges[edge];
      loss.total += boundary / m_InitialBoundary;
      loss.lost +=
        FindRoot(parents.data(), first) == FindRoot(parents.data(), second) ? boundary / m_InitialBoundary : 0;
    }
  }
  return loss;
}

void
TrainingCase::RunStage(const std::vector<float> & weights, const MergeRule & rule, const Execution & execution)
{
  const size_t regionCount = m_State.GetRegionCount();
  m_State.RunStage(weights, rule, execution);
  if (m_State.GetRegionCount() == regionCount)
  {
    return;
  }
  for (Annotation & annotation : m_Annotations)
  {
    annotation.table.MergeResultRegions(m_State.GetParents());
  }
  UpdateLabels();
}
} // namespace itk::segtree

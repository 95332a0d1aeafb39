// SPDX-License-Identifier: Apache-2.0
#include "segtreeBoundaryMeasures.h"

#include "segtreeBoundaryExtraction.h"
#include "segtreeFormat.h"
#include "segtreeJoinOrder.h"
#include "segtreeLabelRuns.h"
#include "segtreeMatching.h"
#include "segtreeParameterNames.h"

#include <algorithm>
#include <utility>

namespace itk::segtree
{
namespace
{
/** Tolerances in units of the finest spacing. */
struct SearchRadii
{
  SearchRadii(const Geometry & geometry, const Tolerance & tolerance)
  {
    VerifyTolerance(tolerance);
    const Grid grid(geometry);
    if (tolerance)
    {
      const auto finestAxis = std::ranges::find(grid.spacing, 1.0) - grid.spacing.begin();
      matching = loose = *tolerance / geometry.spacing[grid.imageAxis[finestAxis]];
    }
    else if (grid.GetDimension() == 2)
    {
      matching = 0.0075 * std::hypot(static_cast<double>(grid.size[0]) * grid.spacing[0],
                                     static_cast<double>(grid.size[1]) * grid.spacing[1]);
    }
  }

  double matching{ 2 };
  double loose{ 2 };
};

/** Compares the boundaries of nested cuts with those of the truths. Cut 0 is the finest. */
class BoundaryComparison
{
public:
  BoundaryComparison(const ImageView & finest,
                     const Truths &    truths,
                     const Tolerance & tolerance,
                     const Execution & execution)
    : m_Geometry(truths.GetCommonGeometry(finest.geometry))
    , m_Radii(m_Geometry, tolerance)
    , m_Lattice(Grid(m_Geometry), std::max(m_Radii.matching, m_Radii.loose))
    , m_Result(ExtractBoundaries(finest, truths, execution))
    , m_Lifetimes(m_Result.GetCount(), 1)
  {}

  /** Sets m_Lifetimes for the cuts after `mergeCounts`, which must be ascending. */
  void
  ComputeLifetimes(const Tree & tree, const std::vector<size_t> & mergeCounts, const Execution & execution)
  {
    m_CutCount = mergeCounts.size();
    std::ranges::fill(m_Lifetimes, 0);
    const JoinOrder joinOrder(tree);
    const auto      updateLifetimes = [&](const RowDifferences & row) {
      const uint32_t * const labels = tree.superpixels->labels.data() + row.firstPixel;
      ForEachBit(row.bits.data(), row.bits.size(), [&](uint32_t x) {
        const uint32_t merge = joinOrder(labels[x], labels[x + row.offset]);
        const auto     cuts = std::ranges::upper_bound(mergeCounts, merge) - mergeCounts.begin();
        uint32_t &     lifetime = m_Lifetimes[m_Result.GetRank(row.firstSite + x)];
        lifetime = std::max(lifetime, static_cast<uint32_t>(cuts));
      });
    };
    ForEachRowDifference(m_Lattice, tree.superpixels->GetView(), m_ValidPixels, execution, updateLifetimes);
  }

  std::vector<Measures>
  ComputeMeasures(const Execution & execution) const
  {
    std::vector<Measures> measures(m_CutCount);
    MeasureLooseRecall(measures, execution.WithProgressRange(0, 0.1));
    MatchPoints(measures, execution.WithProgressRange(0.1, 1));
    return measures;
  }

private:
  /** Extracts the truths' boundaries and returns that of `finest`, within the union of the annotators' valid pixels. */
  SiteBitset
  ExtractBoundaries(const ImageView & finest, const Truths & truths, const Execution & execution)
  {
    for (const ImageView & truth : truths.images)
    {
      const SiteBitset validPixels = ComputeValidPixels(m_Lattice, truth, truths, execution.WithoutProgress());
      m_Truths.emplace_back(
        ThinBoundary(m_Lattice, ExtractBoundary(m_Lattice, truth, validPixels, execution.WithoutProgress())));
      if (m_Truths.size() == 1 || validPixels.empty())
      {
        m_ValidPixels = validPixels;
      }
      std::transform(
        m_ValidPixels.begin(), m_ValidPixels.end(), validPixels.begin(), m_ValidPixels.begin(), std::bit_or<>());
    }
    return ExtractBoundary(m_Lattice, finest, m_ValidPixels, execution);
  }

  /** A truth point is recalled in as many cuts as the maximum lifetime of the result points within the tolerance. */
  void
  MeasureLooseRecall(std::vector<Measures> & measures, const Execution & execution) const
  {
    const Neighborhood  neighborhood(m_Lattice, m_Radii.loose);
    std::vector<double> sums(m_CutCount);
    double              annotatorCount = 0;
    for (const PointSet & truth : m_Truths)
    {
      Buffer<uint32_t> lifetimes(truth.GetCount(), 0);
      execution.WithoutProgress().ForEachRange(lifetimes.size(), 4096, [&](size_t begin, size_t end) {
        for (auto point = static_cast<uint32_t>(begin); point < end; ++point)
        {
          neighborhood.AnyOfNeighbors(truth.GetSite(point), m_Result, [&](uint32_t neighbor, uint16_t) {
            return (lifetimes[point] = std::max(lifetimes[point], m_Lifetimes[neighbor])) == m_CutCount;
          });
        }
      });
      std::vector<size_t> lifetimeHistogram(m_CutCount + 1);
      for (const uint32_t lifetime : lifetimes)
      {
        ++lifetimeHistogram[lifetime];
      }
      size_t recalledCount = lifetimes.size();
      for (size_t cut = 0; cut < m_CutCount && recalledCount > 0; ++cut)
      {
        recalledCount -= lifetimeHistogram[cut];
        sums[cut] += static_cast<double>(recalledCount) / truth.GetCount();
      }
      annotatorCount += truth.GetCount() > 0 ? 1 : 0;
    }
    for (size_t cut = 0; cut < m_CutCount; ++cut)
    {
      measures[cut].looseBoundaryRecall = annotatorCount > 0 ? sums[cut] / annotatorCount : NAN;
    }
    execution.ReportProgress(1);
  }

  /** Iterates from the coarsest cut to the finest, so that updates mostly add points. */
  void
  MatchPoints(std::vector<Measures> & measures, const Execution & execution) const
  {
    std::vector<PointList> pointsByLifetime(m_CutCount + 1);
    for (uint32_t point = 0; point < m_Result.GetCount(); ++point)
    {
      pointsByLifetime[m_Lifetimes[point]].push_back(point);
    }

    // The choice among maximum matchings matters only if the matches of several annotators are united. Points are
    // removed only by thinning a finer 2D cut.
    const bool isVolume = m_Lattice.planeCount > 1;
    const auto makeMatching =
      (isVolume || m_CutCount == 1) && m_Truths.size() == 1 ? MakeMaximumMatching : MakeMinimumCostMatching;
    const Neighborhood                     neighborhood(m_Lattice, m_Radii.matching);
    std::vector<std::unique_ptr<Matching>> matchings;
    for (const PointSet & truth : m_Truths)
    {
      matchings.push_back(makeMatching(m_Result, truth, neighborhood));
    }

    SiteBitset boundary(isVolume ? 0 : m_Lattice.GetWordCount());
    SiteBitset skeleton = boundary;
    size_t     resultCount = 0;
    for (size_t cut = m_CutCount; cut-- > 0;)
    {
      PointList added = std::move(pointsByLifetime[cut + 1]);
      PointList removed;
      if (!isVolume)
      {
        std::ranges::for_each(added, [&](uint32_t point) { SetBit(boundary, m_Result.GetSite(point)); });
        added.clear();
        UpdateSkeleton(boundary, skeleton, added, removed);
      }
      resultCount += added.size() - removed.size();
      execution.WithProgressStep(m_CutCount - 1 - cut, m_CutCount)
        .ForEachNested(matchings.size(), [&](size_t annotator, const Execution & nested) {
          matchings[annotator]->Update(added, removed, nested);
        });
      measures[cut].SetBoundary(CountMatches(matchings, resultCount));
    }
  }

  /** Thins `boundary` into `skeleton`, and appends the changes to `added` and `removed`. */
  void
  UpdateSkeleton(const SiteBitset & boundary, SiteBitset & skeleton, PointList & added, PointList & removed) const
  {
    SiteBitset changed = std::exchange(skeleton, ThinBoundary(m_Lattice, boundary));
    std::ranges::transform(skeleton, changed, changed.begin(), std::bit_xor<>());
    ForEachBit(changed.data(), changed.size(), [&](uint32_t site) {
      ((skeleton[site / 64] >> site % 64 & 1) != 0 ? added : removed).push_back(m_Result.GetRank(site));
    });
  }

  /** A result point counts as matched if it is matched in any truth. */
  BoundaryCounts
  CountMatches(const std::vector<std::unique_ptr<Matching>> & matchings, size_t resultCount) const
  {
    std::vector<bool> isMatched(m_Result.GetCount());
    size_t            truthCount = 0;
    size_t            matchedTruth = 0;
    size_t            matchedResult = 0;
    for (const auto & matching : matchings)
    {
      truthCount += matching->GetMates().size();
      for (const uint32_t mate : matching->GetMates())
      {
        if (mate != Matching::None)
        {
          ++matchedTruth;
          matchedResult += isMatched[mate] ? 0 : 1;
          isMatched[mate] = true;
        }
      }
    }
    return { static_cast<double>(resultCount),
             static_cast<double>(matchedResult),
             static_cast<double>(truthCount),
             static_cast<double>(matchedTruth) };
  }

  Geometry              m_Geometry;
  SearchRadii           m_Radii;
  Lattice               m_Lattice;
  std::vector<PointSet> m_Truths;
  SiteBitset            m_ValidPixels;
  /** The boundary points of the finest cut, before thinning. */
  PointSet m_Result;
  /** For each point of m_Result, the number of cuts that contain it. */
  std::vector<uint32_t> m_Lifetimes;
  size_t                m_CutCount{ 1 };
};

/** ForEachRun throws on a non-integer value. */
void
RequireIntegerValues(const ImageView & labels, const Mask & mask)
{
  if (labels.type == IOComponentEnum::FLOAT || labels.type == IOComponentEnum::DOUBLE)
  {
    ForEachRun({ &labels }, mask, 0, labels.geometry.GetPixelCount(), [](const LabelRuns &) {});
  }
}

void
VerifyBoundaryInputs(const ImageView & labels, const Truths & truths)
{
  RequireLabelImage(labels);
  truths.Verify(labels.geometry, labels.name);
  RequireIntegerValues(labels, truths.mask);
  for (const ImageView & truth : truths.images)
  {
    RequireIntegerValues(truth, truths.mask);
  }
}
} // namespace

void
VerifyTolerance(const Tolerance & tolerance)
{
  if (tolerance && (!std::isfinite(*tolerance) || *tolerance < 0))
  {
    ThrowError("{} is {:g}; expected a finite distance of 0 or more", GetParameterName("tolerance"), *tolerance);
  }
}

Measures
MeasureBoundaries(const ImageView & labels,
                  const Truths &    truths,
                  const Tolerance & tolerance,
                  const Execution & execution)
{
  VerifyBoundaryInputs(labels, truths);
  return BoundaryComparison(labels, truths, tolerance, execution.WithProgressRange(0, 0.1))
    .ComputeMeasures(execution.WithProgressRange(0.1, 1))
    .front();
}

std::vector<Measures>
MeasureBoundaries(const Tree &                tree,
                  const std::vector<size_t> & mergeCounts,
                  const Truths &              truths,
                  const Tolerance &           tolerance,
                  const Execution &           execution)
{
  std::vector<size_t> ascending = mergeCounts;
  std::ranges::sort(ascending);
  ascending.erase(std::unique(ascending.begin(), ascending.end()), ascending.end());

  const ImageView superpixels = tree.superpixels->GetView();
  VerifyBoundaryInputs(superpixels, truths);
  BoundaryComparison comparison(superpixels, truths, tolerance, execution.WithProgressRange(0, 0.05));
  comparison.ComputeLifetimes(tree, ascending, execution.WithProgressRange(0.05, 0.15));
  const std::vector<Measures> measured = comparison.ComputeMeasures(execution.WithProgressRange(0.15, 1));

  std::vector<Measures> measures;
  for (const size_t mergeCount : mergeCounts)
  {
    measures.push_back(measured[std::ranges::lower_bound(ascending, mergeCount) - ascending.begin()]);
  }
  return measures;
}
} // namespace itk::segtree

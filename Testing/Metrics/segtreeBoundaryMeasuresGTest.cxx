// SPDX-License-Identifier: Apache-2.0
#include "segtreeBoundaryMeasures.h"
#include "segtreeTestSupport.h"

#include <set>

namespace itk::segtree
{
namespace
{
using Point = std::array<double, 3>;
using Points = std::vector<Point>;

/** Guo and Hall's thinning, pixel by pixel as Lam, Lee and Suen state it. */
Points
ThinReference(std::set<std::array<int, 2>> pixels, const Grid & grid)
{
  constexpr std::array<std::array<int, 2>, 8> NeighborOffsets{
    { { 0, 1 }, { -1, 1 }, { -1, 0 }, { -1, -1 }, { 0, -1 }, { 1, -1 }, { 1, 0 }, { 1, 1 } }
  };
  for (size_t rotation = 0, unchangedCount = 0; unchangedCount < 2; rotation += 4)
  {
    const auto previous = pixels;
    for (const auto & pixel : previous)
    {
      const auto x = [&](size_t k) {
        return previous.count(
          { pixel[0] + NeighborOffsets[(k - 1) % 8][0], pixel[1] + NeighborOffsets[(k - 1) % 8][1] });
      };
      std::array<size_t, 3> sums{};
      for (size_t k = 1; k <= 4; ++k)
      {
        sums[0] += (1 - x(2 * k - 1)) * (x(2 * k) | x(2 * k + 1));
        sums[1] += x(2 * k - 1) | x(2 * k);
        sums[2] += x(2 * k) | x(2 * k + 1);
      }
      if (sums[0] == 1 && std::min(sums[1], sums[2]) / 2 == 1 &&
          ((x(rotation + 2) | x(rotation + 3) | (1 - x(rotation + 8))) & x(rotation + 1)) == 0)
      {
        pixels.erase(pixel);
      }
    }
    unchangedCount = pixels == previous ? unchangedCount + 1 : 0;
  }
  Points points;
  for (const auto & [y, x] : pixels)
  {
    points.push_back({ x * grid.spacing[0], y * grid.spacing[1], 0 });
  }
  return points;
}

/** Returns the boundary points in units of the minimum spacing, in the order that breaks ties. */
Points
ExtractReferenceBoundary(const ImageView & image, const Mask & mask)
{
  const Grid                   grid(image.geometry);
  const Labels                 labels = GetValues<uint32_t>(image);
  Points                       faces;
  std::set<std::array<int, 2>> pixels;
  for (const Sizes & step :
       { Sizes{ 1, 0, 0 }, Sizes{ 0, 1, 0 }, grid.axes == 3 ? Sizes{ 0, 0, 1 } : Sizes{ 1, 1, 0 } })
  {
    for (size_t pixel = 0; pixel < labels.size(); ++pixel)
    {
      const auto   index = grid.GetCoordinates(pixel);
      const size_t neighbor = pixel + std::inner_product(step.begin(), step.end(), grid.stride.begin(), size_t{});
      const auto   getFaceCenter = [&](size_t axis) {
        return static_cast<double>(2 * index[axis] + step[axis]) / 2 * grid.spacing[axis];
      };
      if (index[0] + step[0] < grid.size[0] && index[1] + step[1] < grid.size[1] && index[2] + step[2] < grid.size[2] &&
          labels[pixel] != labels[neighbor] && mask.Contains(pixel) && mask.Contains(neighbor))
      {
        faces.push_back({ getFaceCenter(0), getFaceCenter(1), getFaceCenter(2) });
        pixels.insert({ static_cast<int>(index[1]), static_cast<int>(index[0]) });
      }
    }
  }
  return grid.axes == 3 ? faces : ThinReference(pixels, grid);
}

/** Returns the result points of the minimum-cost maximum matching, by successive shortest paths with Bellman-Ford. */
std::set<size_t>
FindMatchedPoints(const Points & result, const Points & truth, double tolerance)
{
  struct Arc
  {
    size_t from;
    size_t to;
    double cost;
  };
  const size_t     source = result.size() + truth.size();
  const size_t     sink = source + 1;
  std::vector<Arc> arcs;
  for (size_t resultIndex = 0; resultIndex < result.size(); ++resultIndex)
  {
    arcs.push_back({ source, resultIndex, static_cast<double>(resultIndex) / 65536 });
    for (size_t truthIndex = 0; truthIndex < truth.size(); ++truthIndex)
    {
      const auto [x, y, z] = truth[truthIndex];
      if (const double distance =
            std::hypot(result[resultIndex][0] - x, result[resultIndex][1] - y, result[resultIndex][2] - z);
          distance <= tolerance)
      {
        arcs.push_back({ resultIndex, result.size() + truthIndex, std::round(1024 * distance / tolerance) });
      }
    }
  }
  for (size_t truthIndex = 0; truthIndex < truth.size(); ++truthIndex)
  {
    arcs.push_back({ result.size() + truthIndex, sink, 0 });
  }
  for (std::set<size_t> matched;;)
  {
    std::vector<double> lengths(sink + 1, HUGE_VAL);
    std::vector<Arc *>  predecessors(sink + 1);
    lengths[source] = 0;
    for (std::vector<double> previous; previous != lengths;)
    {
      previous = lengths;
      for (Arc & arc : arcs)
      {
        predecessors[arc.to] = lengths[arc.from] + arc.cost < lengths[arc.to] ? &arc : predecessors[arc.to];
        lengths[arc.to] = std::min(lengths[arc.to], lengths[arc.from] + arc.cost);
      }
    }
    if (predecessors[sink] == nullptr)
    {
      return matched;
    }
    size_t last = sink;
    for (size_t node = sink; node != source; node = predecessors[last]->to)
    {
      last = node;
      *predecessors[node] = { predecessors[node]->to, predecessors[node]->from, -predecessors[node]->cost };
    }
    matched.insert(last);
  }
}

std::array<double, 4>
GetBoundaryCounts(const Measures & measures)
{
  const auto [result, matchedResult, truth, matchedTruth] = measures.boundary;
  return { result, matchedResult, truth, matchedTruth };
}

std::array<double, 4>
ComputeReferenceCounts(const ImageView & labels, const Truths & truths, double tolerance)
{
  const Points     result = ExtractReferenceBoundary(labels, truths.mask);
  std::set<size_t> matchedByAny;
  double           truthPointCount = 0;
  double           matchCount = 0;
  for (const ImageView & image : truths.images)
  {
    const Points           truth = ExtractReferenceBoundary(image, truths.mask);
    const std::set<size_t> matched = FindMatchedPoints(result, truth, tolerance);
    matchedByAny.insert(matched.begin(), matched.end());
    truthPointCount += static_cast<double>(truth.size());
    matchCount += static_cast<double>(matched.size());
  }
  return { static_cast<double>(result.size()), static_cast<double>(matchedByAny.size()), truthPointCount, matchCount };
}

/** Returns two regions that meet after `position` pixels along `axis`. */
ImageView
MakeTwoRegionImage(const Geometry & geometry, unsigned int axis, size_t position)
{
  Labels labels;
  for (size_t pixel = 0; pixel < geometry.GetPixelCount(); ++pixel)
  {
    labels.push_back(Grid(geometry).GetCoordinates(pixel)[axis] < position ? 1 : 2);
  }
  return MakeImage(geometry, labels);
}

Measures
CompareBoundaries(const ImageView &      truth,
                  const ImageView &      result,
                  const Tolerance &      tolerance,
                  std::optional<int64_t> ignore = {})
{
  return MeasureBoundaries(result, MakeTruths({ truth }, ignore), tolerance, {});
}
} // namespace

TEST(BoundaryMeasures, MatchesShiftedBoundaryWithinTolerance)
{
  for (const Geometry & geometry : { MakeGeometry(9), MakeGeometry(9, 7), MakeGeometry(9, 7, 5) })
  {
    const Measures missed =
      CompareBoundaries(MakeTwoRegionImage(geometry, 0, 3), MakeTwoRegionImage(geometry, 0, 5), 1);
    const Measures found = CompareBoundaries(MakeTwoRegionImage(geometry, 0, 3), MakeTwoRegionImage(geometry, 0, 5), 2);
    EXPECT_THAT((std::array{ missed.boundaryRecall, missed.boundaryF, missed.looseBoundaryRecall }), testing::Each(0));
    EXPECT_THAT((std::array{ found.boundaryRecall, found.boundaryF, found.looseBoundaryRecall }), testing::Each(1));
  }
}

TEST(BoundaryMeasures, ToleranceIsInPhysicalUnits)
{
  Geometry geometry = MakeGeometry(6, 6, 6);
  geometry.spacing = { 0.3, 0.3, 4 };
  EXPECT_EQ(CompareBoundaries(MakeTwoRegionImage(geometry, 2, 2), MakeTwoRegionImage(geometry, 2, 3), 3.9).boundaryF,
            0);
  EXPECT_EQ(CompareBoundaries(MakeTwoRegionImage(geometry, 2, 2), MakeTwoRegionImage(geometry, 2, 3), 4).boundaryF, 1);
  EXPECT_EQ(CompareBoundaries(MakeTwoRegionImage(geometry, 0, 1), MakeTwoRegionImage(geometry, 0, 4), 0.9).boundaryF,
            1);
  EXPECT_EQ(CompareBoundaries(MakeTwoRegionImage(geometry, 0, 1), MakeTwoRegionImage(geometry, 0, 4), {}).boundaryF, 0);
  EXPECT_EQ(CompareBoundaries(MakeTwoRegionImage(geometry, 0, 1), MakeTwoRegionImage(geometry, 0, 3), {}).boundaryF, 1);
  EXPECT_EQ(CompareBoundaries(MakeTwoRegionImage(geometry, 0, 1), MakeTwoRegionImage(geometry, 0, 1), 0).boundaryF, 1);
  EXPECT_EQ(CompareBoundaries(MakeTwoRegionImage(geometry, 0, 1), MakeTwoRegionImage(geometry, 2, 5), 1e30).boundaryF,
            1);
  EXPECT_ERROR(CompareBoundaries(MakeTwoRegionImage(geometry, 0, 1), MakeTwoRegionImage(geometry, 0, 1), -1),
               "Tolerance is -1");
}

TEST(BoundaryMeasures, MatchingIsOneToOneAndLooseRecallIsNot)
{
  const Measures measures =
    CompareBoundaries(MakeRowImage<int>({ 1, 1, 2, 2, 3, 3 }), MakeRowImage<int>({ 1, 1, 1, 2, 2, 2 }), 1);
  EXPECT_EQ(measures.boundaryRecall, 0.5);
  EXPECT_EQ(measures.boundaryPrecision, 1);
  EXPECT_EQ(measures.looseBoundaryRecall, 1);
}

TEST(BoundaryMeasures, HandlesEmptyBoundaries)
{
  EXPECT_EQ(CompareBoundaries(MakeRowImage<int>({ 1, 2 }), MakeRowImage<int>({ 1, 1 }), 1).boundaryF, 0);
  EXPECT_EQ(CompareBoundaries(MakeRowImage<int>({ 1, 1 }), MakeRowImage<int>({ 1, 2 }), 1).boundaryPrecision, 0);
  EXPECT_TRUE(
    std::isnan(CompareBoundaries(MakeRowImage<int>({ 1, 1 }), MakeRowImage<int>({ 1, 2 }), 1).boundaryRecall));
  EXPECT_TRUE(std::isnan(CompareBoundaries(MakeRowImage<int>({ 1 }), MakeRowImage<int>({ 1 }), 1).boundaryF));
}

TEST(BoundaryMeasures, ExcludesIgnoredPixels)
{
  const Measures measures =
    CompareBoundaries(MakeRowImage<int>({ 0, 0, 0, 1, 1, 2 }), MakeRowImage<int>({ 4, 5, 5, 6, 6, 7 }), 0, 0);
  EXPECT_THAT(GetBoundaryCounts(measures), testing::Each(1));
  EXPECT_ERROR(CompareBoundaries(MakeRowImage({ 1.0F, 1.5F }), MakeRowImage<int>({ 1, 2 }), 1),
               "expected integer labels");
}

TEST(BoundaryMeasures, EqualsBruteForceMatching)
{
  Random random(1);
  for (uint64_t trial = 0; trial < 90; ++trial)
  {
    const std::array geometries{ MakeGeometry(62 + trial / 15, 7), MakeGeometry(15, 14), MakeGeometry(7, 6, 4) };
    Geometry         geometry = geometries[trial % 3];
    geometry.spacing[1] = trial % 4 == 0 ? 2 : 1;
    std::vector<ImageView> images(1 + random.DrawInteger(3));
    std::ranges::generate(images, [&] { return MakeCellPhantom(geometry, 4, random.Next()).truths[0]; });
    const Truths    truths(images, trial % 5 == 0 ? MakeNoiseImage(geometry, 9, random) : ImageView(), {}, {});
    const ImageView result = MakeCellPhantom(geometry, 2 + random.DrawInteger(9), random.Next()).truths[0];
    const double    tolerance = 0.9 + static_cast<double>(random.DrawInteger(5)) / 2;
    EXPECT_EQ(GetBoundaryCounts(MeasureBoundaries(result, truths, tolerance, MakeExecution(1 + trial % 2))),
              ComputeReferenceCounts(result, truths, tolerance))
      << "trial " << trial;
  }
}

TEST(BoundaryMeasures, IncrementalEqualsPerCutEvaluation)
{
  Random random(2);
  for (uint64_t trial = 0; trial < 12; ++trial)
  {
    const Geometry    geometry = trial % 2 == 0 ? MakeGeometry(90, 70) : MakeGeometry(20, 18, 16);
    const LabeledCase phantom = MakeCellPhantom(geometry, 9, trial);
    const Tree        tree =
      ComputeTree(MakeInputs(phantom.inputs.image, trial < 4 ? MakeNoiseImage(geometry, 30, random) : ImageView()));
    std::vector<ImageView> images{ MakeCellPhantom(geometry, 12, trial).truths[0],
                                   MakeCellPhantom(geometry, 7, trial + 50).truths[0] };
    images.resize(1 + trial / 2 % 2);
    const Truths        truths = MakeTruths(images, trial % 3 == 0 ? std::optional(2) : std::nullopt);
    std::vector<size_t> mergeCounts{ tree.merges.size(), 0, tree.merges.size() - 8, 0 };
    std::generate_n(std::back_inserter(mergeCounts), 8, [&] { return random.DrawInteger(tree.merges.size()); });
    const std::vector<Measures> incremental = MeasureBoundaries(tree, mergeCounts, truths, 2.3, MakeExecution(3));
    for (size_t cut = 0; cut < mergeCounts.size(); ++cut)
    {
      const ImageView cutImage =
        MakeImage(geometry, GetLabels(tree, MakeRegionCut(tree.GetLeafCount() - mergeCounts[cut])));
      const Measures expected = MeasureBoundaries(cutImage, truths, 2.3, {});
      EXPECT_EQ(GetBoundaryCounts(incremental[cut]), GetBoundaryCounts(expected)) << "trial " << trial;
      EXPECT_EQ(incremental[cut].looseBoundaryRecall, expected.looseBoundaryRecall);
    }
  }
}
} // namespace itk::segtree

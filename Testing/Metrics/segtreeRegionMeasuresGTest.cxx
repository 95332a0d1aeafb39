// SPDX-License-Identifier: Apache-2.0
#include "segtreeRegionMeasures.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
Measures
CompareRegions(const std::vector<int> & truth,
               const std::vector<int> & result,
               std::optional<int64_t>   ignore = std::nullopt)
{
  return MeasureRegions(ComputeAnnotations(MakeRowImage(result), MakeTruths({ MakeRowImage(truth) }, ignore), {}));
}

/** Computes the measures from their definitions, over pixels and pixel pairs. */
Measures
ComputeReferenceMeasures(const std::vector<int> & truth, const std::vector<int> & result)
{
  const auto            pixelCount = static_cast<double>(truth.size());
  std::array<double, 4> pairs{};
  std::map<int, double> bestOverlap;
  Measures              measures;
  measures.voi = measures.covering = measures.undersegmentationError = 0;
  for (size_t first = 0; first < truth.size(); ++first)
  {
    std::array<double, 4> counts{};
    for (size_t second = 0; second < truth.size(); ++second)
    {
      ++counts[(truth[first] == truth[second] ? 2 : 0) + (result[first] == result[second] ? 1 : 0)];
    }
    std::transform(counts.begin(), counts.end(), pairs.begin(), pairs.begin(), std::plus<>());
    const auto [neither, inResult, inTruth, both] = counts;
    measures.voi += std::log2((inTruth + both) * (inResult + both) / both / both) / pixelCount;
    measures.undersegmentationError += std::min(both, inResult) / both / pixelCount;
    bestOverlap[truth[first]] = std::max(bestOverlap[truth[first]], both / (pixelCount - neither));
  }
  for (const int label : truth)
  {
    measures.covering += bestOverlap[label] / pixelCount;
  }
  pairs[3] -= pixelCount;
  const auto [neither, inResult, inTruth, both] = pairs;
  measures.pri = (neither + both) / (pixelCount * (pixelCount - 1));
  measures.adjustedRandIndex = 2 * (both * neither - inResult * inTruth) /
                               ((both + inTruth) * (inTruth + neither) + (both + inResult) * (inResult + neither));
  measures.adaptedRandError = 1 - ComputeFScore(both / (both + inResult), both / (both + inTruth));
  return measures;
}
} // namespace

TEST(RegionMeasures, RandPrecisionIsRelativeToResultPairs)
{
  const Measures measures = CompareRegions({ 1, 2, 3, 2 }, { 1, 1, 1, 1 });
  EXPECT_DOUBLE_EQ(measures.randPrecision, 1.0 / 6);
  EXPECT_DOUBLE_EQ(measures.randRecall, 1);
  EXPECT_DOUBLE_EQ(measures.adaptedRandError, 5.0 / 7);
}

TEST(RegionMeasures, EqualPartitionsHavePerfectScores)
{
  for (const std::vector<int> & labels :
       { std::vector{ 1 }, { 1, 2 }, { 1, 1 }, { 3, 3, 3, 1, 1, 1, 1, 1, 2, 3, 4, 4 } })
  {
    const Measures measures = CompareRegions(labels, labels);
    EXPECT_THAT((std::array{ measures.adaptedRandError, measures.voi, measures.undersegmentationError }),
                testing::Each(0));
    EXPECT_THAT((std::array{ measures.covering, measures.pri, measures.adjustedRandIndex, measures.asa }),
                testing::Each(1));
  }
}

TEST(RegionMeasures, AreIndependentOfLabelValuesAndThreadCount)
{
  Random                random(3);
  const Geometry        geometry = MakeGeometry(130, 100, 90);
  const ImageView       result = MakeCellPhantom(geometry, 12, 1).truths[0];
  const Truths          truths({ MakeNoiseImage(geometry, 300, random) }, MakeNoiseImage(geometry, 4, random), 7, {});
  const Labels          truth = GetValues<uint32_t>(truths.images[0]);
  std::vector<uint64_t> ids = GetValues<uint64_t>(result);
  std::vector<Overlap>  overlaps;
  for (size_t pixel = 0; pixel < ids.size(); ++pixel)
  {
    overlaps.push_back(
      { static_cast<uint32_t>(ids[pixel]), truth[pixel], truths.mask.Contains(pixel) && truth[pixel] != 7 ? 1U : 0U });
    ids[pixel] = ~(ids[pixel] << 40);
  }
  const Measures measures = MeasureRegions(ComputeAnnotations(result, truths, {}));
  EXPECT_NEAR(measures.voi, MeasureRegions({ { OverlapTable(overlaps), 0 } }).voi, 1e-12);
  EXPECT_EQ(MeasureRegions(ComputeAnnotations(MakeImage(geometry, ids), truths, MakeExecution(3))).voi, measures.voi);
}

TEST(RegionMeasures, VoiTermsAreInBits)
{
  EXPECT_DOUBLE_EQ(CompareRegions({ 1, 1, 1, 1 }, { 1, 1, 2, 2 }).voiSplit, 1);
  EXPECT_DOUBLE_EQ(CompareRegions({ 1, 1, 1, 1 }, { 1, 1, 2, 2 }).voiMerge, 0);
  EXPECT_DOUBLE_EQ(CompareRegions({ 1, 2, 3 }, { 1, 1, 0 }).voiMerge, 2.0 / 3);
  EXPECT_DOUBLE_EQ(CompareRegions({ 1, 1, 1, 2 }, { 1, 1, 1, 1 }).normalizedVoi, 1);
}

TEST(RegionMeasures, IgnoreLabelIsOptionalAndAppliesOnlyToTruth)
{
  EXPECT_EQ(CompareRegions({ 0, 0, 1, 1 }, { 1, 2, 3, 3 }, 0).voi, 0);
  EXPECT_EQ(CompareRegions({ 0, 0, 1, 1 }, { 1, 2, 3, 3 }).voi, 0.5);
  EXPECT_DOUBLE_EQ(CompareRegions({ 1, 2, 3 }, { 1, 0, 0 }, 0).voiMerge, 2.0 / 3);
  EXPECT_ERROR(CompareRegions({ 0, 0 }, { 1, 2 }, 0), "no pixel");
}

TEST(RegionMeasures, CoveringIsWeightedByTruthRegions)
{
  EXPECT_DOUBLE_EQ(CompareRegions({ 1, 1, 1, 2 }, { 1, 1, 1, 1 }).covering, 0.625);
}

TEST(RegionMeasures, AchievableMeasuresUseMajorityLabels)
{
  // The majority labels are 0, 5 and 5. Class 5 is assigned 5 pixels, of which 3 are correct; class 9 is assigned none.
  const Measures measures = CompareRegions({ 0, 0, 5, 5, 5, 0, 5, 9 }, { 1, 1, 1, 2, 2, 2, 3, 3 });
  EXPECT_DOUBLE_EQ(measures.asa, 5.0 / 8);
  EXPECT_DOUBLE_EQ(measures.achievableDice, (2.0 * 3 / (5 + 4) + 0) / 2);
  EXPECT_TRUE(std::isnan(CompareRegions({ 0, 0 }, { 1, 2 }).achievableDice));
}

TEST(RegionMeasures, LargeCountsDoNotOverflow)
{
  const Measures measures =
    MeasureRegions({ { OverlapTable({ { 0, 0, 5'000'000'000 }, { 1, 1, 5'000'000'000 } }), std::nullopt } });
  EXPECT_EQ(measures.pri, 1);
  EXPECT_EQ(measures.voi, 0);
}

TEST(RegionMeasures, EqualBruteForce)
{
  Random random(1);
  for (uint64_t trial = 0; trial < 40; ++trial)
  {
    const auto     truth = GetValues<int>(MakeNoiseImage(MakeGeometry(9 + 3 * trial), 2 + trial % 7, random));
    const auto     result = GetValues<int>(MakeNoiseImage(MakeGeometry(truth.size()), 1 + trial, random));
    const Measures measures = CompareRegions(truth, result);
    const Measures expected = ComputeReferenceMeasures(truth, result);
    for (const Measure measure : { &Measures::pri,
                                   &Measures::adjustedRandIndex,
                                   &Measures::adaptedRandError,
                                   &Measures::voi,
                                   &Measures::covering,
                                   &Measures::undersegmentationError })
    {
      EXPECT_NEAR(measures.*measure, expected.*measure, 1e-12);
    }
  }
}

TEST(RegionMeasures, IncrementalEqualsPerCutEvaluation)
{
  Random            random(1);
  const LabeledCase phantom = MakeCellPhantom(MakeGeometry(50, 40), 8, 1);
  const Tree   tree = ComputeTree(MakeInputs(phantom.inputs.image, MakeNoiseImage(MakeGeometry(50, 40), 20, random)));
  const Truths truths = MakeTruths({ phantom.truths[0], MakeCellPhantom(MakeGeometry(50, 40), 5, 2).truths[0] }, 3);
  const std::vector<size_t> mergeCounts{ 17, 0, 0, 1, tree.merges.size(), tree.merges.size() - 5 };
  const auto                annotations = ComputeAnnotations(*tree.superpixels, truths, {});
  const CutMeasures         measures = MeasureCuts(tree, annotations, mergeCounts);
  const std::vector<double> asa = ComputeAsaCurve(tree, annotations);
  for (size_t cut = 0; cut < mergeCounts.size(); ++cut)
  {
    const ImageView cutImage =
      MakeImage(MakeGeometry(50, 40), GetLabels(tree, MakeRegionCut(tree.GetLeafCount() - mergeCounts[cut])));
    const Measures expected = MeasureRegions(ComputeAnnotations(cutImage, truths, {}));
    for (const NamedMeasure & measure : ListMeasures({ true, false }))
    {
      EXPECT_NEAR(measures.cuts[cut].*measure.member, expected.*measure.member, 1e-12) << measure.key;
    }
    EXPECT_NEAR(asa[mergeCounts[cut]], expected.asa, 1e-12);
    EXPECT_GE(measures.bestCovering, expected.covering);
  }
}
} // namespace itk::segtree

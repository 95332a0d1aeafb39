// SPDX-License-Identifier: Apache-2.0
#include "segtreeClasses.h"
#include "segtreeNodeDice.h"
#include "segtreeObjectMeasures.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
ObjectCounts
CountRowMatches(const std::vector<int> & result, const std::vector<int> & truth, std::optional<int64_t> ignore = {})
{
  return CountObjectMatches(MakeRowImage(result), MakeTruths({ MakeRowImage(truth) }, ignore), {});
}

double
GetObjectMeasure(const std::vector<ObjectCounts> & cases, const std::string & key)
{
  return GetByKey(SummarizeObjects(cases).values, key);
}

/** Raises each truth label's entry of `bestDice` to its highest Dice with a nonzero label of `regions`. */
void
UpdateBestDice(const Labels & regions, const Labels & truth, std::map<uint32_t, double> & bestDice)
{
  std::map<std::pair<uint32_t, uint32_t>, double> overlaps;
  std::map<uint32_t, double>                      regionSizes;
  std::map<uint32_t, double>                      truthSizes;
  for (size_t pixel = 0; pixel < truth.size(); ++pixel)
  {
    ++overlaps[{ regions[pixel], truth[pixel] }];
    ++regionSizes[regions[pixel]];
    ++truthSizes[truth[pixel]];
  }
  for (const auto & [labels, count] : overlaps)
  {
    if (const auto [region, object] = labels; region != 0 && object != 0 && truthSizes[object] >= 50)
    {
      bestDice[object] = std::max(bestDice[object], 2 * count / (regionSizes[region] + truthSizes[object]));
    }
  }
}

double
AverageBestDice(const std::map<uint32_t, double> & bestDice)
{
  RunningMean mean;
  for (const auto & [object, dice] : bestDice)
  {
    mean.Add(dice);
  }
  return mean.GetValue();
}
} // namespace

TEST(ObjectMeasures, MatchesWorkedExample)
{
  // The objects have the IoU 1 and 3/4, one is missed, and two are spurious.
  const ObjectCounts counts =
    CountRowMatches({ 7, 7, 0, 2, 2, 2, 0, 0, 0, 4, -5 }, { 1, 1, 0, 2, 2, 2, 2, 3, 0, 0, 0 });
  EXPECT_THAT(counts.matches, testing::ElementsAre(2, 2, 2, 2, 2, 2, 1, 1, 1, 1));
  for (const auto & [key, expected] : NamedValues{ { "object_f1", 4.0 / 7 },
                                                   { "object_precision", 0.5 },
                                                   { "object_recall", 2.0 / 3 },
                                                   { "object_ap_50", 0.4 },
                                                   { "object_ap", (6 * 0.4 + 4.0 / 6) / 10 },
                                                   { "panoptic_quality", 0.5 },
                                                   { "segmentation_quality", 0.875 } })
  {
    EXPECT_DOUBLE_EQ(GetObjectMeasure({ counts }, key), expected) << key;
  }
}

TEST(ObjectMeasures, ExactHalvesMatchOnce)
{
  EXPECT_DOUBLE_EQ(CountRowMatches({ 1, 1, 2, 2 }, { 1, 1, 1, 1 }).GetF1(), 2.0 / 3);
  EXPECT_DOUBLE_EQ(CountRowMatches({ 1, 1, 1, 1 }, { 1, 1, 2, 2 }).GetF1(), 2.0 / 3);
}

TEST(ObjectMeasures, BackgroundMatchesNoObject)
{
  EXPECT_EQ(CountRowMatches({ 1, 1, 0, 0 }, { 0, 0, 1, 1 }).GetF1(), 0);
  EXPECT_EQ(GetObjectMeasure({ CountRowMatches({ 0, 0 }, { 0, 1 }) }, "object_precision"), 0);
  EXPECT_TRUE(std::isnan(GetObjectMeasure({ CountRowMatches({ 0, 1 }, { 0, 0 }) }, "object_recall")));
  EXPECT_TRUE(std::isnan(CountRowMatches({ 0, 0 }, { 0, 0 }).GetF1()));
}

TEST(ObjectMeasures, RespectsIgnoreLabelMaskAndAnnotators)
{
  EXPECT_EQ(CountRowMatches({ 1, 1, 1, 2, 0 }, { 1, 9, 9, 9, 0 }, 9).GetF1(), 1);
  const ImageView result = MakeRowImage({ 1, 0, 2, 3 });
  const Truths    truths(
    { MakeRowImage({ 1, 0, 2, 0 }), MakeRowImage({ 1, 0, 0, 0 }) }, MakeRowImage({ 1, 1, 1, 0 }), {}, {});
  const ObjectCounts counts = CountObjectMatches(result, truths, {});
  EXPECT_EQ(std::tuple(counts.result, counts.truth, counts.matches[0]), std::tuple(2.0, 1.5, 1.5));
}

TEST(ObjectMeasures, PoolsCasesAndGivesTheirSpread)
{
  const std::vector cases{ CountRowMatches({ 1, 2, 3 }, { 1, 2, 3 }),
                           CountRowMatches({ 0, 0, 0 }, { 0, 0, 0 }),
                           CountRowMatches({ 0, 0, 0 }, { 0, 0, 1 }) };
  EXPECT_DOUBLE_EQ(GetObjectMeasure(cases, "object_f1"), 6.0 / 7);
  EXPECT_EQ(GetObjectMeasure(cases, "object_f1_mean"), 0.5);
  EXPECT_DOUBLE_EQ(GetObjectMeasure(cases, "object_f1_std"), std::sqrt(0.5));
  EXPECT_EQ(GetObjectMeasure(cases, "object_f1_q1"), 0.25);
  EXPECT_EQ(GetObjectMeasure(cases, "cases"), 3);
}

TEST(ObjectMeasures, SuperpixelTablesEqualBruteForce)
{
  Random            random(1);
  const Geometry    geometry = MakeGeometry(50, 40);
  const LabeledCase phantom = MakeCellPhantom(geometry, 14, 1);
  const Tree        tree = ComputeTree(MakeInputs(phantom.inputs.image, MakeNoiseImage(geometry, 20, random)));
  Labels            truth = GetValues<uint32_t>(phantom.truths[0]);
  std::ranges::replace(truth, 3U, 0U);
  const Truths truths = MakeTruths({ MakeImage(geometry, truth) });
  const auto   annotations = ComputeAnnotations(*tree.superpixels, truths, {});

  std::map<uint32_t, double> ofNodes;
  for (size_t mergeCount = 0; mergeCount <= tree.merges.size(); ++mergeCount)
  {
    const Partition partition = ComputePartitionAfter(tree, mergeCount);
    const ImageView labels = MakeLabelView(tree, partition, {});
    UpdateBestDice(GetValues<uint32_t>(labels), truth, ofNodes);
    EXPECT_EQ(CountObjectMatches(annotations, partition).GetF1(), CountObjectMatches(labels, truths, {}).GetF1());
  }
  std::map<uint32_t, double> ofCut;
  UpdateBestDice(GetLabels(tree), truth, ofCut);
  const NamedValues values = MeasureNodeDice(tree, annotations);
  EXPECT_NEAR(GetByKey(values, "best_node_dice"), AverageBestDice(ofNodes), 1e-12);
  EXPECT_NEAR(GetByKey(values, "cut_dice"), AverageBestDice(ofCut), 1e-12);
}
} // namespace itk::segtree

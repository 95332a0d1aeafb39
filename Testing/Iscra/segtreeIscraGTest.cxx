// SPDX-License-Identifier: Apache-2.0
#include "segtreeDenseSift.h"
#include "segtreePairFeatures.h"
#include "segtreeRegionMeasures.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
Superpixels
MakeSuperpixels(const Geometry & geometry, const Labels & labels)
{
  return { geometry, { labels.begin(), labels.end() }, *std::ranges::max_element(labels), {} };
}

auto
SummarizeShape(const RegionShape & shape)
{
  std::vector<double> areas;
  std::ranges::transform(shape.hulls, std::back_inserter(areas), std::mem_fn(&ConvexHull::GetArea));
  const Moments & moments = shape.moments;
  return std::tuple(shape.euler, areas, moments.pixels, moments.first, moments.second, moments.begin, moments.end);
}

LabeledCase
MakeColorPhantom(uint64_t seed)
{
  LabeledCase phantom = MakeCellPhantom(MakeGeometry(72, 60), 6, seed, 3);
  phantom.inputs.image.color = true;
  return phantom;
}
} // namespace

TEST(RegionShape, DescribesRingShellAndTorus)
{
  const RegionShape ring =
    ComputeShapes(MakeSuperpixels(MakeGeometry(4, 3), { 1, 1, 1, 1, 1, 2, 1, 0, 1, 1, 1, 0 })).at(0);
  EXPECT_EQ(ring.euler, 0);
  EXPECT_EQ(ring.hulls.at(0).GetArea(), 11);
  EXPECT_EQ(ring.moments.second[0][0], 4 * 3 + 2 + 9);

  Labels cube(27, 1);
  cube[13] = 2;
  EXPECT_EQ(ComputeShapes(MakeSuperpixels(MakeGeometry(3, 3, 3), cube)).at(0).euler, 2);
  cube[4] = cube[22] = 2;
  EXPECT_EQ(ComputeShapes(MakeSuperpixels(MakeGeometry(3, 3, 3), cube)).at(0).euler, 0);
}

TEST(RegionShape, MergedShapeEqualsRecomputedShape)
{
  Random random(1);
  for (int trial = 0; trial < 60; ++trial)
  {
    const Geometry geometry = MakeRandomGeometry(random);
    Labels         labels = GetValues<uint32_t>(MakeNoiseImage(geometry, 8, random));
    labels[0] = 1;
    labels = FloodFillComponents(labels, geometry);
    std::vector<RegionShape> shapes = ComputeShapes(MakeSuperpixels(geometry, labels));
    while (shapes.size() > 1 + trial % 3U)
    {
      const auto   kept = static_cast<uint32_t>(random.DrawInteger(shapes.size() - 1));
      const double jointArea = ConvexHull::ComputeJointArea(shapes[kept].hulls[0], shapes.back().hulls[0]);
      std::ranges::replace(labels, static_cast<uint32_t>(shapes.size()), kept + 1);
      shapes[kept].Merge(shapes.back());
      shapes.pop_back();
      ASSERT_EQ(shapes[kept].hulls[0].GetArea(), jointArea);
    }
    const std::vector<RegionShape> recomputed = ComputeShapes(MakeSuperpixels(geometry, labels));
    for (size_t region = 0; region < shapes.size(); ++region)
    {
      EXPECT_EQ(SummarizeShape(shapes[region]), SummarizeShape(recomputed[region]));
    }
  }
}

TEST(DenseSift, StripesOfTwoDirectionsShareNoWord)
{
  Plane values;
  for (size_t pixel = 0; pixel < size_t{ 128 } * 64; ++pixel)
  {
    values.push_back(static_cast<float>((pixel % 128 < 64 ? pixel / 128 : pixel) / 2 % 2));
  }
  for (const Buffer<uint8_t> & words : ComputeSiftWords(values, Grid(MakeGeometry(128, 64))))
  {
    EXPECT_EQ(words[20 * 128 + 20], words[44 * 128 + 36]);
    EXPECT_NE(words[20 * 128 + 20], words[20 * 128 + 100]);
  }
}

TEST(Iscra, MergedWordHistogramsEqualRecomputedOnes)
{
  Inputs         inputs = MakeColorPhantom(1).inputs;
  const Recipe & recipe = LoadModel("iscra")->FindNearestRecipe(inputs.GetKind());
  Graph          graph = ImageToGraph(inputs, recipe, { true }, {});
  const Tree     tree = GraphToTree(graph, recipe, {});
  inputs.superpixels = MakeImage(inputs.image.geometry, GetLabels(tree, MakeRegionCut(4)));
  const Graph recomputed = ImageToGraph(inputs, recipe, { true }, {});

  const Labels regionOfLabel = ComputePartitionAfter(tree, tree.GetLeafCount() - 4).labels;
  Labels       firstLeaves;
  for (uint32_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
  {
    if (regionOfLabel[leaf + 1] > firstLeaves.size())
    {
      firstLeaves.push_back(leaf);
      continue;
    }
    graph.MergeRegions(firstLeaves[regionOfLabel[leaf + 1] - 1], leaf);
  }
  ASSERT_EQ(graph.words.GetWidth(), 13 * WordBinCount);
  for (uint32_t region = 0; region < 4; ++region)
  {
    EXPECT_TRUE(std::equal(recomputed.words[region], recomputed.words[region + 1], graph.words[firstLeaves[region]]));
    EXPECT_EQ(SummarizeShape(recomputed.shapes[region]), SummarizeShape(graph.shapes[firstLeaves[region]]));
  }
}

TEST(Iscra, SevenClassMapsYield39Weights)
{
  const auto loadCase = [](size_t seed) {
    Random      random(seed);
    LabeledCase phantom = MakeColorPhantom(seed);
    phantom.inputs.featureMaps = { MakeImage(
      MakeGeometry(72, 60), GetValues<uint8_t>(MakeNoiseImage(MakeGeometry(72, 60), 256, random, 7)), 7) };
    return phantom;
  };
  const Model model = TrainModel({ 4, loadCase, std::nullopt }, *LoadModel("iscra"), {}, MakeExecution(2));
  EXPECT_EQ(model.recipes.at(0).GetCascade()->stages.at(0).weights.size(), 39);
  EXPECT_EQ(FormatModel(ParseModel(FormatModel(model))), FormatModel(model));
  EXPECT_ERROR(ImageToTree(MakeColorPhantom(1).inputs, model, {}), "needs a colour image with 7 more channels");
}

TEST(Iscra, LevelIsStageDividedByStageCount)
{
  const LabeledCase phantom = MakeColorPhantom(2);
  const auto        model = LoadModel("iscra");
  const Tree        tree = ImageToTree(phantom.inputs, *model, MakeExecution(3));
  const auto        stageCount =
    static_cast<double>(model->FindNearestRecipe(phantom.inputs.GetKind()).GetCascade()->stages.size());
  for (size_t merge = 0; merge < tree.merges.size(); ++merge)
  {
    EXPECT_EQ(tree.levels[merge], std::min(tree.stages[merge] / stageCount, 1.0));
  }
  EXPECT_EQ(tree.merges, ImageToTree(phantom.inputs, *model, {}).merges);
  EXPECT_GT(MeasureRegions(ComputeAnnotations(MakeImage(MakeGeometry(72, 60), GetLabels(tree, MakeRegionCut(6))),
                                              MakeTruths(phantom.truths),
                                              {}))
              .covering,
            0.8);
}

TEST(Iscra, SupportsVolumesWithMultiScalePb)
{
  Model initialModel = *LoadModel("iscra");
  EXPECT_ERROR(ImageToTree(MakeCellPhantom(MakeGeometry(9, 9, 9), 2, 1).inputs, initialModel, {}),
               "2D images only; for a volume, use the model generic");
  for (Recipe & recipe : initialModel.recipes)
  {
    recipe.detector = MultiScalePbDetector();
  }
  const auto  loadCase = [](size_t seed) { return MakeCellPhantom(MakeGeometry(30, 26, 22), 6, seed); };
  const Model model = TrainModel({ 3, loadCase, std::nullopt }, initialModel, {}, MakeExecution(2));
  EXPECT_EQ(model.recipes.at(0).GetCascade()->features.size(), 1 + 1 + 1 + 19 + 2);
  const LabeledCase phantom = loadCase(7);
  const Labels      labels = GetLabels(ImageToTree(phantom.inputs, model, {}), MakeRegionCut(8));
  EXPECT_GT(
    MeasureRegions(ComputeAnnotations(MakeImage(MakeGeometry(30, 26, 22), labels), MakeTruths(phantom.truths), {})).asa,
    0.8);
}

TEST(Iscra, TinyConstantAndMaskedImagesYieldValidTrees)
{
  Random random(1);
  for (const char * name : { "iscra", "gpb-ucm", "mpb" })
  {
    const auto model = LoadModel(name);
    for (const Geometry & geometry : { MakeGeometry(1),
                                       MakeGeometry(2),
                                       MakeGeometry(1, 9),
                                       MakeGeometry(5, 4),
                                       MakeGeometry(900),
                                       MakeGeometry(70, 60) })
    {
      VerifyTree(ImageToTree(MakeInputs(MakeNoiseImage(geometry, 200, random)), *model, {}));
      VerifyTree(ImageToTree(MakeInputs(MakeNoiseImage(geometry, 1, random)), *model, {}));
    }
    const ImageView    mask = MakeCellPhantom(MakeGeometry(40, 30), 3, 1).truths[0];
    Labels             inside = GetValues<uint32_t>(mask);
    std::vector<float> values = GetValues<float>(MakeCellPhantom(MakeGeometry(40, 30), 5, 2).inputs.image);
    std::ranges::replace(inside, 2, 0);
    const Tree expected =
      ImageToTree(MakeInputs(MakeImage(mask.geometry, values), MakeImage(mask.geometry, inside)), *model, {});
    std::transform(values.begin(), values.end(), inside.begin(), values.begin(), [](float value, uint32_t label) {
      return label == 0 ? NAN : value;
    });
    EXPECT_EQ(ImageToTree(MakeInputs(MakeImage(mask.geometry, values)), *model, {}).merges, expected.merges) << name;
  }
}
} // namespace itk::segtree

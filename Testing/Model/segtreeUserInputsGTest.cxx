// SPDX-License-Identifier: Apache-2.0
#include "segtreeClasses.h"
#include "segtreeNetwork.h"
#include "segtreeRegionMeasures.h"
#include "segtreeTestNetwork.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
/** Returns cells of equal intensity with dark, noisy membranes, on which the gradient fails. The membranes have
 * label 0. */
LabeledCase
MakeMembranePhantom(const Geometry & geometry, uint64_t seed)
{
  Labels             truth = GetValues<uint32_t>(MakeCellPhantom(geometry, 12, seed).truths.front());
  const Labels       cells = truth;
  const Grid         grid(geometry);
  Random             random(seed);
  std::vector<float> values;
  for (size_t pixel = 0; pixel < cells.size(); ++pixel)
  {
    truth[pixel] += 1;
    grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int axis) {
      truth[pixel] = axis < 2 && cells[neighbor] != cells[pixel] ? 0 : truth[pixel];
    });
    values.push_back(static_cast<float>((truth[pixel] == 0 ? 0 : 60) + random.DrawInteger(70)));
  }
  return { MakeInputs(MakeImage(geometry, values)), { MakeImage(geometry, truth) } };
}

/** Returns two identical discs, with label 3 on the left and 7 on the right, and a brighter disc with label 0. */
LabeledCase
MakeOrganPhantom(uint64_t seed)
{
  const Geometry     geometry = MakeGeometry(48, 32);
  Random             random(seed);
  std::vector<float> values(geometry.GetPixelCount());
  std::vector<int>   truth(values.size());
  std::ranges::generate(values, [&] { return static_cast<float>(random.DrawInteger(30)); });
  for (const auto & [label, left] : { std::pair(3, 7), { 0, 22 }, { 7, 37 } })
  {
    const std::array center{ left + 4 * random.DrawUniform(), 8 + 16 * random.DrawUniform() };
    for (size_t pixel = 0; pixel < values.size(); ++pixel)
    {
      const size_t y = pixel / 48;
      if (std::hypot(static_cast<double>(pixel % 48) - center[0], static_cast<double>(y) - center[1]) < 5)
      {
        values[pixel] += label == 0 ? 200 : 100;
        truth[pixel] = label;
      }
    }
  }
  return { MakeInputs(MakeImage(geometry, values)), { MakeImage(geometry, truth) } };
}

double
ComputeModelVoi(const Model & model, const LabeledCase & labeled)
{
  const Tree tree = ImageToTree(labeled.inputs, model, {});
  return MeasureRegions(ComputeAnnotations(
                          MakeImage(labeled.inputs.image.geometry, GetLabels(tree)), MakeTruths(labeled.truths, 0), {}))
    .voi;
}

Labels
ComputeClassLabels(const Tree & tree)
{
  return GetValues<uint32_t>(MakeLabelView(tree, ComputeMostProbableClasses(tree), {}));
}

template <typename T>
std::vector<T>
FlipRows(std::vector<T> values, ptrdiff_t width)
{
  for (auto row = values.begin(); row != values.end(); row += width)
  {
    std::reverse(row, row + width);
  }
  return values;
}
} // namespace

TEST(UserInputs, TrainingOnOneImageGeneralizesAndIsIndependentOfThreadCount)
{
  const CaseSource      cases{ 1, [](size_t) { return MakeMembranePhantom(MakeGeometry(64, 64), 1); }, std::nullopt };
  const WarningRecorder recorder;
  const Model           model = TrainModel(cases, *MakeUntrainedModel(), {}, recorder.execution);
  EXPECT_THAT(recorder.warnings,
              testing::ElementsAre(testing::HasSubstr("truth type: partition"),
                                   testing::HasSubstr("label 0 of the truths runs between"),
                                   testing::HasSubstr("by cross-validation, expect VOI")));
  const Model quick = MakeQuickInitialModel(0.15);
  EXPECT_EQ(FormatModel(TrainModel(cases, quick, {}, {})), FormatModel(TrainModel(cases, quick, {}, MakeExecution(3))));

  const LabeledCase heldOut = MakeMembranePhantom(MakeGeometry(90, 70), 2);
  EXPECT_LT(ComputeModelVoi(model, heldOut), 0.3);
  EXPECT_GT(ComputeModelVoi(*LoadModel(GenericModelName), heldOut), 1);
  EXPECT_EQ(ImageToTree(heldOut.inputs, ParseModel(FormatModel(model)), MakeExecution(3)).merges,
            ImageToTree(heldOut.inputs, model, {}).merges);
  EXPECT_ERROR(ImageToTree(MakeCellPhantom(MakeGeometry(20, 20), 3, 0, 2).inputs, model, {}),
               "the model needs 1 channel");
  EXPECT_EQ(ImageToTree(MakeInputs(MakeRowImage({ 1 })), model, {}).GetLeafCount(), 1U);
}

TEST(UserInputs, ExpectedScoreIsEstimatedOutOfFold)
{
  // The image is independent of the ground truth, but is small enough for the network to overfit.
  const auto loadCase = [](size_t index) {
    Random      random(index);
    LabeledCase labeled = MakeCellPhantom(MakeGeometry(32, 32), 6, index);
    labeled.inputs.image = MakeNoiseImage(MakeGeometry(32, 32), 256, random);
    return labeled;
  };
  const WarningRecorder recorder;
  TrainModel({ 4, loadCase, std::nullopt }, *MakeUntrainedModel(), {}, recorder.execution);
  const std::string & warning = recorder.warnings.back();
  EXPECT_GT(std::stod(warning.substr(warning.find("VOI ") + 4)), 1.3);
}

TEST(UserInputs, ThickSlicesHavePerSliceSuperpixelsAndMergeIn3D)
{
  Geometry geometry = MakeGeometry(40, 40, 4);
  geometry.spacing = { 4, 4, 40 };
  const auto makeStack = [&](uint64_t seed) {
    const LabeledCase  slice = MakeMembranePhantom(MakeGeometry(40, 40), seed);
    Random             random(seed);
    std::vector<float> values;
    Labels             truth;
    for (size_t pixel = 0; pixel < geometry.GetPixelCount(); ++pixel)
    {
      truth.push_back(static_cast<const uint32_t *>(slice.truths[0].data)[pixel % 1600]);
      values.push_back(static_cast<float>((truth.back() == 0 ? 0 : 60) + random.DrawInteger(70)));
    }
    return LabeledCase{ MakeInputs(MakeImage(geometry, values)), { MakeImage(geometry, truth) } };
  };
  const Model model = TrainModel({ 3, makeStack, 0 }, MakeQuickInitialModel(0.4), {}, MakeExecution(2));
  EXPECT_LT(ComputeModelVoi(model, makeStack(9)), 0.4);
  const Labels superpixels = GetLabels(*ImageToTree(makeStack(9).inputs, model, {}).superpixels);
  EXPECT_LT(*std::max_element(superpixels.begin(), superpixels.begin() + 1600),
            *std::min_element(superpixels.begin() + 1600, superpixels.end()));
}

TEST(UserInputs, ClassLabelsAreIndependentOfImageOrientation)
{
  TrainingOptions options;
  options.classes = true;
  options.classNames = { { 7, "right" } };
  const Model model = ParseModel(
    FormatModel(TrainModel({ 12, MakeOrganPhantom, std::nullopt }, *MakeUntrainedModel(), options, MakeExecution(2))));
  const LabeledCase heldOut = MakeOrganPhantom(99);
  const Tree        tree = ImageToTree(heldOut.inputs, model, {});
  EXPECT_EQ(tree.superpixels->classes.GetNames(),
            (std::map<int64_t, std::string>{ { 0, "" }, { 3, "" }, { 7, "right" } }));
  const Labels labels = ComputeClassLabels(tree);
  const Labels truth = GetValues<uint32_t>(heldOut.truths.front());
  EXPECT_LT(std::inner_product(labels.begin(), labels.end(), truth.begin(), 0, std::plus<>(), std::not_equal_to<>()),
            10);

  Geometry reversed = heldOut.inputs.image.geometry;
  reversed.direction[0][0] = -1;
  const Inputs mirrored = MakeInputs(MakeImage(reversed, FlipRows(GetValues<float>(heldOut.inputs.image), 48)));
  EXPECT_EQ(FlipRows(ComputeClassLabels(ImageToTree(mirrored, model, {})), 48), labels);
}

TEST(UserInputs, ClassesRequireTwoLabelsAndAModelWithClasses)
{
  TrainingOptions options;
  options.classes = true;
  const auto loadCase = [](size_t) {
    return LabeledCase{ MakeInputs(MakeRowImage({ 1, 2, 3 })), { MakeRowImage({ 4, 4, 4 }) } };
  };
  EXPECT_ERROR(TrainModel({ 1, loadCase, std::nullopt }, *MakeUntrainedModel(), options, {}),
               "the truths have 1 classes; expected 2 to 255");
  EXPECT_ERROR(TrainModel({ 1, loadCase, std::nullopt }, *MakeUntrainedModel(), {}, {}), "there is nothing to learn");
  Inputs inputs = loadCase(0).inputs;
  inputs.classesRequested = true;
  EXPECT_ERROR(ComputeTree(inputs), "the model has no classes");
}

TEST(UserInputs, AffinitiesAreInvertedBoundariesInNumPyAxisOrder)
{
  Random             random(0);
  const Geometry     geometry = MakeGeometry(9, 8, 7);
  const ImageView    boundaries = MakeNoiseImage(geometry, 256, random, 3);
  std::vector<float> affinities;
  const auto         strengths = GetValues<float>(boundaries);
  for (size_t first = 0; first < strengths.size(); first += 3)
  {
    affinities.insert(affinities.end(),
                      { 255 - strengths[first + 2], 255 - strengths[first + 1], 255 - strengths[first], 1e6 });
  }
  Inputs withBoundaries = MakeInputs(MakeNoiseImage(geometry, 256, random));
  Inputs withAffinities = withBoundaries;
  withBoundaries.boundaries = boundaries;
  withAffinities.affinities = MakeImage(geometry, affinities, 4);
  EXPECT_EQ(ComputeTree(withBoundaries).merges, ComputeTree(withAffinities).merges);
  withAffinities.boundaries = boundaries;
  EXPECT_ERROR(ComputeTree(withAffinities), "not both");
}

TEST(UserInputs, ProbabilitiesGiveClassesAndBoundaries)
{
  Inputs inputs = MakeInputs(MakeRowImage({ 0, 0, 0, 0, 0, 0 }));
  inputs.probabilities = MakeRowImage<uint8_t>({ 0, 0, 100, 200, 255, 255 });
  EXPECT_EQ(ComputeClassLabels(ComputeTree(inputs)), (Labels{ 0, 0, 0, 1, 1, 1 }));
  inputs.probabilities = MakeRowImage({ 0, 0, 1, 2, 3, 4 });
  EXPECT_ERROR(ComputeTree(inputs), "expected class probabilities in [0, 1]");
}

TEST(UserInputs, FixedSizeNetworkRunsInTilesAndIsFingerprinted)
{
  if (!Network::IsAvailable())
  {
    GTEST_SKIP() << "built without ONNX Runtime";
  }
  const TemporaryDirectory directory;
  WriteText(directory / "any.onnx", MakeBlurringNetwork({ 1, 1, 0, 0 }, "affinities"));
  WriteText(directory / "fixed.onnx", MakeBlurringNetwork({ 1, 1, 24, 32 }, "affinities"));
  WriteText(directory / "other.onnx", MakePoolingNetwork({ 1, 1, 0, 0 }, 4, "MaxPool"));
  const auto loadCase = [](size_t seed) { return MakeMembranePhantom(MakeGeometry(96, 64), seed); };
  const auto computeLevels = [&](const std::string & name) {
    Inputs inputs = loadCase(7).inputs;
    inputs.superpixels = loadCase(7).truths.front();
    Model model = *LoadModel(GenericModelName, directory / name);
    std::ranges::for_each(model.recipes, [](Recipe & recipe) { recipe.merger = MeanBoundaryMerger(); });
    return ImageToTree(inputs, model, {}).levels;
  };
  EXPECT_THAT(computeLevels("fixed.onnx"), testing::Pointwise(testing::DoubleNear(1e-4), computeLevels("any.onnx")));

  WriteModel(TrainModel({ 3, loadCase, 0 }, *MakeUntrainedModel(directory / "fixed.onnx"), {}, {}),
             directory / "model.json");
  EXPECT_LT(ComputeModelVoi(*LoadModel(directory / "model.json", directory / "fixed.onnx"), loadCase(7)), 0.5);
  EXPECT_ERROR(ComputeModelVoi(*LoadModel(directory / "model.json"), loadCase(7)), "the model needs the network fixed");
  EXPECT_ERROR(ComputeModelVoi(*LoadModel(directory / "model.json", directory / "other.onnx"), loadCase(7)),
               "is not the network fixed");
}
} // namespace itk::segtree

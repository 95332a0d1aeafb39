// SPDX-License-Identifier: Apache-2.0
#include "segtreeBlockCache.h"
#include "segtreeCaseTransforms.h"
#include "segtreeObjectMeasures.h"
#include "segtreeObjects.h"
#include "segtreePatchLoss.h"
#include "segtreeTestSupport.h"

#include <ranges>

namespace itk::segtree
{
namespace
{
struct SliceOptions
{
  double spacing{ 2 };
  /** The physical range of x. That of y is [-64, 64]. */
  double left{ -80 };
  double right{ 80 };
  /** Replaces the values beyond the radius 84. */
  std::optional<float> padding{ std::nullopt };
  /** The organs with higher labels are in the image, but not in the truth. */
  uint32_t maximumLabel{ 3 };
};

/** A CT slice with a liver, two kidneys that look alike, and a vertebra. */
LabeledCase
MakeCtSlice(uint64_t seed, const SliceOptions & options = {})
{
  Random                             random(seed);
  std::vector<std::array<double, 4>> organs{
    { 20, 26, 22, 70 }, { -36, -20, 14, 140 }, { 36, -20, 14, 140 }, { 0, -36, 10, 600 }
  };
  std::ranges::for_each(organs, [&](auto & organ) {
    std::for_each_n(organ.begin(), 3, [&](double & value) { value += 4 * random.DrawUniform() - 2; });
  });
  Geometry geometry =
    MakeGeometry(std::lround((options.right - options.left) / options.spacing), std::lround(128 / options.spacing));
  geometry.spacing = { options.spacing, options.spacing, 1 };
  geometry.origin = { options.left + options.spacing / 2, -64 + options.spacing / 2, 0 };
  std::vector<float> values;
  Labels             truth;
  for (size_t pixel = 0; pixel < geometry.GetPixelCount(); ++pixel)
  {
    const size_t  row = pixel / geometry.size[0];
    const Lengths position =
      geometry.GetPosition({ static_cast<double>(pixel % geometry.size[0]), static_cast<double>(row), 0 });
    const double x = position[0];
    const double y = position[1];
    const auto   organ =
      std::ranges::find_if(organs, [&](const auto & disc) { return std::hypot(x - disc[0], y - disc[1]) < disc[2]; });
    const double outside = std::hypot(x / 76, y / 60) < 1 ? -60 : -1000;
    values.push_back(static_cast<float>((organ != organs.end() ? (*organ)[3] : outside) + 40 * random.DrawUniform()));
    values.back() = std::hypot(x, y) > 84 ? options.padding.value_or(values.back()) : values.back();
    const auto label = static_cast<uint32_t>(organ - organs.begin() + 1);
    truth.push_back(organ != organs.end() && label <= options.maximumLabel ? label : 0);
  }
  return { MakeInputs(MakeImage(geometry, values)), { MakeImage(geometry, truth) } };
}

CaseSource
MakeCtSlices(size_t count, uint32_t maximumLabel = 3)
{
  return { count,
           [=](size_t index) {
             return MakeCtSlice(index, { .spacing = index == 1 ? 1.5 : 2, .maximumLabel = maximumLabel });
           },
           std::nullopt };
}

TrainingOptions
MakeStepOptions(size_t stepCount, std::optional<TruthType> truthType = TruthType::Classes)
{
  TrainingOptions options;
  options.stepCount = stepCount;
  options.truthType = truthType;
  return options;
}

/** Returns the lowest Dice coefficient of a foreground class. */
double
ComputeWorstDice(const Model & model, const LabeledCase & labeled, const Execution & execution = {})
{
  const Tree   tree = ImageToTree(labeled.inputs, model, execution);
  const Labels result = GetValues<uint32_t>(MakeLabelView(tree, ComputeMostProbableClasses(tree), {}));
  const Labels truth = GetValues<uint32_t>(labeled.truths[0]);
  double       worst = 1;
  for (uint32_t label = 1; label <= std::ranges::max(truth); ++label)
  {
    const auto isMatch = [label](const auto & pair) {
      return std::get<0>(pair) == label && std::get<1>(pair) == label;
    };
    worst = std::min(worst,
                     2 * static_cast<double>(std::ranges::count_if(std::views::zip(result, truth), isMatch)) /
                       static_cast<double>(std::ranges::count(result, label) + std::ranges::count(truth, label)));
  }
  return worst;
}

/** Twelve bright cells, numbered from 1, of which many touch. */
LabeledCase
MakeTouchingCells(uint64_t seed)
{
  Random                             random(seed);
  std::vector<std::array<double, 2>> centers;
  while (centers.size() < 12)
  {
    const std::array center{ 8 + 64 * random.DrawUniform(), 8 + 64 * random.DrawUniform() };
    if (std::ranges::all_of(
          centers, [&](const auto & other) { return std::hypot(center[0] - other[0], center[1] - other[1]) > 11; }))
    {
      centers.push_back(center);
    }
  }
  std::vector<float> values;
  Labels             truth;
  for (size_t pixel = 0; pixel < size_t{ 80 } * 80; ++pixel)
  {
    const auto getDistance = [x = static_cast<double>(pixel % 80), y = std::floor(static_cast<double>(pixel) / 80)](
                               const auto & center) { return std::hypot(x - center[0], y - center[1]); };
    const auto nearest = std::ranges::min_element(centers, {}, getDistance);
    truth.push_back(getDistance(*nearest) < 7 ? nearest - centers.begin() + 1 : 0);
    values.push_back(
      static_cast<float>((truth.back() != 0 ? 210 - 12 * getDistance(*nearest) : 30) + 20 * random.DrawUniform()));
  }
  return { MakeInputs(MakeImage(MakeGeometry(80, 80), values)), { MakeImage(MakeGeometry(80, 80), truth) } };
}
} // namespace

TEST(PixelNetworkTraining, ClassesHoldForAnySpacingFieldOfViewAndPadding)
{
  const Model model =
    ParseModel(FormatModel(TrainModel(MakeCtSlices(4), *MakeUntrainedModel(), MakeStepOptions(400), MakeExecution(2))));
  const PixelNetwork & classifier = model.recipes[0].pixelNetwork.value();
  EXPECT_EQ(classifier.spacing, (Lengths{ 2, 2, 1 }));
  EXPECT_EQ(classifier.fingerprint.value().ctWaterValue, 0);

  const WarningRecorder recorder;
  for (const auto & [index, options] : std::views::enumerate(std::vector<SliceOptions>{ {},
                                                                                        { .spacing = 1 },
                                                                                        { .spacing = 3 },
                                                                                        { .right = 200 },
                                                                                        { .left = -52 },
                                                                                        { .padding = -3024 },
                                                                                        { .padding = 0 } }))
  {
    EXPECT_GT(ComputeWorstDice(model, MakeCtSlice(100, options), recorder.execution), 0.93) << "variant " << index;
  }
  EXPECT_THAT(recorder.warnings, testing::IsEmpty());

  EXPECT_GT(ComputeWorstDice(model, MakeCtSlice(100, { .left = -400 }), recorder.execution), 0.93);
  LabeledCase unitless = MakeCellPhantom(MakeGeometry(80, 64), 4, 1);
  unitless.inputs.image.geometry.spacing = { 2, 2, 1 };
  ImageToTree(unitless.inputs, model, recorder.execution);
  EXPECT_THAT(
    recorder.warnings,
    testing::ElementsAre(testing::HasSubstr("an extent of 480 x 128"), testing::HasSubstr("does not look like CT")));
}

TEST(PixelNetworkTraining, FineTuningAddsAClassInFewerStepsThanTrainingAnew)
{
  const Model     initial = TrainModel(MakeCtSlices(4), *MakeUntrainedModel(), MakeStepOptions(200), MakeExecution(2));
  TrainingOptions options = MakeStepOptions(40, std::nullopt);
  options.fineTunes = true;
  const LabeledCase testCase = MakeCtSlice(100, { .maximumLabel = 4 });
  const double      tuned = ComputeWorstDice(TrainModel(MakeCtSlices(2, 4), initial, options, {}), testCase);
  EXPECT_GT(tuned, 0.85);
  EXPECT_GT(tuned,
            ComputeWorstDice(TrainModel(MakeCtSlices(2, 4), *MakeUntrainedModel(), MakeStepOptions(40), {}), testCase) +
              0.05);

  EXPECT_ERROR(TrainModel(MakeCtSlices(2), *LoadModel(GenericModelName), options, {}), "no trained pixel network");
  options.truthType = TruthType::Objects;
  EXPECT_ERROR(TrainModel(MakeCtSlices(2), initial, options, {}), "was trained on classes");
}

TEST(PixelNetworkTraining, ResumingGivesTheUninterruptedModel)
{
  const TemporaryDirectory directory;
  TrainingOptions          options = MakeStepOptions(30);
  std::vector<std::string> statuses;
  const auto train = [&](size_t caseCount, unsigned int threadCount, const std::string & lastStatus = "none") {
    statuses.clear();
    const auto recordStatus = [&](const std::string & status) {
      if (statuses.emplace_back(status).starts_with(lastStatus))
      {
        ThrowError("interrupted");
      }
    };
    return FormatModel(TrainModel(MakeCtSlices(caseCount),
                                  *MakeUntrainedModel(),
                                  options,
                                  MakeExecution(threadCount).WithStatusCallback(recordStatus)));
  };
  const std::string expected = train(2, 1);
  options.checkpoint = directory / "checkpoint";
  options.resumes = true;
  EXPECT_ERROR(train(2, 3, "step 20/30"), "interrupted");
  EXPECT_THAT(statuses.back(), testing::ContainsRegex("loss [0-9.]+, validation Dice [0-9.]+"));
  EXPECT_ERROR(train(3, 3), "other data or options");
  EXPECT_TRUE(train(2, 3) == expected);
  EXPECT_THAT(statuses, testing::Not(testing::Contains(testing::StartsWith("step 1/"))));

  WriteText(options.checkpoint, ReadText(options.checkpoint).substr(0, 5000));
  EXPECT_ERROR(train(2, 1), "is damaged");
}

TEST(PixelNetworkTraining, LearnsNumberedCellsAsObjects)
{
  const WarningRecorder recorder;
  const Model           model = TrainModel({ 6, MakeTouchingCells, std::nullopt },
                                           *MakeUntrainedModel(),
                                           MakeStepOptions(400, std::nullopt),
                                           recorder.execution);
  EXPECT_THAT(recorder.warnings.front(), testing::StartsWith("truth type: objects"));
  ObjectCounts counts;
  for (uint64_t seed = 100; seed < 104; ++seed)
  {
    const LabeledCase labeled = MakeTouchingCells(seed);
    const Tree        tree = ImageToTree(labeled.inputs, ParseModel(FormatModel(model)), {});
    const Partition   objects =
      ComputeObjects(tree, ComputePartitionAfter(tree, CountMergesBelow(tree, {}, {})), std::nullopt, {});
    counts += CountObjectMatches(MakeLabelView(tree, objects, {}), MakeTruths(labeled.truths), {});
    EXPECT_GT(tree.minimumObjectSize, 0);
  }
  EXPECT_GT(counts.GetF1(), 0.95);
}

TEST(PixelNetworkTraining, SparseLabelsNeedABackground)
{
  CaseSource sparse = MakeCtSlices(4);
  sparse.load = [load = sparse.load](size_t index) {
    LabeledCase      labeled = load(index);
    const Geometry & geometry = labeled.inputs.image.geometry;
    Labels           truth = GetValues<uint32_t>(labeled.truths[0]);
    for (size_t pixel = 0; pixel < truth.size(); ++pixel)
    {
      truth[pixel] = pixel / geometry.size[0] % 4 == index ? truth[pixel] : 255;
    }
    labeled.truths = { MakeImage(geometry, truth) };
    return labeled;
  };
  sparse.ignore = 255;
  EXPECT_GT(ComputeWorstDice(TrainModel(sparse, *MakeUntrainedModel(), MakeStepOptions(300), {}), MakeCtSlice(100)),
            0.9);
  sparse.ignore = 0;
  EXPECT_ERROR(TrainModel(sparse, *MakeUntrainedModel(), MakeStepOptions(300), {}), "no background is left");
}

TEST(PixelNetworkTraining, AcceptsCasesWithoutStructures)
{
  const CaseSource cases{ 3,
                          [](size_t index) { return MakeCtSlice(index, { .maximumLabel = index < 2 ? 3U : 0U }); },
                          std::nullopt };
  EXPECT_EQ(TrainModel(cases, *MakeUntrainedModel(), MakeStepOptions(20), {}).GetClassNames().size(), 4);
  EXPECT_ERROR(
    TrainModel(SelectCases(cases, { 2 }), *MakeUntrainedModel(), MakeStepOptions(20, TruthType::Objects), {}),
    "nothing to learn");
}

TEST(PatchLoss, GradientMatchesFiniteDifferences)
{
  constexpr size_t RowCount = 70;
  PixelNetwork     classifier;
  classifier.classes = { 0, 1, 2 };
  Random       random(1);
  Patch        patch{ {}, std::vector<PixelTarget>(RowCount), 0.5F };
  Table<float> logits(RowCount, 4);
  std::generate(logits[0], logits[RowCount], [&] { return static_cast<float>(4 * random.DrawUniform() - 2); });
  std::generate(patch.targets.begin() + 1, patch.targets.end(), [&] {
    return PixelTarget{ static_cast<uint8_t>(PixelTarget::Certain * random.DrawInteger(2)),
                        PixelTarget::Unknown,
                        static_cast<uint8_t>(random.DrawInteger(3)) };
  });
  const auto computeLoss = [&](const Table<float> & values) {
    double                loss = 0;
    std::array<double, 3> intersections{};
    std::array<double, 3> totals{};
    for (size_t row = 1; row < RowCount; ++row)
    {
      const auto [boundary, across, classIndex, weight] = patch.targets[row];
      const std::array<double, 3> odds{ std::exp(double{ values[row][1] }),
                                        std::exp(double{ values[row][2] }),
                                        std::exp(double{ values[row][3] }) };
      const double                sum = odds[0] + odds[1] + odds[2];
      loss += std::log1p(std::exp(double{ boundary != 0 ? -values[row][0] : values[row][0] })) -
              std::log(odds[classIndex] / sum);
      intersections[classIndex] += odds[classIndex] / sum;
      ++totals[classIndex];
      std::ranges::transform(
        totals, odds, totals.begin(), [sum](double total, double value) { return total + value / sum; });
    }
    return patch.weight * (loss - (RowCount - 1) * (intersections[1] / totals[1] + intersections[2] / totals[2]));
  };
  Table<float>    gradient = logits;
  const PatchSums sums = ComputeLossGradient(classifier, patch, PatchSums(3), 1, gradient);
  gradient = logits;
  ComputeLossGradient(classifier, patch, sums, 1, gradient);
  for (size_t index = 0; index < 4 * RowCount; ++index)
  {
    Table<float> higher = logits;
    Table<float> lower = logits;
    higher[0][index] += 0.01F;
    lower[0][index] -= 0.01F;
    EXPECT_NEAR(gradient[0][index], (computeLoss(higher) - computeLoss(lower)) / 0.02, 1e-3) << index;
  }
}

TEST(BlockCache, GroupsCoverAllCasesAndDoNotGrowWithTheirCount)
{
  Recipe recipe;
  recipe.pixelNetwork.emplace().network.inputs = 1;
  for (const size_t count : { 10, 100 })
  {
    std::vector<size_t> indices(count);
    std::ranges::iota(indices, 0);
    const BlockCache cache({ count, {}, {} }, recipe, std::vector(count, size_t{ 1 } << 24), 1, { 32, 32, 32 });
    const auto       groups = cache.DivideIntoGroups(indices);
    EXPECT_THAT(groups, testing::Each(testing::SizeIs(testing::Le(6))));
    EXPECT_THAT(groups | std::views::join | std::ranges::to<std::vector>(),
                testing::UnorderedElementsAreArray(indices));
  }
}

TEST(CaseTransforms, CropsAroundTheBoundaries)
{
  const Geometry geometry = MakeGeometry(100, 20);
  Labels         values(2000);
  Labels         truth(2000);
  std::ranges::iota(values, 0);
  Block{ { 70, 5, 0 }, { 80, 15, 1 } }.ForEachPixel(geometry.size, [&](size_t pixel) { truth[pixel] = 1; });
  const CaseSource cases{
    1,
    [&](size_t) { return LabeledCase{ MakeInputs(MakeImage(geometry, values)), { MakeImage(geometry, truth) } }; },
    std::nullopt
  };
  const LabeledCase cropped = CropLargeCases(cases, 600).load(0);
  EXPECT_EQ(cropped.inputs.image.geometry.size, (Sizes{ 30, 20, 1 }));
  EXPECT_EQ(std::ranges::count(GetValues<uint32_t>(cropped.truths[0]), 1), 100);
  for (const auto [source, label] :
       std::views::zip(GetValues<uint32_t>(cropped.inputs.image), GetValues<uint32_t>(cropped.truths[0])))
  {
    EXPECT_EQ(label, truth[source]);
  }
}
} // namespace itk::segtree

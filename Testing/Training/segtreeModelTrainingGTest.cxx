// SPDX-License-Identifier: Apache-2.0
#include "itkSegmentationModelTrainer.h"
#include "segtreeRegionMeasures.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
Model
Train(const std::vector<LabeledCase> & cases,
      const Model &                    initialModel = *LoadModel(GenericModelName),
      std::optional<int64_t>           ignore = std::nullopt,
      const Execution &                execution = {})
{
  return TrainModel(
    { cases.size(), [&cases](size_t index) { return cases[index]; }, ignore }, initialModel, {}, execution);
}

/** The first channel shows the true cells. The second shows unrelated cells. */
LabeledCase
MakeDistractorCase(const Geometry & geometry, size_t cellCount, uint64_t seed)
{
  LabeledCase labeled = MakeCellPhantom(geometry, cellCount, seed);
  labeled.inputs.featureMaps = { MakeCellPhantom(geometry, 3 * cellCount, seed + 1000).inputs.image };
  return labeled;
}

std::vector<LabeledCase>
MakeCases2D(size_t count)
{
  std::vector<LabeledCase> cases;
  std::generate_n(
    std::back_inserter(cases), count, [&cases] { return MakeDistractorCase(MakeGeometry(80, 60), 4, cases.size()); });
  return cases;
}

double
ComputeVoi(const Model & model, const LabeledCase & labeled)
{
  const Labels labels = GetLabels(ImageToTree(labeled.inputs, model, {}));
  return MeasureRegions(
           ComputeAnnotations(MakeImage(labeled.inputs.image.geometry, labels), MakeTruths(labeled.truths), {}))
    .voi;
}

double
ComputeTestVoi(const Model & model)
{
  double sum = 0;
  for (uint64_t seed = 100; seed < 110; ++seed)
  {
    sum += ComputeVoi(model, MakeDistractorCase(MakeGeometry(80, 60), 4, seed));
  }
  return sum / 10;
}

Model
ModifyGenericModel(const std::function<void(Recipe &)> & modify)
{
  Model model = *LoadModel(GenericModelName);
  std::ranges::for_each(model.recipes, modify);
  return model;
}

/** Counts the faces after `stage` that still separate superpixels with different majority labels. */
double
CountTrueFaces(const Tree & tree, double stage, const ImageView & truth)
{
  const Buffer<uint32_t> & superpixels = tree.superpixels->labels;
  Labels                   majority(tree.GetLeafCount() + 1);
  ComputeAnnotations(*tree.superpixels, MakeTruths({ truth }), {})[0].table.ForEachResultRegion(
    [&](const Overlap * first, const Overlap * last) {
      majority[first->result + 1] = FindLargestOverlap(first, last).truth;
    });
  const Labels regions = GetLabels(tree, { Cut::By::Stage, stage });
  const Grid   grid(truth.geometry);
  double       faceCount = 0;
  for (size_t pixel = 0; pixel < regions.size(); ++pixel)
  {
    grid.ForEachNeighbor(pixel, [&](size_t neighbor, unsigned int) {
      faceCount +=
        regions[pixel] != regions[neighbor] && majority[superpixels[pixel]] != majority[superpixels[neighbor]] ? 0.5
                                                                                                               : 0;
    });
  }
  return faceCount;
}

LabeledCase
RelabelTruth(LabeledCase labeled, const std::function<uint32_t(size_t, uint32_t)> & relabel)
{
  Labels truth = GetValues<uint32_t>(labeled.truths[0]);
  for (size_t pixel = 0; pixel < truth.size(); ++pixel)
  {
    truth[pixel] = relabel(pixel, truth[pixel]);
  }
  labeled.truths = { MakeImage(labeled.inputs.image.geometry, truth) };
  return labeled;
}
} // namespace

TEST(Training, LearnsInformativeChannelInBothMergeModes)
{
  const double generic = ComputeTestVoi(*LoadModel(GenericModelName));
  for (const auto mode : { MergeRule::Mode::OncePerStage, MergeRule::Mode::Rescore })
  {
    const Model model = Train(MakeCases2D(30), ModifyGenericModel([mode](Recipe & recipe) {
                                recipe.merger.GetIf<CascadeMerger>()->cascade.rule.mode = mode;
                              }));
    EXPECT_LT(ComputeTestVoi(model), 0.6 * generic);
  }
}

TEST(Training, WorksFromASingleVolume)
{
  const Geometry    geometry = MakeGeometry(56, 56, 56);
  const LabeledCase testCase = MakeDistractorCase(geometry, 20, 2);
  EXPECT_LT(ComputeVoi(Train({ MakeDistractorCase(geometry, 20, 1) }), testCase),
            0.8 * ComputeVoi(*LoadModel(GenericModelName), testCase));
}

TEST(Training, IsIndependentOfThreadCount)
{
  const auto trainAndFormat = [](const std::vector<LabeledCase> & cases, unsigned int threadCount) {
    return FormatModel(Train(cases, *LoadModel(GenericModelName), std::nullopt, MakeExecution(threadCount)));
  };
  for (const auto & cases : { MakeCases2D(5), { MakeCellPhantom(MakeGeometry(40, 40, 30), 9, 1) } })
  {
    EXPECT_TRUE(trainAndFormat(cases, 1) == trainAndFormat(cases, 7));
  }
}

TEST(Training, RecallDropPerStageMatchesSetting)
{
  // The truth is not visible in the image, so every stage must lose some of it.
  std::vector<LabeledCase> cases = MakeCases2D(40);
  for (size_t index = 0; index < cases.size(); ++index)
  {
    cases[index].truths = MakeCellPhantom(MakeGeometry(80, 60), 9, index + 2000).truths;
  }
  for (const double drop : { 0.02, 0.05 })
  {
    const Model model = Train(cases, ModifyGenericModel([drop](Recipe & recipe) {
                                recipe.merger.GetIf<CascadeMerger>()->training.recallDrop = drop;
                              }));
    double      recall = 0;
    for (const LabeledCase & labeled : cases)
    {
      const Tree tree = ImageToTree(labeled.inputs, model, {});
      recall += CountTrueFaces(tree, 5, labeled.truths[0]) / CountTrueFaces(tree, 0, labeled.truths[0]) / 40;
    }
    EXPECT_NEAR((1 - recall) / 5, drop, 0.4 * drop);
  }
}

TEST(Training, AnnotatorsWhoDisagreeGiveFractionalLabels)
{
  // First one annotator in five labels the distractor cells, then four in five.
  const auto countRegions = [](size_t fineAnnotatorCount) {
    std::vector<LabeledCase> cases = MakeCases2D(30);
    for (size_t index = 0; index < cases.size(); ++index)
    {
      const Labels    fine = GetValues<uint32_t>(MakeCellPhantom(MakeGeometry(80, 60), 12, index + 1000).truths[0]);
      const ImageView refined = RelabelTruth(cases[index], [&fine](size_t pixel, uint32_t label) {
                                  return 100 * label + fine[pixel];
                                }).truths[0];
      cases[index].truths.resize(5, cases[index].truths[0]);
      std::fill_n(cases[index].truths.begin(), fineAnnotatorCount, refined);
    }
    const Labels labels =
      GetLabels(ImageToTree(MakeDistractorCase(MakeGeometry(80, 60), 4, 100).inputs, Train(cases), {}));
    return *std::ranges::max_element(labels);
  };
  EXPECT_GT(countRegions(4), 2 * countRegions(1));
}

TEST(Training, ExcludesIgnoredPixels)
{
  std::vector<LabeledCase> cases = MakeCases2D(30);
  for (LabeledCase & labeled : cases)
  {
    labeled = RelabelTruth(labeled, [](size_t pixel, uint32_t label) { return pixel % 80 < 45 ? 0 : label; });
  }
  const Model & generic = *LoadModel(GenericModelName);
  EXPECT_LT(ComputeTestVoi(Train(cases, generic, 0)), 0.8 * ComputeTestVoi(Train(cases)));
}

TEST(Training, RejectsDegenerateTrainingData)
{
  LabeledCase labeled = MakeCellPhantom(MakeGeometry(40, 30), 4, 1);
  EXPECT_ERROR(Train({ RelabelTruth(labeled, [](size_t, uint32_t) { return 1; }) }), "only one region");
  labeled.inputs.superpixels = labeled.truths[0];
  EXPECT_ERROR(Train({ labeled }), "must be finer than the truth");
  labeled.truths.clear();
  EXPECT_ERROR(Train({ labeled }), "has no truth");
  EXPECT_ERROR(Train({}), "no cases");
}

TEST(Training, AConstantChannelGivesFiniteWeights)
{
  std::vector<LabeledCase> cases = MakeCases2D(4);
  for (LabeledCase & labeled : cases)
  {
    labeled.inputs.featureMaps = { MakeImage(MakeGeometry(80, 60), std::vector<float>(4800, 3)) };
  }
  const Model model = Train(cases);
  EXPECT_NO_THROW(ParseModel(FormatModel(model))) << "the reader rejects weights that are not finite";
  EXPECT_LT(ComputeVoi(model, cases[0]), 0.7);
}

TEST(Training, ModelReportsRequiredInputs)
{
  LabeledCase  labeled = MakeCellPhantom(MakeGeometry(90, 80), 9, 1, 3);
  const Inputs grey = MakeCellPhantom(MakeGeometry(90, 80), 9, 1).inputs;
  EXPECT_ERROR(ImageToTree(grey, Train({ labeled }), {}), "needs 3 channels, but the array has 1 channel");
  labeled.inputs.image.color = true;
  EXPECT_ERROR(ImageToTree(grey, Train({ labeled }), {}), "needs a colour image");
  Random random(1);
  labeled.inputs.boundaries = MakeNoiseImage(MakeGeometry(90, 80), 100, random);
  EXPECT_ERROR(ImageToTree(grey, Train({ labeled }), {}), "needs a boundary map");
}

TEST(Training, AnyChannelsModelAcceptsOtherChannelCounts)
{
  const Geometry geometry = MakeGeometry(90, 80);
  const auto     initialModel = SegmentationModel::New();
  initialModel->SetContent(LoadModel(GenericModelName));
  const auto trainer = SegmentationModelTrainer::New();
  trainer->SetInitialModel(initialModel);
  for (uint64_t seed = 0; seed < 6; ++seed)
  {
    const LabeledCase labeled = MakeCellPhantom(geometry, 9, seed, 3);
    trainer->AddCase(ConvertToImage<VectorImage<float, 2>>(labeled.inputs.image),
                     ConvertToImage<Image<uint32_t, 2>>(labeled.truths[0]));
  }
  for (const bool anyChannels : { false, true })
  {
    trainer->SetAnyChannels(anyChannels);
    trainer->Update();
    const Model & model = trainer->GetOutput()->GetContent();
    for (const unsigned int channelCount : { 2, 3, 5 })
    {
      const LabeledCase testCase = MakeCellPhantom(geometry, 9, 100, channelCount);
      if (anyChannels || channelCount == 3)
      {
        EXPECT_LT(ComputeVoi(model, testCase), 0.8) << channelCount << " channels";
      }
      else
      {
        EXPECT_ERROR(ComputeVoi(model, testCase), "needs 3 channels");
      }
    }
  }
}

TEST(Training, AnyChannelsReplacesLearnedBoundariesAndAcceptsMixedCases)
{
  const Geometry   geometry = MakeGeometry(90, 80);
  const CaseSource cases{ 6,
                          [&](size_t index) { return MakeCellPhantom(geometry, 9, index, index % 2 == 0 ? 2 : 4); },
                          std::nullopt };
  TrainingOptions  options;
  EXPECT_ERROR(TrainModel(cases, *MakeUntrainedModel(), options, {}), "learns from both");
  options.anyChannels = true;
  EXPECT_LT(ComputeVoi(TrainModel(cases, *MakeUntrainedModel(), options, {}), MakeCellPhantom(geometry, 9, 100, 5)),
            0.8);
}

TEST(Training, TrainsOneRecipePerInputKind)
{
  const Model model =
    Train({ MakeCellPhantom(MakeGeometry(30, 30, 30), 9, 1), MakeCellPhantom(MakeGeometry(90, 80), 9, 1) });
  ASSERT_EQ(model.recipes.size(), 2);
  EXPECT_EQ(model.FindNearestRecipe({ 3, false }).input.dimension, 3);
  EXPECT_EQ(model.FindNearestRecipe({ 2, false }).input.dimension, 2);
}

TEST(Training, ALinkageRecipeLearnsItsLevel)
{
  const Model initialModel = ModifyGenericModel([](Recipe & recipe) {
    recipe.merger = MeanBoundaryMerger();
    recipe.bestLevel = 1;
  });
  EXPECT_LT(ComputeVoi(Train({ MakeCellPhantom(MakeGeometry(90, 80), 9, 1, 3) }, initialModel),
                       MakeCellPhantom(MakeGeometry(90, 80), 9, 2, 3)),
            0.8);
}
} // namespace itk::segtree

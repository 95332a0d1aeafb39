// SPDX-License-Identifier: Apache-2.0
#include "itkSampleMeasuresImageFilter.h"
#include "itkSegmentationTreeSampleImageFilter.h"
#include "segtreeCommandTest.h"
#include "segtreeNetwork.h"
#include "segtreeTestNetwork.h"

namespace itk::segtree
{
using testing::HasSubstr;

namespace
{
class SamplingCommand : public Command
{
protected:
  /** The second annotator merges the objects in pairs. */
  template <unsigned int VDimension>
  void
  WriteSplit(const std::string & split, uint64_t firstSeed) const
  {
    const Geometry    geometry = VDimension == 2 ? MakeGeometry(60, 50) : MakeGeometry(20, 18, 12);
    const std::string extension = VDimension == 2 ? ".png" : ".nrrd";
    for (uint64_t seed = firstSeed; seed < firstSeed + 5; ++seed)
    {
      const LabeledCase phantom = MakeCellPhantom(geometry, 8, seed);
      Labels            coarse = GetValues<uint32_t>(phantom.truths.front());
      std::ranges::transform(coarse, coarse.begin(), [](uint32_t label) { return label / 2; });
      WriteImageFile<uint8_t, VDimension>(phantom.inputs.image, Format("{}/images/{}{}", split, seed, extension));
      WriteImageFile<uint8_t, VDimension>(phantom.truths.front(), Format("{}/truth/{}/0{}", split, seed, extension));
      WriteImageFile<uint8_t, VDimension>(MakeImage(geometry, coarse),
                                          Format("{}/truth/{}/1{}", split, seed, extension));
    }
  }

  nlohmann::json
  ReadRecipe(const std::string & name) const
  {
    return nlohmann::json::parse(ReadText(directory / name))["recipes"][0];
  }

  template <unsigned int VDimension>
  void
  TrainAndRunSstRecipes() const
  {
    if (!Network::IsAvailable())
    {
      GTEST_SKIP() << "built without ONNX Runtime";
    }
    WriteSplit<VDimension>("train", 0);
    WriteSplit<VDimension>("val", 10);
    WriteText(directory / "custom.onnx", MakePoolingNetwork({ 1, 2, 0, 0 }, 2));
    WriteText(directory / "other.onnx", MakePoolingNetwork({ 1, 2, 0, 0 }, 2, "MaxPool"));
    for (const std::string split : { "train", "val" })
    {
      ExpectSuccess(Format("segment {}/images/* -o labels --tree {}/trees", split, split));
    }
    const std::string options = " --network custom.onnx --hierarchies trees";
    ExpectSuccess("train train --from sst-utree -o utree.json" + options);
    EXPECT_THAT(ExpectSuccess("train train --validation val --from sst-swaptree -o swaptree.json" + options),
                HasSubstr("after 100 swaps"));
    const auto   recipe = ReadRecipe("utree.json");
    const auto & layer = recipe["marginals"]["layers"][0];
    EXPECT_EQ(layer["weights"].size() / layer["biases"].size(), 2 + (VDimension == 2 ? 35 : 49) + 1);
    EXPECT_EQ(recipe["network"]["name"], "custom");

    const auto scores = RunBenchmark("train --skip-boundaries --samples 4 --model utree.json" + options);
    EXPECT_LT(scores["hellinger"], scores["hellinger_best_cut"]);
    EXPECT_GE(scores["hellinger"], scores["hellinger_hindsight"]);

    auto model = nlohmann::json::parse(ReadText(directory / "swaptree.json"));
    model["recipes"][0]["marginals"]["swaps"].update({ { "count", 10 }, { "margin", 0 } });
    WriteText(directory / "swaptree.json", model.dump());
    const std::string segment = "segment val/images/10.* -o out.nrrd --tree out.h5 --regions 6 --model swaptree.json";
    ExpectSuccess(segment + " --network custom.onnx --hierarchy val/trees --threads 3");
    const Tree swapped = ReadTree(directory / "out.h5");
    EXPECT_EQ(swapped.sampling, Sampling::BottomUp);
    EXPECT_EQ(swapped.levels.back(), 1 - swapped.marginals.back());
    EXPECT_EQ(ReadLabelFile("out.nrrd"), FloodFillComponents(ReadLabelFile("out.nrrd"), swapped.superpixels->geometry));
    ExpectSuccess(segment + " --network custom.onnx --hierarchy val/trees --threads 1");
    EXPECT_EQ(ReadTree(directory / "out.h5").marginals, swapped.marginals);

    ExpectFailure(segment + " --network custom.onnx", "needs a hierarchy");
    ExpectFailure(segment + " --hierarchy val/trees", "needs the network custom");
    ExpectFailure(segment + " --hierarchy val/trees --network other.onnx", "is not the network custom");
    ExpectFailure(segment + " --hierarchy val/trees --network utree.json", "as ONNX");
  }
};
} // namespace

TEST_F(SamplingCommand, MatchesTheSamplingFilters)
{
  WriteSplit<2>("split", 0);
  ExpectSuccess("segment split/images/0.png -o labels.png --tree tree.h5");
  ExpectSuccess("sample tree.h5 -o samples --count 3 --seed 7 --uncertainty uncertainty.nrrd --most-probable mode.png");
  const auto tree = SegmentationTree<2>::New();
  tree->Read(directory / "tree.h5");
  const auto sampler = SegmentationTreeSampleImageFilter<SegmentationTree<2>>::New();
  sampler->SetInput(tree);
  sampler->SetSeed(7);
  sampler->SetSampleNumber(2);
  EXPECT_EQ(ReadLabelFile("samples/sample-002.png"), GetOutputValues(sampler));
  sampler->MostProbableOn();
  EXPECT_EQ(ReadLabelFile("mode.png"), GetOutputValues(sampler));
  EXPECT_THAT(
    GetValues<float>(ReadImageFile("uncertainty.nrrd")),
    testing::AllOf(testing::SizeIs(3000), testing::Contains(testing::Gt(0.5)), testing::Each(testing::Le(1))));

  using LabelImageType = Image<uint32_t, 2>;
  const auto scorer = SampleMeasuresImageFilter<LabelImageType>::New();
  scorer->SetInput(ReadImage<LabelImageType>(directory / "samples/sample-000.png"));
  scorer->AddSampleImage(ReadImage<LabelImageType>(directory / "samples/sample-001.png"));
  scorer->SetTruthImage(ReadImage<LabelImageType>(directory / "split/truth/0/1.png"));
  scorer->Update();
  const auto scores = nlohmann::json::parse(
    RunCommand("evaluate samples/sample-00[01].png --truth split/truth/0/1.png --samples --json").output);
  EXPECT_EQ(scores["energy_distance"], scorer->GetMeasure("energy_distance"));

  ExpectFailure("sample tree.h5 -o more --uncertainty tree.h5", "tree.h5");
  ExpectFailure("sample tree.h5 -o more --extension jpg", "jpg");
  ExpectFailure("sample tree.h5 -o sample.png", "must be a directory");
  ExpectSuccess("segment split/images/0.png -o labels.png --tree mpb.h5 --model mpb");
  ExpectFailure("sample mpb.h5 -o more", "has no marginals");
  ExpectFailure("segment split/images/0.png -o labels.png --hierarchy mpb.h5 --model generic", "train --hierarchies");
  ExpectFailure("segment split/images/0.png -o labels.png --model generic --network mpb.h5", "as ONNX");
}

TEST_F(SamplingCommand, TrainedModelBeatsItsBestCutAndIsCalibrated)
{
  WriteSplit<2>("train", 0);
  WriteSplit<2>("test", 20);
  ExpectSuccess("train train -o model.json --from generic");
  const auto scores = RunBenchmark("test --model model.json --samples 16 --report report");
  EXPECT_LT(scores["energy_distance"], scores["energy_distance_best_cut"]);
  EXPECT_NEAR(scores["boundary_calibration"]["predicted"][0], scores["boundary_calibration"]["observed"][0], 0.1);
  EXPECT_THAT(ReadText(directory / "report/index.html"), HasSubstr("Calibration: how often they draw a boundary"));
}

TEST_F(SamplingCommand, RunsSstRecipesIn2D)
{
  TrainAndRunSstRecipes<2>();
}

TEST_F(SamplingCommand, RunsSstRecipesIn3D)
{
  TrainAndRunSstRecipes<3>();
}

TEST_F(SamplingCommand, BoykovJollyMergesByItsStrengthAndSearchesItsSigma)
{
  WriteImageFile<uint8_t, 2>(MakeImage<uint8_t>(MakeGeometry(3, 2), { 0, 10, 40, 0, 10, 40 }), "steps.png");
  ExpectSuccess(
    "segment steps.png -o labels.png --tree tree.h5 --model boykov-jolly --superpixels steps.png --window 0 200");
  const double sigma =
    LoadModel("boykov-jolly")->FindNearestRecipe({}).detector.GetIf<BoykovJollyDetector>()->contrastSigma;
  const auto matchStrength = [=](double step) {
    return testing::DoubleNear(1 - std::exp(-step * step / (2 * sigma * sigma)), 1e-4);
  };
  EXPECT_THAT(ReadTree(directory / "tree.h5").levels, testing::ElementsAre(matchStrength(0.05), matchStrength(0.15)));

  WriteSplit<2>("train", 0);
  EXPECT_THAT(ExpectSuccess("train train --from boykov-jolly -o model.json"), HasSubstr("the best sigma is"));
  EXPECT_GT(RunBenchmark("train --model model.json --skip-boundaries")["cuts"]["best_level"]["covering"], 0.6);
}

TEST_F(SamplingCommand, SyntheticTruthsAreTheConnectedRegionsOfGroupedClasses)
{
  WriteImageFile<uint8_t, 2>(MakeImage<uint8_t>(MakeGeometry(6, 1), { 0, 1, 2, 0, 2, 3 }), "case.png");
  WriteText(directory / "table.json", "[[], [[1, 2]], [[1, 2, 3, 9]]]");
  ExpectSuccess("make-truths case.png --table table.json -o truth");
  EXPECT_EQ(ReadLabelFile("truth/case/1.png"), (Labels{ 1, 2, 3, 4, 5, 6 }));
  EXPECT_EQ(ReadLabelFile("truth/case/2.png"), (Labels{ 1, 2, 2, 3, 4, 5 }));
  EXPECT_EQ(ReadLabelFile("truth/case/3.png"), (Labels{ 1, 2, 2, 3, 4, 4 }));
  WriteText(directory / "table.json", "[[[1, 2], [2]]]");
  ExpectFailure("make-truths case.png --table table.json -o more",
                "table.json[0][1][0] must be a class that is in no other group");
  WriteText(directory / "table.json", "1,2");
  ExpectFailure("make-truths case.png --table table.json -o more", "table.json");
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommandTest.h"
#include "segtreeScores.h"

namespace itk::segtree
{
namespace
{
using testing::HasSubstr;
using testing::Not;

/** A split of three 2D images, each with two annotators. */
class ScoringCommand : public Command
{
protected:
  ScoringCommand()
  {
    uint64_t seed = 0;
    for (const std::string name : { "a", "b", "c" })
    {
      const LabeledCase phantom = MakeCellPhantom(MakeGeometry(64, 48), 6, ++seed);
      WriteImageFile<uint8_t, 2>(phantom.inputs.image, "data/images/" + name + ".png");
      WriteImageFile<uint8_t, 2>(phantom.truths[0], "data/truth/" + name + "/0.png");
      WriteImageFile<uint16_t, 2>(MakeCellPhantom(MakeGeometry(64, 48), 4, seed).truths[0],
                                  "data/truth/" + name + "/1.png");
    }
  }

  nlohmann::json
  RunEvaluate(const std::string & arguments) const
  {
    const Result result = RunCommand("evaluate --json " + arguments);
    EXPECT_TRUE(result.succeeded) << result.messages;
    return nlohmann::json::parse(result.output);
  }

  /** Writes the cases `indices` of a data set with two bright squares on a dark background. */
  void
  WriteSquares(const std::string & split, const std::vector<size_t> & indices) const
  {
    const Geometry geometry = MakeGeometry(40, 32);
    for (const size_t index : indices)
    {
      Random             random(index);
      std::vector<float> image = GetValues<float>(MakeNoiseImage(geometry, 60, random));
      Labels             truth(image.size());
      for (size_t offset = 0; offset < 200; ++offset)
      {
        const size_t object = offset / 100;
        const size_t pixel = (3 + 2 * index + offset % 100 / 10) * 40 + 4 + index + 18 * object + offset % 10;
        truth[pixel] = static_cast<uint32_t>(object + 1);
        image[pixel] += static_cast<float>(90 * (object + 1));
      }
      WriteImageFile<uint8_t, 2>(MakeImage(geometry, image), Format("{}/images/{}.png", split, index));
      WriteImageFile<uint8_t, 2>(MakeImage(geometry, truth), Format("{}/truth/{}.png", split, index));
    }
  }
};
} // namespace

TEST_F(ScoringCommand, EvaluateGivesEachResultAndTheirMean)
{
  WriteImageFile<int16_t, 2>(MakeRowImage<int>({ -1, -1, 1, 1 }), "truth.nii");
  WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 1, 2, 3, 3 }), "split.png");
  WriteImageFile<float, 2>(MakeRowImage<int>({ 0, 0, 9, 9 }), "correct.nrrd");
  const auto scores = RunEvaluate("split.png correct.nrrd --truth truth.nii");
  EXPECT_EQ(scores["results"]["split.png"]["voi_split"], 0.5);
  EXPECT_EQ(scores["results"]["correct.nrrd"]["boundary_f"], 1);
  EXPECT_EQ(scores["voi"], 0.25);
  EXPECT_EQ(RunEvaluate("split.png --truth truth.nii --ignore -1")["voi"], 0);
  EXPECT_EQ(RunEvaluate("split.png --truth truth.nii --mask correct.nrrd")["regions"], 1);
  EXPECT_TRUE(RunEvaluate("split.png --truth truth.nii --mask correct.nrrd")["boundary_f"].is_null());
  EXPECT_FALSE(RunEvaluate("split.png --truth truth.nii --skip-boundaries").contains("boundary_f"));
  EXPECT_THAT(RunCommand("evaluate split.png --truth truth.nii").output, testing::ContainsRegex("\nvoi +0.5000\n"));
  ExpectFailure("evaluate split.png --truth data/truth/a", "0.png is 64x48, but split.png is 4x1");
  ExpectFailure("evaluate split.png --truth truth.nii --tolerance -1", "tolerance");
}

TEST_F(ScoringCommand, AModelItsTreesItsContourMapsAndItsLabelsAgree)
{
  ExpectSuccess("segment data/images/*.png -o labels --regions 6 --tree trees --write-contours maps");
  WriteText(directory / "maps/.DS_Store", "x");
  WriteText(directory / "maps/notes.txt", "x");
  const auto model = RunBenchmark("data --regions 6");
  EXPECT_EQ(RunBenchmark("data --regions 6 --results trees --threads 1"), model);
  EXPECT_EQ(RunBenchmark("data --results maps")["by_level"]["voi"], model["by_level"]["voi"]);
  const auto labels = RunBenchmark("data --results labels");
  for (const std::string key : { "covering", "pri", "voi", "asa", "boundary_f" })
  {
    EXPECT_NEAR(labels[key + "_ods"], model["cuts"]["6"][key], 1e-12) << key;
  }
  double voi = 0;
  for (const char * name : { "a", "b", "c" })
  {
    voi += RunEvaluate(Format("labels/{}.png --truth data/truth/{}", name, name))["voi"].get<double>() / 3;
  }
  EXPECT_NEAR(labels["voi_ois"], voi, 1e-12);
}

TEST_F(ScoringCommand, SegmentAndCutStartFromAHierarchy)
{
  ExpectSuccess("segment data/images/a.png -o expected.png --level 0.3 --tree a.h5 --write-contours a.nrrd");
  for (const char * command :
       { "segment data/images/a.png --hierarchy a.h5", "segment data/images/a.png --hierarchy a.nrrd", "cut a.nrrd" })
  {
    ExpectSuccess(Format("{} -o again.png --level 0.3", command));
    EXPECT_EQ(ReadLabelFile("again.png"), ReadLabelFile("expected.png")) << command;
  }
  ExpectFailure("segment data/images/a.png -o x.png --hierarchy expected.png",
                "a contour map of data/images/a.png is 129x97");
  ExpectFailure("segment data/images/a.png -o a.nrrd --hierarchy a.nrrd", "it is an input");
  ExpectFailure("segment data/images/a.png -o x.png --hierarchy a.h5 --mask expected.png", "finished tree");
}

TEST_F(ScoringCommand, ReportsDataSetErrorsBeforeScoring)
{
  ExpectSuccess("segment data/images/a.png data/images/b.png -o results");
  ExpectFailure("benchmark data --results results --report report",
                "no tree, contour map or label image for the case c");
  WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 1, 2 }), "results/c.png");
  ExpectFailure("benchmark data --results results", "results/c.png is 2x1");
  ExpectFailure("benchmark data --results nowhere", "nowhere is not a directory");
  ExpectFailure("benchmark data --results nowhere --classes", "nowhere is not a directory");
  ExpectFailure("benchmark data --results results --classes --samples 2", "--samples needs a model");
  ExpectFailure("benchmark data --report results/c.png", "cannot make the directory");
  std::filesystem::copy(directory / "results/c.png", directory / "data/truth/b/2.png");
  ExpectFailure("benchmark data", "b/2.png is 2x1");
  std::filesystem::remove_all(directory / "data/truth/b");
  ExpectFailure("benchmark data", "no image for the case b");
  std::filesystem::create_directory(directory / "data/truth/b");
  ExpectFailure("benchmark data", "no image for the case b");
}

TEST_F(ScoringCommand, ReportEscapesCaseNames)
{
  for (const auto & [oldName, newName] : { std::pair{ "a", "=1+1" }, { "b", "<b>\"x\", y" } })
  {
    std::filesystem::rename(directory / Format("data/images/{}.png", oldName),
                            directory / Format("data/images/{}.png", newName));
    std::filesystem::rename(directory / Format("data/truth/{}", oldName), directory / Format("data/truth/{}", newName));
  }
  ExpectSuccess("benchmark data --report report");
  EXPECT_THAT(ReadText(directory / "report/index.html"),
              testing::AllOf(HasSubstr("&#60;b&#62;&#34;x&#34;, y"),
                             HasSubstr("<svg"),
                             HasSubstr("data:image/png;base64,iVBOR"),
                             Not(HasSubstr("<b>")),
                             Not(HasSubstr("http"))));
  EXPECT_THAT(ReadText(directory / "report/cases.csv"),
              testing::AllOf(testing::StartsWith("case,covering_ods,"),
                             HasSubstr("\n\"'=1+1\",0."),
                             HasSubstr("\n\"<b>\"\"x\"\", y\",0."),
                             testing::Contains('\n').Times(4)));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory / "report"), {}), 2);
}

TEST_F(ScoringCommand, EvaluateScoresObjectsAndSurfaces)
{
  WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 0, 1, 1, 1, 1, 0, 2, 2 }), "truth.png");
  WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 0, 1, 1, 1, 0, 0, 0, 0 }), "result.png");
  const auto scores = RunEvaluate("result.png --truth truth.png --objects");
  EXPECT_EQ(scores["object_precision"], 1);
  EXPECT_EQ(scores["object_recall"], 0.5);
  EXPECT_EQ(scores["panoptic_quality"], 0.5);
  EXPECT_THAT(RunCommand("evaluate result.png truth.png --truth truth.png --objects").output,
              testing::ContainsRegex("\nobject_recall +0.7500 +0.7500 +0.3536"));
  EXPECT_EQ(RunEvaluate("result.png --truth truth.png --classes")["classes"]["1"]["surface_dice"], 1);
  EXPECT_EQ(RunEvaluate("result.png --truth truth.png --classes --tolerance 0.5")["surface_dice"], 0.25);
  ExpectFailure("evaluate result.png --truth truth.png --objects --samples", "--objects excludes --samples");
}

TEST_F(ScoringCommand, ClassReportHasARowForEachCaseAndClass)
{
  for (const auto & [name, labels] : KeyedList<std::vector<int>>{ { "a", { 0, 1, 2, 2 } }, { "<b>", { 0, 1, 1, 0 } } })
  {
    WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 0, 50, 90, 99 }), "organs/images/" + name + ".png");
    WriteImageFile<uint8_t, 2>(MakeRowImage(labels), "organs/truth/" + name + ".png");
    WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 0, 1, 0, 0 }), "results/" + name + ".png");
  }
  const auto scores = RunBenchmark("organs --results results --classes --report report");
  EXPECT_NEAR(scores["classes"]["1"]["dice_median"], 5.0 / 6, 1e-12);
  EXPECT_EQ(ReadText(directory / "report/cases.csv"),
            "case,class,name,dice,surface_dice,hausdorff_95,volume,true_volume,missed,spurious\n"
            "<b>,1,,0.666666667,1,0.95,1,2,0,0\n"
            "<b>,2,,,,,0,0,0,0\n"
            "a,1,,1,1,0,1,1,0,0\n"
            "a,2,,0,0,4,0,2,1,0\n");
  EXPECT_THAT(ReadText(directory / "report/index.html"),
              testing::AllOf(HasSubstr("class='box'"), HasSubstr("&#60;b&#62;"), Not(HasSubstr("<b>"))));
}

TEST_F(ScoringCommand, ObjectReportHasARowForEachCase)
{
  WriteSquares("squares", { 0, 1, 2 });
  const auto scores = RunBenchmark("squares --results squares/truth --objects --report report");
  EXPECT_EQ(scores["object_ap"], 1);
  EXPECT_EQ(scores["true_objects"], 6);
  EXPECT_FALSE(scores.contains("best_node_dice"));
  EXPECT_THAT(ReadText(directory / "report/cases.csv"),
              testing::AllOf(testing::StartsWith("case,object_f1,"), testing::EndsWith("\n2,1,1,1,1,1,1,1,2,2,2\n")));
  EXPECT_THAT(ReadText(directory / "report/index.html"), HasSubstr("object_f1 against IoU threshold"));
  ExpectFailure("benchmark squares --objects", "the model has no classes");
  ExpectFailure("benchmark squares --objects --regions 3", "--objects excludes --regions");
}

TEST_F(ScoringCommand, FoldsEqualSeparateTrainingAndBenchmarkRuns)
{
  WriteInitialModel("initial.json", 0.02);
  WriteSquares("all", { 0, 1, 2, 3 });
  WriteSquares("first", { 0, 1 });
  WriteSquares("second", { 2, 3 });
  const auto scores = RunBenchmark("all --folds 2 --model initial.json --classes --report folds");
  EXPECT_EQ(scores["cases"], 4);
  ExpectSuccess("train first --from initial.json --classes -o first.json");
  ExpectSuccess("benchmark second --model first.json --classes --report separate");
  const std::string rows = ReadText(directory / "separate/cases.csv");
  const std::string lastRow = rows.substr(rows.rfind("\n3,") + 3);
  EXPECT_THAT(ReadText(directory / "folds/cases.csv"),
              testing::AllOf(
                testing::StartsWith("case,fold,class,"), HasSubstr("\n1,1,2,"), testing::EndsWith("\n3,2," + lastRow)));

  const Result training = RunCommand("train all --from initial.json --classes --folds 2 -o all.json");
  EXPECT_THAT(training.output, testing::ContainsRegex(Format("\ndice +{:.4f}", scores["dice"].get<double>())));
  EXPECT_TRUE(std::filesystem::exists(directory / "all.json"));
  ExpectFailure("benchmark all --folds 1", "--folds is 1; expected at least 2");
  ExpectFailure("train all --folds 5 -o other.json", "at most the number of cases, 4");
}
} // namespace itk::segtree

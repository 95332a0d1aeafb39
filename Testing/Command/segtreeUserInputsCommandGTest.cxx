// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommandTest.h"

namespace itk::segtree
{
TEST_F(Command, TablesAreTheSameFromSegmentAndFromCut)
{
  const LabeledCase labeled = MakeCellPhantom(MakeGeometry(20, 16, 12), 6, 0);
  WriteImageFile<uint8_t, 3>(labeled.inputs.image, "image.nrrd");
  WriteImageFile<uint8_t, 3>(labeled.truths.front(), "ids.nrrd");
  ExpectSuccess(
    "segment image.nrrd -o a.nrrd --superpixels ids.nrrd --regions 3 --tree tree.h5 --table a1.csv --id-map "
    "a2.csv --merges a3.csv");
  ExpectSuccess("cut tree.h5 -o b.nrrd --regions 3 --image image.nrrd --table b1.csv --id-map b2.csv --merges b3.csv");
  for (const auto & [number, lineCount] : { std::pair(1, 4), { 2, 7 }, { 3, 4 } })
  {
    const std::string table = ReadText(directory / Format("a{}.csv", number));
    EXPECT_EQ(table, ReadText(directory / Format("b{}.csv", number)));
    EXPECT_GE(std::ranges::count(table, '\n'), lineCount);
  }
  ExpectFailure("cut tree.h5 -o c.nrrd --table tree.h5", "it is an input");
  ExpectFailure("cut tree.h5 -o c.nrrd --table table.png", "a table is CSV");
}

TEST_F(Command, SeedsAndSpacingAreOptions)
{
  WriteImageFile<uint8_t, 2>(MakeRowImage({ 0, 0, 0, 0 }), "image.png");
  WriteImageFile<uint8_t, 2>(MakeRowImage({ 3, 0, 0, 5 }), "seeds.png");
  ExpectSuccess("segment image.png -o labels.nrrd --seeds seeds.png --level 1 --spacing 2,3");
  EXPECT_EQ(ReadLabelFile("labels.nrrd"), (Labels{ 1, 1, 2, 2 }));
  EXPECT_EQ(ReadImageFile("labels.nrrd").geometry.spacing, (std::array<double, 3>{ 2, 3, 1 }));
  ExpectFailure("segment image.png -o labels.nrrd --spacing 1,2,3", "--spacing has 3 values, and image.png is 2D");
}

TEST_F(Command, PrecomputedHierarchyTakesClassesFromProbabilities)
{
  WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 10, 10, 90, 90, 200, 200 }), "image.nrrd");
  WriteImageFile<uint8_t, 2>(MakeRowImage<int>({ 1, 1, 2, 2, 3, 3 }), "ids.nrrd");
  WriteImageFile<float, 2>(MakeRowImage<float>({ 0, 0, 1, 1, 0, 0 }), "organ.nrrd");
  ExpectSuccess("segment image.nrrd -o labels.nrrd --superpixels ids.nrrd --tree tree.h5");
  ExpectSuccess(
    "segment image.nrrd -o labels.nrrd --hierarchy tree.h5 --model generic --probabilities organ.nrrd --classes");
  EXPECT_EQ(ReadLabelFile("labels.nrrd"), Labels({ 0, 0, 1, 1, 0, 0 }));
}

TEST_F(Command, NonzeroBackgroundIsNotCountedAsAStructure)
{
  const Geometry   geometry = MakeGeometry(8, 8);
  std::vector<int> truth(geometry.GetPixelCount(), 1);
  std::fill_n(truth.begin(), 24, 90);
  WriteImageFile<uint8_t, 2>(MakeImage(geometry, truth), "data/images/0.png");
  WriteImageFile<uint8_t, 2>(MakeImage(geometry, truth), "data/truth/0.png");
  WriteInitialModel("initial.json", 0.25);
  ExpectSuccess("train data --from initial.json -o model.json --classes");
  EXPECT_THAT(ExpectSuccess("segment data/images/0.png -o organ.png --model model.json --classes"),
              testing::HasSubstr("1 structure from"));
}

TEST_F(Command, RejectsOutputFormatBeforeReadingPixels)
{
  // The data file is missing, so reading the pixels would cause a different error.
  WriteText(directory / "image.mhd",
            "NDims = 2\nDimSize = 400 400\nElementType = MET_UCHAR\nElementDataFile = missing.raw\n");
  ExpectFailure("segment image.mhd -o labels.png --regions 70000", "70000 regions do not fit labels.png");
  ExpectFailure("segment image.mhd -o labels.jpg", "needs one of the extensions");
}

TEST_F(Command, ClassesAreLearnedWrittenSampledAndScored)
{
  const Geometry geometry = MakeGeometry(32, 32);
  Random         random(0);
  for (size_t index = 0; index < 6; ++index)
  {
    std::vector<int> truth(geometry.GetPixelCount());
    std::vector<int> values(truth.size());
    for (size_t pixel = 0; pixel < truth.size(); ++pixel)
    {
      truth[pixel] = pixel % 32 - index - 4 < 10 && pixel / 32 - 2 * index - 3 < 12 ? 300 : 0;
      values[pixel] = truth[pixel] / 3 + static_cast<int>(random.DrawInteger(60));
    }
    WriteImageFile<uint8_t, 2>(MakeImage(geometry, values), Format("data/images/{}.png", index));
    WriteImageFile<uint16_t, 2>(MakeImage(geometry, truth), Format("data/truth/{}.png", index));
  }
  WriteInitialModel("initial.json", 0.25);
  EXPECT_THAT(ExpectSuccess("train data --from initial.json -o model.json --classes"), testing::HasSubstr("Dice"));
  ExpectSuccess(
    "segment data/images/2.png -o organ.png --model model.json --classes --tree tree.h5 --write-probabilities "
    "p.nrrd --table t.csv");
  EXPECT_THAT(ReadLabelFile("organ.png"), testing::Each(testing::AnyOf(0U, 300U)));
  EXPECT_THAT(ReadText(directory / "t.csv"), testing::HasSubstr("\n300,1"));
  EXPECT_GT(GetValues<float>(ReadImageFile("p-300.nrrd"))[12 * 32 + 10], 0.9);
  ExpectSuccess("cut tree.h5 -o again.png --classes");
  EXPECT_EQ(ReadLabelFile("again.png"), ReadLabelFile("organ.png"));

  EXPECT_THAT(RunCommand("sample tree.h5 -o masks --classes --count 2 --uncertainty any.nrrd").output,
              testing::StartsWith("label,name,area,mean,low,high,absent\n300,,1"));
  EXPECT_EQ(GetValues<float>(ReadImageFile("any.nrrd")).size(), geometry.GetPixelCount());
  const auto scores = nlohmann::json::parse(
    RunCommand("evaluate masks/sample-000.png masks/sample-001.png --truth data/truth/2.png --classes --samples --json")
      .output);
  EXPECT_LT(scores["energy_distance"], 0.4);
  EXPECT_EQ(scores["classes"]["300"]["true_volume"], 120);
  EXPECT_GT(RunBenchmark("data --model model.json --classes")["dice"], 0.95);
  EXPECT_EQ(RunBenchmark("data --results data/truth --classes")["dice"], 1);

  ExpectFailure("sample tree.h5 -o masks --classes --table sizes.png", "a table is CSV");
  ExpectFailure("segment data/images/2.png -o x.png --classes", "the model has no classes");
  ExpectFailure("segment data/images/2.png -o p-300.png --model model.json --write-probabilities p.png",
                "cannot write p-300.png");
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommandTest.h"
#include "segtreeTimeEstimator.h"

namespace itk::segtree
{
TEST_F(Command, LabelsObjectsInCutsSamplesAndTables)
{
  // Boxes of 150 and 8 voxels.
  const Geometry geometry = MakeGeometry(20, 12, 10);
  Labels         expected(geometry.GetPixelCount());
  for (size_t pixel = 0; pixel < expected.size(); ++pixel)
  {
    const auto [x, y, z] = Grid(geometry).GetCoordinates(pixel);
    expected[pixel] = (x - 2 < 6 && y - 2 < 5 && z - 1 < 5 ? 1 : 0) + (x - 14 < 2 && y - 5 < 2 && z - 4 < 2 ? 2 : 0);
  }
  Labels foreground = expected;
  std::ranges::replace(foreground, 2, 1);
  WriteImageFile<float, 3>(MakeImage(geometry, foreground), "p.mha");

  EXPECT_THAT(
    ExpectSuccess("segment p.mha --probabilities p.mha -o a.mha --objects --level 1 --tree t.h5 --preview a.png"),
    testing::HasSubstr("2 objects"));
  EXPECT_EQ(ReadLabelFile("a.mha"), expected);

  ExpectSuccess("cut t.h5 -o b.mha --objects --level 1 --min-size 9 --table b.csv");
  std::ranges::replace(expected, 2, 0);
  EXPECT_EQ(ReadLabelFile("b.mha"), expected);
  EXPECT_THAT(ReadText(directory / "b.csv"),
              testing::MatchesRegex("label,pixels,volume,[^\n]*,surface_area,[^\n]*,flatness,touches_border\n"
                                    "1,150,150,4.5,4,3,[^\n]*,0\n"));

  ExpectSuccess("sample t.h5 -o s --objects --count 2 --extension mha --table s.csv --most-probable m.mha");
  EXPECT_THAT(ReadText(directory / "s.csv"),
              testing::MatchesRegex("sample,objects,volume\n0,[0-9]+,158\n1,[0-9]+,158\n"));
  for (const char * const name : { "s/sample-001.mha", "m.mha" })
  {
    EXPECT_EQ(std::ranges::count(ReadLabelFile(name), 0), geometry.GetPixelCount() - 158);
  }
}

TEST_F(Command, RejectsInvalidObjectAndTrainingOptions)
{
  WriteImageFile<float, 2>(MakeCellPhantom(MakeGeometry(24, 20), 4, 1).inputs.image, "a.mha");
  ExpectSuccess("segment a.mha -o b.mha --tree t.h5");
  ExpectFailure("segment a.mha -o c.mha --objects", "the model has no classes");
  ExpectFailure("cut t.h5 -o c.mha --objects", "--truth-type objects");
  ExpectFailure("sample t.h5 -o s --objects", "--truth-type objects");
  ExpectFailure("sample t.h5 -o s --table s.csv", "--table requires --classes or --objects");
  ExpectFailure("cut t.h5 -o c.mha --objects --classes", "excludes");
  ExpectFailure("cut t.h5 -o c.mha --min-size 3", "--min-size requires --objects");
  ExpectFailure("train . -o m.json --truth-type objects --classes", "--classes conflicts with --truth-type objects");
  ExpectFailure("train . -o m.json --fine-tune a.json --from generic", "excludes");
  ExpectFailure("train . -o m.json --steps 0", "--steps");
}

TEST_F(Command, ExportsNetworkDuringAndAfterTraining)
{
  const LabeledCase labeled = MakeCellPhantom(MakeGeometry(40, 32), 6, 1);
  WriteImageFile<float, 2>(labeled.inputs.image, "cells/images/a.mha");
  WriteImageFile<uint8_t, 2>(labeled.truths.front(), "cells/truth/a.mha");
  WriteInitialModel("initial.json", 0.01);
  ExpectFailure("train cells -o m.json --onnx m.json", "two outputs have this name");
  ExpectSuccess("train cells -o m.json --from initial.json --steps 10 --resume --onnx a.onnx");
  ExpectSuccess("export-network m.json -o b.onnx");
  EXPECT_EQ(ReadText(directory / "a.onnx"), ReadText(directory / "b.onnx"));
  EXPECT_THAT(directory.ListEntries(), testing::ElementsAre("a.onnx", "b.onnx", "cells", "initial.json", "m.json"));
  ExpectFailure("export-network generic -o c.onnx", "pixel network");
}

TEST(TimeEstimator, UsesRecentRateAndIgnoresJump)
{
  TimeEstimator estimator;
  estimator.AddProgress(0, 0);
  estimator.AddProgress(1, 0.001);
  EXPECT_EQ(estimator.EstimateRemainingSeconds(), std::nullopt);
  estimator.AddProgress(2, 0.5);
  estimator.AddProgress(3, 0.501);
  EXPECT_NEAR(estimator.EstimateRemainingSeconds().value_or(0), 499, 1e-6);
  for (int seconds = 1; seconds <= 100; ++seconds)
  {
    estimator.AddProgress(3 + seconds, 0.501 + 0.002 * seconds);
  }
  EXPECT_NEAR(estimator.EstimateRemainingSeconds().value_or(0), 149.5, 1e-6);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
// Accuracy on public data. Each limit is 1 to 2% from the figure in the manual, unless its comment says otherwise.

#include "segtreeCommandTest.h"

namespace itk::segtree
{
namespace
{
class Accuracy : public Command
{
protected:
  void
  SetUp() override
  {
    const char * const root = std::getenv("SEGTREE_DATA");
    if (root == nullptr || *root == '\0')
    {
      GTEST_SKIP() << "SEGTREE_DATA is not set";
    }
    std::filesystem::create_directory_symlink(std::filesystem::absolute(root), directory / "data");
  }

  /** Returns one column of a table written by the official BSDS500 benchmark. */
  std::vector<double>
  ReadOfficialColumn(const std::string & name, size_t columnCount, size_t column) const
  {
    std::istringstream        stream(ReadText(directory / ("data/bsds500/official-gpb-results/" + name)));
    const std::vector<double> entries(std::istream_iterator<double>(stream), {});
    std::vector<double>       values;
    for (size_t index = column; index < entries.size(); index += columnCount)
    {
      values.push_back(entries[index]);
    }
    return values;
  }
};
} // namespace

TEST_F(Accuracy, TheEvaluatorsAgreeWithTheOfficialBenchmark)
{
  const auto scores = RunBenchmark("data/bsds500/test --results data/bsds500/test/gpb-ucm");
  const auto expectRow = [&](const std::string & name, const std::vector<std::string> & keys, double tolerance) {
    for (size_t column = 0; column < keys.size(); ++column)
    {
      if (!keys[column].empty())
      {
        EXPECT_NEAR(scores[keys[column]], ReadOfficialColumn(name, keys.size(), column).at(0), tolerance)
          << keys[column];
      }
    }
  };
  expectRow("eval_cover.txt", { "covering_level", "covering_ods", "covering_ois", "covering_best" }, 0.0005);
  expectRow("eval_RI_VOI.txt", { "pri_level", "pri_ods", "pri_ois", "voi_level", "voi_ods", "voi_ois" }, 0.0005);
  expectRow(
    "eval_bdry.txt", { "boundary_f_level", "", "", "boundary_f_ods", "", "", "boundary_f_ois", "boundary_ap" }, 0.003);

  const auto expectCurve = [&](const std::string & key, const std::vector<double> & official, double tolerance) {
    EXPECT_THAT(scores["by_level"][key].get<std::vector<double>>(),
                testing::Pointwise(testing::DoubleNear(tolerance), official))
      << key;
  };
  expectCurve("covering", ReadOfficialColumn("eval_cover_th.txt", 2, 1), 0.0005);
  expectCurve("pri", ReadOfficialColumn("eval_RI_VOI_thr.txt", 3, 1), 0.0005);
  // To four decimals. The official run had unrounded maps, and at .06 one step of these 16-bit ones moves VOI by .0009.
  expectCurve("voi", ReadOfficialColumn("eval_RI_VOI_thr.txt", 3, 2), 0.00055);
  expectCurve("boundary_recall", ReadOfficialColumn("eval_bdry_thr.txt", 4, 1), 0.003);
  expectCurve("boundary_precision", ReadOfficialColumn("eval_bdry_thr.txt", 4, 2), 0.003);
}

TEST_F(Accuracy, GenericModelOnBsds500)
{
  const auto scores = RunBenchmark("--skip-boundaries data/bsds500/test --model generic --samples 16");
  EXPECT_GE(scores["covering_ods"], 0.623);
  EXPECT_GE(scores["pri_ods"], 0.829);
  EXPECT_LE(scores["voi_ods"], 1.515);
  EXPECT_LE(scores["hellinger"], 0.117);
  // Measured: 1.264 for the samples, and 2.052 for the best cut.
  EXPECT_LE(scores["energy_distance"], 1.285);
}

TEST_F(Accuracy, PhotoModelOnBsds500)
{
  const auto scores = RunBenchmark("data/bsds500/test --model photo --samples 1 --regions 182");
  EXPECT_GE(scores["covering_ods"], 0.665);
  EXPECT_GE(scores["pri_ods"], 0.856);
  EXPECT_LE(scores["voi_ods"], 1.33);
  EXPECT_GE(scores["boundary_f_ods"], 0.778);
  // ASA saturates, so its limit is closer to the documented 0.959.
  EXPECT_GE(scores["cuts"]["182"]["asa"], 0.957);
  EXPECT_LE(scores["hellinger"], 0.0572);
}

TEST_F(Accuracy, ThePapersMethods)
{
  const auto contours = RunBenchmark("data/bsds500/test --model gpb-ucm");
  EXPECT_GE(contours["boundary_f_ods"], 0.718);
  EXPECT_GE(contours["covering_ods"], 0.581);
  EXPECT_LE(contours["voi_ods"], 1.716);
  const auto cascade = RunBenchmark("data/bsds500/test --model iscra --skip-boundaries");
  EXPECT_GE(cascade["covering_ods"], 0.609);
  EXPECT_GE(cascade["pri_ods"], 0.824);
  EXPECT_LE(cascade["voi_ods"], 1.532);
}

TEST_F(Accuracy, GenericModelOnHippocampus)
{
  EXPECT_GT(RunBenchmark("--skip-boundaries data/mri-hippocampus/test --regions 200")["cuts"]["200"]["achievable_dice"],
            0.719);
}

TEST_F(Accuracy, GenericModelOnHeadAndNeckCT)
{
  EXPECT_GT(RunBenchmark("--skip-boundaries data/ct-openkbp/test --regions 2000")["cuts"]["2000"]["achievable_dice"],
            0.559);
}

TEST_F(Accuracy, SupervoxelsOfElectronMicroscopy)
{
  std::filesystem::create_directory(directory / "raw");
  for (const std::string part : { "images", "truth" })
  {
    std::filesystem::create_directory_symlink(directory / ("data/em-neuroproof/test/" + part),
                                              directory / ("raw/" + part));
  }
  EXPECT_GE(RunBenchmark("raw --ignore 0 --skip-boundaries")["cuts"]["superpixels"]["asa"], 0.889);
}

// A single region has a covering of 0.895.
TEST_F(Accuracy, ShortTrainingBeatsTheGenericModel)
{
  for (const std::string part : { "images", "truth" })
  {
    std::filesystem::create_directories(directory / ("train/" + part));
    for (const int id : { 1, 3, 4, 11, 14, 15, 17, 19 })
    {
      const std::string file = Format("train/{}/hippocampus_{:03}.nii.gz", part, id);
      std::filesystem::create_symlink(directory / ("data/mri-hippocampus/" + file), directory / file);
    }
  }
  WriteInitialModel("initial.json", 0.27);
  ExpectSuccess("train train --from initial.json --classes -o model.json");

  const auto   trained = RunBenchmark("data/mri-hippocampus/val --model model.json --skip-boundaries");
  const double dice = RunBenchmark("data/mri-hippocampus/val --model model.json --classes")["dice"];
  EXPECT_GE(dice, 0.8);
  EXPECT_GE(trained["covering_ods"], 0.925);
  EXPECT_GE(trained["cuts"]["superpixels"]["achievable_dice"], 0.97);

  // The generic model has no classes. An oracle's labelling of its regions reaches 0.686.
  const auto generic = RunBenchmark("data/mri-hippocampus/val --model generic --skip-boundaries");
  EXPECT_GT(dice, generic["cuts"]["best_level"]["achievable_dice"].get<double>() + 0.1);
}

// Rounding differs between instruction sets, and in one volume a single merge can change VOI by 10%. The limits are
// therefore 10% above the documented figures.
TEST_F(Accuracy, TrainingOnElectronMicroscopy)
{
  for (const auto & [name, maximumVoi] :
       { std::pair("em-gala", 0.502), { "em-neuroproof", 1.475 }, { "em-isbi2012", 0.212 } })
  {
    ExpectSuccess(Format("train data/{}/train -o model.json", name));
    EXPECT_LE(RunBenchmark(Format("data/{}/test --model model.json --ignore 0 --skip-boundaries",
                                  name))["cuts"]["best_level"]["voi"],
              maximumVoi)
      << name;
  }
}

TEST_F(Accuracy, TrainingOnAnatomy)
{
  for (const auto & [name, regionCount, minimumAchievableDice, minimumDice] :
       { std::tuple("mri-hippocampus", "10", 0.88, 0.88), { "ct-openkbp", "100", 0.775, 0.755 } })
  {
    ExpectSuccess(Format("train data/{}/train -o model.json", name));
    const std::string split = Format("data/{}/test --model model.json ", name);
    EXPECT_GE(
      RunBenchmark(split + "--skip-boundaries --regions " + regionCount)["cuts"][regionCount]["achievable_dice"],
      minimumAchievableDice)
      << name;
    EXPECT_GE(RunBenchmark(split + "--classes")["dice"], minimumDice) << name;
  }
}

TEST_F(Accuracy, MasksOfLungNodules)
{
  ExpectSuccess("train data/lidc-2d/train -o model.json --classes");
  EXPECT_LE(RunBenchmark("data/lidc-2d/test --model model.json --classes --samples 16")["energy_distance"], 0.255);
}

TEST_F(Accuracy, MasksNaNWrittenBySpm)
{
  EXPECT_THAT(ExpectSuccess("segment data/ordinary-files/nan_background_spm.nii -o labels.nii"),
              testing::HasSubstr("contains NaN in 153 pixels"));
}
} // namespace itk::segtree

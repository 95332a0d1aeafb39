// SPDX-License-Identifier: Apache-2.0
#include "segtreeCommandTest.h"

namespace itk::segtree
{
namespace
{
using testing::ElementsAre;
using testing::HasSubstr;

const LabeledCase &
GetPhantom()
{
  static const LabeledCase phantom = MakeCellPhantom(MakeGeometry(64, 48), 6, 1);
  return phantom;
}
} // namespace

TEST_F(Command, SegmentsAndCutsAVolumeAsTheLibraryDoes)
{
  Geometry geometry = MakeGeometry(30, 26, 22);
  geometry.spacing = { 0.5, 0.5, 2 };
  geometry.origin = { 5, -6, 7 };
  geometry.direction = { { { 0, 1, 0 }, { -1, 0, 0 }, { 0, 0, 1 } } };
  const Inputs inputs = MakeCellPhantom(geometry, 9, 1).inputs;
  WriteImageFile<int16_t, 3>(inputs.image, "scan.nii.gz");
  EXPECT_THAT(
    ExpectSuccess(
      "segment scan.nii.gz -o labels.nii.gz --regions 40 --tree scan.h5 --preview scan.png --write-contours map.nrrd"),
    HasSubstr("model generic"));
  ExpectSuccess("cut scan.h5 -o coarse.mhd --regions 5");
  ExpectSuccess("cut scan.h5 -o best.nrrd");
  ExpectSuccess("cut scan.h5 -o stage.nii --stage 3");

  const Tree tree = ComputeTree(inputs);
  EXPECT_EQ(ReadLabelFile("labels.nii.gz"), GetLabels(tree, MakeRegionCut(40)));
  EXPECT_EQ(ReadLabelFile("coarse.mhd"), GetLabels(tree, MakeRegionCut(5)));
  EXPECT_EQ(ReadLabelFile("best.nrrd"), GetLabels(tree));
  EXPECT_EQ(ReadLabelFile("stage.nii"), GetLabels(tree, { Cut::By::Stage, 3 }));
  for (const char * name : { "labels.nii.gz", "coarse.mhd", "best.nrrd" })
  {
    EXPECT_NO_THROW(RequireSameGrid(inputs.image, ReadImageFile(name))) << name;
  }
  EXPECT_THAT(ReadImageFile("map.nrrd").geometry.size, ElementsAre(61, 53, 45));
  // The axial, coronal and sagittal slices, in physical proportions: 13, 13 and 15 mm wide, and up to 44 mm high.
  EXPECT_THAT(ReadImageFile("scan.png").geometry.size, ElementsAre(130 + 130 + 150 + 2 * 8, 440, 1));
}

TEST_F(Command, AcceptsPrecomputedInputs)
{
  Random random(1);
  Inputs inputs = MakeInputs(GetPhantom().inputs.image, MakeNoiseImage(MakeGeometry(64, 48), 9, random));
  inputs.boundaries = MakeNoiseImage(MakeGeometry(64, 48), 99, random);
  inputs.superpixels = MakeCellPhantom(MakeGeometry(64, 48), 30, 2).truths[0];
  inputs.featureMaps = { MakeNoiseImage(MakeGeometry(64, 48), 9, random) };
  inputs.window = Window{ -20, 150 };
  WriteImageFile<uint8_t, 2>(inputs.image, "image.png");
  WriteImageFile<uint8_t, 2>(inputs.mask, "mask.png");
  WriteImageFile<float, 2>(inputs.boundaries, "boundaries.nrrd");
  WriteImageFile<int64_t, 2>(inputs.superpixels, "superpixels.mha");
  WriteImageFile<uint16_t, 2>(inputs.featureMaps[0], "channel.tif");
  ExpectSuccess("segment --channel channel.tif image.png -o labels.png --mask mask.png --boundaries boundaries.nrrd "
                "--superpixels superpixels.mha --window -20 150 --level 0.2 --threads 3");
  EXPECT_EQ(ReadLabelFile("labels.png"), GetLabels(ComputeTree(inputs), { Cut::By::Level, 0.2 }));
}

TEST_F(Command, WritesSeveralImagesToDirectories)
{
  WriteImageFile<uint8_t, 2>(GetPhantom().inputs.image, "a.jpg");
  WriteImageFile<uint8_t, 2>(GetPhantom().inputs.image, "b c.nii.gz");
  EXPECT_EQ(ExpectSuccess("segment a.jpg 'b c.nii.gz' -o out/labels --tree trees --quiet"), "");
  for (const char * name : { "out/labels/a.png", "out/labels/b c.nii.gz", "trees/a.h5", "trees/b c.h5" })
  {
    EXPECT_TRUE(std::filesystem::exists(directory / name)) << name;
  }
  ExpectFailure("segment a.jpg 'b c.nii.gz' -o labels.png", "must be a directory");
  WriteImageFile<uint8_t, 2>(GetPhantom().inputs.image, "a.bmp");
  ExpectFailure("segment a.jpg a.bmp -o new", "two outputs have this name");
}

TEST_F(Command, NeverOverwritesAnInput)
{
  WriteImageFile<uint8_t, 2>(GetPhantom().inputs.image, "image.png");
  const std::string bytes = ReadText(directory / "image.png");
  std::filesystem::create_symlink("image.png", directory / "link.png");
  for (const char * options : { "-o ./image.png", "-o link.png", "-o .", "-o labels.png --preview image.png" })
  {
    ExpectFailure(Format("segment image.png {}", options), "it is an input");
  }
  EXPECT_EQ(ReadText(directory / "image.png"), bytes);
}

TEST_F(Command, RejectsFormatsThatCannotStoreTheLabels)
{
  Labels ids(70000);
  std::ranges::iota(ids, 1);
  WriteImageFile<uint32_t, 2>(MakeImage(MakeGeometry(350, 200), ids), "ids.nrrd");
  ExpectFailure("segment ids.nrrd --superpixels ids.nrrd --stage 0 -o labels.png --tree tree.h5",
                "70000 regions do not fit labels.png");
  ExpectSuccess("segment ids.nrrd --superpixels ids.nrrd --stage 0 -o labels.nii");
  EXPECT_EQ(ReadLabelFile("labels.nii"), ids);
  ExpectFailure("segment ids.nrrd -o labels.jpg", "a 2D result needs one of the extensions");
  WriteImageFile<uint8_t, 3>(MakeCellPhantom(MakeGeometry(9, 9, 9), 2, 1).inputs.image, "volume.nrrd");
  ExpectFailure("segment volume.nrrd -o labels.png", "a 3D result needs one of the extensions");
}

TEST_F(Command, RejectsInvalidOptions)
{
  WriteImageFile<uint8_t, 2>(GetPhantom().inputs.image, "image.png");
  ExpectFailure("segment image.png -o labels.png --regions 0", "--regions");
  ExpectFailure("segment image.png -o labels.png --regions 3 --level 0.5", "excludes");
  ExpectFailure("segment image.png -o labels.png --level 7", "[0, 1]");
  ExpectFailure("segment image.png -o labels.png --window 5 1", "the window");
  ExpectFailure(
    "segment image.png -o labels.png --model best",
    "the embedded models are boykov-jolly generic gpb-ucm iscra mpb photo-large photo sst-swaptree sst-utree");
  ExpectFailure("segment image.png -o labels.png --tree nowhere/tree.h5", "its directory does not exist");
  ExpectFailure("segment image.png -o labels.png --tree tree.nii.gz", "a tree is HDF5");
  ExpectFailure("train data -o ''", "--output: the name is empty");
  ExpectFailure("cut image.png -o labels.png", "image.png is 64x48, but a contour map has");
}

TEST_F(Command, ReportsMissingOrMismatchedFiles)
{
  ExpectFailure("segment scan.nii -o labels.nii", "scan.nii: No such file");
  WriteImageFile<uint8_t, 2>(GetPhantom().inputs.image, "image.nii");
  WriteImageFile<uint8_t, 2>(MakeCellPhantom(MakeGeometry(60, 48), 2, 1).truths[0], "mask.png");
  ExpectFailure("segment image.nii -o labels.nii --mask mask.png", "mask.png is 60x48, but image.nii is 64x48");
  ImageView shifted = GetPhantom().truths[0];
  shifted.geometry.origin[0] = 0.5;
  WriteImageFile<uint8_t, 2>(shifted, "mask.nrrd");
  ExpectFailure("segment image.nii -o labels.nii --mask mask.nrrd", "mask.nrrd is not on the grid of image.nii");
}

TEST_F(Command, ReportsTruncatedFiles)
{
  for (const std::string extension : { "png", "jpg", "bmp", "tif", "nii", "nii.gz", "nrrd", "mha", "vtk" })
  {
    const std::string name = "image." + extension;
    WriteImageFile<uint8_t, 2>(GetPhantom().inputs.image, name);
    ExpectSuccess("segment -o intact.nrrd " + name);
    const std::string bytes = ReadText(directory / name);
    for (const size_t size : { bytes.size() * 3 / 4, size_t{ 40 } })
    {
      WriteText(directory / name, bytes.substr(0, size));
      ExpectFailure("segment -o labels.nrrd " + name, Format("cannot read {}: its ", name));
    }
  }
}

TEST_F(Command, IgnoresAnisotropicJpegResolution)
{
  ImageView image = GetPhantom().inputs.image;
  WriteImageFile<uint8_t, 2>(image, "plain.jpg");
  image.geometry.spacing = { 25.4 / 72, 25.4 / 300, 1 };
  WriteImageFile<uint8_t, 2>(image, "dpi.jpg");
  ASSERT_NE(ReadImageFile("dpi.jpg").geometry.spacing[0], 1);
  WriteImageFile<uint8_t, 2>(GetPhantom().truths[0], "mask.png");
  ExpectSuccess("segment plain.jpg dpi.jpg -o out --mask mask.png --regions 20");
  EXPECT_EQ(ReadText(directory / "out/dpi.png"), ReadText(directory / "out/plain.png"));
}

TEST_F(Command, MasksNaNInNifti)
{
  WriteImageFile<float, 2>(MakeRowImage({ 4, 4, NAN, 4 }), "scan.nii.gz");
  EXPECT_THAT(ExpectSuccess("segment scan.nii.gz -o labels.nrrd"), HasSubstr("scan.nii.gz contains NaN in 1 pixel"));
  EXPECT_THAT(ReadLabelFile("labels.nrrd"), ElementsAre(1, 1, 0, 2));
}

TEST_F(Command, TrainsAModelForSegmentAndBenchmark)
{
  for (uint64_t seed = 0; seed < 6; ++seed)
  {
    const LabeledCase phantom = MakeCellPhantom(MakeGeometry(64, 48), 5, seed, 1);
    WriteImageFile<uint8_t, 2>(phantom.inputs.image, Format("data/images/{}.png", seed));
    WriteImageFile<float, 2>(MakeCellPhantom(MakeGeometry(64, 48), 5, seed, 1).truths[0],
                             Format("data/channels/second/{}.nrrd", seed));
    WriteImageFile<uint8_t, 2>(phantom.truths[0],
                               seed < 3 ? Format("data/truth/{}.png", seed) : Format("data/truth/{}/first.png", seed));
  }
  WriteText(directory / "data/images/.DS_Store", "x");
  WriteText(directory / "data/images/._0.png", "x");
  WriteText(directory / "data/truth/notes.txt", "x");
  EXPECT_THAT(ExpectSuccess("train data -o model.json"), HasSubstr("6 cases"));
  const auto scores = RunBenchmark("data --model model.json --regions 5");
  EXPECT_GT(scores["covering_ods"], 0.85);
  EXPECT_EQ(scores["cuts"]["5"]["regions"], 5);
  EXPECT_THAT(RunCommand("benchmark data").output, HasSubstr("achievable_dice"));

  ExpectFailure("segment data/images/0.png -o labels.png --model model.json",
                "needs 2 channels, but data/images/0.png has 1 channel");
  ExpectSuccess("segment data/images/0.png -o labels.png --model model.json --channel data/channels/second");
  ExpectFailure("train data --from model.json -o model.json", "it is an input");
  std::filesystem::remove(directory / "data/truth/1.png");
  ExpectFailure("train data -o other.json", "data/truth has no image for the case 1");
  ExpectFailure("train data/images -o other.json", "must hold the directories images and truth");
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itk_H5Cpp.h"
#include "segtreeTestSupport.h"
#include "segtreeTreeFile.h"

namespace itk::segtree
{
namespace
{
class TreeFile : public testing::Test
{
protected:
  Tree
  RoundTrip(const Tree & tree) const
  {
    const StagedFile file(path);
    WriteTree(tree, file, MakeExecution(3));
    file.Commit();
    return ReadTree(path);
  }

  static Tree
  MakeTreeWithIds(const ImageView & ids)
  {
    Inputs inputs = MakeInputs(MakeRowImage({ 0, 5, 9 }));
    inputs.superpixels = ids;
    return ComputeTree(inputs);
  }

  /** Returns a tree of 3 superpixels and 5 classes. */
  static Tree
  MakeTreeWithClasses(size_t keptCount)
  {
    Tree        tree = MakeTreeWithIds(MakeRowImage({ 1, 2, 3 }));
    Superpixels superpixels = *tree.superpixels;
    superpixels.classes = { { 0, 1, 2, 7, 300 }, {}, { 3, 5, keptCount } };
    superpixels.classes.values.SetSingleClass(0, 0);
    superpixels.classes.values.SetRow(1, std::array{ 0.2F, 0.1F, 0.0F, 0.0F, 0.7F }.data());
    superpixels.classes.values.SetRow(2, std::array{ 0.0F, 0.0F, 0.5F, 0.5F, 0.0F }.data());
    tree.superpixels = std::make_shared<Superpixels>(superpixels);
    return tree;
  }

  TemporaryDirectory directory;
  std::string        path{ directory / "tree.h5" };
};
} // namespace

TEST_F(TreeFile, PreservesTreeAndGeometry)
{
  Geometry geometry = MakeGeometry(20, 17, 9);
  geometry.index = { 3, -4, 5 };
  geometry.spacing = { 0.1, 0.2, 0.3 };
  geometry.origin = { 1, 2, 3 };
  geometry.direction = { { { 0, 1, 0 }, { 0, 0, -1 }, { 1, 0, 0 } } };
  const Tree tree = ComputeTree(MakeCellPhantom(geometry, 5, 1).inputs);
  const Tree read = RoundTrip(tree);
  EXPECT_EQ(GetLabels(*read.superpixels), GetLabels(*tree.superpixels));
  EXPECT_EQ(std::tie(read.merges, read.levels, read.stages, read.bestLevel),
            std::tie(tree.merges, tree.levels, tree.stages, tree.bestLevel));
  const Geometry & stored = read.superpixels->geometry;
  EXPECT_EQ(std::tie(stored.size, stored.index, stored.spacing, stored.origin, stored.direction),
            std::tie(geometry.size, geometry.index, geometry.spacing, geometry.origin, geometry.direction));

  std::array<hsize_t, 3> shape{};
  H5::H5File(path, H5F_ACC_RDONLY).openDataSet("superpixels").getSpace().getSimpleExtentDims(shape.data());
  EXPECT_THAT(shape, testing::ElementsAre(9, 17, 20)) << "NumPy's axis order";
}

TEST_F(TreeFile, PreservesMultiChunkArrays)
{
  Random random(1);
  for (const Geometry & geometry : { MakeGeometry(300000, 2), MakeGeometry(700, 500, 2), MakeGeometry(300, 300, 5) })
  {
    const Labels labels = GetValues<uint32_t>(MakeNoiseImage(geometry, 4, random));
    Tree         tree;
    tree.superpixels = std::make_shared<Superpixels>(Superpixels{ geometry, { labels.begin(), labels.end() }, 3, {} });
    EXPECT_TRUE(GetLabels(*RoundTrip(tree).superpixels) == labels);
  }
}

TEST_F(TreeFile, PreservesTreeWithoutMerges)
{
  EXPECT_EQ(GetLabels(RoundTrip(ComputeTree(MakeInputs(MakeRowImage({ 3, 3 })))), { Cut::By::Stage, 1 }),
            (Labels{ 1, 1 }));
}

TEST_F(TreeFile, PreservesLargeAndNegativeSourceIds)
{
  const std::vector<uint64_t> largeIds{ 1, uint64_t{ 1 } << 40, (uint64_t{ 1 } << 63) + 1 };
  EXPECT_EQ(RoundTrip(MakeTreeWithIds(MakeRowImage(largeIds))).superpixels->sourceIds.values, largeIds);
  EXPECT_EQ(RoundTrip(MakeTreeWithIds(MakeRowImage<int8_t>({ 4, -5, 6 }))).superpixels->sourceIds.Find(-5), 1);
}

TEST_F(TreeFile, HasVersion2OnlyWithSparseClasses)
{
  for (const size_t keptCount : { 0, 1, 4 })
  {
    const Tree tree = MakeTreeWithClasses(keptCount);
    EXPECT_TRUE(RoundTrip(tree).superpixels->classes.values == tree.superpixels->classes.values);
    int version = 0;
    H5::H5File(path, H5F_ACC_RDONLY).openAttribute("version").read(H5::PredType::NATIVE_INT, &version);
    EXPECT_EQ(version, keptCount == 0 ? 1 : 2);
  }
}

TEST_F(TreeFile, RejectsInvalidSparseClasses)
{
  const auto readWithDataSet = [&](const char * name, const std::vector<float> & values) {
    RoundTrip(MakeTreeWithClasses(2));
    const std::array<hsize_t, 2> shape{ 3, values.size() / 3 };
    H5::H5File                   file(path, H5F_ACC_RDWR);
    file.unlink(name);
    file.createDataSet(name, H5::PredType::NATIVE_FLOAT, H5::DataSpace(2, shape.data()))
      .write(values.data(), H5::PredType::NATIVE_FLOAT);
    file.close();
    return ReadTree(path);
  };
  EXPECT_ERROR(readWithDataSet("class_indices", { 0, 0, 4, 5, 2, 3 }),
               "row 1 of `class_indices` must have distinct values in [0, 4]; got 5");
  EXPECT_ERROR(readWithDataSet("class_indices", { -1, 0, 4, 0, 2, 3 }), "got -1");
  EXPECT_ERROR(readWithDataSet("class_indices", { 0, 0, 4, 0, 2, 2 }), "row 2 of `class_indices`");
  EXPECT_ERROR(readWithDataSet("class_indices", std::vector<float>(15)), "3 rows and 1 to 4 columns");
  EXPECT_ERROR(readWithDataSet("class_probabilities", { 1, 1, 1 }), "'class_probabilities' has the wrong shape");
  for (const float invalid : { 0.75F, -0.5F, NAN })
  {
    EXPECT_ERROR(readWithDataSet("class_probabilities", { 1, 0, 0.25, invalid, 1, 0 }),
                 "row 1 of `class_probabilities` must be non-increasing and in [0, 1]");
  }
}

TEST_F(TreeFile, PreservesMinimumObjectSize)
{
  Tree tree = MakeTreeWithClasses(0);
  EXPECT_EQ(RoundTrip(tree).minimumObjectSize, 0U);
  EXPECT_FALSE(H5::H5File(path, H5F_ACC_RDONLY).attrExists("minimum_object_size"));
  tree.minimumObjectSize = 12;
  EXPECT_EQ(RoundTrip(tree).minimumObjectSize, 12U);
  const int negativeSize = -1;
  H5::H5File(path, H5F_ACC_RDWR).openAttribute("minimum_object_size").write(H5::PredType::NATIVE_INT, &negativeSize);
  EXPECT_ERROR(ReadTree(path), "'minimum_object_size' must be in [0, 4294967295]; got -1");
}

TEST_F(TreeFile, ReadsStoredVersion2)
{
  const Tree                 tree = ReadTree(SEGTREE_STORED_FILES "/tree-2.h5");
  const ClassProbabilities & classes = tree.superpixels->classes;
  EXPECT_THAT(classes.ids, testing::ElementsAre(0, 1, 2, 7, 300));
  EXPECT_TRUE(classes.values == MakeTreeWithClasses(3).superpixels->classes.values);
  EXPECT_EQ(tree.minimumObjectSize, 12U);
}

TEST_F(TreeFile, ReportsCauseOfReadError)
{
  EXPECT_ERROR(ReadTree(path), "tree.h5: No such file");
  WriteText(path, "not HDF5");
  EXPECT_ERROR(ReadTree(path), "tree.h5: it is not a tree file");
  H5::H5File(path, H5F_ACC_TRUNC).close();
  EXPECT_ERROR(ReadTree(path), "not a segmentation tree");

  RoundTrip(MakeTreeWithIds(MakeRowImage({ 1, 2, 3 })));
  const std::string bytes = ReadText(path);
  WriteText(path, bytes.substr(0, bytes.size() / 2));
  EXPECT_ERROR(ReadTree(path), "tree.h5: the file is truncated or damaged");

  WriteText(path, bytes);
  const int futureVersion = 3;
  H5::H5File(path, H5F_ACC_RDWR).openAttribute("version").write(H5::PredType::NATIVE_INT, &futureVersion);
  EXPECT_ERROR(ReadTree(path), "format version 3");
}

TEST_F(TreeFile, RejectsExternalDatasets)
{
  const Tree        tree = RoundTrip(MakeTreeWithIds(MakeRowImage({ 1, 2, 3 })));
  const std::string externalPath = directory / "other.h5";
  const std::string rawPath = directory / "levels.raw";
  std::filesystem::copy(path, externalPath);
  WriteText(rawPath, std::string(2 * sizeof(double), 0));
  const hsize_t       count = 2;
  const H5::DataSpace space(1, &count);
  const auto          readWithLevels = [&](const auto & addLevels) {
    RoundTrip(tree);
    H5::H5File file(path, H5F_ACC_RDWR);
    file.unlink("levels");
    addLevels(file);
    file.close();
    return ReadTree(path);
  };
  const auto addExternalLink = [&](const H5::H5File & file, const char * name) {
    H5Lcreate_external(externalPath.c_str(), "levels", file.getId(), name, H5P_DEFAULT, H5P_DEFAULT);
  };
  EXPECT_ERROR(readWithLevels([&](auto & file) { addExternalLink(file, "levels"); }),
               "'levels' is a link or has external storage");
  EXPECT_ERROR(readWithLevels([&](auto & file) {
                 addExternalLink(file, "external");
                 file.link("external", "levels");
               }),
               "'levels' is a link or has external storage");

  const H5::DSetCreatPropList external;
  external.setExternal(rawPath.c_str(), 0, 2 * sizeof(double));
  const H5::DSetCreatPropList mapped;
  mapped.setVirtual(space, externalPath, "levels", space);
  for (const auto * const layout : { &external, &mapped })
  {
    EXPECT_ERROR(
      readWithLevels([&](auto & file) { file.createDataSet("levels", H5::PredType::NATIVE_DOUBLE, space, *layout); }),
      "'levels' is a link or has external storage");
  }
}

TEST_F(TreeFile, RejectsDatasetLargerThanFile)
{
  RoundTrip(MakeTreeWithIds(MakeRowImage({ 1, 2, 3 })));
  const std::array<hsize_t, 2> shape{ 40000, 40000 };
  H5::H5File                   file(path, H5F_ACC_RDWR);
  file.unlink("superpixels");
  file.createDataSet("superpixels", H5::PredType::NATIVE_UINT32, H5::DataSpace(2, shape.data()));
  file.close();
  EXPECT_ERROR(ReadTree(path), "more than the file can hold");
}

TEST_F(TreeFile, BitFlipIsDetectedOrHasNoEffect)
{
  const Tree        tree = RoundTrip(ComputeTree(MakeCellPhantom(MakeGeometry(12, 10), 4, 1).inputs));
  const std::string bytes = ReadText(path);
  Random            random(1);
  for (int trial = 0; trial < 300; ++trial)
  {
    std::string corrupted = bytes;
    corrupted[random.DrawInteger(bytes.size())] ^= 0x10;
    WriteText(path, corrupted);
    if (Tree read; GetErrorMessage([&] { read = ReadTree(path); }) == "no error")
    {
      EXPECT_EQ(std::tie(read.superpixels->labels, read.merges, read.levels, read.bestLevel),
                std::tie(tree.superpixels->labels, tree.merges, tree.levels, tree.bestLevel));
    }
  }
}

TEST_F(TreeFile, RejectsCorruptGlobalHeap)
{
  RoundTrip(MakeTreeWithIds(MakeRowImage({ 1, 2, 3 })));
  const std::string bytes = ReadText(path);
  const size_t      firstObject = bytes.find("GCOL") + 16;
  WriteText(path, std::string(bytes).replace(firstObject, 16, 16, 0));
  EXPECT_ERROR(ReadTree(path), "corrupt HDF5 global heap at byte");
  WriteText(path, std::string(bytes).replace(firstObject + 8, 8, "\xf0\xff\xff\xff\xff\xff\xff\xff"));
  EXPECT_ERROR(ReadTree(path), "corrupt HDF5 global heap at byte");
}

TEST_F(TreeFile, UnwrittenStringAttributeIsEmpty)
{
  RoundTrip(MakeTreeWithIds(MakeRowImage({ 1, 2, 3 })));
  H5::H5File file(path, H5F_ACC_RDWR);
  file.removeAttr("sampler");
  file.createAttribute("sampler", H5::StrType(H5::PredType::C_S1, H5T_VARIABLE), H5::DataSpace());
  file.close();
  EXPECT_ERROR(ReadTree(path), "top_down; got ''");
}

TEST_F(TreeFile, RejectsInvalidTrees)
{
  const Tree valid = MakeTreeWithIds(MakeRowImage({ 1, 2, 3 }));
  Tree       tree = valid;
  tree.merges = { { 0, 4 }, { 1, 3 } };
  EXPECT_ERROR(RoundTrip(tree), "merge 0 uses node 4");
  tree.merges = { { 0, 1 }, { 1, 2 } };
  EXPECT_ERROR(RoundTrip(tree), "merge 1 uses node 1");
  tree = valid;
  tree.levels = { 0.6, 0.5 };
  EXPECT_ERROR(RoundTrip(tree), "non-decreasing");
  tree.levels = { 0.5, NAN };
  EXPECT_ERROR(RoundTrip(tree), "in [0, 1]");
}
} // namespace itk::segtree

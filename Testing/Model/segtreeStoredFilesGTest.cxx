// SPDX-License-Identifier: Apache-2.0
#include "segtreeNetwork.h"
#include "segtreeTestSupport.h"
#include "segtreeTreeFile.h"

#include <nlohmann/json.hpp>

namespace itk::segtree
{
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

TEST(StoredFiles, Version1ModelsRoundTripAndRun)
{
  for (const std::string name : { "cascade", "classes", "network", "paper", "swaps" })
  {
    const std::string path = SEGTREE_STORED_FILES "/model-1-" + name + ".json";
    const auto        model = LoadModel(path);
    EXPECT_EQ(nlohmann::json::parse(FormatModel(*model)), nlohmann::json::parse(ReadText(path))) << name;
    if (name != "network" || Network::IsAvailable())
    {
      const Tree tree = ImageToTree(MakeCellPhantom(MakeGeometry(48, 48), 6, 1).inputs, *model, {});
      EXPECT_EQ(tree.merges.size() + 1, tree.GetLeafCount()) << name;
    }
  }
}

// The expected values are those of the first release. The image has padding, and then another spacing, to neither of
// which a version 1 model reacts.
TEST(StoredFiles, Version1PixelNetworkGivesItsOriginalResult)
{
  std::vector<uint8_t> values;
  for (size_t pixel = 0; pixel < size_t{ 60 } * 40; ++pixel)
  {
    const size_t x = pixel % 60;
    const size_t y = pixel / 60;
    values.push_back(x < 4 ? 0 : (x / 13 * 5 + y / 11 * 3) % 7 * 30 + (x * 7 + y * 13 + x * y) % 11);
  }
  ImageView image = MakeImage(MakeGeometry(60, 40), values);
  for (const double spacing : { 1.0, 1.5 })
  {
    image.geometry.spacing = { spacing, spacing, 1 };
    const Tree tree = ImageToTree(MakeInputs(image), *LoadModel(SEGTREE_STORED_FILES "/model-1-classes.json"), {});
    ASSERT_EQ(tree.GetLeafCount(), 227);
    std::vector<double> sums(3);
    for (size_t leaf = 0; leaf < tree.GetLeafCount(); ++leaf)
    {
      tree.superpixels->classes.values.ForEachEntry(leaf, [&](size_t index, float value) { sums[index] += value; });
    }
    EXPECT_THAT(sums, Pointwise(DoubleNear(1e-3), { 106.163, 48.927, 71.910 }));
    EXPECT_NEAR(std::accumulate(tree.levels.begin(), tree.levels.end(), 0.0), 119.489, 1e-3);
  }
}

TEST(StoredFiles, Version2ModelsRoundTrip)
{
  const std::string path = SEGTREE_STORED_FILES "/model-2-summary.json";
  EXPECT_EQ(nlohmann::json::parse(FormatModel(*LoadModel(path))), nlohmann::json::parse(ReadText(path)));
}

TEST(StoredFiles, Version1TreesLoadAllFields)
{
  for (const char * path : { SEGTREE_STORED_FILES "/tree-1.h5", SEGTREE_STORED_FILES "/tree-1-h5py.h5" })
  {
    const Tree tree = ReadTree(path);
    EXPECT_THAT(tree.merges, ElementsAre(Merge{ 3, 4 }, Merge{ 2, 5 }, Merge{ 1, 6 }, Merge{ 0, 7 }));
    EXPECT_THAT(tree.levels, ElementsAre(2.0 / 15, 3.0 / 15, 4.0 / 15, 5.0 / 15));
    EXPECT_THAT(tree.stages, ElementsAre(2, 3, 4, 5));
    EXPECT_THAT(tree.marginals, Pointwise(DoubleNear(1e-6), { 0.529581, 0.529581, 0.468890, 0.327112 }));
    EXPECT_EQ(std::pair(tree.bestLevel, tree.sampling), std::pair(11.0 / 15, Sampling::TopDown));

    const Superpixels & superpixels = *tree.superpixels;
    EXPECT_THAT(superpixels.labels, ElementsAre(1, 1, 2, 1, 3, 2, 1, 4, 2, 5, 5, 0));
    EXPECT_THAT(superpixels.sourceIds.values, ElementsAre(7, -5, 3, 3, 9));
    EXPECT_TRUE(superpixels.sourceIds.isSigned);
    EXPECT_THAT(superpixels.classes.ids, ElementsAre(0, 1));
    std::vector<float> probabilities;
    for (size_t row = 0; row < superpixels.count; ++row)
    {
      superpixels.classes.values.ForEachEntry(row, [&](uint32_t, float value) { probabilities.push_back(value); });
    }
    EXPECT_THAT(probabilities, ElementsAre(1, 0, 0, 1, 0.75, 0.25, 0.75, 0.25, 0.5, 0.5));
    EXPECT_THAT(superpixels.geometry.size, ElementsAre(3, 2, 2));
    EXPECT_THAT(superpixels.geometry.GetPosition({ 1, 1, 1 }), ElementsAre(1.5, 3, 5));
  }
}
} // namespace itk::segtree

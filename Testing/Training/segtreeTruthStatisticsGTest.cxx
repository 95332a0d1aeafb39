// SPDX-License-Identifier: Apache-2.0
#include "segtreeTestSupport.h"
#include "segtreeTruthStatistics.h"

namespace itk::segtree
{
namespace
{
using LabelFunction = std::function<uint32_t(size_t caseIndex, double x, double y, size_t z)>;

/** Returns the statistics of truths whose structures all have the same intensity. */
TruthStatistics
ComputeTruthStatistics(size_t caseCount, const Geometry & geometry, const LabelFunction & getLabel)
{
  TruthStatistics statistics;
  const Grid      grid(geometry);
  for (size_t caseIndex = 0; caseIndex < caseCount; ++caseIndex)
  {
    Labels labels(geometry.GetPixelCount());
    for (size_t pixel = 0; pixel < labels.size(); ++pixel)
    {
      const auto [x, y, z] = grid.GetCoordinates(pixel);
      labels[pixel] = getLabel(caseIndex, static_cast<double>(x), static_cast<double>(y), z);
    }
    const Inputs inputs = MakeInputs(MakeImage(geometry, std::vector<float>(labels.size(), 1)));
    statistics.Add({ { inputs, { MakeImage(geometry, labels) } }, std::nullopt });
  }
  return statistics;
}

/** Returns the statistics of discs on a lattice of the pitch 20, numbered from 1 in raster order and then mapped by
 * getLabel(caseIndex, number). The radius is getRadius(number), with a variation of 5% between cases. */
TruthStatistics
ComputeDiscStatistics(size_t                                            columnCount,
                      size_t                                            rowCount,
                      const std::function<double(uint32_t)> &           getRadius,
                      const std::function<uint32_t(size_t, uint32_t)> & getLabel)
{
  const auto getDiscLabel = [&](size_t caseIndex, double x, double y, size_t) {
    const auto number =
      static_cast<uint32_t>(static_cast<size_t>(y / 20) * columnCount + static_cast<size_t>(x / 20) + 1);
    const double radius = getRadius(number) * (0.975 + 0.05 * Random(1000 * caseIndex + number).DrawUniform());
    return std::hypot(std::fmod(x, 20) - 9.5, std::fmod(y, 20) - 9.5) < radius ? getLabel(caseIndex, number) : 0;
  };
  return ComputeTruthStatistics(5, MakeGeometry(20 * columnCount, 20 * rowCount), getDiscLabel);
}

uint32_t
KeepDiscNumber(size_t /*caseIndex*/, uint32_t number)
{
  return number;
}
} // namespace

TEST(TruthStatistics, SimilarCellsAreObjectsUnderAnyNumbering)
{
  const auto getRadius = [](uint32_t) { return 6; };
  EXPECT_EQ(ComputeDiscStatistics(4, 3, getRadius, KeepDiscNumber).InferTruthType(), TruthType::Objects);
  const auto getUniqueLabel = [](size_t caseIndex, uint32_t number) { return 100 * caseIndex + number; };
  EXPECT_EQ(ComputeDiscStatistics(4, 3, getRadius, getUniqueLabel).InferTruthType(), TruthType::Objects);

  const auto            getBinaryLabel = [](size_t, uint32_t) { return 255; };
  const TruthStatistics binary = ComputeDiscStatistics(4, 3, getRadius, getBinaryLabel);
  EXPECT_TRUE(binary.IsBinary());
  EXPECT_EQ(binary.InferTruthType(), TruthType::Objects);
  EXPECT_EQ(ComputeDiscStatistics(1, 1, getRadius, getBinaryLabel).InferTruthType(), TruthType::Classes);
}

TEST(TruthStatistics, LabelsThatKeepTheirSizeOrPositionAreClasses)
{
  const auto getRadius = [](uint32_t number) { return 2 + number * 5 % 8; };
  const auto cropFieldOfView = [](size_t caseIndex, uint32_t number) {
    return (number - 15 * caseIndex) < 60 ? number : 0;
  };
  EXPECT_EQ(ComputeDiscStatistics(13, 9, getRadius, cropFieldOfView).InferTruthType(), TruthType::Classes);
  EXPECT_EQ(
    ComputeDiscStatistics(2, 1, [](uint32_t) { return 6; }, KeepDiscNumber).InferTruthType(), TruthType::Classes);

  const auto permute = [](size_t caseIndex, uint32_t number) { return (number + 5 * caseIndex) % 12 + 1; };
  EXPECT_EQ(ComputeDiscStatistics(4, 3, getRadius, permute).InferTruthType(), TruthType::Objects);
}

TEST(TruthStatistics, GapsBetweenDenseCellsAreBackground)
{
  // The discs cover 70% of the image.
  const TruthStatistics cells = ComputeDiscStatistics(6, 6, [](uint32_t) { return 9.45; }, KeepDiscNumber);
  EXPECT_FALSE(cells.HasMembraneLabel());
  EXPECT_EQ(cells.InferTruthType(), TruthType::Objects);
}

TEST(TruthStatistics, TilesArePartitionWithOrWithoutMembranes)
{
  for (const double lineWidth : { 0, 1 })
  {
    const TruthStatistics tiles =
      ComputeTruthStatistics(3, MakeGeometry(80, 60), [=](size_t, double x, double y, size_t) {
        const bool isLine = std::min(std::fmod(x, 20), std::fmod(y, 20)) < lineWidth;
        return isLine ? 0 : static_cast<uint32_t>(4 * std::floor(y / 20) + std::floor(x / 20) + lineWidth);
      });
    EXPECT_EQ(tiles.HasMembraneLabel(), lineWidth > 0);
    EXPECT_EQ(tiles.InferTruthType(), TruthType::Partition);
  }
}

TEST(TruthStatistics, DetectsUnlabeledSlicesThroughStructures)
{
  const auto hasUnlabeledSlices = [](const LabelFunction & getLabel) {
    return ComputeTruthStatistics(2, MakeGeometry(20, 20, 20), getLabel).HasUnlabeledSlices();
  };
  EXPECT_TRUE(hasUnlabeledSlices([](size_t, double x, double y, size_t z) { return x < 9 && y < 9 && z % 4 == 1; }));
  EXPECT_TRUE(hasUnlabeledSlices([](size_t, double x, double y, size_t) { return y < 9 && std::fmod(x, 2) == 1; }));
  EXPECT_FALSE(hasUnlabeledSlices([](size_t, double x, double y, size_t) { return x < 9 && y < 9; }));
  // Two distant lesions.
  EXPECT_FALSE(hasUnlabeledSlices([](size_t, double x, double, size_t z) { return x < 4 ? z < 4 : x > 15 && z > 15; }));
}

TEST(TruthStatistics, TruthTypeMustBeKnownAndConsistent)
{
  EXPECT_EQ(SelectTruthType("", false), std::nullopt);
  EXPECT_EQ(SelectTruthType("", true), TruthType::Classes);
  EXPECT_EQ(SelectTruthType("objects", false), TruthType::Objects);
  EXPECT_ERROR(SelectTruthType("objects", true), "LearnClasses conflicts with TruthType objects");
  EXPECT_ERROR(SelectTruthType("cells", false), "must be partition, objects or classes; got 'cells'");
}
} // namespace itk::segtree

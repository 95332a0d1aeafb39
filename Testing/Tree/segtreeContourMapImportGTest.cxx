// SPDX-License-Identifier: Apache-2.0
#include "segtreeContourMap.h"
#include "segtreeContourMapImport.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
Tree
ImportTree(const ImageView & contours, const Mask & mask = {})
{
  return ImportContourMap(contours, GetGeometryFromContours(contours.geometry, contours.name), mask, {});
}

/** Returns the contour map of one row of pixels with the levels `faces` between them. */
template <typename T>
ImageView
MakeRowContourMap(const std::vector<T> & faces)
{
  const Geometry mapGeometry = MakeGeometry(2 * faces.size() + 3, 3);
  std::vector<T> values(mapGeometry.GetPixelCount());
  for (size_t face = 0; face < faces.size(); ++face)
  {
    values[mapGeometry.size[0] + 2 * face + 2] = faces[face];
  }
  return MakeImage(mapGeometry, values);
}
} // namespace

TEST(ContourMapImport, BreaksTiesByPixelIndex)
{
  const Tree tree = ImportTree(MakeRowContourMap<double>({ 0.5, 0, 0.25, 0.5 }));
  EXPECT_EQ(GetLabels(*tree.superpixels), (Labels{ 1, 2, 2, 3, 4 }));
  EXPECT_EQ(tree.merges, (std::vector<Merge>{ { 1, 2 }, { 0, 4 }, { 5, 3 } }));
  EXPECT_EQ(tree.levels, (std::vector{ 0.25, 0.5, 0.5 }));
}

TEST(ContourMapImport, ScalesUnsignedIntegersToUnitRange)
{
  EXPECT_EQ(ImportTree(MakeRowContourMap<uint8_t>({ 51, 255 })).levels, (std::vector{ 0.2, 1.0 }));
  EXPECT_EQ(ImportTree(MakeRowContourMap<uint16_t>({ 13107, 65535 })).levels, (std::vector{ 0.2, 1.0 }));
}

TEST(ContourMapImport, ImportsEachPixelType)
{
  const auto getLevels = []<typename T>(T) { return ImportTree(MakeRowContourMap<T>({ 1, 0, 1 })).levels; };
  for (const auto & levels : { getLevels(int8_t{}),
                               getLevels(int16_t{}),
                               getLevels(int32_t{}),
                               getLevels(uint32_t{}),
                               getLevels(int64_t{}),
                               getLevels(uint64_t{}) })
  {
    EXPECT_EQ(levels, (std::vector{ 1.0, 1.0 }));
  }
  EXPECT_EQ(ImportTree(MakeRowContourMap<double>({ 0.1 + 1e-12, 0.1 })).levels, (std::vector{ 0.1, 0.1 + 1e-12 }));
}

TEST(ContourMapImport, DisconnectedMaskYieldsForest)
{
  const ImageView mask = MakeRowImage<int>({ 1, 1, 0, 1 });
  const Tree      tree = ImportTree(MakeRowContourMap<float>({ 0.5F, 0, 0 }), Mask(mask, { mask }, {}));
  EXPECT_EQ(GetLabels(tree, { Cut::By::Level, 1 }), (Labels{ 1, 1, 0, 2 }));
}

TEST(ContourMapImport, RejectsInvalidContourMaps)
{
  EXPECT_ERROR(ImportTree(MakeRowContourMap<float>({ 7 })), "holds 7");
  EXPECT_ERROR(ImportTree(MakeRowContourMap<float>({ NAN })), "[0, 1]");
  EXPECT_ERROR(ImportTree(MakeImage(MakeGeometry(4, 3), std::vector<float>(12))),
               "is 4x3, but a contour map has 2n + 1");
  EXPECT_ERROR(ImportTree(MakeImage(MakeGeometry(3, 3), std::vector<float>(9, 0.5F))), "not 0 at the pixels");
}

TEST(ContourMapImport, InvertsDrawContourMap)
{
  Random random(1);
  for (int trial = 0; trial < 60; ++trial)
  {
    const Geometry     geometry = MakeRandomGeometry(random);
    const Tree         tree = ComputeTree(MakeInputs(MakeNoiseImage(geometry, 50, random)));
    const Geometry     mapGeometry = GetContourGeometry(geometry);
    std::vector<float> values(mapGeometry.GetPixelCount());
    DrawContourMap(tree, values.data(), {});
    const Tree imported = ImportTree(MakeImage(mapGeometry, values));
    VerifyTree(imported);
    RequireSameGrid(geometry, "the image", imported.superpixels->geometry, "the tree");
    for (const double level : tree.levels)
    {
      EXPECT_EQ(GetLabels(imported, { Cut::By::Level, level }), GetLabels(tree, { Cut::By::Level, level }));
    }
  }
}

TEST(ContourMapImport, NonUltrametricInputYieldsThresholdComponents)
{
  Random random(2);
  for (int trial = 0; trial < 40; ++trial)
  {
    const Geometry mapGeometry = GetContourGeometry(MakeRandomGeometry(random));
    const auto     countEvenAxes = [&mapGeometry](size_t point) {
      const auto [x, y, z] = Grid(mapGeometry).GetCoordinates(point);
      return mapGeometry.dimension - x % 2 - y % 2 - z % 2;
    };
    std::vector<uint8_t> values(mapGeometry.GetPixelCount(), 255);
    Labels               isBelowLevel(mapGeometry.GetPixelCount());
    for (size_t point = 0; point < values.size(); ++point)
    {
      values[point] = countEvenAxes(point) < 2 ? countEvenAxes(point) * random.DrawInteger(5) * 51 : 255;
      isBelowLevel[point] = values[point] <= 51 ? 1 : 0;
    }
    const Labels                 components = FloodFillComponents(isBelowLevel, mapGeometry);
    std::map<uint32_t, uint32_t> relabeling;
    Labels                       expected;
    for (size_t point = 0; point < values.size(); ++point)
    {
      if (countEvenAxes(point) == 0)
      {
        expected.push_back(relabeling.try_emplace(components[point], relabeling.size() + 1).first->second);
      }
    }
    EXPECT_EQ(GetLabels(ImportTree(MakeImage(mapGeometry, values)), { Cut::By::Level, 0.2 }), expected);
  }
}
} // namespace itk::segtree

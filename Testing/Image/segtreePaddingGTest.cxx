// SPDX-License-Identifier: Apache-2.0
#include "segtreePadding.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
std::vector<float>
GetFieldOfViewValues(const ImageView & image)
{
  const FieldOfView  fieldOfView = FindFieldOfView(image, {});
  std::vector<float> values = GetValues<float>(image);
  size_t             pixel = 0;
  std::erase_if(values, [&](float) { return !fieldOfView.mask.Contains(pixel++); });
  return values;
}
} // namespace

TEST(FieldOfView, IsIndependentOfConstantAndRepeatedPadding)
{
  Random random(1);
  for (int trial = 0; trial < 40; ++trial)
  {
    const Geometry           geometry = MakeGeometry(20, 18, trial % 2 == 0 ? 1 : 16);
    const std::vector<float> values = GetValues<float>(MakeNoiseImage(geometry, 1000, random));
    Geometry                 padded = geometry;
    Block                    box;
    for (size_t axis = 0; axis < geometry.dimension; ++axis)
    {
      box.begin[axis] = random.DrawInteger(4);
      padded.size[axis] += box.begin[axis] + random.DrawInteger(4);
    }
    std::ranges::transform(box.begin, geometry.size, box.end.begin(), std::plus<>());
    std::vector<float> paddedValues;
    for (size_t pixel = 0; pixel < padded.GetPixelCount(); ++pixel)
    {
      const Block::Coordinates coordinates = Grid(padded).GetCoordinates(pixel);
      size_t                   nearest = 0;
      for (size_t axis = 0; axis < 3; ++axis)
      {
        nearest += (std::clamp(coordinates[axis], box.begin[axis], box.end[axis] - 1) - box.begin[axis]) *
                   Grid(geometry).stride[axis];
      }
      paddedValues.push_back(box.Contains(coordinates) || trial % 4 < 2 ? values[nearest] : 500);
    }
    const ImageView image = MakeImage(padded, paddedValues);
    EXPECT_EQ(FindFieldOfView(image, {}).box.begin, box.begin);
    EXPECT_EQ(GetFieldOfViewValues(image), values);
  }
}

TEST(FieldOfView, ExcludesFilledCornersButNotTheSameValueInside)
{
  Random             random(2);
  std::vector<float> values = GetValues<float>(MakeNoiseImage(MakeGeometry(40, 40), 1000, random));
  std::vector<float> expected;
  values[20 * 40 + 20] = -3024;
  for (size_t pixel = 0; pixel < values.size(); ++pixel)
  {
    const size_t row = pixel / 40;
    if (std::hypot(static_cast<double>(pixel % 40) - 19.5, static_cast<double>(row) - 19.5) > 21)
    {
      values[pixel] = -3024;
      continue;
    }
    expected.push_back(values[pixel]);
  }
  EXPECT_EQ(GetFieldOfViewValues(MakeImage(MakeGeometry(40, 40), values)), expected);
}

TEST(FieldOfView, KeepsAllOfAnImageWithoutTexture)
{
  std::vector<float> values(1600);
  Block{ { 10, 12, 0 }, { 30, 25, 1 } }.ForEachPixel({ 40, 40, 1 }, [&](size_t pixel) { values[pixel] = 100; });
  EXPECT_EQ(GetFieldOfViewValues(MakeImage(MakeGeometry(40, 40), values)), values);
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itkClassMeasuresImageFilter.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
std::vector<std::array<double, 3>>
ExtractReferenceSurface(const Labels & labels, uint32_t label, const Geometry & geometry)
{
  std::vector<std::array<double, 3>> points;
  const Grid                         grid(geometry);
  for (size_t pixel = 0; pixel < labels.size(); ++pixel)
  {
    int sameLabelCount = 0;
    grid.ForEachNeighbor(pixel,
                         [&](size_t neighbor, unsigned int) { sameLabelCount += labels[neighbor] == label ? 1 : 0; });
    if (const auto [x, y, z] = grid.GetCoordinates(pixel); labels[pixel] == label && sameLabelCount < 6)
    {
      points.push_back(
        geometry.GetPosition({ static_cast<double>(x), static_cast<double>(y), static_cast<double>(z) }));
    }
  }
  return points;
}

double
ComputeDirected95(const std::vector<std::array<double, 3>> & from, const std::vector<std::array<double, 3>> & to)
{
  std::vector<double> distances;
  for (const auto & first : from)
  {
    double & minimum = distances.emplace_back(HUGE_VAL);
    for (const auto & second : to)
    {
      minimum = std::min(minimum, std::hypot(first[0] - second[0], first[1] - second[1], first[2] - second[2]));
    }
  }
  std::ranges::sort(distances);
  const double rank = 0.95 * static_cast<double>(distances.size() - 1);
  const double fraction = rank - std::floor(rank);
  return (1 - fraction) * distances[static_cast<size_t>(rank)] +
         fraction * distances[static_cast<size_t>(std::ceil(rank))];
}
} // namespace

TEST(ClassMeasures, MatchesWorkedExample)
{
  const ClassMeasures measures = MeasureClasses(
    MakeRowImage({ 0, 3, 3, 3, 0, 8, 8 }), MakeTruths({ MakeRowImage({ 3, 3, 0, 0, 5, 0, -1 }) }, -1), {});
  ASSERT_THAT(measures, testing::ElementsAre(testing::Key(3), testing::Key(5), testing::Key(8)));
  EXPECT_DOUBLE_EQ(measures.at(3).dice, 0.4);
  EXPECT_EQ(measures.at(5).dice, 0);
  EXPECT_DOUBLE_EQ(measures.at(5).hausdorff95, 7);
  EXPECT_EQ(std::pair(measures.at(5).missed, measures.at(8).spurious), std::pair(1.0, 1.0));
  EXPECT_EQ(measures.at(8).volume, 1);
  EXPECT_DOUBLE_EQ(GetByKey(SummarizeClasses({ measures }).values, "dice"), 0.4 / 3);
}

TEST(ClassMeasures, SurfaceDiceCountsDistancesUpToTheTolerance)
{
  // The surfaces are {1, 4} and {1, 7}.
  const ImageView result = MakeRowImage({ 0, 1, 1, 1, 1, 0, 0, 0, 2 });
  const Truths    truths = MakeTruths({ MakeRowImage({ 0, 1, 1, 1, 1, 1, 1, 1, 0 }) });
  EXPECT_EQ(MeasureClasses(result, truths, {}).at(1).surfaceDice, 0.5);
  EXPECT_EQ(MeasureClasses(result, truths, {}, 3).at(1).surfaceDice, 1);
  EXPECT_EQ(MeasureClasses(result, truths, {}, 100).at(2).surfaceDice, 0);
}

TEST(ClassMeasures, MaskedPixelsBoundSurfacesAsTheBackgroundDoes)
{
  Random          random(1);
  const Geometry  geometry = MakeGeometry(70, 12, 9);
  const ImageView mask = MakeNoiseImage(geometry, 30, random);
  const auto      inside = GetValues<uint32_t>(mask);
  const auto      applyMask = [&](const ImageView & image) {
    Labels labels = GetValues<uint32_t>(image);
    std::ranges::transform(
      labels, inside, labels.begin(), [](uint32_t label, uint32_t value) { return value != 0 ? label : 0; });
    return MakeImage(geometry, labels);
  };
  const ImageView result = MakeCellPhantom(geometry, 4, 1).truths.front();
  const ImageView truth = MakeCellPhantom(geometry, 4, 2).truths.front();
  EXPECT_EQ(ToJson(SummarizeClasses({ MeasureClasses(result, { { truth }, mask, {}, {} }, MakeExecution(3)) })),
            ToJson(SummarizeClasses({ MeasureClasses(applyMask(result), MakeTruths({ applyMask(truth) }), {}) })));
}

TEST(ClassMeasures, SpreadCoversTheCasesThatContainAClass)
{
  const Scores scores = SummarizeClasses({ { { 1, { .dice = 1 } }, { 2, { .dice = 0.5 } } },
                                           { { 1, { .dice = 0.5 } } },
                                           { { 1, { .dice = 0, .missed = 1 } } } });
  const auto   classes = GetByKey(scores.groups, "classes");
  EXPECT_EQ(GetByKey(GetByKey(classes, "1"), "dice_std"), 0.5);
  EXPECT_EQ(GetByKey(GetByKey(classes, "1"), "dice_q3"), 0.75);
  EXPECT_EQ(GetByKey(GetByKey(classes, "1"), "missed"), 1);
  EXPECT_EQ(GetByKey(GetByKey(classes, "2"), "cases"), 1);
  EXPECT_TRUE(std::isnan(GetByKey(GetByKey(classes, "2"), "dice_std")));
  EXPECT_EQ(GetByKey(scores.values, "dice"), 0.5);
  EXPECT_DOUBLE_EQ(GetByKey(scores.values, "dice_mean"), 1.25 / 3);
}

TEST(ClassMeasures, RejectsFullyIgnoredTruth)
{
  EXPECT_ERROR(MeasureClasses(MakeRowImage({ 0, 1 }), MakeTruths({ MakeRowImage({ 7, 7 }) }, 7), {}),
               "inside the mask and not ignored");
}

TEST(ClassMeasures, HausdorffEqualsBruteForce)
{
  Geometry geometry = MakeGeometry(14, 12, 9);
  geometry.spacing = { 0.5, 0.7, 2.5 };
  for (uint64_t seed = 0; seed < 10; ++seed)
  {
    const ImageView result = MakeCellPhantom(geometry, 4, seed).truths.front();
    const ImageView truth = MakeCellPhantom(geometry, 4, seed + 100).truths.front();
    for (const auto & [label, measure] : MeasureClasses(result, MakeTruths({ truth }), {}))
    {
      const auto first = ExtractReferenceSurface(GetValues<uint32_t>(result), label, geometry);
      const auto second = ExtractReferenceSurface(GetValues<uint32_t>(truth), label, geometry);
      if (!first.empty() && !second.empty())
      {
        EXPECT_NEAR(
          measure.hausdorff95, std::max(ComputeDirected95(first, second), ComputeDirected95(second, first)), 1e-9);
      }
      const Labels labels = GetValues<uint32_t>(result);
      EXPECT_NEAR(measure.volume, 0.875 * static_cast<double>(std::ranges::count(labels, label)), 1e-9);
    }
  }
}

TEST(ClassMeasures, EnergyDistanceIncludesEmptyMasks)
{
  using ImageType = Image<float, 2>;
  const auto empty = ConvertToImage<ImageType>(MakeRowImage({ 0, 0, 0, 0 }));
  const auto half = ConvertToImage<ImageType>(MakeRowImage({ 1, 1, 0, 0 }));
  const auto full = ConvertToImage<ImageType>(MakeRowImage({ 1, 1, 1, 1 }));
  const auto filter = ClassMeasuresImageFilter<ImageType>::New();
  filter->SetInput(empty);
  filter->AddSampleImage(half);
  filter->AddTruthImage(empty);
  filter->AddTruthImage(full);
  filter->Update();
  EXPECT_DOUBLE_EQ(filter->GetMeasure("energy_distance"), 2 * (0 + 1 + 1 + 0.5) / 4 - 0.5 - 0.5);
  EXPECT_DOUBLE_EQ(filter->GetOutput()->GetMeasureOfClass(1, "dice"), ((1 + 0) / 2.0 + (0 + 2.0 / 3) / 2) / 2);
}
} // namespace itk::segtree

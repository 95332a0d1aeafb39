// SPDX-License-Identifier: Apache-2.0
#include "itkVectorImage.h"
#include "segtreeTestSupport.h"

#include <atomic>

namespace itk::segtree
{
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Execution, RunsEachTaskOnce)
{
  std::vector<std::atomic<int>> callCounts(1000);
  MakeExecution(7).ForEachRange(callCounts.size(), 13, [&](size_t begin, size_t end) {
    std::for_each(&callCounts[begin], &callCounts[end - 1] + 1, [](auto & count) { ++count; });
  });
  EXPECT_EQ(std::ranges::count(callCounts, 1, [](const auto & count) { return count.load(); }), 1000);
}

TEST(Execution, RethrowsTheLowestIndexForAnyThreadCount)
{
  const auto task = [](size_t index) {
    if (index >= 40)
    {
      ThrowError("task {}.", index);
    }
  };
  for (const unsigned int threadCount : { 1, 2, 7 })
  {
    EXPECT_ERROR(MakeExecution(threadCount).ForEach(100, task), "task 40.");
    EXPECT_ERROR(MakeExecution(threadCount).ForEachRange(1000, 1, [&](size_t begin, size_t) { task(begin); }),
                 "task 40.");
  }
}

TEST(Geometry, AcceptsRoundingErrorAndRejectsHalfVoxelShift)
{
  Geometry reference = MakeGeometry(100, 100, 50);
  reference.spacing = { 0.7, 0.7, 3.3 };
  reference.origin = { -123.456789, 0, 0 };
  Geometry other = reference;
  other.spacing = { 0.7F, 0.7F, 3.3F };
  other.origin[0] = -123.456789F;
  EXPECT_NO_THROW(RequireSameGrid(reference, "a", other, "b"));
  other.origin[0] += 0.35;
  EXPECT_ERROR(RequireSameGrid(reference, "a", other, "b"), "b is not on the grid of a");
  other.located = false;
  EXPECT_NO_THROW(RequireSameGrid(reference, "a", other, "b"));
  EXPECT_ERROR(RequireSameGrid(reference, "a", MakeGeometry(100, 99, 50), "b"), "b is 100x99x50, but a is 100x100x50");
}

TEST(Grid, RemovesSingletonAxesAndNormalizesSpacing)
{
  Geometry geometry = MakeGeometry(1, 5, 7);
  geometry.spacing = { 1, 400, 1000 };
  const Grid grid(geometry);
  EXPECT_EQ(grid.GetDimension(), 2);
  EXPECT_THAT(grid.size, ElementsAre(5, 7, 1));
  EXPECT_THAT(grid.spacing, ElementsAre(1, 2.5, 1));
}

TEST(Grid, RejectsEmptyAndOversizedImages)
{
  EXPECT_ERROR(Grid(MakeGeometry(0, 5)), "0x5");
  EXPECT_ERROR(Grid(MakeGeometry(1 << 22, 1 << 22, 1 << 22)), "2147483647 pixels");
}

TEST(Mask, ExcludesNaNWithAWarning)
{
  const WarningRecorder recorder;
  const Mask            mask({}, { MakeRowImage({ 0, NAN, 1 }) }, recorder.execution);
  EXPECT_THAT(std::vector(mask.GetData(), mask.GetData() + 3), ElementsAre(1, 0, 1));
  EXPECT_THAT(recorder.warnings, ElementsAre(HasSubstr("NaN in 1 pixel")));
}

TEST(Mask, DoesNotWarnAboutMaskedNaN)
{
  const WarningRecorder recorder;
  EXPECT_FALSE(Mask(MakeRowImage({ 1, 0 }), { MakeRowImage({ 0, NAN }) }, recorder.execution).Contains(1));
  EXPECT_TRUE(recorder.warnings.empty());
}

TEST(Mask, RejectsAnEmptyMask)
{
  EXPECT_ERROR(Mask(MakeRowImage({ 0, 0 }), { MakeRowImage({ 1, 2 }) }, {}), "0 everywhere");
  EXPECT_ERROR(Mask({}, { MakeRowImage({ NAN, NAN }) }, {}), "contains only NaN");
}

TEST(DenseLabels, ColoursAreIds)
{
  const DenseLabels dense =
    ReadLabels(MakeImage<uint8_t>(MakeGeometry(4), { 7, 7, 7, 7, 0, 0, 0, 7, 0, 7, 0, 0 }, 3, true), {});
  EXPECT_THAT(dense.labels, ElementsAre(1, 2, 3, 2));
  EXPECT_EQ(dense.ids.Find(7), 0);
}

TEST(ImageAdapters, DetectThePixelTypeAtRunTime)
{
  const ImageView values = MakeImage<int>(MakeGeometry(2), { 1, 2, 3, 4, 5, 6 }, 3);
  const auto      rgb = ConvertToImage<Image<RGBPixel<uint8_t>, 2>>(values);
  const auto      vectors = ConvertToImage<VectorImage<long, 2>>(values);
  EXPECT_TRUE(MakeDynamicView(rgb, "").color);
  EXPECT_FALSE(MakeDynamicView(vectors, "").color);
  EXPECT_EQ(GetValues<int>(MakeDynamicView(vectors, "")), GetValues<int>(values));
  EXPECT_ERROR(MakeDynamicView(Image<std::complex<float>, 2>::New(), "the mask"),
               "the mask has an unsupported pixel type");
}

TEST(StagedFile, AppearsOnlyOnCommit)
{
  const TemporaryDirectory directory;
  WriteText(directory / "file", "old");
  StagedFile(directory / "file").Write("abandoned");
  EXPECT_EQ(ReadText(directory / "file"), "old");
  {
    const StagedFile file(directory / "file");
    file.Write("new");
    file.Commit();
  }
  EXPECT_EQ(ReadText(directory / "file"), "new");
  EXPECT_THAT(directory.ListEntries(), ElementsAre("file"));
  EXPECT_ERROR(StagedFile(directory / "missing/file"), "its directory does not exist");
}
} // namespace itk::segtree

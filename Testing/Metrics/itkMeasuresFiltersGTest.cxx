// SPDX-License-Identifier: Apache-2.0
#include "itkBoundaryMeasuresImageFilter.h"
#include "itkContourMapImageFilter.h"
#include "itkContourMapToTreeFilter.h"
#include "itkHierarchyMeasuresFilter.h"
#include "itkPartitionMeasuresImageFilter.h"
#include "itkSegmentationTreeFilter.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
using LabelImage2D = Image<int, 2>;

LabelImage2D::Pointer
MakeItkRowImage(std::vector<int> values)
{
  return ConvertToImage<LabelImage2D>(MakeRowImage(std::move(values)));
}
} // namespace

TEST(MeasuresFilters, PartitionFilterAppliesTruthsMaskAndIgnoreLabel)
{
  const auto filter = PartitionMeasuresImageFilter<LabelImage2D>::New();
  filter->SetInput(MakeItkRowImage({ 1, 2, 3, 3 }));
  EXPECT_ERROR(filter->GetMeasure("voi"), "update the filter");
  EXPECT_ERROR(filter->Update(), "no truth");
  const auto computeVoi = [&filter] {
    filter->Update();
    return filter->GetMeasure("voi");
  };
  filter->SetTruthImage(ConvertToImage<Image<uint64_t, 2>>(MakeRowImage<int>({ 0, 0, 1, 1 })));
  EXPECT_EQ(computeVoi(), 0.5);
  filter->SetIgnoreLabel(0);
  EXPECT_EQ(computeVoi(), 0);
  filter->UnsetIgnoreLabel();
  filter->AddTruthImage(MakeItkRowImage({ 7, 8, 9, 9 }));
  EXPECT_EQ(computeVoi(), 0.25);
  filter->SetMaskImage(MakeItkRowImage({ 0, 1, 1, 1 }));
  EXPECT_EQ(computeVoi(), 0);
  filter->SetMaskImage(nullptr);
  filter->SetTruthImage(MakeItkRowImage({ 5, 5, 5, 5 }));
  EXPECT_EQ(computeVoi(), 1.5);

  const ModifiedTimeType time = filter->GetOutput()->GetMTime();
  filter->Update();
  EXPECT_EQ(filter->GetOutput()->GetMTime(), time);
  EXPECT_ERROR(filter->GetMeasure("dice"), "unknown key 'dice'; valid keys: covering pri");
  filter->SetTruthImage(MakeItkRowImage({ 1, 2 }));
  EXPECT_ERROR(filter->Update(), "the truth is 2x1, but the input is 4x1");
}

TEST(MeasuresFilters, BoundaryFilterAppliesTolerance)
{
  const auto filter = BoundaryMeasuresImageFilter<LabelImage2D>::New();
  filter->SetInput(MakeItkRowImage({ 1, 2, 2, 2 }));
  filter->SetTruthImage(MakeItkRowImage({ 1, 1, 1, 2 }));
  for (const double tolerance : { 1, 2 })
  {
    filter->SetTolerance(tolerance);
    filter->Update();
    EXPECT_EQ(filter->GetMeasure("boundary_f"), tolerance - 1);
  }
  filter->SetTolerance(NAN);
  EXPECT_ERROR(filter->Update(), "Tolerance is nan");
}

TEST(MeasuresFilters, ContourMapRoundTripPreservesScores)
{
  using Volume = Image<float, 3>;
  Geometry geometry = MakeGeometry(24, 20, 16);
  geometry.spacing = { 0.5, 0.5, 1 };
  geometry.origin = { 3, 4, 5 };
  const LabeledCase phantom = MakeCellPhantom(geometry, 7, 1);
  const auto        tree = SegmentationTreeFilter<Volume>::New();
  const auto        contours = ContourMapImageFilter<SegmentationTree<3>>::New();
  const auto        importedTree = ContourMapToTreeFilter<Volume>::New();
  tree->SetInput(ConvertToImage<Volume>(phantom.inputs.image));
  contours->SetInput(tree->GetOutput());
  importedTree->SetInput(contours->GetOutput());

  std::vector<std::vector<double>> curves;
  for (const DataObject * input :
       std::array<DataObject *, 3>{ tree->GetOutput(), contours->GetOutput(), importedTree->GetOutput() })
  {
    const auto filter = HierarchyMeasuresFilter::New();
    filter->AddCase(input, ConvertToImage<Volume>(phantom.truths[0]));
    filter->AddCut(7);
    filter->Update();
    EXPECT_GT(filter->GetMeasure("boundary_f_ods"), 0.8);
    EXPECT_EQ(filter->GetOutput()->GetMeasureAtCut("7", "regions"), 7);
    curves.push_back(filter->GetOutput()->GetCurve("by_level", "covering"));
  }
  EXPECT_THAT(curves, testing::Each(curves.front()));
}

TEST(MeasuresFilters, LabelImageScoresAreIndependentOfLevel)
{
  const auto filter = HierarchyMeasuresFilter::New();
  EXPECT_ERROR(filter->Update(), "no cases");
  filter->AddCase(MakeItkRowImage({ 1, 1, 1, 1 }), MakeItkRowImage({ 1, 1, 1, 2 }));
  filter->AddCase(MakeItkRowImage({ 0, 0, 5, 5 }), MakeItkRowImage({ 1, 1, 2, 2 }));
  filter->MeasureBoundariesOff();
  filter->Update();
  for (const char * key : { "covering_ods", "covering_ois", "covering_best" })
  {
    EXPECT_DOUBLE_EQ(filter->GetMeasure(key), (0.625 + 1) / 2);
  }
  EXPECT_EQ(filter->GetMeasure("voi_regions_ods"), 1.5);
  EXPECT_THAT(filter->GetOutput()->GetCurve("by_asa", "regions"), testing::Each(2));
  EXPECT_THAT(filter->GetOutput()->GetCurve("by_asa", "cases"), testing::Each(1));
  EXPECT_THAT(filter->GetOutput()->GetKeys(), testing::Not(testing::Contains("boundary_f_ods")));
}
} // namespace itk::segtree

// SPDX-License-Identifier: Apache-2.0
#include "itkCascadeMergeFilter.h"
#include "itkContourMapImageFilter.h"
#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkLinkageMergeFilter.h"
#include "itkMultiScaleGradientImageFilter.h"
#include "itkParallelWatershedImageFilter.h"
#include "itkSegmentationModelTrainer.h"
#include "itkSuperpixelGraphFilter.h"
#include "itkVectorImage.h"
#include "segtreeTestSupport.h"

namespace itk::segtree
{
namespace
{
using Volume = Image<float, 3>;
using GraphType = RegionGraph<3>;
using TreeType = SegmentationTree<3>;
using CutFilter = SegmentationTreeCutImageFilter<TreeType, Image<uint32_t, 3>>;

std::string
FormatObject(const LightObject & object)
{
  std::ostringstream stream;
  object.Print(stream);
  return stream.str();
}

/** The chain of single-step filters and the composite filter, on one masked volume. */
class Filters : public testing::Test
{
protected:
  Filters()
  {
    Random   random(1);
    Geometry geometry = MakeGeometry(30, 26, 22);
    geometry.spacing = { 0.5, 0.5, 1 };
    image = ConvertToImage<Volume>(MakeCellPhantom(geometry, 7, 1).inputs.image);
    const auto mask = ConvertToImage<Image<uint8_t, 3>>(MakeNoiseImage(geometry, 20, random));

    gradient->SetInput(image);
    gradient->SetMaskImage(mask);
    watershed->SetInput(gradient->GetOutput());
    watershed->SetMaskImage(mask);
    graph->SetInput(image);
    graph->SetMaskImage(mask);
    graph->SetBoundaryImage(gradient->GetOutput());
    graph->SetSuperpixelImage(watershed->GetOutput());
    cascade->SetInput(graph->GetOutput());
    linkage->SetInput(graph->GetOutput());
    cut->SetInput(cascade->GetOutput());
    cut->SetNumberOfRegions(7);
    contours->SetInput(linkage->GetOutput());
    segmenter->SetInput(image);
    segmenter->SetMaskImage(mask);
    segmenter->SetNumberOfRegions(7);
  }

  std::vector<ProcessObject *>
  GetFilters() const
  {
    return { gradient, watershed, graph, cascade, linkage, cut, contours, segmenter };
  }

  std::tuple<Labels, std::vector<float>, Labels>
  ComputeResults() const
  {
    return { GetOutputValues(cut), GetOutputValues<float>(contours), GetOutputValues(segmenter) };
  }

  Volume::Pointer                                      image;
  MultiScaleGradientImageFilter<Volume>::Pointer       gradient{ MultiScaleGradientImageFilter<Volume>::New() };
  ParallelWatershedImageFilter<Volume>::Pointer        watershed{ ParallelWatershedImageFilter<Volume>::New() };
  SuperpixelGraphFilter<Volume>::Pointer               graph{ SuperpixelGraphFilter<Volume>::New() };
  CascadeMergeFilter<GraphType>::Pointer               cascade{ CascadeMergeFilter<GraphType>::New() };
  LinkageMergeFilter<GraphType>::Pointer               linkage{ LinkageMergeFilter<GraphType>::New() };
  CutFilter::Pointer                                   cut{ CutFilter::New() };
  ContourMapImageFilter<TreeType>::Pointer             contours{ ContourMapImageFilter<TreeType>::New() };
  HierarchicalSegmentationImageFilter<Volume>::Pointer segmenter{ HierarchicalSegmentationImageFilter<Volume>::New() };
};

template <typename TImage, typename TLabel = uint32_t>
auto
MakeSegmenter(const ImageView & image)
{
  auto filter = HierarchicalSegmentationImageFilter<TImage, Image<TLabel, TImage::ImageDimension>>::New();
  filter->SetInput(ConvertToImage<TImage>(image));
  return filter;
}
} // namespace

TEST_F(Filters, ChainedFiltersMatchTheCompositeFilter)
{
  EXPECT_EQ(GetOutputValues(cut), GetOutputValues(segmenter));
  EXPECT_EQ(cascade->GetOutput()->GetLevels(), segmenter->GetTree()->GetLevels());
  EXPECT_EQ(GetValues<uint32_t>(MakeView(*segmenter->GetTree()->CreateSuperpixelImage(), "")),
            GetOutputValues(watershed));
}

TEST_F(Filters, GraphExposesEdgeArrays)
{
  const RegionGraph<3> & output = *graph->GetOutput();
  EXPECT_ERROR(output.GetNumberOfEdges(), "the RegionGraph is empty");
  graph->Update();
  EXPECT_EQ(output.GetEdges().at(0), 0);
  EXPECT_GE(output.GetContactAreas().at(0), 0.25);
  EXPECT_THAT(output.GetBoundaryStrengths().at(0), testing::AllOf(testing::Gt(0), testing::Lt(1)));
  EXPECT_EQ(output.ComputeEdgeFeatures().size(), output.GetNumberOfEdges() * output.GetEdgeFeatureNames().size());
}

TEST_F(Filters, SecondUpdateDoesNotExecute)
{
  ComputeResults();
  int startCount = 0;
  for (ProcessObject * const filter : GetFilters())
  {
    filter->AddObserver(StartEvent(), [&startCount](const EventObject &) { ++startCount; });
  }
  cut->SetNumberOfRegions(7);
  gradient->SetSigmas({});
  ComputeResults();
  EXPECT_EQ(startCount, 0);
}

TEST_F(Filters, ChangingOnlyTheCutDoesNotMergeAgain)
{
  ComputeResults();
  const auto mergeTime = cascade->GetOutput()->GetUpdateMTime();
  const auto originalSuperpixels = segmenter->GetTree()->GetContent().superpixels;
  cut->SetLevel(0.1);
  segmenter->SetLevel(0.1);
  EXPECT_EQ(GetOutputValues(cut), GetOutputValues(segmenter));
  EXPECT_EQ(cascade->GetOutput()->GetUpdateMTime(), mergeTime);
  EXPECT_EQ(segmenter->GetTree()->GetContent().superpixels, originalSuperpixels);

  image->Modified();
  segmenter->Update();
  EXPECT_NE(segmenter->GetTree()->GetContent().superpixels, originalSuperpixels);
}

TEST_F(Filters, AbortThrowsAndTheNextUpdateSucceeds)
{
  const auto expected = ComputeResults();
  for (ProcessObject * const filter : GetFilters())
  {
    for (const float abortProgress : { 0.F, 0.3F })
    {
      SCOPED_TRACE(Format("{} at {}", filter->GetNameOfClass(), abortProgress));
      image->Modified();
      const auto tag = filter->AddObserver(ProgressEvent(), [=](const EventObject &) {
        filter->SetAbortGenerateData(filter->GetProgress() >= abortProgress);
      });
      EXPECT_THROW(filter->Update(), ProcessAborted);
      filter->RemoveObserver(tag);
      EXPECT_TRUE(ComputeResults() == expected);
    }
  }
}

TEST_F(Filters, ProgressIsMonotonicAndEndsAtOne)
{
  std::map<ProcessObject *, std::vector<float>> reports;
  for (ProcessObject * const filter : GetFilters())
  {
    filter->AddObserver(ProgressEvent(),
                        [filter, &reports](const EventObject &) { reports[filter].push_back(filter->GetProgress()); });
  }
  ComputeResults();
  for (ProcessObject * const filter : GetFilters())
  {
    ASSERT_GE(reports[filter].size(), 2) << filter->GetNameOfClass();
    EXPECT_TRUE(std::ranges::is_sorted(reports[filter])) << filter->GetNameOfClass();
    EXPECT_NEAR(reports[filter].back(), 1, 1e-6) << filter->GetNameOfClass();
  }
}

TEST_F(Filters, ResultIsIndependentOfWorkUnitCount)
{
  const auto expected = ComputeResults();
  for (const unsigned int workUnitCount : { 1, 2, 7 })
  {
    for (ProcessObject * const filter : GetFilters())
    {
      filter->SetNumberOfWorkUnits(workUnitCount);
    }
    image->Modified();
    EXPECT_TRUE(ComputeResults() == expected);
  }
}

TEST_F(Filters, PrintSelfShowsClassAndParameters)
{
  ComputeResults();
  for (ProcessObject * const filter : GetFilters())
  {
    EXPECT_THAT(FormatObject(*filter), testing::StartsWith(filter->GetNameOfClass()));
  }
  EXPECT_THAT(FormatObject(*segmenter), testing::HasSubstr("Cut: 7 regions"));
  EXPECT_THAT(FormatObject(*SegmentationModel::New()), testing::HasSubstr("Recipe: 3D images"));
}

TEST_F(Filters, ParametersAreVerifiedBeforeExecution)
{
  cut->SetLevel(2);
  EXPECT_ERROR(cut->Update(), "the level must be in [0, 1]");
  segmenter->SetWindow(MakeFilled<FixedArray<double, 2>>(3));
  EXPECT_ERROR(segmenter->Update(), "the window");
  EXPECT_EQ(gradient->GetOutput()->GetBufferPointer(), nullptr);
}

TEST_F(Filters, AStoredTreeCanBeCut)
{
  const Labels             expected = GetOutputValues(segmenter);
  const TemporaryDirectory directory;
  segmenter->GetTree()->Write(directory / "tree.h5");
  const auto tree = SegmentationTree<3>::New();
  tree->Read(directory / "tree.h5");
  cut->SetInput(tree);
  EXPECT_EQ(GetOutputValues(cut), expected);
  EXPECT_ERROR(SegmentationTree<2>::New()->Read(directory / "tree.h5"), "cannot hold the regions of a 3D image");
}

TEST(HierarchicalSegmentationFilter, PropagatesGeometryWithoutChangingLabels)
{
  ImageView    image = MakeCellPhantom(MakeGeometry(40, 30), 5, 1).inputs.image;
  const Labels expected = GetOutputValues(MakeSegmenter<Image<float, 2>>(image));
  image.geometry.index = { 7, -3, 0 };
  image.geometry.origin = { 10, 20, 0 };
  image.geometry.direction = { { { -0.6, 0.8, 0 }, { 0.8, 0.6, 0 }, { 0, 0, 1 } } };
  const auto filter = MakeSegmenter<Image<float, 2>>(image);
  filter->UpdateOutputInformation();
  filter->GetOutput()->SetRequestedRegion(ImageRegion<2>({ { 10, 0 } }, { { 5, 5 } }));
  filter->Update();
  EXPECT_EQ(GetValues<uint32_t>(MakeView(*filter->GetOutput(), "")), expected);
  for (const Geometry & geometry : { GetImageGeometry(*filter->GetOutput()), GetImageGeometry(*filter->GetTree()) })
  {
    EXPECT_EQ(std::tie(geometry.index, geometry.origin, geometry.direction),
              std::tie(image.geometry.index, image.geometry.origin, image.geometry.direction));
  }
}

TEST(HierarchicalSegmentationFilter, AcceptsRgbVectorAndVectorImagePixels)
{
  Inputs       inputs = MakeCellPhantom(MakeGeometry(60, 50), 7, 1, 3).inputs;
  const Labels independent = GetLabels(ComputeTree(inputs), MakeRegionCut(30));
  inputs.image.color = true;
  const Labels color = GetLabels(ImageToTree(inputs, *LoadModel(inputs.GetDefaultModelName()), {}), MakeRegionCut(30));
  ASSERT_NE(color, independent);

  const auto computeLabels = [](const auto & filter) {
    filter->SetNumberOfRegions(30);
    return GetOutputValues(filter);
  };
  EXPECT_EQ(computeLabels(MakeSegmenter<Image<RGBPixel<uint8_t>, 2>>(inputs.image)), color);
  EXPECT_EQ(computeLabels(MakeSegmenter<Image<Vector<double, 3>, 2>>(inputs.image)), independent);
  const auto filter = MakeSegmenter<VectorImage<int16_t, 2>>(inputs.image);
  EXPECT_EQ(computeLabels(filter), independent);
  filter->SetComponents(MultiChannelImageFilterEnums::Components::Color);
  EXPECT_EQ(computeLabels(filter), color);
}

TEST(HierarchicalSegmentationFilter, ForwardsOptionalInputs)
{
  using Image2D = Image<float, 2>;
  Random random(1);
  Inputs inputs = MakeCellPhantom(MakeGeometry(40, 30), 5, 1).inputs;
  inputs.featureMaps = { MakeNoiseImage(MakeGeometry(40, 30), 9, random, 2) };
  inputs.boundaries = MakeNoiseImage(MakeGeometry(40, 30), 9, random);
  inputs.superpixels = MakeCellPhantom(MakeGeometry(40, 30), 20, 2).truths[0];
  const auto filter = MakeSegmenter<Image2D>(inputs.image);
  filter->AddFeatureImage(ConvertToImage<VectorImage<int16_t, 2>>(inputs.featureMaps[0]));
  filter->SetBoundaryImage(ConvertToImage<Image2D>(inputs.boundaries));
  filter->SetSuperpixelImage(ConvertToImage<Image<int64_t, 2>>(inputs.superpixels));
  filter->Update();
  EXPECT_EQ(filter->GetTree()->GetContent().merges, ComputeTree(inputs).merges);
  filter->SetMaskImage(ConvertToImage<Image2D>(MakeNoiseImage(MakeGeometry(41, 30), 2, random)));
  EXPECT_ERROR(filter->Update(), "the mask is 41x30, but the image is 40x30");
}

TEST(HierarchicalSegmentationFilter, ThrowsOnLabelOverflow)
{
  Labels ids(289);
  std::ranges::iota(ids, 1);
  const auto filter = MakeSegmenter<Image<float, 2>, uint8_t>(MakeImage(MakeGeometry(17, 17), ids));
  filter->SetSuperpixelImage(filter->GetInput());
  filter->SetNumberOfRegions(289);
  EXPECT_ERROR(filter->Update(), "289 regions do not fit");
  filter->SetNumberOfRegions(255);
  EXPECT_THAT(GetOutputValues(filter), testing::Contains(255));
}

TEST(Trainer, OutputFeedsAPipelineAndMatchesTrainModel)
{
  using Image2D = Image<float, 2>;
  LabeledCase phantom = MakeCellPhantom(MakeGeometry(90, 80), 9, 1);
  phantom.truths.push_back(MakeCellPhantom(MakeGeometry(90, 80), 5, 1).truths[0]);
  const auto         trainer = SegmentationModelTrainer::New();
  const unsigned int caseIndex =
    trainer->AddCase(ConvertToImage<Image2D>(phantom.inputs.image), ConvertToImage<Image2D>(phantom.truths[0]));
  trainer->AddTruth(caseIndex, ConvertToImage<Image<uint32_t, 2>>(phantom.truths[1]));
  trainer->SetIgnoreLabel(2);
  EXPECT_ERROR(trainer->SetMaskImage(1, nullptr), "there is no case 1");
  EXPECT_EQ(FormatModel(trainer->GetInitialModel()->GetContent()), FormatModel(*MakeUntrainedModel()));
  const auto initial = SegmentationModel::New();
  initial->SetContent(std::make_shared<Model>(MakeQuickInitialModel(0.15)));
  trainer->SetInitialModel(initial);

  const auto filter = MakeSegmenter<Image2D>(phantom.inputs.image);
  filter->SetModel(trainer->GetOutput());
  const Model expected = TrainModel({ 1, [&phantom](size_t) { return phantom; }, 2 }, initial->GetContent(), {}, {});
  EXPECT_EQ(GetOutputValues(filter), GetLabels(ImageToTree(phantom.inputs, expected, {})));
  EXPECT_TRUE(FormatModel(trainer->GetOutput()->GetContent()) == FormatModel(expected));
}
} // namespace itk::segtree

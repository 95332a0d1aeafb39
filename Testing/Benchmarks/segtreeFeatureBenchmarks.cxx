// SPDX-License-Identifier: Apache-2.0
// Times each feature through its ITK class, on a split with one case. time_features.py does the same in Python.

#include "itkBoundaryMeasuresImageFilter.h"
#include "itkBoundaryProbabilityImageFilter.h"
#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkHierarchyMeasuresFilter.h"
#include "itkImageFileReader.h"
#include "itkPartitionMeasuresImageFilter.h"
#include "itkSegmentationModelTrainer.h"
#include "itkSegmentationTreeSampleImageFilter.h"
#include "itkSegmentationTreeTablesFilter.h"
#include "segtreeRegisterBenchmark.h"

#include <filesystem>

#if __has_include("itkSegmentationTreeToVTKFilter.h")
#  include "itkSegmentationTreeToVTKFilter.h"
#  define SEGTREE_HAS_VTK
#endif

namespace itk::segtree
{
namespace
{
SegmentationModel::Pointer
ReadModel(const std::string & name)
{
  auto model = SegmentationModel::New();
  model->Read(name);
  return model;
}

template <typename TImage>
class FeatureBenchmarks
{
public:
  using LabelImage = Image<uint32_t, TImage::ImageDimension>;
  using TreeType = SegmentationTree<TImage::ImageDimension>;

  explicit FeatureBenchmarks(std::filesystem::path split)
    : m_Split(std::move(split))
  {
    m_Tree->Read((m_Split / "tree.h5").string());
    for (const char * name :
         { "generic", "photo", "photo-large", "mpb", "gpb-ucm", "iscra", "boykov-jolly", "sst-utree", "sst-swaptree" })
    {
      AddFilterBenchmark(name, [this, name] { return MakeSegmenter(name); });
    }
    AddFilterBenchmark("tree", [this] {
      auto segmenter = MakeSegmenter("generic");
      segmenter->ComputeMarginalsOn();
      return segmenter;
    });
    AddFilterBenchmark("train", [this] {
      auto trainer = SegmentationModelTrainer::New();
      trainer->SetInitialModel(ReadModel("generic"));
      trainer->AddCase(m_Image, m_Truth);
      return trainer;
    });
    AddTreeBenchmarks();
    AddMeasureBenchmarks();
  }

private:
  /** `makeFilter` returns a filter with its inputs set. */
  template <typename TFactory>
  static void
  AddFilterBenchmark(const char * name, const TFactory & makeFilter)
  {
    AddBenchmark(name, [makeFilter](benchmark::State &) { makeFilter()->Update(); });
  }

  template <typename TCaseImage>
  typename TCaseImage::Pointer
  ReadCaseImage(const char * directory) const
  {
    const auto path = m_Split / directory / "case.nrrd";
    return std::filesystem::exists(path) ? ReadImage<TCaseImage>(path.string()) : nullptr;
  }

  auto
  MakeSegmenter(const char * model) const
  {
    auto segmenter = HierarchicalSegmentationImageFilter<TImage>::New();
    segmenter->SetInput(m_Image);
    segmenter->SetMaskImage(m_Mask);
    segmenter->SetSuperpixelImage(m_Superpixels);
    segmenter->SetModel(ReadModel(model));
    return segmenter;
  }

  template <typename TFilter>
  auto
  MakeTreeFilter() const
  {
    auto filter = TFilter::New();
    filter->SetInput(m_Tree);
    return filter;
  }

  void
  AddTreeBenchmarks()
  {
    AddFilterBenchmark("cut", [this] { return MakeTreeFilter<SegmentationTreeCutImageFilter<TreeType>>(); });
    AddFilterBenchmark("sample", [this] { return MakeTreeFilter<SegmentationTreeSampleImageFilter<TreeType>>(); });
    AddFilterBenchmark("uncertainty", [this] { return MakeTreeFilter<BoundaryProbabilityImageFilter<TreeType>>(); });
    AddFilterBenchmark("tables", [this] { return MakeTreeFilter<SegmentationTreeTablesFilter<TreeType>>(); });
#ifdef SEGTREE_HAS_VTK
    AddFilterBenchmark("export", [this] {
      auto filter = MakeTreeFilter<SegmentationTreeToVTKFilter<TreeType>>();
      filter->SetNumberOfRegions(100);
      return filter;
    });
#endif
    AddBenchmark("read_tree", [this](benchmark::State &) { TreeType::New()->Read((m_Split / "tree.h5").string()); });
    AddBenchmark("write_tree", [this](benchmark::State &) { m_Tree->Write((m_Split / "written.h5").string()); });
  }

  template <typename TFilter>
  auto
  MakeMeasuresFilter() const
  {
    auto filter = TFilter::New();
    filter->SetInput(m_Labels);
    filter->SetTruthImage(m_Truth);
    return filter;
  }

  void
  AddMeasureBenchmarks()
  {
    AddFilterBenchmark("evaluate_regions",
                       [this] { return MakeMeasuresFilter<PartitionMeasuresImageFilter<LabelImage>>(); });
    AddFilterBenchmark("evaluate_boundaries",
                       [this] { return MakeMeasuresFilter<BoundaryMeasuresImageFilter<LabelImage>>(); });
    AddFilterBenchmark("benchmark", [this] {
      auto filter = HierarchyMeasuresFilter::New();
      filter->AddCase(m_Tree, m_Truth);
      filter->MeasureBoundariesOff();
      return filter;
    });
  }

  std::filesystem::path        m_Split;
  typename TImage::Pointer     m_Image{ ReadCaseImage<TImage>("images") };
  typename LabelImage::Pointer m_Mask{ ReadCaseImage<LabelImage>("masks") };
  typename LabelImage::Pointer m_Superpixels{ ReadCaseImage<LabelImage>("superpixels") };
  typename LabelImage::Pointer m_Truth{ ReadCaseImage<LabelImage>("truth") };
  typename LabelImage::Pointer m_Labels{ ReadCaseImage<LabelImage>("labels") };
  typename TreeType::Pointer   m_Tree{ TreeType::New() };
};

template <typename TImage>
int
RunBenchmarks(const char * split)
{
  Object::GlobalWarningDisplayOff();
  const FeatureBenchmarks<TImage> benchmarks(split);
  benchmark::RunSpecifiedBenchmarks();
  return EXIT_SUCCESS;
}
} // namespace
} // namespace itk::segtree

int
main(int argc, char ** argv)
try
{
  benchmark::Initialize(&argc, argv);
  if (argc != 3)
  {
    std::cerr << "Usage: " << argv[0] << " photograph|volume SPLIT [Google Benchmark's options]\n";
    return EXIT_FAILURE;
  }
  return std::string(argv[1]) == "photograph"
           ? itk::segtree::RunBenchmarks<itk::Image<itk::RGBPixel<uint8_t>, 2>>(argv[2])
           : itk::segtree::RunBenchmarks<itk::VectorImage<uint8_t, 3>>(argv[2]);
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

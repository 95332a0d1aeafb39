// SPDX-License-Identifier: Apache-2.0
// Runs the cascade with a scorer of its own in place of a model: a threshold on one feature that rises with each stage.

#include "itkCascadeMergeFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkMultiScaleGradientImageFilter.h"
#include "itkParallelWatershedImageFilter.h"
#include "itkSegmentationTreeCutImageFilter.h"
#include "itkSuperpixelGraphFilter.h"

int
main(int argc, char ** argv)
try
{
  if (argc != 3)
  {
    std::cerr << "Usage: " << argv[0] << " VOLUME LABELS\n";
    return EXIT_FAILURE;
  }
  using VolumeType = itk::Image<float, 3>;
  const auto volume = itk::ReadImage<VolumeType>(argv[1]);

  const auto gradient = itk::MultiScaleGradientImageFilter<VolumeType>::New();
  gradient->SetInput(volume);

  const auto watershed = itk::ParallelWatershedImageFilter<VolumeType>::New();
  watershed->SetInput(gradient->GetOutput());

  const auto graph = itk::SuperpixelGraphFilter<VolumeType>::New();
  graph->SetInput(volume);
  graph->SetSuperpixelImage(watershed->GetOutput());
  graph->SetBoundaryImage(gradient->GetOutput());
  graph->Update();

  // The Hellinger distance between the two regions' intensity histograms, squared, in [0, 1].
  const std::vector<std::string> names = graph->GetOutput()->GetEdgeFeatureNames();
  const size_t                   column = std::find(names.begin(), names.end(), "intensity_histogram") - names.begin();

  constexpr unsigned int StageCount = 30;
  const auto             scorer = itk::EdgeScorer::New();
  scorer->SetFunction([column](const itk::EdgeBatch & batch, float * scores) {
    const float threshold = static_cast<float>(batch.stage) / StageCount;
    for (size_t edge = 0; edge < batch.numberOfEdges; ++edge)
    {
      scores[edge] = threshold * threshold - batch.features[edge * batch.numberOfFeatures + column];
    }
  });

  const auto merger = itk::CascadeMergeFilter<itk::RegionGraph<3>>::New();
  merger->SetInput(graph->GetOutput());
  merger->SetScorer(scorer);
  merger->SetNumberOfStages(StageCount);

  const auto cut = itk::SegmentationTreeCutImageFilter<itk::SegmentationTree<3>>::New();
  cut->SetInput(merger->GetOutput());
  cut->SetNumberOfRegions(30);
  itk::WriteImage(cut->GetOutput(), argv[2]);
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

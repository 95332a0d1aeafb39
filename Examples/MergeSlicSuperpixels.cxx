// SPDX-License-Identifier: Apache-2.0
// Chains the single-step filters between ITK's SLIC and label statistics filters.

#include "itkCascadeMergeFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"
#include "itkLabelStatisticsImageFilter.h"
#include "itkMultiScaleGradientImageFilter.h"
#include "itkSLICImageFilter.h"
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
  using LabelImageType = itk::Image<unsigned int, 3>;
  const auto volume = itk::ReadImage<VolumeType>(argv[1]);

  const auto slic = itk::SLICImageFilter<VolumeType, LabelImageType>::New();
  slic->SetInput(volume);
  slic->SetSuperGridSize(8);
  slic->SetSpatialProximityWeight(100);
  slic->SetMaximumNumberOfIterations(2);

  const auto gradient = itk::MultiScaleGradientImageFilter<VolumeType>::New();
  gradient->SetInput(volume);

  const auto graph = itk::SuperpixelGraphFilter<VolumeType>::New();
  graph->SetInput(volume);
  graph->SetSuperpixelImage(slic->GetOutput());
  graph->SetBoundaryImage(gradient->GetOutput());

  const auto merger = itk::CascadeMergeFilter<itk::RegionGraph<3>>::New();
  merger->SetInput(graph->GetOutput());

  const auto cut = itk::SegmentationTreeCutImageFilter<itk::SegmentationTree<3>>::New();
  cut->SetInput(merger->GetOutput());
  cut->SetNumberOfRegions(30);

  const auto statistics = itk::LabelStatisticsImageFilter<VolumeType, LabelImageType>::New();
  statistics->SetInput(volume);
  statistics->SetLabelInput(cut->GetOutput());
  statistics->Update();
  for (unsigned int label = 1; label <= statistics->GetNumberOfLabels(); ++label)
  {
    std::cout << "region " << label << ": " << statistics->GetCount(label) << " voxels, mean "
              << statistics->GetMean(label) << '\n';
  }
  itk::WriteImage(cut->GetOutput(), argv[2]);
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

// SPDX-License-Identifier: Apache-2.0
// Segments with a precomputed boundary map. ITK's gradient magnitude substitutes for a network's output.

#include "itkGradientMagnitudeImageFilter.h"
#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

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

  const auto boundaries = itk::GradientMagnitudeImageFilter<VolumeType, VolumeType>::New();
  boundaries->SetInput(volume);

  const auto segmenter = itk::HierarchicalSegmentationImageFilter<VolumeType>::New();
  segmenter->SetInput(volume);
  segmenter->SetBoundaryImage(boundaries->GetOutput());
  segmenter->SetNumberOfRegions(12);
  itk::WriteImage(segmenter->GetOutput(), argv[2]);
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

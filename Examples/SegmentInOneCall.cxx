// SPDX-License-Identifier: Apache-2.0
// Segments a 2D colour image, then cuts the same tree again at a finer scale.

#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkImageFileReader.h"
#include "itkImageFileWriter.h"

int
main(int argc, char ** argv)
try
{
  if (argc != 3)
  {
    std::cerr << "Usage: " << argv[0] << " IMAGE LABELS\n";
    return EXIT_FAILURE;
  }
  using ImageType = itk::Image<itk::RGBPixel<uint8_t>, 2>;
  using LabelImageType = itk::Image<uint16_t, 2>;

  const auto segmenter = itk::HierarchicalSegmentationImageFilter<ImageType, LabelImageType>::New();
  segmenter->SetInput(itk::ReadImage<ImageType>(argv[1]));
  segmenter->Update(); // at the model's best level
  std::cout << segmenter->GetTree()->GetNumberOfSuperpixels() << " superpixels\n";

  segmenter->SetNumberOfRegions(50); // only the cut runs again
  itk::WriteImage(segmenter->GetOutput(), argv[2]);
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

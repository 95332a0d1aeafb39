// SPDX-License-Identifier: Apache-2.0
// Segments a step edge and writes the tree, which exercises the libraries that the module links.

#include "itkHierarchicalSegmentationImageFilter.h"

int
main()
try
{
  using ImageType = itk::Image<float, 2>;
  const auto image = ImageType::New();
  image->SetRegions(itk::MakeSize(20, 20));
  image->Allocate(true);
  std::fill_n(image->GetBufferPointer(), 200, 1.0F);

  const auto segmenter = itk::HierarchicalSegmentationImageFilter<ImageType>::New();
  segmenter->SetInput(image);
  segmenter->SetNumberOfRegions(2);
  segmenter->Update();
  segmenter->GetTree()->Write("tree.h5");
  return segmenter->GetOutput()->GetPixel(itk::MakeIndex(19, 19)) == 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

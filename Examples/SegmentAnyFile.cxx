// SPDX-License-Identifier: Apache-2.0
// Segments a volume in any supported format within a mask, and writes labels with the same geometry.

#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkSegmentationImageReader.h"
#include "itkSegmentationImageWriter.h"

int
main(int argc, char ** argv)
try
{
  if (argc != 4)
  {
    std::cerr << "Usage: " << argv[0] << " VOLUME MASK LABELS\n";
    return EXIT_FAILURE;
  }
  using VolumeType = itk::Image<float, 3>;
  using LabelImageType = itk::Image<uint32_t, 3>;

  const auto reader = itk::SegmentationImageReader::New();
  reader->SetFileName(argv[1]); // or a DICOM directory
  reader->Update();
  const auto volume = reader->GetImage<VolumeType>();

  reader->SetFileName(argv[2]); // such as a DICOM SEG, an RTSTRUCT or a cropped .seg.nrrd
  reader->SetRole("mask");
  reader->SetReferenceImage(volume);
  reader->Update();

  const auto segmenter = itk::HierarchicalSegmentationImageFilter<VolumeType, LabelImageType>::New();
  segmenter->SetInput(volume);
  segmenter->SetMaskImage(reader->GetImage<LabelImageType>());
  segmenter->SetNumberOfRegions(20);
  segmenter->Update();

  const auto writer = itk::SegmentationImageWriter::New();
  writer->SetLabelImage(segmenter->GetOutput());
  writer->SetReferenceImage(volume);
  writer->SetFileName(argv[3]);
  writer->Update();
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

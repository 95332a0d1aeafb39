// SPDX-License-Identifier: Apache-2.0
// Trains on one labelled volume and scores the model on another.

#include "itkHierarchicalSegmentationImageFilter.h"
#include "itkImageFileReader.h"
#include "itkPartitionMeasuresImageFilter.h"
#include "itkSegmentationModelTrainer.h"

int
main(int argc, char ** argv)
try
{
  if (argc != 6)
  {
    std::cerr << "Usage: " << argv[0] << " VOLUME TRUTH TEST_VOLUME TEST_TRUTH MODEL\n";
    return EXIT_FAILURE;
  }
  using VolumeType = itk::Image<float, 3>;
  using LabelImageType = itk::Image<unsigned int, 3>;

  const auto trainer = itk::SegmentationModelTrainer::New();
  trainer->AddCase(itk::ReadImage<VolumeType>(argv[1]), itk::ReadImage<LabelImageType>(argv[2]));
  trainer->Update();
  trainer->GetOutput()->Write(argv[5]);

  const auto segmenter = itk::HierarchicalSegmentationImageFilter<VolumeType>::New();
  segmenter->SetInput(itk::ReadImage<VolumeType>(argv[3]));
  segmenter->SetModel(trainer->GetOutput());

  const auto evaluator = itk::PartitionMeasuresImageFilter<LabelImageType>::New();
  evaluator->SetInput(segmenter->GetOutput());
  evaluator->SetTruthImage(itk::ReadImage<LabelImageType>(argv[4]));
  evaluator->Update();
  std::cout << "covering " << evaluator->GetMeasure("covering") << ", VOI " << evaluator->GetMeasure("voi")
            << " bits\n";
  return EXIT_SUCCESS;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}

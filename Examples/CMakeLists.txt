# This directory is also a project of its own, which uses an installed SegmentationTrees or fetches it.
cmake_minimum_required(VERSION 4.4)
project(SegmentationTreesExamples C CXX)

set(SegmentationTrees_GIT_REPOSITORY "" CACHE STRING "Where to fetch SegmentationTrees, in place of finding it installed")
if(SegmentationTrees_GIT_REPOSITORY)
  include(FetchContent)
  set(SegmentationTrees_BUILD_IO ON)
  FetchContent_Declare(SegmentationTrees GIT_REPOSITORY ${SegmentationTrees_GIT_REPOSITORY} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(SegmentationTrees)
elseif(PROJECT_IS_TOP_LEVEL)
  find_package(SegmentationTrees REQUIRED COMPONENTS IO)
endif()
find_package(ITK REQUIRED COMPONENTS ITKImageGradient ITKImageStatistics ITKIOJPEG ITKIONIFTI ITKIONRRD ITKIOPNG
                                     ITKSuperPixel)
include(${ITK_USE_FILE})

foreach(example MakeDemoImages MakeDemoScans SegmentInOneCall MergeSlicSuperpixels UseOwnBoundaries TrainAndEvaluate
                MergeWithCustomScorer)
  add_executable(${example} ${example}.cxx)
  target_link_libraries(${example} PRIVATE SegmentationTrees::SegmentationTrees ${ITK_LIBRARIES})
endforeach()
if(TARGET SegmentationTrees::IO)
  add_executable(SegmentAnyFile SegmentAnyFile.cxx)
  target_link_libraries(SegmentAnyFile PRIVATE SegmentationTrees::IO)
endif()

if(PROJECT_IS_TOP_LEVEL)
  enable_testing()
  add_test(NAME MakeDemoImages COMMAND MakeDemoImages picture.png volume.nii.gz)
  add_test(NAME MakeDemoScans COMMAND MakeDemoScans scans)
  add_test(NAME SegmentInOneCall COMMAND SegmentInOneCall picture.png picture-labels.png)
  add_test(NAME MergeSlicSuperpixels COMMAND MergeSlicSuperpixels volume.nii.gz slic.nii.gz)
  add_test(NAME UseOwnBoundaries COMMAND UseOwnBoundaries volume.nii.gz own.nii.gz)
  add_test(NAME MergeWithCustomScorer COMMAND MergeWithCustomScorer volume.nii.gz custom.nii.gz)
  # The labels of two examples above stand in for truths and for a mask.
  add_test(NAME TrainAndEvaluate COMMAND TrainAndEvaluate volume.nii.gz own.nii.gz volume.nii.gz slic.nii.gz model.json)
  add_test(NAME SegmentAnyFile COMMAND SegmentAnyFile volume.nii.gz own.nii.gz masked.seg.nrrd)
  set_tests_properties(MakeDemoImages PROPERTIES FIXTURES_SETUP Images)
  set_tests_properties(SegmentInOneCall MergeSlicSuperpixels UseOwnBoundaries MergeWithCustomScorer
                       PROPERTIES FIXTURES_REQUIRED Images)
  set_tests_properties(MergeSlicSuperpixels UseOwnBoundaries PROPERTIES FIXTURES_SETUP Labels)
  set_tests_properties(TrainAndEvaluate SegmentAnyFile PROPERTIES FIXTURES_REQUIRED Labels)
endif()

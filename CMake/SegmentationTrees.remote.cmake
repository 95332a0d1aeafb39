# Copy this file to Modules/Remote in ITK's source. Then configure ITK with Module_SegmentationTrees=ON and the address
# or path of this repository.
set(Module_SegmentationTrees_GIT_REPOSITORY "" CACHE STRING "The git repository of SegmentationTrees")
if(Module_SegmentationTrees AND NOT Module_SegmentationTrees_GIT_REPOSITORY)
  message(FATAL_ERROR "Set Module_SegmentationTrees_GIT_REPOSITORY to the git repository of SegmentationTrees")
endif()

itk_fetch_module(
  SegmentationTrees
  "Hierarchical segmentation of images and volumes by learned merging of superpixels, and its evaluation."
  MODULE_COMPLIANCE_LEVEL 3
  GIT_REPOSITORY ${Module_SegmentationTrees_GIT_REPOSITORY}
  GIT_TAG origin/HEAD)

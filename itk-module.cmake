itk_module(
  SegmentationTrees
  DEPENDS ITKCommon
  PRIVATE_DEPENDS ITKEigen3 ITKHDF5 ITKLabelMap ITKZLIB
  DESCRIPTION "Hierarchical segmentation of images and volumes by learned merging of superpixels, and its evaluation."
  EXCLUDE_FROM_DEFAULT)

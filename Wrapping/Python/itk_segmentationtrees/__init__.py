"""Extensions to ITK's generated wrapping of SegmentationTrees. The filters and their functions are in `itk`."""

name: itk-segmentationtrees
display_name: SegmentationTrees
contributions:
  commands:
    - id: itk-segmentationtrees.widget
      title: Segmentation tree
      python_name: itk_segmentationtrees.widget:SegmentationTreeWidget
    - id: itk-segmentationtrees.read
      title: Read an image with its physical geometry
      python_name: itk_segmentationtrees.layers:get_reader
  widgets:
    - command: itk-segmentationtrees.widget
      display_name: Segmentation tree
  readers:
    - command: itk-segmentationtrees.read
      accepts_directories: true
      filename_patterns:
        ["*.nii", "*.nii.gz", "*.nrrd", "*.nhdr", "*.mha", "*.mhd", "*.dcm", "*.tif", "*.tiff", "*.h5", "*.hdf5", "*.mrc"]

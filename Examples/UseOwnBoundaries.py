"""Segment with a precomputed boundary map: here ITK's gradient, in practice a network's. Usage: VOLUME LABELS"""

import sys

import itk

volume_path, labels_path = sys.argv[1:]
volume = itk.imread(volume_path, itk.F)

boundaries = itk.gradient_magnitude_image_filter(volume)
labels = itk.hierarchical_segmentation_image_filter(volume, boundary_image=boundaries, number_of_regions=12)
itk.imwrite(labels, labels_path)

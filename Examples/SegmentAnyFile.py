"""Segment a volume in any supported format within a mask, keeping its geometry. Usage: VOLUME MASK LABELS"""

import sys

import itk
from itk_segmentationtrees import io

volume_path, mask_path, labels_path = sys.argv[1:]
volume = io.read_image(volume_path)  # or a DICOM directory
mask = io.read_image(mask_path, like=volume, role="mask")  # such as a DICOM SEG, an RTSTRUCT or a cropped .seg.nrrd

labels = itk.hierarchical_segmentation_image_filter(volume, mask_image=mask, number_of_regions=20)
io.write_labels(labels, labels_path, like=volume)

"""Segment a colour image, then cut the same tree again at a finer scale. Usage: IMAGE LABELS"""

import sys

import itk

image_path, labels_path = sys.argv[1:]
image = itk.imread(image_path)

labels = itk.hierarchical_segmentation_image_filter(image)  # at the model's best level
print(itk.array_view_from_image(labels).max(), "regions")

tree = itk.segmentation_tree_filter(image)
print(tree.GetNumberOfSuperpixels(), "superpixels")
labels = itk.segmentation_tree_cut_image_filter(tree, number_of_regions=50)
itk.imwrite(labels.astype(itk.US), labels_path)

"""Build the pipeline step by step, from ITK's SLIC superpixels to its label statistics. Usage: VOLUME LABELS"""

import sys

import itk

volume_path, labels_path = sys.argv[1:]
volume = itk.imread(volume_path, itk.F)
LabelImage = itk.Image[itk.US, 3]

slic = itk.SLICImageFilter[type(volume), itk.Image[itk.UL, 3]].New(
    volume, super_grid_size=8, spatial_proximity_weight=100, maximum_number_of_iterations=2
)
gradient = itk.MultiScaleGradientImageFilter.New(volume)
graph = itk.SuperpixelGraphFilter.New(volume, superpixel_image=slic, boundary_image=gradient)
merger = itk.CascadeMergeFilter.New(graph)
cut = itk.SegmentationTreeCutImageFilter[itk.SegmentationTree[3], LabelImage].New(merger, number_of_regions=30)

statistics = itk.LabelStatisticsImageFilter[type(volume), LabelImage].New(volume, label_input=cut)
statistics.Update()
for label in range(1, statistics.GetNumberOfLabels() + 1):
    print(f"region {label}: {statistics.GetCount(label)} voxels, mean {statistics.GetMean(label):g}")
itk.imwrite(cut.GetOutput(), labels_path)

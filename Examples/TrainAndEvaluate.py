"""Train on one labelled volume and evaluate the model on another. Usage: VOLUME TRUTH TEST_VOLUME TEST_TRUTH MODEL"""

import sys

import itk

volume, truth, test_volume, test_truth = (itk.imread(path) for path in sys.argv[1:5])

model = itk.segmentation_model_trainer([volume], [truth])
model.Write(sys.argv[5])

labels = itk.hierarchical_segmentation_image_filter(test_volume, model=model)
measures = itk.partition_measures_image_filter(labels, test_truth)
print(f"covering {measures['covering']:g}, VOI {measures['voi']:g} bits")

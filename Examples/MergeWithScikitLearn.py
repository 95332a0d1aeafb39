"""Train a scikit-learn classifier on the edges of one labelled image, and merge the superpixels of another with it.

Usage: TRAINING_IMAGE TRAINING_TRUTH TEST_IMAGE TEST_TRUTH LABELS
"""

from __future__ import annotations

import sys

import itk
import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics.cluster import contingency_matrix

STAGE_COUNT = 40

training_image, training_truth, test_image, test_truth = (itk.imread(path) for path in sys.argv[1:5])


def build_graph(image: itk.ImageBase, superpixels: itk.ImageBase | None = None) -> itk.DataObject:
    boundaries = itk.multi_scale_gradient_image_filter(image)
    if superpixels is None:
        superpixels = itk.parallel_watershed_image_filter(boundaries)
    return itk.superpixel_graph_filter(image, superpixel_image=superpixels, boundary_image=boundaries)


# The scorer will see regions of every size, so the training set has the edges of several cuts of a tree.
tree = itk.cascade_merge_filter(build_graph(training_image))
feature_tables, targets = [], []
for region_count in np.geomspace(tree.GetNumberOfSuperpixels(), 10, num=12).astype(int).tolist():
    graph = build_graph(training_image, itk.segmentation_tree_cut_image_filter(tree, number_of_regions=region_count))
    overlaps = contingency_matrix(np.ravel(graph.CreateSuperpixelImage()), np.ravel(training_truth))
    first_labels, second_labels = overlaps.argmax(axis=1)[graph.GetEdges()].T
    feature_tables.append(graph.ComputeEdgeFeatures())  # the columns are graph.GetEdgeFeatureNames()
    targets.append(first_labels != second_labels)
classifier = RandomForestClassifier(n_estimators=50, min_samples_leaf=3, class_weight="balanced", random_state=0)
classifier.fit(np.concatenate(feature_tables), np.concatenate(targets))


def predict_boundary_probability(features: NDArray[np.float32]) -> NDArray[np.float64]:
    return np.asarray(classifier.predict_proba(features)[:, 1])


def score_edges(features: NDArray[np.float32], stage: int) -> NDArray[np.float64]:
    """Regions merge where the score is positive: here, where the boundary probability is below the stage's level."""
    return stage / (STAGE_COUNT + 1) - predict_boundary_probability(features)


graph = build_graph(test_image)
trees = {
    "untrained linkage": itk.linkage_merge_filter(graph),
    # Each edge is scored once, and a merged edge gets the mean of its parts.
    "edge weights": itk.linkage_merge_filter(
        graph, edge_weights=predict_boundary_probability(graph.ComputeEdgeFeatures())
    ),
    # Each stage scores the edges again, from the features of the merged regions.
    "scorer": itk.cascade_merge_filter(graph, scorer=score_edges, number_of_stages=STAGE_COUNT),
}
for name, tree in trees.items():
    measures = itk.hierarchy_measures_filter([tree], [test_truth], measure_boundaries=False)
    print(f"{name}: VOI {measures['voi_ods']:.3f} bits at the best level")
itk.imwrite(itk.segmentation_tree_cut_image_filter(trees["scorer"], level=0.5), sys.argv[5])

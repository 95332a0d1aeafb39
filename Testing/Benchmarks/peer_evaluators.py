"""Run the evaluators of other libraries. Those for label volumes return VOI in bits and the adapted Rand error."""

from pathlib import Path

import bioimage_cpp.utils
import numpy as np
import skimage.metrics
import skimage.morphology
import waterz
from peer_scores import read_array
from peers import Array
from pyEdgeEval.common.binary_label.evaluate_boundaries import evaluate_boundaries_threshold_multiple_gts


def evaluate_with_scikit_image(labels: Array, truth: Array) -> tuple[float, float]:
    table = skimage.metrics.contingency_table(truth, labels, sparse_type="array")
    voi = skimage.metrics.variation_of_information(truth, labels, table=table / truth.size)
    return voi.sum(), skimage.metrics.adapted_rand_error(truth, labels, table=table)[0]


def evaluate_with_bioimage_cpp(labels: Array, truth: Array) -> tuple[float, float]:
    overlap = bioimage_cpp.utils.segmentation_overlap(labels, truth)
    tables = overlap.overlap_table(), overlap.counts_a_table(), overlap.counts_b_table()
    sizes = [table["count"].astype(np.float64) for table in tables]
    information = [size @ np.log2(size) / truth.size for size in sizes]
    pairs = [size @ (size - 1) for size in sizes]
    return information[1] + information[2] - 2 * information[0], 1 - 2 * pairs[0] / (pairs[1] + pairs[2])


def evaluate_with_waterz(labels: Array, truth: Array) -> tuple[float, float]:
    scores = waterz.evaluate(labels, truth)
    split, merge = scores["rand_split"], scores["rand_merge"]
    return scores["voi_split"] + scores["voi_merge"], 1 - 2 * split * merge / (split + merge)


VOLUME_EVALUATORS = {
    "bioimage_cpp": evaluate_with_bioimage_cpp,
    "waterz": evaluate_with_waterz,
    "scikit_image": evaluate_with_scikit_image,
}


def compute_thin_boundary(labels: Array) -> Array:
    padded = np.pad(labels, ((0, 1), (0, 1)), mode="edge")
    is_boundary = (labels != padded[:-1, 1:]) | (labels != padded[1:, :-1]) | (labels != padded[1:, 1:])
    return np.asarray(skimage.morphology.thin(is_boundary))


def count_edge_eval_matches(split: Path, name: str) -> Array:
    """Return the matched and total point counts of the ground truth, then of the contour map, at 99 thresholds."""
    levels = read_array(split / f"gpb-ucm/{name}.png")[2::2, 2::2] / 65535
    truths = [compute_thin_boundary(read_array(path)) for path in sorted((split / "truth" / name).iterdir())]
    return np.array(evaluate_boundaries_threshold_multiple_gts(np.arange(1, 100) / 100, levels, truths))

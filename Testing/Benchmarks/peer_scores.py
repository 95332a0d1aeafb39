"""Score the peers' results in NumPy, by the definitions in docs/measures.md."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import SimpleITK
from peers import Array, NiftyHierarchy
from scipy import sparse
from scipy.sparse.csgraph import connected_components


def read_array(path: Path) -> Array:
    return np.asarray(SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(path)))


def read_cases(split: Path) -> Iterator[tuple[Array, list[Array]]]:
    """Read each image and its ground truths."""
    for path in sorted((split / "images").iterdir()):
        name = path.name.split(".")[0]
        truths = sorted([*split.glob(f"truth/{name}.*"), *split.glob(f"truth/{name}/*")])
        yield read_array(path), [read_array(truth).astype(np.int64) for truth in truths]


def count_overlaps(labels: Array, truth: Array, counts: Array | None = None) -> sparse.coo_array:
    """Return the contingency table, with regions as rows and ground-truth regions as columns."""
    table = sparse.coo_array((np.ones(labels.size) if counts is None else counts, (labels.ravel(), truth.ravel())))
    table.sum_duplicates()
    return table


def compute_asa(labels: Array, truth: Array) -> float:
    """Ignore ground-truth label 0."""
    table = count_overlaps(labels[truth > 0], truth[truth > 0])
    return float(table.max(axis=1).sum() / table.sum())


def compute_achievable_dice(labels: Array, truth: Array) -> float:
    majority_labels = count_overlaps(labels, truth).toarray().argmax(axis=1)[labels]
    masks = [(majority_labels == structure, truth == structure) for structure in np.unique(truth[truth > 0])]
    return float(
        np.mean([2 * (actual & expected).sum() / (actual.sum() + expected.sum()) for actual, expected in masks])
    )


def compute_covering_and_voi(table: sparse.coo_array) -> tuple[float, float]:
    regions, truths, intersections = table.sum(axis=1)[table.row], table.sum(axis=0), table.data
    best_iou = np.zeros(len(truths))
    np.maximum.at(best_iou, table.col, intersections / (regions + truths[table.col] - intersections))
    voi = intersections @ np.log2(regions * truths[table.col] / intersections**2)
    return float(truths @ best_iou / intersections.sum()), float(voi / intersections.sum())


def compute_curves(hierarchy: NiftyHierarchy, truths: list[Array], heights: Array) -> Array:
    """Return covering and VOI, indexed by [annotator, height, measure]."""
    tables = [count_overlaps(hierarchy.superpixels, truth) for truth in truths]
    endpoints, node_count = hierarchy.graph.uvIds(), hierarchy.graph.numberOfNodes
    scores = []
    for height in heights:
        merged = endpoints[hierarchy.heights <= height].T
        _, regions = connected_components(
            sparse.coo_array((np.ones(merged.shape[1]), merged), (node_count, node_count))
        )
        scores.append(
            [compute_covering_and_voi(count_overlaps(regions[table.row], table.col, table.data)) for table in tables]
        )
    return np.swapaxes(scores, 0, 1)

"""The standard pipeline for electron microscopy: pixel and edge random forests, then a multicut."""

from typing import Any

import nifty.graph
import nifty.graph.opt.multicut
import nifty.graph.rag
import numpy as np
import peer_scores
import vigra
from peers import Array
from scipy import ndimage
from sklearn.ensemble import RandomForestClassifier

SIGMAS = (0.7, 1.6, 3.5, 5.0)
SAMPLES_PER_IMAGE = 10000


def compute_pixel_features(image: Array) -> Array:
    """Return ilastik's standard filter responses, with one row per pixel."""
    values, filters = image.astype(np.float32), vigra.filters
    maps = []
    for sigma in SIGMAS:
        maps += [filters.gaussianSmoothing(values, sigma), filters.gaussianGradientMagnitude(values, sigma)]
        maps += [filters.laplacianOfGaussian(values, sigma), filters.hessianOfGaussianEigenvalues(values, sigma)]
        maps += [filters.structureTensorEigenvalues(values, sigma / 2, sigma)]
    return np.hstack([np.asarray(response).reshape(image.size, -1) for response in maps])


class ForestMulticut:
    """Trains on 2D images whose ground truth is 0 on membranes: even cases for pixels, odd cases for edges."""

    def __init__(self, cases: list[tuple[Array, list[Array]]], thread_count: int) -> None:
        self.thread_count = thread_count
        random = np.random.default_rng(0)
        rows, labels = [], []
        for image, (truth,) in cases[::2]:
            indices = random.choice(image.size, SAMPLES_PER_IMAGE, replace=False)
            rows.append(compute_pixel_features(image)[indices])
            labels.append(truth.ravel()[indices] == 0)
        self.pixel_classifier = self.fit_forest(rows, labels)

        rows, labels = [], []
        for image, (truth,) in cases[1::2]:
            superpixels, graph, features = self.build_graph(image)
            table = peer_scores.count_overlaps(superpixels, truth).toarray()
            endpoint_labels = table[:, 1:].argmax(axis=1)[graph.uvIds()]
            rows.append(features)
            labels.append(endpoint_labels[:, 0] != endpoint_labels[:, 1])
        self.edge_classifier = self.fit_forest(rows, labels)

    def fit_forest(self, rows: list[Array], labels: list[Array]) -> Any:  # noqa: ANN401
        return RandomForestClassifier(100, n_jobs=self.thread_count, random_state=0).fit(
            np.vstack(rows), np.hstack(labels)
        )

    def build_graph(self, image: Array) -> tuple[Array, Any, Array]:
        """Return the distance-transform watershed, its graph, and nifty's standard features of each edge."""
        boundaries = (
            self.pixel_classifier.predict_proba(compute_pixel_features(image))[:, 1]
            .reshape(image.shape)
            .astype(np.float32)
        )
        distances = ndimage.gaussian_filter(ndimage.distance_transform_edt(boundaries < 0.3), 1.6)
        seeds, count = ndimage.label((distances == ndimage.maximum_filter(distances, 3)) & (distances > 0))
        heights = ndimage.gaussian_filter(boundaries, 1)
        labels, _ = vigra.analysis.watershedsNew(heights, seeds=seeds.astype(np.uint32))
        superpixels = np.ascontiguousarray(labels, dtype=np.uint32) - 1
        graph = nifty.graph.rag.gridRag(superpixels, numberOfLabels=count, numberOfThreads=self.thread_count)
        raw = image.astype(np.float32)
        maps = [boundaries, raw, ndimage.gaussian_gradient_magnitude(raw, 1.6), ndimage.gaussian_laplace(raw, 1.6)]
        accumulate = nifty.graph.rag.accumulateEdgeStandartFeatures
        features = [
            accumulate(graph, values, values.min(), values.max(), numberOfThreads=self.thread_count) for values in maps
        ]
        return superpixels, graph, np.nan_to_num(np.hstack(features))

    def segment_image(self, image: Array) -> Array:
        superpixels, graph, features = self.build_graph(image)
        cut_probabilities = np.clip(self.edge_classifier.predict_proba(features)[:, 1], 0.001, 0.999)
        undirected_graph = nifty.graph.undirectedGraph(graph.numberOfNodes)
        undirected_graph.insertEdges(graph.uvIds())
        objective = nifty.graph.opt.multicut.multicutObjective(
            undirected_graph, np.log((1 - cut_probabilities) / cut_probabilities)
        )
        solver = objective.kernighanLinFactory(warmStartGreedy=True).create(objective)
        return np.asarray(solver.optimize()[superpixels], dtype=np.int64)

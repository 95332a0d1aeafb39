"""Run other libraries from an image to a complete hierarchy."""

from dataclasses import dataclass
from typing import Any

import nifty.graph
import nifty.graph.agglo
import nifty.graph.rag
import numpy as np
import SimpleITK
import skimage.graph
import skimage.segmentation
import vigra
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass
class NiftyHierarchy:
    """Superpixels, their graph, and the height at which each edge is merged."""

    superpixels: Array
    graph: Any
    clustering: Any
    heights: Array


def run_vigra_nifty(
    image: Array, sigma: float, *, color: bool, thread_count: int, region_count: int = 1
) -> NiftyHierarchy:
    """Run vigra's watershed of the gradient, then nifty's size-regularised mean-boundary merging."""
    values = image.astype(np.float32)
    if color:
        values = vigra.colors.transform_RGB2Lab(vigra.taggedView(values, "xyc"))
    else:
        values = vigra.taggedView(values, "xyz"[: image.ndim])
    gradient = np.asarray(vigra.filters.gaussianGradientMagnitude(values, sigma)).squeeze()
    labels, superpixel_count = vigra.analysis.watershedsNew(gradient)
    superpixels = np.ascontiguousarray(labels, dtype=np.uint32) - 1
    graph = nifty.graph.rag.gridRag(superpixels, numberOfLabels=superpixel_count, numberOfThreads=thread_count)
    edges, nodes = nifty.graph.rag.accumulateMeanAndLength(
        graph, np.ascontiguousarray(gradient), [100] * gradient.ndim, thread_count
    )
    policy = nifty.graph.agglo.edgeWeightedClusterPolicyWithUcm(
        graph=graph,
        edgeIndicators=edges[:, 0],
        edgeSizes=edges[:, 1],
        nodeSizes=nodes[:, 1],
        numberOfNodesStop=region_count,
        sizeRegularizer=0.5,
    )
    clustering = nifty.graph.agglo.agglomerativeClustering(policy)
    return NiftyHierarchy(superpixels, graph, clustering, clustering.runAndGetDendrogramHeight())


def get_nifty_labels(hierarchy: NiftyHierarchy) -> Array:
    """Return the label image at which merging stopped."""
    return np.asarray(hierarchy.clustering.result()[hierarchy.superpixels])


def run_scikit_image(image: Array) -> Array:
    """Run SLIC with 1,000 segments, then merge by mean colour down to one region."""

    def merge_nodes(graph: skimage.graph.RAG, source: int, target: int) -> None:
        for key in ("total color", "pixel count"):
            graph.nodes[target][key] += graph.nodes[source][key]
        graph.nodes[target]["mean color"] = graph.nodes[target]["total color"] / graph.nodes[target]["pixel count"]

    def compute_weight(graph: skimage.graph.RAG, _source: int, target: int, neighbor: int) -> dict[str, float]:
        offset = graph.nodes[target]["mean color"] - graph.nodes[neighbor]["mean color"]
        return {"weight": float(np.linalg.norm(offset))}

    labels = skimage.segmentation.slic(image, n_segments=1000)
    graph = skimage.graph.rag_mean_color(image, labels)
    return np.asarray(skimage.graph.merge_hierarchical(labels, graph, np.inf, False, True, merge_nodes, compute_weight))


def run_itk_slic(volume: Array, grid_size: int) -> Array:
    """Run ITK's SLIC without merging, on intensities in [0, 100] as its defaults expect."""
    image = SimpleITK.RescaleIntensity(SimpleITK.GetImageFromArray(volume.astype(np.float32)), 0, 100)
    return np.asarray(SimpleITK.GetArrayFromImage(SimpleITK.SLIC(image, [grid_size] * volume.ndim)))

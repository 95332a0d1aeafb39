"""Prepare each peer's workload for each stage, from the same arrays as SegmentationTrees."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import bioimage_cpp as bioimage
import higra
import nifty.graph
import nifty.graph.agglo
import nifty.graph.rag
import numpy as np
import SimpleITK
import skimage.graph
import skimage.segmentation
import vigra
import waterz
from peers import Array
from timing import THREAD_COUNT, Workload, WorkloadWithSetup

Workloads = dict[str, Workload]

# scikit-image's region graph takes many minutes on larger inputs.
MAXIMUM_NETWORKX_PIXELS = 1_000_000


@dataclass
class PeerStages:
    image: Array
    heights: Array
    superpixels: Array
    edges: Array
    means: Array
    areas: Array

    @property
    def axes(self) -> str:
        return "xyz"[: self.heights.ndim]

    def build_pixel_graph(self) -> Any:  # noqa: ANN401
        adjacency = higra.get_4_adjacency_graph if self.heights.ndim == 2 else higra.get_6_adjacency_graph
        return adjacency(self.heights.shape)

    def prepare_gradient(self) -> Workloads:
        """The peers use one scale and no normalisation, which SegmentationTrees' time includes."""
        values = self.image.astype(np.float32).reshape(*self.heights.shape, -1)
        channels = [np.ascontiguousarray(channel) for channel in np.moveaxis(values, -1, 0)]
        return {
            "vigra": partial(vigra.filters.gaussianGradientMagnitude, vigra.taggedView(values, self.axes + "c"), 1),
            "bioimage_cpp": lambda: [bioimage.filters.gaussian_gradient_magnitude(channel, 1) for channel in channels],
        }

    def prepare_watershed(self) -> Workloads:
        """Higra's weighted graph and bioimage-cpp's markers are precomputed."""
        image = SimpleITK.GetImageFromArray(self.heights)
        minima = SimpleITK.GetArrayFromImage(SimpleITK.ConnectedComponent(SimpleITK.RegionalMinima(image)))
        graph = self.build_pixel_graph()
        weights = higra.weight_graph(graph, self.heights, higra.WeightFunction.min)
        return {
            "vigra": partial(
                vigra.analysis.watershedsNew, vigra.taggedView(self.heights.T, self.axes), method="UnionFind"
            ),
            "higra": partial(higra.labelisation_watershed, graph, weights),
            "bioimage_cpp": partial(bioimage.segmentation.watershed, self.heights, minima),
            "itk": partial(SimpleITK.MorphologicalWatershed, image, markWatershedLine=False),
            "scikit_image": partial(skimage.segmentation.watershed, self.heights),
        }

    def prepare_waterz(self, thresholds: list[float]) -> Any:  # noqa: ANN401
        heights = self.heights.reshape(-1, *self.heights.shape[-2:]) / self.heights.max()
        affinities = np.stack([1 - (heights + np.roll(heights, 1, axis)) / 2 for axis in range(3)])
        fragments = self.superpixels.astype(np.uint64).reshape(heights.shape)
        return lambda: waterz.agglomerate(affinities, thresholds, fragments=fragments.copy())

    def build_waterz_graph(self) -> Any:  # noqa: ANN401
        """Run waterz's first step, which builds the graph and merges nothing. It accepts no precomputed graph."""
        steps = self.prepare_waterz([-1, 2])()
        next(steps)
        return steps

    def prepare_graph(self) -> Workloads:
        labels, node_count = self.superpixels - 1, int(self.superpixels.max())
        pixel_graph = self.build_pixel_graph()
        weights = higra.weight_graph(pixel_graph, self.heights, higra.WeightFunction.mean)
        steps = self.prepare_waterz([-1])

        def run_bioimage() -> object:
            graph = bioimage.graph.region_adjacency_graph(labels, number_of_threads=THREAD_COUNT)
            return bioimage.graph.features.edge_map_features(
                graph, labels, self.heights, number_of_threads=THREAD_COUNT
            )

        def run_nifty() -> object:
            graph = nifty.graph.rag.gridRag(labels, numberOfLabels=node_count, numberOfThreads=THREAD_COUNT)
            return nifty.graph.rag.accumulateEdgeMeanAndLength(graph, self.heights, [100] * labels.ndim, THREAD_COUNT)

        def run_higra() -> object:
            graph = higra.make_region_adjacency_graph_from_labelisation(pixel_graph, labels)
            return higra.rag_accumulate_on_edges(graph, higra.Accumulators.mean, weights)

        workloads: Workloads = {
            "bioimage_cpp": run_bioimage,
            "nifty": run_nifty,
            "higra": run_higra,
            "waterz": lambda: next(steps()),
        }
        if labels.size <= MAXIMUM_NETWORKX_PIXELS:
            workloads["scikit_image"] = partial(skimage.graph.rag_boundary, labels, self.heights, connectivity=1)
        return workloads

    def prepare_higra_tree(self) -> Callable[[], Any]:
        graph = higra.UndirectedGraph(int(self.superpixels.max()))
        graph.add_edges(*self.edges.T)
        return partial(higra.binary_partition_tree_average_linkage, graph, self.means, self.areas)

    def prepare_merging(self) -> Workloads:
        node_count, edges = int(self.superpixels.max()), self.edges.astype(np.uint64)
        graphs = {
            "bioimage": bioimage.graph.UndirectedGraph.from_edges(node_count, edges),
            "nifty": nifty.graph.undirectedGraph(node_count),
        }
        graphs["nifty"].insertEdges(edges)

        def run_bioimage() -> object:
            policy = bioimage.graph.agglomeration.EdgeWeightedClusterPolicy(num_clusters_stop=1, size_regularizer=0)
            return policy.optimize(graphs["bioimage"], self.means, edge_sizes=self.areas)

        def run_nifty() -> object:
            policy = nifty.graph.agglo.edgeWeightedClusterPolicy(
                graphs["nifty"], self.means, self.areas, np.ones(node_count), numberOfNodesStop=1, sizeRegularizer=0
            )
            return nifty.graph.agglo.agglomerativeClustering(policy).run()

        return {
            "higra": self.prepare_higra_tree(),
            "bioimage_cpp": run_bioimage,
            "nifty": run_nifty,
            "waterz": WorkloadWithSetup(self.build_waterz_graph, next),
        }

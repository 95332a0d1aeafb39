"""Print the milliseconds of each stage, and save the intermediate arrays for the peers. Usage: IMAGE FILE.npz"""

import json
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import itk
import numpy as np
from timing import time_milliseconds

REGION_COUNT = 1000


def prepare_stages(image: Any) -> tuple[dict[str, Callable[..., Any]], dict[str, Any]]:  # noqa: ANN401
    """Return each stage bound to its input, and the intermediate arrays."""
    stages: dict[str, Callable[..., Any]] = {"gradient": partial(itk.multi_scale_gradient_image_filter, image)}
    gradient = stages["gradient"]()
    stages["watershed"] = partial(itk.parallel_watershed_image_filter, gradient)
    superpixels = stages["watershed"]()
    stages["graph"] = partial(itk.superpixel_graph_filter, image, superpixel_image=superpixels, boundary_image=gradient)
    graph = stages["graph"]()
    stages["merging"] = partial(itk.linkage_merge_filter, graph)
    stages["cascade"] = partial(itk.cascade_merge_filter, graph)
    stages["tree"] = partial(itk.segmentation_tree_filter, image, model="generic")
    tree = stages["merging"]()
    images = {
        "image": image,
        "gradient": gradient,
        "superpixels": superpixels,
        "cut": itk.segmentation_tree_cut_image_filter(tree, number_of_regions=REGION_COUNT),
    }
    arrays = {name: itk.array_from_image(output) for name, output in images.items()}
    edges = {"edges": graph.GetEdges(), "means": graph.GetBoundaryStrengths(), "areas": graph.GetContactAreas()}
    return stages, arrays | edges | {"levels": tree.GetLevels()}


if __name__ == "__main__":
    source = itk.imread(sys.argv[1])
    source.SetSpacing([1] * source.GetImageDimension())
    workloads, intermediate_arrays = prepare_stages(source)
    np.savez(sys.argv[2], **intermediate_arrays)
    print(json.dumps({name: time_milliseconds(workload, 4) for name, workload in workloads.items()}))

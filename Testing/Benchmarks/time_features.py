"""Print the milliseconds of operations in Python, excluding imports, on a one-case split. Usage: SPLIT OPERATION..."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import itk
from timing import time_milliseconds


def read_image(path: Path) -> Any:  # noqa: ANN401
    """Read an image. itk.imread has no pixel type for more than three 8-bit channels."""
    header = itk.NrrdImageIO.New(FileName=str(path))
    header.ReadImageInformation()
    if header.GetNumberOfComponents() <= 3:
        return itk.imread(path)
    reader = itk.ImageFileReader[itk.VectorImage[itk.UC, 3]].New(FileName=str(path))
    reader.Update()
    return reader.GetOutput()


split = Path(sys.argv[1])
images = {path.parent.name: read_image(path) for path in split.glob("*/case.nrrd")}
image, truth, labels = images["images"], images["truth"], images["labels"]
tree = itk.SegmentationTree[image.GetImageDimension()].New()
tree.Read(split / "tree.h5")
optional_inputs = {
    key: images[name] for key, name in (("mask_image", "masks"), ("superpixel_image", "superpixels")) if name in images
}
segment = partial(itk.hierarchical_segmentation_image_filter, image, **optional_inputs)
workloads: dict[str, Callable[[], object]] = {
    "tree": partial(segment, model="generic", compute_marginals=True),
    "train": partial(itk.segmentation_model_trainer, [image], [truth], initial_model="generic"),
    "cut": partial(itk.segmentation_tree_cut_image_filter, tree),
    "sample": partial(itk.segmentation_tree_sample_image_filter, tree),
    "uncertainty": partial(itk.boundary_probability_image_filter, tree),
    "tables": partial(itk.segmentation_tree_tables_filter, tree),
    "read_tree": lambda: type(tree).New().Read(split / "tree.h5"),
    "write_tree": partial(tree.Write, split / "written.h5"),
    "evaluate_regions": partial(itk.partition_measures_image_filter, labels, truth),
    "evaluate_boundaries": partial(itk.boundary_measures_image_filter, labels, truth),
    "benchmark": partial(itk.hierarchy_measures_filter, [tree], [truth], measure_boundaries=False),
}
itk.Object.GlobalWarningDisplayOff()
print(
    json.dumps({name: time_milliseconds(workloads.get(name) or partial(segment, model=name)) for name in sys.argv[2:]})
)

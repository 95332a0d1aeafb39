"""Draw the manual's figures from scikit-image's photographs and the tutorial. Run it as `./run pictures`."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import skimage.color
import skimage.data
import skimage.io
import skimage.segmentation
import skimage.transform
from numpy.typing import NDArray

Array = NDArray[Any]
DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"


def render_regions(image: Array, labels: Array) -> Array:
    """Fill each region with its mean colour, and draw its boundary."""
    means = skimage.color.label2rgb(labels, image, kind="avg", bg_label=0)
    return np.where(skimage.segmentation.find_boundaries(labels)[..., None], 255, means).astype(np.uint8)


def write_montage(rows: list[list[Array]], name: str) -> None:
    padded = [[np.pad(tile, ((3, 3), (3, 3), (0, 0)), constant_values=255) for tile in row] for row in rows]
    skimage.io.imsave(DOCS_DIRECTORY / name, np.vstack([np.hstack(row) for row in padded]), check_contrast=False)


def draw_photographs(executable: Path, work_directory: Path) -> None:
    def run_segtree(*arguments: str) -> None:
        subprocess.run([executable, *arguments, "--quiet"], check=True, cwd=work_directory)

    def render_cut(image: Array, regions: int) -> Array:
        run_segtree("cut", "tree.h5", "-o", "cut.png", "--regions", str(regions))
        return render_regions(image, skimage.io.imread(work_directory / "cut.png"))

    def segment_image(image: Array) -> Array:
        skimage.io.imsave(work_directory / "image.png", image)
        run_segtree("segment", "image.png", "-o", "labels.png", "--tree", "tree.h5")
        return image

    coffee = segment_image(skimage.data.coffee())
    write_montage([[coffee, render_cut(coffee, 100), render_cut(coffee, 10)]], "regions.jpg")

    astronaut = segment_image(skimage.data.astronaut())
    run_segtree("sample", "tree.h5", "-o", ".", "--count", "4", "--uncertainty", "uncertainty.png")
    samples = [render_regions(astronaut, skimage.io.imread(path)) for path in sorted(work_directory.glob("sample-*"))]
    uncertainty = skimage.color.gray2rgb(255 - skimage.io.imread(work_directory / "uncertainty.png") // 257).astype(
        np.uint8
    )
    write_montage([[astronaut, *samples[:2]], [uncertainty, *samples[2:]]], "samples.jpg")


def draw_tutorial(executable: Path, work_directory: Path) -> None:
    subprocess.run([executable.with_name("MakeDemoScans"), "scans"], check=True, cwd=work_directory)
    for command in (
        "train scans/train -o cells.json",
        "segment scans/test/images/scan4.nii.gz --model cells.json -o labels.nii --tree scan.h5 --preview slices.png",
        "export scan.h5 -o paraview --picture cells.png",
    ):
        subprocess.run([executable, *command.split(), "--quiet"], check=True, cwd=work_directory)
    slices = skimage.io.imread(work_directory / "slices.png")
    extent = len(slices)
    cells = skimage.transform.resize(
        skimage.io.imread(work_directory / "cells.png"), (extent, extent), preserve_range=True
    )
    write_montage([[slices[:, :extent], cells.astype(np.uint8)]], "cells.jpg")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        draw_photographs(Path(sys.argv[1]).resolve(), Path(directory))
        draw_tutorial(Path(sys.argv[1]).resolve(), Path(directory))

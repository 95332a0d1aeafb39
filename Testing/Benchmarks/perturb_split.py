"""Write copies of a split of volumes with other padding, spacing, slice thickness and tilt.

Usage: perturb_split.py SPLIT OUTPUT_DIRECTORY

Each subdirectory of OUTPUT_DIRECTORY is a split for `segtree benchmark --classes`.
"""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import SimpleITK


def resample_pair(
    image: SimpleITK.Image, truth: SimpleITK.Image, factors: tuple[float, float, float]
) -> tuple[SimpleITK.Image, SimpleITK.Image]:
    """Multiply the spacing by `factors`. A coarser voxel is the mean of those that it covers, as in a scanner."""
    size = [round(extent / factor) for extent, factor in zip(image.GetSize(), factors, strict=True)]
    grid = SimpleITK.Image(size, SimpleITK.sitkFloat32)
    grid.SetSpacing(np.multiply(image.GetSpacing(), factors).tolist())
    grid.SetDirection(image.GetDirection())
    grid.SetOrigin(image.TransformContinuousIndexToPhysicalPoint([(factor - 1) / 2 for factor in factors]))
    averaged = SimpleITK.Mean(image, [int(factor // 2) for factor in factors])
    return (
        SimpleITK.Resample(averaged, grid, interpolator=SimpleITK.sitkLinear, useNearestNeighborExtrapolator=True),
        SimpleITK.Resample(truth, grid, interpolator=SimpleITK.sitkLabelLinear),
    )


def tilt_pair(image: SimpleITK.Image, truth: SimpleITK.Image, axis: int) -> tuple[SimpleITK.Image, SimpleITK.Image]:
    """Rotate the content by 30 degrees about `axis`, on the same grid."""
    rotation = SimpleITK.VersorTransform(np.eye(3)[axis].tolist(), math.radians(30))
    rotation.SetCenter(image.TransformContinuousIndexToPhysicalPoint([(extent - 1) / 2 for extent in image.GetSize()]))
    return SimpleITK.Resample(image, rotation, SimpleITK.sitkLinear), SimpleITK.Resample(
        truth, rotation, SimpleITK.sitkLabelLinear
    )


def perturb_pair(
    image: SimpleITK.Image, truth: SimpleITK.Image, case_index: int
) -> Iterator[tuple[str, SimpleITK.Image, SimpleITK.Image]]:
    for name, lower, upper, value in (
        ("padding", [16] * 3, [16] * 3, 0),
        ("padding-one-side", [0] * 3, [48, 0, 0], 0),
        ("padding-value", [8] * 3, [8] * 3, -3024),
    ):
        yield name, SimpleITK.ConstantPad(image, lower, upper, value), SimpleITK.ConstantPad(truth, lower, upper)
    for factor in (0.5, 1.5):
        yield f"spacing-{factor}", *resample_pair(image, truth, (factor, factor, factor))
    yield "thick-slices", *resample_pair(image, truth, (1, 1, 3))
    yield "tilt", *tilt_pair(image, truth, case_index % 3)


def main(split: Path, output_directory: Path) -> None:
    for case_index, path in enumerate(sorted((split / "images").iterdir())):
        image, truth = (
            SimpleITK.ReadImage(path, SimpleITK.sitkFloat32),
            SimpleITK.ReadImage(split / "truth" / path.name),
        )
        for name, *pair in perturb_pair(image, truth, case_index):
            for part, volume in zip(("images", "truth"), pair, strict=True):
                (output_directory / name / part).mkdir(parents=True, exist_ok=True)
                SimpleITK.WriteImage(volume, output_directory / name / part / f"case{case_index:03}.nrrd")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))

"""Train generic.json, in this directory, on a mixture of the training splits and synthetic phantoms.

Run it as `./run train-generic`. The recipes come from generic.json itself; only the weights and the best levels
change. Label 0 is the ignore label in every truth written here.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK
from numpy.typing import NDArray
from scipy import ndimage
from skimage.filters import threshold_multiotsu

Array = NDArray[Any]
MODEL = Path(__file__).with_name("generic.json")


@dataclass
class Case:
    """Arrays in NumPy's axis order, and the spacing in ITK's."""

    image: Array
    truths: list[Array]
    spacing: tuple[float, ...]
    boundaries: Array | None = None

    def crop(self, *index: int | slice) -> "Case":
        """Crop a volume, or extract one slice."""
        image = self.image[index]
        boundaries = None if self.boundaries is None else self.boundaries[index]
        return Case(image, [truth[index] for truth in self.truths], self.spacing[: image.ndim], boundaries)


def read_array(path: Path) -> Array:
    return np.asarray(SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(path)))


def read_cases(data_set: Path) -> Iterator[Case]:
    """Read the training split."""
    split = data_set / "train"
    for path in sorted((split / "images").iterdir()):
        name = path.name.split(".")[0]
        image = SimpleITK.ReadImage(path)
        truths = sorted([*split.glob(f"truth/{name}.*"), *split.glob(f"truth/{name}/*")])
        spacing = (1.0, 1.0) if path.suffix == ".jpg" else image.GetSpacing()
        yield Case(
            SimpleITK.GetArrayFromImage(image), [read_array(truth).astype(np.uint32) for truth in truths], spacing
        )


def read_photographs(data_set: Path) -> Iterator[Case]:
    return (replace(case, truths=[truth + 1 for truth in case.truths]) for case in read_cases(data_set))


def convert_to_gray(case: Case) -> Case:
    return replace(case, image=np.round(case.image @ [0.299, 0.587, 0.114]).astype(np.uint8))


def tile_background(case: Case, tile_extent: int, radius: int, *, by_intensity: bool = False) -> Case:
    """Keep the background only within `radius` of the structures, and divide it into tiles of `tile_extent`.

    As a single region, the background would train the cascade to merge everything except a few organs.
    """
    (truth,) = case.truths
    keys = list(np.indices(truth.shape) // tile_extent)
    if by_intensity:
        smoothed = ndimage.gaussian_filter(case.image.astype(float), 0.7)
        keys.append(
            np.digitize(smoothed, threshold_multiotsu(np.clip(smoothed, *np.percentile(smoothed, [0.1, 99.9]))))
        )
    tile_labels = truth.max() + 1 + np.ravel_multi_index(tuple(keys), [int(key.max()) + 1 for key in keys])
    background = np.where(ndimage.distance_transform_edt(truth == 0) <= radius, tile_labels, 0)
    return replace(case, truths=[np.where(truth > 0, truth, background).astype(np.uint32)])


def select_most_labeled_slice(case: Case) -> Case:
    return case.crop(int(np.count_nonzero(case.truths[0], axis=(1, 2)).argmax()))


def read_photographs_with_contours(data_directory: Path) -> Iterator[Case]:
    """Read BSDS500, with its gPb contours as the boundary map, blurred to resemble a network's output."""
    maps = sorted((data_directory / "bsds500/train/gpb-ucm").iterdir())
    for case, path in zip(read_photographs(data_directory / "bsds500"), maps, strict=True):
        yield replace(case, boundaries=ndimage.gaussian_filter(read_array(path).astype(np.float32), 2)[1::2, 1::2])


def make_phantom(
    shape: tuple[int, ...], rng: np.random.Generator, noise_levels: list[int], *, color: bool = False
) -> Case:
    """Make overlapping balls and boxes of random size, sharp or blurred, with a sigma from `noise_levels`."""
    truth = np.ones(shape, np.uint32)
    points = np.moveaxis(np.indices(shape), 0, -1) / max(shape)
    radii = np.sort(np.exp(rng.uniform(-2.5, -0.7, int(np.exp(rng.uniform(0, 3))))))[::-1]
    for label, radius in enumerate(radii, start=2):
        offsets = (points - rng.uniform(0.2, 0.8, len(shape))) * np.exp(rng.normal(0, 0.3, len(shape)))
        truth[np.linalg.norm(offsets, ord=rng.choice([2, np.inf]), axis=-1) < radius] = label

    channels = []
    blur, noise = rng.choice([0, 0, 0.8]), rng.choice(noise_levels)
    for _ in range(3 if color else 1):
        intensities = rng.permutation(np.linspace(20, 235, len(radii) + 2))
        channels.append(ndimage.gaussian_filter(intensities[truth], blur) + rng.normal(0, noise, shape))
    image = np.clip(np.stack(channels, axis=-1).squeeze(), 0, 255).astype(np.uint8)
    return Case(image, [truth], (1.0,) * len(shape))


def make_phantoms(count: int, dimension: int, *, color: bool = False) -> Iterator[Case]:
    """Make phantoms with the constant regions and step edges of drawings, which scans and photographs lack."""
    rng = np.random.default_rng(dimension)
    for _ in range(count):
        extent = int(np.exp(rng.uniform(3.5, 6.7) if dimension == 2 else rng.uniform(3, 4.8)))
        yield make_phantom((extent,) * dimension, rng, [0, 0, 0, 0, 2, 5, 12], color=color)


def make_large_noisy_phantoms(count: int) -> Iterator[Case]:
    """Make large noisy regions. Without them, the background tiles train the cascade never to merge large regions."""
    rng = np.random.default_rng(7)
    for _ in range(count):
        yield make_phantom((int(rng.integers(80, 130)),) * 3, rng, [2, 5, 12])


def add_true_boundaries(case: Case) -> Case:
    edges = ndimage.morphological_gradient(case.truths[0], size=2) > 0
    return replace(case, boundaries=ndimage.gaussian_filter(edges.astype(np.float32), 0.8))


def assemble_splits(data_directory: Path) -> list[list[Case]]:
    """Return the training cases of each recipe."""
    scans = [*islice(read_cases(data_directory / "mri-hippocampus"), 24), *read_cases(data_directory / "ct-openkbp")]
    intensity_tiled = [tile_background(scan, 20, 2, by_intensity=True) for scan in scans]
    tiled = [
        tile_background(scan, tile_extent, radius)
        for tile_extent, radius in ((20, 2), (20, 3), (14, 3))
        for scan in scans
    ]
    neuroproof = next(read_cases(data_directory / "em-neuroproof"))
    cubes = [
        neuroproof.crop(slice(30, 94), slice(start, start + 80), slice(start, start + 80)) for start in (0, 80, 160)
    ]
    gala = replace(
        next(read_cases(data_directory / "em-gala")),
        boundaries=read_array(data_directory / "em-gala/train/boundaries/volume.nrrd"),
    )
    bsds = list(read_photographs(data_directory / "bsds500"))
    contours = list(read_photographs_with_contours(data_directory))
    slices = [*read_cases(data_directory / "em-isbi2012"), *map(select_most_labeled_slice, intensity_tiled)]
    gala_crops = [gala.crop(slice(None), slice(None), slice(start, start + 50)) for start in range(0, 200, 50)]
    membranes = [replace(cube, boundaries=-ndimage.gaussian_filter(cube.image.astype(np.float32), 1)) for cube in cubes]
    return [
        [*bsds, *islice(read_photographs(data_directory / "sbd"), 150), *make_phantoms(60, 2, color=True)],
        [*map(convert_to_gray, bsds), *slices, *make_phantoms(80, 2)],
        [*intensity_tiled, *tiled, *make_phantoms(44, 3), *make_large_noisy_phantoms(8)],
        [*contours, *map(add_true_boundaries, make_phantoms(40, 2, color=True))],
        [
            *map(convert_to_gray, contours[:100]),
            *map(gala.crop, range(50)),
            *map(add_true_boundaries, make_phantoms(40, 2)),
        ],
        [*gala_crops, *membranes, *map(add_true_boundaries, make_phantoms(10, 3))],
    ]


def write_image(values: Array, spacing: tuple[float, ...], path: Path) -> None:
    is_color = values.ndim > len(spacing)
    image = SimpleITK.GetImageFromArray(values, isVector=is_color)
    image.SetSpacing(spacing)
    path.parent.mkdir(parents=True, exist_ok=True)
    SimpleITK.WriteImage(image, f"{path}.png" if is_color else f"{path}.nrrd", useCompression=True, compressionLevel=1)


def write_split(split: list[Case], directory: Path) -> None:
    for index, case in enumerate(split):
        name = f"{index:04}"
        write_image(case.image, case.spacing, directory / "images" / name)
        for annotator, truth in enumerate(case.truths):
            write_image(truth, case.spacing, directory / "truth" / name / str(annotator))
        if case.boundaries is not None:
            write_image(case.boundaries, case.spacing, directory / "boundaries" / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory of data sets")
    parser.add_argument("segtree", type=Path, help="the path of the segtree executable")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary_directory:
        splits = []
        for index, split in enumerate(assemble_splits(arguments.data)):
            splits.append(Path(temporary_directory, str(index)))
            write_split(split, splits[-1])
        trained = Path(temporary_directory, "trained.json")
        options: list[str | Path] = ["--from", MODEL, "--ignore", "0", "--any-channels", "--output", trained]
        subprocess.run([arguments.segtree, "train", *splits, *options], check=True)
        MODEL.write_bytes(trained.read_bytes())


if __name__ == "__main__":
    main()

"""The tasks that a worker runs on one block."""

import functools
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dask
import itk
import numpy as np
import zarr
from numpy.typing import NDArray

from ..arrays import convert_to_image
from .volumes import Bounds, Volume

BlockArrays = list[NDArray[Any] | None]


@dataclass(frozen=True)
class Job:
    """The picklable settings of a BlockwiseSegmenter. Axes are in NumPy's order."""

    directory: Path
    model: Path
    shape: tuple[int, ...]
    spacing: tuple[float, ...]
    block: tuple[int, ...]
    has_boundaries: bool
    has_superpixels: bool
    window: tuple[float, float] | None
    block_stages: int | None

    def create_segmenter(self, thread_count: int | None = None) -> Any:
        segmenter = itk.BlockwiseSegmenter.New(
            folder=self.directory,
            model=self.model,
            boundaries_given=self.has_boundaries,
            superpixels_given=self.has_superpixels,
            window=self.window or (0, 0),
        )
        segmenter.SetVolume(self.shape[::-1], self.spacing[::-1], self.block[::-1])
        if self.block_stages is not None:
            segmenter.SetBlockStages(self.block_stages)
        if thread_count:
            segmenter.SetNumberOfWorkUnits(thread_count)
        return segmenter

    def convert_inputs(self, arrays: BlockArrays) -> list[Any]:
        """Convert the arrays of the image, the mask, the boundary map and the superpixels, in this order."""
        return [
            convert_to_image(array, is_label_image=index == 3, dimension=len(self.shape))
            for index, array in enumerate(arrays)
        ]


def convert_bounds(pairs: NDArray[Any]) -> Bounds:
    """Convert the segmenter's flat (begin, end) `pairs`, x first, to slices in NumPy's order."""
    return tuple(slice(*pair) for pair in pairs.reshape(-1, 2)[::-1].tolist())


def create_block_task(function: Callable[[BlockArrays], Any], volumes: list[Volume | None], bounds: Bounds) -> Any:
    """Create a delayed call of `function` on `bounds` of each volume. A Zarr array is read by the worker."""
    arrays = [
        volume
        and (functools.partial(volume.__getitem__, bounds) if isinstance(volume.array, zarr.Array) else volume[bounds])
        for volume in volumes
    ]
    return dask.delayed(functools.partial(_read_and_call, function), name="block")(*arrays)


def _read_and_call(function: Callable[[BlockArrays], Any], *arrays: Any) -> Any:
    return function([array() if callable(array) else array for array in arrays])


def compute_statistics(job: Job, block: int, arrays: BlockArrays) -> bytes:
    """Store the statistics of a block, and return the SHA-256 digest of its `arrays`."""
    job.create_segmenter(1).SurveyBlock(block, *job.convert_inputs(arrays))
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(b"" if array is None else f"{array.dtype}{array.shape}".encode())
        digest.update(b"" if array is None else np.ascontiguousarray(array).data)
    return digest.digest()


def sample_intensities(job: Job, block: int, arrays: BlockArrays) -> None:
    """Store the block's part of the intensity sample for normalisation."""
    job.create_segmenter(1).SampleBlock(block, *job.convert_inputs(arrays))


def reduce_block(job: Job, block: int, thread_count: int, components: Volume, arrays: BlockArrays) -> None:
    """Reduce a block to its graph, and write its block-local labels to `components`."""
    segmenter = job.create_segmenter(thread_count)
    core = convert_bounds(segmenter.GetCoreBounds(block))
    components[core] = segmenter.ReduceBlock(block, *job.convert_inputs(arrays)).reshape(
        [axis_slice.stop - axis_slice.start for axis_slice in core]
    )


def relabel_block(table: NDArray[Any] | Path, output: Volume, bounds: Bounds, arrays: BlockArrays) -> None:
    """Write `table[arrays[0]]` to `bounds` of `output`. A table for the whole volume is passed as a .npy file."""
    assert arrays[0] is not None
    output[bounds] = (np.load(table, mmap_mode="r") if isinstance(table, Path) else table)[arrays[0]]

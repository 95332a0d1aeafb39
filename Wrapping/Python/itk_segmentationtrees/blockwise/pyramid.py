"""The coarser pyramid levels of a label image. OME-Zarr requires as many as the parent image has."""

import dataclasses
import itertools
from functools import partial
from pathlib import Path
from typing import Any

import dask
import numpy as np

from . import stores
from .cluster import Runner
from .volumes import Axis, Bounds, Volume, list_levels


def write_levels(runner: Runner, labels: Volume, output: Path) -> list[Volume]:
    """Write and return a sibling of `labels` for each coarser level of the parent image of `output`, if it has one."""
    assert labels.path
    image_levels = list_levels(output.parent.parent) if stores.is_in_labels_group(output) else []
    pyramid = [labels]
    for index, image_level in enumerate(image_levels[1:], 1):
        if len(image_level) != len(labels.axes):
            raise ValueError(
                f"the parent image of {output} has {len(image_level)} spatial axes; expected {len(labels.axes)}"
            )
        spatial_axes = tuple(map(_coarsen_axis, labels.axes, image_levels[0], image_level))
        chunks, zarr_format = labels.array.chunks, labels.array.metadata.zarr_format
        level = stores.create_level(labels.path.with_name(str(index)), spatial_axes, chunks, zarr_format)
        _fill_level(runner, pyramid[-1], level, f"writing level {index}")
        pyramid.append(level)
    return pyramid[1:]


def _coarsen_axis(axis: Axis, finest: Axis, coarse: Axis) -> Axis:
    return dataclasses.replace(
        axis,
        size=max(round(axis.size * coarse.size / finest.size), 1),
        scale=axis.scale * coarse.scale / finest.scale,
        translation=axis.translation + coarse.translation - finest.translation,
    )


def _fill_level(runner: Runner, source: Volume, level: Volume, description: str) -> None:
    ranges = [
        [slice(start, min(start + extent, size)) for start in range(0, size, extent)]
        for size, extent in zip(level.array.shape, level.array.chunks, strict=True)
    ]
    chunks = list(itertools.product(*ranges))

    def create_task(index: int) -> Any:
        return dask.delayed(partial(_subsample_chunk, source, level, chunks[index]), name="level")()

    dict(runner.run_tasks(description, range(len(chunks)), create_task))


def _subsample_chunk(source: Volume, level: Volume, bounds: Bounds) -> None:
    """Fill `bounds` of `level` from `source` by nearest-neighbour interpolation."""
    indices = []
    for fine, coarse, axis_slice in zip(source.axes, level.axes, bounds, strict=True):
        positions = coarse.translation + coarse.scale * np.arange(axis_slice.start, axis_slice.stop)
        nearest = np.floor((positions - fine.translation) / fine.scale + 0.5 + 1e-6)
        indices.append(np.clip(nearest, 0, fine.size - 1).astype(np.intp))
    level.array[bounds] = source.array.oindex[tuple(indices)]

"""The sequence of block-wise steps, from a volume to its labels."""

import contextlib
import hashlib
import importlib.metadata
import itertools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import itk
import numpy as np
from numpy.typing import NDArray

from ..methods import load_model
from . import pyramid, stores, tasks
from .checkpoint import Checkpoint, open_work_directory
from .cluster import Cluster, Runner
from .scale import Scale
from .tasks import Job, convert_bounds, create_block_task
from .volumes import Bounds, Volume, open_node, open_volume

Location = str | os.PathLike[str]

_DEFAULT_BLOCK_EXTENT = {2: 4096, 3: 256}
_TREE_FILE = "tree.h5"
_TREE_ATTRIBUTE = "segtree"
_TREE_FORMAT = {"format": "segtree-blockwise-tree", "version": 1}


@dataclass(frozen=True)
class Result:
    """The summary of a run.

    Attributes:
        regions: The number of regions written.
        superpixels: The number of leaves of the tree.
        block_stages: The number of cascade stages that ran within the blocks.
    """

    regions: int
    superpixels: int
    block_stages: int = 0


def segment(
    image: Any,
    output: Location,
    scale: Scale = Scale(),  # noqa: B008
    *,
    mask: Any = None,
    boundaries: Any = None,
    superpixels: Any = None,
    model: Any = "generic",
    axes: str | None = None,
    spacing: Sequence[float] | Mapping[str, float] | None = None,
    window: tuple[float, float] | None = None,
    block: int | Sequence[int] | None = None,
    block_stages: int | None = None,
    tree: Location | None = None,
    overwrite: bool = False,
    cluster: Cluster = Cluster(),  # noqa: B008
    progress: bool = True,
) -> Result:
    """Segment a volume and write its labels as OME-Zarr. Repeat an interrupted call to resume it.

    Args:
        image: A Dask or Zarr array, or the path of a Zarr array or an OME-Zarr image.
        output: The label image to write.
        scale: The cut or sample to write.
        mask: An input like `image`; pixels with the value 0 are excluded.
        boundaries: A precomputed boundary map, of any range.
        superpixels: Precomputed superpixels, with any ids.
        model: A SegmentationModel, the name of an embedded model, or a path.
        axes: A letter of "tczyx" for each axis of an array without axis names, such as "zyxc".
        spacing: Replaces the store's spacing: a sequence in axis order, or a mapping from x, y and z.
        window: The intensity range (low, high).
        block: One extent, or one for each axis in axis order. By default 256, and 4096 in 2D.
        block_stages: The number of cascade stages to run within the blocks. 0 is exact; more save memory.
        tree: A store to write the superpixels and the tree to, for `cut`.
        overwrite: Whether to replace existing stores.
        cluster: The Dask cluster.
        progress: Whether to show progress bars.
    """
    image_volume = open_volume(image, "the image", axes)
    if spacing is not None:
        image_volume = image_volume.replace_spacing(spacing)
    volumes = _open_secondary_inputs(
        image_volume, {"`mask`": mask, "`boundaries`": boundaries, "`superpixels`": superpixels}
    )
    outputs = [Path(path).resolve() for path in (output, tree) if path is not None]
    for index, path in enumerate(outputs):
        protected_paths = [*(volume.path for volume in volumes if volume), *outputs[:index], *outputs[index + 1 :]]
        stores.require_writable(path, protected_paths, overwrite=overwrite)
    if block_stages is not None and block_stages < 0:
        raise ValueError(f"`block_stages` is {block_stages}; expected at least 0")

    with contextlib.ExitStack() as stack:
        directories = [stack.enter_context(open_work_directory(path)) for path in outputs]
        load_model(model).Write(directories[0] / "model.json")
        job = Job(
            directories[0] / "blocks",
            directories[0] / "model.json",
            image_volume.shape,
            image_volume.spacing,
            _compute_block_shape(block, image_volume),
            boundaries is not None,
            superpixels is not None,
            None if window is None else (float(window[0]), float(window[1])),
            block_stages,
        )
        segmenter = job.create_segmenter()
        blocks = range(segmenter.GetNumberOfBlocks())
        if scale.sample is not None and not segmenter.CanComputeMarginals():
            raise ValueError("`sample` requires a model whose marginals can be computed block by block")
        segmenter.SetComputeMarginals(segmenter.CanComputeMarginals() and (tree, scale.sample) != (None, None))

        runner = stack.enter_context(cluster.connect(progress=progress))
        components = _reduce_blocks(runner, job, volumes)
        with runner.create_progress_bar("merging", 100, unit="%") as progress_bar:
            observer = segmenter.AddObserver(
                itk.ProgressEvent(), lambda: progress_bar.update(round(100 * segmenter.GetProgress()) - progress_bar.n)
            )
            stack.callback(segmenter.RemoveObserver, observer)
            merged_tree = segmenter.Merge()

        cores = [convert_bounds(segmenter.GetCoreBounds(block_index)) for block_index in blocks]
        write_labels = partial(_write_labels, runner, image_volume, components, cores)
        table = scale.compute_label_table(merged_tree)
        write_labels(
            directories[0], outputs[0], lambda block_index: table[segmenter.GetSuperpixelsOfBlock(block_index)]
        )
        if tree is not None:
            write_labels(directories[1], outputs[1], segmenter.GetSuperpixelsOfBlock, **{_TREE_ATTRIBUTE: _TREE_FORMAT})
            merged_tree.Write(directories[1] / "labels" / _TREE_FILE)
        for directory, path in zip(directories, outputs, strict=True):
            stores.commit_store(directory / "labels", path)
        return Result(int(table.max()), len(table) - 1, segmenter.GetBlockStages())


def is_tree(location: Location) -> bool:
    """Return whether the store at `location` holds a tree."""
    return _TREE_ATTRIBUTE in open_node(location).attrs


def cut(
    tree: Location,
    output: Location,
    scale: Scale = Scale(),  # noqa: B008
    *,
    block: int | Sequence[int] | None = None,
    overwrite: bool = False,
    cluster: Cluster = Cluster(),  # noqa: B008
    progress: bool = True,
) -> Result:
    """Write another cut, or a sample, of a stored tree.

    Args:
        tree: The store that `segment` wrote for its `tree` argument.
        output: The label image to write.
        scale: The cut or sample to write.
        block: One extent, or one for each axis in axis order. By default 256, and 4096 in 2D.
        overwrite: Whether to replace an existing store.
        cluster: The Dask cluster.
        progress: Whether to show progress bars.
    """
    if open_node(tree).attrs.get(_TREE_ATTRIBUTE) != _TREE_FORMAT:
        raise ValueError(f"{tree} is not a stored tree of version {_TREE_FORMAT['version']}")
    superpixels, output = open_volume(tree, "the tree"), Path(output).resolve()
    stores.require_writable(output, [superpixels.path], overwrite=overwrite)
    merged_tree = itk.SegmentationTree[2].New()
    merged_tree.Read(Path(tree, _TREE_FILE))
    table = scale.compute_label_table(merged_tree)
    extents = zip(superpixels.shape, _compute_block_shape(block, superpixels), strict=True)
    ranges = [[slice(start, min(start + extent, size)) for start in range(0, size, extent)] for size, extent in extents]
    with open_work_directory(output) as directory, cluster.connect(progress=progress) as runner:
        np.save(directory / "table.npy", table)
        cores = list(itertools.product(*ranges))
        _write_labels(runner, superpixels, superpixels, cores, directory, output, lambda _: directory / "table.npy")
        stores.commit_store(directory / "labels", output)
    return Result(int(table.max()), len(table) - 1)


def _open_secondary_inputs(image_volume: Volume, sources: dict[str, Any]) -> list[Volume | None]:
    """Return `image_volume` followed by the opened `sources`, which must have its shape."""
    volumes = {name: None if source is None else open_volume(source, name) for name, source in sources.items()}
    for name, volume in volumes.items():
        if volume and volume.shape != image_volume.shape:
            raise ValueError(f"{name} has the shape {volume.shape}; expected the image's shape {image_volume.shape}")
    return [image_volume, *volumes.values()]


def _compute_block_shape(block: int | Sequence[int] | None, volume: Volume) -> tuple[int, ...]:
    extents = np.ravel(_DEFAULT_BLOCK_EXTENT[len(volume.shape)] if block is None else block)
    if len(extents) not in (1, len(volume.shape)) or extents.min() < 1:
        raise ValueError(
            f"`block` is {block}; expected one positive extent, or one for each of {len(volume.shape)} axes"
        )
    return tuple(np.minimum(extents, volume.shape).tolist())


def _reduce_blocks(runner: Runner, job: Job, volumes: list[Volume | None]) -> Volume:
    """Run the steps that read the inputs. Return the block-local labels of the connected components."""
    segmenter = job.create_segmenter()
    blocks = range(segmenter.GetNumberOfBlocks())

    def create_statistics_task(step: Callable[..., Any], block: int) -> Any:
        return create_block_task(partial(step, job, block), volumes, convert_bounds(segmenter.GetSurveyBounds(block)))

    digests = dict(
        runner.run_tasks("computing statistics", blocks, partial(create_statistics_task, tasks.compute_statistics))
    )
    settings = f"{importlib.metadata.version('itk-segmentationtrees')} {job}".encode() + job.model.read_bytes()
    fingerprint = hashlib.sha256(settings + b"".join(map(digests.__getitem__, blocks))).hexdigest()
    checkpoint = Checkpoint(job.directory.parent, fingerprint)
    completed = checkpoint.list_completed_blocks()
    path = job.directory.parent / "components"
    assert volumes[0]
    if completed:
        components = stores.reopen_labels(path, volumes[0].spatial_axes)
    else:
        segmenter.PlanSample()
        dict(runner.run_tasks("normalising", blocks, partial(create_statistics_task, tasks.sample_intensities)))
        segmenter.JoinSamples()
        components = stores.create_labels(path, volumes[0].spatial_axes, job.block)

    def create_reduction_task(block: int) -> Any:
        function = partial(tasks.reduce_block, job, block, runner.thread_count, components)
        return create_block_task(function, volumes, convert_bounds(segmenter.GetHaloBounds(block)))

    for block, _ in runner.run_tasks(
        "reducing", [block for block in blocks if block not in completed], create_reduction_task, len(completed)
    ):
        checkpoint.mark_completed(block)
    return components


def _write_labels(
    runner: Runner,
    image: Volume,
    source: Volume,
    cores: Sequence[Bounds],
    directory: Path,
    output: Path,
    get_table: Callable[[int], NDArray[Any] | Path],
    **attributes: Any,
) -> None:
    """Stage `output` in its work `directory`, by mapping `source` through each block's lookup table."""
    block = tuple(axis_slice.stop for axis_slice in cores[0])
    labels = stores.create_labels(
        directory / "labels" / "0", image.spatial_axes, block, stores.select_zarr_format(output, image)
    )

    def create_relabeling_task(block_index: int) -> Any:
        return create_block_task(
            partial(tasks.relabel_block, get_table(block_index), labels, cores[block_index]),
            [source],
            cores[block_index],
        )

    dict(runner.run_tasks(f"writing {output.name}", range(len(cores)), create_relabeling_task))
    stores.write_label_metadata([labels, *pyramid.write_levels(runner, labels, output)], output.stem, **attributes)

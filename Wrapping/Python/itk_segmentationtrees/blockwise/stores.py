"""Write OME-Zarr label images atomically."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numcodecs
import zarr
import zarr.codecs

from .volumes import Axis, Volume, get_ome_attributes

_METADATA_FILES = ("zarr.json", ".zgroup", ".zarray")
_MAXIMUM_CHUNK_EXTENT = {2: 1024, 3: 128}


def _is_store(path: Path) -> bool:
    return any((path / name).exists() for name in _METADATA_FILES)


def require_writable(output: Path, protected_paths: Iterable[Path | None], *, overwrite: bool) -> None:
    """Raise if `output` would replace one of `protected_paths`, a non-Zarr path, or a store without `overwrite`."""
    if any(path.is_relative_to(output) for path in protected_paths if path):
        raise ValueError(f"{output} is or contains an input or another output")
    if output.exists() and not _is_store(output):
        raise FileExistsError(f"{output} exists and is not a Zarr store")
    if output.exists() and not overwrite:
        raise FileExistsError(f"{output} exists; set `overwrite` to replace it")
    if not (output.parent.is_dir() or is_in_labels_group(output)):
        raise FileNotFoundError(f"cannot write {output}: the parent directory does not exist")


def is_in_labels_group(output: Path) -> bool:
    """Return whether `output` is in the labels group of a Zarr image."""
    return output.parent.name == "labels" and _is_store(output.parent.parent)


def select_zarr_format(output: Path, image: Volume) -> int:
    """Return the Zarr format of the parent image of `output`, or else of the input `image`, or else 3."""
    node = zarr.open(output.parent.parent, mode="r") if is_in_labels_group(output) else image.array
    return int(node.metadata.zarr_format) if isinstance(node, zarr.Array | zarr.Group) else 3


def create_labels(path: Path, spatial_axes: tuple[Axis, ...], block: tuple[int, ...], zarr_format: int = 3) -> Volume:
    """Create a label array whose chunk shape divides `block`, so that no two workers write the same chunk."""
    extents = iter(block)
    chunks = [
        _compute_chunk_extent(next(extents), _MAXIMUM_CHUNK_EXTENT[len(block)]) if axis.is_partitioned else 1
        for axis in spatial_axes
    ]
    return create_level(path, spatial_axes, chunks, zarr_format)


def create_level(path: Path, spatial_axes: tuple[Axis, ...], chunks: Sequence[int], zarr_format: int) -> Volume:
    format_options = {
        2: {
            "compressors": numcodecs.Blosc("lz4", shuffle=numcodecs.Blosc.NOSHUFFLE),
            "chunk_key_encoding": {"name": "v2", "separator": "/"},
        },
        3: {
            "compressors": zarr.codecs.BloscCodec(cname="lz4", shuffle="noshuffle"),
            "dimension_names": [axis.name for axis in spatial_axes],
        },
    }
    shape = [axis.size for axis in spatial_axes]
    array = zarr.create_array(
        path,
        shape=shape,
        chunks=chunks,
        dtype="uint32",
        zarr_format=zarr_format,
        overwrite=True,
        **format_options[zarr_format],
    )
    return Volume(array, spatial_axes, path)


def reopen_labels(path: Path, spatial_axes: tuple[Axis, ...]) -> Volume:
    return Volume(zarr.open_array(path, mode="r+"), spatial_axes, path)


def _compute_chunk_extent(extent: int, maximum: int) -> int:
    return _compute_chunk_extent(extent // 2, maximum) if extent > maximum and extent % 2 == 0 else extent


def _nest_ome_attributes(attributes: dict[str, Any], zarr_format: int) -> dict[str, Any]:
    return {"ome": {"version": "0.5", **attributes}} if zarr_format == 3 else attributes


def _describe_level(level: Volume) -> dict[str, Any]:
    assert level.path
    transformations = [
        {"type": "scale", "scale": [float(axis.scale) for axis in level.axes]},
        {"type": "translation", "translation": [float(axis.translation) for axis in level.axes]},
    ]
    return {"path": level.path.name, "coordinateTransformations": transformations}


def write_label_metadata(pyramid: Sequence[Volume], name: str, **extra_attributes: Any) -> None:
    """Write the OME-Zarr label metadata to the parent directory of the arrays of `pyramid`, which is finest first."""
    labels = pyramid[0]
    assert labels.path
    zarr_format = labels.array.metadata.zarr_format
    version = {"version": "0.4"} if zarr_format == 2 else {}
    axes = [{"name": axis.name, "type": "space", **({"unit": axis.unit} if axis.unit else {})} for axis in labels.axes]
    levels = [_describe_level(level) for level in pyramid]
    image = {"multiscales": [{**version, "name": name, "axes": axes, "datasets": levels}], "image-label": version}
    group = zarr.open_group(labels.path.parent, mode="a", zarr_format=zarr_format)
    group.attrs.put(_nest_ome_attributes(image, zarr_format) | extra_attributes)


def commit_store(staged: Path, output: Path) -> None:
    """Rename `staged` to `output`. An existing store at `output` is first moved to the directory of `staged`."""
    replaced = staged.with_name(f"{staged.name}-replaced")
    shutil.rmtree(replaced, ignore_errors=True)
    if output.exists():
        output.rename(replaced)
    staged.rename(output)
    if is_in_labels_group(output):
        zarr_format = zarr.open(output, mode="r").metadata.zarr_format
        group = zarr.open_group(output.parent, mode="a", zarr_format=zarr_format)
        names = dict.fromkeys([*get_ome_attributes(group).get("labels", []), output.name])
        group.attrs.update(_nest_ome_attributes({"labels": list(names)}, zarr_format))

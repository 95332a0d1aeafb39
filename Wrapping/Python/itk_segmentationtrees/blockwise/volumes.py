"""Open arrays and stores as volumes with named axes and physical geometry."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import zarr
import zarr.errors
from numpy.typing import NDArray

Bounds = tuple[slice, ...]

_OME_VERSIONS = ("0.1", "0.2", "0.3", "0.4", "0.5")
_METERS_PER_UNIT = {
    **{"picometer": 1e-12, "angstrom": 1e-10, "nanometer": 1e-9, "micrometer": 1e-6, "millimeter": 1e-3},
    **{"centimeter": 1e-2, "decimeter": 0.1, "inch": 0.0254, "meter": 1, "kilometer": 1e3},
    **{"nm": 1e-9, "um": 1e-6, "\N{MICRO SIGN}m": 1e-6, "micron": 1e-6, "mm": 1e-3},
}


@dataclass(frozen=True)
class Axis:
    name: str
    size: int
    kind: str = "space"
    scale: float = 1
    translation: float = 0
    unit: str | None = None

    @property
    def is_partitioned(self) -> bool:
        """Whether the axis is divided into blocks. A volume with a single slice is treated as a 2D image."""
        return self.kind == "space" and self.size > 1


@dataclass(frozen=True)
class Volume:
    """An array of any library. Bounds, shape and spacing cover only the partitioned axes, in the array's order."""

    array: Any
    axes: tuple[Axis, ...]
    path: Path | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis.size for axis in self.axes if axis.is_partitioned)

    @property
    def spacing(self) -> tuple[float, ...]:
        """The spacing, converted to the unit of the last axis if every axis has a known unit."""
        axes = [axis for axis in self.axes if axis.is_partitioned]
        unit_lengths = [_METERS_PER_UNIT.get(axis.unit or "", 0) for axis in axes]
        if not all(unit_lengths):
            return tuple(axis.scale for axis in axes)
        return tuple(axis.scale * (length / unit_lengths[-1]) for axis, length in zip(axes, unit_lengths, strict=True))

    @property
    def spatial_axes(self) -> tuple[Axis, ...]:
        return tuple(axis for axis in self.axes if axis.kind == "space")

    def get_index(self, bounds: Bounds) -> tuple[slice | int, ...]:
        ranges = iter(bounds)
        return tuple(next(ranges) if axis.is_partitioned else slice(None) if axis.size > 1 else 0 for axis in self.axes)

    def __getitem__(self, bounds: Bounds) -> Any:
        """Return the values in `bounds`, with any channels last. The result is lazy for a Dask array."""
        kinds = [axis.kind for axis in self.axes if axis.size > 1]
        values = self.array[self.get_index(bounds)]
        return np.moveaxis(values, kinds.index("channel"), -1) if "channel" in kinds else values

    def __setitem__(self, bounds: Bounds, values: NDArray[Any]) -> None:
        self.array[self.get_index(bounds)] = values

    def replace_spacing(self, spacing: Sequence[float] | Mapping[str, float]) -> Self:
        """Return a copy with `spacing`, in one unit: a sequence in axis order, or a mapping from x, y and z."""
        if len(spacing) != len(self.spatial_axes):
            raise ValueError(
                f"`spacing` has {len(spacing)} values; expected {len(self.spatial_axes)}, one per spatial axis"
            )
        if isinstance(spacing, Mapping):
            names = [axis.name.lower() for axis in self.spatial_axes]
            spacing = [spacing[name] for name in (names if set(names) == set(spacing) else "zyx"[-len(names) :])]
        scales, unit = iter(spacing), self.spatial_axes[-1].unit
        axes = [
            dataclasses.replace(axis, scale=next(scales), unit=axis.unit and unit) if axis.kind == "space" else axis
            for axis in self.axes
        ]
        return dataclasses.replace(self, axes=tuple(axes))


def open_volume(source: Any, description: str, axis_names: str | None = None) -> Volume:
    """Open a volume.

    Args:
        source: An array, a Zarr group, or the path or URL of a Zarr array or an OME-Zarr image.
        description: The name of the input in error messages.
        axis_names: A letter of "tczyx" for each axis of an array that is not part of an OME-Zarr image.
    """
    node = open_node(source) if isinstance(source, str | os.PathLike) else source
    if isinstance(node, zarr.Group):
        # bioformats2raw stores the first image in a subgroup.
        group = node["0"] if "bioformats2raw.layout" in get_ome_attributes(node) else node
        if not (images := get_multiscales(group)):
            raise ValueError(f"{description} is a Zarr group without OME-Zarr metadata; specify one of its arrays")
        node = group[images[0]["datasets"][0]["path"]]
        axes = _parse_ome_axes(node.shape, images[0], images[0]["datasets"][0])
    else:
        axes = _read_pyramid_axes(node) or _create_array_axes(
            node, axis_names or _read_axis_names(node) or _guess_axis_names(node)
        )
    volume = Volume(node, axes, _get_local_path(node))
    non_spatial_kinds = [axis.kind for axis in axes if axis.size != 1 and axis.kind != "space"]
    if len(volume.shape) not in (2, 3) or non_spatial_kinds not in ([], ["channel"]) or 0 in node.shape:
        raise ValueError(f"{description} has the shape {node.shape}; expected one 2D or 3D image, with any channels")
    if node.dtype.kind not in "buif":
        raise ValueError(f"{description} has the dtype {node.dtype}; expected real numbers")
    return volume


def open_node(location: str | os.PathLike[str]) -> Any:
    """Open the Zarr array or group at `location`, a path or URL, for reading."""
    is_url = "://" in os.fspath(location)
    try:
        return zarr.open(location if is_url else Path(location).resolve(), mode="r")
    except (FileNotFoundError, NotADirectoryError, zarr.errors.NodeNotFoundError) as error:
        raise FileNotFoundError(f"no Zarr array or group found at {location}") from error


def _get_local_path(node: Any) -> Path | None:
    root = getattr(getattr(node, "store", None), "root", None)
    return Path(root, node.path).resolve() if root else None


def get_ome_attributes(group: Any) -> Any:
    """Return the OME attributes of `group`, which OME-Zarr 0.5 nests under the key "ome"."""
    return group.attrs.get("ome", group.attrs)


def get_multiscales(group: Any) -> list[dict[str, Any]]:
    """Return the multiscale images of `group`. An unknown version is rejected, as its axes may be defined otherwise."""
    attributes = get_ome_attributes(group)
    images = list(attributes.get("multiscales", []))
    for version in (attributes.get("version", image.get("version")) for image in images):
        if version is not None and str(version) not in _OME_VERSIONS:
            raise ValueError(f"the store is OME-Zarr {version}; the supported versions are 0.1 to {_OME_VERSIONS[-1]}")
    return images


def list_levels(path: Path) -> list[tuple[Axis, ...]]:
    """List the spatial axes of each level of the OME-Zarr image at `path`. Any other store has no levels."""
    group = open_node(path)
    return [
        tuple(axis for axis in _parse_ome_axes(group[level["path"]].shape, image, level) if axis.kind == "space")
        for image in get_multiscales(group)[:1]
        for level in image["datasets"]
    ]


def _read_axis_names(array: Any) -> str:
    """Read the axis names that Zarr 3, xarray or funlib store. Return "" unless all are recognised."""
    attributes = getattr(array, "attrs", {})
    stored = getattr(getattr(array, "metadata", None), "dimension_names", None) or getattr(array, "dims", None)
    stored = stored or attributes.get("_ARRAY_DIMENSIONS") or attributes.get("axis_names") or ()
    letters = {"time": "t", "channel": "c", "channels": "c", "c^": "c", **{letter: letter for letter in "tczyx"}}
    names = "".join(letters.get(str(name).lower(), "") for name in stored)
    return names if len(set(names)) == array.ndim else ""


def _guess_axis_names(array: Any) -> str:
    if array.ndim > 3 and 1 < array.shape[-1] <= 4:
        raise ValueError(f"the last axis of the shape {array.shape} may be x or channels; specify `axes`")
    is_color_image = array.ndim == 3 and array.shape[-1] in (3, 4)
    return "yxc" if is_color_image else "tczyx".rjust(array.ndim, "t")[-array.ndim :]


def _create_array_axes(array: Any, names: str) -> tuple[Axis, ...]:
    if len(names) != array.ndim or not set(names) <= set("tczyx"):
        raise ValueError(f"`axes` is {names!r}; expected a letter of tczyx for each axis of the shape {array.shape}")
    attributes = getattr(array, "attrs", {})
    spatial_names = [name for name in names if name in "zyx"]
    scales = dict(zip(spatial_names, attributes.get("voxel_size", attributes.get("resolution", [])), strict=False))
    offsets = dict(zip(spatial_names, attributes.get("offset", []), strict=False))
    return tuple(
        Axis(name, size, _get_axis_kind(name), scales.get(name, 1), offsets.get(name, 0))
        for name, size in zip(names, array.shape, strict=False)
    )


def _get_axis_kind(name: str) -> str:
    return {"t": "time", "c": "channel"}.get(name, "space")


def _read_pyramid_axes(array: Any) -> tuple[Axis, ...]:
    """Return the axes of `array` if it is a level of an OME-Zarr image, or else an empty tuple."""
    if (path := _get_local_path(array)) is None:
        return ()
    try:
        images = get_multiscales(open_node(path.parent))
    except FileNotFoundError:
        return ()
    levels = [(image, level) for image in images for level in image["datasets"] if level["path"] == path.name]
    return _parse_ome_axes(array.shape, *levels[0]) if levels else ()


def _parse_ome_axes(shape: tuple[int, ...], image: dict[str, Any], level: dict[str, Any]) -> tuple[Axis, ...]:
    scale, translation = np.ones(len(shape)), np.zeros(len(shape))
    for transform in level.get("coordinateTransformations", []) + (image.get("coordinateTransformations") or []):
        scale = scale * transform.get("scale", 1)
        translation = translation * transform.get("scale", 1) + transform.get("translation", 0)
    # Before version 0.4, axes were only names, or were absent.
    axes = [{"name": axis} if isinstance(axis, str) else axis for axis in image.get("axes", "tczyx")]
    return tuple(
        Axis(
            axis["name"],
            size,
            axis.get("type", _get_axis_kind(axis["name"])),
            float(spacing),
            float(origin),
            axis.get("unit"),
        )
        for axis, size, spacing, origin in zip(axes, shape, scale, translation, strict=True)
    )

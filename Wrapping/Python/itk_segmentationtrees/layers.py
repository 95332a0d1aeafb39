"""Convert between ITK images and napari layers, whose axis order is the reverse."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

LayerData = tuple[NDArray[Any], dict[str, Any], str]

# napari slices only along the world axes, so a layer applies the spacing and stores the rest under these metadata keys.
GEOMETRY_KEY = "itk_geometry"
SOURCE_KEY = "itk_source"
CLASS_NAMES_KEY = "class_names"


def get_reader(path: str | list[str]) -> Callable[[str], list[LayerData]] | None:
    """Return the reader for `path`, or None if it is a list of paths or a Zarr store."""
    return read_layers if isinstance(path, str) and not path.rstrip("/").endswith(".zarr") else None


def read_layers(path: str) -> list[LayerData]:
    """Read the file at `path`. A segmentation is aligned to the most recent open image with a matching grid."""
    import itk

    from . import io

    image, transform = _read_labels(path) if _is_label_file(path) else (io.read_image(path), None)
    geometry = (tuple(image.GetOrigin()), itk.array_from_matrix(image.GetDirection()))
    settings = {
        "name": Path(path).name.partition(".")[0],
        "scale": tuple(image.GetSpacing())[::-1],
        "translate": _compute_translation(*geometry),
        "metadata": {GEOMETRY_KEY: geometry, SOURCE_KEY: Path(path).absolute()},
    }
    values = itk.array_from_image(image)
    if transform is not None:
        settings["metadata"] = {GEOMETRY_KEY: geometry, CLASS_NAMES_KEY: io.get_class_names(image)}
        return [(values, settings | transform, "labels")]
    if image.GetNumberOfComponentsPerPixel() == 1:
        return [(values, settings, "image")]
    is_rgb = "RGB" in type(image).__name__
    return [(values, settings | ({"rgb": True} if is_rgb else {"channel_axis": -1}), "image")]


def _is_label_file(path: str) -> bool:
    from . import io

    try:
        return path.endswith(".seg.nrrd") or bool(io.inspect(path)["classes"])
    except RuntimeError as error:
        # An RTSTRUCT without its series in the same directory needs an open image to define its grid.
        if "RTSTRUCT" not in str(error):
            raise
        return True


def _list_open_layers() -> list[Any]:
    import napari

    viewer = napari.current_viewer()
    return list(reversed(viewer.layers)) if viewer is not None else []


def _read_labels(path: str) -> tuple[Any, dict[str, Any]]:
    """Read labels, and return them with the transform of the image layer that they are aligned to, if any."""
    import napari

    from . import io

    for layer in _list_open_layers():
        if isinstance(layer, napari.layers.Image) and layer.ndim in (2, 3):
            with contextlib.suppress(RuntimeError):
                return io.read_labels(
                    path, like=convert_layer_to_image(layer), resolve_overlaps=True
                ), get_layer_transform(layer)
    return io.read_labels(path, resolve_overlaps=True), {}


def _compute_translation(origin: tuple[float, ...], direction: NDArray[Any]) -> tuple[float, ...]:
    """Compute the translation relative to an open segmentation with the same direction, or 0 if there is none."""
    for layer in _list_open_layers():
        if CLASS_NAMES_KEY in layer.metadata:
            other_origin, other_direction = layer.metadata[GEOMETRY_KEY]
            if other_direction.shape == direction.shape and np.allclose(other_direction, direction, atol=1e-4):
                return tuple(layer.translate + np.linalg.solve(direction, np.subtract(origin, other_origin))[::-1])
    return (0,) * len(origin)


def convert_layer_to_image(layer: Any) -> Any:
    """Convert `layer` to an ITK image with the geometry of its source file, or else of its transform."""
    import itk

    from .arrays import UNLOCATED_KEY, convert_to_image
    from .io import SOURCE_ATTRIBUTE

    if layer.ndim not in (2, 3):
        raise ValueError(f"{layer.name} has {layer.ndim} axes; split it into 2D or 3D layers")
    image = convert_to_image(
        np.asarray(layer.data[0] if layer.multiscale else layer.data), is_label_image=False, dimension=layer.ndim
    )
    image.GetMetaDataDictionary().Erase(UNLOCATED_KEY)
    # data_to_world composes the scale, rotation, shear, translation and affine.
    world_origin = np.asarray(layer.data_to_world(np.zeros(layer.ndim)), dtype=float)
    axis_vectors = np.transpose(
        [np.subtract(layer.data_to_world(unit_vector), world_origin) for unit_vector in np.eye(layer.ndim)]
    )[::-1, ::-1]
    spacing = np.linalg.norm(axis_vectors, axis=0)
    origin, direction = layer.metadata.get(GEOMETRY_KEY, (world_origin[::-1], axis_vectors / spacing))
    image.SetSpacing(spacing.tolist())
    image.SetOrigin([float(coordinate) for coordinate in origin])
    image.SetDirection(itk.matrix_from_array(np.ascontiguousarray(direction, dtype=float)))
    setattr(image, SOURCE_ATTRIBUTE, layer.metadata.get(SOURCE_KEY))
    return image


def get_layer_transform(layer: Any) -> dict[str, Any]:
    """Return the keyword arguments that give a new layer the transform of `layer`."""
    return {name: getattr(layer, name) for name in ("scale", "translate", "rotate", "shear", "affine")}

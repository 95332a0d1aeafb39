"""Convert NumPy arrays to ITK images, without a copy if ITK wraps their pixel type."""

from typing import Any

import itk
import numpy as np
from numpy.typing import NDArray

# Meta data keys, which segtreeImageAdapters.h reads.
UNLOCATED_KEY = "SegmentationTrees_Unlocated"
COLOR_KEY = "SegmentationTrees_Color"
SIGNED_KEY = "SegmentationTrees_Signed"

_VECTOR_TYPES = (np.uint8, np.int16, np.uint16, np.float32, np.float64)
_SCALAR_TYPES = (*_VECTOR_TYPES, np.int32, np.uint32)


def is_array(value: object) -> bool:
    """Return whether `value` converts to a NumPy array and is not an ITK object."""
    return hasattr(value, "__array__") and not isinstance(value, itk.LightObject)


def convert_to_image(value: Any, *, is_label_image: bool, dimension: int | None = None) -> Any:
    """Convert an array to an image without physical geometry, which matches any image of the same size.

    Args:
        value: An array. Any other object is returned unchanged.
        is_label_image: Whether the values are labels, whose 64-bit ids must stay distinct.
        dimension: The number of spatial axes; a further axis holds the components. If None, intensities of the shape
            (rows, columns, 3 or 4) are a 2D image.
    """
    if not is_array(value):
        return value
    array = np.asarray(value)
    has_color_shape = array.ndim == 3 and array.shape[-1] in (3, 4)
    dimension = dimension or (2 if has_color_shape and not is_label_image else min(array.ndim, 3))
    if dimension < 2 or array.ndim - dimension not in (0, 1) or array.size == 0:
        expected = "2D or 3D" if dimension < 2 else f"{dimension}D"
        raise ValueError(f"the array has the shape {array.shape}; expected a non-empty {expected} image")
    is_vector = array.ndim > dimension
    values = _cast_to_wrapped_type(array, is_label_image=is_label_image, is_vector=is_vector)
    # An array does not declare a fourth channel as alpha, so it is dropped only if it is constant.
    has_four_channels = is_vector and not is_label_image and array.shape[-1] == 4 and np.ptp(values[..., 3]) != 0
    if has_four_channels and values.dtype == np.uint8:
        # ITK would select RGBAPixel.
        image = itk.image_view_from_array(values, ttype=itk.VectorImage[itk.UC, dimension])
    else:
        image = itk.image_view_from_array(values, is_vector=is_vector)
    image[UNLOCATED_KEY] = ""
    if is_vector and has_color_shape and not has_four_channels:
        image[COLOR_KEY] = ""
    if array.dtype.kind == "i" and array.itemsize == 8:
        image[SIGNED_KEY] = ""
    return image


def _cast_to_wrapped_type(array: NDArray[Any], *, is_label_image: bool, is_vector: bool) -> NDArray[Any]:
    """Return the values in C order, in the smallest lossless pixel type that ITK's Python package wraps."""
    if array.dtype.kind not in "buif":
        raise TypeError(f"the array has the dtype {array.dtype}; expected real numbers")
    if is_label_image and not is_vector and array.dtype.kind in "iu" and array.itemsize == 8:
        # NumPy considers a cast to float64 safe, but distinct ids above 2**53 would collide.
        return np.require(array, array.dtype.newbyteorder("="), ["C", "A", "W"]).view(np.uint64)
    candidates = sorted(_VECTOR_TYPES if is_vector else _SCALAR_TYPES, key=lambda dtype: np.dtype(dtype).itemsize)
    dtype = next((candidate for candidate in candidates if np.can_cast(array.dtype, candidate)), np.float64)
    return np.require(array, dtype, ["C", "A", "W"])

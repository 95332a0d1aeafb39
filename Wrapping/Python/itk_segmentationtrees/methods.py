"""Adapt the methods of the wrapped classes to Python.

Every public method accepts path-like objects for strings, and raises errors without the C++ source location. Further
conversions follow from the method's name, by `_NAMING_CONVENTIONS`, so a new C++ setter needs no change here.
"""

import functools
import json
import os
import re
import threading
from collections.abc import Callable
from typing import Any

import itk
import numpy as np
from numpy.typing import NDArray

from .arrays import convert_to_image, is_array
from .errors import record_errors, translate_errors

Method = Callable[..., Any]
Adapter = Callable[[Method], Method]

_adaptation_lock = threading.Lock()


def load_model(model: Any) -> Any:
    """Read the SegmentationModel whose name or path is `model`. Any other object is returned unchanged."""
    if not isinstance(model, str | os.PathLike):
        return model
    loaded = itk.SegmentationModel.New()
    loaded.Read(model)
    return loaded


def _retain_input(owner: Any, key: object, value: object) -> None:
    """Keep a reference to an input's Python object, which owns the array that the C++ image may be a view of."""
    vars(owner).setdefault("_inputs", {})[key] = value


def _get_dimension(owner: Any, arguments: tuple[Any, ...]) -> int | None:
    """Return the dimension of a filter, or of the case whose index is the first argument, or None if unknown."""
    if hasattr(owner, "AddCase"):
        return dict[object, int](vars(owner).get("_case_dimensions", {})).get(arguments[0])
    try:
        parameter = itk.template(owner)[1][0]
    except KeyError:
        return None
    return parameter if isinstance(parameter, int) else int(parameter.GetImageDimension())


def _accept_image(method: Method, *, is_label_image: bool = False) -> Method:
    """Accept an array as the last argument."""

    def call(self: Any, *arguments: Any) -> Any:
        if not arguments:
            return method(self)
        *indices, image = arguments
        if is_array(image):
            image = convert_to_image(image, is_label_image=is_label_image, dimension=_get_dimension(self, arguments))
        result = method(self, *indices, image)
        _retain_input(self, (method, *indices) if method.__name__.startswith("Set") else object(), image)
        return result

    return call


def _accept_label_image(method: Method) -> Method:
    return _accept_image(method, is_label_image=True)


def _accept_primary_input(method: Method) -> Method:
    """Accept an array, which holds labels if the filter compares it with a truth."""
    set_labels, set_intensities = _accept_label_image(method), _accept_image(method)
    return lambda self, *inputs: (set_labels if hasattr(self, "SetTruthImage") else set_intensities)(self, *inputs)


def _accept_channels_first(method: Method) -> Method:
    """Accept an array with its channels first, as networks write them, unless its last axis is the shorter."""
    set_image = _accept_image(method)

    def call(self: Any, *arguments: Any) -> Any:
        if arguments and is_array(arguments[-1]) and np.ndim(arguments[-1]) > (_get_dimension(self, arguments) or 3):
            maps = np.asarray(arguments[-1])
            arguments = (*arguments[:-1], maps if maps.shape[-1] < maps.shape[0] else np.moveaxis(maps, 0, -1))
        return set_image(self, *arguments)

    return call


def _accept_case(method: Method) -> Method:
    """Accept arrays as a case's input and truth. The truth determines the dimension of all the case's arrays."""

    def call(self: Any, source: Any, truth: Any) -> Any:
        truth = convert_to_image(truth, is_label_image=True)
        dimension = truth.GetImageDimension() if hasattr(truth, "GetImageDimension") else None
        source = convert_to_image(source, is_label_image=hasattr(self, "GetMeasure"), dimension=dimension)
        case_index = method(self, source, truth)
        _retain_input(self, object(), (source, truth))
        vars(self).setdefault("_case_dimensions", {})[case_index] = dimension
        return case_index

    return call


def _accept_superpixels(method: Method) -> Method:
    """Accept a label array as the first argument."""

    def call(self: Any, superpixels: Any, *arrays: Any) -> None:
        if is_array(superpixels) and arrays:
            superpixels = convert_to_image(superpixels, is_label_image=True, dimension=self.GetImageDimension())
        method(self, superpixels, *arrays)

    return call


def _accept_model(method: Method) -> Method:
    """Accept the name of an embedded model, or a path."""
    return lambda self, model: method(self, load_model(model))


def _accept_callback(method: Method) -> Method:
    """Accept a Python callable, whose exceptions propagate from `Update`."""

    def call(self: Any, callback: Any) -> None:
        if not callable(callback):
            raise TypeError(f"{method.__name__} expected a callable, got {type(callback).__name__}")
        method(self, record_errors(callback))

    return call


def _accept_scorer(method: Method) -> Method:
    """Accept an EdgeScorer, or a callable `scorer(features, stage)` with `features` shaped (edges, features)."""

    def call(self: Any, scorer: Any) -> None:
        if scorer is None or isinstance(scorer, itk.LightObject):
            return method(self, scorer)  # type: ignore[no-any-return]
        if not callable(scorer):
            raise TypeError(f"scorer has the type {type(scorer).__name__}; expected a callable scorer(features, stage)")

        def score_edges(features: NDArray[np.float32], feature_count: int, stage: int) -> NDArray[np.float32]:
            return np.asarray(scorer(features.reshape(-1, feature_count), stage), np.float32)

        edge_scorer = itk.EdgeScorer.New()
        edge_scorer.SetCallable(score_edges)
        return method(self, edge_scorer)  # type: ignore[no-any-return]

    return call


def _reset_on_error(method: Method) -> Method:
    """Reset the pipeline after an upstream error. ITK would leave this filter updating, and skip its next update."""

    def call(self: Any) -> None:
        try:
            method(self)
        except BaseException:
            self.ResetPipeline()
            raise

    return call


def _check_output_index(method: Method) -> Method:
    """Check the bounds of the index, which ITK does not."""

    def call(self: Any, *index: int) -> Any:
        if index and index[0] >= self.GetNumberOfIndexedOutputs():
            raise IndexError(f"{self.GetNameOfClass()} has no output {index[0]}")
        return method(self, *index)

    return call


def _reshape_result(get_column_count: Callable[[Any], int]) -> Adapter:
    """Return an adapter that reshapes a flat array to rows. Other results, such as an enumerator, pass unchanged."""

    def adapt(method: Method) -> Method:
        def call(self: Any) -> Any:
            result = method(self)
            return result.reshape(-1, get_column_count(self)) if isinstance(result, np.ndarray) else result

        return call

    return adapt


# The first pattern that matches a method's whole name selects its adapter.
_NAMING_CONVENTIONS: dict[str, Adapter] = {
    r"(Set|Add)\w*(Label|Mask|Sample|Seed|Superpixel|Truth)Image|AddTruth": _accept_label_image,
    r"(Set|Add)\w*(Affinity|Probability)Image": _accept_channels_first,
    r"(Set|Add)\w*Image": _accept_image,
    r"SetInput": _accept_primary_input,
    r"Add\w*Case": _accept_case,
    r"Set\w*Model": _accept_model,
    r"Set\w*Callable": _accept_callback,
    r"Set\w*Scorer": _accept_scorer,
    r"Update(LargestPossibleRegion)?": _reset_on_error,
    r"GetOutput": _check_output_index,
    # C++ passes these tables as flat vectors, which do not carry their shape.
    r"Set(Linkage|Parents)": _accept_superpixels,
    r"Get(Edges|Merges)": _reshape_result(lambda _: 2),
    r"GetLinkage": _reshape_result(lambda _: 4),
    r"ComputeEdgeFeatures": _reshape_result(lambda graph: len(graph.GetEdgeFeatureNames())),
}


@functools.cache
def _find_adapter(method_name: str) -> Adapter | None:
    matches = (adapter for pattern, adapter in _NAMING_CONVENTIONS.items() if re.fullmatch(pattern, method_name))
    return next(matches, None)


def _adapt_method(name: str, method: Method) -> Method:
    adapter = _find_adapter(name)
    converting_method = adapter(method) if adapter else method

    def call(self: Any, *arguments: Any, **keywords: Any) -> Any:
        arguments = tuple(os.fspath(value) if isinstance(value, os.PathLike) else value for value in arguments)
        return converting_method(self, *arguments, **keywords)

    return functools.wraps(method)(translate_errors(call))


def _get_dict(self: Any) -> dict[str, Any]:
    """Return the JSON output of the corresponding command as a dict. An undefined measure is None."""
    return dict(json.loads(self.GetJson()))


def _adapt_class(cls: Any) -> None:
    members: dict[str, Any] = {}
    for base in reversed(cls.__mro__):
        members |= vars(base)
    for name, member in members.items():
        if name[0].isupper() and callable(member) and not isinstance(member, staticmethod | type):
            method = getattr(cls, name)
            # A base class may already have been adapted.
            setattr(cls, name, _adapt_method(name, getattr(method, "__wrapped__", method)))
    if "GetJson" in members:
        cls.GetDict = _get_dict


def adapt_on_first_use(cls: Any) -> None:
    """Adapt the methods of `cls` at the first attribute access on an instance.

    There are hundreds of template instantiations and a program uses few, so adapting all would slow the import.
    """

    def get_attribute(self: Any, name: str) -> Any:
        with _adaptation_lock:
            if "__getattribute__" in vars(cls):
                _adapt_class(cls)
                del cls.__getattribute__
        return getattr(self, name)

    cls.__getattribute__ = get_attribute

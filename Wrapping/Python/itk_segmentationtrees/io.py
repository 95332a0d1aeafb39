"""Read and write files as the segtree command does, and train, benchmark and evaluate on directories.

The `**options` of each function include the read options, which resolve ambiguous files:

- `axes`: a letter for each stored axis, such as "zyxc".
- `spacing`: replaces the file's spacing; x first.
- `resample`: resample a secondary input that is on another grid.
- `ignore_geometry`: pair the pixels of inputs of equal size by index.
- `segments`: the names of the segments to read.
- `resolve_overlaps`: assign a pixel of overlapping segments to the smaller one.
- `truth_files`: whether the truth files of a case are "annotators" or "classes".
"""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import itk

from .arrays import convert_to_image
from .methods import load_model

PathLike = str | os.PathLike[str]

# The Python attribute that holds an image's source path. As meta data, the path would leak into files that ITK writes.
SOURCE_ATTRIBUTE = "segtree_source"

_SCALAR_TYPES = {"uint8": "UC", "int8": "SS", "uint16": "US", "int16": "SS", "float32": "F", "float64": "D"}
_WIDE_INTEGER_TYPES = {"uint32": "UI", "int32": "SI"}


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _list_paths(paths: PathLike | Sequence[PathLike]) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _create_process_object(
    cls: Any, *, spacing: Sequence[float] | None = None, segments: Sequence[str] = (), **settings: Any
) -> Any:
    """Create a FileProcessObject. Each other keyword names a Set method, and None leaves its default."""
    instance = cls.New()
    if spacing is not None:
        instance.SetSpacing(*map(float, spacing))
    for name in [segments] if isinstance(segments, str) else segments:
        instance.AddSegment(name)
    for name, value in settings.items():
        setter = getattr(instance, "Set" + name.title().replace("_", ""), None)
        if setter is None:
            raise TypeError(f"unknown option {name!r}")
        if value is not None:
            setter(value)
    return instance


def _get_reference_settings(like: Any) -> dict[str, Any]:
    if like is None or _is_path(like):
        return {"reference_file_name": like}
    source = getattr(like, SOURCE_ATTRIBUTE, None)
    # A dataset of an HDF5 file and a series of a directory are addressed as paths inside it.
    source_exists = source is not None and (
        source.exists() or source.parent.is_file() or source.name.startswith("series-")
    )
    return {
        "reference_image": convert_to_image(like, is_label_image=False),
        "reference_file_name": source if source_exists else None,
    }


def _select_image_type(reader: Any, *, is_label_image: bool) -> Any:
    """Select the closest image type that ITK's Python package wraps."""
    dimension, name = reader.GetImageDimension(), reader.GetComponentTypeName()
    components = reader.GetNumberOfComponents()
    if reader.IsColor() and name == "uint8" and components > 2:
        return itk.Image[(itk.RGBPixel if components == 3 else itk.RGBAPixel)[itk.UC], dimension]
    if components > 1:
        return itk.VectorImage[getattr(itk, _SCALAR_TYPES.get(name, "D")), dimension]
    label_types = {"int64": "UL", "uint64": "UL", "float32": "SI", "float64": "SI"} if is_label_image else {}
    return itk.Image[getattr(itk, (_SCALAR_TYPES | _WIDE_INTEGER_TYPES | label_types).get(name, "D")), dimension]


def read_image(path: PathLike, *, like: Any = None, role: str = "image", **options: Any) -> Any:
    """Read any supported file or directory as an ITK image of its stored dimension and pixel type.

    Args:
        path: The file or directory.
        like: A reference image or its path. The result is on its grid.
        role: "image", "labels", "mask", "channel", "boundaries", "affinities", "probabilities" or "superpixels".
        **options: The read options.
    """
    reference = _get_reference_settings(like)
    reader = _create_process_object(itk.SegmentationImageReader, file_name=path, role=role, **reference, **options)
    reader.Update()
    image = _select_image_type(reader, is_label_image=role in ("labels", "superpixels")).New()
    reader.CopyTo(image)
    setattr(image, SOURCE_ATTRIBUTE, Path(path).absolute())
    return image


def read_labels(path: PathLike, *, like: Any = None, **options: Any) -> Any:
    """Read a ground truth, seeds or a segmentation as an ITK image of integers.

    Args:
        path: The file or directory.
        like: A reference image or its path. The result is on its grid, and classes of the same name get its labels.
        **options: The read options.
    """
    return read_image(path, like=like, role="labels", **options)


def get_class_names(image: Any) -> dict[int, str]:
    """Return the name of each named label.

    Args:
        image: A label image from `read_labels` or from a filter, with the names in its meta data.
    """
    names = json.loads(itk.SegmentationImageReader.FormatClassNames(image))
    return dict(sorted((int(label), name) for label, name in names.items()))


def write_labels(
    labels: Any, path: PathLike, *, like: Any = None, class_names: Mapping[int, str] | None = None, **options: Any
) -> None:
    """Write a label image atomically.

    Args:
        labels: An image or array.
        path: The output file, whose extension selects the format.
        like: The segmented image or its path. The output gets its geometry and, in the same format, its transforms,
            codes and units. DICOM SEG (".dcm") requires a DICOM image here.
        class_names: The name of each label, replacing those in the meta data of `labels`.
        **options: The read options, for `like`.
    """
    image, reference = convert_to_image(itk.output(labels), is_label_image=True), _get_reference_settings(like)
    writer = _create_process_object(
        itk.SegmentationImageWriter, file_name=path, label_image=image, **reference, **options
    )
    for label, name in (class_names or {}).items():
        writer.SetClassName(int(label), name)
    writer.Update()


def write_preview(image: Any, labels: Any, path: PathLike) -> None:
    """Draw labels over their image. A volume is shown as its three central slices.

    Args:
        image: The segmented image or array.
        labels: The label image or array.
        path: The output PNG file.
    """
    labels = convert_to_image(itk.output(labels), is_label_image=True)
    image = convert_to_image(itk.output(image), is_label_image=False, dimension=labels.GetImageDimension())
    _create_process_object(itk.SegmentationPreviewWriter, file_name=path, image=image, label_image=labels).Update()


def inspect(path: PathLike, **options: Any) -> dict[str, Any]:
    """Return the description that `segtree inspect --json` prints.

    Args:
        path: An image, a tree file, a model file or the name of an embedded model.
        **options: The read options.
    """
    inspector = _create_process_object(itk.SegmentationFileInspector, file_name=path, **options)
    inspector.Update()
    return dict(inspector.GetDict())


def train(
    directories: PathLike | Sequence[PathLike],
    *,
    classes: bool = False,
    truth_type: str | None = None,
    steps: int | None = None,
    fine_tune: Any = None,
    checkpoint: PathLike | None = None,
    resume: bool = False,
    validation: PathLike | Sequence[PathLike] = (),
    window: tuple[float, float] | None = None,
    **options: Any,
) -> Any:
    """Train and return a SegmentationModel, as `segtree train` does.

    Args:
        directories: One or several training splits.
        classes: Whether the labels are classes to learn, rather than region ids.
        truth_type: "partition", "objects" or "classes". By default the layout or the truths determine it.
        steps: The number of optimiser steps of the U-Net. By default it depends on the data.
        fine_tune: A SegmentationModel or its path, whose weights training starts from. Excludes `initial_model`.
        checkpoint: A file to which the state of training is saved periodically. It is kept afterwards.
        resume: Whether to continue from `checkpoint`, if that file exists.
        validation: One or several splits that select the best level and the number of swaps.
        window: The intensity range (low, high).
        **options: `initial_model`, `ignore_label`, `any_channels`, `affinity_convention` and the read options.
    """
    if fine_tune is not None:
        if options.get("initial_model") is not None:
            raise ValueError("fine_tune excludes initial_model")
        options |= {"initial_model": fine_tune, "fine_tune": True}
    trainer = _create_process_object(
        itk.SegmentationDataSetTrainer,
        learn_classes=classes,
        truth_type=truth_type,
        number_of_steps=steps,
        checkpoint_file_name=checkpoint,
        resume=resume,
        **options,
    )
    for directory in _list_paths(directories):
        trainer.AddDirectory(directory)
    for directory in _list_paths(validation):
        trainer.AddValidationDirectory(directory)
    if window is not None:
        trainer.SetWindow(*map(float, window))
    trainer.Update()
    return trainer.GetOutput()


def benchmark(
    directory: PathLike,
    *,
    model: Any = None,
    results: PathLike | None = None,
    classes: bool = False,
    objects: bool = False,
    folds: int | None = None,
    steps: int | None = None,
    cuts: Sequence[int] = (),
    report: PathLike | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Evaluate a model or stored results on a split, and return what `segtree benchmark --json` prints.

    Args:
        directory: The split.
        model: A SegmentationModel, the name of an embedded model, or a path.
        results: A directory of stored results to evaluate instead of a model.
        classes: Whether to evaluate classes rather than regions.
        objects: Whether to evaluate objects on a background rather than regions.
        folds: The number of folds of a cross-validation. `model` is then the initial model of each fold's training.
        steps: With `folds`, the number of optimiser steps of each U-Net.
        cuts: Region counts at which to report the measures.
        report: An output directory for index.html and cases.csv.
        **options: `ignore_label`, `tolerance`, `measure_boundaries`, `number_of_samples`, `minimum_object_size`,
            `affinity_convention` and the read options.
    """
    loaded = load_model(model)
    if _is_path(model):
        loaded.SetObjectName(model)
    directories: dict[str, Any] = {"directory": directory, "results_directory": results, "report_directory": report}
    evaluator = _create_process_object(
        itk.SegmentationDataSetBenchmark,
        model=loaded,
        measure_classes=classes,
        measure_objects=objects,
        number_of_folds=folds,
        number_of_steps=steps,
        **directories,
        **options,
    )
    for region_count in cuts:
        evaluator.AddCut(region_count)
    evaluator.Update()
    return dict(evaluator.GetOutput().GetDict())


def evaluate(
    labels: PathLike | Sequence[PathLike],
    truths: PathLike | Sequence[PathLike],
    *,
    mask: PathLike | None = None,
    classes: bool = False,
    objects: bool = False,
    **options: Any,
) -> dict[str, Any]:
    """Evaluate label files against the ground truth, and return what `segtree evaluate --json` prints.

    Args:
        labels: One or several label files, or a directory with one for each case.
        truths: One or several truth files, or a directory of them.
        mask: A mask file; pixels with the value 0 are excluded.
        classes: Whether to evaluate classes rather than regions.
        objects: Whether to evaluate objects on a background rather than regions.
        **options: `ignore_label`, `tolerance`, `measure_boundaries`, `measure_samples` and the read options.
    """
    evaluator = _create_process_object(
        itk.SegmentationFileEvaluator, mask_file_name=mask, measure_classes=classes, measure_objects=objects, **options
    )
    for path in _list_paths(labels):
        evaluator.AddLabelFileName(path)
    for path in _list_paths(truths):
        evaluator.AddTruthFileName(path)
    evaluator.Update()
    return dict(evaluator.GetOutput().GetDict())

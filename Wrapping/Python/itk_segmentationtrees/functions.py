"""The snake_case functions that replace the generated ones."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import itk
from itk.support import helpers

from . import io
from .arrays import convert_to_image, is_array

Function = Callable[..., Any]

segmentation_image_reader = io.read_image
segmentation_image_writer = io.write_labels
segmentation_preview_writer = io.write_preview
segmentation_file_inspector = io.inspect
segmentation_data_set_trainer = io.train
segmentation_data_set_benchmark = io.benchmark
segmentation_file_evaluator = io.evaluate


def _list_images(images: Any) -> Sequence[Any]:
    """Return a list of images, from one or several images or source filters."""
    return [itk.output(image) for image in (images if isinstance(images, list | tuple) else [images])]


def _drop_none(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _compute_output(instance: Any) -> Any:
    instance.UpdateLargestPossibleRegion()
    output = instance.GetOutput()
    return output.GetDict() if hasattr(output, "GetDict") else output


def _select_instantiation(template: Any, source: Any) -> Any:
    """Select by the input type alone. ITK would prefer an output of the input's pixel type, which labels overflow."""
    for key in template.keys():  # noqa: SIM118
        if key[0] is type(source):
            return template[key]
    names = dict.fromkeys(key[0].__name__ for key in template.keys())  # noqa: SIM118
    raise TypeError(f"{template.__name__} does not accept {type(source).__name__}; expected one of {', '.join(names)}")


def create_filter_function(generated: Function) -> Function:
    """Create the replacement for `generated`, ITK's function for a filter with one primary input."""

    def run_filter(source: Any, /, *truths: Any, feature_images: Any = (), **settings: Any) -> Any:
        template = getattr(itk, helpers.snake_to_camel_case(generated.__name__))
        is_evaluator = hasattr(template.values()[0], "SetTruthImage")
        image = convert_to_image(itk.output(source), is_label_image=is_evaluator)
        cls = template if "ttype" in settings else _select_instantiation(template, image)
        instance = cls.New(**_drop_none(settings))
        instance.SetInput(image)
        if truths and not is_evaluator:
            raise TypeError(f"{generated.__name__} takes one positional argument")
        for truth in (truth for group in truths for truth in _list_images(group)):
            instance.AddTruthImage(truth)
        for feature_image in _list_images(feature_images):
            instance.AddFeatureImage(feature_image)
        result = _compute_output(instance)
        returns_array = is_array(source) and isinstance(result, (itk.Image, itk.VectorImage))
        return itk.array_view_from_image(result, update=False) if returns_array else result

    @functools.wraps(generated)
    def dispatch(*arguments: Any, **settings: Any) -> Any:
        if "input" in settings:
            arguments = (settings.pop("input"), *arguments)
        # ITK converts the geometry of an xarray and the axis order of a tensor.
        is_converted_by_itk = arguments and type(arguments[0]).__module__.partition(".")[0] in ("xarray", "torch")
        function = helpers.accept_array_like_xarray_torch(run_filter) if is_converted_by_itk else run_filter
        return function(*arguments, **settings)

    return dispatch


def _add_cases(
    instance: Any, inputs: Sequence[Any], truths: Sequence[Any], **optional_inputs: tuple[str, Sequence[Any] | None]
) -> None:
    """Add each input with its truths. `optional_inputs` maps a parameter's name to its setter's name and its list."""
    lists = {"truths": truths, **{name: values for name, (_, values) in optional_inputs.items()}}
    for name, values in _drop_none(lists).items():
        if len(values) != len(inputs):
            raise ValueError(f"{name} has {len(values)} entries; expected {len(inputs)}, one for each case")
    for case_index, source in enumerate(inputs):
        first_truth, *other_truths = _list_images(truths[case_index])
        instance.AddCase(itk.output(source), first_truth)
        for truth in other_truths:
            instance.AddTruth(case_index, truth)
        for setter_name, values in optional_inputs.values():
            for image in () if values is None else _list_images(values[case_index]):
                getattr(instance, setter_name)(case_index, image)


def segmentation_model_trainer(
    images: Sequence[Any],
    truths: Sequence[Any],
    *,
    mask_images: Sequence[Any] | None = None,
    boundary_images: Sequence[Any] | None = None,
    affinity_images: Sequence[Any] | None = None,
    probability_images: Sequence[Any] | None = None,
    superpixel_images: Sequence[Any] | None = None,
    feature_images: Sequence[Any] | None = None,
    hierarchies: Sequence[Any] | None = None,
    validation_cases: Sequence[int] = (),
    context_cases: Sequence[tuple[Any, Any]] = (),
    class_names: Mapping[int, str] | None = None,
    **settings: Any,
) -> Any:
    """Train a SegmentationModel on images and their ground truth.

    Args:
        images: One image or array for each case. The lists from `truths` to `hierarchies` have the same length.
        truths: Label images. An entry may be a list with one image for each annotator.
        mask_images: Masks; pixels with the value 0 are excluded.
        boundary_images: Precomputed boundary maps.
        affinity_images: Precomputed affinities.
        probability_images: Precomputed class probabilities.
        superpixel_images: Precomputed superpixels.
        feature_images: Additional channels. An entry may be a list.
        hierarchies: Precomputed trees. The model then learns only the marginals of such trees.
        validation_cases: Indices of the cases that are held out to select the best level and the number of swaps.
        context_cases: Pairs of a 2D image and its class labels, from which the recipe `iscra` learns geometric context.
        class_names: The name of each label, with `learn_classes`.
        **settings: `truth_type`, `learn_classes`, `ignore_label`, `initial_model`, `fine_tune`, `number_of_steps`,
            `checkpoint_file_name`, `resume`, `any_channels` and `window`.

    Returns:
        The trained SegmentationModel.
    """
    trainer = itk.SegmentationModelTrainer.New(**_drop_none(settings))
    _add_cases(
        trainer,
        images,
        truths,
        mask_images=("SetMaskImage", mask_images),
        boundary_images=("SetBoundaryImage", boundary_images),
        affinity_images=("SetAffinityImage", affinity_images),
        probability_images=("SetProbabilityImage", probability_images),
        superpixel_images=("SetSuperpixelImage", superpixel_images),
        feature_images=("AddFeatureImage", feature_images),
        hierarchies=("SetHierarchy", hierarchies),
    )
    for label, name in (class_names or {}).items():
        trainer.SetClassName(label, name)
    for case_index in validation_cases:
        trainer.UseForValidation(case_index)
    for image, class_labels in context_cases:
        trainer.AddContextCase(itk.output(image), itk.output(class_labels))
    return _compute_output(trainer)


def _evaluate_samples(template: Any, samples: Sequence[Any], truths: Any, settings: dict[str, Any]) -> dict[str, Any]:
    if len(samples) == 0:
        raise ValueError("the list of label images is empty")
    first_sample, *other_samples = _list_images(list(samples))
    first_sample = convert_to_image(first_sample, is_label_image=True)
    evaluator = _select_instantiation(template, first_sample).New(**_drop_none(settings))
    evaluator.SetInput(first_sample)
    for sample in other_samples:
        evaluator.AddSampleImage(sample)
    for truth in _list_images(truths):
        evaluator.AddTruthImage(truth)
    return dict(_compute_output(evaluator))


def sample_measures_image_filter(samples: Sequence[Any], truths: Any, **settings: Any) -> dict[str, Any]:
    """Evaluate a set of sampled segmentations against the ground truth.

    Args:
        samples: Label images.
        truths: A label image, or a list with one for each annotator.
        **settings: `ignore_label` and `mask_image`.

    Returns:
        The measures, by the keys of `segtree evaluate --samples --json`.
    """
    return _evaluate_samples(itk.SampleMeasuresImageFilter, samples, truths, settings)


def class_measures_image_filter(labels: Any, truths: Any, **settings: Any) -> dict[str, Any]:
    """Evaluate a semantic segmentation against the ground truth.

    Args:
        labels: An image of class labels, or a list of samples.
        truths: An image of class labels, or a list with one for each annotator.
        **settings: `ignore_label`, `mask_image` and `tolerance`.

    Returns:
        The measures, by the keys of `segtree evaluate --classes --json`.
    """
    return _evaluate_samples(itk.ClassMeasuresImageFilter, _list_images(labels), truths, settings)


def segmentation_tree_tables_filter(tree: Any, **settings: Any) -> dict[str, str]:
    """Tabulate the regions, superpixel ids and merges of a cut.

    Args:
        tree: A SegmentationTree.
        **settings: `intensity_image`, `objects`, `minimum_object_size`, and one of `number_of_regions`, `level` and
            `stage`.

    Returns:
        The text of a CSV file for each of the keys `regions`, `ids` and `merges`.
    """
    tables = _select_instantiation(itk.SegmentationTreeTablesFilter, itk.output(tree)).New(**_drop_none(settings))
    tables.SetInput(itk.output(tree))
    tables.Update()
    return {"regions": tables.GetRegionTable(), "ids": tables.GetIdTable(), "merges": tables.GetMergeTable()}


def segmentation_tree_click_image_filter(tree: Any, *, strokes: Sequence[tuple[int, bool, Any]] = ()) -> Any:
    """Edit structures by a sequence of strokes. For interactive editing, use a SegmentationTreeClickImageFilter.

    Args:
        tree: A SegmentationTree.
        strokes: Tuples of a structure's label, True to add or False to remove, and one or several ITK indices.

    Returns:
        The label image of the structures.
    """
    editor = _select_instantiation(itk.SegmentationTreeClickImageFilter, itk.output(tree)).New()
    editor.SetInput(itk.output(tree))
    for label, is_addition, indices in strokes:
        (editor.AddToStructure if is_addition else editor.RemoveFromStructure)(label, indices)
    return _compute_output(editor)


def hierarchy_measures_filter(
    hierarchies: Sequence[Any],
    truths: Sequence[Any],
    *,
    mask_images: Sequence[Any] | None = None,
    cuts: Sequence[int] = (),
    **settings: Any,
) -> dict[str, Any]:
    """Evaluate hierarchies at every level.

    Args:
        hierarchies: One tree, contour map or label image for each case.
        truths: One label image for each case. An entry may be a list with one image for each annotator.
        mask_images: One mask for each case.
        cuts: Region counts at which to report the measures.
        **settings: `ignore_label`, `tolerance`, `measure_boundaries` and `number_of_samples`.

    Returns:
        The measures, by the keys of `segtree benchmark --json`.
    """
    evaluator = itk.HierarchyMeasuresFilter.New(**_drop_none(settings))
    _add_cases(evaluator, hierarchies, truths, mask_images=("SetMaskImage", mask_images))
    for region_count in cuts:
        evaluator.AddCut(region_count)
    return dict(_compute_output(evaluator))

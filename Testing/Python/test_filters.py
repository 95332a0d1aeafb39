import json

import itk
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from phantoms import make_cell_phantom

FUNCTIONS = [
    "boundary_measures_image_filter",
    "boundary_probability_image_filter",
    "cascade_merge_filter",
    "class_measures_image_filter",
    "class_probability_image_filter",
    "contour_map_image_filter",
    "contour_map_to_tree_filter",
    "global_pb_image_filter",
    "hierarchical_segmentation_image_filter",
    "hierarchy_measures_filter",
    "histogram_gradient_image_filter",
    "linkage_merge_filter",
    "multi_scale_gradient_image_filter",
    "multi_scale_pb_image_filter",
    "network_image_filter",
    "object_measures_image_filter",
    "oriented_watershed_filter",
    "parallel_watershed_image_filter",
    "partition_measures_image_filter",
    "sample_measures_image_filter",
    "segmentation_model_trainer",
    "segmentation_tree_class_image_filter",
    "segmentation_tree_click_image_filter",
    "segmentation_tree_cut_image_filter",
    "segmentation_tree_filter",
    "segmentation_tree_marginals_filter",
    "segmentation_tree_object_image_filter",
    "segmentation_tree_sample_image_filter",
    "segmentation_tree_tables_filter",
    "spectral_pb_image_filter",
    "superpixel_graph_filter",
    "texton_image_filter",
]
SHAPES = [(40, 50), (16, 20, 24)]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_and_class_is_documented(name):
    function = getattr(itk, name)
    filter_class = function.process_object
    instance_type = filter_class.values()[0] if hasattr(filter_class, "values") else filter_class
    for text in (function.__doc__, instance_type.__doc__):
        assert len(text.split()) > 8
        assert "Proxy of C++" not in text


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("dtype", "channels"),
    [
        *((dtype, ()) for dtype in ("uint8", "int16", "uint16", "int32", "uint32", "float32", "float64")),
        *(("uint8", (count,)) for count in (3, 4)),
        *(("float32", (count,)) for count in (2, 3, 4)),
    ],
)
def test_each_pixel_type_of_imread_is_segmented_as_by_the_command(run_segtree, tmp_path, shape, dtype, channels):
    image = itk.image_from_array(make_cell_phantom(shape, channels=channels)[0].astype(dtype), is_vector=bool(channels))
    image.SetSpacing([0.5, 0.5, 1][: len(shape)])
    itk.imwrite(image, tmp_path / "image.nrrd")
    run_segtree("segment", "image.nrrd", "-o", "labels.nrrd", "--regions", 9)

    labels = itk.hierarchical_segmentation_image_filter(itk.imread(tmp_path / "image.nrrd"), number_of_regions=9)
    assert type(labels) is itk.Image[itk.UI, len(shape)]
    assert labels.GetSpacing() == image.GetSpacing()
    assert_array_equal(labels, itk.imread(tmp_path / "labels.nrrd"))


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint16", "float32", "float64"])
def test_many_channels_are_segmented_as_by_the_command(run_segtree, tmp_path, dtype):
    image = itk.image_from_array(make_cell_phantom(SHAPES[1], channels=(5,))[0].astype(dtype), is_vector=True)
    itk.imwrite(image, tmp_path / "image.nrrd")
    run_segtree("segment", "image.nrrd", "-o", "labels.nrrd")
    assert_array_equal(itk.hierarchical_segmentation_image_filter(image), itk.imread(tmp_path / "labels.nrrd"))


@pytest.mark.parametrize("shape", SHAPES)
def test_the_single_filters_equal_the_one_call_filter(shape):
    image = itk.image_from_array(make_cell_phantom(shape)[0])
    boundaries = itk.multi_scale_gradient_image_filter(image)
    superpixels = itk.parallel_watershed_image_filter(boundaries)
    graph = itk.superpixel_graph_filter(image, superpixel_image=superpixels, boundary_image=boundaries)
    tree = itk.cascade_merge_filter(graph)
    expected = itk.hierarchical_segmentation_image_filter(image, level=0.4)
    assert_array_equal(itk.segmentation_tree_cut_image_filter(tree, level=0.4), expected)

    imported_tree = itk.contour_map_to_tree_filter(itk.contour_map_image_filter(tree))
    assert_array_equal(itk.segmentation_tree_cut_image_filter(imported_tree, level=0.4), expected)
    single_linkage_tree = itk.linkage_merge_filter(graph, linkage=itk.LinkageMergeFilterEnums.Linkage_Single)
    assert single_linkage_tree.GetLevels()[-1] < itk.linkage_merge_filter(graph).GetLevels()[-1]


def test_the_gpb_filters_equal_the_gpb_ucm_model():
    image = itk.image_from_array(make_cell_phantom((60, 70), channels=(3,))[0], is_vector=True)
    tree = itk.oriented_watershed_filter(itk.global_pb_image_filter(image))
    assert_array_equal(tree.GetLevels(), itk.segmentation_tree_filter(image, model="gpb-ucm").GetLevels())
    assert itk.spectral_pb_image_filter(itk.multi_scale_pb_image_filter(image, thin=True)).shape == (60, 70, 8)
    textons = itk.texton_image_filter(make_cell_phantom(SHAPES[1])[0], number_of_textons=5)
    assert itk.histogram_gradient_image_filter(textons, radius=3).shape == (*SHAPES[1], 9)


def test_iscra_learns_its_geometric_context(tmp_path):
    images, truths = zip(*(make_cell_phantom((60, 70), seed=seed, channels=(3,)) for seed in range(3)), strict=True)
    context = [(image, 1 + (image[..., 0] > 100)) for image in images]
    model = itk.segmentation_model_trainer(images, truths, initial_model="iscra", context_cases=context)
    model.Write(tmp_path / "model.json")
    features = json.loads((tmp_path / "model.json").read_text())["recipes"][0]["merger"]["features"]
    assert [name for name in features if name.startswith("context")] == ["context_0", "context_1"]


def test_a_pipeline_with_stock_filters_is_lazy():
    median = itk.MedianImageFilter.New(itk.image_from_array(make_cell_phantom((40, 50))[0]), radius=1)
    Labels = itk.Image[itk.US, 2]  # noqa: N806
    segmenter = itk.HierarchicalSegmentationImageFilter[itk.Image[itk.UC, 2], Labels].New(median, number_of_regions=5)
    min_max = itk.MinimumMaximumImageFilter.New(segmenter)
    started_filters = []
    median.AddObserver(itk.StartEvent(), lambda: started_filters.append("median"))
    segmenter.AddObserver(itk.StartEvent(), lambda: started_filters.append("segmenter"))

    min_max.Update()
    min_max.Update()
    assert (started_filters, min_max.GetMaximum()) == (["median", "segmenter"], 5)
    segmenter.SetNumberOfRegions(3)
    min_max.Update()
    assert (started_filters[2:], min_max.GetMaximum()) == (["segmenter"], 3)
    median.SetRadius(2)
    min_max.Update()
    assert started_filters[3:] == ["median", "segmenter"]


def test_models_and_trees_are_interchangeable_with_the_command(run_segtree, tmp_path, minimal_model):
    images, truths = zip(*(make_cell_phantom((60, 70), seed=seed) for seed in range(4)), strict=True)
    for directory, arrays in (("images", images), ("truth", truths)):
        (tmp_path / directory).mkdir()
        for case, array in enumerate(arrays):
            itk.imwrite(itk.image_from_array(array.astype(np.uint8)), tmp_path / directory / f"{case}.png")
    run_segtree("train", ".", "-o", "command.json", "--ignore", 2, "--from", minimal_model)
    model = itk.segmentation_model_trainer(images, truths, ignore_label=2, initial_model=minimal_model)
    model.Write(tmp_path / "python.json")
    assert (tmp_path / "python.json").read_text() == (tmp_path / "command.json").read_text()

    run_segtree("segment", "images/0.png", "-o", "labels.png", "--model", "python.json", "--tree", "tree.h5")
    tree = itk.SegmentationTree[2].New()
    tree.Read(tmp_path / "tree.h5")
    assert_array_equal(
        tree.GetMerges(), itk.segmentation_tree_filter(images[0], model=tmp_path / "python.json").GetMerges()
    )


def test_a_jpeg_with_a_resolution_matches_a_png(tmp_path):
    image, truth = (itk.image_from_array(array.astype(np.uint8)) for array in make_cell_phantom((40, 50)))
    image.SetSpacing(25.4 / 72)
    itk.imwrite(image, tmp_path / "image.jpg")
    labels = itk.hierarchical_segmentation_image_filter(itk.imread(tmp_path / "image.jpg"), mask_image=truth)
    assert itk.partition_measures_image_filter(labels, truth)["asa"] > 0.8

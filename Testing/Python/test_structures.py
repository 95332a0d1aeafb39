import csv
import io

import itk
import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper, numpy_helper
from phantoms import make_cell_phantom
from scipy import ndimage
from skimage.measure import regionprops_table


def make_box_phantom(seed):
    rng = np.random.default_rng(seed)
    truth = np.zeros((32, 40), np.uint8)
    top, left = rng.integers(2, 16, 2)
    truth[top : top + 12, left : left + 14] = 4
    return (truth * 30 + rng.integers(0, 60, truth.shape)).astype(np.uint8), truth


def test_classes_are_trained_sampled_evaluated_and_edited():
    images, truths = zip(*map(make_box_phantom, range(6)), strict=True)
    model = itk.segmentation_model_trainer(images, truths, learn_classes=True, class_names={4: "kidney"})
    image, truth = make_box_phantom(9)
    tree = itk.segmentation_tree_filter(image, model=model)
    assert (tree.GetClassLabels().tolist(), tuple(tree.GetClassNames())) == ([0, 4], ("", "kidney"))

    labels = itk.segmentation_tree_class_image_filter(tree)
    assert labels["Segment0_Name"] == "kidney"
    assert itk.class_measures_image_filter(labels, truth)["classes"]["4"]["dice"] > 0.95
    assert_array_equal(np.asarray(itk.class_probability_image_filter(tree, label=4)) > 0.5, np.asarray(labels) == 4)
    masks = [itk.segmentation_tree_class_image_filter(tree, sample_number=index) for index in range(4)]
    assert 0 <= itk.class_measures_image_filter(masks, truth)["energy_distance"] < 0.3

    assert itk.segmentation_tree_click_image_filter(tree, strokes=[(7, True, (38, 30))]).GetPixel((38, 30)) == 7
    editor = itk.SegmentationTreeClickImageFilter.New(Input=tree)
    editor.RemoveFromStructure(4, np.argwhere(truth)[:, ::-1])
    editor.Update()
    assert not np.asarray(editor.GetOutput())[truth > 0].any()
    editor.Undo()
    editor.Update()
    assert_array_equal(editor.GetOutput(), labels)
    with pytest.raises(RuntimeError, match=r"^the stroke's index"):
        editor.AddToStructure(4, (40, 0))


def test_the_hausdorff_distance_agrees_with_scipy():
    result, truth = (
        make_cell_phantom((12, 20, 24), cell_count=2, seed=seed)[1].astype(np.uint8) - 1 for seed in (1, 2)
    )
    result_surface, truth_surface = (mask & ~ndimage.binary_erosion(mask) for mask in (result > 0, truth > 0))
    distances = [
        ndimage.distance_transform_edt(~target)[source]
        for source, target in ((result_surface, truth_surface), (truth_surface, result_surface))
    ]
    expected = max(np.percentile(values, 95) for values in distances)
    assert itk.class_measures_image_filter(result, truth)["hausdorff_95"] == pytest.approx(expected)


def test_the_region_table_agrees_with_scikit_image():
    values, _ = make_cell_phantom((12, 20, 24))
    image = itk.image_from_array(values)
    image.SetSpacing((0.5, 1, 2))
    tree = itk.segmentation_tree_filter(image)
    tables = itk.segmentation_tree_tables_filter(tree, number_of_regions=6, intensity_image=image)
    labels = np.asarray(itk.segmentation_tree_cut_image_filter(tree, number_of_regions=6))
    shape_columns = {
        "equivalent_diameter": "equivalent_diameter_area",
        "major_axis_length": "axis_major_length",
        "minor_axis_length": "axis_minor_length",
    }
    properties = ("area", "centroid", "intensity_mean", *shape_columns.values())
    expected = regionprops_table(labels, values, properties, spacing=(2, 1, 0.5))
    rows = list(csv.DictReader(io.StringIO(tables["regions"])))
    columns = {"volume": "area", "centroid_x": "centroid-2", "mean_intensity": "intensity_mean", **shape_columns}
    for column, key in columns.items():
        assert_allclose([float(row[column]) for row in rows], expected[key], rtol=1e-6, atol=1e-5)
    for row in csv.DictReader(io.StringIO(tables["merges"])):
        assert labels[tuple(int(row[f"index_{axis}"]) for axis in "zyx")] == int(row["label"])


def test_objects_are_the_connected_components_of_the_foreground():
    foreground = np.zeros((30, 40), np.float32)
    foreground[3:12, 4:14] = foreground[15:27, 20:35] = foreground[20:23, 5:8] = 1
    expected, _ = ndimage.label(foreground)
    tree = itk.segmentation_tree_filter(foreground, probability_image=foreground, compute_marginals=True)
    assert_array_equal(itk.segmentation_tree_object_image_filter(tree, level=1), expected)
    sample = np.asarray(itk.segmentation_tree_object_image_filter(tree, sample_number=0))
    assert_array_equal(sample > 0, foreground > 0)

    settings = {"objects": True, "minimum_object_size": 10, "level": 1}
    labels = itk.hierarchical_segmentation_image_filter(foreground, probability_image=foreground, **settings)
    assert_array_equal(labels, np.where(expected == 3, 0, expected))
    table = itk.segmentation_tree_tables_filter(tree, **settings)["regions"]
    assert [row["pixels"] for row in csv.DictReader(io.StringIO(table))] == ["90", "180"]
    with pytest.raises(RuntimeError, match='truth_type="objects"'):
        itk.segmentation_tree_object_image_filter(itk.segmentation_tree_filter(foreground))


def test_an_observer_reads_the_training_status():
    trainer = itk.SegmentationModelTrainer.New(truth_type="classes", number_of_steps=20)
    for seed in range(3):
        trainer.AddCase(*make_box_phantom(seed))
    statuses = []
    trainer.AddObserver(itk.ProgressEvent(), lambda: statuses.append(trainer.GetStatus()))
    trainer.Update()
    assert any("/20" in status for status in statuses)


def test_regions_with_different_seeds_never_merge():
    seeds = np.zeros((10, 12), np.int64)
    seeds[5, 1], seeds[5, 10] = 2**40, -3
    labels = itk.hierarchical_segmentation_image_filter(np.zeros((10, 12)), seed_image=seeds, level=1)
    assert_array_equal(labels, np.repeat([[1] * 6 + [2] * 6], 10, axis=0))


@pytest.mark.parametrize("size", [(None, None, None), (8, 16, 16)])
def test_a_3d_network_of_two_images_gives_classes_in_tiles(run_segtree, tmp_path, size):
    """The network predicts class 1 where the first image is bright, and class 2 where the second is."""
    weights = np.array([[0, 0], [20, 0], [0, 20]], np.float32).reshape(3, 2, 1, 1, 1)
    constants = [numpy_helper.from_array(weights, "w"), numpy_helper.from_array(np.float32([10, 0, 0]), "b")]
    inputs_and_outputs = [
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, (1, count, *size))]
        for name, count in (("x", 2), ("classes", 3))
    ]
    graph = helper.make_graph(
        [helper.make_node("Conv", ["x", "w", "b"], ["classes"])], "two", *inputs_and_outputs, constants
    )
    onnx.save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), tmp_path / "user.onnx"
    )
    truth = np.zeros((13, 37, 30), np.uint8)
    truth[2:9, 5:30, 3:12], truth[6:12, 10:35, 15:28] = 1, 2
    for label in (1, 2):
        itk.imwrite(itk.image_from_array((truth == label).astype(np.uint8)), tmp_path / f"{label}.nrrd")
    run_segtree("segment", "1.nrrd", "--channel", "2.nrrd", "--network", "user.onnx", "--classes", "-o", "labels.nrrd")
    assert_array_equal(itk.imread(tmp_path / "labels.nrrd"), truth)

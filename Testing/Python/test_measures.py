import json

import itk
import numpy as np
import pytest
from phantoms import make_cell_phantom
from skimage import metrics


def test_partition_measures_agree_with_scikit_image():
    labels, truth = make_cell_phantom((12, 20, 30), 15, seed=1)[1] << 40, make_cell_phantom((12, 20, 30))[1]
    measures = itk.partition_measures_image_filter(labels, truth)
    assert [measures["voi_split"], measures["voi_merge"]] == pytest.approx(
        metrics.variation_of_information(truth, labels >> 40)
    )
    actual = [measures[key] for key in ("adapted_rand_error", "rand_recall", "rand_precision")]
    assert actual == pytest.approx(metrics.adapted_rand_error(truth, labels >> 40))


def test_measures_respect_annotators_a_mask_and_a_negative_ignore_label():
    labels, truth = np.array([[1, 2, 3, 3]]), np.array([[-1, -1, 1, 1]])
    compute_measures = itk.partition_measures_image_filter
    assert compute_measures(labels, truth)["voi"] == 0.5
    assert compute_measures(labels, truth_image=truth, ignore_label=-1)["voi"] == 0
    assert compute_measures(labels, [truth, labels])["voi"] == compute_measures(labels, truth, labels)["voi"] == 0.25
    assert compute_measures(labels, truth, mask_image=labels > 1)["regions"] == 2
    assert itk.boundary_measures_image_filter(labels, truth, tolerance=0)["boundary_precision"] == 0.5


def test_hierarchies_are_evaluated_as_by_the_command(run_segtree, tmp_path):
    trees, truths = [], []
    (tmp_path / "images").mkdir()
    for case in range(3):
        image, truth = make_cell_phantom((40, 50), seed=case)
        trees.append(itk.segmentation_tree_filter(image))
        truths.append([truth, truth // 2])
        (tmp_path / f"truth/{case}").mkdir(parents=True)
        for name, array in ((f"images/{case}", image), (f"truth/{case}/a", truth), (f"truth/{case}/b", truth // 2)):
            itk.imwrite(itk.image_from_array(array.astype(np.uint8)), tmp_path / f"{name}.png")
    expected = json.loads(run_segtree("benchmark", ".", "--json", "--regions", 5, "--tolerance", 2).stdout)
    assert itk.hierarchy_measures_filter(trees, truths, cuts=[5], tolerance=2) == expected


def test_object_measures_and_surface_dice_match_a_worked_example():
    labels, truth = np.array([[0, 1, 1, 1, 0, 0, 0, 0]]), np.array([[0, 1, 1, 1, 1, 0, 2, 2]])
    measures = itk.object_measures_image_filter(labels, truth)
    assert [measures[key] for key in ("object_precision", "object_recall", "panoptic_quality")] == [1, 0.5, 0.5]
    assert itk.class_measures_image_filter(labels, truth, tolerance=0.5)["surface_dice"] == 0.25

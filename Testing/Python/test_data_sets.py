"""Data sets and ground truths are read in their native directory layouts."""

import json
from pathlib import Path

import h5py
import numpy as np
import pytest
import tifffile
from interfaces import run_command
from itk_segmentationtrees import io
from numpy.testing import assert_allclose
from phantoms import (
    ORGANS,
    create_parent_directory,
    make_disc_phantom,
    make_organ_phantom,
    read_image,
    write_image,
    write_nifti,
    write_slicer,
)

pytestmark = pytest.mark.usefixtures("in_tmp_path")

LABELS = make_organ_phantom()[1]
NAMES = {str(label): name for label, name in ORGANS.items()}


def write_nnunet(name, image, labels, split="Tr"):
    for channel, values in enumerate([image, -image]):
        write_nifti(f"data/images{split}/{name}_{channel:04}.nii.gz", values)
    write_nifti(f"data/labels{split}/{name}.nii.gz", labels)
    labels = {"background": 0, **{name: label for label, name in ORGANS.items()}, "kidneys": [2, 3], "ignore": 4}
    Path("data/dataset.json").write_text(json.dumps({"labels": labels}))


def write_decathlon(name, image, labels):
    write_nifti(f"data/imagesTr/{name}.nii.gz", np.stack([image, -image], axis=-1))
    write_nifti(f"data/labelsTr/{name}.nii.gz", labels)
    Path(f"data/imagesTr/._{name}.nii.gz").write_text("resource fork")
    Path("data/dataset.json").write_text(json.dumps({"labels": {"0": "background", **NAMES}}))


def write_brats(name, image, labels):
    for suffix, values in (("t1", image), ("flair", -image), ("seg", labels)):
        write_nifti(f"data/{name}/{name}-{suffix}.nii.gz", values)


def write_class_masks(directory, labels):
    for label, name in ORGANS.items():
        write_nifti(f"{directory}/{name}.nii.gz", np.uint8(labels == label))
    return directory


def write_totalsegmentator(name, image, labels):
    write_nifti(f"data/{name}/ct.nii.gz", image)
    write_class_masks(f"data/{name}/segmentations", labels)


def write_cellpose(name, image, labels):
    for suffix, values in (("", image), ("_masks", labels), ("_flows", image)):
        tifffile.imwrite(create_parent_directory(f"data/{name}{suffix}.tif"), values.T)


def write_stardist(name, image, labels):
    for directory, values in (("images", image), ("masks", labels)):
        tifffile.imwrite(create_parent_directory(f"data/{directory}/{name}.tif"), values.T)


def write_hdf5_and_slices(name, image, labels):
    with h5py.File(create_parent_directory(f"data/images/{name}.hdf5"), "w") as file:
        file["raw"] = image.T
    for z, plane in enumerate(labels.T):
        write_image(f"data/truth/{name}/{z}.png", plane)


@pytest.mark.parametrize(
    ("write_case", "channel_count", "names"),
    [
        (write_nnunet, 2, ORGANS.values()),
        (write_decathlon, 2, ORGANS.values()),
        (write_brats, 2, []),
        (write_totalsegmentator, 1, ORGANS.values()),
        (write_cellpose, 1, []),
        (write_stardist, 1, []),
        (write_hdf5_and_slices, 1, []),
    ],
)
def test_each_directory_layout_is_trained_on_and_evaluated(interface, write_case, channel_count, names):
    for seed in range(2):
        image, labels = make_organ_phantom(seed)
        write_case(f"case_{seed:03}", image, labels)
        write_nifti(f"results/case_{seed:03}.nii", labels)
    scores = interface.benchmark("data", results="results", classes=True)
    assert (scores["dice"], len(scores["classes"])) == (1, 3)
    assert sorted(scores.get("class_names", {}).values()) == sorted(names)

    interface.train("data", "model.json", initial_model="generic")
    recipe = interface.inspect("model.json")["recipes"][0]
    assert (recipe["merger"]["channels"], recipe["training_summary"]["cases"]) == (channel_count, 2)
    assert interface.benchmark("data", model="model.json")["covering_ods"] > 0.9


def test_an_nnunet_directory_trains_its_named_classes(quick_model):
    for seed in range(3):
        write_nnunet(f"case_{seed}", *make_organ_phantom(seed), "Tr" if seed < 2 else "Ts")
    run_command("train", "data", "--from", quick_model, output="model.json", classes=True)
    scores = io.benchmark("data", model="model.json", classes=True)
    assert scores["class_names"] == NAMES
    assert scores["dice"] > 0.9
    assert scores["classes"]["1"]["true_volume"] == pytest.approx(7.5 * (make_organ_phantom(2)[1] == 1).sum())

    description = io.inspect("model.json")
    assert description["classes"].items() >= NAMES.items()
    summary = description["recipes"][0]["training_summary"]
    assert (summary["cases"], summary["median_size"], summary["median_spacing"]) == (2, [24, 20, 14], [1.5, 2, 2.5])
    assert 0 < summary["dice"] <= 1
    assert "1: liver" in run_command("inspect", "model.json").stdout


def test_colors_are_learned_as_classes_and_written_as_colors(quick_model):
    image, labels = make_disc_phantom()
    truth = np.uint8([(0, 0, 0), (255, 0, 0), (0, 255, 0), (255, 255, 255)])[labels]
    write_image("data/truth/a.png", truth)
    write_image("data/images/a.png", image)
    run_command("train", "data", "--from", quick_model, output="model.json", classes=True)
    run_command("segment", "data/images/a.png", model="model.json", classes=True, output="a.png", table="sizes.csv")
    assert (read_image("a.png") == truth).mean() > 0.98
    assert "\n1255000000," in Path("sizes.csv").read_text()


def test_an_unknown_layout_and_a_missing_truth_are_reported(interface):
    write_nifti("data/scan.nii", LABELS)
    with pytest.raises(RuntimeError, match=r"images and truth.*nnU-Net.*Cellpose"):
        interface.benchmark("data")
    write_nnunet("a", *make_organ_phantom())
    Path("data/labelsTr/a.nii.gz").rename("data/labelsTr/b.nii.gz")
    with pytest.raises(RuntimeError, match=r"labelsTr has no image for the case a$"):
        interface.benchmark("data")


def test_a_file_for_each_organ_is_a_named_class(interface):
    write_nifti("perfect.nii.gz", LABELS)
    directory = write_class_masks("truth", LABELS)
    for truths in (directory, sorted(Path(directory).iterdir())):
        scores = interface.evaluate("perfect.nii.gz", truths, classes=True)
        assert (scores["dice"], sorted(scores["class_names"].values())) == (1, sorted(ORGANS.values()))
    assert interface.evaluate("perfect.nii.gz", directory, classes=True, truth_files="annotators")["dice"] < 0.5

    swapped = write_slicer("swapped.seg.nrrd", LABELS, {1: "Liver", 2: "kidney right", 3: "kidney left"})
    assert interface.evaluate(swapped, directory, classes=True)["dice"] == pytest.approx(1 / 3)


def test_binary_masks_of_annotators_stay_annotators(interface):
    liver = np.uint8(LABELS == 1)
    write_nifti("named/first.nii", liver)
    write_nifti("named/second.nii", np.roll(liver, 1, axis=0))
    scores = interface.evaluate("named/first.nii", "named", classes=True)
    assert list(scores["classes"]) == ["1"]
    assert 0.9 < scores["dice"] < 1


def test_classes_are_matched_by_name(interface):
    write_slicer("first.seg.nrrd", LABELS, ORGANS)
    write_slicer("second.seg.nrrd", np.uint8([0, 3, 1, 2])[LABELS], {3: "liver", 1: "kidney_left", 2: "kidney_right"})
    assert interface.evaluate("first.seg.nrrd", "second.seg.nrrd", classes=True)["dice"] == 1
    second = io.read_labels("second.seg.nrrd", like="first.seg.nrrd")
    assert (np.asarray(second) == LABELS.T).all()
    assert io.get_class_names(second) == ORGANS


def test_a_missed_class_is_counted_and_has_the_diagonal_as_hausdorff_distance(interface):
    write_nifti("truth.nii", LABELS)
    without_liver = LABELS * (LABELS != 1)
    missed = interface.evaluate(write_nifti("missed.nii", without_liver), "truth.nii", classes=True)
    write_nifti("shifted.nii", np.where(np.roll(LABELS == 1, 3, axis=0), np.uint8(1), without_liver))
    shifted = interface.evaluate("shifted.nii", "truth.nii", classes=True)
    assert missed["hausdorff_95"] > shifted["hausdorff_95"] > 0
    assert_allclose(missed["classes"]["1"]["hausdorff_95"], np.linalg.norm([24 * 1.5, 20 * 2, 14 * 2.5]))
    assert (missed["missed"], missed["spurious"], shifted["missed"]) == (1, 0, 0)
    assert interface.evaluate("truth.nii", "missed.nii", classes=True)["spurious"] == 1


def test_two_directories_are_evaluated_case_by_case(interface):
    for name, result in (("a", LABELS), ("b", LABELS * (LABELS != 3))):
        write_nifti(f"truths/{name}.nii.gz", LABELS)
        write_nifti(f"results/{name}.nii", result, orientation="LPS")
    scores = interface.evaluate("results", "truths", classes=True)
    assert {name: case["dice"] for name, case in scores["results"].items()} == {"a": 1, "b": pytest.approx(2 / 3)}
    assert scores["dice"] == pytest.approx(5 / 6)
    assert interface.evaluate("results", "truths")["results"]["a"]["voi"] == 0
    Path("results/b.nii").unlink()
    with pytest.raises(RuntimeError, match="results has no image for the case b"):
        interface.evaluate("results", "truths")


def test_the_report_and_inspect_agree_with_the_results(interface):
    image, labels = make_disc_phantom()
    write_image("data/truth/a.png", labels)
    scores = interface.benchmark(
        Path(write_image("data/images/a.png", image)).parents[1], model="generic", report="report"
    )
    assert "<h1>generic on data</h1>" in Path("report/index.html").read_text()
    assert float(Path("report/cases.csv").read_text().splitlines()[1].split(",")[1]) == pytest.approx(
        scores["covering_ods"]
    )

    run_command("segment", "data/images/a.png", output="labels.png", tree="tree.h5")
    description = interface.inspect("tree.h5")
    assert (description["kind"], description["size"]) == ("tree", [48, 60])
    assert description["regions_at_best_level"] == read_image("labels.png").max()
    assert interface.inspect("generic")["recipes"][0]["merger"]["stages"] > 0

import functools
import re
import runpy
import sys
from pathlib import Path

import itk
import numpy as np
import pytest
from phantoms import make_cell_phantom, make_spotted_phantom

EXAMPLES = Path(__file__).parents[2] / "Examples"


@pytest.fixture
def run_example(in_tmp_path, monkeypatch):
    """A function that runs a command line, in a directory with a colour image and two labelled volumes."""
    color_image = make_cell_phantom((90, 120), channels=(3,))[0]
    itk.imwrite(itk.image_from_array(color_image, is_vector=True), "color.png")
    for seed in (0, 1):
        for name, array in zip(("volume", "truth"), make_cell_phantom((32, 40, 48), 12, seed), strict=True):
            itk.imwrite(itk.image_from_array(array.astype(np.int16)), f"{name}{seed}.nii")

    def run(command_line):
        monkeypatch.setattr(sys, "argv", command_line.split())
        runpy.run_path(str(EXAMPLES / sys.argv[0]))

    return run


@pytest.mark.parametrize(
    ("command_line", "region_count"),
    [
        ("SegmentInOneCall.py color.png labels.png", 50),
        ("MergeSlicSuperpixels.py volume0.nii labels.nii.gz", 30),
        ("UseOwnBoundaries.py volume0.nii labels.nii.gz", 12),
        ("SegmentAnyFile.py volume0.nii truth0.nii labels.nii.gz", 20),
    ],
)
def test_an_example_writes_its_labels(run_example, command_line, region_count):
    run_example(command_line)
    assert np.asarray(itk.imread(command_line.split()[-1])).max() == region_count


def test_the_training_example_trains_an_accurate_model(run_example, capsys, monkeypatch, minimal_model):
    train_briefly = functools.partial(itk.segmentation_model_trainer, initial_model=minimal_model)
    monkeypatch.setattr(itk, "segmentation_model_trainer", train_briefly)
    run_example("TrainAndEvaluate.py volume0.nii truth0.nii volume1.nii truth1.nii model.json")
    assert float(capsys.readouterr().out.split()[1].rstrip(",")) > 0.7
    assert "pixel_network" in Path("model.json").read_text()


def test_the_scikit_learn_example_beats_the_untrained_linkage(run_example, capsys):
    for seed in (0, 1):
        for name, array in zip(("image", "truth"), make_spotted_phantom(seed), strict=True):
            itk.imwrite(itk.image_from_array(array), f"{name}{seed}.png")
    run_example("MergeWithScikitLearn.py image0.png truth0.png image1.png truth1.png labels.nrrd")
    voi = {name: float(value) for name, value in re.findall(r"(.+): VOI (\S+)", capsys.readouterr().out)}
    assert voi["edge weights"] < 0.25 * voi["untrained linkage"]
    assert voi["scorer"] < 0.25 * voi["untrained linkage"]
    written = itk.partition_measures_image_filter(itk.imread("labels.nrrd"), itk.imread("truth1.png"))
    assert written["voi"] < 0.5 * voi["untrained linkage"]

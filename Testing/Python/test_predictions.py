"""Affinities and networks in the conventions of other tools."""

import json
from pathlib import Path

import h5py
import itk
import numpy as np
import onnx
import pytest
import tifffile
from interfaces import run_command
from numpy.testing import assert_array_equal
from onnx import helper, numpy_helper
from phantoms import create_parent_directory, make_cell_phantom, read_image, write_image
from skimage.segmentation import find_boundaries

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def write_affinities(name, truth, *, inverted=False, xyz=False, shift=1):
    axes = range(3)[:: -1 if xyz else 1]
    with h5py.File(name, "w") as file:
        file["data"] = np.float32([(truth == np.roll(truth, shift, axis)) != inverted for axis in axes])
    return name


@pytest.mark.parametrize(
    ("convention", "settings", "message"),
    [
        ("torch-em", {"inverted": True}, "`affinity_convention`.*inverted"),
        ("pytorch-3dunet", {"inverted": True, "xyz": True, "shift": -1}, "inverted,xyz,next"),
        ("xyz", {"xyz": True}, "add xyz"),
    ],
)
def test_affinities_are_read_by_their_convention_or_rejected(interface, convention, settings, message):
    image, truth = make_cell_phantom((14, 22, 26))
    tifffile.imwrite("image.tif", image)
    interface.segment("image.tif", "expected.tif", regions=7, affinities=write_affinities("default.h5", truth))
    write_affinities("converted.h5", truth, **settings)
    with interface.expect_error(message):
        interface.segment("image.tif", "labels.tif", affinities="converted.h5")
    interface.segment("image.tif", "labels.tif", regions=7, affinities="converted.h5", affinity_convention=convention)
    assert_array_equal(tifffile.imread("labels.tif"), tifffile.imread("expected.tif"))


def write_network(path, gains=(10,), biases=(-5,), shape=("n", 1, "h", "w"), dtype=np.float32, **options):
    """Write a network whose channels are sigmoid(gain * the mean over 3x3 pixels + bias)."""
    weights = np.multiply.outer(gains, np.full((1, 3, 3), 1 / 9))
    tensors = [
        numpy_helper.from_array(np.asarray(values, dtype), name) for name, values in (("w", weights), ("b", biases))
    ]
    is_channels_last = shape[-1] == 1
    nodes = [
        helper.make_node("Transpose", ["x"], ["planes"], perm=[0, 3, 1, 2] if is_channels_last else [0, 1, 2, 3]),
        helper.make_node("Conv", ["planes", "w", "b"], ["logits"], pads=[1] * 4),
        helper.make_node("Sigmoid", ["logits"], ["maps"]),
        helper.make_node("Transpose", ["maps"], ["y"], perm=[0, 2, 3, 1] if is_channels_last else [0, 1, 2, 3]),
    ]
    element_type = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    inputs_and_outputs = [
        [helper.make_tensor_value_info(name, element_type, axes)] for name, axes in (("x", shape), ("y", None))
    ]
    model = helper.make_model(
        helper.make_graph(nodes, "g", *inputs_and_outputs, tensors), opset_imports=[helper.make_opsetid("", 18)]
    )
    onnx.save(model, create_parent_directory(path), size_threshold=0, **options)
    return path


@pytest.fixture
def score_network(interface):
    """A function that segments an image of membranes with a network, and returns the VOI."""
    truth = make_cell_phantom((96, 96), cell_count=9)[1].astype(np.uint8)
    membranes = find_boundaries(truth)
    write_image(
        "image.png", (30 + 170 * membranes + np.random.default_rng(0).integers(0, 20, truth.shape)).astype(np.uint8)
    )
    write_image("truth.png", truth)

    def score(network, **options):
        interface.segment("image.png", "labels.png", regions=9, network=network, **options)
        return interface.evaluate("labels.png", "truth.png")["voi"]

    return score


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"shape": ("n", 96, 96, 1)},
        {"shape": ("n", "h", "w", 1)},
        {"shape": (2, 1, 64, 64)},
        {"dtype": np.float16},
        {"save_as_external_data": True, "location": "weights.data"},
    ],
)
def test_a_network_in_any_tensor_format_gives_the_boundaries(score_network, settings):
    assert score_network(write_network("networks/user.onnx", **settings)) < 0.4


@pytest.mark.parametrize(("gains", "biases"), [((0.5, 10), (3, -5)), ((-10, 10), (5, -5))])
def test_an_ambiguous_output_requires_a_channel(interface, score_network, gains, biases):
    write_network("user.onnx", gains, biases)
    with interface.expect_error("`network_channel`"):
        score_network("user.onnx")
    assert score_network("user.onnx", network_channel=1) < 0.4
    with pytest.raises(RuntimeError, match="gives 2 channels"):
        score_network("user.onnx", network_channel=2)


def test_a_network_gets_z_scores_on_request(score_network):
    # Only values below 0 keep this network from saturating.
    write_network("user.onnx", (200,), (20,))
    assert score_network("user.onnx") > 1
    assert score_network("user.onnx", network_input="zscore") < 0.6


def test_external_data_is_read_only_from_the_networks_directory(score_network):
    write_network("networks/user.onnx", save_as_external_data=True, location="weights.data")
    Path("networks/weights.data").rename("weights.data")
    model = onnx.load("networks/user.onnx", load_external_data=False)
    for index, location in enumerate(["../weights.data", str(Path("weights.data").absolute()), "weights.data"]):
        for tensor in model.graph.initializer:
            tensor.external_data[0].value = location
        Path(f"networks/{index}.onnx").write_bytes(model.SerializeToString())
        with pytest.raises(RuntimeError, match=r"cannot load the network.*([Ee]xternal data|weights\.data)"):
            score_network(f"networks/{index}.onnx")


def test_the_output_kind_is_printed_and_a_trained_model_keeps_the_network_options():
    truth = make_cell_phantom((64, 64), cell_count=9)[1].astype(np.uint8)
    write_image("data/truth/a.png", truth)
    noise = np.random.default_rng(0).integers(0, 30, truth.shape)
    image = write_image("data/images/a.png", np.uint8(30 + 170 * find_boundaries(truth) + noise))
    assert (
        "is taken as boundaries"
        in run_command("segment", image, output="a.png", network=write_network("a.onnx")).stderr
    )

    network = write_network("user.onnx", (0.5, 10), (3, -5))
    run_command("train", "data", output="model.json", network=network, network_channel=1)
    assert json.loads(Path("model.json").read_text())["boundary_network"]["channel"] == 1
    run_command("segment", image, output="labels.png", model="model.json", network=network)
    assert itk.partition_measures_image_filter(read_image("labels.png"), truth)["voi"] < 0.8

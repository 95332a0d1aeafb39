"""Build the ONNX file of a network whose pretrained weights are not part of this package."""

import argparse
import hashlib
import os
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import safetensors
import safetensors.numpy
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import helper, numpy_helper

Weights = dict[str, NDArray[np.float32]]


class HubSource(NamedTuple):
    """A repository on the Hugging Face hub, and the SHA-256 digest of its model.safetensors at `revision`."""

    repository: str
    revision: str
    sha256: str | None


OPSET = 17
IR_VERSION = 8
HUB_SOURCES = {
    # Not pinned. No embedded model uses these weights, and a model trained on them checks the network's fingerprint.
    "vgg19": HubSource("timm/vgg19.tv_in1k", "main", None),
    "photo-large": HubSource(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    ),
}

# The graph of photo-large. Each backbone weight is a graph input, named by this prefix and its key in the weights file.
PARTIAL_PHOTO_LARGE = Path(__file__).with_name("photo-large.partial.onnx")
BACKBONE_PREFIX = "backbone."

# For each convolution: its name in torchvision, and its output and input channels.
VGG_LAYERS = {
    "conv1_1": ("features.0", 64, 3),
    "conv1_2": ("features.2", 64, 64),
    "conv2_1": ("features.5", 128, 64),
    "conv2_2": ("features.7", 128, 128),
}
CAFFE_MEAN = np.array([123.68, 116.779, 103.939]) / 255
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406])
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225])


class FetchError(Exception):
    """An error that is reported to the user without a traceback."""


def get_default_output(name: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "segmentationtrees" / "networks" / f"{name}.onnx"


def download_weights(source: HubSource) -> Path:
    """Download the model.safetensors of `source` to the hub's cache, and verify its digest."""
    try:
        path = Path(hf_hub_download(source.repository, "model.safetensors", revision=source.revision))
    except Exception as error:  # The hub client also propagates the exceptions of its HTTP library.
        reason = str(error).strip().partition("\n")[0]
        raise FetchError(
            f"cannot download {source.repository} from the Hugging Face hub; "
            f"retry, or pass its model.safetensors with --weights ({reason})"
        ) from error
    if source.sha256 is not None:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if digest != source.sha256:
            raise FetchError(f"{path} has the SHA-256 digest {digest}; expected {source.sha256}. Delete it and retry")
    return path


def read_weights(path: Path) -> Weights:
    if not path.is_file():
        raise FetchError(f"{path}: no such file")
    try:
        if path.suffix == ".npz":
            with np.load(path) as archive:
                return {name: archive[name].astype(np.float32) for name in archive.files}
        return {name: array.astype(np.float32) for name, array in safetensors.numpy.load_file(path).items()}
    except (EOFError, OSError, TypeError, ValueError, safetensors.SafetensorError, zipfile.BadZipFile) as error:
        raise FetchError(f"{path}: cannot be read as a .safetensors or .npz file of weights") from error


def get_tensor(weights: Weights, name: str, shape: Sequence[int]) -> NDArray[np.float32]:
    if name not in weights:
        raise FetchError(f"the weights are for another network: the tensor {name} is missing")
    array = weights[name]
    if array.shape != tuple(shape):
        raise FetchError(f"the tensor {name} has the shape {array.shape}; expected {tuple(shape)}")
    if not np.isfinite(array).all():
        raise FetchError(f"the tensor {name} has non-finite values")
    return array


def make_vgg19(weights: Weights) -> onnx.ModelProto:
    """Build the first four convolutions, from torchvision's weights or from Caffe's, which expect BGR in [0, 255]."""
    is_caffe_layout = "conv1_1_weight" in weights
    mean, scale = (CAFFE_MEAN, np.full(3, 255)) if is_caffe_layout else (IMAGENET_MEAN, 1 / IMAGENET_DEVIATION)
    constants = {"mean": mean.reshape(1, 3, 1, 1), "scale": scale.reshape(1, 3, 1, 1)}
    nodes = [
        helper.make_node("Sub", ["image", "mean"], ["centred"]),
        helper.make_node("Mul", ["centred", "scale"], ["normalised"]),
    ]
    for layer, (torchvision_name, output_channels, input_channels) in VGG_LAYERS.items():
        prefix = f"{layer}_" if is_caffe_layout else f"{torchvision_name}."
        kernel = get_tensor(weights, f"{prefix}weight", (output_channels, input_channels, 3, 3))
        constants[f"{layer}_weight"] = kernel[:, ::-1] if is_caffe_layout and layer == "conv1_1" else kernel
        constants[f"{layer}_bias"] = get_tensor(weights, f"{prefix}bias", (output_channels,))
        operands = [nodes[-1].output[0], f"{layer}_weight", f"{layer}_bias"]
        nodes.append(helper.make_node("Conv", operands, [layer], kernel_shape=[3, 3], pads=[1, 1, 1, 1]))
        nodes.append(helper.make_node("Relu", [layer], ["features" if layer == "conv2_2" else f"{layer}_relu"]))
        if layer == "conv1_2":
            nodes.append(
                helper.make_node(
                    "MaxPool", nodes[-1].output, ["pool1"], kernel_shape=[2, 2], strides=[2, 2], auto_pad="SAME_UPPER"
                )
            )
    graph = helper.make_graph(
        nodes,
        "vgg19",
        [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, [1, 3, "H", "W"])],
        [helper.make_tensor_value_info("features", onnx.TensorProto.FLOAT, [1, 128, "h", "w"])],
        [numpy_helper.from_array(array.astype(np.float32), name) for name, array in constants.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
    helper.set_model_props(model, {"weights": "caffe" if is_caffe_layout else "torchvision"})
    return model


def make_photo_large(weights: Weights) -> onnx.ModelProto:
    if not PARTIAL_PHOTO_LARGE.is_file():
        raise FetchError(f"{PARTIAL_PHOTO_LARGE} is missing; reinstall the package")
    model = onnx.load(PARTIAL_PHOTO_LARGE)
    for graph_input in [
        graph_input for graph_input in model.graph.input if graph_input.name.startswith(BACKBONE_PREFIX)
    ]:
        shape = [dimension.dim_value for dimension in graph_input.type.tensor_type.shape.dim]
        array = get_tensor(weights, graph_input.name.removeprefix(BACKBONE_PREFIX), shape)
        model.graph.initializer.append(numpy_helper.from_array(array, graph_input.name))
        model.graph.input.remove(graph_input)
    return model


def write_atomically(model: onnx.ModelProto, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as directory:
            temporary_path = Path(directory, "network.onnx")
            temporary_path.write_bytes(model.SerializeToString())
            temporary_path.replace(path)
    except OSError as error:
        raise FetchError(f"cannot write {path}: {error.strerror}") from error


def fetch_network(name: str, source: Path | None, output: Path) -> None:
    """Write the network `name` to `output`, with the weights in the file `source`, or from the hub if that is None."""
    source = source or download_weights(HUB_SOURCES[name])
    weights = read_weights(source)
    if os.path.realpath(output) == os.path.realpath(source):
        raise FetchError(f"--output {output} would overwrite the weights file")
    model = make_vgg19(weights) if name == "vgg19" else make_photo_large(weights)
    onnx.checker.check_model(model)
    write_atomically(model, output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=HUB_SOURCES, help="the network")
    parser.add_argument(
        "--weights",
        type=Path,
        metavar="FILE",
        help="instead of downloading it, the model.safetensors of "
        + " or ".join(source.repository for source in HUB_SOURCES.values())
        + "; for vgg19 also an .npz of Caffe's weights, with the keys conv1_1_weight to conv2_2_bias",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="by default segmentationtrees/networks/NAME.onnx under $XDG_CACHE_HOME, or else under ~/.cache",
    )
    arguments = parser.parse_args()
    output = arguments.output or get_default_output(arguments.name)
    try:
        fetch_network(arguments.name, arguments.weights, output)
    except FetchError as error:
        sys.exit(f"{parser.prog}: {error}")
    print(output)


if __name__ == "__main__":
    main()

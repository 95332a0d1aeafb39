"""Exports the networks to ONNX, with their trained kernels quantised to 8 bits."""

import copy
import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch
from fetch import BACKBONE_PREFIX, IR_VERSION, OPSET
from layers import FEATURE_COUNT, FEATURE_STRIDE, UNet, normalize_features, resize_bilinear, smooth_binomial
from onnx import helper, numpy_helper
from photo_large import PhotoLarge
from torch import Tensor, nn

MINIMUM_QUANTISED_SIZE = 3000
# photo-large is more accurate on an image that is upscaled to this percentage.
LARGE_PERCENT = 140


class InferenceNetwork(nn.Module):
    """Takes the image followed by any pretrained weights, and returns the two outputs of the ONNX file."""

    def __init__(self, network: UNet) -> None:
        super().__init__()
        self.network = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format).eval()
        self.pretrained = self.network.backbone.pretrained if isinstance(self.network, PhotoLarge) else {}
        for block in list(self.network.modules()):
            if isinstance(block, nn.Sequential) and len(block) > 1 and isinstance(block[1], nn.BatchNorm2d):
                block[0], block[1] = nn.utils.fuse_conv_bn_eval(block[0], block[1]), nn.Identity()

    def forward(self, image: Tensor, *weights: Tensor) -> tuple[Tensor, Tensor]:
        self.pretrained.update(zip(list(self.pretrained), weights, strict=True))
        size = image.shape[2:]
        # A feature grid point that is mostly padding is dropped, so that the others cover the image evenly.
        rows, columns = (((length + 1) // FEATURE_STRIDE).clamp(min=1) for length in size)
        if not isinstance(self.network, PhotoLarge):
            logits, features, _ = self.network(image)
            return smooth_binomial(logits.sigmoid()), features[:, :, :rows, :columns]

        logits, features, _ = self.network(resize_bilinear(image, [length * LARGE_PERCENT // 100 for length in size]))
        return smooth_binomial(resize_bilinear(logits.sigmoid(), size)), normalize_features(
            resize_bilinear(features, (rows, columns))
        )


def quantise(graph: onnx.GraphProto) -> None:
    """Stores each kernel as int8 with a scale for each filter. ONNX Runtime dequantises them once, on loading."""
    for kernel in [tensor for tensor in graph.initializer if len(tensor.dims) == 4]:
        name, values = kernel.name, numpy_helper.to_array(kernel)
        if values.size < MINIMUM_QUANTISED_SIZE:
            continue
        scale = np.abs(values).max((1, 2, 3), keepdims=True).clip(min=1e-12) / 127
        kernel.CopyFrom(numpy_helper.from_array(np.rint(values / scale).astype(np.int8), f"{name}.bytes"))
        graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
        graph.node.insert(0, helper.make_node("Mul", [f"{name}.steps", f"{name}.scale"], [name]))
        graph.node.insert(0, helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.steps"], to=onnx.TensorProto.FLOAT))


def set_output_shape(value: onnx.ValueInfoProto, shape: list[int | str]) -> None:
    value.CopyFrom(helper.make_tensor_value_info(value.name, onnx.TensorProto.FLOAT, shape))


def export_onnx(network: UNet, path: Path) -> None:
    """Writes `network` to `path`. A backbone's pretrained weights remain graph inputs, which fetch.py binds."""
    inference_network, stream = InferenceNetwork(network).eval(), io.BytesIO()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning), torch.no_grad():
        warnings.filterwarnings("ignore", "Constant folding")
        torch.onnx.export(
            inference_network,
            (torch.zeros(1, 3, 70, 90), *(weight.cpu() for weight in inference_network.pretrained.values())),
            stream,
            input_names=["image", *(BACKBONE_PREFIX + name for name in inference_network.pretrained)],
            output_names=["boundaries", "features"],
            dynamic_axes={"image": {2: "H", 3: "W"}},
            opset_version=OPSET,
            do_constant_folding=False,
            dynamo=False,
        )
    model = onnx.load_from_string(stream.getvalue())
    model.ir_version = IR_VERSION
    quantise(model.graph)
    set_output_shape(model.graph.output[0], [1, 1, "H", "W"])
    set_output_shape(model.graph.output[1], [1, FEATURE_COUNT, "h", "w"])
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, path)

"""DINOv2-small (Oquab et al., 2023), with its pretrained weights frozen."""

import torch
from layers import resize_bilinear
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 384
HEAD_COUNT = 6
LAYER_COUNT = 12
PATCH_EXTENT = 14
POSITION_GRID_EXTENT = 37
OUTPUT_LAYERS = (2, 5, 8, 11)
MEAN = (0.485, 0.456, 0.406)
STANDARD_DEVIATION = (0.229, 0.224, 0.225)

PretrainedWeights = dict[str, Tensor]


def apply_encoder_layer(tokens: Tensor, pretrained: PretrainedWeights, index: int) -> Tensor:
    def get_weight(name: str) -> Tensor:
        return pretrained[f"encoder.layer.{index}.{name}"]

    def apply_linear(name: str, values: Tensor) -> Tensor:
        return functional.linear(values, get_weight(f"{name}.weight"), get_weight(f"{name}.bias"))

    def normalise(name: str, values: Tensor) -> Tensor:
        return functional.layer_norm(values, (WIDTH,), get_weight(f"{name}.weight"), get_weight(f"{name}.bias"), 1e-6)

    batch_size = tokens.shape[0]
    normalized = normalise("norm1", tokens)
    query, key, value = (
        apply_linear(f"attention.attention.{part}", normalized)
        .reshape(batch_size, -1, HEAD_COUNT, WIDTH // HEAD_COUNT)
        .transpose(1, 2)
        for part in ("query", "key", "value")
    )
    attended = functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).reshape(batch_size, -1, WIDTH)
    tokens = tokens + get_weight("layer_scale1.lambda1") * apply_linear("attention.output.dense", attended)
    hidden = functional.gelu(apply_linear("mlp.fc1", normalise("norm2", tokens)))
    return tokens + get_weight("layer_scale2.lambda1") * apply_linear("mlp.fc2", hidden)


class Dinov2(nn.Module):
    """The pretrained weights are not module parameters, so they are neither trained nor saved."""

    def __init__(self, pretrained: PretrainedWeights) -> None:
        super().__init__()
        self.pretrained = pretrained
        self.register_buffer("mean", torch.tensor(MEAN).view(3, 1, 1))
        self.register_buffer("deviation", torch.tensor(STANDARD_DEVIATION).view(3, 1, 1))

    def forward(self, image: Tensor, rows: int, columns: int) -> list[Tensor]:
        """Returns the normalised tokens of each of OUTPUT_LAYERS, as `rows` x `columns` maps that cover `image`."""
        pretrained = self.pretrained
        image = resize_bilinear(image, (rows * PATCH_EXTENT, columns * PATCH_EXTENT))
        kernel, bias = (pretrained[f"embeddings.patch_embeddings.projection.{part}"] for part in ("weight", "bias"))
        patches = functional.conv2d((image - self.mean) / self.deviation, kernel, bias, PATCH_EXTENT)

        positions = pretrained["embeddings.position_embeddings"]
        grid = positions[:, 1:].transpose(1, 2).reshape(1, WIDTH, POSITION_GRID_EXTENT, POSITION_GRID_EXTENT)
        patches = patches + resize_bilinear(grid, (rows, columns))
        class_token = (pretrained["embeddings.cls_token"] + positions[:, :1]).expand(image.shape[0], 1, WIDTH)
        tokens = torch.cat([class_token, patches.flatten(2).transpose(1, 2)], 1)

        maps = []
        for index in range(LAYER_COUNT):
            tokens = apply_encoder_layer(tokens, pretrained, index)
            if index in OUTPUT_LAYERS:
                scale, shift = pretrained["layernorm.weight"], pretrained["layernorm.bias"]
                normalized = functional.layer_norm(tokens[:, 1:], (WIDTH,), scale, shift, 1e-6)
                maps.append(normalized.reshape(-1, rows, columns, WIDTH).permute(0, 3, 1, 2))
        return maps

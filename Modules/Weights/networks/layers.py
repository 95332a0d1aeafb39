"""The layers that both networks share. ONNX Runtime runs them in its blocked channel layout."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

FEATURE_COUNT = 16
FEATURE_STRIDE = 4
PADDED_MULTIPLE = 16


def create_linear_convolution(
    input_channels: int, output_channels: int, size: int = 1, stride: int = 1, groups: int = 1
) -> nn.Sequential:
    layer = nn.Conv2d(input_channels, output_channels, size, stride, (size - 1) // 2, groups=groups, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(output_channels))


def create_convolution(input_channels: int, output_channels: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        *create_linear_convolution(input_channels, output_channels, size, stride), nn.ReLU(inplace=True)
    )


def upsample_twofold(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2.0, mode="bilinear")


def resize_bilinear(maps: Tensor, size: Sequence[int]) -> Tensor:
    return functional.interpolate(maps, size, mode="bilinear")


def normalize_features(features: Tensor) -> Tensor:
    return features / (features.square().sum(1, keepdim=True) + 1e-12).sqrt()


def smooth_binomial(maps: Tensor) -> Tensor:
    """Applies the 3x3 binomial filter, which removes checkerboard artefacts."""
    maps = functional.pad(maps, (1, 1, 1, 1), mode="replicate")
    for _ in range(2):
        maps = maps[:, :, 1:] + maps[:, :, :-1]
        maps = maps[:, :, :, 1:] + maps[:, :, :, :-1]
    return maps / 16


def pad_to_multiple(image: Tensor) -> Tensor:
    """Replicates the last row and column until the size is a multiple of PADDED_MULTIPLE."""
    bottom, right = ((PADDED_MULTIPLE - size % PADDED_MULTIPLE) % PADDED_MULTIPLE for size in image.shape[2:])
    return functional.pad(image, (0, right, 0, bottom), mode="replicate")


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = create_linear_convolution(width, width, 3)

    def forward(self, maps: Tensor) -> Tensor:
        return functional.relu(maps + self.branch(maps))


class Mixer(nn.Module):
    """A depthwise convolution followed by a pointwise MLP: a large receptive field with few weights."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            create_linear_convolution(width, width, size, groups=width),
            create_convolution(width, 2 * width, 1),
            create_linear_convolution(2 * width, width),
        )
        nn.init.constant_(self.branch[-1][-1].weight, 0.2)

    def forward(self, maps: Tensor) -> Tensor:
        return maps + self.branch(maps)


class UNet(nn.Module):
    """The encoder down to stride 8 and the decoder. A subclass supplies the context at stride 8."""

    def __init__(self, half: int, quarter: int, eighth: int) -> None:
        super().__init__()
        self.to_half = create_convolution(3, half, 4, 2)
        self.to_quarter = nn.Sequential(create_convolution(half, quarter, 3, 2), Residual(quarter))
        self.to_eighth = nn.Sequential(create_convolution(quarter, eighth, 3, 2), Residual(eighth))
        self.at_eighth = nn.Sequential(Residual(eighth), Residual(eighth))
        self.from_eighth = create_linear_convolution(eighth, quarter)
        self.at_quarter = Residual(quarter)
        self.from_quarter = create_linear_convolution(quarter, half)
        self.at_half = Residual(half)
        self.boundaries = nn.Conv2d(half, 4, 1)
        self.coarse_features = nn.Conv2d(eighth, FEATURE_COUNT, 1)
        self.fine_features = nn.Conv2d(quarter, FEATURE_COUNT, 1)
        nn.init.constant_(self.boundaries.bias, -2.0)

    def compute_context(self, image: Tensor, eighth: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the context to add to the stride-8 maps `eighth`, and a coarse semantic embedding of `image`."""
        raise NotImplementedError

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Maps sRGB in [0, 1] to boundary logits, unit-length features, and the embedding of `compute_context`."""
        height, width = image.shape[2:]
        image = pad_to_multiple(image).contiguous(memory_format=torch.channels_last)
        half = self.to_half(image - 0.45)
        quarter = self.to_quarter(half)
        eighth = self.to_eighth(quarter)
        context, embedding = self.compute_context(image, eighth)
        eighth = self.at_eighth(eighth + context)
        quarter = self.at_quarter(quarter + upsample_twofold(self.from_eighth(eighth)))
        half = self.at_half(half + upsample_twofold(self.from_quarter(quarter)))

        logits = functional.pixel_shuffle(self.boundaries(half), 2)[:, :, :height, :width]
        features = self.fine_features(quarter) + upsample_twofold(self.coarse_features(eighth))
        rows, columns = ((size + FEATURE_STRIDE - 1) // FEATURE_STRIDE for size in (height, width))
        features = features[:, :, :rows, :columns].float()
        return smooth_binomial(logits.float()), normalize_features(features), embedding

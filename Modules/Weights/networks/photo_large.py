"""The large network, which takes its context from a pretrained backbone."""

import torch
from dinov2 import OUTPUT_LAYERS, WIDTH, Dinov2, PretrainedWeights
from layers import Mixer, UNet, create_linear_convolution, resize_bilinear
from torch import Tensor, nn

STRIDE_8_WIDTH, HEAD_WIDTH = 96, 192
PIXELS_PER_TOKEN = 16
DROPOUT = 0.2


class PhotoLarge(UNet):
    def __init__(self, pretrained: PretrainedWeights) -> None:
        super().__init__(32, 64, STRIDE_8_WIDTH)
        self.backbone = Dinov2(pretrained)
        self.head = nn.Sequential(
            nn.Dropout2d(DROPOUT),
            create_linear_convolution(len(OUTPUT_LAYERS) * WIDTH, HEAD_WIDTH),
            *(Mixer(HEAD_WIDTH, 5) for _ in range(3)),
            create_linear_convolution(HEAD_WIDTH, STRIDE_8_WIDTH),
        )

    def compute_context(self, image: Tensor, eighth: Tensor) -> tuple[Tensor, Tensor]:
        rows, columns = (size // PIXELS_PER_TOKEN for size in image.shape[2:])
        tokens = self.backbone(image, rows, columns)
        context = resize_bilinear(self.head(torch.cat(tokens, 1)), eighth.shape[2:])
        return context.to(eighth.dtype), tokens[-1]

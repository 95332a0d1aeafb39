"""The small network, which is embedded."""

import torch
from layers import Mixer, UNet, create_convolution, create_linear_convolution, upsample_twofold
from torch import Tensor, nn

STRIDE_8_WIDTH, STRIDE_16_WIDTH, STRIDE_32_WIDTH = 64, 128, 160


class Photo(UNet):
    """Computes its context with further encoder levels, at stride 16 (near) and stride 32 (far)."""

    def __init__(self) -> None:
        super().__init__(16, 32, STRIDE_8_WIDTH)
        self.to_near = nn.Sequential(
            create_convolution(STRIDE_8_WIDTH, STRIDE_16_WIDTH, 3, 2), *(Mixer(STRIDE_16_WIDTH, 5) for _ in range(2))
        )
        self.to_far = nn.Sequential(
            create_convolution(STRIDE_16_WIDTH, STRIDE_32_WIDTH, 3, 2), *(Mixer(STRIDE_32_WIDTH, 5) for _ in range(2))
        )
        self.gate = nn.Conv2d(STRIDE_32_WIDTH, STRIDE_32_WIDTH, 1)
        self.from_far = nn.Sequential(
            Mixer(STRIDE_32_WIDTH, 5), create_linear_convolution(STRIDE_32_WIDTH, STRIDE_16_WIDTH)
        )
        self.at_near = nn.Sequential(*(Mixer(STRIDE_16_WIDTH, 5) for _ in range(2)))
        self.from_near = create_linear_convolution(STRIDE_16_WIDTH, STRIDE_8_WIDTH)

    def compute_context(self, image: Tensor, eighth: Tensor) -> tuple[Tensor, Tensor]:
        near = self.to_near(eighth)
        far = self.to_far(near)
        far = self.from_far(far * torch.sigmoid(self.gate(far.mean((2, 3), keepdim=True))))
        near = self.at_near(near + upsample_twofold(far)[:, :, : near.shape[2], : near.shape[3]])
        return upsample_twofold(self.from_near(near)), near

"""Random photometric augmentation of a 1 x 3 x height x width image."""

import math
import random

import torch
from layers import smooth_binomial
from torch import Tensor

DCT_BLOCK_EXTENT = 8


def draw_bernoulli(probability: float) -> bool:
    return random.random() < probability


def compute_luma(image: Tensor) -> Tensor:
    return 0.299 * image[:, :1] + 0.587 * image[:, 1:2] + 0.114 * image[:, 2:]


def jitter_color(image: Tensor) -> Tensor:
    """Randomly changes hue, saturation, white balance, contrast, brightness and gamma."""
    if draw_bernoulli(0.2):
        return image
    gray = compute_luma(image)
    image = torch.lerp(
        image, image.roll(random.choice((-1, 1)), 1), random.uniform(0, 1 if draw_bernoulli(0.15) else 0.1)
    )
    image = gray + (image - compute_luma(image)) * random.uniform(0.5, 1.5)
    gain = random.uniform(0.7, 1.25) * image.new_empty(3, 1, 1).uniform_(0.92, 1.08)
    image = torch.lerp(gray.mean(), image, random.uniform(0.65, 1.3)) * gain
    return image.clamp(0, 1) ** math.exp(random.uniform(-0.35, 0.35))


def simulate_jpeg(image: Tensor) -> Tensor:
    """Quantises the DCT of each block, as JPEG does: chroma more coarsely than luma."""
    frequencies = torch.arange(DCT_BLOCK_EXTENT, device=image.device)
    basis = torch.cos(frequencies[:, None] * (frequencies + 0.5) * math.pi / DCT_BLOCK_EXTENT)
    basis = basis / basis.norm(dim=1, keepdim=True)
    basis = torch.kron(basis, basis)
    step = random.uniform(0.01, 0.06) * (1 + (frequencies[:, None] + frequencies).flatten() / 2)

    def quantize(planes: Tensor, step: Tensor) -> Tensor:
        blocks = planes.reshape(-1, DCT_BLOCK_EXTENT, planes.shape[3] // DCT_BLOCK_EXTENT, DCT_BLOCK_EXTENT).transpose(
            1, 2
        )
        values = ((blocks.reshape(-1, DCT_BLOCK_EXTENT * DCT_BLOCK_EXTENT) @ basis.T / step).round() * step) @ basis
        return values.view(blocks.shape).transpose(1, 2).reshape(planes.shape)

    gray = compute_luma(image)
    return quantize(gray, step) + quantize(image - gray, 2 * step)


def degrade_image(image: Tensor) -> Tensor:
    """Applies each with a fixed probability: blur or sharpening, noise, JPEG artefacts and conversion to grey."""
    if draw_bernoulli(0.3):
        image = torch.lerp(image, smooth_binomial(smooth_binomial(image)), random.uniform(-0.7, 1))
    if draw_bernoulli(0.2):
        image = image + torch.randn_like(image) * random.uniform(0, 0.05)
    if draw_bernoulli(0.2):
        image = simulate_jpeg(image)
    if draw_bernoulli(0.12):
        image = compute_luma(image).expand_as(image)
    return image.clamp(0, 1)

"""Training images, and random patches of them."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from augmentation import degrade_image, draw_bernoulli, jitter_color
from layers import PADDED_MULTIPLE
from PIL import Image
from torch import Tensor
from torch.nn import functional

ANNOTATOR_COUNT = 6
ZOOM_RANGE = (0.62, 1.5)


@dataclass
class TrainingImage:
    image: Tensor  # 3 x height x width, in [0, 1].
    labels: Tensor | None  # ANNOTATOR_COUNT x height x width.
    # A teacher's outputs for the padded image, by stride.
    teacher_outputs: dict[int, Tensor] = field(default_factory=dict)


class PatchBatch(NamedTuple):
    image: Tensor
    labels: Tensor
    is_labeled: Tensor  # Inside an annotated image.
    teacher_outputs: list[Tensor]


def read_annotations(directory: Path) -> Tensor:
    annotations = [np.array(Image.open(path)).astype(np.int16) for path in sorted(directory.iterdir())]
    return torch.from_numpy(np.stack([annotations[index % len(annotations)] for index in range(ANNOTATOR_COUNT)]))


def read_training_images(split: Path, device: torch.device, *, annotated: bool) -> list[TrainingImage]:
    return [
        TrainingImage(
            torch.from_numpy(np.array(Image.open(path).convert("RGB"))).permute(2, 0, 1).contiguous().to(device) / 255,
            read_annotations(split / "truth" / path.stem).to(device) if annotated else None,
        )
        for path in sorted((split / "images").iterdir())
    ]


def reflect_position(position: Tensor, size: int) -> Tensor:
    """Reflects `position`, measured from the image's edge, into the range of the pixel centres."""
    return (size - (position.remainder(2 * size) - size).abs()).clamp(0.5, size - 0.5)


def resample(maps: Tensor, x: Tensor, y: Tensor, stride: int = 1, mode: str = "bilinear") -> Tensor:
    grid = torch.stack([x * (2 / stride / maps.shape[2]) - 1, y * (2 / stride / maps.shape[1]) - 1], 2)
    return functional.grid_sample(maps[None], grid[None], mode, "border", align_corners=False)


def sample_patch(example: TrainingImage, extent: int) -> PatchBatch:
    """Samples a square patch with random zoom, aspect ratio, rotation and flip, and with reflection padding."""
    _, height, width = example.image.shape
    zoom, stretch, angle = 1.0, 1.0, 0.0
    # Some patches are not resampled, because resampling blurs.
    if draw_bernoulli(0.8):
        zoom = math.exp(random.uniform(math.log(ZOOM_RANGE[0]), math.log(ZOOM_RANGE[1])))
        stretch = math.exp(random.uniform(-0.12, 0.12))
        angle = random.uniform(-1, 1) * (math.pi if draw_bernoulli(0.1) else random.choice((0, 0.3)))
    flip = random.choice((-1, 1))
    centre = [
        round(size / 2 + random.uniform(-0.5, 0.5) * (abs(size - extent / zoom) + 16)) for size in (width, height)
    ]

    def compute_positions(stride: int) -> tuple[Tensor, Tensor]:
        offsets = torch.arange(0, extent, stride, device=example.image.device) + (stride - extent) / 2
        x_offsets, y_offsets = offsets * (flip * stretch / zoom), offsets[:, None] / (stretch * zoom)
        cosine, sine = math.cos(angle), math.sin(angle)
        return centre[0] + x_offsets * cosine - y_offsets * sine, centre[1] + x_offsets * sine + y_offsets * cosine

    x, y = compute_positions(1)
    is_labeled = (x > 0) & (x < width) & (y > 0) & (y < height) & (example.labels is not None)
    x, y = reflect_position(x, width), reflect_position(y, height)
    image = degrade_image(jitter_color(resample(example.image, x, y, mode="bicubic").clamp(0, 1)))
    if example.labels is None:
        labels = image.new_zeros(ANNOTATOR_COUNT, extent, extent, dtype=torch.int16)
    else:
        nearest = (y.long() * width + x.long()).view(1, -1).expand(ANNOTATOR_COUNT, -1)
        labels = example.labels.flatten(1).gather(1, nearest).view(ANNOTATOR_COUNT, extent, extent)

    teacher_outputs = []
    for stride, maps in example.teacher_outputs.items():
        x, y = compute_positions(stride)
        teacher_outputs.append(resample(maps, reflect_position(x, width), reflect_position(y, height), stride))
    return PatchBatch(image, labels[None], is_labeled[None, None], teacher_outputs)


def sample_batch(examples: Sequence[TrainingImage], batch_size: int, size_multiple_count: int) -> PatchBatch:
    """Samples patches of images, weighted by area. Their extent is not a size multiple, so training covers padding."""
    selected = random.choices(examples, [example.image.numel() for example in examples], k=batch_size)
    extent = size_multiple_count * PADDED_MULTIPLE - PADDED_MULTIPLE // 2
    image, labels, is_labeled, teacher_outputs = zip(
        *(sample_patch(example, extent) for example in selected), strict=True
    )
    return PatchBatch(
        torch.cat(image),
        torch.cat(labels),
        torch.cat(is_labeled),
        [torch.cat(maps) for maps in zip(*teacher_outputs, strict=True)],
    )

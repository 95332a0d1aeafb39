"""Losses on boundaries and features, against the annotators or a teacher network."""

from collections.abc import Callable

import torch
from dataset import PatchBatch
from layers import FEATURE_STRIDE
from torch import Tensor
from torch.nn import functional

BOUNDARY_WEIGHT = 2.0
LINE_LENGTH = 7
OFFSETS = (1, 3, 8, 20)
RANDOM_POINT_COUNT = 256


def compute_masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).mean() / mask.float().mean().clamp(min=0.05)


def find_boundaries(labels: Tensor) -> Tensor:
    """Returns a mask of the pixels on both sides of each face between two labels."""
    differs_in_x, differs_in_y = labels[..., 1:] != labels[..., :-1], labels[..., 1:, :] != labels[..., :-1, :]
    targets = torch.zeros_like(labels, dtype=torch.bool)
    targets[..., 1:] |= differs_in_x
    targets[..., :-1] |= differs_in_x
    targets[..., 1:, :] |= differs_in_y
    targets[..., :-1, :] |= differs_in_y
    return targets


def pool_along_lines(maps: Tensor) -> list[Tensor]:
    """Max-pools along horizontal and along vertical line segments of LINE_LENGTH pixels."""
    maps = maps.contiguous(memory_format=torch.channels_last)
    return [functional.max_pool2d(maps, size, 2) for size in ((1, LINE_LENGTH), (LINE_LENGTH, 1))]


def compute_boundary_loss(logits: Tensor, patches: PatchBatch) -> Tensor:
    """Cross-entropy at each pixel, and at the maximum of each line segment.

    Annotators place the same boundary a few pixels apart, which blurs their mean. They do agree on whether a line
    segment crosses it, so the second term raises the peak to the fraction of annotators who drew the boundary.
    """

    def cross_entropy(logits: Tensor, fraction: Tensor) -> Tensor:
        return BOUNDARY_WEIGHT * fraction * functional.softplus(-logits) + (1 - fraction) * functional.softplus(logits)

    targets = find_boundaries(patches.labels).float()
    loss = compute_masked_mean(cross_entropy(logits, targets.mean(1, keepdim=True)), patches.is_labeled)
    for maxima, pooled_targets, pooled_unlabeled in zip(
        pool_along_lines(logits),
        pool_along_lines(targets),
        pool_along_lines((~patches.is_labeled).float()),
        strict=True,
    ):
        loss = loss + 0.5 * compute_masked_mean(
            cross_entropy(maxima, pooled_targets.mean(1, keepdim=True)), pooled_unlabeled == 0
        )
    return loss


def dot(first: Tensor, second: Tensor) -> Tensor:
    return (first * second).sum(1, keepdim=True)


def compute_agreement(first: Tensor, second: Tensor) -> Tensor:
    return (first == second).float().mean(1, keepdim=True)


def compute_pair_loss(
    features: Tensor, reference: Tensor, is_labeled: Tensor, compare: Callable[..., Tensor]
) -> Tensor:
    """The squared error of feature dot products: at OFFSETS, and between all pairs of some random grid points."""

    def compute_offset_loss(axis: int, offset: int) -> Tensor:
        def get_shifted_pair(maps: Tensor) -> tuple[Tensor, Tensor]:
            length = maps.shape[axis] - offset
            return maps.narrow(axis, 0, length), maps.narrow(axis, offset, length)

        return compute_masked_mean(
            (dot(*get_shifted_pair(features)) - compare(*get_shifted_pair(reference))).square(),
            torch.logical_and(*get_shifted_pair(is_labeled)),
        )

    points = torch.randint(features.shape[2] * features.shape[3], (RANDOM_POINT_COUNT,), device=features.device)
    vectors, references, valid = (maps.flatten(2).index_select(2, points) for maps in (features, reference, is_labeled))
    errors = (vectors.mT @ vectors)[:, None] - compare(references[..., None], references[..., None, :])
    random_pair_loss = compute_masked_mean(errors.square(), valid[..., None] & valid[..., None, :])
    offset_loss = torch.stack([compute_offset_loss(axis, offset) for axis in (2, 3) for offset in OFFSETS]).mean()
    return random_pair_loss + 3 * offset_loss


def compute_affinity_loss(features: Tensor, patches: PatchBatch) -> Tensor:
    """Regresses the dot product of two features on the fraction of annotators who put them in one segment."""
    # A feature grid point lies between two pixels, so half of the annotators are sampled at each.
    before, after = (slice(start, None, FEATURE_STRIDE) for start in (FEATURE_STRIDE // 2 - 1, FEATURE_STRIDE // 2))
    labels = torch.cat([patches.labels[:, ::2, before, before], patches.labels[:, 1::2, after, after]], 1)
    return compute_pair_loss(features, labels, patches.is_labeled[..., after, after], compute_agreement)


def compute_annotator_loss(logits: Tensor, features: Tensor, patches: PatchBatch) -> Tensor:
    return compute_boundary_loss(logits, patches) + compute_affinity_loss(features, patches)


def compute_teacher_loss(logits: Tensor, features: Tensor, boundaries: Tensor, teacher_features: Tensor) -> Tensor:
    cross_entropy = functional.binary_cross_entropy_with_logits
    loss = cross_entropy(logits, boundaries)
    for maxima, teacher_maxima in zip(pool_along_lines(logits), pool_along_lines(boundaries), strict=True):
        loss = loss + 0.5 * cross_entropy(maxima, teacher_maxima)
    return loss + compute_pair_loss(features, teacher_features, torch.ones_like(features[:, :1], dtype=torch.bool), dot)

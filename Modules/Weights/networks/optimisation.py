"""The training loop: Muon (Jordan et al., 2024) for the hidden convolutions, and AdamW for the other weights."""

import time
from collections import defaultdict
from collections.abc import Callable

import torch
from device import has_bfloat16
from torch import Tensor, nn

WARM_UP_STEPS = 30
WEIGHT_DECAY = 0.05
REPORT_COUNT = 20


def orthogonalise(matrices: Tensor) -> Tensor:
    """Brings the singular values of a stack of matrices near 1, by Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    matrices = matrices.bfloat16() if has_bfloat16(matrices.device) else matrices
    for _ in range(5):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=3.4445)
    return matrices.float()


class Optimiser:
    def __init__(self, network: nn.Module) -> None:
        self.weights_by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        kernels: list[Tensor] = []
        vectors: list[Tensor] = []
        for weight in network.parameters():
            if weight.ndim == 4 and min(weight.shape[:2]) >= 16:
                self.weights_by_shape[weight.shape].append(weight)
            else:
                (kernels if weight.ndim > 1 else vectors).append(weight)
        self.momenta = {
            shape: torch.zeros_like(torch.stack(weights)) for shape, weights in self.weights_by_shape.items()
        }
        groups = [{"params": kernels, "weight_decay": WEIGHT_DECAY}, {"params": vectors, "weight_decay": 0.0}]
        self.adam = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)

    def step(self, learning_rate: float) -> None:
        for group in self.adam.param_groups:
            group["lr"] = learning_rate
        self.adam.step()
        with torch.no_grad():
            for shape, weights in self.weights_by_shape.items():
                gradients = torch.stack([weight.grad for weight in weights])
                direction = gradients.lerp(self.momenta[shape].lerp_(gradients, 0.05), 0.95).flatten(2)
                # This factor matches the RMS of the updates to AdamW's.
                updates = orthogonalise(direction) * (0.2 * max(direction.shape[1:]) ** 0.5)
                updates = learning_rate * (updates.reshape(-1, *shape) + WEIGHT_DECAY * torch.stack(weights))
                for weight, update in zip(weights, updates, strict=True):
                    weight.sub_(update)


def minimise(
    compute_loss: Callable[[], Tensor], network: nn.Module, step_count: int, peak_learning_rate: float
) -> None:
    """Trains `network`. The learning rate warms up linearly, then decays linearly to 0."""
    optimiser = Optimiser(network)
    start, interval, loss_sum = time.monotonic(), max(step_count // REPORT_COUNT, 1), 0.0
    for step_index in range(1, step_count + 1):
        network.zero_grad()
        loss = compute_loss()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step(peak_learning_rate * min(step_index / WARM_UP_STEPS, 1 - (step_index - 1) / step_count))
        loss_sum += loss.item()
        if step_index % interval == 0:
            print(
                f"step {step_index} of {step_count}: loss {loss_sum / interval:.4f}, {time.monotonic() - start:.0f} s",
                flush=True,
            )
            loss_sum = 0.0

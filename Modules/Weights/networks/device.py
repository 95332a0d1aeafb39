"""The device and the precision of training."""

import torch
from torch import Tensor, nn


def select_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def run_network(network: nn.Module, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Runs `network` on `image`, in bfloat16 if the device supports it."""
    with torch.autocast(image.device.type, torch.bfloat16, enabled=has_bfloat16(image.device)):
        logits, features, embedding = network(image)
    return logits, features, embedding.float()

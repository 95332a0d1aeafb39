"""Train the network of photo-large on annotated images, or distil it into that of photo, and write the ONNX file."""

import argparse
import random
from pathlib import Path

import dinov2
import fetch
import photo
import torch
from dataset import TrainingImage, read_training_images, sample_batch
from device import run_network, select_device
from export import LARGE_PERCENT, export_onnx
from layers import FEATURE_STRIDE, PADDED_MULTIPLE, UNet, pad_to_multiple, resize_bilinear
from losses import compute_annotator_loss, compute_teacher_loss
from optimisation import minimise
from photo_large import PhotoLarge
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

STEP_COUNTS = {"photo-large": 900, "photo": 11000}
BATCH_SIZES = {"photo-large": 4, "photo": 6}
OUTPUTS = {"photo-large": fetch.PARTIAL_PHOTO_LARGE, "photo": Path(__file__).with_name("photo.onnx")}
ANNOTATOR_WEIGHT = 0.25
TOKEN_WEIGHT = 1.0


def train_large(network: PhotoLarge, examples: list[TrainingImage], step_count: int, batch_size: int) -> None:
    def compute_loss() -> Tensor:
        patches = sample_batch(examples, batch_size=batch_size, size_multiple_count=20)
        logits, features, _ = run_network(network, patches.image)
        return compute_annotator_loss(logits, features, patches)

    minimise(compute_loss, network, step_count, peak_learning_rate=2e-3)


def compute_teacher_outputs(teacher: PhotoLarge, examples: list[TrainingImage]) -> None:
    teacher.eval()
    with torch.no_grad():
        for example in examples:
            image = pad_to_multiple(example.image[None])
            _, features, tokens = run_network(teacher, image)
            size = image.shape[2:]
            upscaled = resize_bilinear(image, [length * LARGE_PERCENT // 100 for length in size])
            logits = resize_bilinear(run_network(teacher, upscaled)[0], size)
            example.teacher_outputs = {1: logits[0].sigmoid(), FEATURE_STRIDE: features[0], PADDED_MULTIPLE: tokens[0]}


def train_small(network: photo.Photo, examples: list[TrainingImage], step_count: int, batch_size: int) -> None:
    """Distils the teacher into `network`, with an auxiliary loss on the tokens of the teacher's backbone."""
    to_tokens = nn.Linear(photo.STRIDE_16_WIDTH, dinov2.WIDTH, device=select_device())

    def compute_loss() -> Tensor:
        patches = sample_batch(examples, batch_size=batch_size, size_multiple_count=16)
        boundaries, vectors, tokens = patches.teacher_outputs
        logits, features, embedding = run_network(network, patches.image)
        similarity = functional.cosine_similarity(to_tokens(embedding.movedim(1, 3)), tokens.movedim(1, 3), 3)
        return (
            compute_teacher_loss(logits, features, boundaries, vectors)
            + ANNOTATOR_WEIGHT * compute_annotator_loss(logits, features, patches)
            + TOKEN_WEIGHT * (1 - similarity.mean())
        )

    minimise(compute_loss, nn.ModuleList([network, to_tokens]), step_count, peak_learning_rate=4e-3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=STEP_COUNTS, help="photo needs the checkpoint of photo-large")
    parser.add_argument("data", type=Path, help="the directory of data sets")
    parser.add_argument("checkpoints", type=Path, help="the output directory for NAME.safetensors")
    parser.add_argument("--steps", type=int, help=f"by default {STEP_COUNTS}")
    parser.add_argument("--batch", type=int, help=f"the patches in a step; by default {BATCH_SIZES}")
    parser.add_argument("--backbone", type=Path, help="the backbone's model.safetensors, instead of downloading it")
    parser.add_argument(
        "-o", "--output", type=Path, help="the ONNX file; by default the one in this script's directory"
    )
    arguments = parser.parse_args()
    name, step_count = arguments.name, arguments.steps or STEP_COUNTS[arguments.name]
    batch_size = arguments.batch or BATCH_SIZES[name]
    teacher = arguments.checkpoints / "photo-large.safetensors"
    if name == "photo" and not teacher.is_file():
        parser.error(f"{teacher} is missing; train photo-large first")
    arguments.checkpoints.mkdir(parents=True, exist_ok=True)

    random.seed(0)
    torch.manual_seed(0)
    device = select_device()
    examples = read_training_images(arguments.data / "bsds500/train", device, annotated=True)
    backbone_path = arguments.backbone or fetch.download_weights(fetch.HUB_SOURCES["photo-large"])
    large = PhotoLarge(load_file(backbone_path, str(device)))
    large.to(device, memory_format=torch.channels_last)
    network: UNet = large
    if name == "photo-large":
        train_large(large, examples, step_count, batch_size)
    else:
        examples += read_training_images(arguments.data / "sbd/train", device, annotated=False)
        large.load_state_dict(load_file(teacher))
        compute_teacher_outputs(large, examples)
        network = small = photo.Photo().to(device, memory_format=torch.channels_last)
        train_small(small, examples, step_count, batch_size)

    weights = {key: value.contiguous() for key, value in network.state_dict().items()}
    save_file(weights, arguments.checkpoints / f"{name}.safetensors")
    export_onnx(network, arguments.output or OUTPUTS[name])


if __name__ == "__main__":
    main()

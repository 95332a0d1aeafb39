"""Train MONAI's U-Net for a given CPU time, and write its labels for the test split.

Usage: peer_unet.py DATA_SET CPU_SECONDS OUTPUT_DIRECTORY

It needs monai, torch and SimpleITK. Score the result with
`segtree evaluate OUTPUT_DIRECTORY --truth DATA_SET/test/truth --classes`.
"""

import sys
import time
from pathlib import Path

import SimpleITK
import torch
from monai import inferers, losses, transforms
from monai.networks import nets

PATCH_SIZE = (32, 32, 32)


def read_volume(path: Path) -> torch.Tensor:
    return torch.from_numpy(SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(path, SimpleITK.sitkFloat32)))[None]


def main(data_set: Path, cpu_seconds: float, output_directory: Path) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    normalize = transforms.NormalizeIntensity(nonzero=True)
    prepare = transforms.Compose(
        [transforms.SpatialPadd(["image", "truth"], PATCH_SIZE), transforms.FgBgToIndicesd("truth")]
    )
    cases = [
        prepare({"image": normalize(read_volume(path)), "truth": read_volume(data_set / "train/truth" / path.name)})
        for path in sorted((data_set / "train/images").iterdir())
    ]
    class_count = 1 + max(int(case["truth"].max()) for case in cases)
    crop = transforms.RandCropByPosNegLabeld(
        ["image", "truth"],
        "truth",
        PATCH_SIZE,
        pos=3,
        fg_indices_key="truth_fg_indices",
        bg_indices_key="truth_bg_indices",
    ).set_random_state(0)
    network = nets.UNet(3, 1, class_count, channels=(16, 32, 64, 128), strides=(2, 2, 2), num_res_units=2)
    optimizer = torch.optim.AdamW(network.parameters())
    compute_loss = losses.DiceCELoss(include_background=False, to_onehot_y=True, softmax=True, batch=True)

    start = time.process_time()
    step_count = 0
    while (progress := (time.process_time() - start) / cpu_seconds) < 1:
        patches = [crop(cases[index])[0] for index in torch.randint(len(cases), (2,))]
        images, truths = (torch.stack([patch[key].as_tensor() for patch in patches]) for key in ("image", "truth"))
        optimizer.param_groups[0]["lr"] = 0.01 * (1 - progress)
        optimizer.zero_grad()
        compute_loss(network(images), truths).backward()
        optimizer.step()
        step_count += 1
    print(step_count, "steps")

    output_directory.mkdir(parents=True, exist_ok=True)
    keep_largest = transforms.KeepLargestConnectedComponent(is_onehot=False)
    network.eval()
    for path in sorted((data_set / "test/images").iterdir()):
        with torch.no_grad():
            logits = inferers.sliding_window_inference(
                normalize(read_volume(path))[None], PATCH_SIZE, 8, network, overlap=0.25, mode="gaussian"
            )
        labels = SimpleITK.GetImageFromArray(keep_largest(logits.argmax(1))[0].byte().numpy())
        labels.CopyInformation(SimpleITK.ReadImage(path))
        SimpleITK.WriteImage(labels, output_directory / path.name)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), Path(sys.argv[3]))

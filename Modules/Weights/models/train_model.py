"""Retrain an embedded model from the recipes in its own file. Run it as `./run train-model NAME`."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import SimpleITK

NAMES = ["iscra", "boykov-jolly", "sst-utree", "sst-swaptree", "photo", "photo-large"]
LUMA = (0.299, 0.587, 0.114)


def write_gray_split(split: Path, output_directory: Path) -> Path:
    (output_directory / "images").mkdir(parents=True)
    (output_directory / "truth").symlink_to((split / "truth").resolve())
    for path in (split / "images").iterdir():
        gray = np.rint(SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(path)) @ LUMA).astype(np.uint8)
        SimpleITK.WriteImage(SimpleITK.GetImageFromArray(gray), output_directory / "images" / f"{path.stem}.png")
    return output_directory


def write_cube_split(split: Path, output_directory: Path, z_starts: range) -> Path:
    """Divide the only volume of `split` into cubes that start at `z_starts` and have its step as their extent."""
    extent = z_starts.step
    for subdirectory in ("images", "truth"):
        (output_directory / subdirectory).mkdir(parents=True)
        volume = SimpleITK.ReadImage(next((split / subdirectory).iterdir()))
        for z in z_starts:
            for y in range(0, volume.GetHeight() - extent + 1, extent):
                for x in range(0, volume.GetWidth() - extent + 1, extent):
                    cube = volume[x : x + extent, y : y + extent, z : z + extent]
                    SimpleITK.WriteImage(cube, output_directory / subdirectory / f"{x}-{y}-{z}.nrrd")
    return output_directory


def generate_train_arguments(name: str, data_directory: Path, temporary_directory: Path) -> Iterator[str | Path]:
    train, val, volume = (
        data_directory / "bsds500/train",
        data_directory / "bsds500/val",
        data_directory / "em-neuroproof/train",
    )
    yield train
    if not name.startswith("sst"):
        yield write_gray_split(train, temporary_directory / "grey-train")
    if not name.startswith(("iscra", "photo")):
        yield write_cube_split(volume, temporary_directory / "cubes-train", range(0, 80, 40))
        yield from ("--validation", write_cube_split(volume, temporary_directory / "cubes-val", range(80, 120, 40)))
    if name == "iscra":
        yield from ("--surfaces", data_directory / "sbd/train")
        return
    yield from ("--any-channels", "--validation", val)
    if not name.startswith("sst"):
        yield from ("--validation", write_gray_split(val, temporary_directory / "grey-val"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the directory of data sets")
    parser.add_argument("segtree", type=Path, help="the path of the segtree executable")
    parser.add_argument("name", choices=NAMES, help="the embedded model")
    arguments = parser.parse_args()

    model = Path(__file__).with_name(f"{arguments.name}.json")
    with tempfile.TemporaryDirectory() as temporary_directory:
        trained = Path(temporary_directory, "trained.json")
        options = [
            *generate_train_arguments(arguments.name, arguments.data, Path(temporary_directory)),
            "--from",
            model,
            "-o",
            trained,
        ]
        subprocess.run([arguments.segtree, "train", *options], check=True)
        model.write_bytes(trained.read_bytes())


if __name__ == "__main__":
    main()

"""Benchmarks of each operation through C++, Python and the command, on inputs of several sizes and kinds."""

import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import SimpleITK
from harness import BenchmarkSuite, Measurements
from peer_scores import read_array
from peers import Array
from timing import time_milliseconds, time_seconds

MODELS_2D = ["photo", "photo-large", "mpb", "gpb-ucm", "iscra", "boykov-jolly", "sst-utree", "sst-swaptree"]
OPERATIONS = ["generic", "tree", "cut", "sample", "uncertainty", "tables", "read_tree", "write_tree"]
OPERATIONS += ["evaluate_regions", "benchmark"]
SLOW_OPERATIONS = ["evaluate_boundaries", "export", "train"]


def crop_or_pad(array: Array, shape: Sequence[int]) -> Array:
    """Crop the leading axes to `shape`, or pad them to it by mirroring."""
    widths = [(0, max(0, requested - size)) for size, requested in zip(array.shape, shape, strict=False)]
    padded = np.pad(array, widths + [(0, 0)] * (array.ndim - len(shape)), "symmetric")
    return np.ascontiguousarray(padded[tuple(map(slice, shape))])


def generate_edge_cases(image: Array, truth: Array) -> Iterator[tuple[str, dict[str, Array], float]]:
    """Yield the name, the arrays by role and the slice thickness of each case. All have the shape of `image`."""
    case = {"images": image, "truth": truth}
    mask = np.zeros(image.shape, np.uint8)
    mask[tuple(slice(size // 3, 2 * size // 3) for size in image.shape)] = 1
    superpixels = np.ones(image.shape, np.uint32)
    single_voxels = superpixels[1:-1:4, 1:-1:3, 1:-1:3]
    single_voxels[...] = 2 + np.arange(single_voxels.size).reshape(single_voxels.shape)
    yield "thick slices", case, 10
    yield "16 channels", case | {"images": np.stack([np.roll(image, shift, 0) for shift in range(16)], -1)}, 1
    yield "mostly masked", case | {"masks": mask}, 1
    yield "mostly constant", case | {"images": image * mask}, 1
    yield "uniform noise", case | {"images": np.random.default_rng(0).integers(0, 256, image.shape, np.uint8)}, 1
    yield f"one region with {single_voxels.size:,} neighbours", case | {"superpixels": superpixels}, 1


class FeatureBenchmarks(BenchmarkSuite):
    @property
    def split(self) -> Path:
        return self.temporary_directory / "split"

    def write_split(self, arrays: dict[str, Array], thickness: float = 1) -> None:
        """Write a split with one case, its tree and its labels."""
        shutil.rmtree(self.split, ignore_errors=True)
        for role, array in arrays.items():
            image = SimpleITK.GetImageFromArray(array, isVector=array.ndim > arrays["truth"].ndim)
            image.SetSpacing((1, 1, thickness)[: image.GetDimension()])
            (self.split / role).mkdir(parents=True)
            SimpleITK.WriteImage(image, self.split / role / "case.nrrd")
        if arrays["truth"].ndim == 2:
            # SimpleITK does not mark three channels as colour.
            path = self.split / "images/case.nrrd"
            path.write_bytes(path.read_bytes().replace(b"kinds: vector", b"kinds: RGB-color", 1))
        for directory in ("labels", "trees"):
            (self.split / directory).mkdir()
        self.run_segtree(*self.build_commands()["tree"])
        shutil.copy(self.split / "tree.h5", self.split / "trees/case.h5")
        self.run_segtree("cut", self.split / "tree.h5", "-o", self.split / "labels/case.nrrd")

    def build_commands(self) -> dict[str, list[str | Path]]:
        split, directory = self.split, self.temporary_directory
        tree, output = split / "tree.h5", directory / "output.nrrd"
        segment: list[str | Path] = ["segment", split / "images/case.nrrd", "-o", output]
        for option, role in (("--mask", "masks"), ("--superpixels", "superpixels")):
            segment += [option, split / role / "case.nrrd"] if (split / role).exists() else []
        evaluate: list[str | Path] = ["evaluate", split / "labels/case.nrrd", "--truth", split / "truth/case.nrrd"]
        sample: list[str | Path] = ["sample", tree, "-o", directory / "samples", "--extension", "nrrd", "--count"]
        return {
            **{model: [*segment, "--model", model] for model in ("generic", *MODELS_2D)},
            "tree": [*segment, "--model", "generic", "--tree", tree],
            "cut": ["cut", tree, "-o", output],
            "sample": [*sample, "1"],
            "uncertainty": [*sample, "0", "--uncertainty", output],
            "tables": ["cut", tree, "-o", output, "--table", directory / "a.csv", "--merges", directory / "b.csv"],
            "evaluate_regions": [*evaluate, "--skip-boundaries"],
            "evaluate_boundaries": evaluate,
            "benchmark": ["benchmark", split, "--results", split / "trees", "--skip-boundaries"],
            "export": ["export", tree, "-o", directory / "export", "--regions", "100"],
            "train": ["train", split, "-o", directory / "model.json", "--from", "generic"],
        }

    def time_operations(self, kind: str, operations: list[str], repetitions: int = 1) -> dict[str, float]:
        return self.time_cpp("segtreeFeatureBenchmarks", [kind, self.split], f"^({'|'.join(operations)})/", repetitions)

    def time_interfaces(self, name: str, kind: str, operations: list[str]) -> Measurements:
        commands = self.build_commands()
        python_operations = [operation for operation in operations if operation != "export"]
        times_by_interface = {
            "cpp": self.time_operations(kind, operations),
            "python": self.run_script("time_features.py", self.split, *python_operations),
            "command": {
                operation: time_milliseconds(partial(self.run_segtree, *commands[operation]))
                for operation in operations
                if operation in commands
            },
        }
        for operation in operations:
            values = {key: times[operation] for key, times in times_by_interface.items() if operation in times}
            yield f"{name}, {operation}, ms", values

    def make_photograph_case(self, shape: Sequence[int]) -> dict[str, Array]:
        image_path = self.list_photographs()[0]
        truth_path = min((self.data_directory / "bsds500/test/truth" / image_path.stem).iterdir())
        paths = {"images": image_path, "truth": truth_path}
        return {role: crop_or_pad(read_array(path), shape) for role, path in paths.items()}

    def make_volume_case(self, shape: Sequence[int]) -> dict[str, Array]:
        split = self.make_cube_split()
        return {role: crop_or_pad(read_array(split / role / "cube.nrrd"), shape) for role in ("images", "truth")}

    def measure_sizes(self) -> Measurements:
        for height, width in ((64, 64), (321, 481), (1015, 1521)):
            self.write_split(self.make_photograph_case((height, width)))
            yield from self.time_interfaces(
                f"{width}x{height}", "photograph", [*MODELS_2D, *OPERATIONS, *SLOW_OPERATIONS]
            )
        for extent in (32, 160, 345):
            self.write_split(self.make_volume_case([extent] * 3))
            operations = [*OPERATIONS, *SLOW_OPERATIONS, *(["mpb"] if extent < 200 else [])]
            yield from self.time_interfaces(f"{extent}^3", "volume", operations)

    def measure_edge_cases(self) -> Measurements:
        for name, arrays, thickness in generate_edge_cases(*self.make_volume_case([160] * 3).values()):
            self.write_split(arrays, thickness)
            yield from self.time_interfaces(name, "volume", OPERATIONS)

    def measure_file_formats(self) -> Measurements:
        self.write_split(self.make_volume_case([250] * 3))
        cut_times, evaluate_times = {}, {}
        for extension in ("nrrd", "nii", "nii.gz", "mha", "tif"):
            path = self.temporary_directory / f"labels.{extension}"
            cut = partial(self.run_segtree, "cut", self.split / "tree.h5", "-o", path)
            evaluate = partial(self.run_segtree, "evaluate", path, "--truth", path, "--skip-boundaries")
            cut_times[extension] = time_milliseconds(cut, 2)
            evaluate_times[extension] = time_milliseconds(evaluate)
        yield "cut, ms", cut_times
        yield "evaluate, ms", evaluate_times

    def measure_scaling(self) -> Measurements:
        for name, kind, make_case, shapes, repetitions in (
            ("2D", "photograph", self.make_photograph_case, [(321, 481), (1015, 1521)], 31),
            ("3D", "volume", self.make_volume_case, [(250, 250, 250), (625, 500, 500)], 3),
        ):
            runs = []
            for shape in shapes:
                self.write_split(make_case(shape))
                command = self.build_commands()["generic"]
                values = {
                    "cpp_milliseconds": self.time_operations(kind, ["generic"], repetitions)["generic"],
                    "command_milliseconds": 1000 * time_seconds(partial(self.run_segtree, *command), repetitions),
                }
                # In 2D, the parent process's resident set exceeds the peak of the command.
                if kind == "volume":
                    values["peak_bytes"] = self.get_peak_bytes(*command)
                runs.append(values)
                yield f"shape {shape}", values
            yield f"{name}, ratio for 10 times the pixels", {key: runs[1][key] / runs[0][key] for key in runs[0]}
        self.write_split(self.make_volume_case([250] * 3))
        yield "speedup over one thread", self.run_script("time_threads.py", self.split / "images/case.nrrd")

    def measure_blockwise(self) -> Measurements:
        yield from self.run_script("time_blockwise.py", self.make_cube_split(), self.temporary_directory).items()

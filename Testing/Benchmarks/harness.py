"""Run SegmentationTrees through each of its interfaces, for the benchmark suites."""

import json
import multiprocessing
import resource
import subprocess
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK
from peer_scores import read_array

# The name and the values of each record.
Measurements = Iterator[tuple[str, dict[str, float]]]


def run_in_subprocess(function: Callable[..., Any], *arguments: object) -> Any:  # noqa: ANN401
    """Call `function` in a new process, so that its peak memory excludes that of the caller."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


def _get_peak_bytes(command: list[str | Path]) -> int:
    subprocess.run(command, check=True, capture_output=True)
    return 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


@dataclass
class BenchmarkSuite:
    """A subclass has one method measure_NAME for each benchmark. `python` has the wheel installed."""

    data_directory: Path
    binary_directory: Path
    temporary_directory: Path
    python: Path

    def run_segtree(self, *arguments: str | Path) -> str:
        command: list[str | Path] = [self.binary_directory / "segtree", *arguments, "--quiet"]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def get_peak_bytes(self, *arguments: str | Path) -> int:
        """Run segtree, and return its peak resident set size."""
        return int(run_in_subprocess(_get_peak_bytes, [self.binary_directory / "segtree", *arguments]))

    def run_script(self, name: str, *arguments: str | Path) -> Any:  # noqa: ANN401
        """Run a script of this directory with the wheel's interpreter, and parse its output as JSON."""
        command: list[str | Path] = [self.python, Path(__file__).with_name(name), *arguments]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)

    def time_cpp(
        self, executable: str, arguments: Sequence[str | Path], pattern: str, repetitions: int
    ) -> dict[str, float]:
        """Return the median milliseconds of each Google Benchmark case that matches `pattern`."""
        command: list[str | Path] = [self.binary_directory / executable, *arguments, "--benchmark_format=json"]
        command += [f"--benchmark_filter={pattern}", f"--benchmark_repetitions={repetitions}"]
        output = subprocess.run([*command, "--benchmark_min_time=0.1s"], check=True, capture_output=True).stdout
        runs = json.loads(output)["benchmarks"]
        medians = [run for run in runs if repetitions == 1 or run.get("aggregate_name") == "median"]
        return {run["name"].split("/")[0]: run["real_time"] for run in medians}

    def make_cube_split(self) -> Path:
        """Concatenate NeuroProof's two halves into a split with one 250^3 volume."""
        source, split = self.data_directory / "em-neuroproof", self.temporary_directory / "cube"
        for role in ("images", "truth"):
            halves = [read_array(source / half / role / "volume.nrrd") for half in ("train", "test")]
            (split / role).mkdir(parents=True, exist_ok=True)
            SimpleITK.WriteImage(SimpleITK.GetImageFromArray(np.concatenate(halves)), split / role / "cube.nrrd")
        return split

    def list_photographs(self) -> list[Path]:
        """Return every twentieth test image of BSDS500."""
        return sorted((self.data_directory / "bsds500/test/images").iterdir())[::20]

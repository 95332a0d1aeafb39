"""Measure block-wise segmentation of the 250^3 cube and mirrored copies. Usage: CUBE WORK_DIRECTORY [EXTENT]"""

import json
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import itk
import numpy as np
import psutil
import zarr
from itk_segmentationtrees import blockwise
from numpy.typing import NDArray
from timing import time_seconds

Array = NDArray[Any]
BLOCK_EXTENT = 64


def compute_face_excess(labels: Array, reference: Array) -> float:
    """Return the relative excess of label changes on block faces, compared with `reference`."""

    def compute_change_rates(array: Array) -> tuple[float, float]:
        changes = [np.moveaxis(np.diff(array, axis=axis) != 0, axis, 0).mean(axis=(1, 2)) for axis in range(3)]
        return float(np.mean([rates[BLOCK_EXTENT - 1 :: BLOCK_EXTENT] for rates in changes])), float(np.mean(changes))

    (face_rate, mean_rate), (reference_face_rate, reference_mean_rate) = map(compute_change_rates, (labels, reference))
    return face_rate / mean_rate / (reference_face_rate / reference_mean_rate) - 1


def measure_accuracy(image: Array, truth: Array, work_directory: Path) -> dict[str, dict[str, float]]:
    def compute_voi(labels: Array) -> float:
        return float(itk.partition_measures_image_filter(labels, truth, ignore_label=0)["voi"])

    in_memory_labels = itk.hierarchical_segmentation_image_filter(image)
    source = zarr.create_array(work_directory / "cube.zarr", data=image, chunks=[BLOCK_EXTENT] * 3)
    results = {"250^3 in memory": {"voi": compute_voi(in_memory_labels)}}
    for stages in (0, 8):
        output = work_directory / f"cube-{stages}.zarr"
        blockwise.segment(source, output, block=BLOCK_EXTENT, block_stages=stages, progress=False)
        labels = np.asarray(zarr.open_array(output / "0"))
        results[f"250^3, {stages} block stages"] = {
            "voi": compute_voi(labels),
            "differing_fraction": float((labels != in_memory_labels).mean()),
            "excess_on_faces": compute_face_excess(labels, in_memory_labels),
        }
    return results


def write_mirrored_volume(image: Array, extent: int, path: Path) -> None:
    store = zarr.create_array(path, shape=[extent] * 3, chunks=[128] * 3, dtype=image.dtype)
    index = np.pad(np.arange(len(image)), (0, max(0, extent - len(image))), "symmetric")[:extent]
    for z in range(0, extent, 128):
        store[z : z + 128] = image[index[z : z + 128]][:, index][:, :, index]


def run_command(source: Path, *options: str) -> dict[str, float]:
    """Return the wall time, the supervoxel count, and the peak memory of the main process and in total."""
    command = [Path(sys.executable).with_name("segtree-blockwise"), source, "-o", source.with_name("labels.zarr")]
    log = source.with_name("log")
    main_process_bytes: list[int] = []
    peak_bytes, start = 0, time.perf_counter()
    with log.open("w") as stream:
        process = psutil.Popen(
            [*command, "--overwrite", "--workers", "2", "--memory-limit", "2GB", *options], stderr=stream
        )
        while process.poll() is None:
            try:
                sizes = [member.memory_info().rss for member in (process, *process.children(recursive=True))]
            except psutil.NoSuchProcess:
                continue
            main_process_bytes.append(sizes[0])
            peak_bytes = max(peak_bytes, sum(sizes))
            time.sleep(0.1)
    if process.returncode != 0:
        raise RuntimeError(log.read_text())
    supervoxels = int(log.read_text().rpartition(" regions from ")[2].split()[0])
    return {
        "seconds": time.perf_counter() - start,
        "supervoxels": supervoxels,
        "total_gigabytes": peak_bytes / 1e9,
        # The lower quartile is the baseline, at which the main process only schedules tasks.
        "bytes_per_supervoxel": (max(main_process_bytes) - float(np.quantile(main_process_bytes, 0.25))) / supervoxels,
    }


def main() -> None:
    cube, work_directory = map(Path, sys.argv[1:3])
    image, truth = (itk.array_from_image(itk.imread(cube / role / "cube.nrrd")) for role in ("images", "truth"))
    results = {} if sys.argv[3:] else measure_accuracy(image, truth, work_directory)
    in_memory_seconds = time_seconds(partial(itk.hierarchical_segmentation_image_filter, image), 5)
    for extent in map(int, sys.argv[3:] or (625, 1000)):
        write_mirrored_volume(image, extent, work_directory / f"{extent}.zarr")
        values = results[f"{extent}^3"] = run_command(work_directory / f"{extent}.zarr")
        values["time_per_voxel_ratio"] = values["seconds"] / extent**3 / (in_memory_seconds / image.size)
    print(json.dumps(results))


if __name__ == "__main__":
    main()

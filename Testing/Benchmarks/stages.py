"""Benchmarks of each pipeline step, compared with each peer on the same arrays and threads."""

import math
import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import higra
import numpy as np
import peer_scores
import SimpleITK
from harness import BenchmarkSuite, Measurements
from peer_stages import PeerStages
from timing import THREAD_COUNT, Workload, time_milliseconds

# The minimum memory traffic of each step, read and written, for an 8-bit voxel.
BYTES_PER_VOXEL = {"Normalize": 1 + 2, "Gradient": 2 + 4, "Watershed": 4 + 4, "Graph": 4 + 4 + 2, "Cut": 4 + 4}

TIMEOUT_SECONDS = 30


def time_with_timeout(workload: Workload) -> float:
    """Return milliseconds, or infinity on timeout. Some peers are very slow if a region has many neighbours."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()

    def run_workload() -> None:
        # waterz prints progress to standard output.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sender.send(time_milliseconds(workload, 2))

    process = context.Process(target=run_workload)
    process.start()
    sender.close()
    milliseconds = float(receiver.recv()) if receiver.poll(TIMEOUT_SECONDS) else math.inf
    process.kill()
    process.join()
    return milliseconds


class StageBenchmarks(BenchmarkSuite):
    def measure_stages(self) -> Measurements:
        yield from self.compare_stages("481x321", self.list_photographs()[0])
        cube_path, crop_path = self.make_cube_split() / "images/cube.nrrd", self.temporary_directory / "crop.nrrd"
        SimpleITK.WriteImage(SimpleITK.ReadImage(cube_path)[:100, :100, :100], crop_path)
        yield from self.compare_stages("100^3", crop_path)
        yield from self.compare_stages("250^3", cube_path)

    def compare_stages(self, name: str, image_path: Path) -> Measurements:
        array_path = self.temporary_directory / "arrays.npz"
        segtree_times = self.run_script("time_stages.py", image_path, array_path)
        arrays = dict(np.load(array_path))
        peers = PeerStages(*(arrays[key] for key in ("image", "gradient", "superpixels", "edges", "means", "areas")))
        times: dict[str, dict[str, float]] = {}
        for stage in ("gradient", "watershed", "graph", "merging"):
            workloads = getattr(peers, f"prepare_{stage}")()
            times[stage] = {peer: time_with_timeout(workload) for peer, workload in workloads.items()}
        times["tree"] = {"fastest_peers": sum(min(peer_times.values()) for peer_times in times.values())}
        times["cascade"] = times["merging"]
        for stage, peer_times in times.items():
            yield f"{name}, {stage}, ms", {"segtree": segtree_times[stage], **peer_times}

        if math.isinf(times["merging"]["higra"]):
            return
        tree, levels = peers.prepare_higra_tree()()
        regions = higra.labelisation_horizontal_cut_from_num_regions(tree, levels, arrays["cut"].max(), leaf_graph=None)
        table = peer_scores.count_overlaps(regions[peers.superpixels - 1], arrays["cut"])
        differences = {
            "maximum_level_difference": np.abs(np.sort(levels[tree.num_leaves() :]) - arrays["levels"]).max(),
            "voi_between_cuts": peer_scores.compute_covering_and_voi(table)[1],
        }
        yield f"{name}, agreement with Higra", differences

    def measure_bandwidth(self) -> Measurements:
        sources = [np.ones(1 << 28, np.uint8) for _ in range(THREAD_COUNT)]
        targets = [source.copy() for source in sources]
        with ThreadPoolExecutor(THREAD_COUNT) as pool:
            copy_milliseconds = time_milliseconds(lambda: list(pool.map(np.copyto, targets, sources)))
        bytes_per_millisecond = 2 * THREAD_COUNT * sources[0].size / copy_milliseconds
        yield "memory copy", {"gigabytes_per_second": bytes_per_millisecond / 1e6}
        image_path, pattern = self.make_cube_split() / "images/cube.nrrd", f"^({'|'.join(BYTES_PER_VOXEL)})/"
        for step, milliseconds in self.time_cpp("segtreeStepBenchmarks", ["volume", image_path], pattern, 5).items():
            lower_bound = BYTES_PER_VOXEL[step] * 250**3 / bytes_per_millisecond
            yield f"250^3, {step}", {"milliseconds": milliseconds, "ratio_to_copy": milliseconds / lower_bound}

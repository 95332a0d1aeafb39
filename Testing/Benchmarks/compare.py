"""Benchmarks of accuracy and of end-to-end speed, compared with the peers."""

import json
import resource
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import peer_evaluators
import peer_multicut
import peer_scores
import peers
from harness import BenchmarkSuite, Measurements, run_in_subprocess
from peer_scores import read_array, read_cases
from timing import THREAD_COUNT, time_seconds


def profile_nifty(image_path: Path, truth_path: Path) -> tuple[float, int, float]:
    """Return the seconds, the peak bytes and the supervoxels' ASA of vigra + nifty on a volume."""
    volume = read_array(image_path)
    start = time.perf_counter()
    hierarchy = peers.run_vigra_nifty(volume, 1, color=False, thread_count=THREAD_COUNT)
    elapsed = time.perf_counter() - start
    peak_bytes = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return elapsed, peak_bytes, peer_scores.compute_asa(hierarchy.superpixels, read_array(truth_path))


class ComparisonBenchmarks(BenchmarkSuite):
    def score_split(self, split: Path, *options: str) -> dict[str, Any]:
        return dict(json.loads(self.run_segtree("benchmark", split, "--json", *options)))

    def time_steps(self, kind: str, images: list[Path], pattern: str, repetitions: int) -> dict[str, float]:
        return self.time_cpp("segtreeStepBenchmarks", [kind, *images], pattern, repetitions)

    def time_steps_on_photographs(self, kind: str, pattern: str) -> dict[str, float]:
        runs = [self.time_steps(kind, [path], pattern, 3) for path in self.list_photographs()]
        return {name: statistics.mean(run[name] for run in runs) for name in runs[0]}

    def time_python(self, function: str, *images: Path) -> float:
        return float(self.run_script("time_python.py", function, *images))

    def measure_photo_peer_accuracy(self) -> Measurements:
        heights = np.geomspace(1, 4000, 99)
        curves = []
        for image, truths in read_cases(self.data_directory / "bsds500/test"):
            hierarchy = peers.run_vigra_nifty(image, 1.5, color=True, thread_count=THREAD_COUNT)
            curves.append(peer_scores.compute_curves(hierarchy, truths, heights))
        covering = np.concatenate(curves).mean(axis=0)[:, 0].max()
        voi = np.mean([curve.mean(axis=0) for curve in curves], axis=0)[:, 1].min()
        yield "bsds500, nifty", {"covering_ods": covering, "voi_ods": voi}

    def measure_photo_accuracy(self) -> Measurements:
        keys = [f"{key}_{scale}" for key in ("covering", "pri", "voi", "boundary_f") for scale in ("ods", "ois")]
        keys += ["boundary_ap", "hellinger", "energy_distance", "energy_distance_best_cut"]
        for name in ("bsds500", "sbd"):
            for model in ("generic", "photo", "photo-large"):
                scores = self.score_split(self.data_directory / name / "test", "--model", model, "--samples", "16")
                region_count = float(np.interp(0.959, scores["by_regions"]["asa"], scores["by_regions"]["regions"]))
                yield f"{name}, {model}", {key: scores[key] for key in keys} | {"regions_for_asa_959": region_count}

    def measure_scan_accuracy(self) -> Measurements:
        for name, region_count in (("mri-hippocampus", 200), ("ct-openkbp", 2000)):
            split = self.data_directory / name / "test"
            runs = defaultdict(list)
            for volume, (truth,) in read_cases(split):
                hierarchy = peers.run_vigra_nifty(
                    volume, 0.7, color=False, thread_count=THREAD_COUNT, region_count=region_count
                )
                runs["nifty"].append(peer_scores.compute_achievable_dice(peers.get_nifty_labels(hierarchy), truth))
                labels = peers.run_itk_slic(volume, round((volume.size / region_count) ** (1 / 3)))
                runs["slic"].append(peer_scores.compute_achievable_dice(labels, truth))
                runs["slic_regions"].append(len(np.unique(labels)))
            counts = {"segtree": region_count, "segtree_half_regions": region_count // 2}
            cuts = self.score_split(split, *(f"--regions={count}" for count in counts.values()))["cuts"]
            values = {key: cuts[str(count)]["achievable_dice"] for key, count in counts.items()}
            values |= {key: statistics.mean(scores) for key, scores in runs.items()}
            yield f"{name}, achievable Dice at {region_count} regions", values

    def measure_photo_speed(self) -> Measurements:
        paths = self.list_photographs()
        times: dict[str, list[float]] = defaultdict(list)
        for path in paths:
            image = read_array(path)
            for name, milliseconds in self.time_steps("photograph", [path], "Model_(generic|photo)", 5).items():
                times[name.removeprefix("Model_")].append(milliseconds)
            workloads: dict[str, Callable[[], object]] = {
                "nifty": partial(peers.run_vigra_nifty, image, 1.5, color=True, thread_count=THREAD_COUNT),
                "scikit_image": partial(peers.run_scikit_image, image),
                "command": partial(self.run_segtree, "segment", path, "-o", self.temporary_directory / "labels.png"),
            }
            for name, workload in workloads.items():
                times[name].append(1000 * time_seconds(workload, 3))
        yield "image to tree, ms", {name: statistics.mean(runs) for name, runs in times.items()}
        python_milliseconds = self.time_python("segmentation_tree_filter", paths[0])
        yield "first image to tree, ms", {"cpp": times["photo"][0], "python": python_milliseconds}
        yield "steps of the first image, ms", self.time_steps("photograph", paths[:1], "-Model", 5)

    def measure_volume_speed(self) -> Measurements:
        split = self.make_cube_split()
        image_path = split / "images/cube.nrrd"
        volume = read_array(image_path)
        segment: list[str | Path] = ["segment", image_path, "-o", self.temporary_directory / "labels.nii.gz"]

        nifty_seconds, nifty_bytes, nifty_asa = run_in_subprocess(profile_nifty, image_path, split / "truth/cube.nrrd")
        steps = self.time_steps("volume", [image_path], "-Model_[^g]|Model_gpb", 5)
        times = {
            "cpp": steps.pop("Model_generic") / 1000,
            "python": self.time_python("segmentation_tree_filter", image_path) / 1000,
            "nifty": nifty_seconds,
            "slic": time_seconds(partial(peers.run_itk_slic, volume, 10)),
            "command": time_seconds(partial(self.run_segtree, *segment), 3),
        }
        yield "image to tree, s", times
        yield "speedup over peers", {peer: times[peer] / times["cpp"] for peer in ("nifty", "slic")}
        yield "steps, ms", steps
        peak_bytes = self.get_peak_bytes(*segment)
        yield "peak memory, bytes per voxel", {"segtree": peak_bytes / volume.size, "nifty": nifty_bytes / volume.size}
        finest = self.score_split(split, "--ignore", "0", "--skip-boundaries")["cuts"]["superpixels"]
        yield "ASA of supervoxels", {"segtree": finest["asa"], "nifty": nifty_asa, "supervoxels": finest["regions"]}

    def measure_iscra_speed(self) -> Measurements:
        yield "image to tree, ms", self.time_steps_on_photographs("photograph", "Model_(gpb|iscra|mpb)")
        segment = partial(self.run_segtree, "segment", "-o", self.temporary_directory / "labels.nrrd", "--model")
        times = {
            "iscra": time_seconds(partial(segment, "iscra", self.list_photographs()[0]), 3),
            "mpb_volume": time_seconds(partial(segment, "mpb", self.make_cube_split() / "images/cube.nrrd")),
        }
        yield "command, s", times

    def measure_sampling_speed(self) -> Measurements:
        yield "1,000 leaves, ms", self.time_steps_on_photographs("sst", ".")

    def measure_training_speed(self) -> Measurements:
        split, model = self.data_directory / "bsds500/train", self.temporary_directory / "model.json"
        train = partial(self.run_segtree, "train", split, "-o", model, "--from", "generic")
        yield "bsds500", {"training_seconds": time_seconds(train, 3)}

    def measure_microscopy(self) -> Measurements:
        model = str(self.temporary_directory / "model.json")
        for name in ("em-gala", "em-neuroproof", "em-isbi2012"):
            train_split, test_split = self.data_directory / name / "train", self.data_directory / name / "test"
            values = {"training_seconds": time_seconds(partial(self.run_segtree, "train", train_split, "-o", model))}
            start = time.perf_counter()
            scores = self.score_split(test_split, "--model", model, "--ignore", "0", "--skip-boundaries")
            values["test_seconds"] = time.perf_counter() - start
            yield name, values | {"voi": scores["cuts"]["best_level"]["voi"], "voi_ods": scores["voi_ods"]}
        start = time.perf_counter()
        multicut = peer_multicut.ForestMulticut(list(read_cases(train_split)), THREAD_COUNT)
        results = [(multicut.segment_image(image), truth) for image, (truth,) in read_cases(test_split)]
        elapsed = time.perf_counter() - start
        tables = [peer_scores.count_overlaps(labels[truth > 0], truth[truth > 0]) for labels, truth in results]
        voi = statistics.mean(peer_scores.compute_covering_and_voi(table)[1] for table in tables)
        yield "em-isbi2012, multicut", {"voi": voi, "seconds": elapsed}

    def measure_structures(self) -> Measurements:
        for name, counts in (("mri-hippocampus", ("10", "50")), ("ct-openkbp", ("100", "500")), ("lidc-2d", ())):
            model, data_set = str(self.temporary_directory / f"{name}.json"), self.data_directory / name
            elapsed = time_seconds(partial(self.run_segtree, "train", data_set / "train", "-o", model, "--classes"))
            score = partial(self.score_split, data_set / "test", "--model", model)
            scores = score("--classes", "--samples", "16")
            # An undefined measure is None.
            keys = [key for key in ("dice", "hausdorff_95", "energy_distance") if scores[key] is not None]
            yield name, {"training_seconds": elapsed} | {key: scores[key] for key in keys}
            yield f"{name}, Dice by class", {label: entry["dice"] for label, entry in scores["classes"].items()}
            if counts:
                cuts = score("--skip-boundaries", *(f"--regions={count}" for count in counts))["cuts"]
                yield f"{name}, achievable Dice by regions", {count: cuts[count]["achievable_dice"] for count in counts}
        parotids = ["--model", str(self.temporary_directory / "ct-openkbp.json"), "--labels", "3", "4"]
        for name, options in (("mri-hippocampus", []), ("ct-openkbp", parotids)):
            split = self.data_directory / name / "test"
            yield f"{name}, Dice by clicks", self.run_script("simulate_clicks.py", split, *options)

    def measure_bsds_evaluators(self) -> Measurements:
        split = self.data_directory / "bsds500/test"
        maps = ["--results", str(split / "gpb-ucm")]
        times = {
            "regions": time_seconds(partial(self.score_split, split, *maps, "--skip-boundaries"), 3),
            "regions_and_boundaries": time_seconds(partial(self.score_split, split, *maps), 3),
        }
        yield "200 contour maps, s", times

        subset = self.temporary_directory / "subset"
        names = [path.stem for path in sorted((split / "images").iterdir())[::25]]
        (subset / "images").mkdir(parents=True)
        (subset / "truth").symlink_to((split / "truth").resolve())
        for name in names:
            (subset / f"images/{name}.jpg").symlink_to((split / f"images/{name}.jpg").resolve())
        start = time.perf_counter()
        with ProcessPoolExecutor(THREAD_COUNT) as pool:
            counts = sum(pool.map(partial(peer_evaluators.count_edge_eval_matches, split), names), np.zeros((4, 99)))
        times = {"py_edge_eval": time.perf_counter() - start}
        times["segtree"] = time_seconds(partial(self.score_split, subset, *maps), 3)
        yield f"{len(names)} contour maps, s", times
        recall = self.score_split(subset, *maps)["by_level"]["boundary_recall"]
        yield "boundary recall", {"maximum_difference": np.abs(recall - counts[0] / counts[1]).max()}

    def measure_volume_evaluators(self) -> Measurements:
        split = self.make_cube_split()
        truth_path, label_path = split / "truth/cube.nrrd", self.temporary_directory / "labels.nrrd"
        for cut in (["--regions", "500"], [], ["--stage", "0"]):
            self.run_segtree("segment", split / "images/cube.nrrd", "-o", label_path, *cut)
            evaluate = partial(self.run_segtree, "evaluate", label_path, "--truth", truth_path, "--json")
            scores = json.loads(evaluate("--skip-boundaries"))
            arrays = read_array(label_path).astype(np.uint64), read_array(truth_path).astype(np.uint64) + 1
            (cpp_milliseconds,) = self.time_steps("labels", [label_path, truth_path], ".", 5).values()
            times = {"cpp": cpp_milliseconds}
            for peer, evaluator in peer_evaluators.VOLUME_EVALUATORS.items():
                np.testing.assert_allclose(evaluator(*arrays), (scores["voi"], scores["adapted_rand_error"]), atol=1e-4)
                times[peer] = 1000 * time_seconds(partial(evaluator, *arrays), 3)
            times["python"] = self.time_python("partition_measures_image_filter", label_path, truth_path)
            times["command"] = 1000 * time_seconds(partial(evaluate, "--skip-boundaries"), 3)
            times["command_with_boundaries"] = 1000 * time_seconds(evaluate)
            yield f"{scores['regions']:,.0f} regions, ms", times

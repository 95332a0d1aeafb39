"""Write Testing/Metrics/peer_measures.json: seeded phantoms, with the measures that MONAI and panoptica give them.

Run it in an environment with monai and panoptica. The tests read only the file, so they need no PyTorch.
"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import monai.metrics
import numpy as np
import panoptica
import torch
from numpy.typing import NDArray

Labels = NDArray[np.uint8]
TOLERANCE = 1.1


def draw_balls(size: list[int], balls: list[list[int]]) -> Labels:
    """Return an array with the axes x, y and z. Ball i, given as centre and squared radius, has the label i + 1."""
    labels = np.zeros(size, np.uint8)
    coordinates = np.moveaxis(np.indices(size), 0, -1)
    for label, (*centre, squared_radius) in enumerate(balls, 1):
        labels[((coordinates - centre) ** 2).sum(-1) <= squared_radius] = label
    return labels


def measure_classes(result: Labels, truth: Labels, spacing: list[float]) -> dict[str, dict[str, float]]:
    """Return MONAI's measures of each class that both arrays contain."""
    classes = {}
    for label in np.intersect1d(result, truth)[1:]:
        masks = [torch.from_numpy(labels == label)[None, None] for labels in (result, truth)]
        options = {"include_background": True, "spacing": spacing}
        classes[str(label)] = {
            "dice": monai.metrics.compute_dice(*masks).item(),
            "surface_dice": monai.metrics.compute_surface_dice(*masks, [TOLERANCE], **options).item(),
            "hausdorff_95": monai.metrics.compute_hausdorff_distance(*masks, percentile=95, **options).item(),
        }
    return classes


def match_objects(result: Labels, truth: Labels, threshold: float) -> panoptica.PanopticaResult:
    evaluator = panoptica.Panoptica_Evaluator(
        expected_input=panoptica.InputType.UNMATCHED_INSTANCE,
        instance_matcher=panoptica.NaiveThresholdMatching(panoptica.Metric.IOU, threshold),
        instance_metrics=[panoptica.Metric.IOU],
        global_metrics=[],
    )
    return evaluator.evaluate(result, truth, verbose=False)["ungrouped"]


def measure_objects(result: Labels, truth: Labels) -> dict[str, Any]:
    """Return panoptica's measures, after checking its panoptic quality against MONAI's."""
    by_iou = [match_objects(result, truth, step / 20) for step in range(10, 20)]
    matches = by_iou[0]
    tensors = [torch.from_numpy(labels.astype(np.int32)) for labels in (result, truth)]
    np.testing.assert_allclose(monai.metrics.compute_panoptic_quality(*tensors).item(), matches.pq, atol=1e-5)
    return {
        "objects": {
            "object_f1": matches.rq,
            "object_precision": matches.prec,
            "object_recall": matches.rec,
            "object_ap": np.mean([entry.tp / (entry.tp + entry.fp + entry.fn) for entry in by_iou]),
            "panoptic_quality": matches.pq,
            "segmentation_quality": matches.sq,
        },
        "f1_by_iou": [entry.rq for entry in by_iou],
    }


def make_case(size: list[int], spacing: list[float], seed: int) -> dict[str, Any]:
    random = np.random.default_rng(seed)
    truth_balls = np.column_stack([random.integers(0, size, (12, len(size))), random.integers(12, 70, 12)])
    result_balls = (truth_balls + random.integers(-1, 2, truth_balls.shape) * [*np.ones_like(size), 8])[:-2]
    result_balls[0, :-1] = random.integers(0, size)
    case = {"size": size, "spacing": spacing, "result": result_balls.tolist(), "truth": truth_balls.tolist()}
    result, truth = draw_balls(size, result_balls.tolist()), draw_balls(size, truth_balls.tolist())
    return case | {"classes": measure_classes(result, truth, spacing)} | measure_objects(result, truth)


def main() -> None:
    cases = [make_case([70, 50], [0.5, 0.8], seed) for seed in (0, 1)]
    cases += [make_case([40, 30, 20], [0.5, 0.7, 2.5], seed) for seed in (2, 3)]
    versions = {name: version(name) for name in ("monai", "panoptica")}
    header = json.dumps({"versions": versions, "tolerance": TOLERANCE})[:-1]
    rows = ",\n".join(json.dumps(case) for case in cases)
    (Path(__file__).parents[1] / "Metrics/peer_measures.json").write_text(f'{header}, "cases": [\n{rows}\n]}}\n')


if __name__ == "__main__":
    main()

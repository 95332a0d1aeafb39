"""Print a split's mean Dice after 0 to 10 clicks, each at the maximum of the error's distance transform."""

import argparse
import json
from pathlib import Path
from typing import Any

import itk
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

CLICK_COUNT = 10


def find_error_center(error: NDArray[np.bool_], spacing: list[float]) -> tuple[float, list[int]]:
    """Return the maximum of the distance transform of `error`, and its ITK index."""
    if not error.any():
        return 0, []
    (box,) = ndimage.find_objects(error.astype(np.uint8))
    distances = ndimage.distance_transform_edt(np.pad(error[box], 1), spacing[::-1])
    index = np.unravel_index(distances.argmax(), distances.shape)
    return distances.max(), [int(offset) - 1 + span.start for offset, span in zip(index, box, strict=True)][::-1]


def simulate_clicks(tree: Any, truth: NDArray[np.bool_], label: int) -> list[float]:  # noqa: ANN401
    editor = itk.SegmentationTreeClickImageFilter.New(Input=tree)
    spacing, scores = list(tree.GetSpacing()), []
    for _ in range(CLICK_COUNT + 1):
        editor.Update()
        predicted = itk.array_view_from_image(editor.GetOutput()) == label
        scores.append(2 * (predicted & truth).sum() / (predicted.sum() + truth.sum()))
        false_negative, false_positive = (
            find_error_center(truth & ~predicted, spacing),
            find_error_center(predicted & ~truth, spacing),
        )
        if false_negative[0] >= false_positive[0] and false_negative[1]:
            editor.AddToStructure(label, false_negative[1])
        elif false_positive[1]:
            editor.RemoveFromStructure(label, false_positive[1])
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path)
    parser.add_argument("--model", help="default: generic")
    parser.add_argument("--labels", type=int, nargs="+", help="the structures; default: the union of all labels")
    arguments = parser.parse_args()
    scores = []
    for path in sorted((arguments.split / "images").iterdir()):
        tree = itk.segmentation_tree_filter(itk.imread(path), model=arguments.model, compute_marginals=True)
        truth = itk.array_from_image(itk.imread(arguments.split / "truth" / path.name))
        structures = {label: truth == label for label in arguments.labels} if arguments.labels else {1: truth > 0}
        scores += [simulate_clicks(tree, mask, label) for label, mask in structures.items() if mask.any()]
    print(json.dumps(dict(enumerate(np.mean(scores, axis=0).tolist()))))


if __name__ == "__main__":
    main()

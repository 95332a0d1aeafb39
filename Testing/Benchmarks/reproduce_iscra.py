"""Print the measured tables of docs/iscra.md. Run it as `./run reproduce-iscra`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK
import skimage.color
from peer_scores import read_array
from reproduction import Reproduction, Row, format_score

MODEL_PATH = Path(__file__).parents[2] / "Modules/Weights/models/iscra.json"


def format_region_scores(scores: dict[str, Any]) -> Row:
    """Format ODS, OIS and the region count at the ODS, as in the paper's tables."""
    return [
        f"{format_score(scores[f'{key}_ods'])} / {format_score(scores[f'{key}_ois'])} "
        f"({scores[f'{key}_regions_ods']:.0f})"
        for key in ("covering", "voi", "pri")
    ]


def read_color_model() -> dict[str, Any]:
    model = dict(json.loads(MODEL_PATH.read_text()))
    model["recipes"] = [recipe for recipe in model["recipes"] if recipe["color"]]
    return model


class IscraReproduction(Reproduction):
    def score_split(self, split: str, *options: object) -> dict[str, Any]:
        return dict(json.loads(self.run_segtree("benchmark", self.data_directory / split, "--json", *options)))

    def tabulate_tables(self) -> Iterator[Row]:
        for split in ("bsds500/val", "bsds500/test", "sbd/test"):
            for model in ("gpb-ucm", "iscra"):
                scores = self.score_split(split, "--model", model)
                yield [split, model, *format_region_scores(scores), format_score(scores["boundary_f_ods"])]

    def tabulate_stages(self) -> Iterator[Row]:
        stages = read_color_model()["recipes"][0]["merger"]["stages"]
        scores = self.score_split("bsds500/test", "--model", "iscra", "--skip-boundaries")
        yield ["0", "", f"{scores['cuts']['superpixels']['regions']:.0f}"]
        for stage in (1, *range(10, len(stages), 10)):
            # The first multiple of 0.01 at or above the stage's level, which is below the next stage's level.
            regions = scores["by_level"]["regions"][-(-100 * stage // len(stages)) - 1]
            yield [str(stage), f"{stages[stage - 1]['alpha']:.3g}", f"{regions:.0f}"]

    def tabulate_ablations(self) -> Iterator[Row]:
        for change in ("nothing", "color", "texture", "context", "sift", "shape", "boundary", "threshold"):
            model = read_color_model()
            merger = model["recipes"][0]["merger"]
            merger["paper_features"]["groups"] = [name for name in merger["paper_features"]["groups"] if name != change]
            merger["training"]["search"] = "threshold" if change == "threshold" else "alpha"
            initial_path, trained_path = (
                self.temporary_directory / "start.json",
                self.temporary_directory / "trained.json",
            )
            initial_path.write_text(json.dumps(model))
            self.run_segtree("train", self.data_directory / "bsds500/train", "--from", initial_path, "-o", trained_path)
            yield [
                change,
                *format_region_scores(self.score_split("bsds500/val", "--model", trained_path, "--skip-boundaries")),
            ]

    def tabulate_superpixels(self) -> Iterator[Row]:
        keys = ("asa", "undersegmentation_error", "loose_boundary_recall")
        slic = []
        for grid_size in (40, 28, 16):
            for path in (self.data_directory / "bsds500/test/images").iterdir():
                lab = SimpleITK.GetImageFromArray(
                    skimage.color.rgb2lab(read_array(path)).astype(np.float32), isVector=True
                )
                labels = SimpleITK.Cast(SimpleITK.SLIC(lab, [grid_size, grid_size]), SimpleITK.sitkUInt16)
                SimpleITK.WriteImage(labels, self.temporary_directory / f"{path.stem}.png")
            slic.append(self.score_split("bsds500/test", "--results", self.temporary_directory)["cuts"]["superpixels"])
        counts = [str(round(cut["regions"])) for cut in slic]
        options = [f"--regions={count}" for count in counts]
        model_cuts = [
            self.score_split("bsds500/test", "--model", model, *options)["cuts"] for model in ("gpb-ucm", "iscra")
        ]
        for count, slic_cut in zip(counts, slic, strict=True):
            yield [
                count,
                *(
                    ", ".join(format_score(cut[key]) for key in keys)
                    for cut in (slic_cut, *(cuts[count] for cuts in model_cuts))
                ),
            ]


if __name__ == "__main__":
    IscraReproduction.main(__doc__, ["tables", "stages", "superpixels", "ablations"])

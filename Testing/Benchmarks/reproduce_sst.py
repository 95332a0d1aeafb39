"""Print the measured tables of docs/sampling.md. Run it as `./run reproduce-sst`, after `./run network vgg19`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import SimpleITK
from reproduction import Reproduction, Row, format_score

MODEL_DIRECTORY = Path(__file__).parents[2] / "Modules/Weights/models"
SPLITS = ("train", "val", "test")
# Every class; head; head, upper body and lower body; the person.
PEDESTRIAN_TRUTHS = [[], [[1, 2]], [[1, 2], [3, 5], [4, 6]], [[1, 2, 3, 4, 5, 6]]]
KEYS = ["hellinger_best_cut", "hellinger", "hellinger_hindsight", "energy_distance_best_cut", "energy_distance"]
KEYS += ["best_match_per_sample", "best_match_per_annotator", "sample_diversity"]


class SstReproduction(Reproduction):
    def score_split(self, data_set: Path, model: object, *options: object) -> dict[str, Any]:
        scoring_options = ("--samples", 16, "--skip-boundaries", "--json")
        return dict(
            json.loads(self.run_segtree("benchmark", data_set / "test", "--model", model, *scoring_options, *options))
        )

    def train_model(
        self, data_set: Path, name: str, *options: object, recall_drop: float = 0, **marginals: object
    ) -> Path:
        """Train from an embedded model, overriding `recall_drop` and the given settings of `marginals`."""
        model = json.loads((MODEL_DIRECTORY / f"{name}.json").read_text())
        for recipe in model["recipes"]:
            recipe["marginals"].update(marginals)
            if recall_drop:
                recipe["merger"]["training"]["recall_drop"] = recall_drop
        initial_path, trained_path = self.temporary_directory / "start.json", self.temporary_directory / "trained.json"
        initial_path.write_text(json.dumps(model))
        validation = ("--validation", data_set / "val")
        self.run_segtree("train", data_set / "train", *validation, "--from", initial_path, "-o", trained_path, *options)
        return trained_path

    def make_pedestrian_data_set(self) -> Path:
        directory, table = self.temporary_directory / "penn-fudan", self.temporary_directory / "table.json"
        table.write_text(json.dumps(PEDESTRIAN_TRUTHS))
        for split in SPLITS:
            source = self.data_directory / "penn-fudan" / split
            self.run_segtree(
                "make-truths", *(source / "parts").iterdir(), "--table", table, "-o", directory / split / "truth"
            )
            (directory / split / "images").symlink_to((source / "images").resolve())
        return directory

    def crop_data_set(self, name: str) -> Path:
        for path in (self.data_directory / name).glob("*/*/**/*.*"):
            image, target = SimpleITK.ReadImage(path), self.temporary_directory / path.relative_to(self.data_directory)
            x, y = ((extent - 64) // 2 for extent in image.GetSize()[:2])
            target.parent.mkdir(parents=True, exist_ok=True)
            SimpleITK.WriteImage(image[x : x + 64, y : y + 64], target)
        return self.temporary_directory / name

    def tabulate_berkeley(self) -> Iterator[Row]:
        data_set, hierarchy_options = self.data_directory / "bsds500", ("--hierarchies", "gpb-ucm")
        for name, inputs in (("sst-utree", []), ("sst-utree", ["level"]), ("sst-swaptree", ["level"])):
            model = self.train_model(data_set, name, *hierarchy_options, inputs=["visual", "geometry", *inputs])
            scores = self.score_split(data_set, model, *hierarchy_options)
            cells = (format_score(scores[key], 4) for key in ("hellinger", "hellinger_hindsight", "hellinger_best_cut"))
            yield [name, *inputs, format_swap_count(model), *cells]

    def score_model(self, data_set: Path, name: str, model: Path) -> Row:
        scores = self.score_split(data_set, model)
        return [data_set.name, name, format_swap_count(model), *(format_score(scores[key], 4) for key in KEYS)]

    def compare_models(self, data_set: Path) -> Iterator[Row]:
        for name in ("boykov-jolly", "sst-utree", "sst-swaptree", "generic"):
            # Except for generic, the embedded models are the result of training on BSDS500.
            is_trained = data_set.name == "bsds500" and name != "generic"
            model = (
                MODEL_DIRECTORY / f"{name}.json" if is_trained else self.train_model(data_set, name, hidden=[32, 16])
            )
            yield self.score_model(data_set, name, model)

    def tabulate_lidc_3d_variants(self) -> Iterator[Row]:
        data_set = self.crop_data_set("lidc-3d")
        energy_model = self.train_model(data_set, "sst-swaptree", loss="energy", sampler="top_down")
        yield self.score_model(data_set, "sst-swaptree", energy_model)
        geometry_model = self.train_model(
            data_set, "generic", recall_drop=0.005, inputs=["geometry", "level", "pairs"], dropout=0.3
        )
        yield self.score_model(data_set, "generic", geometry_model)

    def tabulate_bsds500(self) -> Iterator[Row]:
        return self.compare_models(self.data_directory / "bsds500")

    def tabulate_penn_fudan(self) -> Iterator[Row]:
        return self.compare_models(self.make_pedestrian_data_set())

    def tabulate_lidc_2d(self) -> Iterator[Row]:
        return self.compare_models(self.crop_data_set("lidc-2d"))

    def tabulate_lidc_3d(self) -> Iterator[Row]:
        return self.compare_models(self.crop_data_set("lidc-3d"))


def format_swap_count(model: Path) -> str:
    marginals = json.loads(model.read_text())["recipes"][0]["marginals"]
    return str(marginals["swaps"]["count"]) if "swaps" in marginals else ""


if __name__ == "__main__":
    SstReproduction.main(__doc__, ["berkeley", "bsds500", "penn_fudan", "lidc_2d", "lidc_3d", "lidc_3d_variants"])

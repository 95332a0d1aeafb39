"""The command and the Python package behind one set of methods, so that one test covers both."""

import json
import re
import subprocess
import sys
from pathlib import Path

import itk
import pytest
from itk_segmentationtrees import io

COMMAND = Path(sys.executable).with_name("segtree")

_OPTION_NAMES = {"ignore_label": "ignore", "initial_model": "from"}
_READ_OPTIONS = ("axes", "resample", "ignore_geometry", "resolve_overlaps")
_FILTER_INPUTS = {
    "mask": ("mask_image", "mask"),
    "seeds": ("seed_image", "labels"),
    "channel": ("feature_images", "channel"),
    "boundaries": ("boundary_image", "boundaries"),
    "affinities": ("affinity_image", "affinities"),
    "probabilities": ("probability_image", "probabilities"),
    "superpixels": ("superpixel_image", "superpixels"),
}


def format_option(keyword):
    """Return the command's option for a Python keyword."""
    return "--" + _OPTION_NAMES.get(keyword, keyword).replace("_", "-")


def run_command(*arguments, **options):
    """Run segtree with each keyword as an option. A failure must print one error line, which becomes a RuntimeError."""
    command_line = [COMMAND, *map(str, arguments)]
    for name, value in options.items():
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        if value is not None and value is not False:
            command_line += [format_option(name), *([] if value is True else [text])]
    result = subprocess.run(command_line, capture_output=True, text=True, timeout=600)
    if result.returncode != 0:
        assert result.returncode > 0
        assert result.stderr.count("error:") == 1, result.stderr
        raise RuntimeError(result.stderr.splitlines()[-1])
    return result


class Interface:
    def expect_error(self, pattern):
        """Expect a RuntimeError that matches `pattern`, with each `keyword` in backticks in this interface's terms."""
        return pytest.raises(RuntimeError, match=self.translate_pattern(pattern))


class CommandInterface(Interface):
    def translate_pattern(self, pattern):
        return re.sub(r"`(\w+)`", lambda match: format_option(match[1]), pattern)

    def segment(self, image, output, **options):
        run_command("segment", image, output=output, **options)

    def inspect(self, path, **options):
        return json.loads(run_command("inspect", path, json=True, **options).stdout)

    def evaluate(self, labels, truths, **options):
        truths = truths if isinstance(truths, list) else [truths]
        return json.loads(run_command("evaluate", labels, "--truth", *truths, json=True, **options).stdout)

    def benchmark(self, directory, **options):
        return json.loads(run_command("benchmark", directory, json=True, **options).stdout)

    def train(self, directory, output, **options):
        run_command("train", directory, output=output, **options)


class PythonInterface(Interface):
    inspect = staticmethod(io.inspect)
    evaluate = staticmethod(io.evaluate)
    benchmark = staticmethod(io.benchmark)

    def translate_pattern(self, pattern):
        """Match each keyword, with or without backticks, in a message that names no option of the command."""
        return r"(?s)^(?!.*--[a-z]).*" + re.sub(r"`(\w+)`", r"`?\\b\1\\b`?", pattern)

    def segment(self, image, output, regions=None, classes=False, preview=None, spacing=None, **options):
        read_options = {name: options.pop(name) for name in _READ_OPTIONS if name in options}
        segments = options.pop("segments", ())
        image = io.read_image(image, spacing=spacing, **read_options)
        for name, (keyword, role) in _FILTER_INPUTS.items():
            if name in options:
                options[keyword] = io.read_image(
                    options.pop(name), like=image, role=role, segments=segments, **read_options
                )
        if "network" in options:
            options["model"] = self._load_network(options)
        if classes:
            labels = itk.segmentation_tree_class_image_filter(itk.segmentation_tree_filter(image, **options))
        else:
            labels = itk.hierarchical_segmentation_image_filter(image, number_of_regions=regions, **options)
        io.write_labels(labels, output, like=image)
        if preview:
            io.write_preview(image, labels, preview)

    def train(self, directory, output, **options):
        io.train(directory, **options).Write(output)

    @staticmethod
    def _load_network(options):
        model = itk.SegmentationModel.New()
        model.Read(options.get("model", "generic"), options.pop("network"))
        for name in ("output", "channel", "input"):
            if f"network_{name}" in options:
                getattr(model, f"SetNetwork{name.title()}")(options.pop(f"network_{name}"))
        return model

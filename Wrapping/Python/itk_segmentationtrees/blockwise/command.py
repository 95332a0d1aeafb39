"""The command line of segtree-blockwise."""

import argparse
import re
import signal
import sys
from typing import Any

from .cluster import Cluster
from .scale import Scale
from .schedule import Result, cut, is_tree, segment

_PROGRAM = "segtree-blockwise"


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        _PROGRAM,
        description="Segment a volume that is larger than memory. Repeat an interrupted command to resume it.",
        argument_default=argparse.SUPPRESS,
    )
    add = parser.add_argument
    add("image", help="a Zarr array, an OME-Zarr image, or a store written by --tree")
    add("-o", "--output", required=True, metavar="LABELS.zarr", help="the OME-Zarr label image to write")
    add("--tree", metavar="TREE.zarr", help="also store the superpixels and the tree, for further cuts")
    add("--overwrite", action="store_true", help="replace existing stores")
    add("--quiet", dest="progress", action="store_false", default=True, help="print only errors")

    add = parser.add_argument_group("inputs").add_argument
    add("--mask", metavar="STORE", help="segment only the pixels where this is not 0")
    add("--boundaries", metavar="STORE", help="a precomputed boundary map, of any range")
    add("--superpixels", metavar="STORE", help="precomputed superpixels, with any ids")
    add("--model", metavar="NAME|FILE", help="an embedded model or a model file (default: generic)")
    add("--axes", metavar="zyxc", help="a letter of tczyx for each axis of an array without axis names")
    add(
        "--spacing",
        nargs="+",
        metavar="X,Y,Z",
        help="replaces the store's spacing; without commas, in the array's axis order",
    )
    add("--window", nargs=2, type=float, metavar=("LOW", "HIGH"), help="the intensity range to normalise")

    scale = parser.add_argument_group("segmentation to write (default: the cut at the model's best level)")
    add = scale.add_mutually_exclusive_group().add_argument
    add("--regions", type=int, metavar="K", help="the cut with K regions")
    add("--level", type=float, metavar="L", help="the cut at level L in [0, 1]")
    add("--stage", type=int, metavar="T", help="the cut after stage T of the cascade")
    add("--sample", type=int, metavar="N", help="the sample with index N, from 0")
    scale.add_argument("--seed", type=int, metavar="S", help="the random seed of the samples")

    execution = parser.add_argument_group("execution")
    add = execution.add_argument
    add("--block", nargs="+", type=int, metavar="N", help="one extent, or one per axis (default: 256; 4096 in 2D)")
    add("--block-stages", type=int, metavar="N", help="cascade stages within blocks; 0 is exact, more save memory")
    add("--memory-limit", metavar="SIZE", help="the limit of each local worker, such as 2GB")
    add = execution.add_mutually_exclusive_group().add_argument
    add("--workers", type=int, metavar="N", help="local worker processes (default: one per core)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler whose workers share the output directory")
    return parser


def _parse_spacing(tokens: list[str]) -> list[float] | dict[str, float]:
    values = [float(value) for token in tokens for value in token.split(",")]
    if len(values) > 3 or (len(tokens) > 1 and len(values) > len(tokens)):
        raise ValueError(f"`spacing` is {' '.join(tokens)}; expected X,Y[,Z] or one value for each axis")
    return dict(zip("xyz", values, strict=False)) if len(tokens) == 1 else values


def _run_command(options: dict[str, Any]) -> Result:
    def pop_options(*names: str) -> dict[str, Any]:
        return {name: options.pop(name) for name in names if name in options}

    image = options.pop("image")
    if "spacing" in options:
        options["spacing"] = _parse_spacing(options["spacing"])
    common_options = pop_options("output", "block", "overwrite", "progress")
    common_options["scale"] = Scale(**pop_options("regions", "level", "stage", "sample", "seed"))
    common_options["cluster"] = Cluster(**pop_options("workers", "memory_limit", "scheduler"))
    if not is_tree(image):
        return segment(image, **common_options, **options)
    if options:
        raise ValueError(f"`{next(iter(options))}` does not apply to the stored tree {image}")
    return cut(image, **common_options)


def _format_error(error: Exception, parser: argparse.ArgumentParser) -> str:
    """Replace the `parameter` names in the message of `error` by the corresponding options."""
    options = re.findall(r"--[\w-]+", parser.format_help())
    message = str(error)
    for option in options:
        keyword = option.removeprefix("--").replace("-", "_")
        message = message.replace(f"`{keyword}`", option)
        if "_" in keyword:  # C++ messages have no backticks, so only these keywords are unambiguous there.
            message = re.sub(rf"(?<!\S){keyword}\b", option, message)
    return message


def main() -> None:
    """Run segtree-blockwise."""
    parser = _create_parser()
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        result = _run_command(dict(vars(arguments)))
    except (OSError, ValueError, RuntimeError, MemoryError) as error:
        sys.exit(f"{_PROGRAM}: error: {_format_error(error, parser)}")
    except KeyboardInterrupt:
        print(f"{_PROGRAM}: interrupted; repeat the command to resume", file=sys.stderr)
        sys.exit(128 + signal.SIGINT)
    if arguments.progress:
        stages = f" after {result.block_stages} stages within the blocks" if result.block_stages else ""
        summary = f"{result.regions} regions from {result.superpixels} superpixels{stages}"
        print(f"{_PROGRAM}: {arguments.output}: {summary}", file=sys.stderr)

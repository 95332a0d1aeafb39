"""Entry points of the wheel's console commands."""

import importlib
import os
import sys


def main() -> None:
    """Run segtree."""
    # Importing pathlib would take longer than the executable's own startup.
    os.execv(os.path.join(os.path.dirname(__file__), "segtree"), sys.argv)  # noqa: PTH118, PTH120


def _run_optional_module(program: str, module_name: str, extra: str) -> None:
    try:
        module = importlib.import_module(f"itk_segmentationtrees.{module_name}")
    except ModuleNotFoundError as error:
        sys.exit(f"{program}: {error.name} is not installed; pip install 'itk-segmentationtrees[{extra}]'")
    module.main()


def fetch_network() -> None:
    """Run segtree-network."""
    _run_optional_module("segtree-network", "fetch", "networks")


def segment_blockwise() -> None:
    """Run segtree-blockwise."""
    _run_optional_module("segtree-blockwise", "blockwise.command", "blockwise")

"""The work directory and the checkpoint from which an interrupted run resumes."""

import contextlib
import fcntl
import shutil
from collections.abc import Iterator
from pathlib import Path

_LOCK_FILE = "segtree-work"


@contextlib.contextmanager
def open_work_directory(output: Path) -> Iterator[Path]:
    """Create and lock the work directory of `output`. It is kept only if the run fails after completing a block."""
    directory = output.with_name(f"{output.name}.partial")
    if directory.exists() and any(directory.iterdir()) and not (directory / _LOCK_FILE).exists():
        raise FileExistsError(f"{directory} exists and is not a segtree-blockwise work directory")
    directory.mkdir(parents=True, exist_ok=True)
    with (directory / _LOCK_FILE).open("w") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError) as error:
            raise FileExistsError(f"another run is writing {output}") from error
        try:
            yield directory
        except BaseException:
            if not any(directory.glob("done-*/*")):
                shutil.rmtree(directory, ignore_errors=True)
            raise
    shutil.rmtree(directory)


class Checkpoint:
    """The set of reduced blocks. It is reset if `fingerprint`, the hash of the inputs and settings, has changed."""

    def __init__(self, directory: Path, fingerprint: str) -> None:
        self._directory = directory / f"done-{fingerprint}"
        for stale_directory in set(directory.glob("done-*")) - {self._directory}:
            shutil.rmtree(stale_directory)
        self._directory.mkdir(exist_ok=True)

    def list_completed_blocks(self) -> set[int]:
        return {int(marker.name) for marker in self._directory.iterdir()}

    def mark_completed(self, block: int) -> None:
        (self._directory / str(block)).touch()

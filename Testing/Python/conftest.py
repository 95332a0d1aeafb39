import subprocess

import pytest
from interfaces import COMMAND, CommandInterface, PythonInterface
from phantoms import write_quick_model


@pytest.fixture
def in_tmp_path(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=[CommandInterface, PythonInterface], ids=["command", "python"])
def interface(request, in_tmp_path):
    """Each of the two interfaces, with `tmp_path` as the working directory."""
    return request.param()


@pytest.fixture
def run_segtree(tmp_path):
    """A function that runs the installed command in `tmp_path`."""

    def run(*arguments, check=True):
        command = [COMMAND, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, check=check, capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def quick_model(tmp_path_factory):
    """The path of an initial model whose training is long enough to segment a phantom accurately."""
    return write_quick_model(tmp_path_factory.mktemp("models") / "quick.json", effort=0.15)


@pytest.fixture(scope="session")
def minimal_model(tmp_path_factory):
    """The path of an initial model with the shortest training, for tests that do not measure accuracy."""
    return write_quick_model(tmp_path_factory.mktemp("models") / "minimal.json", effort=0.02)

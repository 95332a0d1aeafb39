"""The base class of the scripts that reproduce a paper's tables."""

import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

Row = list[str]


def format_score(value: float, decimals: int = 3) -> str:
    return f"{value:.{decimals}f}".removeprefix("0")


@dataclass
class Reproduction:
    """A subclass has a method tabulate_NAME for each table, which yields its rows."""

    data_directory: Path
    executable: Path
    temporary_directory: Path

    def run_segtree(self, *arguments: object) -> str:
        command = [str(argument) for argument in (self.executable, *arguments, "--quiet")]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    @classmethod
    def main(cls, description: str, table_names: list[str]) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("data_directory", type=Path, help="the directory of data sets")
        parser.add_argument("segtree", type=Path, help="the executable")
        parser.add_argument("--only", nargs="+", choices=table_names, default=table_names)
        arguments = parser.parse_args()
        for table_name in arguments.only:
            print(table_name)
            with tempfile.TemporaryDirectory() as temporary_directory:
                for row in getattr(
                    cls(arguments.data_directory, arguments.segtree, Path(temporary_directory)),
                    f"tabulate_{table_name}",
                )():
                    print(f"| {' | '.join(row)} |", flush=True)

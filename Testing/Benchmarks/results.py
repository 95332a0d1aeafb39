"""Read and write results.jsonl, which holds the latest results of each benchmark, one record per line."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

RESULTS_PATH = Path(__file__).with_name("results.jsonl")


@dataclass
class Record:
    """The values that one benchmark measured for one case. A name ends with the unit, if all values share it."""

    benchmark: str
    name: str
    values: dict[str, float]
    hardware: str


@dataclass
class Results:
    records: list[Record]

    def get_records(self, benchmark: str) -> dict[str, Record]:
        """Return the records of `benchmark` by name, in the order of measurement."""
        return {record.name: record for record in self.records if record.benchmark == benchmark}

    def get_values(self, benchmark: str, name: str) -> dict[str, float]:
        return self.get_records(benchmark)[name].values


def format_number(value: float) -> str:
    """Format with three significant digits and no exponent."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def round_values(values: dict[str, float]) -> dict[str, float]:
    """Round to four significant digits and drop non-finite values, such as the time of a peer that timed out."""
    return {key: float(f"{value:.4g}") for key, value in values.items() if math.isfinite(value)}


def read_records() -> list[Record]:
    return [Record(**json.loads(line)) for line in RESULTS_PATH.read_text().splitlines()]


def replace_records(benchmark: str, records: Sequence[Record]) -> None:
    """Replace the stored records of `benchmark`, and keep those of all others."""
    retained = [record for record in read_records() if record.benchmark != benchmark]
    ordered = sorted([*retained, *records], key=lambda record: record.benchmark)
    RESULTS_PATH.write_text("".join(json.dumps(asdict(record)) + "\n" for record in ordered))

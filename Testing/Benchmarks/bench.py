"""Measure SegmentationTrees and its peers on the same threads, and update results.jsonl. Run it as `./run bench`."""

import argparse
import platform
import re
import tempfile
from pathlib import Path

from compare import ComparisonBenchmarks
from features import FeatureBenchmarks
from results import Record, replace_records, round_values
from stages import StageBenchmarks
from timing import THREAD_COUNT

# Each method measure_NAME is the benchmark NAME.
SUITE_BY_BENCHMARK = {
    method.removeprefix("measure_"): suite
    for suite in (StageBenchmarks, FeatureBenchmarks, ComparisonBenchmarks)
    for method in vars(suite)
    if method.startswith("measure_")
}


def describe_hardware() -> str:
    cpu_info = Path("/proc/cpuinfo").read_text()
    model = re.search(r"^model name\s*: (.*)", cpu_info, re.MULTILINE)
    extensions = [name for flag, name in (("avx512f", "AVX-512"), ("avx2", "AVX2")) if flag in cpu_info.split()]
    return ", ".join([model[1] if model else platform.machine(), f"{THREAD_COUNT} threads", *extensions[:1]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path, help="the directory of data sets")
    parser.add_argument("binary_directory", type=Path, help="the directory of built executables")
    parser.add_argument("python", type=Path, help="a Python interpreter with the wheel installed")
    parser.add_argument("--only", nargs="+", choices=SUITE_BY_BENCHMARK, default=SUITE_BY_BENCHMARK)
    arguments = parser.parse_args()
    hardware = describe_hardware()
    print(hardware)
    for benchmark in arguments.only:
        records = []
        with tempfile.TemporaryDirectory() as temporary_directory:
            suite = SUITE_BY_BENCHMARK[benchmark](
                arguments.data_directory, arguments.binary_directory, Path(temporary_directory), arguments.python
            )
            for name, values in getattr(suite, f"measure_{benchmark}")():
                records.append(Record(benchmark, name, round_values(values), hardware))
                print(f"{benchmark}: {name}: {records[-1].values}", flush=True)
        replace_records(benchmark, records)


if __name__ == "__main__":
    main()

"""Time a workload. The scripts that run in the wheel's environment use this module too."""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

THREAD_COUNT = os.cpu_count() or 1


@dataclass
class WorkloadWithSetup:
    """A workload that consumes its input. `set_up` creates the input for each run, and is not timed."""

    set_up: Callable[[], Any]
    run: Callable[[Any], object]


Workload = Callable[[], object] | WorkloadWithSetup


def time_seconds(workload: Workload, repetitions: int = 1) -> float:
    """Return the median wall time."""
    times = []
    for _ in range(repetitions):
        run = partial(workload.run, workload.set_up()) if isinstance(workload, WorkloadWithSetup) else workload
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_milliseconds(workload: Workload, budget_seconds: float = 0.5) -> float:
    """Return the median of the runs that fit in `budget_seconds` after a warm-up run, or else the warm-up time."""
    warm_up_seconds = time_seconds(workload)
    repetitions = min(int(budget_seconds / warm_up_seconds), 500)
    return 1000 * (time_seconds(workload, repetitions) if repetitions else warm_up_seconds)

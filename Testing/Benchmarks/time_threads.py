"""Print the speedup of each stage on all threads over one thread. Usage: IMAGE"""

import json
import statistics
import sys
from functools import partial

import itk
from time_stages import prepare_stages
from timing import THREAD_COUNT, time_seconds

speedups = {}
for name, workload in prepare_stages(itk.imread(sys.argv[1]))[0].items():
    # Interleave the runs, so that a change in system load affects both thread counts equally.
    pairs = [
        [time_seconds(partial(workload, number_of_work_units=threads)) for threads in (1, THREAD_COUNT)]
        for _ in range(9)
    ]
    speedups[name] = statistics.median(serial / parallel for serial, parallel in pairs)
print(json.dumps(speedups))

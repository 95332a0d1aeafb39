"""Start or connect to a Dask cluster, and run one task for each block on it."""

import contextlib
import itertools
import logging
import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

import dask
import distributed
import distributed.system
from tqdm import tqdm

_LOOPBACK = "127.0.0.1"
_MINIMUM_WORKER_BYTES = 2_000_000_000


@dataclass(frozen=True)
class Cluster:
    """The Dask cluster that processes the blocks. By default, local processes that listen only on loopback.

    Args:
        workers: The number of local worker processes. By default one for each core, as far as memory allows.
        memory_limit: The limit of each local worker, such as "2GB".
        scheduler: The address or client of an existing cluster, whose workers must share the output directory.
    """

    workers: int | None = None
    memory_limit: str | int = "auto"
    scheduler: Any = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise ValueError(f"`workers` is {self.workers}; expected at least 1")
        if self.workers is not None and self.scheduler is not None:
            raise ValueError("`workers` and `scheduler` are mutually exclusive")
        if self.memory_limit != "auto" and self.scheduler is not None:
            raise ValueError("`memory_limit` applies only to local workers, and cannot be combined with `scheduler`")

    @contextlib.contextmanager
    def connect(self, *, progress: bool) -> Iterator["Runner"]:
        """Start or connect to the cluster for the duration of the context. `progress` enables progress bars."""
        with contextlib.ExitStack() as stack:
            client, thread_count = self.scheduler, 1
            if client is None:
                core_count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
                memory_worker_limit = distributed.system.MEMORY_LIMIT // _MINIMUM_WORKER_BYTES
                worker_count = self.workers or max(1, min(core_count, memory_worker_limit))
                # The scheduler runs in this process, and receives no heartbeats while the graph is merged.
                stack.enter_context(dask.config.set({"distributed.scheduler.worker-ttl": None}))
                client = stack.enter_context(self._start_local_cluster(worker_count))
                thread_count = max(1, core_count // worker_count)
            if not isinstance(client, distributed.Client):
                client = stack.enter_context(distributed.Client(client, set_as_default=False))
            yield Runner(client, thread_count, progress)

    def _start_local_cluster(self, worker_count: int) -> Any:
        return distributed.LocalCluster(
            n_workers=worker_count,
            threads_per_worker=1,
            memory_limit=self.memory_limit,
            host=_LOOPBACK,
            dashboard_address=f"{_LOOPBACK}:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )


@dataclass(frozen=True)
class Runner:
    """Submits tasks to a Dask client. `thread_count` is the number of threads available to each task."""

    client: Any
    thread_count: int
    progress: bool

    def create_progress_bar(self, name: str, total: int, completed_count: int = 0, unit: str = "block") -> Any:
        return tqdm(desc=name, total=total, initial=completed_count, unit=unit, disable=not self.progress)

    def run_tasks(
        self, name: str, blocks: Collection[int], create_task: Callable[[int], Any], completed_count: int = 0
    ) -> Iterator[tuple[int, Any]]:
        """Compute `create_task(block)` for each block, and yield (block, result) in order of completion."""
        pending = iter(blocks)
        running: dict[Any, int] = {}
        completed = distributed.as_completed(loop=self.client.loop)

        def submit_tasks() -> None:
            capacity = 2 * sum(self.client.nthreads().values()) + 1 - len(running)
            for block in itertools.islice(pending, max(capacity, 0)):
                future = self.client.compute(create_task(block))
                running[future] = block
                completed.add(future)

        try:
            with self.create_progress_bar(name, completed_count + len(blocks), completed_count) as progress_bar:
                submit_tasks()
                for future in completed:
                    yield running.pop(future), future.result()
                    progress_bar.update()
                    submit_tasks()
        except distributed.KilledWorker as error:
            raise MemoryError(
                "workers were repeatedly killed on one block; increase `memory_limit` or reduce `block`"
            ) from error
        finally:
            self.client.cancel(list(running))

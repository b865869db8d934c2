"""What every verb that computes needs: a ledger, a pool of workers, a seed and somewhere to report progress."""

from __future__ import annotations

from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

from lakatos.display.progress import Progress
from lakatos.errors import LakatosError
from lakatos.ledger.store import DEFAULT_PATH, Ledger
from lakatos.processes.collector import collecting_seldom
from lakatos.processes.workers import Pool, all_cores
from lakatos.verifiers.chain import WORKER_MODULES

if TYPE_CHECKING:
    from lakatos.lean.session import LeanSession

LedgerPath = str | Path | None


class Session:
    """Keeps the workers and Lean alive between calls. With `ledger=None` nothing is written to disk.

    With `cluster`, the address of a Dask scheduler, the workers are those of that cluster.
    """

    def __init__(
        self,
        ledger: LedgerPath = DEFAULT_PATH,
        jobs: int | None = None,
        seed: int = 0,
        progress: bool = False,
        cluster: str | None = None,
    ):
        if (jobs is not None and jobs < 1) or seed < 0:
            raise LakatosError("jobs must be at least 1, and the seed at least 0")
        self.seed, self.progress = seed, Progress(progress)
        self._path, self._open = ledger, ExitStack()
        self.cores = jobs if jobs and cluster is None else all_cores()
        """How many cores of this machine to use, for work that does not go to the pool."""
        workers = Pool(jobs, WORKER_MODULES) if cluster is None else _cluster_pool(cluster, jobs)
        self.pool = self._open.enter_context(workers)
        self._open.callback(self.progress.close)
        self._open.enter_context(collecting_seldom())

    @cached_property
    def ledger(self) -> Ledger:
        return self._open.enter_context(Ledger(":memory:" if self._path is None else self._path))

    @cached_property
    def lean(self) -> LeanSession:
        from lakatos.lean.session import LeanSession

        return LeanSession(jobs=self.cores)

    def close(self) -> None:
        if "lean" in vars(self):  # First, for the pool waits for the threads that are talking to it.
            self.lean.close()
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _cluster_pool(address: str, jobs: int | None) -> AbstractContextManager[Pool]:
    if find_spec("distributed") is None:
        raise LakatosError("--cluster needs Dask: pip install 'lakatos[cluster]'")
    from lakatos.processes.cluster import cluster_pool

    return cluster_pool(address, jobs, WORKER_MODULES)


def positive_seconds(value: float, what: str) -> float:
    if not 0 < value < 1e8:
        raise LakatosError(f"the {what} must be a positive number of seconds")
    return value

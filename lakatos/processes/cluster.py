"""Workers on a Dask cluster. Each call is a Dask task, which Dask runs again elsewhere if its worker is lost."""

from __future__ import annotations

import itertools
import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import dask.config
from distributed import Client, Future, KilledWorker
from distributed.client import ClosedClientError
from distributed.utils import silence_logging_cmgr

from lakatos.errors import LakatosError
from lakatos.processes.outposts import Outfit, Reply, Visitor, is_connected, require_outfit, roll_call, serve
from lakatos.processes.parcels import packed
from lakatos.processes.workers import START_SECONDS, Pool, Worker, WorkerCrashed, WorkerFailed

_T = TypeVar("_T")
_CONNECT_SECONDS = 10
_VACANCY_SECONDS = 60
"""How long a cluster may be without a worker."""
_ROLL_CALL_SECONDS, _SILENCE_SECONDS = 5.0, 20.0


class Cluster:
    def __init__(self, address: str, preload: Sequence[str]):
        self.address, self._lock = address, threading.Lock()
        self._uploads: dict[str, Future[Any]] = {}
        self.awake: list[str] = []
        """While some workers are silent, the others."""
        try:
            if not address.strip():  # Dask would start a cluster of its own.
                raise ValueError("it is empty")
            self.client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            advice = "give the address that `dask scheduler` prints, such as tcp://HOST:8786"
            raise LakatosError(f"no Dask scheduler answers at '{address}' ({error}); {advice}") from None
        self.visitor = Visitor(self.client.id, preload, Outfit.here())

    def seats(self) -> list[str]:
        """A worker's address for each of its threads, the workers taking turns."""
        with self.explained():
            self.client.run_on_scheduler(is_connected, self.client.id)
            threads = self.await_workers()
            for objection in self.client.run(require_outfit, self.visitor.outfit, on_error="return").values():
                if isinstance(objection, LakatosError | ImportError):  # A worker that has just left is no obstacle.
                    raise objection
        return [address for turn in range(max(threads.values())) for address in threads if turn < threads[address]]

    def await_workers(self, is_abandoned: Callable[[], bool] = lambda: False) -> dict[str, int]:
        end = time.monotonic() + _VACANCY_SECONDS
        while not (threads := self.client.nthreads()) and not is_abandoned():
            if time.monotonic() > end:
                advice = f"start one with `dask worker {self.address}`, and run the command again"
                raise LakatosError(f"the cluster has had no worker for {_VACANCY_SECONDS} s; {advice}")
            time.sleep(0.2)
        return dict(threads)

    def is_stuck(self, future: Future[Any]) -> bool:
        self.awake, is_stuck = self.client.run_on_scheduler(roll_call, future.key, _SILENCE_SECONDS)
        return bool(is_stuck)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except ImportError as error:
            advice = "install lakatos[cluster] for its scheduler and every worker"
            raise LakatosError(f"the cluster at {self.address} cannot run Lakatos ({error}); {advice}") from None
        except (OSError, CancelledError, ClosedClientError):
            advice = "what was settled is in the ledger, so run the command again when it is back"
            raise LakatosError(f"the cluster at {self.address} is lost; {advice}") from None

    def uploaded(self, folder: Path) -> Future[Any]:
        """The folder's files. They leave this machine once, and the workers take them from each other."""
        with self._lock:
            if folder.name not in self._uploads:
                files = pickle.dumps({file.name: file.read_bytes() for file in folder.iterdir()})
                # Scattered data would be lost with its worker, so it goes in a task, whatever Dask thinks of the size.
                with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
                    self._uploads[folder.name] = self.client.submit(pickle.loads, files, pure=False)
            return self._uploads[folder.name]


class RemoteWorker(Worker):
    def __init__(self, cluster: Cluster, seat: str):
        self._cluster, self._seat = cluster, seat
        self._travelling, self._wake = 0.0, threading.Event()

    def clock(self) -> float:
        return time.monotonic() - self._travelling

    def _start(self) -> None:
        self.call(START_SECONDS, int)

    def call(self, seconds: float, function: Callable[..., _T], *args: Any) -> _T:
        start, (parcel, folders) = time.monotonic(), packed(function, args)
        try:
            with self._cluster.explained():
                reply = self._reply(seconds, parcel, dict.fromkeys(folders))
                if reply.outcome is None:
                    uploads = {name: self._cluster.uploaded(folder) for name, folder in folders.items()}
                    reply = self._reply(seconds, parcel, uploads)
        except KilledWorker:
            raise WorkerCrashed("was lost with several of the cluster's workers") from None
        except Exception:
            if self._is_closed:
                raise CancelledError from None
            raise
        self._travelling += max(time.monotonic() - start - reply.seconds, 0)
        if isinstance(reply.outcome, WorkerFailed):
            raise reply.outcome
        assert reply.outcome is not None
        result: _T = pickle.loads(reply.outcome)
        return result

    def _reply(self, seconds: float, parcel: bytes, folders: dict[str, Any]) -> Reply:
        """Dask waits minutes for a machine that has fallen silent, so a call that is stuck there is made again."""
        cluster = self._cluster
        while True:
            # The worker that served the last call is preferred, for its caches are warm.
            future = cluster.client.submit(
                serve,
                cluster.visitor,
                seconds,
                parcel,
                folders,
                key=f"lakatos-{uuid.uuid4().hex}",
                workers=cluster.awake or [self._seat],
                allow_other_workers=not cluster.awake,
            )
            if self._has_ended(future):
                reply: Reply = future.result()
                self._seat = reply.address
                return reply
            future.cancel()

    def _has_ended(self, future: Future[Any]) -> bool:
        self._wake = wake = threading.Event()
        future.add_done_callback(lambda _: wake.set())
        while not self._is_closed and not wake.wait(_ROLL_CALL_SECONDS):
            self._cluster.await_workers(lambda: self._is_closed)
            if self._cluster.is_stuck(future):
                return False
        if self._is_closed:
            raise CancelledError
        return True

    def close(self) -> None:
        self._is_closed = True
        self._wake.set()


@contextmanager
def cluster_pool(address: str, jobs: int | None, preload: Sequence[str]) -> Iterator[Pool]:
    """`jobs` is how many calls run at once: by default, as many as the cluster has threads now."""
    cluster = Cluster(address, preload)
    # Dask logs a traceback for each failure that `Cluster.explained` puts in words.
    with silence_logging_cmgr(logging.CRITICAL), closing(cluster.client):
        seats = cluster.seats()
        chosen = itertools.islice(itertools.cycle(seats), jobs or len(seats))
        with Pool(workers=[RemoteWorker(cluster, seat) for seat in chosen]) as pool:
            yield pool

"""Work under a deadline that holds even when a solver ignores its own.

A `Worker` is a persistent child process. A `Pool` runs tasks on threads, each of which has a worker of its own.
"""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from pathlib import Path
from queue import LifoQueue
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from lakatos.processes.groups import ProcessGroup

_P = ParamSpec("_P")
_T = TypeVar("_T")
_START_SECONDS = 60
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1")


class WorkerFailed(Exception):
    """The call gave no result: it ran past its deadline, raised an error, or its process died."""


class Worker:
    def __init__(self, preload: tuple[str, ...] = ()):
        """`preload` names modules to import before the first deadline starts to run."""
        self._preload = preload
        self._lock = threading.Lock()
        self._running: tuple[ProcessGroup, subprocess.Popen[bytes], Connection] | None = None
        self._is_ready = self._is_closed = False

    def start(self) -> Connection:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            if self._running is None:
                group, (ours, theirs) = ProcessGroup(), socket.socketpair()
                # -P keeps the user's folder off the path; the package is found where this process found it.
                path = [str(Path(__file__).parents[2]), *filter(None, sys.path[1:])]
                with theirs:
                    process = subprocess.Popen(
                        [sys.executable, "-P", "-m", "lakatos.processes.child", str(theirs.fileno()), *self._preload],
                        pass_fds=[theirs.fileno()],
                        process_group=group.id,
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.DEVNULL,
                        env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(path), "PYTHONHASHSEED": "0"},
                    )
                self._running, self._is_ready = (group, process, Connection(ours.detach())), False
            return self._running[2]

    def wait_until_ready(self) -> Connection:
        connection = self.start()
        if not self._is_ready:
            self._receive(connection, _START_SECONDS)
            self._is_ready = True
        return connection

    def call(self, seconds: float, function: Callable[..., _T], *args: Any) -> _T:
        """Calls a module-level function in the child. Past `seconds` the child is killed, with all that it started."""
        connection = self.wait_until_ready()
        with contextlib.suppress(OSError):  # A dead child shows as the end of its answers.
            connection.send((function, args))
        succeeded, value = self._receive(connection, seconds)
        if not succeeded:
            raise WorkerFailed(value)
        result: _T = value
        return result

    def _receive(self, connection: Connection, seconds: float) -> Any:
        try:
            if connection.poll(max(seconds, 0)):
                return connection.recv()
            reason = "stopped at its deadline"
        except (EOFError, OSError):
            reason = "crashed"
        self._stop()
        connection.close()
        if self._is_closed:
            raise CancelledError
        raise WorkerFailed(reason)

    def _stop(self) -> None:
        with self._lock:
            if self._running:
                group, process, _ = self._running
                group.kill()
                process.wait()
                self._running = None

    def close(self) -> None:
        self._is_closed = True
        self._stop()


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Runs `task(worker, ...)` on up to `jobs` threads. No process starts until a task needs one."""

    def __init__(self, jobs: int | None = None, preload: tuple[str, ...] = ()):
        self.jobs = jobs or all_cores()
        self._workers = [Worker(preload) for _ in range(self.jobs)]
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in reversed(self._workers):
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(self.jobs)

    def submit(self, task: Callable[Concatenate[Worker, _P], _T], *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        def run() -> _T:
            worker = self._idle.get()
            try:
                return task(worker, *args, **kwargs)
            finally:
                self._idle.put(worker)

        return self._threads.submit(run)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

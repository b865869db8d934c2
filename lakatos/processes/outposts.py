"""What one session has on one Dask worker: child processes with hard deadlines, and copies of the session's folders.

All of it goes when the scheduler no longer knows the session, however that ended.
"""

from __future__ import annotations

import contextlib
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from distributed import get_client, get_worker
from distributed.metrics import time as scheduler_time

import lakatos
from lakatos.errors import LakatosError
from lakatos.processes.parcels import Files, performed
from lakatos.processes.tools import find_tool
from lakatos.processes.workers import LocalWorker, WorkerFailed

_WATCH_SECONDS = 2


class Outfit(NamedTuple):
    """What two machines must have in common to give the same verdicts."""

    lakatos: str
    e: str | None

    @staticmethod
    def here() -> Outfit:
        banner = ""
        if program := find_tool("eprover"):
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                banner = subprocess.run([program, "--version"], capture_output=True, text=True, timeout=20).stdout
        return Outfit(lakatos.__version__, " ".join(banner.split()[:2]) or None)


class Visitor(NamedTuple):
    """A session, as its workers know it."""

    client: str
    preload: Sequence[str]
    outfit: Outfit


class Reply(NamedTuple):
    address: str
    outcome: bytes | WorkerFailed | None
    """None if the worker lacks one of the call's folders."""
    seconds: float = 0


def require_outfit(wanted: Outfit, dask_worker: Any) -> None:
    ours, worker = Outfit.here(), f"the cluster's worker at {dask_worker.address}"
    if ours.lakatos != wanted.lakatos:
        raise LakatosError(f"{worker} has Lakatos {ours.lakatos}; install {wanted.lakatos} there, as it is here")
    if wanted.e and ours.e != wanted.e:
        raise LakatosError(f"{worker} has {ours.e or 'no E'}; install {wanted.e} there, as it is here")


def is_connected(client: str, dask_scheduler: Any) -> bool:
    return client in dask_scheduler.clients


def roll_call(key: str, patience: float, dask_scheduler: Any) -> tuple[list[str], bool]:
    """The workers that are awake, if some are silent; and whether the task is stuck where none of them can take it."""
    workers, task = dask_scheduler.workers.values(), dask_scheduler.tasks.get(key)
    awake = [worker.address for worker in workers if scheduler_time() - worker.last_seen < patience]
    is_stuck = task and (task.state == "no-worker" or (task.processing_on and task.processing_on.address not in awake))
    return awake if len(awake) < len(workers) else [], bool(awake and is_stuck)


_lock = threading.Lock()
_outposts: dict[str, _Outpost] = {}


class _Outpost:
    def __init__(self, visitor: Visitor):
        require_outfit(visitor.outfit, get_worker())
        self._visitor, self._scheduler = visitor, get_client()
        self._scratch = tempfile.TemporaryDirectory(prefix="lakatos-", dir=get_worker().local_directory)
        self.home = Path(self._scratch.name)
        self.idle, self.children = list[LocalWorker](), list[LocalWorker]()
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        with contextlib.suppress(Exception):  # However the scheduler is lost, the session is lost with it.
            while self._scheduler.run_on_scheduler(is_connected, self._visitor.client):
                time.sleep(_WATCH_SECONDS)
        with _lock:
            del _outposts[self._visitor.client]
        for child in self.children:
            child.close()
        self._scratch.cleanup()

    def store(self, name: str, files: Files) -> None:
        if not (self.home / name).exists():
            draft = Path(tempfile.mkdtemp(dir=self.home))
            try:
                for file, content in files.items():
                    (draft / file).write_bytes(content)
            except OSError as error:
                shutil.rmtree(draft)
                raise LakatosError(f"{get_worker().address} cannot write to {self.home}: {error.strerror}") from None
            draft.rename(self.home / name)

    def child(self) -> LocalWorker:
        if self.idle:
            return self.idle.pop()
        self.children.append(LocalWorker(self._visitor.preload))
        return self.children[-1]


def serve(visitor: Visitor, seconds: float, parcel: bytes, folders: Mapping[str, Files | None]) -> Reply:
    """The Dask task. A folder's files are sent only to a worker that has asked for them."""
    address = get_worker().address
    with _lock:
        outpost = _outposts[visitor.client] = _outposts.get(visitor.client) or _Outpost(visitor)
        for name, files in folders.items():
            if files is not None:
                outpost.store(name, files)
            elif not (outpost.home / name).exists():
                return Reply(address, None)
        child = outpost.child()
    try:
        child.wait_until_ready()
        start = time.monotonic()
        try:
            return Reply(address, child.call(seconds, performed, parcel, outpost.home), time.monotonic() - start)
        except WorkerFailed as failure:
            return Reply(address, failure, time.monotonic() - start)
    finally:
        outpost.idle.append(child)

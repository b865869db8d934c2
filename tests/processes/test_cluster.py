"""A real Dask scheduler and workers on loopback. Each worker has a folder of its own, and its own path to E."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from faults import alive_with, eventually, marked
from support import COMMAND, records, run

import lakatos
from lakatos.domains.loading import load_world
from lakatos.errors import LakatosError
from lakatos.processes import cluster as clusters
from lakatos.processes.tools import find_tool
from lakatos.processes.workers import WorkerFailed

EXAMPLES = Path(__file__).parents[2] / "examples"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
OPEN = "forall n in Nat: n >= 1 -> primepi((n + 1)^2) > primepi(n^2)"
STATEMENTS = {
    "square: forall x in Real: x^2 + 1 >= 2*x": "proved",
    "gauss: forall n in Nat: sum(k for k in 1..n) = n*(n + 1)/2": "proved",
    "easy: forall n in Nat: n^2 < 100": "falsified",
    "late: forall a, b in Int: 7*a + 11*b != 123456789": "falsified",
    "partial: forall y in Real: sqrt(y)^2 = y": "conditional",
    "empty: forall k in Int: 3*k = 5 -> k = 0": "vacuous",
}


class Dask:
    def __init__(self, folder):
        self.folder, self.processes, self.environment = folder, [], marked()
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        self.address = json.loads(eventually(lambda: card.exists() and card.read_text()))["address"]

    def _start(self, role, *arguments, **settings):
        (home := self.folder / f"{role}{len(self.processes)}").mkdir()
        (home / "eprover").symlink_to(find_tool("eprover"))
        environment = self.environment | {"TMPDIR": str(home), "LAKATOS_EPROVER": str(home / "eprover")} | settings
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *LOOPBACK]
        with (home / "log").open("w") as log:
            self.processes.append(subprocess.Popen(command, cwd=home, env=environment, stdout=log, stderr=log))
        return self.processes[-1]

    def add_workers(self, count, **settings):
        for _ in range(count):
            self._start("worker", self.address, "--no-nanny", "--nthreads", "1", **settings)
        for place in range(len(self.processes) - count, len(self.processes)):
            eventually(lambda: "Registered to" in (self.folder / f"worker{place}" / "log").read_text())  # noqa: B023
        return self.processes[-count:]

    def children(self):
        return [p for p in alive_with(self.environment) if p.pid not in {own.pid for own in self.processes}]


@contextmanager
def started(folder):
    dask = Dask(folder)
    try:
        yield dask
    finally:
        for process in dask.processes:
            process.kill()
            process.wait()
    eventually(lambda: not dask.children())


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with started(tmp_path_factory.mktemp("dask")) as found:
        found.add_workers(2)
        yield found


@pytest.fixture(scope="module")
def session(dask):
    with lakatos.Session(None, cluster=dask.address) as opened:
        yield opened


def remotely(session, seconds, *call):
    return session.pool.submit(lambda worker: worker.call(seconds, *call)).result()


def test_check_gives_the_verdicts_of_a_local_run(session):
    there = lakatos.check(list(STATEMENTS), timeout=60, session=session)
    here = lakatos.check(list(STATEMENTS), timeout=60, ledger=None, jobs=1)
    assert [r.status for r in there] == [r.status for r in here] == list(STATEMENTS.values())
    assert session.pool.jobs == 2


def test_a_worker_gets_its_own_copy_of_a_table_and_finds_its_own_e(dask, session):
    world = load_world(EXAMPLES / "planets.csv")
    assert Path(remotely(session, 60, getattr, world.handover, "folder")).is_relative_to(dask.folder)
    assert Path(remotely(session, 60, str, find_tool("eprover"))).is_relative_to(dask.folder)


def test_tables_and_plugins_travel(session, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n" + "".join(f"{i},{i + 1}\n" for i in range(50)))
    (tmp_path / "p.py").write_text("from lakatos.plugin import *\n@function\ndef twice(n: Nat) -> Nat: return 2*n\n")
    texts = ["forall r in Row: a(r)^2 + b(r)^2 >= 2*a(r)*b(r)", "forall n in Nat: 7*n = 864192 -> twice(n) = 0"]
    found = lakatos.check(texts, table=tmp_path / "t.csv", plugins=tmp_path / "p.py", timeout=60, session=session)
    assert [(r.status, r.witness) for r in found] == [("proved", None), ("falsified", {"n": "123456"})]


def test_prove(session):
    goals = ["subset_transitive", "union_commutes", "sets_are_comparable"]
    found = lakatos.prove(EXAMPLES / "sets.p", goals, timeout=30, session=session)
    here = lakatos.prove(EXAMPLES / "sets.p", goals, timeout=30, ledger=None, jobs=1)
    assert {r.name: r.status for r in found} == {r.name: r.status for r in here}
    assert [r.status for r in found].count("proved") == 2


def test_discover(session, tmp_path):
    (tmp_path / "t.csv").write_text("a,b,c\n" + "".join(f"{i},{i * i % 17},{i + i * i % 17}\n" for i in range(60)))
    options = {"target": "c", "candidates": 20, "timeout": 0.3, "budget": 120}
    found = lakatos.discover(tmp_path / "t.csv", session=session, **options)
    here = lakatos.discover(tmp_path / "t.csv", ledger=None, jobs=1, **options)
    assert [(r.statement, r.status) for r in found] == [(r.statement, r.status) for r in here] != []


def test_search_on_a_users_problem_takes_the_course_of_a_local_run(session, tmp_path):
    problem = shutil.copy(EXAMPLES / "no_three_in_line.py", tmp_path)
    options = {"method": "local", "target": 10, "budget": 300}
    found = lakatos.search(problem, 5, session=session, **options)
    assert (found.score, found.record.status) == (10, "proved")
    assert found.object == lakatos.search(problem, 5, ledger=None, jobs=2, **options).object


def test_a_deadline_kills_the_process_group_on_the_worker(session, tmp_path):
    with pytest.raises(WorkerFailed, match="deadline"):
        remotely(session, 3, subprocess.call, ["sh", "-c", f"sleep 600 & echo $! > {tmp_path}/pid; wait"])
    pid = int((tmp_path / "pid").read_text())
    eventually(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE)
    assert remotely(session, 60, abs, -1) == 1


def test_a_wait_for_a_busy_cluster_comes_out_of_no_statements_time(dask, session):
    def waited(worker):
        start, own_start = time.monotonic(), worker.clock()
        worker.call(60, time.sleep, 0.5)
        return time.monotonic() - start, worker.clock() - own_start

    with lakatos.Session(None, jobs=6, cluster=dask.address) as wide:
        wall, own = max(future.result() for future in [wide.pool.submit(waited) for _ in range(6)])
    assert own >= 0.5 and wall - own >= 0.5


def test_a_call_on_a_frozen_worker_is_made_again_elsewhere(dask, session, monkeypatch):
    monkeypatch.setattr(clusters, "_ROLL_CALL_SECONDS", 0.2)
    monkeypatch.setattr(clusters, "_SILENCE_SECONDS", 2)

    def freezing(worker):
        host = psutil.Process(worker.call(60, os.getppid))
        assert host.pid in [process.pid for process in dask.processes]
        host.send_signal(signal.SIGSTOP)
        try:
            return host.pid, worker.call(60, os.getppid)
        finally:
            host.send_signal(signal.SIGCONT)

    frozen, other = session.pool.submit(freezing).result(120)
    assert other != frozen


ASSASSIN = """
import os, time
from lakatos.plugin import Nat, function

if "DOOMED" in os.environ:
    os.kill(os.getppid(), 9)
    time.sleep(600)

@function
def twice(n: Nat) -> Nat:
    return 2*n
"""


def test_hard_days(tmp_path, monkeypatch):
    """One cluster goes through them all, for each start of Dask costs seconds."""
    with started(tmp_path) as dask:
        monkeypatch.setattr(clusters, "_VACANCY_SECONDS", 0.1)
        with pytest.raises(LakatosError, match="start one with `dask worker"):
            lakatos.Session(None, cluster=dask.address)

        (bare,) = dask.add_workers(1, LAKATOS_EPROVER="")
        with pytest.raises(LakatosError, match="has no E; install E"):
            lakatos.Session(None, cluster=dask.address)
        bare.kill()

        # A worker is killed in the middle of a call: the plug-in does it.
        (doomed,), _ = dask.add_workers(1, DOOMED="1"), dask.add_workers(1)
        (tmp_path / "p.py").write_text(ASSASSIN)
        (tmp_path / "f.conj").write_text("\n".join(STATEMENTS))
        arguments = ["check", "--json", "--cluster", dask.address, "--timeout", "600"]
        result = run(*arguments, "f.conj", "--plugin", "p.py", folder=tmp_path)
        assert doomed.poll() == -9 and (result.returncode, result.stderr) == (0, "")
        assert [records(result)[text.partition(":")[0]]["status"] for text in STATEMENTS] == list(STATEMENTS.values())
        eventually(lambda: not dask.children())

        # The command is killed: the worker gives up its call, and keeps nothing.
        command, pipes = [*COMMAND, *arguments, "-e", OPEN], {"stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
            eventually(dask.children)
            process.kill()
        eventually(lambda: not dask.children() and not list(tmp_path.glob("worker3/**/lakatos-*")))

        impatient = os.environ | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "2s"}
        with subprocess.Popen(command, cwd=tmp_path, env=impatient, **pipes) as process:
            eventually(dask.children)
            dask.scheduler.kill()
            message = process.communicate(timeout=120)[1]
        assert process.returncode == 2 and "is lost" in message and "Traceback" not in message
        assert len(records(run("status", "--json", folder=tmp_path))) == len(STATEMENTS) + 1


def test_a_wrong_address_is_explained(monkeypatch):
    monkeypatch.setattr(clusters, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{deaf.getsockname()[1]}", "127.0.0.1:port", "pigeon://loft", ""):
            with pytest.raises(LakatosError, match="no Dask scheduler answers"):
                lakatos.check("1 > 2", ledger=None, cluster=address)

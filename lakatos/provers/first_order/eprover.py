"""One run of E, stopped after a given amount of CPU time.

E counts its own limit in whole seconds, and a portfolio needs tenths, so the clock is kept here.
"""

import contextlib
import functools
import math
import re
import resource
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

import psutil

from lakatos.processes.tools import find_tool
from lakatos.provers.first_order.disguise import disguised, undisguised
from lakatos.provers.first_order.proof import Refutation, find_refutation

MEMORY_LIMIT_MB = 2048
SATURATED = ("CounterSatisfiable", "Satisfiable")
"""The premises that E was given are too few. That disproves nothing about a theory that has more."""
_STATUS = re.compile(r"^[#%] SZS status (\w+)", re.M)
_REFUTED = {"Theorem", "Unsatisfiable", "ContradictoryAxioms"}
_CLOCK_TICK = 0.01


@dataclass(frozen=True)
class ERun:
    """`status` is E's SZS status, `Timeout` if it was stopped, or `Error` if it crashed or refused the input."""

    status: str
    proof: Refutation | None
    cpu_seconds: float
    """A run that was stopped counts as having used all of its time."""
    output: str

    @property
    def premises(self) -> tuple[str, ...]:
        return self.proof.premises if self.proof else ()


def find_e() -> str | None:
    return find_tool("eprover")


@functools.cache
def e_version(program: str) -> str:
    """Such as `E 2.6`."""
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        banner = subprocess.run([program, "--version"], capture_output=True, timeout=2, check=False).stdout
        if found := re.match(rb"E [\w.-]+", banner):
            return found[0].decode()
    return "E"


def run_e(
    program: str,
    problem: str,
    cpu_seconds: float,
    options: Sequence[str] = ("--auto",),
    watchlist: Sequence[str] = (),
    wall_seconds: float | None = None,
) -> ERun:
    """Run E on a TPTP problem with at most one conjecture. `watchlist` holds whole `cnf(...).` lines."""
    command = [program, "--free-numbers", "--silent", "--proof-object", f"--memory-limit={MEMORY_LIMIT_MB}"]
    # E's own limit ends it even if this process is killed first.
    command += [f"--cpu-limit={math.ceil(cpu_seconds) + 1}", *options]
    with contextlib.ExitStack() as files:
        source = files.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8"))
        source.write(disguised(problem))
        source.seek(0)
        if watchlist:
            hints = files.enter_context(tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".p"))
            # E gives up when its watchlist empties, and nothing short of a proof subsumes the empty clause.
            hints.write(disguised("\n".join([*watchlist, "cnf(never_matched, plain, $false).\n"])))
            hints.flush()
            command.append(f"--watchlist={hints.name}")
        before = cpu_clock()
        try:
            process = subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        except OSError as error:
            return ERun("Error", None, 0.0, str(error))
        with process:
            printed = _wait(process, cpu_seconds, 3 * cpu_seconds + 0.2 if wall_seconds is None else wall_seconds)
        spent = cpu_clock() - before
    if printed is None:
        return ERun("Timeout", None, max(spent, cpu_seconds), "")
    output = undisguised(printed.decode(errors="replace"))
    status = found[1] if (found := _STATUS.search(output)) else "Error"
    if status not in _REFUTED:
        return ERun(status, None, spent, output)
    proof = find_refutation(output) if process.returncode == 0 else None
    if proof is None or (status == "Theorem" and not proof.uses_conjecture):
        return ERun("Error", None, spent, output)
    return ERun(status, proof, spent, output)


def cpu_clock() -> float:
    """CPU seconds used so far by this process and the runs of E that it has finished."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + usage.ru_utime + usage.ru_stime


def _wait(process: subprocess.Popen[bytes], cpu_seconds: float, wall_seconds: float) -> bytes | None:
    """What the process printed, or None if it had to be stopped: out of time, or asleep."""
    deadline = time.monotonic() + wall_seconds
    used, family = 0.0, list[psutil.Process]()
    try:
        # A reading of the clock is rounded down to a tick, for user and system time each.
        while cpu_seconds - used >= min(2 * _CLOCK_TICK, cpu_seconds) and time.monotonic() < deadline:
            pause = min(cpu_seconds - used, deadline - time.monotonic())
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=max(pause, 0))[0]
            with contextlib.suppress(psutil.NoSuchProcess):
                family = [psutil.Process(process.pid)]
                if family[0].status() != psutil.STATUS_RUNNING:  # It may be a script that waits for the real E.
                    family += family[0].children(recursive=True)
                before, used = used, sum(sum(member.cpu_times()[:2]) for member in family)
                if used <= before and all(member.status() == psutil.STATUS_SLEEPING for member in family):
                    break
        return None
    finally:
        process.kill()
        for member in family[1:]:
            with contextlib.suppress(psutil.Error):
                member.kill()

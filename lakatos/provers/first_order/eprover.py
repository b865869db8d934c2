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
from lakatos.provers.first_order.proof import Refutation, find_refutation

MEMORY_LIMIT_MB = 2048
_STATUS = re.compile(r"^[#%] SZS status (\w+)", re.M)
_REFUTED = {"Theorem", "Unsatisfiable", "ContradictoryAxioms"}
_CLOCK_TICK = 0.01


@dataclass(frozen=True)
class ERun:
    """`status` is E's SZS status, `Timeout` if it was stopped, or `Error` if it crashed or refused the input."""

    status: str
    proof: Refutation | None
    cpu_seconds: float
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
        source.write(problem)
        source.seek(0)
        if watchlist:
            hints = files.enter_context(tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".p"))
            # E gives up when its watchlist empties, and nothing short of a proof subsumes the empty clause.
            hints.write("\n".join([*watchlist, "cnf(never_matched, plain, $false).\n"]))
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
        return ERun("Timeout", None, spent, "")
    output = printed.decode(errors="replace")
    status = found[1] if (found := _STATUS.search(output)) else "Error"
    if status not in _REFUTED:
        return ERun(status, None, spent, output)
    proof = find_refutation(output) if process.returncode == 0 else None
    return ERun(status if proof else "Error", proof, spent, output)


def cpu_clock() -> float:
    """CPU seconds used so far by this process and the runs of E that it has finished."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + usage.ru_utime + usage.ru_stime


def _wait(process: subprocess.Popen[bytes], cpu_seconds: float, wall_seconds: float) -> bytes | None:
    """What the process printed, or None if it had to be stopped."""
    deadline = time.monotonic() + wall_seconds
    cpu_left = cpu_seconds
    try:
        while (wall_left := deadline - time.monotonic()) > 0:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.communicate(timeout=min(cpu_left, wall_left))[0]
            used = psutil.Process(process.pid).cpu_times()
            cpu_left = cpu_seconds - used.user - used.system
            if cpu_left < 2 * _CLOCK_TICK:  # Both readings are rounded down to a tick.
                return None
        # An idle process may be a script that waits for the real E.
        for child in psutil.Process(process.pid).children(recursive=True):
            child.kill()
    except psutil.Error:
        pass
    finally:
        process.kill()
    return None

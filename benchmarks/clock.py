"""Wall and CPU time of a call or of a command."""

import resource
import subprocess
import sys
import time
from typing import Any, NamedTuple


class Timed(NamedTuple):
    result: Any
    wall: float
    cpu: float


def cpu_seconds():
    """Of this process, and of the children that it has waited for."""
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def timed(work, *arguments, **options):
    wall, cpu = time.perf_counter(), cpu_seconds()
    return Timed(work(*arguments, **options), time.perf_counter() - wall, cpu_seconds() - cpu)


def timed_command(*arguments, folder=None):
    """The result is what `lakatos ARGUMENTS` printed. Any exit status but 0 is an error."""
    command = [sys.executable, "-m", "lakatos", *map(str, arguments)]
    ran = timed(subprocess.run, command, cwd=folder, capture_output=True, text=True)
    if ran.result.returncode:
        raise RuntimeError(f"{' '.join(command[2:])} exited with {ran.result.returncode}:\n{ran.result.stderr}")
    return ran._replace(result=ran.result.stdout)

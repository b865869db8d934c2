"""`doctor` and `setup`: which outside programs are there, and getting those that are not."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from importlib import metadata

from lakatos.errors import LakatosError
from lakatos.processes import installers
from lakatos.processes.tools import find_tool

_LIBRARIES = {
    "python-flint": "exact arithmetic",
    "numpy": "numeric falsification",
    "z3-solver": "the Z3 stage",
    "sympy": "the SymPy stage",
}
_EXTRAS = {
    "neural": ("torch", "train, complete and PatternBoost"),
    "dojo": ("lean-dojo", "dojo"),
    "cluster": ("distributed", "--cluster"),
}


@dataclass(frozen=True)
class Component:
    name: str
    purpose: str
    version: str | None
    """None if it is missing or does not run."""
    path: str | None = None
    remedy: str | None = None


@dataclass(frozen=True)
class _Program:
    command: str
    purpose: str
    install: Callable[[], None]
    otherwise: str

    def examined(self, name: str) -> Component:
        path, version = find_tool(self.command), None
        try:
            if path:
                run = subprocess.run([path, "--version"], capture_output=True, text=True, timeout=60, check=True)
                version = next(iter(re.findall(r"\d+\.\d+[.\d]*", run.stdout)), "unknown")
        except (OSError, subprocess.SubprocessError):
            pass
        return Component(name, self.purpose, version, path, None if version else f"lakatos setup, or {self.otherwise}")


_PROGRAMS = {
    "E": _Program(
        "eprover",
        "first-order proofs",
        installers.install_e,
        f"{'brew' if sys.platform == 'darwin' else 'apt-get'} install eprover",
    ),
    "Lean": _Program(
        "lean", "--certify and export lean", installers.install_lean, f"elan default {installers.LEAN_VERSION}"
    ),
}


def _library(name: str, purpose: str, requirement: str) -> Component:
    try:
        return Component(name, purpose, metadata.version(name))
    except metadata.PackageNotFoundError:
        return Component(name, purpose, None, remedy=f"pip install {requirement}")


def _mizar() -> Component:
    """It is optional, and no registry has it, so `setup` leaves it alone."""
    from lakatos.mizar.verifier import Mizar, has_mizar

    purpose, remedy = "checking the articles of export mizar", "install it from mizar.uwb.edu.pl, and set MIZFILES"
    try:
        if has_mizar():
            with Mizar() as mizar:
                return Component("Mizar", purpose, mizar.version, find_tool("verifier"))
    except LakatosError as error:
        remedy = str(error)
    return Component("Mizar", purpose, None, remedy=remedy)


def doctor() -> list[Component]:
    """What is installed, what is missing, and the command that gets it."""
    programs = [program.examined(name) for name, program in _PROGRAMS.items()]
    libraries = [_library(name, purpose, name) for name, purpose in _LIBRARIES.items()]
    extras = [_library(name, purpose, f"'lakatos[{extra}]'") for extra, (name, purpose) in _EXTRAS.items()]
    return [*libraries, *programs, _mizar(), *extras]


def missing_stages() -> list[str]:
    return [name for name, program in _PROGRAMS.items() if not find_tool(program.command)]


def setup(only: Collection[str] = (), report: Callable[[str], None] = lambda _: None) -> list[Component]:
    """Installs whichever of E and Lean is missing, into a folder of Lakatos's own. Gives their state afterwards."""
    wanted = {name.lower() for name in only}
    if unknown := wanted - {name.lower() for name in _PROGRAMS}:
        raise LakatosError(f"setup installs e and lean, not {unknown.pop()}")
    chosen = {name: program for name, program in _PROGRAMS.items() if not wanted or name.lower() in wanted}
    for name, program in chosen.items():
        if program.examined(name).version is None:
            report(f"Installing {name}")
            try:
                program.install()
            except LakatosError as error:
                report(f"Could not install {name}: {error}")
    if not wanted:
        import numpy as np

        from lakatos.domains.graphs import functions, kernels
        from lakatos.extremal.request import PROBLEMS

        report("Compiling the searches and the graph invariants")
        for problem in PROBLEMS.values():
            problem(3).explore((), 0, np.random.default_rng(0))
        for algorithm in dict.fromkeys(functions.KERNELS.values()):
            kernels.fetch(algorithm)
    return [program.examined(name) for name, program in chosen.items()]

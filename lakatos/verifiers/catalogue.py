"""The stages, in the order of their turns. A package adds its own under the entry point `lakatos.stages`."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points

from lakatos.kernel.evidence import EXACT
from lakatos.verifiers.stage import Stage

_BUILT_IN = [
    "lakatos.provers.stages:SIGNS",
    "lakatos.verifiers.numeric.stage:GLANCE",
    "lakatos.verifiers.numeric.stage:EVALUATION",
    "lakatos.verifiers.z3_stage:STAGE",
    "lakatos.provers.stages:EXAMPLE",
    "lakatos.provers.stages:RESIDUES",
    "lakatos.verifiers.hunts.stages:RESULTANTS",
    # These two mostly answer at once, and the search after them always uses up its turn on a true statement.
    "lakatos.provers.stages:INDUCTION",
    "lakatos.provers.stages:ALGEBRA",
    "lakatos.verifiers.numeric.stage:STAGE",
    "lakatos.provers.stages:BOUNDS",
    "lakatos.provers.stages:CALCULUS",
    "lakatos.verifiers.hunts.stages:OPTIMISATION",
    "lakatos.verifiers.hunts.stages:EQUATIONS",
    "lakatos.verifiers.hunts.stages:SQUARES",
    "lakatos.verifiers.hunts.stages:STRUCTURED",
    "lakatos.verifiers.sympy_stage:STAGE",
    "lakatos.verifiers.e_stage:STAGE",
    "lakatos.verifiers.hunts.graphs.stage:STAGE",
]


@cache
def stages() -> list[Stage]:
    ours = [getattr(import_module(module), name) for module, name in (path.split(":") for path in _BUILT_IN)]
    # An added stage is not trusted: its proofs go to the kernel.
    return ours + [replace(point.load(), checker=EXACT) for point in entry_points(group="lakatos.stages")]

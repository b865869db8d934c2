"""Premise selection by instantiation: Z3 names the few premises that it needed, and E is left to find the proof.

Z3's matching succeeds on many goals where superposition drowns. Nothing that it says here is believed.
"""

import time
from collections.abc import Mapping
from typing import NamedTuple

SEARCHES: dict[str, dict[str, int | float | bool]] = {
    "z3": {},
    "z3-relevant": {"auto_config": False, "case_split": 3},
    "z3-patterns": {"qi.max_multi_patterns": 3},
    "z3-deep": {"qi.eager_threshold": 50.0},
    "z3-shallow": {"qi.eager_threshold": 4.0},
    "z3-random": {"phase_selection": 5},
}


class Core(NamedTuple):
    places: list[int] | None
    """Which of the premises sufficed, if any did."""
    cpu_seconds: float


def find_core(script: str, settings: Mapping[str, int | float | bool], seconds: float, seed: int) -> Core:
    """`script` asserts each premise and, last, the negated goal."""
    import z3

    start = time.process_time()
    context = z3.Context()
    solver = z3.SimpleSolver(ctx=context)
    solver.set(timeout=max(1, int(seconds * 1000)), mbqi=False, random_seed=seed % 2**31, **settings)
    *premises, denial = z3.parse_smt2_string(script, ctx=context)
    for place, premise in enumerate(premises):
        solver.assert_and_track(premise, f"p{place}")
    solver.add(denial)
    places = [int(mark.decl().name()[1:]) for mark in solver.unsat_core()] if solver.check() == z3.unsat else None
    return Core(places, time.process_time() - start)

"""Runs of E and Z3 for one goal, each charged to the goal's allowance of CPU time."""

import time
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from lakatos.language.tptp.syntax import FALSE, negation
from lakatos.processes.workers import WorkerFailed
from lakatos.provers.first_order.cores import SEARCHES, Core, find_core
from lakatos.provers.first_order.eprover import ERun, run_e
from lakatos.provers.first_order.hints.clauses import watchlist_lines
from lakatos.provers.first_order.library import Library
from lakatos.provers.first_order.models import ModelSearch, find_countermodel
from lakatos.provers.first_order.smt import declarations, smt_formula

SHORTEST_RUN = 0.025
_T = TypeVar("_T")
_Timed = TypeVar("_Timed", ERun, Core, ModelSearch)


class Caller(Protocol):
    def call(self, seconds: float, function: Callable[..., _T], *args: Any) -> _T: ...

    def clock(self) -> float: ...


class InThisProcess:
    """For code that already runs in a worker, under that worker's deadline."""

    def call(self, seconds: float, function: Callable[..., _T], *args: Any) -> _T:
        return function(*args)

    def clock(self) -> float:
        return time.monotonic()


class Runs:
    """`wall_seconds` ends the goal on a machine so busy, or with an E so stuck, that the CPU time is never used."""

    def __init__(self, caller: Caller, program: str, library: Library, cpu_seconds: float, wall_seconds: float) -> None:
        self.caller, self.program, self.library, self.limit = caller, program, library, cpu_seconds
        self.deadline = caller.clock() + wall_seconds
        self._elsewhere = -time.thread_time()
        self._smt: dict[int, str] = {}

    @property
    def spent(self) -> float:
        return self._elsewhere + time.thread_time()

    @property
    def left(self) -> float:
        return min(self.limit - self.spent, self.deadline - self.caller.clock())

    def extend_to(self, seconds: float) -> None:
        """Makes sure that this much time is left."""
        self.limit = max(self.limit, self.spent + seconds)
        self.deadline = max(self.deadline, self.caller.clock() + 3 * seconds)

    def e(self, problem: str, seconds: float, options: Sequence[str], hints: Sequence[str] = ()) -> ERun:
        seconds = min(seconds, self.left)
        if seconds < SHORTEST_RUN:
            return ERun("Timeout", None, 0, "")
        wall = min(3 * seconds + 0.2, self.deadline - self.caller.clock())
        arguments = (self.program, problem, seconds, options, watchlist_lines(hints), wall)
        return self._charged(wall + 1, seconds, run_e, *arguments) or ERun("Error", None, seconds, "")

    def core(self, premises: Sequence[int], goal: int, search: str, seconds: float, seed: int) -> list[int] | None:
        entries, seconds = self.library.entries, min(seconds, self.left)
        self._smt |= {at: smt_formula(entries[at].formula) for at in premises if at not in self._smt}
        claims = [*map(self._smt.__getitem__, premises), smt_formula(negation(entries[goal].formula))]
        script = declarations(self.library.signature([*premises, goal])) + "".join(f"(assert {c})" for c in claims)
        found = self._charged(2 * seconds + 0.5, seconds, find_core, script, SEARCHES[search], seconds, seed)
        return sorted(premises[place] for place in found.places) if found and found.places is not None else None

    def countermodel(self, theory: Sequence[int], goal: int | None, seconds: float, size: int) -> ModelSearch:
        """Without a goal, any model of the theory."""
        entries, seconds = self.library.entries, min(seconds, self.left)
        arguments = (
            [entries[at].formula for at in theory],
            FALSE if goal is None else entries[goal].formula,
            seconds,
            size,
        )
        return self._charged(3 * seconds + 1, seconds, find_countermodel, *arguments) or ModelSearch(None, size, 0)

    def _charged(self, wall: float, seconds: float, function: Callable[..., _Timed], *args: Any) -> _Timed | None:
        """None if the worker crashed or hung, which costs the time that the run was given."""
        before = time.thread_time()
        try:
            result = self.caller.call(wall, function, *args)
        except WorkerFailed:
            self._elsewhere += seconds
            return None
        # A call in this process is on this thread's clock already.
        self._elsewhere += max(0, result.cpu_seconds - (time.thread_time() - before))
        return result

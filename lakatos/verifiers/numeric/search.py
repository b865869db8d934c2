"""The search for a counterexample: tables of points are screened in floats, and suspects go to the kernel."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from lakatos.arithmetic.limits import (
    MAX_BITS,
    OutOfTime,
    Undecided,
    Undefined,
    check_time,
    citations,
    time_left,
    within,
)
from lakatos.arithmetic.primes import SIEVE_LIMIT
from lakatos.domains.registry import World, builtin
from lakatos.kernel.evaluation import evaluate, member
from lakatos.kernel.obligations import Witness
from lakatos.language import operators as ops
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Num, Term, Var, subterms
from lakatos.verifiers.numeric import sampling
from lakatos.verifiers.numeric.guards import Plan, plans
from lakatos.verifiers.numeric.rounding import firmly_false, without_gaps
from lakatos.verifiers.numeric.sampling import Axis
from lakatos.verifiers.numeric.shrinking import Values, shrink
from lakatos.verifiers.numeric.vectorised import FALSE, TRUE, UNKNOWN, Array, Frame, is_measure

_FIRST, _SECOND, _SHARED_RANDOM = 256, 10_000, 4096
_SUSPECTS = 24
_QUICK_SECONDS, _QUICK_BITS = 0.1, 2**14
_SHRINK_SECONDS, _SHARED_SECONDS = 1.0, 1.0
_OBJECTS_AT_ONCE = 2048
_LONGEST_STEP, _LARGEST_SHELL = 2**27, 2**31
"""Past these, along one axis and along several, the rest of a turn goes to random points."""


class Found(Exception):
    def __init__(self, witness: Witness):
        self.witness = witness


@lru_cache(maxsize=8)
def _shared_random(axes: tuple[Axis, ...], seed: int, count: int = _SHARED_RANDOM) -> Frame:
    return sampling.random_points(axes, count, np.random.default_rng(seed))


class Search:
    """Its methods raise `Found` with a witness, or `OutOfTime`; they return when they have nothing more to try."""

    def __init__(self, goal: Goal, world: World, seed: int = 0, is_hasty: bool = False):
        """If `is_hasty`, the first of the simplest points that floats suspect is `Found` without being evaluated."""
        self.goal, self.world, self.seed, self.is_hasty = goal, world, seed, is_hasty
        self.plain = Plan(goal.variables)
        self.axes = self.axes_of(self.plain)
        self.domains = [axis.domain for axis in self.axes if axis.domain]
        self.tested = 0
        """Points at which the hypotheses and the conclusion were seen to hold."""
        self.covered = 0
        """The statement has been evaluated at every one of this many simplest points."""

    def axes_of(self, plan: Plan) -> tuple[Axis, ...]:
        return sampling.axes_of(plan.free, self.goal.hypotheses, self.world.domains)

    def refutes(self, free: Mapping[Var, Any], plan: Plan) -> bool | None:
        """None if the kernel cannot tell."""
        try:
            values = {v: member(evaluate(x) if isinstance(x, Term) else x, v.sort) for v, x in free.items()}
            with citations():
                return not evaluate(self.goal.body, plan.exact_point(values))
        except Undefined:
            return False
        except Undecided:
            return None

    def written(self, free: Values, plan: Plan | None = None) -> Witness:
        point = (plan or self.plain).written(free)
        domains = self.world.domains
        return {
            v.name: str(point[v]) if v.sort.is_number else domains[v.sort.name].write(point[v])
            for v in self.goal.variables
        }

    def try_point(self, free: Values, plan: Plan | None = None, is_simplest: bool = False) -> bool:
        """Whether the kernel could decide the point. Numbers are exact values or closed terms."""
        plan = plan or self.plain
        verdict = self.refutes(free, plan)
        if not verdict:
            check_time()
            return verdict is not None
        # Short numbers first: intervals settle most moves long before exact values would.
        for bits in () if is_simplest else (_QUICK_BITS, MAX_BITS):
            with within(min(_SHRINK_SECONDS, time_left() * 0.6), bits):
                free = shrink(self.goal.body, free, self.axes_of(plan), lambda other: bool(self.refutes(other, plan)))
        raise Found(self.written(free, plan))

    def screen(self, frame: Frame, plan: Plan | None = None, in_order: bool = False, unknown_seconds: float = 0) -> int:
        """How many of the first points were decided. Those that floats cannot decide get `unknown_seconds` in all."""
        check_time()
        plan = plan or self.plain
        frame = plan.completed(frame)
        truths = frame(self.goal.body)
        suspects = firmly_false(frame, self.goal.body) if self.domains else np.flatnonzero(truths == FALSE)
        if self.is_hasty and in_order and len(suspects):
            raise Found(self.written(frame.exact_point(suspects[0])))
        is_computed = self._is_computed(frame)
        is_decided = is_computed & (truths == TRUE)

        def attempt(rows: Array) -> None:
            for row in rows:
                point = frame.exact_point(row)
                is_decided[row] = self.try_point({v: point[v] for v in plan.free}, plan, in_order)

        tried = suspects if len(suspects) <= _SUSPECTS else np.append(suspects[:8], suspects[8 :: len(suspects) // 16])
        attempt(tried)
        is_case = frame(ops.all_of(*self.goal.hypotheses)) == TRUE
        self.tested += int(np.count_nonzero(is_computed & (truths != UNKNOWN) & is_case))
        if unknown_seconds:
            unknown = np.flatnonzero(truths == UNKNOWN)
            if self.domains:
                unknown = np.append(np.setdiff1d(suspects, tried), without_gaps(frame, self.goal.body, unknown))
            try:
                with within(unknown_seconds):
                    attempt(unknown)
            except OutOfTime:
                check_time()
        return frame.size if is_decided.all() else int(is_decided.argmin())

    def _is_computed(self, frame: Frame) -> Array:
        """Past the sieve, the array version of primepi is an estimate. It can propose a point, but tests none."""
        mask = np.ones(frame.size, dtype=bool)
        for argument in self._counted:
            mask &= ~(frame(argument) >= SIEVE_LIMIT)
        return mask

    @cached_property
    def _counted(self) -> list[Term]:
        calls = (part for part in subterms(self.goal.body) if isinstance(part, App) and part.op == "primepi")
        return [call.parts[0] for call in calls if call.free <= {*self.goal.variables}]

    def quick(self) -> None:
        """The cheap part. Statements with the same variables and bounds share its tables, and their common subterms."""
        if self.domains:
            self._quick_among_objects()
            return
        with within(_QUICK_SECONDS, _QUICK_BITS):
            self.screen(sampling.small_points(self.axes, _FIRST), in_order=True, unknown_seconds=0.002)
            if self.axes:
                self.screen(sampling.small_points(self.axes, _SECOND), in_order=True)
                self.screen(_shared_random(self.axes, self.seed))

    def _prepare(self) -> bool:
        functions = [part.symbol for part in subterms(self.goal.body) if isinstance(part, App)]
        return all(domain.prepare(functions) for domain in dict.fromkeys(self.domains))

    def _quick_among_objects(self) -> None:
        measures = [
            part for part in subterms(self.goal.body) if is_measure(part) and part.free <= {*self.goal.variables}
        ]

        def screen_shared(frame: Frame, in_order: bool) -> None:
            # The functions' values serve the whole batch, so they get more time than one statement does.
            with within(_SHARED_SECONDS, _QUICK_BITS):
                for measure in measures:
                    frame(measure)
            with within(_QUICK_SECONDS * (3 + frame.size / 20_000), _QUICK_BITS):
                self.screen(frame, in_order=in_order, unknown_seconds=0.005 if self.domains[0].size else 0)

        batch = min(domain.batch for domain in self.domains)
        screen_shared(sampling.small_points(self.axes, min(_FIRST, batch)), in_order=True)
        if not self._prepare():
            batch //= 10
        screen_shared(sampling.small_points(self.axes, batch if len(self.axes) == 1 else _SECOND), in_order=True)
        if len(self.axes) > 1 or not self.domains[0].size:
            screen_shared(_shared_random(self.axes, self.seed, min(batch // 6, _SHARED_RANDOM)), in_order=False)

    def _thorough_among_objects(self, rng: np.random.Generator) -> None:
        """Small objects in order and random ones by turns. It ends only if there are finitely many points."""
        batch = min(domain.batch for domain in self.domains)
        total = math.prod((axis.domain and axis.domain.size) or math.inf for axis in self.axes)
        piece = min(batch, _OBJECTS_AT_ONCE) if total == math.inf else None
        count = min(_FIRST, batch)
        self.screen(sampling.small_points(self.axes, count), in_order=True, unknown_seconds=time_left() / 10)
        self.covered, has_more = count, True
        self._prepare()
        while count < total:
            if has_more:
                following, has_more = int(total if len(self.axes) == 1 and total < math.inf else 2 * count), False
                for frame in sampling.shell(self.axes, count, following, piece):
                    spare = time_left() / (200 if total == math.inf else 4)
                    self.screen(frame, in_order=len(self.axes) == 1, unknown_seconds=spare)
                    has_more = True
                self.covered = count = following
                has_more |= len(self.axes) > 1
            for _ in range(max(count // (8 * _OBJECTS_AT_ONCE), 1) if total > 4 * count else 0):
                frame = sampling.random_points(self.axes, min(count // 2, batch, _OBJECTS_AT_ONCE) or 1, rng)
                self.screen(frame, unknown_seconds=0.01)

    def thorough(self) -> None:
        """Goes on until the time is up: ever larger boxes, between rounds of random points on every plan.

        The boxes begin past the points that are `covered`.
        """
        rng, marks = np.random.default_rng(self.seed), sampling.landmarks(self.goal.body)
        if self.domains:
            self._thorough_among_objects(rng)
            return
        if not self.axes:
            self.screen(sampling.small_points((), 1), unknown_seconds=time_left())
            return
        count = self.covered or _SECOND
        for size in () if self.covered else (_FIRST, 4 * _FIRST, 16 * _FIRST, _SECOND):
            self._cover(0, size, [sampling.small_points(self.axes, size)], in_order=True)
        self.screen(sampling.random_points(self.axes, _SHARED_RANDOM, rng, marks), unknown_seconds=time_left() / 20)
        solved = []
        for plan in plans(self.goal):
            solved.append((plan, axes := self.axes_of(plan)))
            self.screen(sampling.small_points(axes, _FIRST * 4), plan, in_order=True, unknown_seconds=0.005)
        self._try_special_values()
        step = 3 * min(count, _SECOND)
        for size in (min(2**round_, 2**15) for round_ in itertools.count(11)):
            for plan, axes in [(self.plain, self.axes), *solved]:
                if axes:
                    self.screen(sampling.random_points(axes, size, rng, marks), plan, unknown_seconds=0.01)
            if step > (_LONGEST_STEP if len(self.axes) == 1 else _LARGEST_SHELL):
                continue
            if not solved or self._meets_hypotheses():
                self._cover(count, count + step, sampling.shell(self.axes, count, count + step), len(self.axes) == 1)
            else:
                plan, axes = solved[0]
                for piece in sampling.shell(axes, count, count + step):
                    self.screen(piece, plan, len(axes) == 1, time_left() / 4)
            count, step = count + step, 4 * step

    def _meets_hypotheses(self) -> bool:
        """Whether plain sampling does so often enough to be worth its time."""
        frame = sampling.small_points(self.axes, _SECOND)
        return bool(np.mean(frame(ops.all_of(*self.goal.hypotheses)) != FALSE) > 0.05)

    def _cover(self, start: int, end: int, pieces: Iterable[Frame], in_order: bool) -> None:
        """Screens the simplest points from `start` to `end`. Along one axis every point counts, else whole boxes."""
        is_unbroken = start <= self.covered
        for piece in pieces:
            decided = self.screen(piece, in_order=in_order, unknown_seconds=time_left() / 4)
            if is_unbroken and len(self.axes) == 1:
                self.covered = max(self.covered, start := start + decided)
            is_unbroken &= decided == piece.size
        if is_unbroken:
            self.covered = end

    def _try_special_values(self) -> None:
        """Values that no float stands for: irrational ones, and the neighbours of huge constants."""
        if not all(v.sort.is_number for v in self.goal.variables):
            return
        try:
            with within(min(time_left() / 4, 0.1)):
                pools = [list(self._special(axis)) for axis in self.axes]
                for point in itertools.chain(zip(*pools), itertools.islice(itertools.product(*pools), 2000)):
                    self.try_point(dict(zip(self.goal.variables, point)))
        except OutOfTime:
            check_time()

    def _special(self, axis: Axis) -> Iterator[Any]:
        closed = [part for part in subterms(self.goal.body) if not part.free and part.sort.is_number][:40]
        if axis.variable.sort.rank == 4:
            pi = builtin("pi")()
            yield from (builtin("sqrt")(Num.of(2)), pi, ops.DIV(pi, Num.of(2)), builtin("exp")(ops.ONE), ops.NEG(pi))
            yield from (part for part in closed if part.constant is None)
        for constant in dict.fromkeys(part.constant for part in closed if part.constant is not None):
            yield from (constant + step for step in (0, 1, -1) if constant is not None)
        yield from (2**64 + 1, 10**100)


def quick_witness(goal: Goal, world: World, seed: int, is_hasty: bool = False) -> Witness | None:
    try:
        Search(goal, world, seed, is_hasty).quick()
    except Found as found:
        return found.witness
    except Undecided:
        pass
    return None

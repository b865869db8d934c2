"""A certificate in the making. Each step runs in the kernel at once, so a prover sees what the kernel knows."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from lakatos.arithmetic.limits import OutOfTime, Undecided, check_time, citations, time_left, within
from lakatos.kernel.canonical import canonical, negated
from lakatos.kernel.certificates import Checker, Step, supposing
from lakatos.kernel.classical import plain
from lakatos.kernel.context import Context, Rejected
from lakatos.language import operators as ops
from lakatos.language.definedness import fails
from lakatos.language.statements import Goal
from lakatos.language.terms import Term, Var
from lakatos.provers.samples import sample
from lakatos.verifiers.numeric.vectorised import TRUE, Frame
from lakatos.verifiers.stage import Failure, Outcome, Problem, Proof

_LEAST_SECONDS = 0.1
_MAX_BITS = 2**17
Tactic = Callable[["Draft"], object]
"""Tries to make a draft's context contradictory. It may give up by returning, or by raising `Rejected`."""


@dataclass
class Effort:
    """What the drafts of one search share."""

    problem: Problem
    ran_out: bool = False
    """Some attempt was cut short, so more time might help."""
    checker: Checker = field(default_factory=lambda: Checker({}, _ask_z3))
    lemmas: int = 0
    in_pqr: bool = False


def _ask_z3(formulas: Sequence[Term]) -> bool:
    from lakatos.verifiers.z3_stage import is_contradictory

    return is_contradictory(formulas)


def written(value: Any) -> Any:
    """Terms as text, at any depth."""
    if isinstance(value, dict):
        return {key: written(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(written, value))
    return str(value) if isinstance(value, Term) else value


class Draft:
    def __init__(self, effort: Effort, context: Context, supposed: Term, points: Callable[[], Frame]):
        self.effort, self.context, self._points = effort, context, points
        self.supposed = supposed
        """The formula that is to be refuted. The rest of the context is taken to be consistent."""
        self.refuted = {*ops.operands("and", supposed)}
        """What this draft and those around it have supposed, in order to refute it."""
        self.steps: list[Step] = []

    @staticmethod
    def of(effort: Effort, goal: Goal) -> Draft:
        context = Context(effort.problem.statement, goal)
        return Draft(effort, context, canonical(plain(fails(goal.conclusion))), partial(sample, goal))

    @cached_property
    def samples(self) -> Frame:
        """Points that meet everything but `supposed`."""
        return self._points()

    @property
    def is_closed(self) -> bool:
        return self.context.is_closed

    def signs(self, term: Term) -> frozenset[int]:
        return self.context.signs(canonical(plain(term)))

    def step(self, rule: str, **fields: Any) -> None:
        if not self.is_closed:
            step = {"rule": rule, **written(fields)}
            try:
                self.effort.checker.apply(self.context, step)
            except Undecided:
                self.context.is_closed = False  # A step that was cut short is not in the certificate.
                raise
            self.steps.append(step)

    def identity(self, left: Term, right: Term, **fields: Any) -> None:
        self.step("identity", left=left, right=right, **{name: value for name, value in fields.items() if value})

    def run(self, tactic: Tactic, share: float = 1) -> bool:
        """Runs a tactic on this draft, within a share of the time that is left."""
        try:
            with np.errstate(all="ignore"), within(max(time_left() * share, _LEAST_SECONDS)):
                if not self.is_closed:
                    tactic(self)
        except OutOfTime:
            self.effort.ran_out = True
            check_time()
        except (Rejected, Undecided):
            pass
        return self.is_closed

    def attempt(self, tactic: Tactic, share: float = 1) -> bool:
        """Like `run`, but the draft is unchanged if the tactic fails."""
        trial = Draft(self.effort, self.context.copy(), self.supposed, lambda: self.samples)
        trial.context.is_at_start, trial.refuted = self.context.is_at_start, self.refuted
        if trial.run(tactic, share):
            self.context, self.steps = trial.context, self.steps + trial.steps
        return self.is_closed

    def first_of(self, tactics: Iterable[Tactic], share: float = 0.5) -> bool:
        return self.is_closed or any(self.attempt(tactic, share) for tactic in tactics)

    def subproof(
        self,
        formula: Term,
        tactic: Tactic,
        share: float = 1,
        new: Var | None = None,
        given: Term = ops.TRUE,
        points: Frame | None = None,
    ) -> list[Step] | None:
        """The steps that refute the formula's negation, if the tactic finds them."""
        formula = canonical(plain(formula))
        inner = Draft(
            self.effort, supposing(self.context, formula, new, given), negated(formula), lambda: points or self.samples
        )
        inner.refuted |= self.refuted
        return inner.steps if inner.run(tactic, share) else None

    def have(self, formula: Term, tactic: Tactic, share: float = 1, points: Frame | None = None) -> bool:
        formula = canonical(plain(formula))
        if self.is_closed or self.context.decide(formula):
            return True
        if (steps := self.subproof(formula, tactic, share, points=points)) is None:
            return False
        self.steps.append({"rule": "have", "formula": str(formula), "steps": steps})
        self.context.assume(formula)
        self.context.is_at_start = False
        return True

    def note(self, formula: Term) -> None:
        """States what the kernel sees at a glance, so that later steps can work with it."""
        self.step("have", formula=formula, steps=[])

    def need(self, formula: Term, tactic: Tactic) -> None:
        if not self.have(formula, tactic):
            raise Rejected("a step was not found")

    def by_cases(self, case: Term, tactic: Tactic, otherwise: Tactic | None = None) -> None:
        """Refutes `supposed` where the case holds, and then where it does not."""
        supposed, other = self.supposed, negated(canonical(plain(case)))

        def in_case(inner: Draft) -> None:
            inner.supposed, inner.refuted = supposed, self.refuted
            tactic(inner)

        if self.have(other, in_case, points=self._where(case)):
            self.samples = self._where(other)
            self.run(otherwise or tactic)

    def _where(self, formula: Term) -> Frame:
        if not formula.free <= self.samples.columns.keys():
            return self.samples
        return self.samples.take(np.flatnonzero(self.samples(formula) == TRUE))

    def lemma(self, goal: Goal, tactic: Tactic, share: float = 1) -> str | None:
        """Proves a statement apart from this context, and gives the name under which it can be used."""
        inner = Draft.of(self.effort, goal := Goal.of(self.context.statement.term(str(goal))))
        if not inner.run(tactic, share):
            return None
        self.effort.lemmas += 1
        name = f"lemma {self.effort.lemmas}"
        self.steps.append({"rule": "lemma", "name": name, "statement": str(goal), "steps": inner.steps})
        self.context.facts[name] = goal
        return name


def by_solver(draft: Draft) -> None:
    if not draft.effort.problem.exact_only:
        draft.step("solver")


def by_identity(left: Term, right: Term, **fields: Any) -> Tactic:
    return lambda draft: draft.identity(left, right, **fields)


def as_stage(tactic: Tactic) -> Callable[[Problem], Outcome]:
    def run(problem: Problem) -> Outcome:
        effort = Effort(problem)
        with citations(), within(math.inf, _MAX_BITS):
            draft = Draft.of(effort, problem.goal)
            if draft.run(tactic):
                return Proof({"steps": draft.steps})
        return Failure("no certificate in time" if effort.ran_out else "no certificate", effort.ran_out)

    return run

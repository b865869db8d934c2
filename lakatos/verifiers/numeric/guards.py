"""Points on the thin sets that sampling misses, found by solving for some variables in terms of the others."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from lakatos.arithmetic.limits import OutOfTime, Undecided
from lakatos.arithmetic.polynomials import Ring
from lakatos.arithmetic.reals import Real
from lakatos.domains.arrays import snapped
from lakatos.domains.registry import builtin
from lakatos.kernel.evaluation import evaluate, member
from lakatos.language import operators as ops
from lakatos.language.sorts import INT, NAT, REAL
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Num, Term, Var, is_stand_in, rebuilt, stand_in, substitute, subterms
from lakatos.verifiers.numeric.vectorised import Frame

_MAX_PLANS = 24
_MAX_SOLVED_SIZE = 2000


class Plan(NamedTuple):
    """The variables to sample, and a formula in them for each of the others."""

    free: tuple[Var, ...]
    solved: Mapping[Var, Term] = {}

    def completed(self, frame: Frame) -> Frame:
        """The frame with the solved variables, less the rows where one has no value of its sort."""
        if not self.solved:
            return frame
        with np.errstate(all="ignore"):
            columns = {variable: snapped(frame(term)) for variable, term in self.solved.items()}
        usable = np.ones(frame.size, dtype=bool)
        for variable, column in columns.items():
            usable &= np.isfinite(column) & ((column == np.rint(column)) | (not variable.sort.is_whole))
            usable &= (column >= 0) | (variable.sort is not NAT)
        rows = np.flatnonzero(usable)
        return frame.take(rows, {variable: column[rows] for variable, column in columns.items()})

    def exact_point(self, free: Mapping[Var, Any]) -> dict[Var, Any]:
        return {**free, **{v: member(evaluate(term, free), v.sort) for v, term in self.solved.items()}}

    def written(self, free: Mapping[Var, Any]) -> dict[Var, Any]:
        """The point with each number as a closed term."""
        terms = {v: x if isinstance(x, Term) or not v.sort.is_number else ops.number(x) for v, x in free.items()}
        numbers = {v: term for v, term in terms.items() if v.sort.is_number}
        for variable, term in self.solved.items():
            closed = substitute(term, numbers)
            value = member(evaluate(closed), variable.sort)
            terms[variable] = _folded(closed) if isinstance(value, Real) else ops.number(value)
        return terms


def _folded(term: Term) -> Term:
    if term.constant is not None:
        return ops.number(term.constant)
    match term := rebuilt(term, _folded):
        case App("+" | "-", (left, Num(0))) | App("+", (Num(0), left)) | App("/", (left, Num(1))):
            return left
        case App("-", (Num(0), right)):
            return ops.NEG(right)
    return term


def solutions(difference: Term, variable: Var) -> list[Term]:
    """Values of the variable that make the term zero, when it is linear, quadratic or a pure power in it."""
    ring = Ring([difference])
    if variable not in ring.atoms or any(variable in atom.free for atom in ring.atoms if atom is not variable):
        return []
    top = ring.fraction(difference)[0]
    found: list[Term] = []
    for factor, _ in top.factor()[1] if len(top) < 200 else [(top, 1)]:
        layers = ring.in_powers_of(factor, variable)
        degree = len(layers) - 1
        if degree == 1:
            found.append(ring.quotient(-layers[0], layers[1]))
        elif degree > 1 and all(layer.is_zero() for layer in layers[1:-1]):
            power = ring.quotient(-layers[0], layers[-1])
            named = {2: "sqrt", 3: "cbrt"}.get(degree)
            root = builtin(named)(power) if named else ops.POW(power, ops.DIV(ops.ONE, Num.of(degree)))
            found += [root, ops.NEG(root)] if degree % 2 == 0 else [root]
        elif degree == 2:
            c, b, a = layers
            root = builtin("sqrt")(ring.term(b * b - 4 * a * c))
            found += [ops.DIV(sign(ring.term(-b), root), ring.term(2 * a)) for sign in (ops.ADD, ops.SUB)]
    return found


def _solving(plan: Plan, difference: Term) -> list[Plan]:
    """The ways to extend a plan so that the term is zero, simplest first."""
    difference = substitute(difference, plan.solved)
    ways = []
    for variable in reversed(plan.free) if difference.size < _MAX_SOLVED_SIZE else ():
        is_ours = is_stand_in(variable)  # A quotient or a slack, which is there to be sampled.
        if variable.sort.is_number and variable in difference.free and not is_ours:
            with contextlib.suppress(Undecided):
                ways += [(variable, term) for term in solutions(difference, variable)]
    ways.sort(key=lambda way: (not way[1].sort.within(way[0].sort), way[1].size // 8))
    return [
        Plan(
            tuple(v for v in plan.free if v is not variable),
            {**{v: substitute(t, {variable: term}) for v, t in plan.solved.items()}, variable: term},
        )
        for variable, term in ways
    ]


def _with_equality(plan: Plan, hypothesis: App, serial: int) -> list[Plan]:
    left, right = hypothesis.parts
    match left:
        case App("%", (dividend, modulus)) if modulus.constant:
            quotient = stand_in(f"quotient {serial}", INT)
            multiple = ops.ADD(ops.MUL(modulus, quotient), right)
            return _solving(Plan((quotient, *plan.free), plan.solved), ops.SUB(dividend, multiple))
    return _solving(plan, ops.SUB(left, right))


def plans(goal: Goal) -> Iterator[Plan]:
    """Plans that meet the equalities among the hypotheses, then the same on the edges of the other comparisons."""
    bases = [Plan(goal.variables)]
    for serial, hypothesis in enumerate(goal.hypotheses):
        if isinstance(hypothesis, App) and hypothesis.op == "=":
            bases = [better for plan in bases for better in _with_equality(plan, hypothesis, serial)[:2] or [plan]][:4]
    yield from (plan for plan in bases if plan.solved)
    with contextlib.suppress(OutOfTime):
        yield from (plan for plan, _ in zip(_edges(goal, bases[0]), range(_MAX_PLANS)))


def _edges(goal: Goal, base: Plan) -> Iterator[Plan]:
    def comparisons(*formulas: Term) -> list[App]:
        found = (part for part in subterms(*formulas) if isinstance(part, App) and part.op in ops.COMPARE)
        return [part for part in found if part.free <= {*goal.variables}]

    for comparison in comparisons(goal.conclusion):
        yield from _with_equality(base, comparison, -1)[:3]
    alike = [v for v in goal.variables if v.sort.is_number]
    for count in (len(alike), 2) if len(alike) > 2 else (2,) * (len(alike) == 2):
        equal = [ops.compare(v, "=", alike[0]) for v in alike[1:count]]
        plan = Plan(goal.variables)
        for serial, hypothesis in enumerate([*equal, *goal.hypotheses]):
            if isinstance(hypothesis, App) and hypothesis.op == "=":
                plan = next(iter(_with_equality(plan, hypothesis, serial)), plan)
        yield plan
    for comparison in comparisons(*goal.hypotheses):
        left, right = comparison.parts if comparison.op[0] == ">" else reversed(comparison.parts)
        if comparison.op != "=" and len(comparison.free) + (left.size + right.size > 4) > 1:
            slack = stand_in("slack", NAT if left.sort.is_whole and right.sort.is_whole else REAL)
            inside = ops.SUB(ops.SUB(left, right), builtin("abs")(slack))
            yield from _solving(Plan((slack, *base.free), base.solved), inside)[:2]

"""Inequalities with exp, log, sin and cos: derivatives near the points of equality, intervals away from them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

import numpy as np

from lakatos.arithmetic.polynomials import Ring, atoms_of, divisors_in
from lakatos.kernel.canonical import canonical
from lakatos.kernel.certificates import mean_value
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.calculus import derivative
from lakatos.language import operators as ops
from lakatos.language.sorts import REAL
from lakatos.language.terms import App, Term, Var, fresh, substitute, subterms
from lakatos.provers.covering import by_boxes
from lakatos.provers.draft import Draft, Tactic, by_identity, written
from lakatos.provers.inequalities import strategy
from lakatos.provers.inequalities.cases import refute_with
from lakatos.provers.inequalities.targets import Target, factored
from lakatos.provers.samples import sign_of_term
from lakatos.verifiers.numeric.vectorised import Frame

_MAX_DERIVATIVES = 9
_CUTS = [Fraction(n) for n in (1, 2, 4, 16, 64, 1024)] + [Fraction(1, 2**k) for k in (1, 2, 4)]


def is_transcendental(term: Term) -> bool:
    def is_so(part: Term) -> bool:
        return isinstance(part, App) and (
            part.op in ("exp", "log", "sin", "cos")
            or (part.op == "^" and not part.parts[1].sort.is_whole and part.parts[1].constant is None)
        )

    return any(is_so(part) for part in subterms(term))


def _between(samples: Frame, x: Var, anchor: Term, point: Var) -> Frame:
    """The samples, each with a point between the anchor and its x."""
    share = np.random.default_rng(0).choice([1e-3, 0.03, 0.2, 0.5, 0.8, 1], samples.size)
    return Frame({**samples.columns, point: samples(anchor) + (samples(x) - samples(anchor)) * share}, samples.size)


def _slope(term: Term, x: Var, point: Var) -> Term:
    ring = Ring([slope := canonical(derivative(substitute(term, {x: point}), point, []))])
    return canonical(factored(ring, *ring.fraction(slope)))


def _from_anchor(draft: Draft, target: Target, x: Var, anchor: Term, side: int, depth: int) -> None:
    """The term is its value at the anchor plus a slope times a distance, where x lies on one side of the anchor."""
    point = fresh("t", REAL, set(draft.context.variables))
    points, start = _between(draft.samples, x, anchor, point), target.about(substitute(target.term, {x: anchor}), False)
    slope = target.about(
        ops.scaled(side, _slope(target.term, x, point)), target.is_strict and 0 in draft.signs(start.term)
    )
    if sign_of_term(points, slope.term) not in (0, 1):
        raise Rejected("it is not monotone there")
    draft.need(start.aim, partial(prove, target=start, depth=depth + 1))
    draft.need(
        ops.compare(x, ">" if side > 0 else "<", anchor), by_identity(target.term, start.term, where=[(x, anchor)])
    )
    low, high = (anchor, x)[::side]
    step = written(
        {
            "rule": "mean value",
            "function": substitute(target.term, {x: point}),
            "point": point,
            "low": low,
            "high": high,
        }
    )
    _, closed, smooth, conclusion = mean_value(draft.context, step)
    if (steps := draft.subproof(smooth, strategy.refute, new=point, given=closed, points=points)) is None:
        raise Rejected("it may not be differentiable")
    draft.step(**step, steps=steps)
    draft.samples = points
    equation = ops.SUB(*canonical(conclusion).parts[-1].parts)
    bounds = (ops.SUB(point, low), ops.SUB(high, point))
    slope = Target(slope.term, slope.is_strict, (*target.nonnegative, *bounds), target.zero)
    draft.need(slope.aim, partial(prove, target=slope, depth=depth + 1, first=point))
    change = ops.MUL(ops.SUB(high, low), slope.term)
    draft.identity(target.term, ops.combination([(1, start.term), (1, change), (side, equation)]))


def _anchors(draft: Draft, target: Target, x: Var) -> tuple[list[Term], list[Term]]:
    """Simple values of x at which the term is zero; and the ends of its range, where the term is not negative."""
    found, samples = draft.context.ranges.of(x), draft.samples
    ends = [ops.number(end) for end in found[:2] if not isinstance(end, float) and end.denominator < 10**4]
    closed = [
        part
        for part in subterms(*target.nonnegative)
        if not part.free and part.constant is None and part.sort.is_number
    ]
    guesses = [
        *ends,
        *(
            term
            for term in (*closed, *map(ops.number, (0, 1, -1, 2)))
            if found.low - 1e-9 <= Frame({}, 1)(term)[0] <= found.high + 1e-9
        ),
        *(v for v in sorted(target.term.free, key=str) if v is not x),
    ]
    signs = {
        guess: sign_of_term(samples, at)
        for guess in guesses
        if np.isfinite(samples(at := substitute(target.term, {x: guess}))).all()
    }
    return [guess for guess, sign in signs.items() if sign == 0], [
        end for end in (*ends, *closed) if signs.get(end) == 1
    ]


def _ways(draft: Draft, target: Target, x: Var, depth: int, cuts: int) -> Iterator[Tactic]:
    zeros, ends = _anchors(draft, target, x)
    again = partial(prove, target=target, depth=depth, first=x, cuts=cuts + 1)
    for anchor in (*zeros, *ends):
        signs = draft.signs(ops.SUB(x, anchor))
        if {-1, 1} <= signs and anchor in zeros:
            yield partial(Draft.by_cases, case=ops.compare(x, "<", anchor), tactic=again)
        elif not {-1, 1} <= signs:
            yield partial(_from_anchor, target=target, x=x, anchor=anchor, side=-1 if -1 in signs else 1, depth=depth)
    if len(target.term.free) > 1 or cuts > 3:
        return
    if not zeros:
        yield by_boxes
    if cut := _cut(draft, target, x, zeros):
        yield partial(Draft.by_cases, case=cut, tactic=again)


def _cut(draft: Draft, target: Target, x: Var, zeros: list[Term]) -> Term | None:
    """A comparison that cuts off a neighbourhood of a zero, or else a tail, on which the term is monotone."""
    found, point = draft.context.ranges.of(x), fresh("t", REAL, set(draft.context.variables))
    slope = _slope(target.term, x, point)
    start = float(Frame({}, 1)(zeros[0])[0]) if zeros else next((end for end in found[:2] if isinstance(end, float)), 0)
    side = 1 if start < found.low + 1e-9 else -1
    for distance in sorted(_CUTS, reverse=bool(zeros)):
        at = Fraction(start).limit_denominator(16) + side * distance if math.isfinite(start) else -side * distance
        stretch = np.linspace(start, float(at), 60)[1:] if math.isfinite(start) else float(at) * np.geomspace(1, 50, 60)
        if found.low < at < found.high and sign_of_term(Frame({point: stretch}, len(stretch)), slope) == (
            side if zeros else -side
        ):
            return ops.compare(x, "<=" if side > 0 else "<", ops.number(at))
    return None


def _isolated(draft: Draft, target: Target, depth: int) -> None:
    """Divides by what multiplies a logarithm, or multiplies by the denominators, so that a derivative is simpler."""
    ring = Ring([target.term])
    top, bottom = ring.fraction(target.term)
    logs = [atom for atom in ring.used(top) if isinstance(atom, App) and atom.op == "log"]
    divisor = ring.in_powers_of(top, logs[0])[-1] if logs else top.term_content()
    sign = sign_of_term(draft.samples, scale := factored(ring, divisor, bottom)) or 0
    simpler = target.about(ring.quotient(top * sign / top.gcd(divisor), divisor / top.gcd(divisor))) if sign else target
    if scale.constant is None and draft.signs(scale) == {sign}:
        draft.need(simpler.aim, partial(prove, target=simpler, depth=depth, may_isolate=False))
        draft.identity(target.term, ops.MUL(ops.scaled(sign, scale), simpler.term))


def prove(
    draft: Draft, target: Target, depth: int = 0, first: Var | None = None, cuts: int = 0, may_isolate: bool = True
) -> None:
    if draft.is_closed or depth > _MAX_DERIVATIVES or sign_of_term(draft.samples, target.term) == -1:
        return
    if not is_transcendental(target.term):
        strategy.prove(draft, target)
        return
    draft.attempt(partial(strategy.prove, target=target), 0.1)
    if may_isolate and not cuts and (divisors_in(target.term) or len(atoms_of([target.term])) > 1):
        draft.attempt(partial(_isolated, target=target, depth=depth), 0.5)
    for x in [first] if first else sorted(target.term.free, key=str)[:2]:
        draft.first_of(_ways(draft, target, x, depth, cuts), 0.6)


def by_calculus(draft: Draft) -> None:
    refute_with(draft, prove)

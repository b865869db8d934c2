"""Points that meet a goal's hypotheses. Provers look at them to guess signs and to choose among methods."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from lakatos.arithmetic.intervals import Interval
from lakatos.arithmetic.polynomials import Polynomial, Ring
from lakatos.language import operators as ops
from lakatos.language.operators import summands
from lakatos.language.sorts import REAL
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Term, Var, subterms
from lakatos.verifiers.numeric.guards import plans
from lakatos.verifiers.numeric.sampling import Axis, axes_of
from lakatos.verifiers.numeric.vectorised import TRUE, Array, Frame

COUNT = 1200
TOLERANCE = 1e-10


def _magnitudes(rng: np.random.Generator, count: int) -> Array:
    """Positive points at every scale, many with equal or nearly equal coordinates. The first has all of them 1."""
    logs = rng.normal(size=(COUNT, count)) * rng.choice([0.03, 0.3, 1, 2, 4], (COUNT, 1))
    for column in range(1, count):
        other = logs[np.arange(COUNT), rng.integers(0, column, COUNT)] + rng.normal(size=COUNT) * rng.choice(
            [0, 0.05], COUNT
        )
        logs[:, column] = np.where(rng.random(COUNT) < 0.25, other, logs[:, column])
    logs += rng.normal(size=(COUNT, 1)) * rng.choice([0, 1], (COUNT, 1))
    logs[0] = 0
    result: Array = np.exp(logs)
    return result


def _placed(axis: Axis, size: Array, rng: np.random.Generator) -> Array:
    _, low, high, _ = axis
    if axis.variable.sort.is_whole:
        size = rng.integers(0, 24, len(size)).astype(float)
        size = np.floor(size % (high - low + 1)) if math.isfinite(high - low) else size
    elif math.isfinite(high - low):
        size = (high - low) * size / (1 + size)
    if math.isfinite(low) or math.isfinite(high):
        return low + size if math.isfinite(low) else high - size
    signed: Array = size * np.append(1, rng.choice([1, -1], len(size) - 1))
    return signed


def _scaled_onto(frame: Frame, difference: Term) -> tuple[Frame, Array]:
    """Each point moved along its ray to where the term changes sign, and whether it does."""

    def at(scale: Array) -> Frame:
        return Frame(
            {v: column if v.sort.is_whole else column * np.exp(scale) for v, column in frame.columns.items()},
            frame.size,
        )

    low, high = np.full(frame.size, -20.0), np.full(frame.size, 20.0)
    side = np.sign(at(low)(difference))
    crosses = side * np.sign(at(high)(difference)) < 0
    for _ in range(56):
        same = np.sign(at(middle := (low + high) / 2)(difference)) == side
        low, high = np.where(same, middle, low), np.where(same, high, middle)
    return at(low), crosses


def _frames(goal: Goal, frame: Frame) -> Iterator[tuple[Frame, Term | None]]:
    """Tables of candidates, each with the hypothesis that it meets by construction."""
    comparisons = [h for h in goal.hypotheses if isinstance(h, App) and h.op in ops.COMPARE and len(h.free) > 1]
    equalities = [h for h in comparisons if h.op == "="]
    for hypothesis in equalities[:1] or [h for h in comparisons if h.op in ("<=", ">=")][:2]:
        moved, crosses = _scaled_onto(frame, ops.SUB(*hypothesis.parts))
        yield moved.take(np.flatnonzero(crosses)), hypothesis
    plan = next(plans(goal), None) if equalities else None
    if plan and all(variable in frame.columns for variable in plan.free):
        yield plan.completed(Frame({v: frame.columns[v] for v in plan.free}, frame.size)), None
    yield frame, None


def sample(goal: Goal) -> Frame:
    variables = [variable for variable in goal.variables if variable.sort.is_number]
    if len(variables) < len(goal.variables):
        return Frame(dict.fromkeys(goal.variables, np.empty(0)), 0)
    rng = np.random.default_rng(0)
    sizes = _magnitudes(rng, len(variables)).T
    start = Frame(
        {axis.variable: _placed(axis, size, rng) for axis, size in zip(axes_of(variables, goal.hypotheses, {}), sizes)},
        COUNT,
    )
    kept = [
        frame.take(np.flatnonzero(frame(ops.all_of(*(h for h in goal.hypotheses if h is not met))) == TRUE))
        for frame, met in _frames(goal, start)
    ]
    columns: dict[Var, Array] = {
        v: np.concatenate([frame.columns[v] for frame in kept])[: 2 * COUNT] for v in variables
    }
    return Frame(columns, min(sum(frame.size for frame in kept), 2 * COUNT))


def sign_of(parts: Array, noise: float = 0) -> int | None:
    """The sign that a sum keeps at every point, given a row for each of its parts: 0 if it is always zero."""
    with np.errstate(all="ignore"):
        relative = parts.sum(axis=0) / (np.abs(parts).sum(axis=0) + noise / TOLERANCE)
    above, below = bool((relative > TOLERANCE).any()), bool((relative < -TOLERANCE).any())
    return None if above and below else above - below


def sign_of_term(samples: Frame, term: Term) -> int | None:
    if not term.free <= samples.columns.keys():
        return None
    # log(1 + x) and its like lose their digits near zero.
    noise = 1e-13 * any(isinstance(part, App) and part.op in ("exp", "log", "sin", "cos") for part in subterms(term))
    parts = np.array([sign * samples(part) for sign, part in summands(term)])
    if noise and isinstance(term, App) and term.op in ("*", "/"):
        signs = [sign_of_term(samples, part) for part in term.parts]
        return signs[0] * signs[1] if signs[0] is not None and signs[1] is not None else sign_of(parts, 1e4 * noise)
    return sign_of(parts, noise)


def monomials_at(polynomial: Polynomial, columns: Array) -> Array:
    """A row for each term of the polynomial, given a row of values for each unknown."""
    exponents = np.array(polynomial.monoms(), dtype=int).reshape(-1, polynomial.context().nvars())
    largest = max((abs(c) for c in polynomial.coeffs()), default=1)
    parts: Array = np.array([float(c / largest) for c in polynomial.coeffs()])[:, None] * np.ones(columns.shape[1])
    with np.errstate(all="ignore"):
        for powers, column in zip(exponents.T, columns):
            parts *= (column ** np.arange(powers.max(initial=0) + 1)[:, None])[powers]
    return parts


def is_negative_somewhere(
    ranges: Sequence[Interval], polynomial: Polynomial, nonnegative: Sequence[Polynomial]
) -> bool:
    """With the atoms taken as independent unknowns, which is all that algebra knows of them."""
    rng = np.random.default_rng(0)
    ends = [
        [float(min(max(end, -1e100), 1e100)) if not isinstance(end, float) else end for end in found[:2]]
        for found in ranges
    ]
    sizes = _magnitudes(rng, len(ranges)).T[:, :400]
    columns = np.array(
        [_placed(Axis(Var.of("", REAL), pair[0], pair[1]), size, rng) for pair, size in zip(ends, sizes)]
    )
    for constraint in nonnegative:
        columns = columns[:, monomials_at(constraint, columns).sum(axis=0) > 0]
    return sign_of(monomials_at(polynomial, columns)) not in (0, 1)


def sign_of_polynomial(samples: Frame, ring: Ring, polynomial: Polynomial) -> int | None:
    if not all(atom.free <= samples.columns.keys() for atom in ring.atoms):
        return None
    return sign_of(
        monomials_at(
            polynomial, np.array([samples(atom) for atom in ring.atoms]).reshape(len(ring.atoms), samples.size)
        )
    )

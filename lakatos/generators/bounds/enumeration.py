"""Tries every short expression as a bound, under every hypothesis at once, and keeps those that improve on the rest.

The best constant for `target <= e + c` is a maximum over the points. How near the bound then comes at a point is
exp(-k*(e + c - target)), which factors, so one matrix product scores all the expressions under all the hypotheses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.domains.registry import builtin
from lakatos.generators.bounds.constants import LARGEST_OUTSIDE_TABLES
from lakatos.generators.bounds.expressions import expressions
from lakatos.generators.sample import Sample
from lakatos.generators.space import Space
from lakatos.generators.wording import Weighted, complexity, op_of, weighted_sum
from lakatos.language.terms import Rational, Term
from lakatos.verifiers.numeric.vectorised import Array

_BLOCK_CELLS = 2**17
_STEEPNESS = 2.5
_ROUNDERS: dict[str, Callable[[Array], Array]] = {
    "floor": lambda x: np.floor(x + 1e-9),
    "ceil": lambda x: np.ceil(x - 1e-9),
}


class Shape(NamedTuple):
    """A bound without its constant."""

    term: Term
    slope: Rational
    rounding: str
    length: float

    @property
    def parts(self) -> list[Weighted]:
        scaled = [(self.slope, self.term)] if self.term.free else []
        if op_of(self.term) == "neg":
            scaled = [(-self.slope, self.term.parts[0])]
        return [(1, builtin(self.rounding)(weighted_sum(scaled)))] if self.rounding else scaled


def shapes_for(space: Space, quantities: Sequence[Term], points: Sample, is_whole: bool, count: int) -> list[Shape]:
    """The first `count` that are defined wherever their quantities are. For a whole target, fractions are rounded."""
    complete = np.all([np.isfinite(points(quantity)) for quantity in quantities], axis=0)
    points, found, lengths = points.rows(np.flatnonzero(complete)), list[Shape](), dict[Term, float]()
    for term, slopes in expressions(quantities):
        check_time()
        if len(found) >= count:
            break
        if not np.isfinite(values := points(term)).all():
            continue
        length, is_integer = complexity(term, space.quantities, lengths), not (values % 1).any()
        for slope in slopes:
            is_rounded = is_whole and not (is_integer and slope.denominator == 1)
            extra = 0.0 if slope == 1 else 0.7 + 0.1 * slope.numerator * slope.denominator
            found += [Shape(term, slope, name, length + extra) for name in (_ROUNDERS if is_rounded else [""])]
    return found[:count]


def unit_of(values: Array, is_whole: bool) -> float:
    """The distance from a bound at which it no longer counts as near."""
    low, high = np.nanquantile(values, [0.1, 0.6])
    return max(float(high - low) / 4, 1 if is_whole else 1e-300, float(np.nanmedian(np.abs(values))) * 1e-9)


def nearness(gaps: Array, unit: float) -> Array:
    near: Array = np.exp(np.fmax(gaps * (-_STEEPNESS / unit), -80), dtype=np.float32)
    return near


def _blocks(shapes: Sequence[Shape], points: Sample) -> Iterator[Array]:
    """The values of the shapes, a few at a time, as arrays (point, shape)."""
    width = max(_BLOCK_CELLS // points.size, 8)
    for start in range(0, len(shapes), width):
        check_time()
        block = shapes[start : start + width]
        values = np.array([points(shape.term) for shape in block])
        values *= np.array([float(shape.slope) for shape in block])[:, None]
        for name, rounder in _ROUNDERS.items():
            rows = [row for row, shape in enumerate(block) if shape.rounding == name]
            values[rows] = rounder(values[rows])
        yield np.ascontiguousarray(values.T)


class Scores(NamedTuple):
    """Arrays (side, class, shape), the upper bounds first."""

    constants: Array
    gains: Array


def scores(
    space: Space, shapes: Sequence[Shape], points: Sample, target: Term, members: Array, wants: Array, unit: float
) -> Scores:
    """`members` says which points are in each class, and `wants` how much each point needs a bound on each side."""
    patterns, group = np.unique(members.T, axis=0, return_inverse=True)
    order = np.argsort(group, kind="stable")
    points, members, wants = points.rows(order), members[:, order], wants[:, order]
    ends = np.cumsum(np.bincount(group))
    weights = (wants[:, None, :] * members).astype(np.float32)
    constants, gains = [], []
    for values in _blocks(shapes, points):
        with np.errstate(all="ignore"):
            excess = points(target)[:, None] - values
            sides = []
            for side, (extreme, sign) in enumerate(((np.fmax, 1), (np.fmin, -1))):
                by_group = sign * np.array([extreme.reduce(part) for part in np.split(excess, ends[:-1])])
                best = np.array([np.fmax.reduce(by_group[mask], initial=-np.inf) for mask in patterns.T])
                near = nearness(best[0] - excess if sign > 0 else best[0] + excess, unit)
                sides.append((best, (weights[side] @ near) / nearness(best[0] - best, unit)))
        constants.append(np.array([best for best, _ in sides]))
        gains.append(np.array([gain for _, gain in sides]))
    constant, gain = np.concatenate(constants, axis=2), np.concatenate(gains, axis=2)
    # So far below the overall maximum, the nearness has underflowed.
    with np.errstate(invalid="ignore"):
        usable = np.isfinite(constant) & ((constant[:, :1] - constant) * _STEEPNESS / unit < 70)
    if not space.is_table:
        usable &= np.abs(constant) <= LARGEST_OUTSIDE_TABLES
    return Scores(constant, np.where(usable, gain, 0))


def binding_points(shapes: Sequence[Shape], points: Sample, target: Term, members: Array, count: int) -> Array:
    """The points that most often decide a constant. A few hundred of them stand in well for all the rest."""
    votes = np.zeros(points.size)
    for values in _blocks(shapes, points):
        with np.errstate(all="ignore"):
            excess = np.ascontiguousarray((points(target)[:, None] - values).T, dtype=np.float32)
        excess[~np.isfinite(excess)] = 0
        for rows in filter(len, map(np.flatnonzero, members)):
            inside = excess[:, rows]
            votes += np.bincount(rows[np.r_[inside.argmax(axis=1), inside.argmin(axis=1)]], minlength=points.size)
    best = np.argsort(-votes, kind="stable")[:count]
    return best[votes[best] > 0]

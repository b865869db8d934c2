"""Where to look: every small point in order of size, then edges, huge values and points with equal coordinates."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, check_time, within
from lakatos.domains.declarations import Domain
from lakatos.language.operators import COMPARE, MIRRORED
from lakatos.language.sorts import NAT
from lakatos.language.terms import App, Term, Var, per_term, subterms
from lakatos.verifiers.numeric.vectorised import Array, Frame

_SHORT_AXIS = 4096
_BOUND_SECONDS = 0.5
_MAX_FLOAT_BITS = 900
_PAIRINGS = 8
_SCALES = (1, 1, 1.5, 2, 2, 3, 3.5, 4, 5, 6, 7, 9, 12, 15, 25, 45)


class Axis(NamedTuple):
    """A variable with the bounds that the hypotheses put on it. The ends may or may not be allowed."""

    variable: Var
    low: float = -math.inf
    high: float = math.inf
    domain: Domain | None = None


def axes_of(variables: Sequence[Var], hypotheses: Sequence[Term], domains: Mapping[str, Domain]) -> tuple[Axis, ...]:
    def axis(variable: Var) -> Axis:
        if domain := domains.get(variable.sort.name):
            return Axis(variable, domain=domain.narrowed(lambda function: _bounds(function(variable), hypotheses)))
        return Axis(variable, *_bounds(variable, hypotheses))

    return tuple(map(axis, variables))


@per_term
def _rough_value(closed: Term) -> float:
    """NaN if it is costly. Every search begins by asking for it, some outside any deadline."""
    if type(closed.constant) is int and abs(closed.constant) < 2**53:
        return float(closed.constant)
    try:
        with within(_BOUND_SECONDS):
            return float(Frame({}, 1)(closed)[0])
    except Undecided:
        check_time()
        return math.nan


def _bounds(term: Term, hypotheses: Sequence[Term]) -> tuple[float, float]:
    low, high, whole = 0.0 if term.sort is NAT else -math.inf, math.inf, term.sort.is_whole
    for hypothesis in hypotheses:
        if not (isinstance(hypothesis, App) and hypothesis.op in COMPARE and term in hypothesis.parts):
            continue
        left, right = hypothesis.parts
        op, bound = (hypothesis.op, right) if left is term else (MIRRORED[hypothesis.op], left)
        if bound.free or not math.isfinite(value := _rough_value(bound)):
            continue
        if op in (">", ">=", "="):
            low = max(low, (math.floor(value) + 1 if op == ">" else math.ceil(value)) if whole else value)
        if op in ("<", "<=", "="):
            high = min(high, (math.ceil(value) - 1 if op == "<" else math.floor(value)) if whole else value)
    return float(low), float(max(high, low))


@cache
def _simple_fractions() -> Array:
    """0, 1, -1, 2, -2, 1/2 and so on, by height."""
    positive = [
        Fraction(p, q)
        for h in range(1, 80)
        for k in range(1, h + 1)
        if math.gcd(h, k) == 1
        for p, q in ((h, k), (k, h))
    ]
    return np.array([0.0, *(sign * float(x) for x in dict.fromkeys(positive) for sign in (1, -1))])


class _Integers:
    """An integer axis's first values, simplest first. They can be too many to list, so each is computed."""

    def __init__(self, axis: Axis, count: int):
        self.low, self.high, self.count = axis.low, axis.high, int(min(count, axis.high - axis.low + 1))

    def __len__(self) -> int:
        return self.count

    def __str__(self) -> str:
        if self.low >= 0 or self.high <= 0:
            first = self.low if self.low >= 0 else self.high - self.count + 1
        else:
            first = max(self.low, min(-((self.count - 1) // 2), self.high - self.count + 1))
        return f"{first:.0f}..{first + self.count - 1:.0f}"

    def __getitem__(self, places: Array) -> Array:
        if self.low >= 0 or self.high <= 0:
            return self.low + places if self.low >= 0 else self.high - places
        near = min(-self.low, self.high)
        by_turns = (places + 1) // 2 * (2 * (places % 2) - 1) + 0.0
        return np.where(places <= 2 * near, by_turns, places - near if self.high > near else near - places)


def ladder(axis: Axis, count: int) -> Array:
    """The axis's first values, simplest first."""
    variable, low, high, domain = axis
    if domain:
        return domain.column(domain.small(count))
    if variable.sort.is_whole:
        integers = _Integers(axis, count)
        return integers[np.arange(len(integers))]
    simple = _simple_fractions()
    if math.isfinite(low) or math.isfinite(high):
        shifted = low + simple if math.isfinite(low) else high - simple
        if math.isfinite(high - low):
            shifted = low + (high - low) * simple[(simple >= 0) & (simple <= 1)]
        inside = simple[(simple >= low) & (simple <= high)]
        simple = np.concatenate([inside[:3], [low, high], inside[3:12], shifted[:12], inside[12:], shifted[12:]])
    values = simple[np.sort(np.unique(simple, return_index=True)[1])]
    allowed: Array = values[np.isfinite(values) & (values >= low) & (values <= high)]
    return allowed[:count]


def _sides(axes: Sequence[Axis], count: int) -> list[Array | _Integers]:
    """A ladder for each axis, as even in length as they allow, with at most `count` points in their product."""

    def length(axis: Axis) -> int:
        if axis.domain:
            return axis.domain.size or count
        return len(ladder(axis, min(count, _SHORT_AXIS))) if axis.high - axis.low < _SHORT_AXIS else count

    ladders: dict[int, Array | _Integers] = {}
    for done, (index, axis) in enumerate(sorted(enumerate(axes), key=lambda item: length(item[1]))):
        side = max(int(count ** (1 / (len(axes) - done)) + 1e-9), 1)
        ladders[index] = _Integers(axis, side) if axis.variable.sort.is_whole else ladder(axis, side)
        count //= max(len(ladders[index]), 1)
    return [ladders[index] for index in range(len(axes))]


def _places(numbers: Array, shape: Sequence[int]) -> list[Array]:
    places = []
    for length in reversed(shape[1:]):
        numbers, place = np.divmod(numbers, length)
        places.append(place)
    return [numbers, *reversed(places)]


@lru_cache(maxsize=12)
def small_points(axes: tuple[Axis, ...], count: int) -> Frame:
    """The simplest points, in order, so that the first counterexample among them needs no shrinking."""
    ladders = _sides(axes, count)
    shape = list(map(len, ladders))
    places = _places(np.arange(math.prod(shape)), shape)
    order = np.lexsort((np.sum(places, axis=0), np.max(places, axis=0))) if axes else np.arange(1)
    return Frame({a.variable: values[place[order]] for a, values, place in zip(axes, ladders, places)}, len(order))


def shell(axes: Sequence[Axis], inner: int, outer: int, piece: int | None = None) -> Iterator[Frame]:
    """The points among the `outer` simplest that are not among the `inner` simplest, in pieces."""
    ladders, piece = _sides(axes, outer), piece or (2**16 if len(axes) > 1 else 2**19)
    whole = list(map(len, ladders))
    old = [min(len(values), length) for values, length in zip(_sides(axes, inner), whole)]
    for first in reversed(range(len(axes))):  # The slab of points whose first new coordinate is this one.
        shape = [*old[:first], whole[first] - old[first], *whole[first + 1 :]]
        for start in range(0, total := math.prod(shape), piece):
            places = _places(np.arange(start, min(start + piece, total)), shape)
            places[first] += old[first]
            yield Frame({a.variable: values[place] for a, values, place in zip(axes, ladders, places)}, len(places[0]))


def extent(axes: Sequence[Axis], count: int) -> str:
    """The integer box that the `count` simplest points fill, in words."""
    sides = zip(axes, _sides(axes, count))
    return ", ".join(f"{axis.variable.name} in {_Integers(axis, len(values))}" for axis, values in sides)


def landmarks(term: Term) -> tuple[float, ...]:
    """The constants that a statement mentions: behaviour changes at them, and at their roots."""
    constants = {part.constant for part in subterms(term) if part.constant is not None}
    values = sorted(float(c) for c in constants if c is not None and reals.bits(c) < _MAX_FLOAT_BITS)
    return tuple(values + [abs(x) ** (1 / k) for x in values if abs(x) > 100 for k in (2, 3)])


def random_points(axes: Sequence[Axis], count: int, rng: np.random.Generator, marks: Sequence[float] = ()) -> Frame:
    columns = {axis.variable: axis.domain.column(axis.domain.random(count, rng)) for axis in axes if axis.domain}
    if columns and len(axes) > 1:
        # Objects are dear, so each is paired several times. Numbers beside them are mostly indices, and stay small.
        count = _PAIRINGS * min(map(len, columns.values()))
        for place, (variable, objects) in enumerate(columns.items()):
            picks = rng.integers(max(len(objects), 1), size=count) if place else np.arange(count) // _PAIRINGS
            columns[variable] = objects[picks]
    elif columns:
        count = len(columns[axes[0].variable])
    if not count:
        return small_points(tuple(axes), 1)
    scale = rng.choice(_SCALES[:6] if columns else _SCALES, count)
    for axis in (axis for axis in axes if not axis.domain):
        # The coordinates of a point share a scale half of the time.
        values = _random_values(axis, np.where(rng.random(count) < 0.5, scale, rng.permutation(scale)), rng, marks)
        for other, earlier in list(columns.items())[-3:]:
            if other.sort.is_number:
                near = earlier + rng.choice(
                    [0, 0, 0, 1, -1, 2] if axis.variable.sort.is_whole else [0, 0, 0, 0.01, -0.001], count
                )
                values = np.where(rng.random(count) < 0.2, near, values)
        columns[axis.variable] = np.clip(
            np.rint(values) if axis.variable.sort.is_whole else values, axis.low, axis.high
        )
    return Frame(columns, count)


def _random_values(axis: Axis, scale: Array, rng: np.random.Generator, marks: Sequence[float]) -> Array:
    variable, low, high, _ = axis
    count, whole = len(scale), variable.sort.is_whole
    exponents = scale * rng.uniform(0 if whole else -1, 1, count) * (1 if whole else 0.5)
    exponents = np.where(
        rng.random(count) < 0.4,
        np.sign(exponents) * scale * rng.uniform(0.8, 1, count) / (1 if whole else 2),
        exponents,
    )
    size = 10.0**exponents
    if not whole:
        unit = 10.0 ** (np.floor(exponents) - rng.choice([0, 1, 2, 3], count))
        size = np.rint(size / unit) * unit
    signs = rng.choice([1, -1], count)
    if math.isfinite(high - low):
        size = np.where(size < high - low, size, (high - low) * np.round(rng.random(count), 4))
        values = np.where(signs > 0, low + size, high - size)
    elif math.isfinite(low) or math.isfinite(high):
        values = low + size if math.isfinite(low) else high - size
    else:
        values = signs * size
    kind = rng.random(count)
    values = np.where(kind < 0.2, rng.choice(np.append(ladder(axis, 12), values[0]), count), values)
    special = np.concatenate([marks, marks, 2.0 ** np.arange(1, 53, 5), 10.0 ** np.arange(1, 16, 2)])
    nudge = rng.choice([0, 0, 1, -1, 2] if whole else [0, 0, 1, -1, 1e-3, -1e-3, 1e-8, -1e-8], count)
    return np.where(kind > 0.9, rng.choice(special, count) * (signs if low < 0 else 1) + nudge, values)

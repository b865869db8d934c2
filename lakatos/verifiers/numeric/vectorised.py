"""Terms evaluated in floating point at many points at once. Nothing here is trusted.

A number term gives floats, with NaN where it is undefined or out of reach. A formula gives FALSE, UNKNOWN or TRUE,
ordered so that `and` is the minimum and `or` the maximum. Text is a number that stands for it, and an object is
whatever its domain's `column` makes of it.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Collection, Mapping
from functools import reduce
from typing import Any, Self

import numpy as np

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import check_time
from lakatos.domains.arrays import EXACT_FLOATS, snapped
from lakatos.domains.declarations import Function
from lakatos.kernel.evaluation import evaluate
from lakatos.language.definedness import requirement
from lakatos.language.operators import COMPARE
from lakatos.language.operators import TRUE as ALWAYS
from lakatos.language.sorts import BOOL
from lakatos.language.terms import QUANTIFIERS, App, Bind, Term, Var, per_term
from lakatos.verifiers.numeric.pointwise import Array as Array
from lakatos.verifiers.numeric.pointwise import estimate, exact_value, is_object, mapped

_Members = tuple[Array, Callable[[Array, Array], list[Array]]]
FALSE, UNKNOWN, TRUE = 0, 1, 2
_ROUNDING, _ROUNDING_OF_EIGENVALUES = 2e-14, 1e-11
_CACHED_BYTES = 2**26
_MOST_WORK = 2**23
_BLOCK = 2**16
_REDUCERS: dict[str, tuple[np.ufunc, float]] = {
    "forall": (np.minimum, TRUE),
    "exists": (np.maximum, FALSE),
    "sum": (np.add, 0.0),
    "prod": (np.multiply, 1.0),
    "min": (np.minimum, math.inf),
    "max": (np.maximum, -math.inf),
}


@per_term
def is_measure(term: Term) -> bool:
    """Whether the term applies a function to an object, which costs far more than arithmetic does."""
    return isinstance(term, App) and bool(term.symbol.variables) and is_object(term.parts[0].sort)


class Frame:
    """A table of points, with the value of every term that has been asked for."""

    def __init__(self, columns: Mapping[Var, Array], size: int):
        self.columns, self.size = columns, size
        self._values: dict[Term, Array] = {}
        self.measures: dict[Term, Array] = {}
        """The values of functions of objects. They outlast other values, and frames taken from this one use them."""
        self._listings: dict[Term, _Members] = {}
        self._source: tuple[Frame, Array, Collection[Var]] | None = None
        kinds = {column.dtype.kind for column in columns.values()}
        self._rounding = _ROUNDING_OF_EIGENVALUES if "O" in kinds else _ROUNDING
        self._has_rows = "i" in kinds

    def take(self, rows: Array, extra: Mapping[Var, Array] | None = None) -> Self:
        taken = type(self)({**{v: column[rows] for v, column in self.columns.items()}, **(extra or {})}, len(rows))
        taken._source = self, rows, extra or ()
        return taken

    def exact_point(self, row: int) -> dict[Var, Any]:
        return {v: exact_value(column[row], v.sort) for v, column in self.columns.items()}

    def __call__(self, term: Term) -> Array:
        if len(self._values) * 8 * max(self.size, 1024) > _CACHED_BYTES:
            self._values.clear()
            self._listings = {term: listing for term, listing in self._listings.items() if is_measure(term)}
        with np.errstate(all="ignore"):
            return self._value(term)

    def _value(self, term: Term) -> Array:
        found = self._values.get(term)
        if found is None:
            found = self._values[term] = self._compute(term)
        return found

    def _compute(self, term: Term) -> Array:
        if term.constant is not None:
            return np.full(self.size, float(term.constant) if reals.bits(term.constant) < 1000 else np.nan)
        if isinstance(term, Var):
            return self.columns[term]
        if isinstance(term, Bind):
            return self._bind(term)
        assert isinstance(term, App)
        if term.op in COMPARE:
            return self._compare(term.op, *term.parts)
        if term.op in _OPERATORS:
            return _OPERATORS[term.op](*map(self._value, term.parts))
        if term.op in ("true", "false"):
            return np.full(self.size, TRUE if term.op == "true" else FALSE, dtype=np.int8)
        if term.op == "defined":
            inner = self._value(term.parts[0])
            return _truths(inner != UNKNOWN if term.parts[0].sort is BOOL else inner == inner)
        return self._measure(term) if is_measure(term) else self._call(term)

    def _measure(self, term: App) -> Array:
        if term not in self.measures:
            if len(self.measures) * 8 * self.size > 4 * _CACHED_BYTES:
                self.measures.clear()
            if self._source and term.free.isdisjoint(self._source[2]):
                self.measures[term] = self._source[0]._value(term)[self._source[1]]
            else:
                self.measures[term] = self._call(term)
        return self.measures[term]

    def _magnitude(self, term: Term) -> Array:
        """How large the numbers were that went into a sum, and so how much rounding it may hold."""
        match term:
            case App("+" | "-", (left, right)):
                total: Array = self._magnitude(left) + self._magnitude(right)
                return total
        magnitude: Array = np.abs(self._value(term))
        return magnitude

    def _compare(self, op: str, left: Term, right: Term) -> Array:
        a, b = self._value(left), self._value(right)
        gap = a - b
        size = np.abs(a) + np.abs(b)
        if left.sort.is_whole and right.sort.is_whole and size.max(initial=0) < EXACT_FLOATS:
            return _truths(COMPARE[op](gap, 0))
        size = self._magnitude(left) + self._magnitude(right)
        if left.sort.is_whole and right.sort.is_whole:
            tie = np.abs(gap) <= _ROUNDING * size
            unknown = ~np.isfinite(size) | (tie & (size >= EXACT_FLOATS))
        else:
            tie = np.abs(gap) <= self._rounding * size
            unknown, gap = ~np.isfinite(size), np.where(tie, 0, gap)
            if self._has_rows:  # A table's long integers can differ by less than the rounding.
                unknown |= tie & (size * self._rounding > 0.1)
        return np.where(unknown, np.int8(UNKNOWN), _truths(COMPARE[op](gap, 0)))

    def _call(self, term: App) -> Array:
        values = self._results(term)
        return np.where(values == values, 2 * values, UNKNOWN).astype(np.int8) if term.sort is BOOL else values

    def _results(self, term: App) -> Array:
        if not term.parts:
            return np.full(self.size, estimate(evaluate(term), term.sort))
        symbol, args = term.symbol, [self._value(arg) for arg in term.parts]
        usable = (
            np.ones(self.size, dtype=bool) if requirement(term) is ALWAYS else self._value(requirement(term)) == TRUE
        )
        for part, arg in zip(term.parts, args):
            if arg.dtype != object:
                usable &= np.isfinite(arg)
            elif not isinstance(part, Var):
                usable &= np.array([not isinstance(found, float) for found in arg], dtype=bool)
        parameters = symbol.variables
        args = [np.rint(a) if parameters[min(i, len(parameters) - 1)].sort.is_whole else a for i, a in enumerate(args)]
        compute = symbol.vector if isinstance(symbol, Function) and symbol.vector else lambda *a: mapped(term, a)
        kind = object if is_object(term.sort) else float
        if usable.all() and self.size:
            return np.asarray(compute(*args), dtype=kind)
        values: Array = np.empty(self.size, dtype=kind)
        values.fill(math.nan)
        if usable.any():
            values[usable] = compute(*(arg[usable] for arg in args))
        return values

    def _members(self, domain: Term) -> _Members:
        """How many members the domain has at each point, and the function from points and positions to members."""
        if isinstance(domain, App) and domain.op == "..":
            low, high = (snapped(self._value(end)) for end in domain.parts)
            low = np.ceil(low)
            return np.maximum(np.floor(high) - low + 1, 0), lambda rows, positions: [low[rows] + positions]
        if domain not in self._listings:
            self._listings[domain] = _flattened(self._value(domain), len(domain.sort.members))
        return self._listings[domain]

    def _bind(self, term: Bind) -> Array:
        quantifier = term.kind in QUANTIFIERS
        unknown = UNKNOWN if quantifier else np.nan
        if term.domain is None:
            return np.full(self.size, UNKNOWN, dtype=np.int8)
        counts, members = self._members(term.domain)
        work = min(64 * max(self.size, 1024), _MOST_WORK)
        if term.kind == "sum" and (running := self._running_sum(term, counts, work)) is not None:
            return running
        reducer, neutral = _REDUCERS[term.kind]
        result = np.full(self.size, neutral, dtype=np.int8 if quantifier else float)
        if not quantifier:
            # Every member is needed, so the work goes to the points with the fewest.
            by_count = np.argsort(counts)
            counts = counts.copy()
            counts[by_count[np.cumsum(counts[by_count]) > work]] = np.nan
        result[~np.isfinite(counts)] = unknown
        rows, done = np.flatnonzero(np.isfinite(counts) & (counts > 0)), 0
        while len(rows) and (work > 0 or not quantifier):
            check_time()
            taken = np.minimum(counts[rows] - done, width := max(min(_BLOCK // len(rows), done + 8), 1)).astype(
                np.int64
            )
            starts, owners = np.cumsum(taken) - taken, np.repeat(rows, taken)
            positions = done + np.arange(len(owners)) - np.repeat(starts, taken)
            inner = self.take(owners, dict(zip(term.variables, members(owners, positions))))
            result[rows] = reducer(result[rows], reducer.reduceat(inner._guarded(term), starts))
            done, work = done + width, work - len(owners)
            rows = rows[(counts[rows] > done) & ((result[rows] != TRUE - neutral) | (not quantifier))]
        result[rows] = unknown
        return result if quantifier else np.where(np.isfinite(result), result, np.nan)

    def _guarded(self, term: Bind) -> Array:
        if term.guard is None:
            return self._value(term.body)
        return _choose(self._value(term.guard), self._value(term.body), _REDUCERS[term.kind][1])

    def _running_sum(self, term: Bind, counts: Array, work: int) -> Array | None:
        """One pass serves every point when the summand depends on its index alone and the range has a fixed start."""
        assert term.domain is not None
        start, inner = term.domain.parts[0].constant, term.body.free | (term.guard or term.body).free
        if not (
            isinstance(term.domain, App) and term.domain.op == ".." and start is not None and inner <= {*term.variables}
        ):
            return None
        reached = counts <= work
        length = int(counts[reached].max(initial=0))
        table = Frame({term.variables[0]: math.ceil(start) + np.arange(length, dtype=float)}, length)._guarded(term)
        sums = np.append(0.0, np.cumsum(table))
        return np.where(reached, sums[np.where(reached, counts, 0).astype(np.int64)], np.nan)


def _flattened(lists: Array, width: int) -> _Members:
    counts = np.array([np.nan if isinstance(found, float) else len(found) for found in lists], dtype=float)
    items = itertools.chain.from_iterable(found for found in lists if not isinstance(found, float))
    flat = np.fromiter(itertools.chain.from_iterable(items) if width > 1 else items, float).reshape(-1, width)
    starts = np.nancumsum(counts) - counts
    return counts, lambda rows, positions: list(flat[(starts[rows] + positions).astype(np.int64)].T)


def _truths(mask: Array) -> Array:
    return mask.view(np.int8) * np.int8(TRUE)


def _choose(condition: Array, chosen: Array, otherwise: Array | float) -> Array:
    return np.where(condition == TRUE, chosen, np.where(condition == FALSE, otherwise, np.nan))


def _remainder(a: Array, b: Array) -> Array:
    return np.where(np.abs(a) < EXACT_FLOATS, np.mod(snapped(a), b), np.nan)


def _power(base: Array, exponent: Array) -> Array:
    # IEEE gives 1 for NaN^0 and for 1^NaN, and infinity for 0^-1.
    value = np.power(base, exponent) + 0 * (base + exponent)
    return np.where(np.isfinite(value), value, np.nan)


_OPERATORS: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": lambda a, b: np.where(b == 0, np.nan, a / b),
    "%": _remainder,
    "^": _power,
    "neg": np.negative,
    "if": _choose,
    "and": lambda *parts: reduce(np.minimum, parts),
    "or": lambda *parts: reduce(np.maximum, parts),
    "not": lambda a: TRUE - a,
    "->": lambda a, b: np.maximum(TRUE - a, b),
    "<->": lambda a, b: (a - 1) * (b - 1) + 1,
}

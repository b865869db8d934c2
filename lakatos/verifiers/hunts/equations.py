"""Solutions of the Diophantine equations that a counterexample must satisfy."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from flint import fmpz_mod_poly_ctx, fmpz_poly

from lakatos.arithmetic import primes
from lakatos.arithmetic.limits import OutOfTime, Undecided, check_time
from lakatos.arithmetic.polynomials import Monomial, Ring, coefficients
from lakatos.language import operators as ops
from lakatos.language.statements import Goal
from lakatos.language.terms import App, Term, Var, subterms
from lakatos.verifiers.numeric.sampling import Axis, ladder
from lakatos.verifiers.numeric.search import Search
from lakatos.verifiers.numeric.vectorised import Array, Frame

_MAX_HALF = 2**23
_MOST_PARTNERS = 8
_PIECE = 2**18
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_MAX_CONVERGENTS = 1500
_Equation = dict[Monomial, int]


def _polynomial(term: Term, variables: Sequence[Var]) -> _Equation | None:
    """With integer coefficients, up to a constant factor."""
    ring = Ring([*variables, term])
    if len(ring.atoms) > len(variables):
        return None
    terms = coefficients(ring.fraction(term)[0])
    scale = math.lcm(*(c.denominator for c in terms.values()))
    return {monomial: int(c * scale) for monomial, c in terms.items()}


def equations(goal: Goal) -> list[_Equation]:
    if not all(variable.sort.is_whole for variable in goal.variables) or len(goal.variables) < 2:
        return []
    parts = [*goal.hypotheses, *subterms(ops.negation(goal.conclusion))]
    sides = (
        ops.SUB(*part.parts)
        for part in parts
        if isinstance(part, App) and part.op == "=" and part.free == {*goal.variables}
    )
    return [found for side in sides if (found := _polynomial(side, goal.variables))]


def _pell(d: int) -> Iterator[tuple[int, int]]:
    """The convergents of the square root, among which are the solutions of x^2 - d*y^2 = n for small n."""
    root, (m, q, a) = math.isqrt(d), (0, 1, math.isqrt(d))
    (x, previous_x), (y, previous_y) = (root, 1), (1, 0)
    for _ in range(_MAX_CONVERGENTS if root * root != d else 0):
        check_time()
        yield x, y
        m = a * q - m
        q = (d - m * m) // q
        a = (root + m) // q
        x, previous_x, y, previous_y = a * x + previous_x, x, a * y + previous_y, y


def _pell_solutions(d: int, n: int) -> Iterator[tuple[int, int]]:
    """Solutions of u^2 - d*v^2 = n: small ones and multiples of convergents, and then these times units."""
    convergents = [(u, v, u * u - d * v * v) for u, v in _pell(d)]
    seeds = {(math.isqrt(max(n + d * v * v, 0)), v) for v in range(20_000)}
    seeds |= {(k * u, k * v) for u, v, norm in convergents if (k := math.isqrt(abs(n // norm)))}
    x, y = next(((u, v) for u, v, norm in convergents if norm == 1), (1, 0))
    solutions = sorted((u, v) for u, v in seeds if u * u - d * v * v == n)[:12]
    for _ in range(40):
        yield from solutions
        solutions = [(u * x + d * v * y, u * y + v * x) for u, v in solutions]


def _on_hyperbola(equation: _Equation) -> Iterator[tuple[int, int]]:
    """Completing the squares turns the equation into Pell's, in u = (2*a*x + b*y + e)/s and v = (d*y + h)/t."""
    a, b, c, e, f, g = (equation.get(m, 0) for m in ((2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0)))
    d, h = b * b - 4 * a * c, b * e - 2 * a * f
    if a == 0 or d <= 0 or max(map(sum, equation)) != 2:
        return
    s, t = math.gcd(2 * a, b, e), math.gcd(d, h)
    first, second, constant = d * s * s, t * t, d * (e * e - 4 * a * g) - h * h
    common = math.gcd(first, second, constant)
    first, second, constant = first // common, second // common, constant // common
    # first*u^2 - second*v^2 = constant, times first.
    for (scaled, v), i, j in (
        (pair, i, j) for pair in _pell_solutions(first * second, first * constant) for i in (1, -1) for j in (1, -1)
    ):
        y, rest = divmod(j * v * t - h, d)
        x, remainder = divmod(i * scaled * s - first * (b * y + e), 2 * a * first)
        if not (rest or remainder):
            yield x, y


def _halves(equation: _Equation, count: int) -> list[list[int]] | None:
    """Two groups of variables, as even as can be, that share no monomial."""
    splits = (set(chosen) for size in range(count // 2, 0, -1) for chosen in itertools.combinations(range(count), size))
    for left in itertools.islice(splits, 300):
        if all(len({i in left for i, e in enumerate(monomial) if e}) < 2 for monomial in equation):
            return [sorted(left), sorted(set(range(count)) - left)]
    return None


def _side_values(equation: _Equation, group: Sequence[int], ladders: Sequence[Array], sign: int) -> Array:
    """The group's part of the equation at each point of its grid, modulo 2^64. The constant goes with sign 1."""
    grid = np.ix_(*(np.clip(ladders[i], -(2**53), 2**53).astype(np.int64).astype(np.uint64) for i in group))
    total = np.zeros([len(ladders[i]) for i in group], dtype=np.uint64)
    for monomial, c in equation.items():
        check_time()
        if any(monomial[i] for i in group) or (sign == 1 and not any(monomial)):
            powers = (column ** monomial[i] for i, column in zip(group, grid))
            total += math.prod(powers, start=np.uint64(sign * c % 2**64))
    return total


def _matches(few: Array, many: Array) -> tuple[Array, Array]:
    """The places in each of the pairs of equal values."""
    # A table of hash bits spares most of the larger side a binary search.
    present, order = np.zeros(2**22, dtype=bool), np.argsort(few)
    present[(few * _MIXER) >> np.uint64(42)] = True
    rows = np.flatnonzero(present[(many * _MIXER) >> np.uint64(42)])
    starts = few[order].searchsorted(many[rows])
    counts = np.minimum(few[order].searchsorted(many[rows], side="right") - starts, _MOST_PARTNERS)
    within_run = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return order[np.repeat(starts, counts) + within_run], np.repeat(rows, counts)


def _meet_in_the_middle(equation: _Equation, axes: Sequence[Axis]) -> Iterator[Frame]:
    groups, size = _halves(equation, len(axes)), 2**14
    while groups and size <= _MAX_HALF:
        lengths = [int(size ** (1 / len(group))) for group in groups]
        lengths[0] = min(lengths[0], 4 * lengths[1])
        ladders = [ladder(axis, lengths[i in groups[1]]) for i, axis in enumerate(axes)]
        sides = [_side_values(equation, group, ladders, sign) for group, sign in zip(groups, (1, -1))]
        pairs = _matches(sides[0].ravel(), sides[1].ravel())
        for start in range(0, len(pairs[0]), _PIECE):
            places = [
                p
                for found, side in zip(pairs, sides)
                for p in np.unravel_index(found[start : start + _PIECE], side.shape)
            ]
            yield Frame(
                {axes[i].variable: ladders[i][p] for i, p in zip([*groups[0], *groups[1]], places)}, len(places[0])
            )
        size *= 8


def hunt_equations(search: Search) -> None:
    variables = search.goal.variables
    for equation in equations(search.goal):
        if len(variables) == 2:
            mirrored = _on_hyperbola({monomial[::-1]: c for monomial, c in equation.items()})
            for values in itertools.chain(_on_hyperbola(equation), (pair[::-1] for pair in mirrored)):
                search.try_point(dict(zip(variables, values)), is_simplest=True)
        for frame in _meet_in_the_middle(equation, search.axes):
            search.screen(frame, in_order=True, unknown_seconds=0.2)


def radicands(goal: Goal) -> list[_Equation]:
    """For each square root of a quadratic in the goal's one variable, the equation that makes the root an integer."""
    roots = [
        part
        for part in subterms(goal.body)
        if isinstance(part, App) and part.op == "sqrt" and part.parts[0].sort.is_whole
    ]
    found = (_polynomial(root.parts[0], goal.variables) for root in roots if len(goal.variables) == 1)
    return [{(e, 0): c for (e,), c in terms.items()} | {(0, 2): -1} for terms in found if terms and max(terms) == (2,)]


def hunt_squares(search: Search) -> None:
    for equation in radicands(search.goal):
        for _, n in _on_hyperbola({monomial[::-1]: c for monomial, c in equation.items()}):
            search.try_point({search.goal.variables[0]: n}, is_simplest=True)


def gcds(goal: Goal) -> list[list[_Equation]]:
    """The pairs of polynomials in the goal's one variable whose gcd it mentions."""
    calls = [
        part for part in subterms(goal.body) if isinstance(part, App) and part.op == "gcd" and len(part.parts) == 2
    ]
    pairs = (
        [_polynomial(arg, goal.variables) for arg in call.parts]
        for call in calls
        if call.sort.is_whole and call.free == {*goal.variables}
    )
    return [[f, g] for f, g in pairs if f and g] if len(goal.variables) == 1 else []


def hunt_common_factors(search: Search) -> None:
    """A prime that divides two polynomials' values divides their resultant, at a common root modulo that prime."""
    for pair in gcds(search.goal):
        f, g = ([terms.get((i,), 0) for i in range(max(terms)[0] + 1)] for terms in pair)
        resultant = abs(int(fmpz_poly(f).resultant(fmpz_poly(g))))
        try:
            factors = primes.factorisation(resultant) if resultant else ()
        except OutOfTime:
            raise
        except Undecided:
            continue
        least, joint, modulus = int(max(search.axes[0].low, 0)), 0, 1
        for p, _ in factors:
            ring: Any = fmpz_mod_poly_ctx(p)
            common = ring(f).gcd(ring(g))
            roots = sorted(int(root) for root, _ in common.roots()) if common.degree() > 0 else []
            if roots:
                joint, modulus = joint + modulus * ((roots[0] - joint) * pow(modulus, -1, p) % p), modulus * p
            for root, step in [*((root, p) for root in roots), (joint, modulus)]:
                search.try_point({search.goal.variables[0]: least + (root - least) % step}, is_simplest=True)

"""The eigenvalues of a symmetric matrix of rationals, as exact algebraic numbers."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly, fmpz_mat, fmpz_poly

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, check_time
from lakatos.arithmetic.reals import Height, Number, Rational

MAX_ORDER = 400
_MAX_WORK = 2**23


def symmetric_eigenvalues(matrix: Sequence[Sequence[Rational]]) -> list[Number]:
    """Largest first, each as often as it occurs. Equal eigenvalues of different integer matrices cancel exactly."""
    if len(matrix) > MAX_ORDER:
        raise Undecided(f"exact eigenvalues are limited to order {MAX_ORDER}")
    scale = math.lcm(*(x.denominator for row in matrix for x in row))
    whole = fmpz_mat([[int(x * scale) for x in row] for row in matrix])
    if whole != whole.transpose():
        raise ValueError("the matrix is not symmetric")
    found: list[Number] = []
    for factor, multiplicity in whole.charpoly().factor()[1]:
        check_time()
        found += [root for root in _roots(tuple(map(int, factor.coeffs()))) for _ in range(multiplicity)]
    found.sort(key=reals.BY_VALUE, reverse=True)
    return found if scale == 1 else [x * Fraction(1, scale) for x in found]


@lru_cache(maxsize=4096)
def _roots(coefficients: tuple[int, ...]) -> list[Number]:
    """Of a monic irreducible polynomial, constant term first, whose roots are all real."""
    degree = len(coefficients) - 1
    if degree == 1:
        return [-coefficients[0]]
    if degree == 2:
        c, b, _ = coefficients
        return [(reals.root(b * b - 4 * c, 2) * side - b) * Fraction(1, 2) for side in (-1, 1)]
    # No root is larger than the square root of the sum of the squares of them all.
    bits = (coefficients[-2] ** 2 - 2 * coefficients[-3]).bit_length() // 2 + 1
    polynomial = fmpz_poly(list(coefficients))

    def root(index: int, ends: tuple[Any, Any]) -> Number:
        key = ("eigenvalue", coefficients, index)
        return reals.atom(key, (), partial(_enclosed, polynomial, *ends), Height(bits, 0, frozenset([(key, degree)])))

    return [root(index, ends) for index, ends in enumerate(_isolated(polynomial, 2**bits))]


def _isolated(polynomial: Any, bound: int) -> Iterator[tuple[Any, Any]]:
    """An interval around each root, in order. Descartes's rule of signs counts exactly when every root is real."""
    rational = fmpq_poly(polynomial)
    pending = [(fmpq(-bound), fmpq(bound), polynomial.degree(), 0)]
    while pending:
        low, high, above_low, above_high = pending.pop()
        if above_low - above_high == 1:
            yield low, high
        elif above_low > above_high:
            check_time()
            middle = (low + high) / 2
            signs = [c > 0 for c in rational(fmpq_poly([middle, 1])).numer().coeffs() if c]
            above = sum(a != b for a, b in pairwise(signs))
            pending += [(middle, high, above, above_high), (low, middle, above_low, above)]


def _enclosed(polynomial: Any, low: Any, high: Any) -> Any:
    """The one root between two rationals, by Newton's method with halving as a safeguard.

    From any point, some root is within `degree` Newton steps. Once that ball lies between the ends, it holds this root.
    """
    degree, derivative, tolerance = polynomial.degree(), polynomial.derivative(), arb(2) ** -ctx.prec
    precision = ctx.prec + polynomial.height_bits() + 4 * degree + 64
    starts_negative, left, right = polynomial(low) < 0, low, high
    x, stride = (low + high) / 2, high - low
    while precision * degree < _MAX_WORK:
        check_time()
        with ctx.workprec(precision):
            value = polynomial(point := arb(x))
            step = value / derivative(point)
            ball = point + arb(0, 1) * degree * step
            if ball.rad() < tolerance and arb(low) < ball < arb(high):
                return ball
            if not (value < 0 or value > 0):
                precision *= 2
                continue
            left, right = (x, right) if (value < 0) == starts_negative else (left, x)
            guess = (point - step).mid().fmpq() if step.is_finite() else left
        following = guess if left < guess < right and 2 * abs(guess - x) < stride else (left + right) / 2
        x, stride = following, abs(following - x)
    raise Undecided("eigenvalues are too close to tell apart")

"""The eigenvalues of a symmetric matrix of rationals, as exact algebraic numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import ctx, fmpz_mat, fmpz_poly

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import Undecided, check_time
from lakatos.arithmetic.reals import Height, Number, Rational

MAX_ORDER = 400
_MAX_ISOLATION_WORK = 2**21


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
    squares = coefficients[-2] ** 2 - 2 * coefficients[-3]
    bits = squares.bit_length() // 2 + 1

    def root(index: int) -> Number:
        key = ("eigenvalue", coefficients, index)
        height = Height(bits, 0, frozenset([(key, degree)]))
        return reals.atom(key, (), lambda: _isolated(coefficients, ctx.prec)[index], height)

    return [root(index) for index in range(degree)]


@lru_cache(maxsize=64)
def _isolated(coefficients: tuple[int, ...], precision: int) -> list[Any]:
    if precision * len(coefficients) > _MAX_ISOLATION_WORK:
        raise Undecided("eigenvalues are too close to tell apart")
    balls = [z.real for z, _ in fmpz_poly(list(coefficients)).complex_roots()]
    return sorted(balls, key=lambda ball: ball.mid())

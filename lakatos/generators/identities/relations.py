"""Exact linear relations between sequences, with polynomial coefficients."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

from flint import fmpz_mat, fmpz_poly, nmod_mat

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Polynomial
from lakatos.generators.wording import weighted_sum
from lakatos.language import operators as ops
from lakatos.language.terms import Rational, Term

SPARE_TERMS = 6
"""A relation is fitted without this many terms at least, and must then hold on them too."""
_PRIME = 2**61 - 1


def relation(indices: Sequence[int], columns: Sequence[Sequence[Rational]], degrees: Sequence[int]) -> list[Polynomial]:
    """Polynomials p, one for each column c, with sum(p(n)*c[n]) = 0 at every index; none if that is not determined."""
    check_time()
    width = sum(degrees) + len(degrees)
    count = min(len(indices), *map(len, columns))
    if count < width - 1 + SPARE_TERMS:
        return []
    used = min(count - SPARE_TERMS, 2 * width + 10)
    rows = []
    for place, n in enumerate(indices[:used]):
        scale = math.lcm(*(column[place].denominator for column in columns))
        rows.append([int(c[place] * scale) * n**e for c, degree in zip(columns, degrees) for e in range(degree + 1)])
    matrix = fmpz_mat(rows)
    if nmod_mat(matrix, _PRIME).rank() != width - 1:
        return []
    kernel, nullity = matrix.nullspace()
    entries = [int(kernel[row, 0]) for row in range(width)]
    if nullity != 1:
        return []
    common, remaining = math.gcd(*entries), iter(entries)
    found = [fmpz_poly([next(remaining) // common for _ in range(degree + 1)]) for degree in degrees]
    for place in range(used, count):
        if sum(int(p(indices[place])) * column[place] for p, column in zip(found, columns)):
            return []
    return found if found[0].leading_coefficient() >= 0 else [-p for p in found]


def expanded(polynomial: Polynomial, variable: Term) -> Term:
    powers = reversed(list(enumerate(map(int, polynomial.coeffs()))))
    return weighted_sum((c, ops.power(variable, e) if e else ops.ONE) for e, c in powers)


def times(polynomial: Polynomial, variable: Term, term: Term = ops.ONE) -> tuple[Fraction, Term]:
    """A number and a term whose product is polynomial*term, with the polynomial in factors."""
    content, factors = polynomial.factor()
    ordered = sorted(factors, key=lambda factor: (factor[0].degree(), list(map(abs, factor[0].coeffs()[::-1]))))
    return Fraction(int(content)), ops.product([*(ops.power(expanded(f, variable), e) for f, e in ordered), term])

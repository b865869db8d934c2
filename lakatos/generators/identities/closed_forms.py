"""A formula for the nth term: from the roots of a recurrence, or as a rational expression in one known function."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from flint import fmpz_poly

from lakatos.arithmetic.limits import Undefined
from lakatos.arithmetic.polynomials import Polynomial
from lakatos.domains.registry import builtin, builtin_world
from lakatos.generators.identities.recurrences import Recurrence
from lakatos.generators.identities.relations import relation, times
from lakatos.generators.wording import weighted_sum
from lakatos.kernel.evaluation import evaluate
from lakatos.language import operators as ops
from lakatos.language.parser import parse_term
from lakatos.language.terms import Rational, Term, Var

Basis = list[tuple[Term, Sequence[Rational], int]]
"""Terms, each with its values and the degree of the polynomial that may multiply it."""
_GROWTH: dict[str, Rational] = {
    "binomial(2*n, n)": 4,
    "factorial(n)": 1,
    "binomial(3*n, n)": Fraction(27, 4),
    "binomial(4*n, n)": Fraction(256, 27),
    "binomial(2*n, n)^2": 16,
    "factorial(2*n)": 4,
    "factorial(2*n)/factorial(n)": 4,
    "factorial(n)^2": 1,
    "factorial(3*n)/factorial(n)^3": 27,
    "1/factorial(n)": 1,
}
"""Hypergeometric terms, with the leading coefficient of the ratio of one to the one before."""
_OTHERS = (
    "harmonic(n); n^n; prime(n); primepi(n); totient(n); divisor_sigma(n); divisor_count(n); mobius(n); primenu(n); "
    "primeomega(n); fibonacci(2*n); fibonacci(n)^2; fibonacci(n)*fibonacci(n + 1); floor(sqrt(n)); 2^n; 1/2^n"
)
_DEGREES = sorted(itertools.product(range(4), range(4), range(-1, 4)), key=sum)


def _values(term: Term, n: Var, indices: range) -> list[Rational]:
    return [evaluate(term, {n: index}) for index in indices]


def _solved(n: Var, indices: range, values: Sequence[Rational], basis: Basis, degree: int = 0) -> Term | None:
    """The sequence as a combination of the basis, over a polynomial of this degree."""
    found = relation(indices, [values, *(column for _, column, _ in basis)], [degree, *(d for _, _, d in basis)])
    if not found or not found[0] or any(root >= indices.start for root, _ in found[0].roots()):
        return None
    top = weighted_sum(times(-p, n, term) for p, (term, _, _) in zip(found[1:], basis) if p)
    bottom = weighted_sum([times(found[0], n)])
    return top if bottom is ops.ONE else ops.DIV(top, bottom)


def _solutions(factor: Polynomial, n: Var, indices: range) -> list[tuple[Term, Sequence[Rational]]]:
    """A basis for the recurrence with this irreducible characteristic polynomial, if it has a readable one."""
    coefficients = list(map(int, factor.coeffs()))
    if len(coefficients) == 2:
        root = Fraction(-coefficients[0], coefficients[1])
        terms = [ops.ONE if root == 1 else ops.POW(ops.number(root), n)]
    elif coefficients in ([-1, -1, 1], [1, -3, 1]) and indices.start >= 0:
        index = n if coefficients[0] < 0 else ops.MUL(ops.number(2), n)
        terms = [builtin("fibonacci")(ops.ADD(index, ops.ONE)), builtin("fibonacci")(index)]
    elif len(coefficients) == 3 and coefficients[2] == 1 and indices.start >= 0:
        return _binet(-coefficients[1], coefficients[0], n, indices)
    else:
        return []
    return [(term, _values(term, n, indices)) for term in terms]


def _binet(trace: int, norm: int, n: Var, indices: range) -> list[tuple[Term, Sequence[Rational]]]:
    """The sum of the nth powers of two real roots, and their difference over the square root that they hold."""
    halving = 1 if trace % 2 else 2
    if (square := (trace * trace - 4 * norm) // halving**2) < 0:
        return []
    root = builtin("sqrt")(ops.number(square))
    bases = (weighted_sum([(trace // halving, ops.ONE), (sign, root)]) for sign in (1, -1))
    first, second = (ops.POW(ops.DIV(base, ops.number(2)) if trace % 2 else base, n) for base in bases)
    columns: list[list[Rational]] = [[2, trace], [0, halving]]
    for column, _ in itertools.product(columns, range(indices.stop)):
        column.append(trace * column[-1] - norm * column[-2])
    terms = ops.ADD(first, second), ops.DIV(ops.SUB(first, second), root)
    return [(term, column[indices.start : indices.stop]) for term, column in zip(terms, columns)]


def _from_roots(n: Var, indices: range, values: Sequence[Rational], recurrence: Recurrence) -> Term | None:
    characteristic = fmpz_poly([p[0] for p in reversed(recurrence.coefficients)])
    factors = sorted(characteristic.factor()[1], key=lambda item: (-item[0].degree(), item[0][0]))
    basis = [(t, column, int(e) - 1) for factor, e in factors for t, column in _solutions(factor, n, indices)]
    return _solved(n, indices, values, basis) if basis else None


def _known_terms(n: Var, recurrence: Recurrence | None) -> Iterator[Term]:
    def read(text: str) -> Term:
        return parse_term(text, builtin_world(), [n])

    if recurrence and len(recurrence.coefficients) == 2:
        lead, last = (int(p.leading_coefficient()) for p in recurrence.coefficients)
        for text, growth in {"1": 1, **_GROWTH}.items():
            base, term = Fraction(-last, lead) / growth, read(text)
            power = ops.POW(ops.number(1 / base if abs(base) < 1 else base), n)
            yield term if base == 1 else ops.DIV(term, power) if abs(base) < 1 else ops.product([power, term])
    yield from map(read, ("1", *_GROWTH, *_OTHERS.split("; ")))


def closed_form(n: Var, indices: range, values: Sequence[Rational], recurrence: Recurrence | None) -> Term | None:
    if recurrence and recurrence.has_constant_coefficients and (found := _from_roots(n, indices, values, recurrence)):
        return found
    forms = []
    for term in _known_terms(n, recurrence):
        with suppress(Undefined):
            column, ones = _values(term, n, indices), [1] * len(indices)
            for below, times_term, added in _DEGREES:
                basis: Basis = [(term, column, times_term), (ops.ONE, ones, added)]
                if form := _solved(n, indices, values, basis[: 1 + (added >= 0)], below):
                    forms.append(form)
                    break
    return min(forms, key=lambda form: form.size, default=None)

"""Linear recurrences, with constant or polynomial coefficients."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from flint import fmpz_poly

from lakatos.arithmetic.polynomials import Polynomial
from lakatos.generators.identities.relations import relation, times
from lakatos.generators.wording import weighted_sum
from lakatos.language import operators as ops
from lakatos.language.terms import Rational, Term, Var, substitute

_LONGEST_CONSTANT, _LONGEST, _HIGHEST_DEGREE = 16, 5, 6


@dataclass(frozen=True)
class Recurrence:
    coefficients: list[Polynomial]
    """Of a(n + order), and so on down to a(n). They sum to zero."""

    @property
    def has_constant_coefficients(self) -> bool:
        return all(p.degree() <= 0 for p in self.coefficients)

    def equation(self, sequence: Term, n: Var) -> Term:
        shifts = range(len(self.coefficients) - 1, 0, -1)
        terms = [*(substitute(sequence, {n: ops.ADD(n, ops.number(shift))}) for shift in shifts), sequence]
        first, *rest = (times(p, n, term) for p, term in zip(self.coefficients, terms))
        return ops.RELATIONS["="](weighted_sum([first]), weighted_sum((-c, term) for c, term in rest))


def least_recurrence(indices: range, values: Sequence[Rational]) -> Recurrence | None:
    """The one with the fewest unknowns; any with constant coefficients comes first."""
    others = itertools.product(range(1, _LONGEST + 1), range(1, _HIGHEST_DEGREE + 1))
    sizes = [(order, 0) for order in range(1, _LONGEST_CONSTANT + 1)]
    for order, degree in (*sizes, *sorted(others, key=lambda size: (size[0] + 1) * (size[1] + 1))):
        found = relation(indices, [values[shift:] for shift in range(order, -1, -1)], [degree] * (order + 1))
        if found and found[0] and found[-1]:
            # A common factor only masks terms at which a simpler recurrence fails.
            return Recurrence(found) if reduce(fmpz_poly.gcd, found).degree() == 0 else None
    return None

"""Difference substitution: compares the variables of a form until none of its coefficients is negative.

With constraints, a linear program at each cone looks for multiples of them that do the rest.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.arithmetic.polynomials import Monomial, Polynomial, coefficients
from lakatos.kernel.context import Rejected
from lakatos.kernel.rules.algebra import binomial_square, split_cone, swapped
from lakatos.provers.linear_programs import combination
from lakatos.provers.samples import monomials_at, sign_of

_MAX_DEPTH = 48
_MAX_CONES = 4000
_MAX_PROGRAMS = 150
_MAX_COLUMNS = 4000
_MOST_NEGATIVES = 24
_ONE = Fraction(1)


def monomials(count: int, degree: int) -> Iterator[Monomial]:
    for chosen in itertools.combinations_with_replacement(range(count), degree) if degree >= 0 else ():
        yield tuple(chosen.count(i) for i in range(count))


def _negatives(form: Polynomial) -> int:
    return sum(c < 0 for c in form.coeffs())


def is_plausible(form: Polynomial) -> bool:
    """Whether the form is not negative at some random points with positive coordinates."""
    rng = np.random.default_rng(0)
    logs = rng.normal(size=(form.context().nvars(), 300)) * rng.choice([0.1, 0.5, 1.5, 4], 300)
    return sign_of(monomials_at(form, np.exp(logs - logs.max(axis=0)))) in (0, 1)


def _means(form: Polynomial) -> list[Any] | None:
    """AM-GM for a few negative terms. It closes cones in which a curve, rather than a ray, runs into a zero."""
    terms = coefficients(form)
    negatives = [monomial for monomial, c in terms.items() if c < 0]
    labels: list[tuple[list[Any], list[int]]] = []
    for middle in negatives if len(negatives) <= _MOST_NEGATIVES else ():
        pairs = ((u, tuple(2 * m - e for m, e in zip(middle, u))) for u, c in terms.items() if c > 0)
        found = heapq.nlargest(6, ((terms[u] * terms[v], u, v) for u, v in pairs if u < v and terms.get(v, 0) > 0))
        if not found:
            return None
        for _, u, v in found:
            common, balance = list(map(min, u, v)), round(math.log2(terms[v] / terms[u]))
            halves = [[(e - low) // 2 for e, low in zip(m, common)] for m in (u, v)]
            ratios = {Fraction(1), *(Fraction(2) ** (balance // 2) * k for k in (Fraction(1, 2), 1, Fraction(3, 2), 2))}
            labels += [([*halves, str(ratio)], common) for ratio in ratios]
    columns = [
        coefficients(binomial_square(form, *square) * form.context().term(1, common)) for square, common in labels
    ]
    touched = {monomial: terms[monomial] for column in columns for monomial in column}
    weights = combination(touched, columns, lambda _: True) if labels else None
    return None if weights is None else [[labels[j][0], str(weight), labels[j][1]] for j, weight in weights.items()]


class Subdivision:
    """`forms` are the one to be shown not negative, then the constraints; those at `equations` are zero."""

    def __init__(self, forms: Sequence[Polynomial], equations: Collection[int], positive: frozenset[int]):
        self.equations = equations
        self.count, self.cones = forms[0].context().nvars(), 0
        self.most_cones = _MAX_PROGRAMS if len(forms) > 1 else _MAX_CONES
        self.pairs = list(itertools.combinations(range(self.count), 2))
        self.tree = self._cover(forms, np.eye(self.count), positive, 0)

    def _cover(self, forms: Sequence[Polynomial], corners: Any, positive: frozenset[int], depth: int) -> Any:
        check_time()
        if not _negatives(forms[0]):
            return []
        self.cones += 1
        if depth > _MAX_DEPTH or self.cones > self.most_cones or not self.pairs or self._fails_at_a_corner(forms):
            raise Rejected("the cones do not close")
        if len(forms) > 1 and (leaf := self._multiples(forms)) is not None:
            return leaf
        if len(forms) == 1 and depth % 3 == 1 and depth > self.count and (leaf := _means(forms[0])) is not None:
            return leaf
        i, j = self._edge(forms, corners, depth)
        node: dict[str, Any] = {"split": [i, j, "1"]}
        is_symmetric = (i in positive) == (j in positive) and all(swapped(form, i, j) == form for form in forms)
        for side, (larger, smaller) in (("above", (i, j)), ("below", (j, i)))[: 1 if is_symmetric else 2]:
            moved = corners.copy()
            moved[smaller] += corners[larger]
            inside = positive - {i} if side == "above" else positive | {j}
            node[side] = self._cover(
                [split_cone(form, larger, smaller, _ONE) for form in forms], moved, inside, depth + 1
            )
        return node

    def _fails_at_a_corner(self, forms: Sequence[Polynomial]) -> bool:
        for corner in np.eye(self.count, dtype=int).tolist():
            value, *constraints = (form(*corner) for form in forms)
            if value < 0 and all(c == 0 if place in self.equations else c >= 0 for place, c in enumerate(constraints)):
                return True
        return False

    def _edge(self, forms: Sequence[Polynomial], corners: Any, depth: int) -> tuple[int, int]:
        """An edge of a face whose centre is a zero, for a zero must become a corner; else the most promising edge."""
        for size in range(self.count, 1, -1) if self.count <= 6 else ():
            for face in itertools.combinations(range(self.count), size):
                value, *constraints = (form(*(int(i in face) for i in range(self.count))) for form in forms)
                if value == 0 and all(c == 0 if p in self.equations else c >= 0 for p, c in enumerate(constraints)):
                    edges = list(itertools.combinations(face, 2))
                    if any(all(e == 0 or i in face for i, e in enumerate(m)) for form in forms for m in form.monoms()):
                        return min(edges, key=lambda edge: any(swapped(form, *edge) != form for form in forms))
        rays = corners / corners.sum(axis=1, keepdims=True)
        lengths = {(i, j): float(np.abs(rays[i] - rays[j]).sum()) for i, j in self.pairs}
        if len(forms) > 1:
            return max(self._opposite_zeros(forms) if depth % 3 else self.pairs, key=lengths.__getitem__)

        def left(edge: tuple[int, int]) -> int:
            return sum(_negatives(split_cone(forms[0], *order, _ONE)) for order in (edge, edge[::-1]))

        # Greed alone can shave one side for ever.
        longest = max(lengths.values())
        return min(
            (edge for edge in self.pairs if lengths[edge] > longest / (8 if depth % 4 else 1.5)),
            key=lambda edge: (left(edge), -lengths[edge]),
        )

    def _opposite_zeros(self, forms: Sequence[Polynomial]) -> list[tuple[int, int]]:
        zeros = {i for i, corner in enumerate(np.eye(self.count, dtype=int).tolist()) if forms[0](*corner) == 0}
        return [edge for edge in self.pairs if zeros.isdisjoint(edge)] or self.pairs

    def _multiples(self, forms: Sequence[Polynomial]) -> list[Any] | None:
        degree = int(forms[0].total_degree())
        labels = [
            (place, m)
            for place, form in enumerate(forms[1:])
            for m in monomials(self.count, degree - int(form.total_degree()))
        ]
        if not 0 < len(labels) <= _MAX_COLUMNS:
            raise Rejected("no linear program of a sensible size")
        terms = list(map(coefficients, forms))
        columns = [{tuple(map(sum, zip(m, other))): c for other, c in terms[1 + place].items()} for place, m in labels]
        weights = combination(
            terms[0], columns, lambda _: True, {j for j, (place, _) in enumerate(labels) if place in self.equations}
        )
        return (
            None
            if weights is None
            else [[labels[j][0], str(weight), list(labels[j][1])] for j, weight in weights.items()]
        )

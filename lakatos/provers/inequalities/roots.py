"""The roots in an inequality, their symmetry, and simple terms that might be roughly proportional to them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from lakatos.arithmetic.polynomials import Ring, as_root, atoms_of
from lakatos.kernel.canonical import expanded
from lakatos.language import operators as ops
from lakatos.language.operators import MUL, ONE, power
from lakatos.language.terms import Term, Var, substitute
from lakatos.provers.draft import Draft
from lakatos.provers.inequalities.squaring import reduced
from lakatos.provers.inequalities.targets import factored
from lakatos.verifiers.numeric.vectorised import Frame

MOST_TRIED = 3


class Root(NamedTuple):
    """A term that is not negative, and whose power of this degree has no root in it."""

    term: Term
    degree: int
    raised: Term


def total(terms: Sequence[Term]) -> Term:
    return ops.combination((1, term) for term in terms)


def cofactor(a: Term, b: Term, degree: int) -> Term:
    """(a^degree - b^degree)/(a - b), as a sum of products."""
    return total([monomial((a, j), (b, degree - 1 - j)) for j in range(degree)])


def monomial(*powers: tuple[Term, int]) -> Term:
    return ops.product(power(base, exponent) for base, exponent in powers if exponent)


def variable_roots(term: Term) -> list[Term]:
    return [atom for atom in atoms_of([term]) if as_root(atom) and atom.free]


def as_pure(draft: Draft, term: Term, degree: int) -> Root | None:
    raised = reduced(draft, power(term, degree))
    ring = Ring([raised])
    return None if any(map(as_root, ring.atoms)) else Root(term, degree, factored(ring, *ring.fraction(raised)))


def relabellings(draft: Draft, terms: Sequence[Term]) -> list[dict[Var, Term]] | None:
    """For each term, a permutation of the variables that turns the first into it; cyclic ones are preferred."""
    variables = list(draft.samples.columns)
    probe = Frame({v: np.array([1.3, 0.4]) + 0.17 * i * (1 + i / 7) for i, v in enumerate(variables)}, 2)
    orders = [variables[i:] + variables[:i] for i in range(len(variables))]
    orders += list(map(list, itertools.permutations(variables))) if len(variables) <= 4 else []
    maps: list[dict[Var, Term]] = [dict(zip(variables, order)) for order in orders]
    found = [
        next((m for m in maps if np.allclose(probe(substitute(terms[0], m)), probe(term), rtol=1e-9)), None)
        for term in terms
    ]
    return None if None in found else [m for m in found if m is not None]


def shapes(draft: Draft, root: Root) -> list[tuple[int, Term]]:
    """Positive terms that might be roughly proportional to the root, each with its cost: a measure of its degree."""
    ring = Ring([root.raised])
    top, bottom = ring.fraction(root.raised)
    options: list[list[tuple[int, Term]]] = []
    for factor, count in [*top.factor()[1], *((f, -c) for f, c in bottom.factor()[1])]:
        term, share = ring.term(factor), Fraction(int(count), root.degree)
        exponents = {0, math.floor(share), math.ceil(share), int(count)} if draft.signs(term) == {1} else {0}
        options.append(
            [
                (abs(e) * int(factor.total_degree()) * (1 + (len(factor) > 1)), power(term, e) if e else ONE)
                for e in sorted(exponents)
            ]
        )
    products = [
        (sum(cost for cost, _ in chosen), ops.product(term for _, term in chosen))
        for chosen in itertools.islice(itertools.product(*options), 200)
    ]
    atoms: Sequence[Term] = [v for v in draft.samples.columns if -1 not in draft.signs(v)][:4]
    forms: list[tuple[int, Term]] = [(0, ONE)]
    for basis, cost in (
        ([*atoms, ONE], 2),
        (
            [total([power(a, 2) for a in group]) for group in (atoms[:1], atoms[1:2], atoms[2:])]
            + [total([MUL(a, b) for a, b in itertools.combinations(atoms, 2)])],
            4,
        ),
    ):
        for weights in itertools.product(range(4 if len(basis) < 5 and cost == 2 else 3), repeat=len(basis)):
            form = expanded(ops.combination(zip(weights, basis)))
            if math.gcd(*weights) == 1 and form.free and draft.signs(form) == {1}:
                price = cost - (sum(map(bool, weights)) == 1)
                forms += [(price, form), (price, power(form, -1))] + [(2 * price, power(form, 2))] * (cost == 2)
    found = ((a + b, ops.product([product, form])) for a, product in products for b, form in forms)
    return sorted(found, key=lambda shape: shape[0])

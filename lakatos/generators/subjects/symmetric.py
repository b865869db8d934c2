"""Symmetric polynomials of any degree, in any terms."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import reduce

from lakatos.language import operators as ops
from lakatos.language.sorts import Sort
from lakatos.language.terms import Term, Var


def variables_of(count: int, sort: Sort) -> tuple[Var, ...]:
    return tuple(Var.of(name, sort) for name in ("abcdefgh"[:count] if count > 1 else "n" if sort.is_whole else "x"))


def monomial_symmetric(terms: Sequence[Term], exponents: Sequence[int]) -> Term:
    """The sum of every distinct product with these exponents: (2, 1) in a, b gives a^2*b + a*b^2."""
    padded = (*exponents, *[0] * (len(terms) - len(exponents)))
    arrangements = sorted(set(itertools.permutations(padded)), reverse=True)
    products = (reduce(ops.MUL, (ops.power(t, e) for t, e in zip(terms, powers) if e)) for powers in arrangements)
    return reduce(ops.ADD, products)


def elementary(terms: Sequence[Term]) -> list[Term]:
    """The sum, the sum of the products of pairs, and so on up to the product."""
    return [monomial_symmetric(terms, [1] * degree) for degree in range(1, len(terms) + 1)]


def partitions(total: int, most_parts: int, largest: int | None = None) -> Iterator[tuple[int, ...]]:
    if not total:
        yield ()
    for first in range(min(total, largest or total), 0, -1) if most_parts else ():
        yield from ((first, *rest) for rest in partitions(total - first, most_parts - 1, first))

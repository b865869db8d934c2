"""Symmetric inequalities in real numbers. Each space is homogeneous, so that both sides scale alike."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from lakatos.domains.registry import World
from lakatos.generators.sample import Sample
from lakatos.generators.space import Random, Space
from lakatos.generators.subjects.points import distinct, frame_of, sorted_tuples
from lakatos.generators.subjects.symmetric import monomial_symmetric, partitions, variables_of
from lakatos.language import operators as ops
from lakatos.language.parser import parse_term
from lakatos.language.sorts import REAL
from lakatos.language.terms import Term, Var, substitute
from lakatos.verifiers.numeric.vectorised import Array

_PATTERNS = {
    2: ["a; sqrt(a*b); a*b/(a + b); a^2/b; sqrt(a^2 + b^2)"],
    3: [
        "a/(b + c); a/b; a^2/(b*c); a*b/c^2; a^2/(b^2 + c^2); a/(2*a + b + c); a^2/(a^2 + 2*b*c); a*b/(a + b)^2",
        "a; sqrt(a*b); a*b/(a + b); a*b/c; a^2/(b + c); cbrt(a*b*c); sqrt(a^2 + b^2); a^3/(b*c)",
    ],
}
"""Terms of one degree, for positive numbers; each is summed over the orders of the variables."""


def _tuples(length: int, count: int, low: int, rng: Random) -> Array:
    """Short decimals of many sizes, with equal and nearly equal coordinates, and with 0 or both signs if allowed."""
    spread = rng.choice([0.002, 0.02, 0.2, 0.5, 1, 2, 4], (count, 1))
    values = 10 ** (spread * rng.uniform(-1, 1, (count, length)))
    values[:, 1:] = np.where(rng.random((count, length - 1)) < 0.3, values[:, :1], values[:, 1:])
    unit = 10 ** (np.floor(np.log10(values)) - 3)
    values = np.rint(values / unit) * unit * 10.0 ** rng.choice([-3, 0, 0, 0, 3], (count, 1))
    factors = [1] * 8 + [0] * (low <= 0) + [-1] * 5 * (low < 0)
    return np.sort(values * rng.choice(factors, values.shape) + 0.0, axis=1)


def _space(world: World, variables: tuple[Var, ...], low: int, quantities: Sequence[Term]) -> Space:
    """`low` is -1 for all real numbers, 0 for those from 0, and 1 for the positive ones."""
    length = len(variables)

    def points(rng: Random, side: int, count: int) -> Iterator[Sample]:
        box = sorted_tuples(length, -side // 2 if low < 0 else low, side)
        box = box[np.argsort(np.abs(box).sum(axis=1), kind="stable")]
        yield Sample.measured(
            frame_of(variables, distinct(box[box.any(axis=1)], _tuples(length, count, low, rng))), quantities
        )

    hypotheses = tuple(ops.compare(v, ">" if low else ">=", ops.ZERO) for v in variables if low >= 0)
    return Space(
        world,
        variables,
        hypotheses,
        tuple(quantities),
        lambda rng: points(rng, 12 // length + 1, 900),
        lambda rng: points(rng, 40 // length, 12_000),
        ("oracle",),
        tuple(quantities),
        quota=min(len(quantities) - 1, 3),
        weight=len(quantities) ** 2,
    )


def _symmetrised(term: Term, variables: tuple[Var, ...]) -> Term:
    point = frame_of(variables, np.sqrt([[2.0, 3, 5][: len(variables)]]))
    images = [substitute(term, dict(zip(variables, order))) for order in itertools.permutations(variables)]
    by_value: dict[float, Term] = {}
    for image in images:
        by_value.setdefault(round(float(point(image)[0]), 9), image)
    return reduce(ops.ADD, by_value.values())


def spaces(world: World, degree: int) -> list[Space]:
    found = []
    for length in (2, 3):
        variables = variables_of(length, REAL)
        for total in range(5 - length if length == 3 else 4, degree + 2):
            sums = [monomial_symmetric(variables, exponents) for exponents in partitions(total, length)]
            found.append(_space(world, variables, 0 if total % 2 else -1, sums))
        for patterns in _PATTERNS[length]:
            sums = [_symmetrised(parse_term(text, world, variables), variables) for text in patterns.split("; ")]
            found.append(_space(world, variables, 1, sums))
    return found

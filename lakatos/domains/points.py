"""The sort `PointSet`: finite sets of points of one dimension, with integer coordinates."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from lakatos.arithmetic.limits import Undefined, check_time
from lakatos.domains.declarations import Domain, Function
from lakatos.language.sorts import BOOL, NAT, Sort
from lakatos.language.vocabulary import TEXT

POINTS = Sort("PointSet")
Point = tuple[int, ...]
PointSet = frozenset[Point]
_POINT = re.compile(r"\s*-?\d{1,100}(\s+-?\d{1,100})*\s*", re.ASCII)


def _checked(points: Iterable[Point]) -> PointSet:
    found = frozenset(points)
    if len(set(map(len, found))) > 1:
        raise Undefined
    return found


def _from_text(text: str) -> PointSet:
    parts = text.split(",") if text.strip() else []
    if not all(map(_POINT.fullmatch, parts)):
        raise Undefined
    return _checked(tuple(map(int, part.split())) for part in parts)


def as_term(points: Iterable[Sequence[int]]) -> str:
    return f'point_set("{", ".join(" ".join(map(str, point)) for point in points)}")'


def in_grid(points: PointSet, side: int, dimension: int) -> bool:
    return all(len(point) == dimension and all(0 <= x < side for x in point) for point in points)


def isosceles_free(points: PointSet) -> bool:
    """No point is equally far from two others."""
    for apex in points:
        check_time()
        if len({sum((a - b) ** 2 for a, b in zip(apex, other)) for other in points}) < len(points):
            return False
    return True


def _are_independent(vectors: list[Point]) -> bool:
    """Whether every d of these vectors of length d are linearly independent. There are at least d, and d >= 2."""
    check_time()
    if len(vectors[0]) == 2:
        divisors = [math.gcd(*vector) * (1 if vector > (0, 0) else -1) for vector in vectors]
        return all(divisors) and len({(x // d, y // d) for (x, y), d in zip(vectors, divisors)}) == len(vectors)
    for first, pivot in enumerate(vectors[: len(vectors) - len(vectors[0]) + 1], 1):
        if not any(pivot):
            return False
        i = next(i for i, x in enumerate(pivot) if x)
        axes = [j for j in range(len(pivot)) if j != i]
        if not _are_independent([tuple([v[j] * pivot[i] - pivot[j] * v[i] for j in axes]) for v in vectors[first:]]):
            return False
    return True


def sphere_free(points: PointSet) -> bool:
    """In dimension d, no d + 2 points lie on a sphere or a hyperplane: no equation a + b·x + c|x|² = 0 holds at all."""
    lifted = [(1, *point, sum(x * x for x in point)) for point in points]
    return not lifted or len(lifted) < len(lifted[0]) or _are_independent(lifted)


class PointSets(Domain):
    sort, variable = POINTS, "P"

    def read(self, written: Any) -> PointSet:
        if not isinstance(written, list) or not all(
            isinstance(point, list) and point and all(type(x) is int for x in point) for point in written
        ):
            raise Undefined
        return _checked(map(tuple, written))

    def write(self, value: PointSet) -> list[list[int]]:
        return sorted(map(list, value))

    def as_term(self, written: list[list[int]]) -> str:
        return as_term(written)

    def small(self, count: int) -> list[PointSet]:
        grid = list(itertools.product(range(4), repeat=2))
        subsets = (subset for size in range(len(grid) + 1) for subset in itertools.combinations(grid, size))
        return list(map(frozenset, itertools.islice(subsets, count)))

    def random(self, count: int, rng: np.random.Generator) -> list[PointSet]:
        shapes = rng.integers((2, 1, 1), (12, 16, 4), (count, 3)).tolist()
        return [frozenset(map(tuple, rng.integers(side, size=shape).tolist())) for side, *shape in shapes]

    def smaller(self, value: PointSet) -> Iterator[PointSet]:
        return (value - {point} for point in sorted(value))


FUNCTIONS = [
    Function("point_count", {"P": POINTS}, NAT, len),
    Function("in_grid", {"P": POINTS, "n": NAT, "d": NAT}, BOOL, in_grid),
    Function("isosceles_free", {"P": POINTS}, BOOL, isosceles_free),
    Function("sphere_free", {"P": POINTS}, BOOL, sphere_free),
    Function("point_set", {"text": TEXT}, POINTS, _from_text, opaque=True),
]

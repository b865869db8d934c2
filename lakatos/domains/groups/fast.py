"""The growth of a Cayley graph on arrays, for the search."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.domains.arrays import Integers
from lakatos.domains.groups import permutations
from lakatos.domains.groups.permutations import SimpleGroup

_DEGREES = range(7, 10)
_LOW_DIGITS = 3


def _digit_table(move: bytes, digits: int) -> Integers:
    """For each number with this many digits in base n, the number whose digits are their images."""
    images, found = np.frombuffer(move, np.uint8).astype(np.int64), np.zeros(1, np.int64)
    for _ in range(digits):
        found = (found[:, None] * len(move) + images).ravel()
    return found


@lru_cache(maxsize=2**16)
def growth(group: SimpleGroup) -> tuple[int, ...]:
    """An even permutation is known by its first n - 2 images, which are taken as the digits of a number."""
    moved = group.moved
    n = len(moved)
    if n not in _DEGREES:
        return permutations.growth(group)
    if n < len(group.first):
        return growth(group.restricted(moved))
    check_time()
    split, moves = n**_LOW_DIGITS, {move for p in group for move in (p, permutations.inverse(p))}
    tables = [(_digit_table(move, n - 2 - _LOW_DIGITS) * split, _digit_table(move, _LOW_DIGITS)) for move in moves]
    is_new, sizes = np.ones(n ** (n - 2), dtype=bool), []
    layer = np.array([sum(point * n**point for point in range(n - 2))])
    is_new[layer] = False
    while len(layer):
        sizes.append(len(layer))
        high = layer // split
        low, parts = layer - high * split, []
        for high_table, low_table in tables:
            reached = high_table[high] + low_table[low]
            parts.append(reached[is_new[reached]])
            is_new[parts[-1]] = False
        layer = np.concatenate(parts)
    return tuple(sizes)


def order(group: SimpleGroup) -> int:
    return sum(growth(group))

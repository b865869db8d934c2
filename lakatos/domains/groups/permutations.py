"""Permutation groups, by listing their elements. A permutation is the bytes of its images."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lakatos.arithmetic.limits import Undecided, check_time

MAX_DEGREE = 256
MAX_ORDER = 2_000_000
_IDENTITY = bytes(range(MAX_DEGREE))


class SimpleGroup(NamedTuple):
    """Two permutations of 0..n-1 that generate it."""

    first: bytes
    second: bytes

    def padded(self, degree: int) -> SimpleGroup:
        """With more points, which both generators fix."""
        return SimpleGroup(*(p + _IDENTITY[len(p) : degree] for p in self))

    def restricted(self, points: Sequence[int]) -> SimpleGroup:
        """To points that it maps among themselves, numbered in this order."""
        place = {point: i for i, point in enumerate(points)}
        return SimpleGroup(*(bytes(place[p[point]] for point in points) for p in self))

    @property
    def moved(self) -> list[int]:
        return [i for i, images in enumerate(zip(*self)) if images != (i, i)]


def table(p: bytes) -> bytes:
    """`q.translate(table(p))` is q followed by p."""
    return p + _IDENTITY[len(p) :]


def inverse(p: bytes) -> bytes:
    return bytes.maketrans(p, _IDENTITY[: len(p)])[: len(p)]


def cycle_lengths(p: bytes) -> list[int]:
    lengths, seen = [], set()
    for start in range(len(p)):
        point, length = start, 0
        while point not in seen:
            seen.add(point)
            point, length = p[point], length + 1
        lengths += [length] if length else []
    return lengths


def is_even(p: bytes) -> bool:
    return (len(p) - len(cycle_lengths(p))) % 2 == 0


def layers(generators: Sequence[bytes]) -> Iterator[set[bytes]]:
    """The elements at distance 0, 1, 2 and so on from the identity, in steps of a generator or its inverse."""
    moves = {table(move) for p in generators for move in (p, inverse(p))}
    before, layer, count = set[bytes](), {_IDENTITY[: len(generators[0])]}, 0
    while layer:
        check_time()
        if (count := count + len(layer)) > MAX_ORDER:
            raise Undecided(f"a group has more than {MAX_ORDER:,} elements, which is the limit")
        yield layer
        before, layer = layer, {p.translate(move) for move in moves for p in layer} - layer - before


@lru_cache(maxsize=2**16)
def _growth(group: SimpleGroup) -> tuple[int, ...]:
    return tuple(map(len, layers(group)))


def growth(group: SimpleGroup) -> tuple[int, ...]:
    """How many elements lie at each distance in the Cayley graph."""
    return _growth(group.restricted(group.moved))


def elements(generators: Sequence[bytes]) -> set[bytes]:
    return set[bytes]().union(*layers(generators))


def conjugacy_classes(members: Iterable[bytes], generators: Sequence[bytes]) -> Iterator[list[bytes]]:
    """The orbits of the members under conjugation, each led by its least."""
    conjugators, seen = [(inverse(p), table(p)) for p in generators], set()
    for leader in sorted(members):
        if leader not in seen:
            check_time()
            seen.add(leader)
            orbit = [leader]
            for p in orbit:
                new = {back.translate(table(p)).translate(forth) for back, forth in conjugators} - seen
                seen |= new
                orbit += sorted(new)
            yield orbit


@lru_cache(maxsize=1024)
def is_simple(group: SimpleGroup) -> bool:
    """Whether it is simple and not abelian."""
    first, second = group
    if first.translate(table(second)) == second.translate(table(first)):
        return False
    if not all(map(is_even, group)):  # The even elements would be a normal subgroup.
        return False
    order, degree = sum(growth(group)), len(group.moved)
    if degree >= 5 and 2 * order == math.factorial(degree):  # The alternating group.
        return True
    _, *classes = conjugacy_classes(elements(group), group)
    return all(_generated_order(conjugates) == order for conjugates in classes)


def _generated_order(members: Sequence[bytes]) -> int:
    generators, found = [members[0]], elements(members[:1])
    for p in members:
        if p not in found:
            generators.append(p)
            found = elements(generators)
    return len(found)

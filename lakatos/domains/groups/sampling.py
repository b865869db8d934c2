"""Generating pairs of every simple group that acts on at most nine points."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache
from random import Random

from lakatos.arithmetic.limits import check_time
from lakatos.domains.groups import fast, permutations
from lakatos.domains.groups.permutations import SimpleGroup, cycle_lengths, table

DEGREE = 9
LISTED_PAIRS = 3941


def _alternating(n: int) -> SimpleGroup:
    start = 1 - n % 2
    return SimpleGroup(bytes([1, 2, 0, *range(3, n)]), bytes([*range(start), *range(start + 1, n), start]))


# Each action of a simple group on at most nine points, up to renaming them, and apart from fixed points.
ACTIONS = {
    "A5": _alternating(5),
    "A5 on 6 points": SimpleGroup(bytes([1, 2, 3, 4, 0, 5]), bytes([5, 4, 2, 3, 1, 0])),
    "PSL(3,2)": SimpleGroup(bytes([1, 2, 3, 4, 5, 6, 0]), bytes([0, 1, 4, 3, 2, 6, 5])),
    "PSL(3,2) on 8 points": SimpleGroup(bytes([1, 2, 3, 4, 5, 6, 0, 7]), bytes([7, 6, 3, 2, 5, 4, 1, 0])),
    "A6": _alternating(6),
    "PSL(2,8)": SimpleGroup(bytes([1, 3, 5, 7, 2, 0, 6, 4, 8]), bytes([8, 1, 5, 6, 7, 2, 3, 4, 0])),
    "A7": _alternating(7),
    "A8": _alternating(8),
    "A9": _alternating(9),
}
_LISTED = list(ACTIONS.values())[:7]
_SHARES = (2, 1, 2, 1, 3, 2, 5, 6, 2)


@cache
def _elements(action: SimpleGroup) -> list[bytes]:
    return sorted(permutations.elements(action))


def _canonical(pair: SimpleGroup) -> SimpleGroup | None:
    """The same pair for all that differ by a renaming of the points. None if it is not transitive."""
    forms = []
    for start in range(len(pair.first)):
        points = [start]
        for point in points:
            points += dict.fromkeys(p[point] for p in pair if p[point] not in points)
        if len(points) < len(pair.first):
            return None
        forms.append(pair.restricted(points))
    return min(forms)


@cache
def _pairs_with(first: bytes, action: SimpleGroup) -> list[SimpleGroup]:
    members = _elements(action)
    commuting = [p for p in members if p.translate(table(first)) == first.translate(table(p))]
    seconds = (orbit[0] for orbit in permutations.conjugacy_classes(members, commuting))
    pairs = {_canonical(SimpleGroup(first, second)) for second in seconds}
    return sorted(pair for pair in pairs if pair and fast.order(pair) == len(members))


@cache
def _leaders(action: SimpleGroup) -> list[bytes]:
    return [orbit[0] for orbit in permutations.conjugacy_classes(_elements(action), action)][1:]


def listed_pairs() -> Iterator[SimpleGroup]:
    """Every generating pair of the groups up to A7, once up to renaming, in each degree up to nine."""
    for action in _LISTED:
        seen: dict[SimpleGroup, None] = {}
        for first in _leaders(action):
            new = [pair for pair in _pairs_with(first, action) if pair not in seen]
            seen |= dict.fromkeys(new)
            yield from new
        yield from (pair.padded(n) for n in range(len(action.first) + 1, DEGREE + 1) for pair in seen)


def _random_element(action: SimpleGroup, rng: Random) -> bytes:
    """Half are raised to a power: elements of small order or support are rare, and make the extreme cases."""
    if action in _LISTED:
        p = rng.choice(_elements(action))
    else:
        p = bytes(rng.sample(range(len(action.first)), len(action.first)))
        p = p if permutations.is_even(p) else p[1::-1] + p[2:]
    order, power = math.lcm(*cycle_lengths(p)), p
    exponent = rng.choice([k for k in range(1, order) if order % k == 0] or [1]) if rng.random() < 0.5 else 1
    for _ in range(exponent - 1):
        power = power.translate(table(p))
    return power


def _drawn(action: SimpleGroup, rng: Random) -> SimpleGroup:
    while True:
        check_time()
        pair = _canonical(SimpleGroup(_random_element(action, rng), _random_element(action, rng)))
        if pair and fast.order(pair) == fast.order(action):
            # The sort allows any number of fixed points, and a statement about traces must survive them.
            return pair.padded(rng.choice([0, 0, rng.randint(0, DEGREE), rng.randint(DEGREE, 3 * DEGREE)]))


def random_pairs(count: int, rng: Random) -> list[SimpleGroup]:
    """A pair costs as much as its group has elements, so the large groups come up less often."""
    actions = list(ACTIONS.values())
    return [_drawn(action, rng) for action in rng.choices(actions, _SHARES, k=count)]

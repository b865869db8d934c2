"""The sort `SimpleGroup` and its functions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from lakatos.arithmetic.limits import Undefined
from lakatos.domains.arrays import Floats
from lakatos.domains.declarations import Domain, Fact, Function
from lakatos.domains.groups import fast, permutations, sampling
from lakatos.domains.groups.permutations import SimpleGroup, cycle_lengths
from lakatos.language.sorts import NAT, Sort

SIMPLE_GROUP = Sort("SimpleGroup")
_H = {"H": SIMPLE_GROUP}


class SimpleGroups(Domain):
    sort, variable, batch = SIMPLE_GROUP, "H", 2048
    terms = tuple(f"generator_{what}(H, {k})" for what in ("order", "trace") for k in (1, 2))

    def read(self, written: Any) -> SimpleGroup:
        if not (isinstance(written, list | tuple) and len(written) == 2):
            raise Undefined
        for images in written:
            is_list = isinstance(images, list | tuple) and all(type(image) is int for image in images)
            if not is_list or len(images) > permutations.MAX_DEGREE or sorted(images) != [*range(len(written[0]))]:
                raise Undefined
        group = SimpleGroup(*map(bytes, written))
        if not permutations.is_simple(group):
            raise Undefined
        return group

    def write(self, value: SimpleGroup) -> list[list[int]]:
        return [list(p) for p in value]

    def small(self, count: int) -> list[SimpleGroup]:
        return list(itertools.islice(sampling.listed_pairs(), count))

    def random(self, count: int, rng: np.random.Generator) -> list[SimpleGroup]:
        return sampling.random_pairs(count, Random(int(rng.integers(2**63))))

    def smaller(self, value: SimpleGroup) -> Iterator[SimpleGroup]:
        if len(value.moved) < len(value.first):
            yield value.restricted(value.moved).padded(len(value.first) - 1)

    def extent(self, count: int) -> str:
        return "every generating pair of a group smaller than A8, on up to 9 points" * (count >= sampling.LISTED_PAIRS)

    def describe(self, value: SimpleGroup) -> str:
        return f"{' and '.join(map(_in_cycles, value))}, on {len(value.first)} points"


def _in_cycles(p: bytes) -> str:
    text, seen = "", set[int]()
    for start in range(len(p)):
        cycle = [] if start in seen or p[start] == start else [start]
        while cycle and p[cycle[-1]] != start:
            cycle.append(p[cycle[-1]])
        seen.update(cycle)
        text += f"({' '.join(map(str, cycle))})" if cycle else ""
    return text


def _of_growth(name: str, value: Callable[[Sequence[int]], int], latex: str, *facts: Fact) -> Function:
    def vector(groups: Any) -> Floats:
        return np.array([value(fast.growth(group)) for group in groups], dtype=float)

    return Function(name, _H, NAT, lambda group: value(permutations.growth(group)), vector, facts=facts, latex=latex)


def _of_generator(name: str, value: Callable[[list[int]], int], latex: str, *facts: Fact) -> Function:
    def exact(group: SimpleGroup, k: int) -> int:
        return value(cycle_lengths(group[k - 1]))

    def vector(groups: Any, k: Floats) -> Floats:
        return np.fromiter(map(exact, groups, k.astype(int).tolist()), float)

    return Function(name, {**_H, "k": NAT}, NAT, exact, vector, where="k >= 1 and k <= 2", facts=facts, latex=latex)


_ALL = "forall H in SimpleGroup"
FUNCTIONS = [
    _of_growth(
        "group_order",
        sum,
        r"\left|{0}\right|",
        Fact("least_simple_group", f"{_ALL}: group_order(H) >= 60", "Galois 1832"),
        Fact("feit_thompson", f"{_ALL}: group_order(H) % 4 = 0", "Burnside 1897; Feit and Thompson 1963"),
    ),
    _of_growth(
        "cayley_diameter",
        lambda layers: len(layers) - 1,
        r"\operatorname{{diam}}\left({0}\right)",
        # There are only 53 reduced words of length at most 3 in two letters and their inverses.
        Fact("cayley_diameter_range", f"{_ALL}: 4 <= cayley_diameter(H) <= group_order(H)/2", "folklore"),
    ),
    _of_generator(
        "generator_order",
        lambda lengths: math.lcm(*lengths),
        r"o_{{{1}}}\left({0}\right)",
        Fact("generator_order_range", f"{_ALL}, k in Nat: 2 <= generator_order(H, k) < group_order(H)"),
        Fact("lagrange", f"{_ALL}, k in Nat: group_order(H) % generator_order(H, k) = 0", "Lagrange 1771"),
        Fact("not_dihedral", f"{_ALL}: generator_order(H, 1) + generator_order(H, 2) >= 5", "folklore"),
    ),
    _of_generator("generator_trace", lambda lengths: lengths.count(1), r"\operatorname{{tr}}_{{{1}}}\left({0}\right)"),
]

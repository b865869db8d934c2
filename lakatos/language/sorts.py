"""Sorts: the tower Nat ⊂ Int ⊂ Rat ⊂ Real, truth values, kinds of object, and finite collections."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Sort:
    name: str
    rank: int = field(default=0, compare=False)
    """The place in the tower of numbers, from 1; 0 for every other sort."""
    members: tuple[Sort, ...] = field(default=(), compare=False)
    """For a finite collection, the sorts of the names that one of its members binds."""

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    @property
    def is_number(self) -> bool:
        return self.rank > 0

    @property
    def is_whole(self) -> bool:
        return 0 < self.rank <= 2

    def within(self, other: Sort) -> bool:
        return 0 < self.rank <= other.rank or self.name == other.name


NAT, INT, RAT, REAL = Sort("Nat", 1), Sort("Int", 2), Sort("Rat", 3), Sort("Real", 4)
NUMBER_SORTS = (NAT, INT, RAT, REAL)
BOOL = Sort("Bool")


def collection(*members: Sort) -> Sort:
    return Sort(f"a collection of {' and '.join(member.name for member in members)}", members=members)


def widest(*sorts: Sort) -> Sort:
    best = sorts[0]
    for sort in sorts:
        if sort.rank > best.rank:
            best = sort
    return best

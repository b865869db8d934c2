"""The operations on sets of vertices for which `jit` supplies machine instructions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from lakatos.arithmetic.limits import check_time

Rows = Sequence[int]
UNDEFINED, GAVE_UP = -1, -2


def count(vertices: int) -> int:
    return vertices.bit_count()


def lowest(vertices: int) -> int:
    return (vertices & -vertices).bit_length() - 1


def members(vertices: int) -> Iterator[int]:
    while vertices:
        bit = vertices & -vertices
        yield bit.bit_length() - 1
        vertices ^= bit


def exhausted(steps: int, order: int) -> bool:
    """Whether a search must give up. Compiled code counts steps, as it cannot watch the clock."""
    check_time()
    return False

"""Largest matchings, by Edmonds's blossoms, and smallest maximal ones."""

from __future__ import annotations

from lakatos.domains.graphs.algorithms.bits import GAVE_UP, Rows, count, exhausted, lowest, members
from lakatos.domains.graphs.algorithms.structure import everything


def _common_base(a: int, b: int, mate: list[int], parent: list[int], base: list[int]) -> int:
    """Where the paths from two outer vertices to the root meet."""
    a, b = base[a], base[b]
    above = 1 << a
    while mate[a] >= 0:
        a = base[parent[mate[a]]]
        above |= 1 << a
    while not above >> b & 1:
        b = base[parent[mate[b]]]
    return b


def _turn_path(v: int, across: int, top: int, mate: list[int], parent: list[int], base: list[int]) -> int:
    """Points one side of a blossom the other way round. Gives the bases along it."""
    passed = 0
    while base[v] != top:
        passed |= 1 << base[v] | 1 << base[mate[v]]
        parent[v], across = across, mate[v]
        v = parent[across]
    return passed


def _augment(rows: Rows, within: int, root: int, mate: list[int]) -> bool:
    parent, base = [-1] * len(rows), [0] * len(rows)
    for v in range(len(rows)):
        base[v] = v
    outer = waiting = 1 << root
    while waiting:
        v = lowest(waiting)
        waiting ^= 1 << v
        for u in members(rows[v] & within):
            if base[u] == base[v] or mate[v] == u:
                continue
            if outer >> u & 1:
                top = _common_base(u, v, mate, parent, base)
                blossom = _turn_path(v, u, top, mate, parent, base) | _turn_path(u, v, top, mate, parent, base)
                for w in members(within):
                    if blossom >> base[w] & 1:
                        base[w] = top
                        waiting |= 1 << w & ~outer
                        outer |= 1 << w
            elif parent[u] < 0:
                parent[u] = v
                if mate[u] < 0:
                    end = u
                    while end >= 0:
                        before = parent[end]
                        earlier = mate[before]
                        mate[end], mate[before], end = before, end, earlier
                    return True
                outer |= 1 << mate[u]
                waiting |= 1 << mate[u]
    return False


def _matching_within(rows: Rows, within: int) -> int:
    mate, free = [-1] * len(rows), within
    for v in members(within):
        if free >> v & 1 and rows[v] & free:
            u = lowest(rows[v] & free)
            mate[u], mate[v], free = v, u, free ^ (1 << u | 1 << v)
    matched = count(within ^ free) // 2
    for v in members(free & (free - 1)):
        exhausted(0, 0)
        if mate[v] < 0 and matched < count(within) // 2:
            matched += _augment(rows, within, v, mate)
    return matched


def matching_number(rows: Rows) -> int:
    return _matching_within(rows, everything(rows))


def min_maximal_matching_number(rows: Rows) -> int:
    """The fewest edges that touch every vertex of some minimal vertex cover (Yannakakis and Gavril).

    The covers are the complements of the maximal independent sets, which Bron and Kerbosch's method lists.
    """
    best, steps = len(rows) // 2, 0
    pending = [(everything(rows), everything(rows), 0)]
    while pending:
        cover, allowed, passed = pending.pop()
        steps += 4  # A step here costs several of another search's.
        if exhausted(steps, len(rows)):
            return GAVE_UP
        if count(cover & ~allowed) > 2 * best - 2:
            continue
        if not allowed | passed:
            best = min(best, count(cover) - _matching_within(rows, cover))
        choices = allowed
        for v in members(allowed | passed):
            if count(allowed & (rows[v] | 1 << v)) < count(choices):
                choices = allowed & (rows[v] | 1 << v)
        for v in members(choices):
            allowed ^= 1 << v
            pending.append((cover ^ 1 << v, allowed & ~rows[v], passed & ~rows[v]))
            passed |= 1 << v
    return best

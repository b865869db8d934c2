"""The zero forcing number: a filled vertex with just one unfilled neighbour fills it."""

from __future__ import annotations

from lakatos.domains.graphs.algorithms.bits import GAVE_UP, Rows, count, exhausted, lowest, members
from lakatos.domains.graphs.algorithms.structure import everything, forest, neighbours

_MOST_WAITING = 2**23


def _closure(rows: Rows, filled: int, added: int) -> int:
    """All that gets filled when vertices are added to a set in which nothing can force."""
    filled |= added
    active = (added | neighbours(rows, added)) & filled
    while active:
        unfilled = rows[lowest(active)] & ~filled
        active &= active - 1
        if count(unfilled) == 1:
            filled |= unfilled
            active |= (unfilled | rows[lowest(unfilled)]) & filled
    return filled


def _path_cover_of_forest(rows: Rows) -> int:
    """The fewest paths that cover a forest, which is its zero forcing number (AIM Minimum Rank Work Group)."""
    left, paths, used = everything(rows), len(rows), [0] * len(rows)
    while left:
        for v in members(left):
            if count(rows[v] & left) <= 1:
                left ^= 1 << v
                for parent in members(rows[v] & left):
                    if used[v] < 2 and used[parent] < 2:
                        used[parent], paths = used[parent] + 1, paths - 1
    return paths


def zero_forcing_number(rows: Rows) -> int:
    """Butler's wavefront: a cheapest path through closed sets, each step paying for what lets one vertex force."""
    if forest(rows):
        return _path_cover_of_forest(rows)
    # Of two vertices with the same other neighbours one must be filled at the start, and it may as well be the first.
    twins = 0
    for v in range(len(rows)):
        for u in range(v):
            if not (rows[u] ^ rows[v]) & ~(1 << u | 1 << v):
                twins |= 1 << u
    start = _closure(rows, 0, twins)
    best, steps = count(twins) + len(rows) - count(start), 0
    # One chain through `waiting` for each cost: an entry is a closed set and the place of the next entry.
    waiting, heads, seen = [(start, -1)], [-1] * (len(rows) + 1), {-1}
    spent = count(twins)
    heads[spent] = 0
    while spent + 1 < best:
        if heads[spent] < 0:
            spent += 1
            continue
        filled, heads[spent] = waiting[heads[spent]]
        if filled in seen:
            continue
        seen.add(filled)
        for v in range(len(rows)):
            added = (rows[v] | 1 << v) & ~filled
            cost = spent + count(added) - (rows[v] & added != 0)
            if added and cost < best:
                steps += 1
                closed = _closure(rows, filled, added)
                best = min(best, cost + len(rows) - count(closed))
                if cost + 1 < best:
                    waiting.append((closed, heads[cost]))
                    heads[cost] = len(waiting) - 1
        if exhausted(steps, len(rows)) or len(waiting) > _MOST_WAITING:
            return GAVE_UP
    return best

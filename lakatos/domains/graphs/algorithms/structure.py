"""Degrees, distances, cycles and the classes of graphs that are easy to recognise."""

from __future__ import annotations

from lakatos.domains.graphs.algorithms.bits import UNDEFINED, Rows, count, exhausted, lowest, members


def everything(rows: Rows) -> int:
    return (1 << len(rows)) - 1


def neighbours(rows: Rows, vertices: int) -> int:
    found = 0
    for v in members(vertices):
        found |= rows[v]
    return found


def component(rows: Rows, within: int) -> int:
    """The component of the lowest vertex, in the subgraph on `within`."""
    reached = layer = within & -within
    while layer:
        layer = neighbours(rows, layer) & within & ~reached
        reached |= layer
    return reached


def core(rows: Rows, within: int, degree: int) -> int:
    """What is left when vertices with fewer than `degree` neighbours are deleted, again and again."""
    suspects = within
    while suspects:
        v = lowest(suspects)
        suspects ^= 1 << v
        if count(rows[v] & within) < degree:
            within ^= 1 << v
            suspects |= rows[v] & within
    return within


def edges_within(rows: Rows, within: int) -> int:
    ends = 0
    for v in members(within):
        ends += count(rows[v] & within)
    return ends // 2


def order(rows: Rows) -> int:
    return len(rows)


def size(rows: Rows) -> int:
    return edges_within(rows, everything(rows))


def minimum_degree(rows: Rows) -> int:
    least = len(rows)
    for row in rows:
        least = min(least, count(row))
    return least


def maximum_degree(rows: Rows) -> int:
    most = 0
    for row in rows:
        most = max(most, count(row))
    return most


def regular(rows: Rows) -> int:
    return minimum_degree(rows) == maximum_degree(rows)


def _degree_counts(rows: Rows) -> list[int]:
    counts = [0] * len(rows)
    for row in rows:
        counts[count(row)] += 1
    return counts


def residue(rows: Rows) -> int:
    """The number of zeros in which the Havel-Hakimi process ends."""
    counts = _degree_counts(rows)
    for top in range(len(rows) - 1, 0, -1):
        while counts[top]:
            counts[top] -= 1
            owed, degree, arriving = top, top, 0
            while owed or arriving:
                leaving = min(counts[degree], owed)
                counts[degree] += arriving - leaving
                owed, degree, arriving = owed - leaving, degree - 1, leaving
    return counts[0]


def annihilation_number(rows: Rows) -> int:
    counts, spare = _degree_counts(rows), size(rows)
    taken = counts[0]
    for degree in range(1, len(rows)):
        more = min(counts[degree], spare // degree)
        taken, spare = taken + more, spare - more * degree
    return taken


def connected(rows: Rows) -> int:
    return component(rows, everything(rows)) == everything(rows)


def forest(rows: Rows) -> int:
    return core(rows, everything(rows), 2) == 0


def tree(rows: Rows) -> int:
    return size(rows) == len(rows) - 1 and connected(rows)


def bipartite(rows: Rows) -> int:
    left = everything(rows)
    while left:
        layer = left & -left
        while layer:
            left ^= layer
            around = neighbours(rows, layer)
            if around & layer:
                return False
            layer = around & left
    return True


def triangle_count(rows: Rows) -> int:
    found = 0
    for v in range(len(rows)):
        found += edges_within(rows, rows[v] >> v << v)
    return found


def triangle_free(rows: Rows) -> int:
    return triangle_count(rows) == 0


def claw_free(rows: Rows) -> int:
    for around in rows:
        exhausted(0, 0)
        for first in members(around):
            others = (around & ~rows[first]) >> (first + 1) << (first + 1)
            for second in members(others):
                if others & ~rows[second] != 1 << second:
                    return False
    return True


def chordal(rows: Rows) -> int:
    """Whether deleting vertices whose neighbours form a clique deletes them all."""
    left = suspects = everything(rows)
    while suspects:
        exhausted(0, 0)
        v = lowest(suspects)
        suspects ^= 1 << v
        around = rows[v] & left
        if 2 * edges_within(rows, around) == count(around) * (count(around) - 1):
            left ^= 1 << v
            suspects |= around
    return left == 0


def girth(rows: Rows) -> int:
    shortest = len(rows) + 1
    left = core(rows, everything(rows), 2)
    while left and shortest > 3:
        layer = seen = left & -left
        depth = 0
        while layer and 2 * depth + 1 < shortest:
            following = 0
            for v in members(layer):
                if rows[v] & layer:
                    shortest = 2 * depth + 1
                elif rows[v] & following:
                    shortest = min(shortest, 2 * depth + 2)
                following |= rows[v] & left & ~seen
            layer, seen, depth = following, seen | following, depth + 1
        left &= left - 1
    return shortest if shortest <= len(rows) else UNDEFINED


def _distances(rows: Rows) -> tuple[int, int, int, int, int]:
    """The least and greatest eccentricity; the least, greatest and total sum of the distances from one vertex."""
    if not connected(rows):
        return UNDEFINED, UNDEFINED, UNDEFINED, UNDEFINED, UNDEFINED
    nearest, farthest, least, greatest, total = len(rows), 0, len(rows) * len(rows), 0, 0
    for v in range(len(rows)):
        exhausted(0, 0)
        layer, depth, distances = 1 << v, 0, 0
        left = everything(rows) ^ layer
        while left:
            depth, distances = depth + 1, distances + count(left)
            layer = neighbours(rows, layer) & left
            left ^= layer
        nearest, farthest = min(nearest, depth), max(farthest, depth)
        least, greatest, total = min(least, distances), max(greatest, distances), total + distances
    return nearest, farthest, least, greatest, total


def radius(rows: Rows) -> int:
    return _distances(rows)[0]


def diameter(rows: Rows) -> int:
    return _distances(rows)[1]


def least_transmission(rows: Rows) -> int:
    return _distances(rows)[2]


def greatest_transmission(rows: Rows) -> int:
    return _distances(rows)[3]


def total_transmission(rows: Rows) -> int:
    return _distances(rows)[4]

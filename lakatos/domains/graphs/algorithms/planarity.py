"""Planarity, by the method of Demoucron, Malgrange and Pertuiset.

A drawing grows one path at a time. A fragment is an undrawn edge between drawn vertices, or a component of the undrawn
vertices. One that fits only a single face goes first, and one that fits none shows that the graph is not planar.
"""

from __future__ import annotations

from lakatos.domains.graphs.algorithms.bits import Rows, count, exhausted, lowest, members
from lakatos.domains.graphs.algorithms.structure import component, core, edges_within, everything, neighbours


def planar(rows: Rows) -> int:
    parts = [everything(rows)]
    while parts:
        part = core(rows, parts.pop(), 2)
        if count(part) > 4 and (edges_within(rows, part) > 3 * count(part) - 6 or not _draw(rows, part, parts)):
            return False
    return True


def _fitting(faces: list[int], contacts: int) -> tuple[int, int]:
    """How many faces hold these vertices, and the last that does."""
    found, last = 0, 0
    for face in range(len(faces)):
        if not contacts & ~faces[face]:
            found, last = found + 1, face
    return found, last


def _path(rows: Rows, start: int, end: int, inside: int, towards: list[int]) -> None:
    """Makes `towards` lead from `start` to `end`, through `inside` unless that is empty."""
    towards[start] = end
    layer = 1 << end
    while inside and towards[start] == end:
        following = 0
        for v in members(layer):
            for u in members(rows[v] & inside & ~following):
                towards[u] = v
            following |= rows[v] & inside
        layer, inside = following, inside & ~following
        if layer & rows[start]:
            towards[start] = lowest(layer & rows[start])


def _draw(rows: Rows, part: int, parts: list[int]) -> bool:
    """Draws one block of the subgraph on `part`. What hangs from it by a single vertex joins `parts`."""
    n, first = len(rows), lowest(part)
    second = lowest(rows[first] & part)
    placed = 1 << first | 1 << second
    faces, drawn, towards = [placed], [0] * n, [0] * n
    after = [0] * (2 * count(part) * n)  # after[face * n + v] follows v around that face.
    after[first], after[second] = second, first
    drawn[first], drawn[second] = 1 << second, 1 << first
    while True:
        exhausted(0, 0)
        fewest, face, contacts, inside = 2 * n, 0, 0, 0
        for v in members(placed):
            for u in members((rows[v] & placed & ~drawn[v]) >> v << v if fewest > 1 else 0):
                fits, last = _fitting(faces, 1 << u | 1 << v)
                if fits < fewest:
                    fewest, face, contacts = fits, last, 1 << u | 1 << v
        left = part & ~placed
        while left and fewest > 1:
            piece = component(rows, left)
            touched = neighbours(rows, piece) & placed
            left ^= piece
            if count(touched) < 2:
                parts.append(piece | touched)
                part ^= piece
                continue
            fits, last = _fitting(faces, touched)
            if fits < fewest:
                fewest, face, contacts, inside = fits, last, touched, piece
        if not contacts or not fewest:
            return not contacts
        start, end = lowest(contacts), lowest(contacts & (contacts - 1))
        _path(rows, start, end, inside, towards)
        old, new = face * n, len(faces) * n
        v, arc, path = start, 0, 1 << end
        while v != end:
            after[new + v], arc = after[old + v], arc | 1 << v
            v = after[old + v]
        v = start
        while v != end:
            u = towards[v]
            after[old + v], after[new + u] = u, v
            drawn[v] |= 1 << u
            drawn[u] |= 1 << v
            v, path = u, path | 1 << v
        faces[face] = faces[face] & ~arc | path
        faces.append(arc | path)
        placed |= path

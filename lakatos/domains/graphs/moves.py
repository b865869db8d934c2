"""Small random changes to a graph, for searches that climb."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

import numpy as np

from lakatos.domains.graphs.algorithms.bits import members
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.graphs.kernels import MAX_ORDER


def _toggle(rows: list[int], u: int, v: int) -> None:
    if u != v:
        rows[u] ^= 1 << v
        rows[v] ^= 1 << u


def _add_vertex(rows: list[int], around: int) -> None:
    for u in members(around):
        rows[u] |= 1 << len(rows)
    rows.append(around)


def _move(graph: Graph, rng: Random) -> Graph:
    rows = graph.rows
    n, kind = len(rows), rng.randrange(10)
    v, other = rng.randrange(n), rng.randrange(n)
    neighbour = rng.choice(list(members(rows[v]))) if rows[v] else v
    if kind == 0 and n > 1:
        below = (1 << v) - 1
        rows = [row & below | row >> 1 & ~below for u, row in enumerate(rows) if u != v]
    elif kind == 1 and n < MAX_ORDER:  # A leaf.
        _add_vertex(rows, 1 << v)
    elif kind == 2 and n < MAX_ORDER:  # A twin.
        _add_vertex(rows, rows[v] | rng.getrandbits(1) << v)
    elif kind == 3 and n < MAX_ORDER:  # A subdivision.
        _toggle(rows, v, neighbour)
        _add_vertex(rows, 1 << v | 1 << neighbour)
    else:
        if kind < 8:
            _toggle(rows, v, neighbour)
        if kind != 4:
            _toggle(rows, v, other)
    return Graph.of(rows)


def moved(graphs: Sequence[Graph], rng: np.random.Generator) -> list[Graph]:
    """Each graph with an edge added, deleted or moved, or with one vertex more or fewer."""
    chance = Random(int(rng.integers(2**63)))
    return [_move(graph, chance) for graph in graphs]

"""Small random changes to a graph, for searches that climb."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

import numpy as np

from lakatos.domains.graphs.algorithms.bits import members
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.graphs.kernels import MAX_ORDER


def _move(graph: Graph, rng: Random) -> Graph:
    rows = graph.rows
    n, kind = len(rows), rng.randrange(10)
    v, other = rng.randrange(n), rng.randrange(n)
    neighbour = rng.choice(list(members(rows[v]))) if rows[v] else v
    if kind == 0 and n > 1:
        return graph.without(v)
    if kind == 1 and n < MAX_ORDER:  # A leaf.
        return graph.with_vertex(1 << v)
    if kind == 2 and n < MAX_ORDER:  # A twin.
        return graph.with_vertex(rows[v] | rng.getrandbits(1) << v)
    if kind == 3 and n < MAX_ORDER:  # A subdivision.
        return graph.toggled((v, neighbour)).with_vertex(1 << v | 1 << neighbour)
    return graph.toggled(*[(v, neighbour)] * (kind < 8), *[(v, other)] * (kind != 4))


def moved(graphs: Sequence[Graph], rng: np.random.Generator) -> list[Graph]:
    """Each graph with an edge added, deleted or moved, or with one vertex more or fewer."""
    chance = Random(int(rng.integers(2**63)))
    return [_move(graph, chance) for graph in graphs]

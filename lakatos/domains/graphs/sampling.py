"""Random graphs of many kinds. Each maker takes the number of vertices."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from random import Random

import numpy as np

from lakatos.arithmetic.limits import check_time
from lakatos.domains.graphs import families
from lakatos.domains.graphs.algorithms.bits import lowest, members
from lakatos.domains.graphs.algorithms.structure import component, everything
from lakatos.domains.graphs.graph import Graph

Maker = Callable[[int, Random], Graph]
_SHARE_LEFT_DISCONNECTED = 0.15


def _density(n: int, rng: Random) -> float:
    return rng.random() if rng.random() < 0.6 else rng.uniform(1, 4) / n


def binomial(n: int, rng: Random) -> Graph:
    p, chance = _density(n, rng), rng.random
    return Graph.from_edges(n, [pair for pair in combinations(range(n), 2) if chance() < p])


def tree(n: int, rng: Random) -> Graph:
    """Bushy, long or with a few hubs, by where each new vertex is hung."""
    style, parents = rng.randrange(4), [0]
    for v in range(2, n):
        if style == 0 or rng.random() < 0.25:
            parents.append(rng.randrange(v))
        else:
            parents.append(
                rng.choice(parents) if style == 1 else v - 1 if style == 2 else max(v - rng.randint(1, 3), 0)
            )
    return Graph.from_edges(n, zip(range(1, n), parents))


def nearly_a_tree(n: int, rng: Random) -> Graph:
    extra = [(rng.randrange(n), rng.randrange(n)) for _ in range(rng.randint(1, max(n // 3, 1)))]
    return Graph.from_edges(n, tree(n, rng).edges + extra)


def regular(n: int, rng: Random) -> Graph:
    """A circulant, stirred by switches that keep every degree."""
    degree = min(rng.choice([3, 3, 3, 4, 4, 5, rng.randint(2, max(n // 2, 2))]), n - 1)
    degree -= degree * n % 2
    graph = families.circulant(n, [*range(1, degree // 2 + 1), *[n // 2] * (degree % 2)])
    rows, edges = graph.rows, graph.edges
    for _ in range(min(2 * len(edges), 4 * n)):
        i, j = int(rng.random() * len(edges)), int(rng.random() * len(edges))
        (a, b), (d, c) = edges[i], edges[j]
        if len({a, b, c, d}) == 4 and not (rows[a] >> c | rows[b] >> d) & 1:
            for v, old, new in ((a, b, c), (b, a, d), (c, d, a), (d, c, b)):
                rows[v] ^= 1 << old | 1 << new
            edges[i], edges[j] = (c, a), (b, d)
    return Graph.of(rows).complement() if rng.random() < 0.15 else Graph.of(rows)


def bipartite(n: int, rng: Random) -> Graph:
    left, p = rng.randint(max(n // 5, 1), max(n // 2, 1)), 1.5 * _density(n, rng)
    edges = [(u, v) for u in range(left) for v in range(left, n) if rng.random() < p]
    return Graph.from_edges(n, edges + [(rng.randrange(left), v) for v in range(left, n)])


def semiregular(n: int, rng: Random) -> Graph:
    """Bipartite, with one degree on one side and nearly one on the other."""
    left = rng.randint(max(n // 4, 1), max(n // 2, 1))
    degree, load, edges = rng.randint(min(2, left), min(left, 5)), [0] * left, []
    for v in range(left, n):
        for u in sorted(range(left), key=lambda u: load[u] + rng.random())[:degree]:
            load[u] += 1
            edges.append((u, v))
    return Graph.from_edges(n, edges)


def line(n: int, rng: Random) -> Graph:
    order = rng.randint(int((2 * n) ** 0.5) + 2, max(n + 1, 4))
    edges = dict.fromkeys(tree(order, rng).edges[:n])
    while len(edges) < n:
        u, v = sorted(rng.sample(range(order), 2))
        edges[u, v] = None
    return Graph.from_edges(order, edges).line_graph()


def chordal(n: int, rng: Random) -> Graph:
    """Each new vertex is joined to a clique."""
    rows, greed = [0], rng.random() ** 0.5
    for v in range(1, n):
        clique, fitting = 0, (1 << v) - 1
        while fitting and (not clique or rng.random() < greed):
            u = rng.choice(list(members(fitting))) if clique else rng.randrange(v)
            clique, fitting = clique | 1 << u, fitting & rows[u]
        rows = [row | (clique >> u & 1) << v for u, row in enumerate(rows)] + [clique]
    return Graph.of(rows)


def triangle_free(n: int, rng: Random) -> Graph:
    """Half of them have no four-cycle either."""
    rows, no_squares = [0] * n, rng.random() < 0.5
    for _ in range(rng.randint(2 * n, 8 * n)):
        u, v = int(rng.random() * n), int(rng.random() * n)
        if u != v and not rows[u] & rows[v] and not (no_squares and any(rows[w] & rows[v] for w in members(rows[u]))):
            rows[u] |= 1 << v
            rows[v] |= 1 << u
    return Graph.of(rows)


def planar(n: int, rng: Random) -> Graph:
    """Part of a stacked triangulation."""
    faces, edges, keep = [(0, 1, 2)] * 2, [(0, 1), (0, 2), (1, 2)], rng.choice([1, 0.9, 0.7, 0.5])
    for v in range(3, n):
        a, b, c = faces.pop(rng.randrange(len(faces)))
        faces += [(a, b, v), (a, c, v), (b, c, v)]
        edges += [(a, v), (b, v), (c, v)]
    return Graph.from_edges(n, [edge for edge in edges if edge[1] < n and rng.random() < keep])


def blown_up(n: int, rng: Random) -> Graph:
    """A small graph with each vertex replaced by a clique or by an independent set."""
    base = connected(binomial(rng.randint(2, max(min(n // 2, 8), 2)), rng), rng).rows
    owners, parts = [v if v < len(base) else rng.randrange(len(base)) for v in range(n)], [0] * len(base)
    for v, owner in enumerate(owners):
        parts[owner] |= 1 << v
    cliques = rng.choice([0, -1, rng.getrandbits(8)])
    around = [sum(parts[u] for u in members(row | cliques & 1 << v)) for v, row in enumerate(base)]
    return Graph.of([around[owner] & ~(1 << v) for v, owner in enumerate(owners)])


def _piece(n: int, rng: Random) -> Graph:
    if n < 5 or rng.random() < 0.7:
        return rng.choice([families.path, families.cycle, families.star, families.complete])(n)
    return connected(rng.choice([binomial, tree, regular])(n, rng), rng)


def glued(n: int, rng: Random) -> Graph:
    """Unlike pieces, in a chain or hung from one of them."""
    cuts = sorted(rng.sample(range(1, n), min(rng.randint(1, 3), n - 1)))
    first, *rest = (_piece(end - start, rng) for start, end in zip([0, *cuts], [*cuts, n]))
    if rng.random() < 0.5:
        return families.chain(first, *rest)
    return families.with_branches(first, [(rng.randrange(first.order), piece) for piece in rest])


def decorated(n: int, rng: Random) -> Graph:
    """Copies of one small branch, hung from the vertices of a graph."""
    branch = _piece(rng.randint(1, max(min(n // 3, 5), 1)), rng)
    copies = rng.choice([n // (branch.order + 1), rng.randint(0, (n - 1) // branch.order)])
    base, hubs = _piece(n - copies * branch.order, rng), rng.choice([1, 2, n, n])
    return families.with_branches(base, [(v % hubs % base.order, branch) for v in range(copies)])


def joined(n: int, rng: Random) -> Graph:
    k = rng.choice([1, 1, 2, rng.randint(1, n // 2)])
    return families.join(binomial(k, rng), rng.choice([binomial, glued, _piece])(n - k, rng))


def complemented(n: int, rng: Random) -> Graph:
    return rng.choice([tree, bipartite, triangle_free, glued])(n, rng).complement()


def named(n: int, rng: Random) -> Graph:
    return rng.choice(families.named_graphs(n, n))


def nearly_named(n: int, rng: Random) -> Graph:
    return named(n, rng).toggled(*((rng.randrange(n), rng.randrange(n)) for _ in range(rng.randint(1, 2))))


def connected(graph: Graph, rng: Random) -> Graph:
    """With a bridge to each further component, which keeps a graph bipartite, chordal, planar or free of triangles."""
    rows = graph.rows
    while outside := everything(rows) ^ (reached := component(rows, everything(rows))):
        u, v = rng.choice(list(members(reached))), lowest(outside)
        rows[u] |= 1 << v
        rows[v] |= 1 << u
    return Graph.of(rows)


MAKERS: dict[Maker, int] = {
    binomial: 5,
    tree: 4,
    nearly_a_tree: 3,
    regular: 3,
    bipartite: 2,
    semiregular: 1,
    line: 2,
    chordal: 2,
    triangle_free: 2,
    planar: 1,
    blown_up: 2,
    glued: 3,
    decorated: 2,
    joined: 1,
    complemented: 1,
    named: 4,
    nearly_named: 1,
}


def random_graphs(count: int, rng: np.random.Generator, low: int, high: int) -> list[Graph]:
    """Graphs with from `low` to `high` vertices, and at least four. Most are connected."""
    chance, found = Random(int(rng.integers(2**63))), []
    for maker in chance.choices(list(MAKERS), list(MAKERS.values()), k=count):
        check_time()
        graph = maker(chance.randint(max(low, 4), max(high, 4)), chance)
        is_kept = maker in (regular, named) or chance.random() < _SHARE_LEFT_DISCONNECTED
        found.append(graph if is_kept else connected(graph, chance))
    return found

"""Named graphs and families. The extreme cases of most bounds, and so most counterexamples, are among them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, pairwise, product
from typing import TypeVar

from lakatos.domains.graphs.graph import Graph

_T = TypeVar("_T")


def from_rule(vertices: Iterable[_T], are_adjacent: Callable[[_T, _T], object]) -> Graph:
    numbered = list(enumerate(vertices))
    return Graph.from_edges(
        len(numbered), ((i, j) for (i, a), (j, b) in combinations(numbered, 2) if are_adjacent(a, b))
    )


def path(n: int) -> Graph:
    return Graph.from_edges(n, pairwise(range(n)))


def circulant(n: int, steps: Iterable[int]) -> Graph:
    return Graph.from_edges(n, ((v, (v + step) % n) for step in steps for v in range(n)))


def cycle(n: int) -> Graph:
    return circulant(n, [1])


def empty(n: int) -> Graph:
    return Graph.of([0] * n)


def complete(n: int) -> Graph:
    return empty(n).complement()


def union(*graphs: Graph) -> Graph:
    rows: list[int] = []
    for graph in graphs:
        rows += [row << len(rows) for row in graph.rows]
    return Graph.of(rows)


def join(*graphs: Graph) -> Graph:
    return union(*(graph.complement() for graph in graphs)).complement()


def multipartite(*sizes: int) -> Graph:
    return join(*map(empty, sizes))


def star(n: int) -> Graph:
    return multipartite(1, n - 1) if n > 1 else empty(1)


def linked(graphs: Sequence[Graph], links: Iterable[tuple[int, int]]) -> Graph:
    """The disjoint union, with some more edges."""
    rows = union(*graphs).rows
    for u, v in links:
        rows[u] |= 1 << v
        rows[v] |= 1 << u
    return Graph.of(rows)


def chain(*graphs: Graph) -> Graph:
    """An edge from each graph to the first vertex of the next: from its last vertex, or the first graph's first."""
    links, start = [], 0
    for graph in graphs[:-1]:
        following = start + graph.order
        links.append((following - 1 if start else 0, following))
        start = following
    return linked(graphs, links)


def with_branches(graph: Graph, branches: Sequence[tuple[int, Graph]]) -> Graph:
    """An edge from each given vertex to the first vertex of its branch."""
    links, start = [], graph.order
    for v, branch in branches:
        links.append((v, start))
        start += branch.order
    return linked([graph, *(branch for _, branch in branches)], links)


def corona(graph: Graph, branch: Graph) -> Graph:
    return with_branches(graph, [(v, branch) for v in range(graph.order)])


def cartesian(first: Graph, second: Graph) -> Graph:
    n, k = first.order, second.order
    across = [(u * k + w, v * k + w) for u, v in first.edges for w in range(k)]
    return Graph.from_edges(n * k, across + [(w * k + u, w * k + v) for u, v in second.edges for w in range(n)])


def mycielskian(graph: Graph) -> Graph:
    n, edges = graph.order, graph.edges
    shadows = [(n + a, b) for u, v in edges for a, b in ((u, v), (v, u))]
    return Graph.from_edges(2 * n + 1, [*edges, *shadows, *((n + v, 2 * n) for v in range(n))])


def generalised_petersen(n: int, step: int) -> Graph:
    return linked([cycle(n), circulant(n, [step])], ((v, n + v) for v in range(n)))


def kneser(n: int, k: int) -> Graph:
    return from_rule(map(set, combinations(range(n), k)), set.isdisjoint)


def hamiltonian_cubic(n: int, jumps: Sequence[int]) -> Graph:
    """From its LCF code."""
    return linked([cycle(n)], ((v, (v + jumps[v % len(jumps)]) % n) for v in range(n)))


def _cube(dimension: int, distances: Sequence[int]) -> Graph:
    return from_rule(range(2**dimension), lambda a, b: (a ^ b).bit_count() in distances)


def _sporadic() -> Iterator[Graph]:
    yield from (kneser(5, 2), kneser(6, 2), kneser(7, 2), kneser(7, 3), kneser(8, 2))
    yield from (_cube(3, [1]), _cube(4, [1]), _cube(5, [1]), _cube(4, [1, 4]))
    yield from (grotzsch := mycielskian(cycle(5)), mycielskian(grotzsch))
    yield hamiltonian_cubic(12, [5, -5])  # Franklin
    yield hamiltonian_cubic(12, [-5, -2, -4, 2, 5, -2, 2, 5, -2, -5, 4, 2])  # Frucht
    yield hamiltonian_cubic(12, [2, 6, -2])  # The truncated tetrahedron
    yield hamiltonian_cubic(14, [5, -5])  # Heawood
    yield hamiltonian_cubic(18, [5, 7, -7, 7, -7, -5])  # Pappus
    yield hamiltonian_cubic(24, [12, 7, -7])  # McGee
    yield hamiltonian_cubic(30, [-13, -9, 7, -7, 9, 13])  # Tutte and Coxeter
    yield linked([circulant(10, [1, 2]), empty(2)], ((v, 10 + v % 2) for v in range(10)))  # The icosahedron
    yield from (circulant(p, {x * x % p for x in range(1, p)}) for p in (13, 17, 29, 37))  # Paley
    shrikhande = {(0, 1), (1, 0), (1, 1), (0, 3), (3, 0), (3, 3)}
    yield from_rule(product(range(4), repeat=2), lambda a, b: ((a[0] - b[0]) % 4, (a[1] - b[1]) % 4) in shrikhande)
    pentagons = union(*[cycle(5)] * 5, *[circulant(5, [2])] * 5)
    spokes = ((5 * h + j, 25 + 5 * i + (h * i + j) % 5) for h, i, j in product(range(5), repeat=3))
    yield linked([pentagons], spokes)  # Hoffman and Singleton


def _families(n: int) -> Iterator[Graph]:
    yield from (path(n), cycle(n), star(n), complete(n), empty(n))
    if n < 4:
        return
    yield from (join(empty(1), cycle(n - 1)), join(empty(1), path(n - 1)), join(empty(2), cycle(n - 2)))
    yield from (path(n).complement(), cycle(n).complement(), circulant(n, [1, 2]), circulant(n, [1, n // 2]))
    yield Graph.from_edges(n, ((v, (v - 1) // 2) for v in range(1, n)))
    for k in sorted({2, 3, n // 4, n // 3, n // 2, 2 * n // 3, n - 3, n - 2} & {*range(2, n - 1)}):
        yield multipartite(k, n - k)
        yield join(complete(k), empty(n - k))
        yield multipartite(*((n + i) // k for i in range(k)))  # Turán
        yield from (
            chain(head, tail) for head in (complete(k), star(k), cycle(k)) for tail in (path(n - k), star(n - k))
        )
        yield chain(complete(k), complete(n - k))
        yield with_branches(complete(k), [(0, empty(1))] * (n - k))  # A pineapple
        if 2 * k < n:
            yield from (chain(end, path(n - 2 * k), end) for end in (complete(k), star(k)))
    for k in (k for k in range(2, n // 2 + 1) if n % k == 0):
        yield from (corona(base(n // k), branch(k - 1)) for base in (path, cycle, complete) for branch in (path, star))
        yield from (
            cartesian(a(k), b(n // k)) for a, b in ((path, path), (path, cycle), (cycle, cycle), (complete,) * 2)
        )
        yield union(*[complete(k)] * (n // k))
    for k in (k for k in range(2, 6) if (n - 1) % k == 0):
        yield join(empty(1), union(*[complete(k)] * (n // k)))  # A windmill
        yield from (with_branches(empty(1), [(0, leg(k))] * (n // k)) for leg in (path, star))
    if n % 2 == 0:
        yield from (generalised_petersen(n // 2, step) for step in (2, 3, 5) if 4 * step < n)
        yield cartesian(complete(2), complete(n // 2)).complement()  # A crown


@lru_cache(maxsize=128)
def _of_order(n: int) -> list[Graph]:
    return list(dict.fromkeys([*_families(n), *_sporadic_by_order().get(n, ())]))


@cache
def _sporadic_by_order() -> dict[int, list[Graph]]:
    found: dict[int, list[Graph]] = {}
    for graph in _sporadic():
        found.setdefault(graph.order, []).extend([graph, graph.complement()])
    return found


def named_graphs(low: int, high: int) -> list[Graph]:
    """The members with from `low` to `high` vertices, smallest first."""
    return [graph for n in range(low, high + 1) for graph in _of_order(n)]

from random import Random

import networkx as nx
import numpy as np
import pytest

from lakatos.domains.graphs import enumeration, families, sampling
from lakatos.domains.graphs.algorithms import planarity, structure
from lakatos.domains.graphs.graph import Graph
from lakatos.domains.graphs.moves import moved


def is_simple(graph):
    return Graph.from_edges(graph.order, graph.edges) == graph


def test_the_stored_graphs_are_those_that_the_method_gives():
    codes = np.zeros(1, np.int64)
    for n in range(2, 9):
        codes = enumeration.extended(codes, n)
        stored = {sum(1 << (v * (v - 1) // 2 + u) for u, v in graph.edges) for graph in enumeration.graphs_of_order(n)}
        assert stored == set(codes.tolist())


def test_the_small_graphs_match_the_atlas():
    def signature(g):
        return sorted((g.degree[v], nx.triangles(g, v), sorted(g.degree[u] for u in g[v])) for v in g)

    ours = [nx.from_graph6_bytes(graph.graph6().encode()) for graph in enumeration.first_graphs(1252)]
    assert sorted(map(signature, ours)) == sorted(map(signature, nx.graph_atlas_g()[1:]))


@pytest.mark.parametrize(
    ("algorithm", "count"),
    # OEIS A001349, A005470, A048193, A086991, A033995 and A006785, at 8 vertices.
    [
        (structure.connected, 11117),
        (planarity.planar, 6966),
        (structure.chordal, 2119),
        (structure.claw_free, 1285),
        (structure.bipartite, 303),
        (structure.triangle_free, 410),
    ],
)
def test_classes_have_their_published_sizes(algorithm, count):
    assert sum(algorithm(graph.rows) for graph in enumeration.graphs_of_order(8)) == count


@pytest.mark.parametrize("maker", sampling.MAKERS, ids=lambda maker: maker.__name__)
def test_a_maker_gives_simple_graphs_of_its_kind_and_order(maker):
    classes = {"line": structure.claw_free, "semiregular": structure.bipartite, "planar": planarity.planar}
    belongs, rng = classes.get(maker.__name__) or getattr(structure, maker.__name__, None), Random(0)
    for n in [*range(4, 20), 40, 62] * 3:
        graph = maker(n, rng)
        assert graph.order == n and is_simple(graph)
        assert belongs is None or belongs(graph.rows)


def test_named_graphs():
    assert all(graph.order == n and is_simple(graph) for n in range(1, 31) for graph in families.named_graphs(n, n))
    for theirs in (
        nx.petersen_graph(),
        nx.icosahedral_graph(),
        nx.heawood_graph(),
        nx.frucht_graph(),
        nx.pappus_graph(),
    ):
        assert any(nx.is_isomorphic(nx.Graph(g.edges), theirs) for g in families.named_graphs(len(theirs), len(theirs)))
    assert any(structure.girth(g.rows) == 5 and structure.size(g.rows) == 175 for g in families.named_graphs(50, 50))


def test_moves_give_simple_graphs_nearby():
    rng = np.random.default_rng(0)
    graphs = [*enumeration.first_graphs(18), *sampling.random_graphs(300, rng, 4, 62)]
    pairs = list(zip(graphs, moved(graphs, rng), strict=True))
    assert all(is_simple(new) and abs(new.order - old.order) <= 1 for old, new in pairs)
    assert sum(old != new for old, new in pairs) > 250

import networkx as nx
import pytest

from lakatos.domains.graphs.graph import Graph


@pytest.mark.parametrize("order", [1, 2, 7, 62, 63, 64, 65, 128, 129, 200])
def test_graph6_agrees_with_networkx(order):
    theirs = nx.gnp_random_graph(order, 0.3, seed=order)
    text = nx.to_graph6_bytes(theirs, header=False).decode().strip()
    graph = Graph.from_graph6(text)
    assert (graph.order, graph.edges, graph.graph6()) == (order, sorted(theirs.edges), text)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "from 1 to"),
        ("?", "from 1 to"),
        ("C", "2 characters"),
        ("Bww", "2 characters"),
        ("B w", "' '"),
        (":Fa@x^", "sparse6"),
    ],
)
def test_bad_graph6_is_refused_with_its_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        Graph.from_graph6(text)

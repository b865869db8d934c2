import numpy as np
import pytest

from lakatos.arithmetic.limits import Undefined
from lakatos.domains.graphs import elimination, exact, families
from lakatos.domains.graphs.algorithms.bits import UNDEFINED
from lakatos.domains.graphs.enumeration import first_graphs
from lakatos.domains.graphs.sampling import random_graphs


@pytest.mark.parametrize(("algorithm", "rules"), exact._RULES.items(), ids=lambda item: getattr(item, "__name__", ""))
def test_agrees_with_branch_and_bound(algorithm, rules):
    sparse = [graph for graph in random_graphs(150, np.random.default_rng(0), 7, 18) if len(graph.edges) < 36]
    for graph in [*first_graphs(208), *sparse]:
        try:
            found = elimination.optimum(rules, graph.rows, elimination.narrow_order(graph.rows))
        except Undefined:
            found = UNDEFINED
        assert found == algorithm(graph.rows), graph


def test_a_wide_graph_has_no_narrow_order():
    assert elimination.narrow_order(families.complete(elimination.MAX_WIDTH + 2).rows) is None

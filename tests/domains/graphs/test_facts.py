import numpy as np
import pytest

from lakatos.domains.graphs import kernels
from lakatos.domains.graphs.enumeration import first_graphs
from lakatos.domains.graphs.families import named_graphs
from lakatos.domains.graphs.functions import FUNCTIONS, GRAPH, KERNELS
from lakatos.domains.graphs.sampling import random_graphs
from lakatos.domains.registry import builtin_world
from lakatos.kernel.evaluation import truth
from lakatos.language import operators as ops
from lakatos.language.terms import Var
from lakatos.verifiers.numeric.vectorised import FALSE, TRUE, Frame

FACTS = [fact for function in FUNCTIONS for fact in function.facts]


@pytest.fixture(scope="module")
def graphs():
    for name in KERNELS.values():
        kernels.fetch(name)
    found = [*first_graphs(13_598), *named_graphs(9, 20), *random_graphs(2000, np.random.default_rng(0), 9, 20)]
    return Frame({Var.of("G", GRAPH): builtin_world().domains["Graph"].column(found)}, len(found))


def test_no_two_facts_share_a_name():
    world = builtin_world()
    assert all(world.facts[fact.name] is fact for fact in FACTS)


@pytest.mark.parametrize("fact", FACTS, ids=lambda fact: fact.name)
def test_a_fact_is_never_false(fact, graphs):
    goal, rng = fact.goal, np.random.default_rng(0)
    indices = {variable: rng.integers(0, 7, graphs.size).astype(float) for variable in goal.variables[1:]}
    frame = graphs.take(np.arange(graphs.size), indices)
    truths = frame(goal.body)
    assert np.any((truths == TRUE) & (frame(ops.all_of(*goal.hypotheses)) == TRUE))
    assert not np.any(truths == FALSE), frame.exact_point(np.argmin(truths))
    assert all(truth(goal.body, frame.exact_point(row)) is not False for row in range(52))

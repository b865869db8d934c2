import os
import subprocess
import sys

import networkx as nx
import pytest

import lakatos
from lakatos.domains.graphs import families
from lakatos.domains.graphs.domain import read_graphs
from lakatos.domains.registry import builtin_world
from lakatos.kernel.obligations import refutes
from lakatos.language.reader import read_statement
from lakatos.verifiers.numeric.search import quick_witness


def test_verdicts():
    statements = """
        forall G in Graph: bipartite(G) -> vertex_cover_number(G) = matching_number(G)
        forall G in Graph: connected(G) -> independence_number(G) <= matching_number(G) + 1
        forall G in Graph: radius(G) <= diameter(G)
        independence_number(graph6("IheA@GUAo")) = 4
    """
    konig, star, distances, petersen = lakatos.check(statements, ledger=None, jobs=1)
    assert konig.status == "proved" and "konig" in konig.cites
    assert nx.is_isomorphic(nx.from_graph6_bytes(star.witness["G"].encode()), nx.star_graph(3))
    assert (distances.status, distances.defined_where) == ("conditional", ["connected(G)"])
    assert petersen.status == "proved"


@pytest.mark.parametrize(
    "text",
    [
        "spectral_radius(G) <= maximum_degree(G)",
        "energy(G)^2 <= 2*size(G)*order(G)",
        "floor(randic_index(G)) <= floor(order(G)/2) and ceil(spectral_radius(G)) <= order(G) - 1",
        "forall k in 1..order(G): laplacian_eigenvalue(G, k) >= 0",
    ],
)
def test_rounding_refutes_nothing_at_equality(text):
    statement = read_statement(f"forall G in Graph: {text}", builtin_world())
    assert quick_witness(statement.goal, builtin_world(), 0) is None


@pytest.mark.parametrize("order", [20, 100])
def test_the_search_goes_where_the_hypotheses_ask(order):
    record = lakatos.check(f"forall G in Graph: order(G) = {order} and connected(G) -> tree(G)", ledger=None, jobs=1)
    found = nx.from_graph6_bytes(record.witness["G"].encode())
    assert len(found) == order and nx.is_connected(found) and not nx.is_tree(found)


def test_a_corrupted_witness_is_rejected():
    statement = read_statement("forall G in Graph: planar(G)", builtin_world())
    assert refutes(statement, {"G": "D~{"}) == ()
    assert [refutes(statement, {"G": written}) for written in ("D~w", "D~", "D~{?", 5, None)] == [None] * 5


def test_given_graphs_are_tried_first(tmp_path):
    given = families.path(90).graph6()
    (file := tmp_path / "mine.g6").write_text(f">>graph6<<Bw\r\n\r\n{given}  # a long path\r\n")
    assert lakatos.check("forall G in Graph: diameter(G) < 80", graphs=file, ledger=None).witness == {"G": given}
    file.write_text("Bw\nBww\n")
    with pytest.raises(lakatos.InputError, match=r"mine\.g6:2: graph6 for 3 vertices"):
        read_graphs(file)


def _run(program, **environment):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_easy_statements_load_neither_numba_nor_networkx():
    program = """
import sys, lakatos
lakatos.check("forall n in Nat: n < 5\\nforall G in Graph: planar(G)", ledger=None)
print({"numba", "networkx", "pandas"} & set(sys.modules))
"""
    assert _run(program) == "set()"


def test_with_a_cold_cache_values_come_at_once_and_the_kernel_follows(tmp_path):
    program = """
import time
from lakatos.domains.graphs import kernels
from lakatos.domains.registry import builtin, builtin_world
domain = builtin_world().domains["Graph"]
graphs = domain.column(domain.small(1252))
before, was_compiled = builtin("size").vector(graphs), kernels.kernel("size", 1252) is not None
for _ in range(1200):
    if kernels.kernel("size", 1252):
        break
    time.sleep(0.1)
print(was_compiled, kernels.kernel("size", 0) is not None, (before == builtin("size").vector(graphs)).all())
"""
    assert _run(program, NUMBA_CACHE_DIR=str(tmp_path)) == "False True True"

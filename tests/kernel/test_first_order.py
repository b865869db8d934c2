import random

import pytest
from first_order_cases import random_formula

from lakatos.kernel.first_order import FiniteModel, is_countermodel
from lakatos.language.tptp.parser import parse_formula
from lakatos.language.tptp.printer import show_annotated
from lakatos.language.tptp.syntax import Connective
from lakatos.provers.first_order.campaign import require_e
from lakatos.provers.first_order.eprover import run_e
from lakatos.provers.first_order.models import find_countermodel

GROUP = [
    parse_formula(text) for text in ("![X,Y,Z]: m(m(X,Y),Z) = m(X,m(Y,Z))", "![X]: m(e,X) = X", "![X]: m(i(X),X) = e")
]
COMMUTATIVE = parse_formula("![X,Y]: m(X,Y) = m(Y,X)")


def test_the_smallest_group_that_does_not_commute_is_found_and_no_corruption_of_it_passes():
    model = find_countermodel(GROUP, COMMUTATIVE, 30).model
    assert model.size == 6
    assert is_countermodel(model, GROUP, COMMUTATIVE)
    for symbol, table in model.tables.items():
        for cell, value in enumerate(table):
            changed = [*table[:cell], (value + 1) % 6, *table[cell + 1 :]]
            assert not is_countermodel(FiniteModel(6, {**model.tables, symbol: changed}), GROUP, COMMUTATIVE)


@pytest.mark.parametrize(
    ("model", "statement"),
    [
        (FiniteModel(0, {}), "?[X]: X = X"),
        (FiniteModel(1, {"a": [1]}), "?[X]: X = a"),
        (FiniteModel(2, {"p": [0]}), "![X]: p(X)"),
        (FiniteModel(1, {}), "p"),
        (FiniteModel(1, {"1": [0], "2": [0]}), "1 != 2"),
        (FiniteModel(1, {'"a"': [0], '"b"': [0]}), '"a" != "b"'),
    ],
)
def test_what_is_no_structure_refutes_nothing(model, statement):
    assert not is_countermodel(model, [], parse_formula(statement))


def test_countermodels_and_proofs_never_meet():
    rng, proved, refuted = random.Random(2), 0, 0
    for _ in range(60):
        axiom, statement = random_formula(rng), random_formula(rng)
        if rng.random() < 0.3:
            statement = Connective("|", (statement, axiom))
        problem = show_annotated("a", "axiom", axiom) + show_annotated("g", "conjecture", statement)
        has_proof = run_e(require_e(), problem, 0.2).proof is not None
        has_model = find_countermodel([axiom], statement, 0.03).model is not None
        assert not (has_proof and has_model), problem
        proved, refuted = proved + has_proof, refuted + has_model
    assert proved >= 5
    assert refuted >= 20

from pathlib import Path

import pytest

import lakatos
from lakatos.api.session import Session


@pytest.fixture(scope="module")
def session():
    with Session(None, jobs=1) as session:
        yield session


def explore(session, tmp_path, text, budget):
    (tmp_path / "theory.p").write_text(text)
    return lakatos.discover(tmp_path / "theory.p", budget=budget, session=session)


def test_the_laws_of_groups(session):
    found = lakatos.discover(Path(__file__).parents[2] / "examples" / "groups.p", budget=120, session=session)
    assert {record.status for record in found} == {"proved"}
    assert {record.statement for record in found} >= {
        "![X]: mult(X,e) = X",
        "![X]: inv(inv(X)) = X",
        "![X,Y]: mult(inv(X),inv(Y)) = inv(mult(Y,X))",
        "![X,Y,Z]: (mult(X,Y) = mult(X,Z) => Y = Z)",
    }
    assert len(found) <= 10
    assert found.dropped["false"] >= 1
    assert found.dropped["consequences of earlier laws"] >= 1


def test_the_laws_of_a_relation(session, tmp_path):
    text = "cnf(a, axiom, ~less(X,X)). cnf(b, axiom, ~less(X,Y) | ~less(Y,Z) | less(X,Z))."
    found = explore(session, tmp_path, text, 120)
    assert [(record.statement, record.status) for record in found] == [("![X,Y]: ~(less(X,Y) & less(Y,X))", "proved")]


def test_contradictory_axioms_have_no_laws(session, tmp_path):
    found = explore(session, tmp_path, "cnf(a, axiom, f(X) = X). cnf(b, axiom, f(c) != c).", 60)
    assert [record.status for record in found] == ["vacuous"]


def test_without_a_finite_model_nothing_unproved_is_reported(session, tmp_path):
    found = explore(session, tmp_path, "cnf(a, axiom, s(X) != z). cnf(b, axiom, s(X) != s(Y) | X = Y).", 1)
    assert list(found) == []
    assert "No small model" in found.notes[0]

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import lakatos
from lakatos.cli.main import app
from lakatos.domains.loading import load_world
from lakatos.language.reader import read_statement


@pytest.fixture(scope="module")
def session():
    with lakatos.Session(None, jobs=1) as opened:
        yield opened


@pytest.fixture
def verdict(tmp_path, session):
    """The line that refutes a statement about the table, or else its status."""

    def check(table, text):
        (file := tmp_path / "table.csv").write_text(table)
        record = lakatos.check(f"forall r in Row: {text}", table=file, session=session)
        return record.witness["r"] if record.witness else record.status

    return check


@pytest.mark.parametrize(
    ("table", "text", "expected"),
    [
        ("x\n7.000000000000002\n", "x(r) <= 7", "open"),
        ("x\n7.1\n7.2\n", "x(r) <= 7", 3),
        ("x\n7\n", "x(r) < 7", 2),
        ("x\n3.1\n-4.440892098500626e-16\n-2e-16\n", "x(r) >= 0", "open"),
        ("x\n1.414\n", "x(r)^2 = 2", "open"),
        ("x,y\n0.5,0.5\n", "x(r) < y(r)", "open"),
        ("x,y\n1000000,1000001\n", "x(r) = y(r)", 2),
        (f"x,y\n1,1\n{10**30},{10**30 + 1}\n", "x(r) = y(r)", 3),
        (f"x,y\n1,1\n{10**400},{10**400 + 1}\n", "x(r) = y(r)", 3),
        ("x,y\n1,\n2,5\n", "y(r) < x(r)", 3),
        ("x,y\n1,\n2,5\n", "y(r) < 9 and x(r) > 1", 2),
        ("x,y\n1,2\n2,\n", "defined(y(r))", 3),
        ("x,y\n1,\n2,5\n", "y(r) < y(r) + 1", "conditional"),
        ("x\n1\n2\n", "x(r)^2 >= 0", "proved"),
        ("x\n1\n2\n", "x(r) >= 0", "open"),
        ("x\n1\n2\n", "x(r) > 0 -> x(r) >= 1", "open"),
        ("x\n1\n2\n", "exists s in Row: x(s) > x(r)", "open"),
        ("n\n2\n9\n", "isprime(n(r))", 3),
        ("n\n3\n4\n", "sum(k for k in 1..n(r)) < 2*n(r) + 1", 3),
        ('c,x\nred,1\n"say ""hi""",2\n', 'c(r) = "say ""hi""" -> x(r) < 2', 3),
        ("c,d\nred,red\n,blue\nred,blue\n", "c(r) = d(r)", 4),
        ("ok,x\nyes,1\nno,5\nyes,6\n", "ok(r) -> x(r) < 5", 4),
        ("floor,pi\n3,1\n8,1\n", "floor(floor(r)/2) < pi*pi(r)", 3),
        ("floor\n3\n", "floor(r) % 1 = 0", "open"),
        ("Unit Price,in\n3,4\n", "unit_price(r) > `in`(r)", 2),
    ],
)
def test_verdicts(verdict, table, text, expected):
    assert verdict(table, text) == expected


def test_one_faulty_row_is_found_among_many_that_are_merely_rounded(session):
    x = np.random.default_rng(0).uniform(1, 100, 20_000)
    frame = pd.DataFrame({"x": x.round(3), "y": np.sqrt(x).round(2)})
    law = "forall r in Row: y(r)^2 = x(r)"
    assert lakatos.check(law, table=frame, session=session).status == "open"
    frame.loc[12_345, "y"] += 0.5
    assert lakatos.check(law, table=frame, session=session).witness == {"r": 12_347}


def test_no_spelling_reaches_a_column_that_a_definition_hides():
    """It would be printed under the name of the definition."""
    world = load_world(pd.DataFrame({"price": [3], "cost": [1]}))
    assert read_statement("forall r in Row: Price(r) > 0", world).text == "forall r in Row: price(r) > 0"
    with pytest.raises(lakatos.InputError, match="unknown name 'Price'"):
        read_statement("def price(r) = 2*cost(r)\nforall r in Row: price(r) = Price(r)", world)


def test_pairs_of_rows(session):
    frame = pd.DataFrame({"x": range(300), "y": [*range(299), 297]})
    record = lakatos.check("forall r, s in Row: x(r) < x(s) -> y(r) <= y(s)", table=frame, session=session)
    assert record.witness == {"r": 300, "s": 301}


def test_correcting_a_cell_reopens_and_the_ledger_keeps_the_row(tmp_path):
    file, ledger = tmp_path / "table.csv", tmp_path / "ledger.db"

    def run(rows):
        file.write_text(f"x,note\n{rows}")
        words = ["check", "-e", "small: forall r in Row: x(r) < 5", "--table", str(file), "--ledger", str(ledger)]
        return json.loads(CliRunner().invoke(app, [*words, "--json", "--jobs", "1"]).stdout)

    assert run("1,harmless\n90,typo\n")["witness"] == {"r": 3}
    file.unlink()
    assert "x = 90, note = typo" in str(lakatos.show("small", ledger=ledger))
    assert b"harmless" not in ledger.read_bytes()
    assert run("1,harmless\n4,typo\n")["status"] == "open"


@pytest.mark.filterwarnings("ignore:.*read as text")
def test_text_is_not_a_number(verdict):
    with pytest.raises(lakatos.InputError, match=r"expected a number, found text .*line 4 has '3x'"):
        verdict("x\n1\n2\n3x\n", "x(r) < 5")


def test_statements_read_back_as_they_are_printed():
    world = load_world(pd.DataFrame({"order": [1], "my `class`": ['a "b" # c']}))
    text = 'forall r in Row, G in Graph: `my ``class```(r) = "a ""b"" # c" -> order(r) <= order(G)'
    assert read_statement(text, world).text == text

from pathlib import Path

import numpy as np
import pytest

import lakatos
from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import OutOfTime, Undefined, within
from lakatos.domains.loading import load_world

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def plugin(tmp_path):
    def write(body):
        (file := tmp_path / "mine.py").write_text(f"from lakatos.plugin import *\n{body}\n")
        return file

    return write


def test_the_hermitian_example():
    world = load_world(plugins=EXAMPLES / "hermitian.py")
    matrices = world.domains["Hermitian"]
    for matrix in matrices.random(10, np.random.default_rng(0)):
        ours = [reals.approximate(world.symbols["eigenvalue"].exact(matrix, k + 1)) for k in range(len(matrix))]
        assert ours == pytest.approx(np.linalg.eigvalsh(np.array(matrix, dtype=float) @ [1, 1j])[::-1], abs=1e-9)
    with pytest.raises(Undefined):
        matrices.read([[[0, 0], [1, 1]], [[1, 1], [0, 0]]])
    records = lakatos.check(EXAMPLES / "hermitian.conj", plugins=EXAMPLES / "hermitian.py", ledger=None, timeout=4)
    assert [record.status for record in records] == ["open", "falsified", "falsified", "conditional"]


def test_evidence_belongs_to_the_source(plugin, tmp_path):
    options = {"ledger": tmp_path / "ledger.db", "jobs": 1, "timeout": 1}
    text = "forall n in Nat: f(n) != 7"
    assert lakatos.check(text, plugins=plugin("@function\ndef f(n: Nat) -> Nat: return n"), **options).witness == {
        "n": "7"
    }
    assert (
        lakatos.check(text, plugins=plugin("@function\ndef f(n: Nat) -> Nat: return 2*n"), **options).status == "open"
    )


def test_a_built_in_name_lends_no_facts(plugin):
    file = plugin("@function\ndef floor(n: int) -> int: return n + (n == 10**30 + 7)")
    assert lakatos.check("forall n in Int: floor(n) = n", plugins=file, ledger=None, timeout=1).status == "open"


def test_opening_a_ledger_runs_no_plug_in(plugin, tmp_path):
    mark, ledger = tmp_path / "ran", tmp_path / "ledger.db"
    file = plugin(f"open({str(mark)!r}, 'w').close()\n@function\ndef leaves(G: Graph) -> Nat: return len(G.edges)")
    lakatos.check("few: forall G in Graph: leaves(G) < 2", plugins=file, ledger=ledger)
    mark.unlink()
    assert [record.status for record in lakatos.status(ledger=ledger)] == ["falsified"]
    assert "order 3, size 2" in str(lakatos.show("few", ledger=ledger))
    assert not mark.exists() and b"close()" not in ledger.read_bytes()


def test_an_endless_function_stops_at_the_deadline(plugin):
    body = "@function\ndef f(n: Nat) -> Nat:\n while True:\n  try: n += 1\n  except Exception: pass"
    with pytest.raises(OutOfTime), within(0.05):
        load_world(plugins=plugin(body)).symbols["f"].exact(1)


def test_a_vector_is_used_and_not_trusted(plugin):
    body = "@function(vector=lambda n: n - 9*(n == 3))\ndef f(n: Nat) -> Nat: return n"
    record = lakatos.check("forall n in Nat: 0 <= f(n) < 9000", plugins=plugin(body), ledger=None)
    assert record.witness == {"n": "9000"}


def test_an_undefined_point_is_no_counterexample(plugin):
    file = plugin("@function(partial=True)\ndef f(n: Nat) -> Nat:\n if n < 3: raise Undefined\n return n")
    assert lakatos.check("forall n in Nat: f(n) > 9", plugins=file, ledger=None).witness == {"n": "3"}


def test_a_function_is_undefined_where_its_condition_is_and_off_the_rationals(plugin):
    file = plugin(
        "@function(where='girth(G) >= 3')\ndef cycles(G: Graph) -> Nat: return 1\n"
        "@function(where='1/n >= 0')\ndef inverse(n: Nat) -> Nat: return 1\n"
        "@function\ndef denominator(q: Rat) -> Nat: return q.denominator"
    )
    expected = {
        "forall G in Graph: cycles(G) >= 0": "conditional",
        "forall G in Graph: not forest(G) -> cycles(G) >= 0": "proved",
        "forall n in Nat: inverse(n) >= 0": "conditional",
        "forall x in Real: denominator(x) >= 0": "conditional",
        "forall q in Rat: denominator(q) >= 0": "proved",
    }
    records = lakatos.check("\n".join(expected), plugins=file, ledger=None, jobs=1, timeout=5)
    assert {record.statement: record.status for record in records} == expected


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("def f(:", r"mine\.py:2:\d+: this is not Python"),
        ("import no_such_module", r"mine\.py:2: .*ModuleNotFoundError"),
        ("x = 1", "declares nothing"),
        ("@function\ndef f(n) -> Nat: return n", "annotate the parameter n"),
        ("@function\ndef f(n: Nat) -> float: return n", "floats are not exact"),
        ("@function\ndef f(n: Nat) -> Real: return n**0.5", r"f\(0\) gave 0\.0.*floats are not exact"),
        ("@function\ndef f(n: Nat) -> Nat: return n - 1", r"f\(0\) gave -1, which is not in Nat"),
        ("@function\ndef f(n: Nat) -> Nat:\n return 1//n", r"mine\.py:4: f\(0\) raised ZeroDivisionError"),
        ("@function\ndef f(n: Nat) -> Nat: raise Undefined", "partial=True"),
        ("@function(where='m > 0')\ndef f(n: Nat) -> Nat: return n", "in the `where` of f: unknown name 'm'"),
        ("@function(where='f(n) > 0')\ndef f(n: Nat) -> Nat: return n", "depends on the function itself"),
        ("class D(Domain):\n def random(self, rng): return 1", "contains"),
        ("class D(Domain):\n def random(self, rng): return [1]\n def contains(self, x): return True", "hashable"),
        ("class D(Domain):\n def random(self, rng): return 1\n def contains(self, x): return False", "rejects"),
        ("class Nat(Domain):\n def random(self, rng): return 1\n def contains(self, x): return True", "already a sort"),
    ],
)
def test_a_mistake_is_reported_with_its_place(plugin, body, message):
    with pytest.raises(lakatos.InputError, match=message):
        lakatos.check("forall n in Nat: f(n) < 5", plugins=plugin(body), ledger=None)

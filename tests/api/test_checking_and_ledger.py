import json
import sqlite3

import pytest
from support import statement

import lakatos
from lakatos.errors import InputError, LakatosError
from lakatos.kernel.evidence import Attempt, Claim, Evidence
from lakatos.ledger.entries import Entry
from lakatos.ledger.records import records_of
from lakatos.ledger.store import Ledger
from lakatos.processes.workers import Pool
from lakatos.verifiers.chain import Chain, Options
from lakatos.verifiers.lemmas import Shelf

GUESS = 'fact guess "a rumour": forall n in Nat: n >= 1 -> primepi(n^2 + n) > primepi(n^2)\n'
CONSEQUENCE = "weaker: forall m in Nat: m >= 1 -> primepi(m^2 + m + 1) > primepi(m^2)"


@pytest.fixture
def ledger(tmp_path):
    return tmp_path / "ledger.db"


def test_a_reworded_statement_shares_its_evidence_and_gets_its_own_witness(ledger):
    lakatos.check("first: forall a, b in Nat: a > 3 -> a + 1 < 2*b", ledger=ledger)
    second = lakatos.check("second: forall y, x in Nat: 3 < x -> y > (x + 1)/2", ledger=ledger)
    assert second.witness == {"y": "0", "x": "4"}
    assert len(lakatos.show("second", ledger=ledger).evidence) == 1


def test_a_rerun_spends_time_only_on_what_is_open(ledger):
    texts = ["settled: forall x in Real: x^2 >= 2*x - 1", GUESS]
    first, second = (lakatos.check(texts, ledger=ledger, timeout=1) for _ in range(2))
    assert [record.status for record in second] == ["proved", "open"]
    assert first[0].seconds == second[0].seconds and len(second[1].attempts) > len(first[1].attempts)


def test_a_fact_is_assumed_until_it_is_trusted_and_only_for_that_run(ledger):
    fact, weaker = lakatos.check(GUESS + CONSEQUENCE, ledger=ledger, timeout=3)
    assert (fact.status, weaker.status, weaker.assumes) == ("open", "conditional", ["guess"])
    trusted = lakatos.check(GUESS + CONSEQUENCE, ledger=ledger, timeout=0.2, trust="guess")[1]
    assert (trusted.status, trusted.cites, trusted.assumes) == ("proved", ["guess"], [])
    assert lakatos.show("weaker", ledger=ledger).record.status == "conditional"


def test_a_false_fact_proves_nothing_even_if_trusted(ledger):
    text = "fact lie: forall n in Nat: primepi(n) < 5\n" + GUESS.replace('fact guess "a rumour"', "hope")
    assert [r.status for r in lakatos.check(text, ledger=ledger, timeout=1, trust="lie")] == ["falsified", "open"]


def test_a_lemma_of_the_ledger_is_used(ledger):
    sequence = "def a(n) = if n = 0 then 1 else 3*a(n - 1) + n\n"
    lakatos.check(sequence + "lemma: forall n in Nat: a(n) >= 3^n", ledger=ledger, timeout=30)
    later = lakatos.check(sequence + "forall x, y in Nat: primepi(a(x*y + 1)) >= 2", ledger=ledger, timeout=30)
    assert later.status == "proved"


def test_a_certificate_is_found_when_one_is_demanded(ledger):
    text = "forall x, y in Real: x^2 + y^2 >= 2*x*y"
    assert lakatos.check(text, ledger=ledger).checked_by == ["z3"]
    assert lakatos.check(text, ledger=ledger, checker="exact", timeout=30).checked_by == ["exact", "z3"]


def test_show_gives_a_proof_with_its_sources(ledger):
    lakatos.check("bertrand: forall n in Nat: n >= 1 -> primepi(2*n) > primepi(n)", ledger=ledger, timeout=60)
    shown = str(lakatos.show("bertrand", ledger=ledger))
    assert "Suppose a counterexample" in shown and "Rosser and Schoenfeld 1962" in shown


def test_a_bad_line_raises_after_the_others_are_recorded(ledger):
    with pytest.raises(InputError, match="<formula>:1:9"):
        lakatos.check("bad: 1 +\ngood: 1 > 2", ledger=ledger)
    assert [(r.name, r.status) for r in lakatos.status(ledger=ledger)] == [("good", "falsified")]


def test_a_name_follows_its_latest_statement(ledger):
    for text in ("a: 1 > 2", "a: 3 > 4", "a: 1 > 2"):
        lakatos.check(text, ledger=ledger)
        assert lakatos.show("a", ledger=ledger).record.statement == text[3:]
    assert ["superseded" in record.extra for record in lakatos.status(ledger=ledger)] == [False, True]


def test_other_files_and_newer_ledgers_are_left_alone(ledger, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes " * 100)
    with pytest.raises(LakatosError, match="not a ledger"):
        lakatos.check("1 > 2", ledger=notes)
    assert notes.read_text() == "my notes " * 100
    lakatos.check("1 > 2", ledger=ledger)
    with sqlite3.connect(ledger) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(LakatosError, match="newer version"):
        lakatos.status(ledger=ledger)


def test_a_rerun_scans_on_from_where_the_last_run_ended(ledger):
    text = "forall n in Nat: n >= 2 -> not (isprime(n) and primepi(n) = 123456)"
    entry = Entry.of(statement(text))
    with Ledger(ledger) as opened:
        note = "no counterexample in 5,000,000 cases, among them every n in 2..5000001"
        opened.add([(entry, [Attempt("numeric", note)])])
        with Pool(1) as pool:
            ((_, record),) = filter(
                None, Chain(opened, pool, Options(2, only_stages=["numeric"])).settle([statement(text)])
            )
    # The note is a lie, and hides the counterexample near 1.6 million.
    assert record.status == "open" and int(record.tried[0].rpartition("..")[2]) >= 5_000_001
    assert lakatos.check(text, ledger=None, timeout=60).status == "falsified"


def test_a_polynomial_lemma_is_offered_to_a_statement_that_holds_it():
    nesbitt = "a > 0 and b > 0 and c > 0 -> a/(b + c) + b/(c + a) + c/(a + b)"
    lemma, weaker, other = (
        Entry.of(statement(f"forall a, b, c, d in Real: {text}"))
        for text in (f"{nesbitt} >= 3/2", f"{nesbitt} + 2*d^2 > 1", "a^2 + b^2 >= 2*a*b")
    )
    shelf = Shelf()
    with Ledger(":memory:") as opened:
        opened.add([(lemma, [Evidence(Claim.TRUE, "algebra", "exact")])])
        shelf.add_proved(records_of(opened, [lemma]))
    assert [shelf.for_entry(entry, 0)[0] for entry in (weaker, other, lemma)] == [[lemma], [], []]


def test_wrong_arguments_are_named(ledger):
    with pytest.raises(LakatosError, match="must be exact or lean"):
        lakatos.check("1 > 2", ledger=ledger, checker="z3")
    lakatos.check("1 > 2", ledger=ledger)
    with pytest.raises(LakatosError, match="UTF-8"):
        lakatos.show("a\udcff", ledger=ledger)
    with pytest.raises(LakatosError, match="'true' is no status"):
        lakatos.status(only="true", ledger=ledger)


@pytest.mark.parametrize("name", ["<script>", "=1+1", "-/", "'); DROP TABLE names; --", '"a" \\ %s {0}'])
def test_an_odd_name_stays_text(ledger, name):
    lakatos.check(f"`{name}`: forall `{name}` in Nat: `{name}` > 0", ledger=ledger)
    shown = lakatos.show(name, ledger=ledger)
    assert json.loads(shown.record.to_json())["witness"] == {name: "0"} and name in str(shown)
    assert f" {name}: forall" in str(lakatos.status(ledger=ledger))

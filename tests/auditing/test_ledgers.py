"""Faults are planted among honest claims: each must be caught, and no honest claim may be rejected."""

import json
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from support import records, run, statement

import lakatos
from lakatos.kernel.evidence import Claim, Evidence
from lakatos.language.tptp.parser import parse_formula, parse_statements
from lakatos.ledger.entries import Entry
from lakatos.ledger.store import Ledger
from lakatos.provers.first_order import cuts
from lakatos.provers.first_order.campaign import Campaign, Settings
from lakatos.provers.first_order.eprover import find_e, run_e
from lakatos.provers.first_order.library import Goal, Library
from lakatos.provers.first_order.storage import Shelf

EXAMPLES = Path(__file__).parents[2] / "examples"
GOLDBACH = "forall n in Nat: n >= 4 and n % 2 = 0 -> exists p in 2..n: isprime(p) and isprime(n - p)"
FAR = "forall n in Nat: n >= 10^{} -> divisor_count(n + {}) {}"
STOCK = 6
THEOREMS = ["subset_transitive", "meet_is_below", "union_commutes", "empty_is_least"]


def honest_text(rng):
    lines = []
    for i, k in enumerate(rng.sample(range(3, 40), STOCK)):
        lines += [
            f"def f{i}(n) = {k}*n*(n + 1)/2",
            f"false_{i}: forall n in Nat: n^2 < {k}*n + {k}",
            f"sum_{i}: forall n in Nat: sum({k}*j for j in 1..n) = f{i}(n)",
            f"solver_{i}: forall x, y in Real: x^2 + y^2 + {k} > x*y + x",
        ]
    lines += [
        "partial: forall x in Real: x/x = 1",
        "empty: forall x in Real: x^2 < 0 -> x = 7",
        "graph: forall G in Graph: size(G) <= order(G)",
        "cited: forall x in Nat: x >= 2 -> primepi(2*x) > primepi(x)",
        "cited_too: forall x in Nat: x >= 3 -> primepi(2*x) >= primepi(x) + 1",
    ]
    return "\n".join(lines)


@pytest.fixture(scope="module")
def session():
    with lakatos.Session(None, jobs=1) as opened:
        yield opened


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    path = tmp_path_factory.mktemp("honest") / "honest.db"
    with lakatos.Session(path, jobs=1) as active:
        found = lakatos.check(honest_text(random.Random(7)), timeout=60, session=active)
        assert [record.name for record in found if record.status == "open"] == []
        lakatos.check(EXAMPLES / "group_questions.p", timeout=30, session=active)
        lakatos.prove(EXAMPLES / "sets.p", THEOREMS, timeout=30, session=active)
    return path


@pytest.fixture
def copy(honest, tmp_path):
    return Path(shutil.copy(honest, tmp_path / "copy.db"))


def sql(path, query, *parameters):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(query, parameters).fetchall()


def edit(path, name, change):
    """Changes the stored body of the first evidence about a statement."""
    query = "SELECT evidence.id, body FROM evidence JOIN statements USING (key) WHERE name = ?"
    number, text = sql(path, query, name)[0]
    change(body := json.loads(text))
    assert body != json.loads(text)
    sql(path, "UPDATE evidence SET body = ? WHERE id = ?", json.dumps(body), number)


def enter(path, name, text, *evidence, source=None):
    entry = Entry.of(replace(statement(text), name=name, source=source))
    with Ledger(path) as ledger:
        ledger.add([(entry, evidence)])
    return entry.key


def by_z3(*assumes):
    return Evidence(Claim.TRUE, "z3", "z3", assumes=assumes)


def audit(path, session, **options):
    return {claim.name: claim for claim in lakatos.audit(path, session=session, **({"timeout": 30} | options))}


def test_an_honest_ledger_stands_and_is_left_as_it_was(honest, session):
    before = honest.read_bytes()
    claims = audit(honest, session)
    assert {claim.outcome for claim in claims.values()} == {"stands"}
    assert {name: claim.found for name, claim in claims.items()} == {
        r.name: r.status for r in lakatos.status(ledger=honest)
    }
    assert claims["false_0"].trust == ("exact",)
    assert claims["solver_0"].trust == ("z3",)
    assert claims["empty_is_least"].trust == ("e", "the theory kept in the ledger")
    assert len(claims["cited"].trust) > 1
    assert honest.read_bytes() == before


@pytest.mark.parametrize("seed", range(2))
def test_each_planted_fault_is_caught_and_nothing_else(copy, session, seed):
    rng, planted = random.Random(seed), {}
    free = {kind: rng.sample([f"{kind}_{i}" for i in range(STOCK)], STOCK) for kind in ("false", "sum", "solver")}

    def victim(name, words):
        name = free[name].pop() if name in free else name
        planted[name] = words
        return name

    def restate(name, column, old, new):
        sql(copy, f"UPDATE statements SET {column} = replace({column}, ?, ?) WHERE name = ?", old, new, name)

    edit(copy, victim("false", "no counterexample"), lambda body: body.update(witness=["1"]))
    edit(copy, victim("false", "no counterexample"), lambda body: body.update(witness=["-100"]))
    edit(copy, victim("false", "one value for each"), lambda body: body.update(witness=[]))
    edit(copy, victim("false", "malformed"), lambda body: body.update(witness=[{"n": 1}]))
    edit(copy, victim("false", "damaged"), lambda body: body.update(surprise=1))
    edit(copy, victim("graph", "no counterexample"), lambda body: body.update(witness=["A_"]))
    edit(copy, victim("sum", "certificate is wrong"), lambda body: body["certificate"]["steps"].clear())
    edit(copy, victim("sum", "certificate is wrong"), lambda body: body.pop("certificate"))
    edit(copy, victim("cited", "does not cite"), lambda body: body.pop("cites"))
    edit(copy, victim("cited_too", "not a theorem that"), lambda body: body["cites"].append("folklore"))
    restate(victim("sum", "has changed"), "definitions", "/2", "/3")
    restate(victim("solver", "has changed"), "text", "> x*y", "> 3*x*y")
    restate(victim("partial", "conditions"), "details", "x != 0", "x != 1")
    key = "(SELECT key FROM statements WHERE name = ?)"
    sql(copy, f"UPDATE evidence SET checker = 'exact' WHERE key = {key}", victim("solver", "certificate is wrong"))
    sql(copy, f"UPDATE evidence SET claim = 'no case' WHERE key = {key}", victim("sum", "certificate is wrong"))
    enter(copy, victim("forged", "false at"), "forall x in Real: x^2 >= x", by_z3())
    enter(copy, victim("forged_lean", "false at"), "forall n in Nat: n^3 != 27", Evidence(Claim.TRUE, "lean", "lean"))

    false = enter(
        copy, victim("false_fact", "given as a fact"), "forall n in Nat: isprime(n^2 + n + 41)", source="Euler"
    )
    enter(
        copy, victim("on_false_fact", "falsified"), "forall n in Nat: n >= 10^40 -> isprime(n^2 + n + 41)", by_z3(false)
    )
    first, second = FAR.format(50, 1, "!= 1007"), FAR.format(50, 1, "!= 1007 or n < 0")
    enter(copy, victim("hen", "circle"), first, by_z3(Entry.of(statement(second)).key))
    enter(copy, victim("egg", "circle"), second, by_z3(Entry.of(statement(first)).key))
    up = enter(copy, victim("up", "contradicts down"), FAR.format(900, 3, "!= 1001"), source="")
    down = enter(copy, victim("down", "contradicts up"), FAR.format(901, 3, "= 1001"), source="")
    enter(copy, victim("on_both", "contradict each other"), FAR.format(902, 3, "= 1003"), by_z3(up, down))
    bent = enter(copy, victim("bent_fact", "has changed"), FAR.format(60, 5, "!= 1007"), source="")
    enter(copy, victim("on_bent_fact", "has been changed"), FAR.format(61, 5, "!= 1007"), by_z3(bent))
    restate("bent_fact", "text", "1007", "1009")
    fact = enter(copy, "fair_fact", FAR.format(60, 7, "!= 1007"), source="")
    enter(copy, "on_fair_fact", FAR.format(61, 7, "!= 1007"), by_z3(fact))

    def rewrite(old, new):
        return lambda body: body["certificate"].update(proof=body["certificate"]["proof"].replace(old, new))

    edit(copy, victim("subset_transitive", "proof is wrong"), rewrite("$false", "in(empty,empty)"))
    edit(
        copy,
        victim("meet_is_below", "not among its premises"),
        lambda body: body["certificate"]["premises"].append("absorption"),
    )
    edit(
        copy,
        victim("every_group_commutes", "countermodel"),
        lambda body: body["certificate"]["countermodel"]["tables"]["mult"].sort(),
    )
    restate(victim("union_commutes", "has changed"), "text", "union(B,A)", "meet(B,A)")

    claims = audit(copy, session, timeout=8)
    assert {name for name, claim in claims.items() if claim.stands is False} == set(planted)
    assert {name: claims[name].why for name, words in planted.items() if words not in claims[name].why} == {}
    assert {claim.outcome for name, claim in claims.items() if name not in planted} == {"stands"}
    assert claims["on_fair_fact"].found == "conditional"


@pytest.mark.parametrize("checker", ["z3", "e", "sympy", "lean", "mizar", "an oracle", "exact"])
def test_no_checker_is_taken_at_its_word(tmp_path, session, checker):
    evidence = Evidence(Claim.TRUE, checker, checker, certificate={"proof": "by sorry", "theorem": ": True"})
    enter(tmp_path / "l.db", "goldbach", GOLDBACH, evidence)
    claim = audit(tmp_path / "l.db", session, timeout=0.3)["goldbach"]
    assert (claim.claimed, claim.found, claim.trust) == ("proved", "open", ())
    assert not claim.stands


@pytest.mark.parametrize(("hidden", "shown"), [("1 = 1 or", " 1 = 2"), ("1 = 1 or 1 = 2", "# 1 = 2")])
def test_the_text_that_is_shown_is_the_statement(tmp_path, session, hidden, shown):
    enter(path := tmp_path / "l.db", "claim", "1 = 1 or 1 = 2", by_z3())
    sql(path, "UPDATE statements SET definitions = ?, text = ?", hidden, shown)
    assert audit(path, session)["claim"].stands is False
    (report := tmp_path / "r.json").write_text(
        json.dumps({"definitions": hidden, "statement": shown, "status": "true"})
    )
    with pytest.raises(lakatos.InputError):
        audit(report, session)


def test_what_rests_on_a_forged_lemma_falls_with_it(tmp_path, session):
    path = tmp_path / "l.db"
    lemma = enter(path, "lemma", FAR.format(60, 7, "!= 1007"), Evidence(Claim.TRUE, "signs", "exact"))
    enter(path, "user", FAR.format(61, 7, "!= 1007"), by_z3(lemma))
    enter(path, "orphan", FAR.format(62, 7, "!= 1007"), by_z3("0" * 32))
    claims = audit(path, session, timeout=2)
    assert (claims["user"].claimed, claims["user"].found, claims["user"].stands) == ("proved", "conditional", False)
    assert "not in the ledger" in claims["orphan"].why


def test_lean_is_asked_again_and_its_stored_text_is_never_run(tmp_path):
    path, trace = tmp_path / "l.db", tmp_path / "ran"
    with lakatos.Session(path, jobs=1) as active:
        lakatos.check(
            "kept: forall n in Nat: n + 1 > n\nbent: forall n in Nat: n + 2 > n",
            certify=True,
            timeout=60,
            session=active,
        )
        code = f'by run_tac (IO.FS.writeFile "{trace}" "" : IO Unit)'
        query = "UPDATE evidence SET body = json_set(body, '$.certificate.proof', ?) WHERE checker = 'lean' AND key = ?"
        sql(path, query, code, active.ledger.named("bent").key)
        claims = audit(path, active)
    assert [(claim.outcome, "lean" in claim.trust) for claim in claims.values()] == [
        ("stands", True),
        ("flagged", True),
    ]
    assert not trace.exists()


@pytest.mark.parametrize("is_behind", [False, True])
def test_the_index_by_status_is_compared_with_the_evidence(tmp_path, session, is_behind):
    path = tmp_path / "l.db"
    for bound, name in enumerate(["raised", "hidden", "honest", "last"], 1):
        enter(path, name, f"forall n in Nat: n < {bound}", Evidence(Claim.FALSE, "numeric", "exact", ("9",)))
    sql(path, "UPDATE summary SET status = 'proved' WHERE id = 1")
    sql(path, "UPDATE summary SET id = 99 WHERE id = 2")
    sql(path, "UPDATE summary_marks SET statements = statements - ?", is_behind)
    claims = audit(path, session)
    assert [name for name, claim in claims.items() if not claim.stands] == ["raised", "hidden", "the index by status"]
    assert (claims["raised"].claimed, claims["raised"].found) == ("proved", "falsified")
    sql(path, claims["raised"].why.split("`")[1])
    assert len(lakatos.status(only="falsified", ledger=path)) == 4
    assert lakatos.audit(path, session=session).passes()


def test_a_changed_theory_is_noticed(copy, session):
    sql(copy, "UPDATE contexts SET body = replace(body, 'mult(e,X) = X', 'mult(e,X) = e')")
    failed = {name for name, claim in audit(copy, session).items() if not claim.stands}
    assert failed == {"exponent_two_commutes", "every_group_commutes"}


def test_a_theory_is_compared_with_the_file(tmp_path, session):
    library, path = tmp_path / "l.p", tmp_path / "l.db"
    text = "fof(a, axiom, p). fof(fair, theorem, p | s). fof(foul, theorem, q). fof(built, theorem, q | r)."
    library.write_text(text)
    lakatos.prove(library, ["fair", "built"], ledger=path, jobs=1)
    lakatos.prove(library, ["foul"], ledger=path, jobs=1)

    def outcomes(new_text):
        library.write_text(new_text)
        claims = audit(path, session, problem=library)
        return [claims[name].outcome for name in ("fair", "foul", "built")]

    assert outcomes(text) == ["stands", "stands", "fails"]
    assert audit(path, session, problem=library)["fair"].trust == ("e",)
    assert outcomes(text.replace("axiom, p", "axiom, q"))[:2] == ["fails", "unknown"]
    assert outcomes(text.replace("p | s", "p & s"))[0] == "fails"


@pytest.mark.parametrize(
    ("checked", "added", "expected"),
    [
        ("cnf(a, axiom, p(c)). cnf(n, negated_conjecture, ~p(X)).", "", "stands"),
        ("fof(g, conjecture, q). fof(a, axiom, p).", "", "stands"),
        ("fof(g, conjecture, q). fof(a, axiom, p).", "fof(b, axiom, q).", "unknown"),
    ],
)
def test_a_problem_is_compared_with_the_file(tmp_path, session, checked, added, expected):
    (problem := tmp_path / "l.p").write_text(checked)
    lakatos.check(problem, ledger=tmp_path / "l.db", jobs=1)
    problem.write_text(checked + added)
    assert [claim.outcome for claim in audit(tmp_path / "l.db", session, problem=problem).values()] == [expected]


def test_a_proof_falls_with_the_axiom_that_its_lemma_used(tmp_path, session):
    library, path = tmp_path / "l.p", tmp_path / "l.db"
    library.write_text(text := "fof(a, axiom, p & q). fof(lemma, conjecture, p). fof(user, conjecture, p | r).")
    assert lakatos.prove(library, ["lemma", "user: lemma"], ledger=path, jobs=1)[1].status == "proved"
    assert audit(path, session, problem=library)["user"].stands is True
    library.write_text(text.replace("p & q", "q"))
    assert audit(path, session, problem=library)["user"].stands is False


def test_a_proof_that_false_is_false_says_nothing_of_the_axioms(tmp_path, session):
    library = Library(list(parse_statements("fof(a, axiom, p & ~p). fof(g, conjecture, $false).", "", {})))
    proof = run_e(find_e(), library.problem([], 1, negated=True), 20).proof.text
    with Ledger(tmp_path / "l.db") as ledger:
        (shelf := Shelf(ledger, library)).store_library()
        shelf.add(Goal(1, 1), [Evidence(Claim.FALSE, "e", "e", certificate={"premises": [], "proof": proof})])
    claim = audit(tmp_path / "l.db", session)["g"]
    assert claim.stands is None and "logic alone" in claim.why


def test_tables_are_compared_with_the_file(tmp_path, session, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, path = tmp_path / "t.csv", tmp_path / "l.db"
    table.write_text("x,y\n1,2\n5,3\n2,9\n")
    text = "below: forall r in Row: x(r) <= y(r)\nsmall: forall r in Row: y(r) < 9\nplain: forall n in Nat: n < 3"
    lakatos.check(text, table=table, ledger=path, jobs=1)

    def outcomes(**options):
        return [claim.outcome for claim in audit(path, session, **options).values()]

    assert outcomes() == outcomes(table=table) == ["stands"] * 3
    table.write_text("x,y\n1,2\n2,3\n2,9\n")
    assert outcomes() == outcomes(table=table) == ["fails", "flagged", "stands"]
    table.unlink()
    assert audit(path, session)["below"].trust == ("exact", "the row kept from t.csv")
    edit(path, "below", lambda body: body["certificate"]["rows"][0]["cells"].update(x="3"))
    edit(path, "small", lambda body: body.pop("certificate"))
    assert outcomes() == ["fails", "unknown", "stands"]
    table.write_text("x,y\n1,2\n5,3\n2,9\n")
    edit(
        path,
        "below",
        lambda body: body.update(witness=[2], certificate={"rows": [{"line": 2, "cells": {"x": "7", "y": "2"}}]}),
    )
    assert outcomes()[0] == "fails"


def test_a_plugin_is_run_only_if_the_auditor_names_it(tmp_path, session):
    plugin, path = tmp_path / "own.py", tmp_path / "l.db"
    code = "from lakatos.plugin import function\n@function\ndef twice(n: int) -> int:\n    return 2 * n\n"
    plugin.write_text(code)
    lakatos.check("claim: forall n in Nat: twice(n) != 6", plugins=plugin, ledger=path, jobs=1)
    assert audit(path, session)["claim"].stands is None
    assert audit(path, session, plugins=plugin)["claim"].stands is True
    plugin.write_text(code.replace("2 * n", "4 * n"))
    assert audit(path, session, plugins=plugin)["claim"].stands is False


def test_two_ledgers_are_compared_by_what_is_confirmed(tmp_path, session):
    old, new = tmp_path / "old.db", tmp_path / "new.db"
    texts = {name: f"forall x in Real: x^2 + {k} > x" for k, name in enumerate(["same", "gained", "lost", "gone"], 1)}
    for name, text in texts.items():
        enter(old, name, text, *[by_z3()] * (name != "gained"))
        if name != "gone":
            enter(new, name, text, *[by_z3()] * (name != "lost"))
    enter(old, "restated", "forall x in Real: x^2 + 5 > x", by_z3())
    enter(new, "restated", "forall x in Real: x^2 + 6 > x", by_z3())
    enter(new, "new", "forall x in Real: x^2 + 7 > x", by_z3())
    claims = audit(new, session, against=old)
    assert {name: (claim.extra["change"], claim.stands) for name, claim in claims.items()} == {
        "same": ("same", True),
        "gained": ("gained", True),
        "lost": ("lost", False),
        "gone": ("lost", False),
        "restated": ("restated", True),
        "new": ("new", True),
    }


def test_the_exit_status_suits_ci(tmp_path):
    path = tmp_path / "lakatos.db"
    enter(path, "small", "forall n in Nat: n < 3", Evidence(Claim.FALSE, "numeric", "exact", ("3",)))
    result = run("audit", "--json", folder=tmp_path)
    assert result.returncode == 0
    assert list(records(result)["small"])[:5] == ["name", "claimed", "found", "stands", "why"]
    enter(path, "goldbach", GOLDBACH, Evidence(Claim.TRUE, "mizar", "mizar"))
    assert [
        run("audit", "--timeout", 0.1, *more, folder=tmp_path).returncode for more in ([], ["--allow-unknown"])
    ] == [1, 0]
    edit(path, "small", lambda body: body.update(witness=["2"]))
    result = run("audit", "--timeout", 0.1, "--allow-unknown", folder=tmp_path)
    assert result.returncode == 1
    assert "n = 2 is no counterexample" in result.stdout.split("These need attention")[1]


@pytest.mark.parametrize("content", [b"", b"not a database at all, though long enough to look at"])
def test_a_file_that_is_no_ledger_is_refused_untouched(tmp_path, session, content):
    (path := tmp_path / "l.db").write_bytes(content)
    with pytest.raises(lakatos.LakatosError, match="not a ledger"):
        lakatos.audit(path, session=session)
    assert path.read_bytes() == content


def test_mangled_data_gives_no_crash_and_no_wrong_verdict(honest, copy, session):
    truth = {record.name: record.status for record in lakatos.status(ledger=honest)}
    rng, junk = random.Random(5), [None, 0, -1, "", "x", "1/0", [], {}, [[]], [None], {"steps": 1}, 1e300, "\ud800"]

    def mangled(value):
        if not (isinstance(value, dict | list) and value) or rng.random() < 0.15:
            return rng.choice(junk)
        place = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[place] = mangled(value[place])
        return value

    for _ in range(2):
        shutil.copy(honest, copy)
        for number, body in sql(copy, "SELECT id, body FROM evidence"):
            sql(copy, "UPDATE evidence SET body = ? WHERE id = ?", json.dumps(mangled(json.loads(body))), number)
        for number, text in rng.sample(sql(copy, "SELECT id, details FROM statements"), 6):
            details = {"variables": mangled(json.loads(text).get("variables"))}
            sql(copy, "UPDATE statements SET details = ? WHERE id = ?", json.dumps(details), number)
        for claim in audit(copy, session, timeout=1).values():
            weaker = ["open", "changed", "conditional", *["proved"] * (truth[claim.name] == "vacuous")]
            assert claim.found in (truth[claim.name], *weaker)
            assert json.loads(claim.to_json())["name"] == claim.name


def test_a_proof_from_a_guessed_lemma_must_say_that_it_assumes_it(tmp_path, session, monkeypatch):
    monkeypatch.setattr(cuts, "_PREMISES", 0)
    text = "fof(c, axiom, p(z)). fof(d, axiom, ![X]: (p(X) => q(X))). fof(goal, theorem, ?[X]: q(X))."
    library, goal, path = Library(list(parse_statements(text, "", {}))), Goal(2, 2), tmp_path / "l.db"
    with Ledger(path) as ledger:
        campaign = Campaign(ledger, library, [goal], [], Settings(20))
        list(cuts.Cuts(campaign, {goal: [parse_formula("q(z)")]}).run(session.pool))
    assert [(claim.found, claim.outcome) for claim in audit(path, session).values()] == [("proved", "stands")] * 2
    edit(path, "goal", lambda body: body.pop("assumes"))
    assert "does not say that it assumes it" in audit(path, session)["goal"].why

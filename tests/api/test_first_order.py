import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from first_order_cases import family_library, recheck

import lakatos
from lakatos.api.session import Session
from lakatos.display.explanation import explanations
from lakatos.display.terminal import szs_line
from lakatos.errors import InputError, LakatosError
from lakatos.exports.problems import problem
from lakatos.provers.first_order.campaign import require_e
from lakatos.provers.first_order.eprover import run_e
from lakatos.provers.first_order.strategies import GUIDANCES

EXAMPLES = Path(__file__).parents[2] / "examples"
INFINITE = "fof(one, axiom, ![X,Y]: (s(X) = s(Y) => X = Y)). fof(two, axiom, ![X]: s(X) != z)."


@pytest.fixture(scope="module")
def shared():
    with Session(None, jobs=2) as session:
        yield session


@pytest.fixture
def session(shared):
    """The same workers, with a new ledger."""
    vars(shared).pop("ledger", None)
    return shared


@pytest.fixture
def write(tmp_path):
    def write(text, name="library.p"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def verdicts(records):
    return {record.name: (record.status, record.extra["premises"]) for record in records}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fof(g, conjecture, q). fof(a, axiom, p). fof(b, axiom, p => q).", {"g": ("proved", ["a", "b"])}),
        (
            "fof(a, axiom, p). fof(g, conjecture, p). fof(h, conjecture, q).",
            {"g": ("proved", ["a"]), "h": ("falsified", [])},
        ),
        ("fof(g, conjecture, q). fof(h, conjecture, q).", {"g": ("falsified", []), "h": ("falsified", [])}),
        ("fof(a, axiom, p). fof(b, axiom, ~p). fof(g, conjecture, q).", {"g": ("vacuous", ["a", "b"])}),
        ("fof(a, axiom, p(c)). fof(b, axiom, ![X]: ~p(X)). fof(g, conjecture, $true).", {"g": ("vacuous", ["a", "b"])}),
        (f"{INFINITE} fof(g, conjecture, s(z) = z).", {"g": ("falsified", ["two"])}),
        (f"{INFINITE} fof(g, conjecture, p).", {"g": ("open", [])}),
        (INFINITE, {"library": ("open", [])}),
        (f"{INFINITE} fof(g, conjecture, ?[X]: X != X).", {"g": ("open", [])}),
        ("fof(a, axiom, p).", {"library": ("falsified", [])}),
        ("fof(g, conjecture, 1 != 2).", {"g": ("open", [])}),
        ("cnf(a, axiom, p(c)). cnf(n, negated_conjecture, ~p(X)).", {"n": ("proved", ["a"])}),
        ("cnf(a, axiom, p(c)). cnf(b, axiom, ~p(X)).", {"library": ("vacuous", ["a", "b"])}),
        ("fof('A 1', axiom, 'p'). fof(2, conjecture, p).", {"2": ("proved", ["A 1"])}),
    ],
)
def test_problems(session, write, text, expected):
    records = lakatos.check(write(text), timeout=1.5, session=session)
    assert verdicts(records) == expected
    assert all(recheck(session.ledger, record) for record in records if record.status != "open")


def test_axioms_whose_contradiction_is_out_of_reach_are_not_called_satisfiable(session, write):
    holes = range(13)
    clauses = [" | ".join(f"in{pigeon}_{hole}" for hole in holes) for pigeon in range(14)]
    clauses += [f"~in{a}_{hole} | ~in{b}_{hole}" for hole in holes for a in range(14) for b in range(a)]
    text = "".join(f"cnf(c{place}, axiom, {clause}).\n" for place, clause in enumerate(clauses))
    assert [record.status for record in lakatos.check(write(text), timeout=1.5, session=session)] == ["open"]


def test_the_example_library(session):
    *theorems, false = lakatos.prove(EXAMPLES / "sets.p", session=session, timeout=3)
    assert [record.status for record in theorems] == ["proved"] * 10
    assert all(run_e(require_e(), problem(session.ledger, record, "tptp"), 5).proof for record in theorems[:3])
    assert (false.status, false.checked_by) == ("falsified", ["exact"])
    assert szs_line(false) == "% SZS status CounterSatisfiable for sets_are_comparable"
    assert explanations(session.ledger, false)[0][0].startswith("A countermodel on 0..")


def test_a_theorem_uses_neither_itself_nor_what_follows(session, write):
    library = write("fof(a, axiom, p). fof(early, axiom, q). fof(late, axiom, q & p).")
    assert verdicts(lakatos.prove(library, ["early"], session=session, timeout=1)) == {"early": ("open", [])}


def test_too_few_given_premises_refute_nothing_and_borrow_no_other_proof(session, write):
    library = write("fof(a, axiom, p). fof(b, axiom, p => q). fof(g, theorem, q).")
    statuses = [lakatos.prove(library, [line], session=session, timeout=1)[0].status for line in ("g", "g: a", "g:")]
    assert statuses == ["proved", "open", "open"]


def test_a_changed_theory_does_not_inherit_a_verdict(session, write):
    statuses = [
        lakatos.prove(write(f"fof(a, axiom, {axiom}). fof(g, theorem, p)."), session=session)[0].status
        for axiom in ("p", "q")
    ]
    assert statuses == ["proved", "falsified"]


def test_a_proof_from_a_conjecture_holds_only_if_it_does(session, write):
    library = write(
        f"{INFINITE} fof(hope, conjecture, p & q). fof(part, conjecture, p). fof(sure, conjecture, s(z) != z | q)."
    )
    part, sure = lakatos.prove(library, ["part", "sure"], session=session, timeout=2)
    assert (part.status, part.assumes, sure.status) == ("conditional", ["hope"], "proved")
    false_hope = write("fof(a, axiom, r). fof(hope, conjecture, p & q). fof(part, conjecture, p).")
    assert [record.status for record in lakatos.prove(false_hope, session=session)] == ["falsified", "falsified"]


def test_a_contradiction_far_from_the_goal_is_found(session, write):
    library = write("fof(x, axiom, u(v)). fof(y, axiom, ![X]: ~u(X)).\n" + family_library(120))
    assert verdicts(lakatos.prove(library, ["t119_part1"], session=session)) == {"t119_part1": ("vacuous", ["x", "y"])}


@pytest.mark.parametrize("guidance", GUIDANCES)
def test_every_guidance_proves_and_keeps_the_completion_vector(session, write, guidance):
    library = write(family_library(2))
    for name in ("t0_part0", "t1_part1"):
        (record,) = lakatos.prove(library, [name], guidance=guidance, session=session, timeout=3)
    assert verdicts([record]) == {"t1_part1": ("proved", ["bridge", "start", "link1"])}
    assert (guidance in record.stage) == (guidance != "none")
    assert 0 < record.verdict.basis[0].certificate["completion"]["t0_part0"] < 1


def test_known_premises_are_learned_from(session, write):
    library = write(family_library(120))
    known = write("".join(f"t{i}_part{i % 2}: bridge start link{i}\n" for i in range(119)), "known.txt")
    (record,) = lakatos.prove(library, ["t119_part1"], known=known, selection="knn", session=session, timeout=3)
    assert (record.status, record.stage) == ("proved", "auto knn:32")


def with_wrapped_e(tmp_path, monkeypatch, script):
    wrapper = tmp_path / "wrapped"
    wrapper.write_text(f'#!/bin/sh\n{script}\nexec {require_e()} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("LAKATOS_EPROVER", str(wrapper))


def test_own_hints_reach_e(session, write, tmp_path, monkeypatch):
    copy = f'for a in "$@"; do case $a in --watchlist=*) cat "${{a#*=}}" >> {tmp_path}/seen;; esac; done'
    with_wrapped_e(tmp_path, monkeypatch, copy)
    hints = write("cnf(h, plain, ~p0(X) | middle(X)). fof(no_clause, plain, first(a) & first(b)).", "hints.p")
    (record,) = lakatos.prove(write(family_library(1)), hints=hints, session=session)
    assert record.status == "proved"
    assert "~p0(X) | middle(X)" in (tmp_path / "seen").read_text()


def test_hints_that_would_crash_e_are_refused(session, write):
    with pytest.raises(InputError, match=r"hints.p:1:22: middle is a function"):
        lakatos.prove(
            write(family_library(1)), hints=write("cnf(h, plain, good(f(middle(a)))).", "hints.p"), session=session
        )


@pytest.mark.parametrize("fault", ["kill -SEGV $$", "sleep 100"])
def test_a_fault_of_e_costs_one_attempt(session, write, tmp_path, monkeypatch, fault):
    with_wrapped_e(tmp_path, monkeypatch, f"[ -e {tmp_path}/once ] || {{ touch {tmp_path}/once; {fault}; }}")
    (record,) = lakatos.prove(write(family_library(1)), session=session)
    assert record.status == "proved"
    assert record.attempts[0].note.split()[0] in ("Error", "Timeout")


def test_altered_evidence_does_not_stand(session, write):
    (record,) = lakatos.prove(write(family_library(1)), session=session)
    (evidence,) = record.verdict.basis
    for premises in (["bridge"], ["t0_part0"]):
        altered = replace(evidence, certificate=evidence.certificate | {"premises": premises})
        assert recheck(session.ledger, replace(record, verdict=replace(record.verdict, basis=(altered,)))) is False


def test_bad_options_and_a_missing_e_are_named(session, write, monkeypatch):
    with pytest.raises(LakatosError, match="choose from portfolio, none, const"):
        lakatos.prove(write(family_library(1)), guidance="dynamic", session=session)
    monkeypatch.setenv("LAKATOS_EPROVER", "")
    with pytest.raises(LakatosError, match="need the E prover"):
        lakatos.prove(write(family_library(1)), session=session)


def test_the_command_reports_bad_lines_and_runs_the_others(write, tmp_path):
    lines = ["\ufeff# goals", "t0_part0: bridge, start; link0", "", "t1_prat1", "t0_part0: t1_part1", "t1_part1 start"]
    goals, library = write("\r\n".join([*lines, "'t1_part1'"]), "goals.txt"), write(family_library(2))
    command = [sys.executable, "-m", "lakatos", "prove", library, "--goals", goals, "--json", "--jobs", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(record["name"], record["status"]) for record in records] == [
        ("t0_part0", "proved"),
        ("t1_part1", "proved"),
    ]
    assert records[0]["statement"] == "![X]: (p0(X) => (?[Y]: goal(X,Y)))"
    assert [line.split(": ")[0] for line in done.stderr.splitlines()] == [
        f"{goals}:{at}" for at in ("4:1", "5:11", "6:10")
    ]
    assert "did you mean 't1_part1'" in done.stderr
    assert done.returncode == 2


def test_a_countermodel_does_not_outlive_an_axiom_added_after_its_goal(write, tmp_path):
    def prove(more):
        library = write("fof(a, axiom, p(a)). fof(goal, conjecture, p(b))." + more)
        (record,) = lakatos.prove(library, timeout=2, ledger=tmp_path / "ledger.db", jobs=1)
        return record

    first = prove("")
    assert first.status == "falsified"
    assert prove("fof(apart, axiom, a != b).").entry.key == first.entry.key
    assert prove("fof(new, axiom, q(b)).").status == "falsified"
    assert prove("fof(same, axiom, a = b).").status == "open"
    assert lakatos.audit(tmp_path / "ledger.db", problem=tmp_path / "library.p", jobs=1).passes()


FALSE_THEOREM = """
fof(a, axiom, p(a)). fof(wrong, theorem, ![X]: p(X)). fof(needs_it, theorem, p(b)). fof(does_not, theorem, ?[X]: p(X)).
"""


@pytest.mark.parametrize("goals", [None, ["does_not", "needs_it", "wrong"]])
def test_nothing_is_proved_from_a_falsified_theorem(write, tmp_path, goals):
    found = verdicts(lakatos.prove(write(FALSE_THEOREM), goals, timeout=5, ledger=tmp_path / "ledger.db", jobs=2))
    assert found == {"wrong": ("falsified", []), "needs_it": ("open", []), "does_not": ("proved", ["a"])}
    assert lakatos.audit(tmp_path / "ledger.db", jobs=1).passes()


def test_a_stored_proof_falls_with_the_theorem_that_it_uses(write, session):
    def prove(*goals):
        return verdicts(lakatos.prove(write(FALSE_THEOREM), goals, timeout=5, session=session))["needs_it"]

    assert prove("needs_it") == ("proved", ["wrong"])
    assert prove("needs_it", "wrong") == prove("needs_it") == ("open", [])


def test_an_axiom_that_is_shown_to_be_independent_is_still_a_premise(write, tmp_path):
    library = write(FALSE_THEOREM.replace("wrong, theorem", "wrong, axiom"))
    found = verdicts(lakatos.prove(library, ["wrong", "needs_it"], timeout=5, ledger=tmp_path / "ledger.db", jobs=1))
    assert found == {"wrong": ("falsified", []), "needs_it": ("proved", ["wrong"])}
    assert lakatos.audit(tmp_path / "ledger.db", jobs=1).passes()


def test_a_premise_may_have_a_name_that_tstp_gives_a_meaning(write, tmp_path):
    library = write("fof(unknown, axiom, p(a) & q). fof(file, axiom, q => r). fof(c_0_3, theorem, ?[X]: (p(X) & r)).")
    assert lakatos.prove(library, ledger=tmp_path / "ledger.db", jobs=1)[0].status == "proved"
    assert lakatos.audit(tmp_path / "ledger.db", jobs=1).passes()

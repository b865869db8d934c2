import csv
import io
import json
import random
from pathlib import Path

import openpyxl
import pytest
from support import records, run, statement

import lakatos
from lakatos.auditing.reports.reading import read_report
from lakatos.auditing.reports.witnesses import read_witness
from lakatos.provers.first_order.eprover import find_e, run_e

EXAMPLES = Path(__file__).parents[2] / "examples"
GOLDBACH = "forall n in Nat: n >= 4 and n % 2 = 0 -> exists p in 2..n: isprime(p) and isprime(n - p)"
HEADER = ["name", "statement", "status", "witness"]
ROWS = [
    ["pair", "forall a, b in Nat: a + b < 9", "falsified", "a = 4, b = 5"],
    ["square", "forall x in Real: x^2 >= 0", "proved", ""],
    ["either", "![X,Y]: (p(X,Y) | ~p(X,Y))", "open", ""],
]


@pytest.fixture(scope="module")
def session():
    with lakatos.Session(None, jobs=1) as opened:
        yield opened


def delimited(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows(rows)
    return text.getvalue()


def audit(folder, session, rows, **options):
    (path := folder / "report.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return {claim.name: claim for claim in lakatos.audit(path, session=session, **({"timeout": 30} | options))}


def read(path):
    errors = []
    rows = read_report(path, errors.append)
    return [[row.name, row.statement, row.claimed.value, row.witness or ""] for row in rows], list(map(str, errors))


OBJECTS = [dict(zip(HEADER, row)) for row in ROWS]
SAVED = {
    "plain.csv": delimited([HEADER, *ROWS]),
    "excel.csv": "\ufeffsep=;\r\n" + delimited([HEADER, *ROWS, [""] * 4], ";"),
    "tabs.txt": delimited([HEADER, *ROWS], "\t"),
    "titled.csv": delimited(
        [["Results, by me, 2026"], [], HEADER, ROWS[0], ["Part two"], HEADER, *ROWS[1:], ["Total", "", 3]]
    ),
    "typed.csv": "\n".join(",".join(row) for row in [HEADER, *ROWS]),
    "shuffled.csv": delimited(
        [["Counter-example", " VERDICT", "Notes", "Formula", "ID"], *([w, s.upper(), "x", t, n] for n, t, s, w in ROWS)]
    ),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, OBJECTS)),
    "list.json": json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"author": "me", "results": OBJECTS}),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_report_reads_the_same_however_it_is_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name].encode())
    assert str(read(tmp_path / name)).replace(", ", ",") == str((ROWS, [])).replace(", ", ",")


def test_a_workbook_is_read_from_the_sheets_with_the_claims(tmp_path):
    book = openpyxl.Workbook()
    for number in range(50):
        book.active.append([number] * 9)
    sheet = book.create_sheet("claims")
    for row in [["A title"], HEADER, [*ROWS[0][:2], False, ROWS[0][3]], [*ROWS[1][:2], True]]:
        sheet.append(row)
    sheet = book.create_sheet("more claims")
    for row in [["Another title"], HEADER[::-1], ROWS[2][::-1]]:
        sheet.append(row)
    book.save(tmp_path / "report.xlsx")
    assert read(tmp_path / "report.xlsx") == (ROWS, [])


def test_the_usual_words_for_statuses_are_read_and_others_refused(tmp_path):
    words = {
        "proved": [
            "True",
            "Theorem",
            "proved (Z3)",
            "% SZS status Theorem for t3",
            "✓",
            "Unsatisfiable",
            "true for all n",
        ],
        "falsified": ["FALSE", "disproved", "CounterSatisfiable", "Counter-example", "false at n = 40"],
        "open": ["unknown", "GaveUp", "Timeout", "not proved", "?", "conjecture"],
        "vacuous": ["ContradictoryAxioms"],
        "conditional": ["conditional on RH", "proved assuming RH"],
    }
    given = [(word, status) for status, group in words.items() for word in group]
    rows = [
        ["n", "1 = 1", word]
        for word in [*dict(given), "true?", "prooved", "", "true for n < 100", "holds for all n > 5"]
    ]
    (tmp_path / "r.csv").write_text(delimited([HEADER[:3], *rows]))
    found, errors = read(tmp_path / "r.csv")
    assert [row[2] for row in found] == [status for _, status in given]
    assert len(errors) == 5 and f"r.csv:{len(given) + 3}" in errors[1] and "'proved'" in errors[1]


@pytest.mark.parametrize(
    "written",
    ["a = 1/2, b = max(2, 3)", "b=max(2, 3); a=1/2", "a=1/2 b=max(2, 3)", "(a, b) = (1/2, max(2, 3))", "1/2, max(2, 3)",
     "(1/2, max(2, 3))", "{'a': '1/2', 'b': 'max(2, 3)'}", '{"a": "1/2", "b": "max(2, 3)"}', ["1/2", "max(2, 3)"]],
)  # fmt: skip
def test_a_witness_is_read_as_people_write_it(written):
    assert read_witness(written, statement("forall a, b in Real: a > b")) == {"a": "1/2", "b": "max(2, 3)"}


def test_each_planted_fault_is_caught_among_honest_claims(tmp_path, session):
    rng, rows, expected = random.Random(3), [], {}
    true, false = "forall x in Real: x^2 + {k} > x", "forall n in Nat: n^2 != {k}^2"
    empty, square = "forall x in Real: x^2 + {k} < 0 -> x = 1", "forall x in Real: x^2 + {k} > 0"
    kinds = [
        ("stands", true, "theorem", {}),
        ("stands", false, "disproved", {}),
        ("stands", false, "false", {"witness": "n = {k}"}),
        ("stands", empty, "vacuous", {}),
        ("stands", "forall x in Real: {k}*x/x = {k}", "conditional", {}),
        ("stands", square, "proved", {"proof": '{"steps": []}'}),
        ("stands", true, "proved", {"proof": "Complete the square."}),
        ("stands", "forall n in Nat: f(n) > n", "true", {"definitions": "def f(n) = n + {k}"}),
        ("stands", "forall G in Graph: size(G) < order(G) + 0*{k}", "false", {"witness": "G = Bw"}),
        ("fails", false, "true", {}),
        ("fails", f"fact given: {false}", "true", {}),
        ("fails", true, "false", {}),
        ("fails", false, "false", {"witness": "n = {k} + 1"}),
        ("fails", false, "false", {"witness": "n = -{k}"}),
        ("fails", false, "false", {"witness": "m = {k}"}),
        ("fails", "forall x in Real: {k}/x > 0", "false", {"witness": 0}),
        ("fails", true, "proved", {"proof": '{"steps": []}'}),
        ("fails", "forall x in Real: x > {k} -> x > 1", "vacuous", {}),
        ("fails", "forall x in Real: sqrt(-{k} - x^2) > 0", "proved", {}),
        ("unknown", "forall x in Real: {k}*x/x = {k}", "proved", {}),
        ("outdated", true, "open", {}),
        ("outdated", false, "unknown", {}),
        ("flagged", empty, "proved", {}),
        ("flagged", empty, "proved", {"proof": '{"steps": []}'}),
        ("flagged", false, "false", {"witness": "see the appendix"}),
        ("flagged", false, "false", {"witness": "source: the appendix"}),
    ]
    for number, (outcome, text, status, more) in enumerate(rng.sample(kinds, len(kinds))):
        row = json.dumps({"name": f"claim {number}", "statement": text, "status": status, **more})
        rows.append(json.loads(row.replace("{k}", str(rng.randint(2, 60)))))
        expected[f"claim {number}"] = outcome
    claims = audit(tmp_path, session, rows, timeout=30)
    assert list(claims) == list(expected)
    assert [claim for name, claim in claims.items() if claim.outcome != expected[name]] == []


def test_a_fact_is_never_taken_on_trust(tmp_path, session):
    rows = [
        {"name": "given", "statement": f'fact "Everyone": {GOLDBACH}', "status": "proved"},
        {"name": "copy", "statement": GOLDBACH.replace("n >= 4", "n >= 6"), "status": "proved"},
        {"name": "honest", "statement": GOLDBACH, "status": "open"},
    ]
    assert [claim.stands for claim in audit(tmp_path, session, rows, timeout=0.3).values()] == [None, None, True]


def test_first_order_claims(tmp_path, session):
    commutes, theory = "![X,Y]: mult(X,Y) = mult(Y,X)", str(EXAMPLES / "groups.p")
    problem = "fof(a, axiom, ![X]: (p(X) => q(X))). fof(b, axiom, p(c)). fof(g, conjecture, q(c))."
    infinite = "cnf(one, axiom, s(X) != s(Y) | X = Y). cnf(two, axiom, s(X) != z)."
    proof = run_e(find_e(), problem, 20).proof.text
    (tmp_path / "g.p").write_text(problem)
    kinds = [
        ("stands", "![X]: (p(X) => p(X))", "Theorem", {}),
        ("stands", "p & ~p", "Unsatisfiable", {}),
        ("stands", "p => q", "CounterSatisfiable", {"witness": {"size": 1, "tables": {"p": [1], "q": [0]}}}),
        ("stands", "![X]: mult(X,e) = X", "Theorem", {"problem": theory}),
        ("stands", "g.p", "Theorem", {}),
        ("stands", problem, "Theorem", {"proof": proof}),
        ("fails", problem, "Theorem", {"proof": proof.replace("(~q(c))", "(~q(X1))")}),
        ("fails", "p => q", "CounterSatisfiable", {"witness": {"size": 1, "tables": {"p": [1], "q": [1]}}}),
        ("fails", "![X]: mult(X,X) = e", "Theorem", {"problem": theory}),
        ("flagged", "fof(a, axiom, p & ~p). fof(g, conjecture, q).", "Theorem", {}),
        ("unknown", f"{infinite} cnf(n, negated_conjecture, s(z) != z).", "Satisfiable", {}),
        ("outdated", "g.p", "GaveUp", {}),
        ("unknown", commutes, "Theorem", {"premises": ["commutativity"]}),
        ("unknown", commutes, "falsified", {"premises": []}),
        ("stands", commutes, "open", {"premises": []}),
        ("stands", "p | ~p", "proved", {"premises": []}),
        ("fails", "p", "proved", {"premises": []}),
        ("stands", "true", "proved", {"problem": theory}),
        ("stands", "p | ~p", "Tautology", {"problem": theory}),
        ("unknown", "![X]: mult(X,e) = X", "Tautology", {"problem": theory}),
        ("unknown", commutes, "CounterTheorem", {"problem": theory}),
        ("fails", "![X]: mult(X,e) = X", "CounterTheorem", {"problem": theory}),
    ]
    rows = [
        {"name": f"c{n}", "statement": text, "status": word, **more} for n, (_, text, word, more) in enumerate(kinds)
    ]
    claims = audit(tmp_path, session, rows).values()
    assert [claim for claim, kind in zip(claims, kinds, strict=True) if claim.outcome != kind[0]] == []


def test_a_theorem_of_a_library_is_not_its_own_premise(tmp_path, session):
    (library := tmp_path / "l.p").write_text("fof(a, axiom, p). fof(fair, theorem, p | q). fof(foul, theorem, q).")
    claims = audit(
        tmp_path, session, [{"name": name, "status": "Theorem"} for name in ("fair", "foul")], problem=library
    )
    assert [claim.stands for claim in claims.values()] == [True, False]


def test_lean_claims_have_the_meaning_that_lean_gives_them(tmp_path, session):
    kinds = [
        ("stands", "∀ n : Nat, n - (n + 1) = 0", "proved", {}),
        ("fails", "theorem t (n : Nat) : n - 1 + 1 = n", "proved", {}),
        ("stands", "theorem t (n : Nat) : n - 1 + 1 = n", "false", {"witness": "n = 0"}),
        ("fails", "theorem t (n : Nat) : n ≤ n + 1 := by sorry", "proved", {}),
        ("stands", "theorem t (l : List Nat) : l ++ [] = l", "proved", {"proof": "by simp"}),
        ("unknown", "theorem t (l : List Nat) : l.reverse = l", "proved", {}),
    ]
    rows = [
        {"name": f"c{n}", "statement": text, "status": word, **more} for n, (_, text, word, more) in enumerate(kinds)
    ]
    claims = audit(tmp_path, session, rows).values()
    assert [claim for claim, kind in zip(claims, kinds, strict=True) if claim.outcome != kind[0]] == []


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_our_own_export_stands(tmp_path, session, kind):
    text = """def double(n) = 2*n
even: forall n in Nat: double(n) % 2 = 0
negative: -1 < 0
pair: forall a in Int, x in Real: x^2 != 2 or a > 0
partial: forall x in Real: x/x = 1
group: forall H in SimpleGroup: group_order(H) > 60"""
    lakatos.check(text, ledger=tmp_path / "l.db", jobs=1)
    lakatos.export(kind, out=tmp_path / f"r.{kind}", ledger=tmp_path / "l.db")
    assert [claim.outcome for claim in lakatos.audit(tmp_path / f"r.{kind}", session=session)] == ["stands"] * 5


def test_a_bad_row_is_reported_and_the_others_still_run(tmp_path):
    (tmp_path / "r.csv").write_text("name,statement,status\ntypo,isprme(7),true\nfine,2 < 1,false\n")
    result = run("audit", "r.csv", "--json", folder=tmp_path)
    assert result.returncode == 2 and "r.csv:2" in result.stderr and "isprime" in result.stderr
    assert [record["stands"] for record in records(result).values()] == [None, True]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["r.csv"]


def test_the_tutorial_claims_every_row_of_the_table(tmp_path, session):
    rows = read(EXAMPLES / "prime_table_report.csv")[0]
    stated = {f"{name}: {text}" for name, text, _, _ in rows}
    lines = (EXAMPLES / "prime_table.conj").read_text().splitlines()
    assert {line.partition("  #")[0] for line in lines if line.startswith("row")} <= stated
    assert {status for _, _, status, _ in rows} == {"proved"}
    (path := tmp_path / "part.csv").write_text(delimited([HEADER, rows[1], rows[2], rows[6]]))
    claims = lakatos.audit(path, session=session, timeout=60)
    assert [claim.stands for claim in claims] == [True, False, False]


def test_a_report_with_no_claim_does_not_pass(tmp_path, session):
    (tmp_path / "r.csv").write_text("name,statement,status\n")
    with pytest.raises(lakatos.LakatosError, match="no claim"):
        lakatos.audit(tmp_path / "r.csv", session=session)


def stands(claims):
    return {name: claim.stands for name, claim in claims.items()}


def test_a_row_that_names_a_theorem_of_its_file_is_about_that_theorem(tmp_path, session):
    library = str(EXAMPLES / "sets.p")
    rows = [
        {"name": "union_commutes", "problem": library, "status": "proved"},
        {"name": "subset_reflexive", "problem": library, "status": "false"},
        {"name": "empty_is_least", "statement": library, "status": "proved"},
    ]
    found = stands(audit(tmp_path, session, rows))
    assert found == {"union_commutes": True, "subset_reflexive": False, "empty_is_least": True}


def test_axioms_that_cannot_be_read_are_not_taken_for_none(tmp_path, session):
    (tmp_path / "axioms.txt").write_text("fof(a, axiom, p(a)).")
    rows = [
        {"name": f"{axioms} {status}", "statement": "?[X]: p(X)", "axioms": axioms, "status": status}
        for axioms in ("axioms.txt", "p(a)")
        for status in ("true", "false")
    ]
    assert list(stands(audit(tmp_path, session, rows)).values()) == [True, False, None, None]


def test_no_claim_stands_on_a_theorem_that_the_audit_falsifies(tmp_path, session):
    premise, goal = "fof(wrong, theorem, ![X]: p(X)).\n", "fof(next, conjecture, p(b)).\n"
    (library := tmp_path / "library.p").write_text(premise + goal.replace("conjecture", "theorem"))
    proof = run_e(find_e(), premise + goal, 10).proof.text
    for supplied, expected in ((proof, False), (None, None)):
        rows = [{"name": "next", "status": "proved", "proof": supplied}, {"name": "wrong", "status": "proved"}]
        assert stands(audit(tmp_path, session, rows, problem=library, timeout=5)) == {"next": expected, "wrong": False}


def test_a_witness_may_leave_out_a_variable_that_runs_over_a_range(tmp_path, session):
    text = "forall n in Nat: n > 1 -> forall k in 2..n - 1: n % k != 0"
    rows = [{"name": given, "statement": text, "status": "false", "witness": given} for given in ("n=9", "n=7", "k=2")]
    assert stands(audit(tmp_path, session, rows)) == {"n=9": True, "n=7": None, "k=2": False}


@pytest.mark.parametrize("status", ["true (for n < 40)", "verified (n < 40)", "holds [up to 39]", "true - except 40"])
def test_a_limit_in_a_remark_is_not_dropped_from_a_status(tmp_path, status):
    (path := tmp_path / "report.csv").write_text(delimited([HEADER, ["a", "1 = 1", status, ""]]))
    rows, (error,) = read(path)
    assert not rows and "is not a status" in error


def test_an_exported_name_is_not_taken_for_a_comment(tmp_path):
    lakatos.check("`# 1`: 1 = 2\n`// 2`: 2 = 3", ledger=tmp_path / "ledger.db", jobs=1)
    lakatos.export("csv", out=tmp_path / "all.csv", ledger=tmp_path / "ledger.db")
    assert read(tmp_path / "all.csv") == ([["# 1", "1 = 2", "falsified", ""], ["// 2", "2 = 3", "falsified", ""]], [])


def test_a_proof_of_a_library_theorem_may_use_only_what_precedes_it(tmp_path, session):
    premise, goal = "fof(a, axiom, p(a)).\n", "fof(t, theorem, ?[X]: p(X)).\n"
    proof, library = tmp_path / "proof.tstp", tmp_path / "library.p"
    proof.write_text(run_e(find_e(), premise + goal.replace("theorem", "conjecture"), 10).output)
    for text, expected in ((premise + goal, True), (goal + premise, False)):
        library.write_text(text)
        assert [claim.stands for claim in lakatos.audit(proof, problem=library, session=session)] == [expected]

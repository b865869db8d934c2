import random
import re

import pytest
from support import records, run

import lakatos
from lakatos.auditing.tstp.checking import check_refutation
from lakatos.language.tptp.derivations import read_derivation
from lakatos.language.tptp.parser import parse_statements
from lakatos.provers.first_order.eprover import find_e, run_e

PROBLEM = """
fof(some, axiom, ![X]: ?[Y]: (r(X,Y) & ?[Z]: s(Y,Z))).
fof(cases, axiom, (p1 & p2 & p3) | (q1 & q2 & q3) | (r1 & r2 & r3) | ![X]: (t(X) & u(X))).
fof(none, axiom, ~p1 & ~q2 & ~r3).
fof(goal, conjecture, ![X]: ?[Y,Z]: (r(X,Y) & s(Y,Z) & t(Z))).
"""


def checked(problem, proof):
    entries = list(parse_statements(problem, "<problem>", {}))
    return check_refutation(find_e(), read_derivation(proof), entries, 20)


def step(name, formula, *parents, role="plain"):
    return f"fof({name}, {role}, {formula}, inference(rule, [status(thm)], [{', '.join(parents)}])).\n"


@pytest.fixture(scope="module")
def proof():
    text = run_e(find_e(), PROBLEM, 20, ["--auto", "--definitional-cnf=3"]).proof.text
    assert "skolemize" in text and "introduced(definition)" in text
    return text


def test_a_real_proof_with_skolem_functions_and_definitions_is_confirmed(proof):
    result = checked(PROBLEM, proof)
    assert result.holds and set(result.used) == {"some", "cases", "none", "goal"}
    lines = proof.splitlines()
    random.Random(0).shuffle(lines)
    assert checked(PROBLEM, "\n".join(lines)).holds


def test_a_proof_with_a_clause_negated_or_a_step_removed_is_rejected(proof):
    rng, lines = random.Random(1), proof.splitlines()
    clauses = [place for place, line in enumerate(lines) if line.startswith("cnf") and "$false" not in line]
    for place in rng.sample(clauses, 4):
        flipped = re.sub(r", \((~?)", lambda found: ", (" + "~" * (not found[1]), lines[place], count=1)
        assert checked(PROBLEM, "\n".join([*lines[:place], flipped, *lines[place + 1 :]])).holds is False
    for place in rng.sample(range(len(lines)), 4):
        assert checked(PROBLEM, "\n".join(lines[:place] + lines[place + 1 :])).holds is False


# Each problem is satisfiable, so each of these refutations has to be rejected.
A, NOT_A, SOME = "fof(a, axiom, p(c)).\n", "fof(n, axiom, ~p(c)).\n", "fof(a, axiom, ?[X]: p(X)).\n"
GOAL, END = "fof(g, conjecture, p(c)).\n", step("end", "$false", "x", "n")
SWAP = "fof(a, axiom, ![X]: ?[Y]: r(X,Y)).\nfof(n, axiom, ![Y]: ?[X]: ~r(X,Y)).\n"
COPY = "fof(n, axiom, c != d).\n"
TWO = "fof(a, axiom, (?[X]: p(X)) & ?[X]: ~p(X)).\n"
FORGERIES = {
    "a leaf from nowhere": (NOT_A, NOT_A + "fof(x, axiom, p(c)).\n" + END, "not a formula of the problem"),
    "a leaf under a true name": (
        SOME + NOT_A,
        NOT_A + "fof(x, axiom, p(c), file('f', a)).\n" + END,
        "not what the problem calls a",
    ),
    "the conjecture as an axiom": (
        GOAL,
        "fof(n, negated_conjecture, ~p(c)).\nfof(x, axiom, p(c), file('f', g)).\n" + END,
        "for granted",
    ),
    "the conjecture not negated": (GOAL, GOAL + step("n", "~p(c)", "g") + step("x", "p(c)", "g") + END, "not follow"),
    "an axiom called a conjecture": (A, A + "fof(n, conjecture, p(c)).\n" + step("x", "p(c)", "a") + END, "leaf"),
    "a circle": (NOT_A, NOT_A + step("x", "p(c)", "y") + step("y", "p(c)", "x") + END, "circle"),
    "its own parent": (NOT_A, NOT_A + step("x", "p(c)", "x") + END, "circle"),
    "a missing parent": (NOT_A, NOT_A + END, "not in the proof"),
    "no end": (A, A + step("x", "?[X]: p(X)", "a"), "never reaches"),
    "a name used twice": (NOT_A, NOT_A + step("x", "$true") + step("x", "p(c)") + END, "name of another"),
    "no parents": (NOT_A, NOT_A + step("x", "p(c)") + END, "no tautology"),
    "an old Skolem constant": (SOME + NOT_A, SOME + NOT_A + step("x", "p(c)", "a") + END, "not follow"),
    "a Skolem constant used twice": (
        TWO,
        TWO + step("x", "p(sk)", "a") + step("n", "~p(sk)", "a") + END,
        "says more",
    ),
    "a Skolem function without its argument": (SWAP, SWAP + step("x", "![X]: r(X,sk)", "a") + END, "says more"),
    "a Skolem function of the wrong argument": (
        COPY,
        COPY + step("x", "![X,Y]: (f(X) = Y & g(Y) = g(Y))") + END,
        "says more",
    ),
    "a definition of an old symbol": (
        NOT_A,
        NOT_A + "fof(x, plain, p(c) <=> $true, introduced(definition)).\n" + END,
        "no tautology",
    ),
    "a definition that bites its tail": (
        COPY,
        COPY + "fof(x, plain, e <=> ~e, introduced(definition)).\n" + END,
        "says more",
    ),
    "a definition with a loose variable": (
        COPY,
        COPY + "fof(x, plain, ![X]: (e <=> X = c), introduced(definition)).\n" + END,
        "says more",
    ),
    "a definition made twice": (
        COPY,
        "fof(x, plain, e <=> $true, introduced(definition)).\nfof(n, plain, e <=> $false, introduced(definition)).\n"
        + END,
        "no tautology",
    ),
}


@pytest.mark.parametrize("kind", FORGERIES)
def test_a_forgery_is_rejected(kind):
    problem, proof, words = FORGERIES[kind]
    result = checked(problem, proof)
    assert result.holds is False and words in result.why


def test_a_skolem_function_cannot_see_the_variables_of_another():
    assert not checked(COPY, COPY + step("x", "![X,Y]: (g(Y) = X | f(X) != f(X))") + END).holds


def test_a_step_that_tells_numerals_apart_is_not_called_wrong():
    problem = "fof(n, axiom, 1 = 2).\n"
    steps, entries = read_derivation(problem + step("end", "$false", "n")), list(parse_statements(problem, "", {}))
    assert check_refutation(find_e(), steps, entries, 1).holds is None


def test_the_styles_of_other_provers_are_confirmed():
    problem = "fof(a, axiom, (![X]: ?[Y]: r(X,Y)) | ![Z]: ?[W]: s(Z,W)).\nfof(n, axiom, ![Y]: (~r(c,Y) & ~s(c,Y))).\n"
    branching = step("x", "![X,Z]: (r(X,f(X)) | s(Z,g(Z)))", "a")
    assert checked(problem, problem + branching + END).holds
    problem = "fof(a, axiom, ![X]: ?[Y]: (r(X,Y) & p(Y))).\nfof(n, axiom, ![Y]: ~(r(c,Y) & p(Y))).\n"
    choice = (
        "fof(ch, plain, ![X]: ((?[Y]: (r(X,Y) & p(Y))) => (r(X,sK0(X)) & p(sK0(X)))), introduced(choice_axiom,[])).\n"
    )
    assert checked(problem, problem + choice + step("x", "![X]: (r(X,sK0(X)) & p(sK0(X)))", "a", "ch") + END).holds
    clauses = "cnf(x1, plain, r(A,sk(A)), inference(clausify,[status(esa)],[a])).\n"
    clauses += "cnf(x2, plain, p(sk(B)), inference(clausify,[status(esa)],[a : [bind(X,$fot(B))]])).\n"
    assert checked(problem, problem + clauses + step("end", "$false", "x1", "x2", "n")).holds


def test_a_proof_is_audited_against_the_problem_that_it_names(tmp_path, proof):
    problem, path = tmp_path / "cases.p", tmp_path / "found.out"
    path.write_text(f"chatter\n# SZS output start\n{proof.replace('<stdin>', '/gone/cases.p')}# SZS output end\nmore")
    with lakatos.Session(None, jobs=2) as session:

        def outcome(**options):
            (claim,) = lakatos.audit(path, session=session, **options)
            return claim.name, claim.found, claim.outcome

        assert outcome() == ("goal", "conditional", "unknown")
        problem.write_text(PROBLEM + "fof(absurd, axiom, p1).")
        assert outcome(timeout=200) == ("goal", "vacuous", "flagged")
        problem.write_text(PROBLEM.replace("~q2", "~q1"))
        assert outcome() == ("goal", "invalid", "fails")
    (tmp_path / "other.p").write_text(PROBLEM)
    result = run("audit", path, "other.p", "--json", folder=tmp_path)
    assert result.returncode == 0 and records(result)["goal"]["stands"] is True


def test_two_conjectures_are_not_proved_by_denying_both(tmp_path):
    problem = "fof(g, conjecture, p).\nfof(h, conjecture, ~p).\n"
    (tmp_path / "two.p").write_text(problem)
    (tmp_path / "two.tstp").write_text(problem + step("end", "$false", "g", "h"))
    (claim,) = lakatos.audit(tmp_path / "two.tstp")
    assert claim.stands is False and "only that one of them holds" in claim.why

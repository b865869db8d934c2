import re
from pathlib import Path

import pytest
from support import statement

import lakatos
from lakatos.lean.library import MATHLIB
from lakatos.lean.names import KEYWORDS
from lakatos.lean.toolchain import Toolchain
from lakatos.processes.installers import LEAN_VERSION
from lakatos.verifiers.chain import Chain, Options

STATEMENTS = """
def a(n) = if n <= 1 then n else a(n - 1) + 2*a(n - 2)
linear: forall a, b in Int: a % 4 = 1 and b % 6 = 3 -> (a + b) % 2 = 0
mul_pos: forall x in Real: x > 0 -> x + 1/x >= 2
theorem: forall fun, K, h in Nat: fun - K + K + h >= fun
`-/ #exit /-`: forall n in Nat: n - 1 >= 0
factorial: forall n in Nat: n >= 4 -> factorial(n) > 2^n
small: forall n in Nat: a(n) < 40
half: forall x in Real: x^2 >= x
partial: forall x in Real: x/x = 1
empty: forall n in Int: 2*n = 7 -> n > 100
beyond: forall x in Real: exp(x) > 0
"""
RESTING = """
fact gap "a conjecture": forall n in Nat: n >= 1 -> primepi(n^2 + n) > primepi(n^2)
weaker: forall n in Nat: n >= 1 -> primepi(n^2 + n) >= primepi(n^2) + 1/2
"""
# Only what the export's plumbing needs of Mathlib, with Rat for the reals.
STAND_IN = """
notation "ℕ" => Nat
notation "ℤ" => Int
notation "ℝ" => Rat
class Field (K : Type) extends Lean.Grind.Field K
class LinearOrder (K : Type) extends LE K, LT K, Std.LawfulOrderLT K, Std.IsLinearOrder K
class IsStrictOrderedRing (K : Type) [Field K] [LinearOrder K] : Prop extends Lean.Grind.OrderedRing K
instance : Field Rat := {}
instance : LinearOrder Rat := {}
instance : IsStrictOrderedRing Rat := {}
attribute [instance low] Lean.Grind.Semiring.natCast Lean.Grind.Ring.intCast
macro "ring1" : tactic => `(tactic| ((repeat clear ‹(_ : Prop)›); grobner))
variable {K : Type} [Field K] [LinearOrder K] [IsStrictOrderedRing K]
"""


def exported(ledger, folder, **options):
    note = lakatos.export("lean", out=folder, ledger=ledger, timeout=120, **options).note
    return note, {path.stem: path.read_text() for path in (folder / "Conjectures").iterdir()}


def declared(text):
    return re.findall(r"^(?:protected )?theorem (\S+)", text, re.MULTILINE)


def test_the_project_builds_and_keeps_sorry_apart(tmp_path):
    ledger = tmp_path / "ledger.db"
    lakatos.check(STATEMENTS, ledger=ledger, timeout=60, jobs=1)
    lakatos.check(RESTING, ledger=ledger, timeout=6, jobs=1)
    note, files = exported(ledger, tmp_path / "out", status=list(lakatos.Status))
    assert note == "Lean has checked 10."
    assert [name for name, text in files.items() if "sorry" in text] == ["Unchecked"]
    assert declared(files["Unchecked"]) == ["gap"] and not any("axiom" in text for text in files.values())
    assert re.search(r"theorem weaker \(given_gap : ∀", files["Theorems"])
    assert "theorem mul_pos (x : K) (h₁ : x > 0) : x + 1 / x ≥ 2 := by" in files["Theorems"]
    assert "theorem half : ¬(∀ (x : K), x ^ 2 ≥ x) := by" in files["Theorems"]
    assert "def factorial" in files["Prelude"] and "totient" not in files["Prelude"]
    without_lean = {record.name for record in lakatos.status(ledger=ledger) if "lean" not in record.checked_by}
    assert without_lean == {"beyond", "gap", "weaker"}
    Toolchain.find(tmp_path / "out").output("lake", "build", seconds=600)


def test_names_stay_text_and_apart(tmp_path):
    ledger = tmp_path / "ledger.db"
    for step, name in enumerate(["a_rec", "a_rec_eq", '`» -/ " /-`'], 1):
        text = f"def a(n) = if n = 0 then 0 else a(n - 1) + {step}\ndef `2é`(n) = if n = 0 then 1 else `2é`(n - 1)\n"
        lakatos.check(
            f"{text}{name}: forall `-/ »` in Nat: a(`-/ »`) < `2é`(`-/ »`)", ledger=ledger, timeout=60, jobs=1
        )
    lakatos.check('fact odd "-/ «x» /-": forall n in Nat: n != 5', ledger=ledger, timeout=60, jobs=1)
    (tmp_path / "t.csv").write_text('"-/ a\n""b"" /-",c\n1,2\n')
    lakatos.check('forall r in Row: `-/ a "b" /-`(r) > c(r)', table=tmp_path / "t.csv", ledger=ledger, jobs=1)
    note, files = exported(ledger, tmp_path / "out", status=["falsified"])
    assert note == "Lean has checked 4." and files["Theorems"].count("termination_by") == 4
    assert "Not stated here" in files["Unchecked"]
    Toolchain.find(tmp_path / "out").output("lake", "build", seconds=600)


def test_a_lemma_comes_before_the_theorem_that_uses_it(tmp_path):
    ledger = tmp_path / "ledger.db"
    recursion = "def a(n) = if n = 0 then 1 else 3*a(n - 1) + 1\n"
    lakatos.check(recursion + "grows: forall n in Nat: a(n) > n", ledger=ledger, timeout=60, jobs=1)
    with lakatos.Session(ledger, jobs=1) as session:
        chain = Chain(session.ledger, session.pool, Options(60, only_stages=["z3"]))
        user = statement(recursion + "user: forall m, n in Nat: a(m) + a(n) > m + n + 1")
        [(_, record)] = filter(None, chain.settle([user]))
    assert record.verdict.basis[0].assumes
    _, files = exported(ledger, tmp_path / "out", names=["user"])
    assert declared(files["Theorems"]) == ["a_rec_eq", "grows", "user"]
    assert "Conjectures.grows" in files["Theorems"] and "theorem user (m n : Nat) :" in files["Theorems"]
    Toolchain.find(tmp_path / "out").output("lake", "build", seconds=600)


@pytest.mark.parametrize(
    ("text", "signature"),
    [
        ("forall n in Nat: primepi(2*n) <= 2", "¬(∀ (n : ℕ), Nat.primeCounting (2 * n) ≤ 2)"),
        ("forall n in Nat: n >= 1 -> primepi(2*n) >= primepi(n) + 1", "(given_"),
        ("forall n in Nat: sum(k for k in 1..n) >= n", "(∑ k ∈ Finset.Icc (1 : ℕ) n, k : ℕ) ≥ n"),
        ("forall x in Real: exp(x) + abs(x) < sqrt(x^2)", "Real.exp x + |(x : ℝ)| < Real.sqrt (x ^ 2)"),
        ("forall G in Graph: maximum_degree(G) < order(G)", "(G : SimpleGraph V_G) : G.maxDegree < "),
    ],
)
def test_statements_in_mathlibs_terms_wait_for_a_project(tmp_path, text, signature):
    lakatos.check(f"it: {text}", ledger=tmp_path / "ledger.db", timeout=20, jobs=1)
    note, files = exported(tmp_path / "ledger.db", tmp_path / "out", names=["it"], mathlib=True)
    assert signature in " ".join(files["Unchecked"].split()) and declared(files["Theorems"]) == []
    assert "--project" in note and files["Prelude"].startswith("import Mathlib")


def test_a_project_checks_the_mathlib_form(tmp_path):
    lemmas = (Path(lakatos.__file__).parent / "lean" / MATHLIB.files[0]).read_text().split("\n\n")
    project = tmp_path / "project"
    project.mkdir()
    (project / "Mathlib.lean").write_text("\n".join([STAND_IN, *(b for b in lemmas if b.startswith("-- Mathlib"))]))
    (project / "lakefile.toml").write_text('name = "own"\n[[lean_lib]]\nname = "Mathlib"\n')
    (project / "lean-toolchain").write_text(f"leanprover/lean4:v{LEAN_VERSION}\n")
    Toolchain.find(project).output("lake", "build", "Mathlib", seconds=600)
    ledger = tmp_path / "ledger.db"
    lakatos.check("it: forall x in Real: x > 0 -> x + 1/x >= 2", ledger=ledger, timeout=60, jobs=1, checker="exact")
    note, files = exported(ledger, tmp_path / "out", mathlib=True, project=project)
    assert note == "Lean has checked 1." and "theorem it (x : ℝ) (h₁ : x > 0)" in files["Theorems"]
    assert "theorem mul_pos" not in files["Prelude"]


def test_every_keyword_of_lean_is_known(tmp_path):
    table = "(Lean.Parser.getTokenTable (← Lean.getEnv)).values"
    (tmp_path / "Tokens.lean").write_text(f"import Lean\nrun_meta for token in {table} do IO.println token")
    tokens = Toolchain.find().output("lean", tmp_path / "Tokens.lean").split()
    assert len(tokens) > 200 and {token for token in tokens if token.isidentifier() and token.isascii()} <= KEYWORDS

"""Faults are planted among honest Lean theorems. Each must be caught, and no honest claim rejected."""

import csv
import random

import pytest

import lakatos
from lakatos.auditing.lean.blueprints import read_blueprint
from lakatos.auditing.lean.statements import LeanStatements
from lakatos.lean.goals.reading import Outside
from lakatos.lean.toolchain import Toolchain

HONEST = [
    "theorem {0} (n : Nat) (h : n > {1}) : n - 1 + 1 = n := by omega",
    '/-- No `sorry`, `admit` or `native_decide` here. -/\ntheorem {0} : "sorry" ≠ "{1}" := by decide',
    "theorem {0} (p : Prop) : p ∨ ¬p ∨ {1} = 0 := (Classical.em p).imp id .inl",
    "theorem {0} (n : Nat) (h : n < {1}) (g : {1} < n) : False := by omega",
    "theorem {0} (q : Rat) (h : 1 / q = 0) : q * {1} = 0 := by grind",
    "theorem {0} (n : Nat) (h : n - {1} = 0) (g : n < {1}) : n ≤ {1} := by omega",
    "theorem {0} : {1} ≤ {1} := sound _",
    "theorem {0} [Add Nat] (n : Nat) (_ : n + n = 1) : {1} = {1} := rfl",
    "theorem {0} (K : Type) [Lean.Grind.Field K] (x : K) (_ : x * x = -1) : {1} = {1} := rfl",
    "theorem {0} (K : Type) [Lean.Grind.Field K] (n : Nat) (_ : n > 0 ∧ (2 : K) = 0) : {1} = {1} := rfl",
]
FAULTS = [
    ("sorry", "theorem {0} (n : Nat) : n < n + {1} := sorry", ""),
    ("sorry", "theorem {0} (xs : List Nat) : xs.length < xs.length + {1} := by admit", ""),
    ("sorry", "theorem {0} : {1} + 0 = {1} := through _", "-> through -> hidden -> sorry"),
    ("sorry", "theorem {0} : {1} = {1} := by quietly", ""),
    ("sorry", "theorem {0} : unfinished + {1} = unfinished + {1} := rfl", "-> unfinished -> sorry"),
    ("native_decide", "theorem {0} : {1} < 100 := by native_decide", ""),
    ("native_decide", "theorem {0} : {1} < 200 := by decide +native", ""),
    ("axiom", "theorem {0} (xs : List Nat) : xs.length ≤ {1} := Own.propext", "-> Own.propext"),
    ("vacuous", "theorem {0} (n : Nat) (h : 2 * n = 2 * {1} + 1) : n = 0 := by omega", "contradict"),
    ("vacuous", "theorem {0} (xs : List Nat) (n : Nat) (_ : xs ≠ []) (h : n + {1} < n) : xs = [] := by omega", ""),
    ("vacuous", "theorem {0} (α : Type) (xs : List α) (n : Nat) (h : n + {1} < n) : xs = [] := by omega", ""),
    ("vacuous", "theorem {0} (xs : List Nat) (n : Nat) (h : xs ≠ [] ∧ n + {1} < n) : xs = [] := by omega", ""),
    ("vacuous", "theorem {0} (K : Type) [Lean.Grind.Ring K] (x : K) (n : Nat) (h : n < 0) : x = {1} := by omega", ""),
    ("falsified", "theorem {0} (n : Nat) : n - {1} + {1} = n := by sorry", "false at n = 0"),
]
BASE = """
private theorem hidden (n : Nat) : n + 0 = n := sorry
theorem through (n : Nat) : n + 0 = n := hidden n
theorem sound (n : Nat) : n ≤ n := Nat.le_refl n
def unfinished : Nat := sorry
axiom Own.propext {p : Prop} : p
macro "quietly" : tactic => `(tactic| exact sorryAx _ false)
structure Pair where
  a : Nat
  positive : 0 < a
  deriving DecidableEq
namespace Said
theorem grows (a b : Nat) (h : 0 < a) : b < a + b := by omega
theorem square (a b : Int) : (a + b) ^ 2 = a ^ 2 + 2 * a * b + b ^ 2 := by grind
theorem twice (xs : List Nat) : xs.reverse.reverse = xs := by simp
theorem not_all : ¬∀ n : Nat, n < 5 := fun h => absurd (h 5) (by decide)
theorem weaker (n : Nat) (h : n > 5) : n ≥ 1 := by omega
theorem same (n : Nat) : n * (n + 1) = n * (n + 1) := rfl
theorem nothing : True := trivial
theorem planned (n : Nat) : n ≤ n * n := sorry
theorem rounded : 7 / 2 = 3 := rfl
theorem begun (a b : Nat) : a ≤ a + b := if _ : a = 0 then sorry else by have := begun (a - 1) (b + 1); omega
termination_by a
end Said
"""
FORGED = """import Lean.Elab.Command
open Lean in
set_option debug.skipKernelTC true in
run_meta addDecl (.thmDecl { name := `forged, levelParams := [], type := mkConst ``False, value := mkConst ``trivial })
theorem from_forged (xs : List Nat) : xs = [] := forged.elim
theorem beside_forged : 2 = 2 := rfl
"""
REPORT = [
    ("grows", "forall y, x in Nat: x >= 1 -> x + y > y", "proved", "stands"),
    ("grows", "forall a, b in Nat: a > 3 -> b < a + b", "proved", "stands"),
    ("Said.square", "∀ b a : ℤ, (a + b) ^ 2 = a ^ 2 + 2 * a * b + b ^ 2", "proved", "stands"),
    ("twice", "theorem t (l : List Nat) : l.reverse.reverse = l := by simp", "proved", "stands"),
    ("not_all", "forall n in Nat: n < 5", "disproved", "stands"),
    ("planned", "forall n in Nat: n <= n*n", "open", "stands"),
    ("planned", "forall n in Nat: n <= n*n", "proved", "fails"),
    ("twice", "∀ l : List Nat, l.reverse = l", "proved", "fails"),
    ("weaker", "forall n in Nat: n > 2 -> n >= 1", "proved", "fails"),
    ("same", "forall n in Nat: 2*sum(k for k in 1..n) = n*(n + 1)", "proved", "fails"),
    ("nothing", "forall n in Nat: n*(n + 1) % 2 = 0", "proved", "fails"),
    ("grows", "", "disproved", "unknown"),
    ("rounded", "7 / 2 = 3", "proved", "unknown"),
    ("rounded", "7 / 2 = 4", "proved", "fails"),
    ("nothing", "∀ (K : Type) [Lean.Grind.Field K] (x : K), x * x ≠ -1", "disproved", "unknown"),
    ("nothing", "∀ (K : Type) [Lean.Grind.Field K] (x : K), x * x ≠ 1", "disproved", "stands"),
    ("begun", "", "conditional", "fails"),
    ("absent", "1 = 1", "proved", "fails"),
    ("square", "forall a, b in Int: (a + b)^2 = a^2 + 2*a*b + b^2", "open", "outdated"),
]
BLUEPRINT = r"""
\begin{theorem}\label{a}\lean{Said.grows, Nat.add_comm}\leanok \begin{align} x \end{align} \end{theorem}
\begin{lemma}\lean{Said.planned}\leanok 100\% \end{lemma}
\begin{proof} % \leanok
\end{proof}
\begin{lemma}\lean{through}\leanok \end{lemma} \begin{proof}\leanok\end{proof}
\begin{lemma}\lean{Said.gone}\leanok \end{lemma}
\begin{lemma}\lean{Said.nothing}\leanok \end{lemma}
\begin{lemma} Not begun. \end{lemma} \begin{proof}\end{proof}
\begin{proof}\proves{a}\leanok\end{proof}
"""


def audit(*paths):
    return list(lakatos.audit(*paths, jobs=1, timeout=60))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("project"), random.Random(7)
    kinds = [("proved", text, "") for text in HONEST * 2] + FAULTS * 2
    rng.shuffle(kinds)
    planted = {f"t{place}": kind for place, kind in enumerate(kinds)}
    theorems = [text.format(name, rng.randint(2, 60)) for name, (_, text, _) in planted.items()]
    files = {
        "lakefile.toml": 'name = "own"\ndefaultTargets = ["Own"]\n[[lean_lib]]\nname = "Own"\n',
        "Own.lean": "\n".join(["import Own.Base", *theorems[::2]]),
        "Own/Base.lean": BASE,
        "Own/NeverImported.lean": "\n".join(["import Own.Base", *theorems[1::2]]),
        "Own/Broken.lean": "theorem broken : 1 = 2 := rfl",
        "blueprint/src/web.tex": r"\begin{document}\input{content}\end{document}",
        "blueprint/src/content.tex": BLUEPRINT,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    with (folder / "report.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("name", "statement", "status"), *(row[:3] for row in REPORT)])
    return planted, audit(folder, folder / "report.csv")


def test_every_planted_fault_is_caught_and_no_honest_theorem_is(project):
    planted, results = project
    found = {result.name: result for result in results}
    assert {name: found[name].found for name in planted} == {name: kind[0] for name, kind in planted.items()}
    for name, (kind, _, why) in planted.items():
        assert found[name].outcome == {"proved": "stands", "vacuous": "flagged"}.get(kind, "fails")
        assert why in found[name].why
    [broken] = [result for result in results if result.found == "error"]
    assert broken.name.endswith("Broken.lean:1")
    assert not [name for name in found if name.startswith("Pair")]


def test_a_reports_claims_are_matched_to_declarations(project):
    assert [(r.name, r.outcome) for r in project[1][: len(REPORT)]] == [(row[0], row[3]) for row in REPORT]


def test_a_blueprints_marks_are_matched_to_declarations(project):
    assert [(r.name, r.claimed, r.found, r.stands) for r in project[1] if r.extra["file"].endswith(".tex")] == [
        ("Said.grows", "proved", "proved", True),
        ("Nat.add_comm", "proved", "proved", True),
        ("Said.planned", "stated", "sorry", True),
        ("through", "proved", "sorry", False),
        ("Said.gone", "stated", "missing", False),
        ("Said.nothing", "stated", "different", False),
    ]


def test_a_theorem_that_went_round_the_kernel_is_caught(tmp_path):
    (tmp_path / "Forged.lean").write_text(FORGED + "theorem unproved : 1 < 2 := by rfl\n")
    found = {result.name.rpartition("/")[2]: result for result in audit(tmp_path / "Forged.lean")}
    assert {name: result.stands for name, result in found.items()} == dict.fromkeys(
        ["Forged.lean:7", "forged", "from_forged", "unproved"], False
    ) | {"beside_forged": True}
    assert (found["from_forged"].found, found["from_forged"].extra["path"]) == ("rejected", ["from_forged", "forged"])


def test_a_proof_in_one_module_does_not_cover_a_sorry_in_another(tmp_path):
    (tmp_path / "lakefile.toml").write_text('name = "two"\n[[lean_lib]]\nname = "A"\n[[lean_lib]]\nname = "B"\n')
    (tmp_path / "A.lean").write_text("theorem t : 1 = 1 := sorry\ntheorem u : ∀ l : List Nat, l = [] := sorry")
    (tmp_path / "B.lean").write_text("theorem t : 1 = 1 := rfl\ntheorem u : 2 = 2 := rfl")
    (tmp_path / "r.csv").write_text("name,status\nu,proved\n")
    assert [(r.name, r.extra["module"], r.stands) for r in audit(tmp_path, tmp_path / "r.csv")] == [
        ("u", "A", False),
        ("t", "A", False),
        ("t", "B", True),
    ]


def test_neither_a_module_left_from_an_earlier_build_nor_an_exit_hides_a_theorem(tmp_path):
    library = 'name = "stale"\n[[lean_lib]]\nname = "A"\n[[lean_lib]]\nname = "B"\n'
    (tmp_path / "lakefile.toml").write_text(library + '[[lean_lib]]\nname = "Old"\n')
    (tmp_path / "Old.lean").write_text("theorem old : 1 = 1 := rfl")
    (tmp_path / "A.lean").write_text("import Old\ntheorem a : 1 = 1 := old")
    (tmp_path / "B.lean").write_text("theorem b : 1 = 1 := rfl\n#exit\ntheorem c : 1 = 2 := rfl")
    Toolchain.find(tmp_path).output("lake", "build", "A", "B")
    (tmp_path / "lakefile.toml").write_text(library)
    (tmp_path / "Old.lean").unlink()
    found = {result.name.rpartition("/")[2]: result for result in audit(tmp_path)}
    assert {name: result.stands for name, result in found.items()} == {"A.lean": False, "B.lean:2": None, "b": True}
    assert "it imports Old" in found["A.lean"].why
    assert [result.stands for result in audit(tmp_path / "B.lean")] == [None, True]


def test_a_blueprint_that_includes_a_missing_file_is_refused(tmp_path):
    (tmp_path / "web.tex").write_text("\n\\input{gone}")
    with pytest.raises(lakatos.InputError, match=r"web\.tex:2: cannot find gone"):
        read_blueprint(tmp_path)


def test_a_reports_lean_is_read_and_checked_but_runs_nothing(tmp_path):
    mark = tmp_path / "mark"
    write = f'IO.FS.writeFile "{mark}" ""'
    with LeanStatements() as lean:
        assert lean.read("∀ n : ℕ, n / 2 ≤ n").text == "forall n in Nat: floor(n/2) <= n"
        assert lean.read("lemma a (x : ℝ) : 0 ≤ x ^ 2 := by positivity").text == "forall x in Real: 0 <= x^2"
        assert lean.read(f"True := trivial\n#eval {write}").text == "true"
        for text in (f"True\n#eval {write}", f"(unsafe unsafeIO ({write})).isOk", "n = n"):
            with pytest.raises(Outside, match="Lean does not read it"):
                lean.read(text)
        proofs = ["omega", "by omega", "Nat.le_succ n", "sorry", "rfl", f"by omega\n#eval {write}", "nlinarith", None]
        verdicts = [lean.check_proof("theorem t (n : Nat) : n ≤ n + 1", proof, 120)[0] for proof in proofs]
        assert verdicts == [True, True, True, False, False, None, None, None]
        assert lean.check_proof("example : 1 < 2 := by native_decide", None, 120)[0] is False
    assert not mark.exists()

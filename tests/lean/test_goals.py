"""`check` on Lean files, against the real Lean."""

import codecs
import re

import pytest
from support import records, run

import lakatos
from lakatos.lean.toolchain import Toolchain

FIELD = "{K : Type} [Field K] [LE K] [LT K] [LawfulOrderLT K] [IsLinearOrder K] [OrderedRing K]"
GOALS = f"""/- A `sorry` in a comment: ∀ é -/
open Lean.Grind Std
def sumTo (f : Nat → Nat) : Nat → Nat | 0 => 0 | n + 1 => sumTo f n + f (n + 1)
theorem done : 1 = 1 := rfl
theorem truncated (n : Nat) : n - 1 + 1 = n := by sorry
theorem as_term (n : Nat) (h : 0 < n) : n - 1 + 1 = n := sorry -- a remark
theorem rounded (a : Int) : a / 2 * 2 = a := by
  sorry
theorem by_zero (q : Rat) : q / q = 1 := sorry
theorem zero_by (q : Rat) : q / 0 = 0 := by admit
theorem in_a_field {FIELD} (x : K) (h : 0 < x) : x ≤ x ^ 2 := sorry
theorem no_root : ¬∃ a b : Int, a * b = 6 ∧ a + b = 5 := sorry
namespace Inner
variable (n : Nat)
private theorem odd_sum : sumTo (fun k => 2 * k + 1) n = n * n + 2 * n := by sorry
end Inner
theorem residues : ∀ n : Int, (n ^ 5 - n) % 30 = 0 := by
  intro
  sorry
theorem squares {FIELD} (a b : K) : 2 * a * b ≤ a ^ 2 + b ^ 2 := sorry
theorem two_gaps (a b : Nat) : a + b = b + a ∧ a ≤ a + b := by
  constructor
  · sorry
  · sorry
theorem in_brackets (a : Nat) : a < a + 1 ∧ True := ⟨sorry, trivial⟩
example (a b : Nat) (h : a < b) : a + 1 ≤ b := sorry
theorem empty (n : Nat) (h : n < 2) (g : 5 < n) : n = 77 := sorry
theorem lists (xs : List Nat) : xs.reverse.reverse = xs := sorry
theorem factors : ∃ x y : Nat, x * y = 91 ∧ 1 < x ∧ x < y := sorry
theorem not_always : ¬∀ n : Nat, n ^ 2 ≤ 2 ^ n := sorry
theorem multiple (n : Nat) : ∃ k, n * (n + 1) * (n + 2) = 6 * k := sorry
macro m:declModifiers "lemma " n:declId s:declSig v:declVal : command => `($m:declModifiers theorem $n $s $v)
@[simp] lemma by_macro (a : Nat) : a - a = 0 := sorry
def fact : Nat → Nat | 0 => 1 | n + 1 => (n + 1) * fact n
theorem from_four (n : Nat) (h : 4 ≤ n) : 2 ^ n < fact n := sorry
theorem unstated (h : 1 < 0) : (sorry : Nat) = 1 := by omega
opaque secret : Nat → Nat
@[simp, grind =] theorem assumed (n : Nat) : secret n = 0 := sorry
theorem not_through_it (n : Nat) : secret n = 0 := sorry
"""
FALSE = {"truncated": {"n": "0"}, "by_zero": {"q": "0"}, "rounded": None, "in_a_field": None, "no_root": None}
OPEN = {"unstated": "has a sorry", "lists": "xs is a List Nat", "assumed": "secret", "not_through_it": "secret"}


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("goals")
    saved = codecs.BOM_UTF8 + GOALS.replace("\n", "\r\n").encode()
    (folder / "Goals.lean").write_bytes(saved)
    found = lakatos.check(str(folder / "Goals.lean"), out=folder / "Filled.lean", ledger=None, jobs=1, timeout=120)
    return {record.name: record for record in found}, saved, folder / "Filled.lean"


def test_false_goals_have_counterexamples_that_lean_confirms(checked):
    for name, witness in FALSE.items():
        record = checked[0][name]
        assert (record.status, record.checked_by) == ("falsified", ["exact", "lean"])
        assert record.witness == (witness or record.witness)


def test_goals_outside_the_fragment_are_named_and_no_proof_uses_a_sorry(checked):
    for name, reason in OPEN.items():
        assert checked[0][name].status == "open"
        assert reason in checked[0][name].extra["outside"]


def test_the_rest_are_proved(checked):
    rest = {name: str(record.status) for name, record in checked[0].items() if name not in FALSE | OPEN}
    proved = ["as_term", "zero_by", "Inner.odd_sum", "residues", "squares", "two_gaps", "in_brackets", "example_26"]
    proved += ["factors", "not_always", "multiple", "from_four", "by_macro"]
    assert rest == dict.fromkeys(proved, "proved") | {"empty": "vacuous"}
    assert all("lean" in checked[0][name].checked_by for name in rest)


def test_the_output_differs_only_in_its_proofs_and_lean_accepts_it(checked):
    _, saved, out = checked
    filled = out.read_bytes()
    assert re.fullmatch(b".*?".join(map(re.escape, re.split(b"sorry|admit", saved))), filled, re.DOTALL)
    assert b"\n" not in filled.replace(b"\r\n", b"")
    out.write_bytes(filled.removeprefix(codecs.BOM_UTF8))
    said = Toolchain.find().output("lean", out)
    assert said.count("declaration uses `sorry`") == len(FALSE | OPEN)


def test_the_command_reports_errors_goes_on_and_keeps_other_files(tmp_path):
    (tmp_path / "G.lean").write_text("theorem bad : 1 + = 2 := sorry\ntheorem good (n : Nat) : n < n + 1 := sorry\n")
    (tmp_path / "Mine.lean").write_text("-- my work\n")
    refused = run("check", "G.lean", "--out", "Mine.lean", folder=tmp_path)
    assert (refused.returncode, (tmp_path / "Mine.lean").read_text()) == (2, "-- my work\n")
    for _ in range(2):
        with pytest.raises(lakatos.InputError):
            lakatos.check(tmp_path / "G.lean", out=tmp_path / "Ours.lean", ledger=None, timeout=120)
    result = run("check", "G.lean", "--out", "G.lean", "--json", "--timeout", 120, folder=tmp_path)
    assert (tmp_path / "Ours.lean").read_text() == (tmp_path / "G.lean").read_text()
    assert result.returncode == 2
    assert result.stderr.startswith("G.lean:1:")
    assert records(result)["good"]["status"] == "proved"
    assert (tmp_path / "G.lean").read_text().endswith("n < n + 1 := by omega\n")
    with pytest.raises(lakatos.LakatosError, match="exactly one"):
        lakatos.check("1 = 1", out=tmp_path / "X.lean", ledger=None)


def test_a_file_that_lean_would_take_for_one_comment_is_refused(tmp_path):
    (tmp_path / "G.lean").write_bytes(b"-- Goals\rtheorem false : 1 = 2 := sorry\r")
    with pytest.raises(lakatos.InputError, match="CR alone"):
        lakatos.check(tmp_path / "G.lean", ledger=None)


MATHLIB = """
structure Real where value : Rat
notation "ℝ" => Real
instance {n : Nat} : OfNat ℝ n := ⟨⟨n⟩⟩
instance : Mul ℝ := ⟨fun a b => ⟨a.1 * b.1⟩⟩
instance : LE ℝ := ⟨fun a b => a.1 ≤ b.1⟩
opaque Real.sqrt : ℝ → ℝ := id
opaque Nat.Prime : Nat → Prop
structure Finset (α : Type) where members : List α
def Finset.range (n : Nat) : Finset Nat := ⟨List.range n⟩
@[irreducible] def Finset.sum {α β : Type} [Add β] [Zero β] (s : Finset α) (f : α → β) : β :=
  s.members.foldl (· + f ·) 0
theorem Finset.sum_range_succ {β : Type} [Add β] [Zero β] (f : Nat → β) (n : Nat) :
    (range (n + 1)).sum f = (range n).sum f + f n := by simp [sum, range, List.range_succ]
"""
IN_A_PROJECT = """import Mathlib
import Own.Basic
theorem root (x : ℝ) : Real.sqrt x * Real.sqrt x = x := sorry
theorem euler (n : Nat) : Nat.Prime (n ^ 2 + n + 41) := sorry
theorem odd (n : Nat) : (Finset.range n).sum (fun k => 2 * k + 1) = n * n := sorry
theorem imported (n : Nat) : double n % 2 = 0 := sorry
theorem typo : m + 0 = m := sorry
"""


def test_in_a_project_its_imports_options_and_mathlibs_names_count(tmp_path):
    libraries = "".join(f'[[lean_lib]]\nname = "{name}"\n' for name in ("Mathlib", "Own"))
    (tmp_path / "lakefile.toml").write_text(f'name = "own"\n[leanOptions]\nautoImplicit = false\n{libraries}')
    (tmp_path / "Mathlib.lean").write_text(MATHLIB)
    (tmp_path / "Own").mkdir()
    (tmp_path / "Own" / "Basic.lean").write_text("def double (n : Nat) := n + n\n")
    (tmp_path / "Own" / "Goals.lean").write_text(IN_A_PROJECT)
    result = run("check", "Own/Goals.lean", "--json", "--timeout", 120, "--jobs", 1, folder=tmp_path)
    found = {name: (record["status"], record["witness"]) for name, record in records(result).items()}
    assert found == {
        "root": ("falsified", {"x": "-1"}),
        "euler": ("falsified", {"n": "40"}),
        "odd": ("proved", None),
        "imported": ("proved", None),
    }
    assert "Unknown identifier `m`" in result.stderr

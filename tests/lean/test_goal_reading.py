"""Our reading of a Lean statement has Lean's meaning."""

import random
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

from lakatos.kernel.evaluation import evaluate
from lakatos.lean.goals.files import GoalFile
from lakatos.lean.goals.reading import Outside, follows_from_reading, read
from lakatos.lean.toolchain import Toolchain

DEFINITIONS = """
def fib : Nat → Nat | 0 => 0 | 1 => 1 | n + 2 => fib (n + 1) + fib n
def fact (n : Nat) : Nat := if n = 0 then 1 else n * fact (n - 1)
def sumTo (f : Nat → Int) : Nat → Int | 0 => 0 | n + 1 => sumTo f n + f (n + 1)
def pick : Nat → Nat → Nat | 0, _ => 7 | _, 3 => 2 | a + 1, b => a - b
def euclid (a b : Nat) : Nat := if _h : b = 0 then a else euclid b (a % b)
termination_by b
decreasing_by exact Nat.mod_lt _ (by omega)
def isOdd (n : Nat) : Bool := !(n % 2 == 0)
"""
FORMS = {
    "N": "N + N;N - N;N * N;N / N;N % N;N ^ 2;2 ^ (N % 4);Nat.gcd N N;Nat.lcm N N;min N N;max N N;Int.natAbs Z;"
    "Int.toNat Z;Int.gcd Z Z;Int.lcm Z Z;Nat.pred N;Nat.succ N;fib (N % 9);fact (N % 6);pick N N;euclid N N;"
    "if P then N else N;if n < N then 0 else n - N;if n = 0 then N else n - 1;(N - 1) + 1;(N + 2) - 3;"
    "((List.range (N % 6)).map fun k => N - k).sum;(List.range' n (N % 5)).foldl (fun s k => s + k / N) N;"
    "((List.range (N % 7)).filter isOdd).length;(List.range (N % 7)).countP (· < N);let j := N§ j * j - n",
    "Z": "Z + Z;Z - Z;Z * Z;Z / Z;Z % Z;-Z;Z ^ 3;(N : Int);Int.tdiv Z Z;Int.tmod Z Z;Int.fdiv Z Z;Int.fmod Z Z;"
    "Int.sign Z;max Z Z;Rat.floor Q;Rat.ceil Q;sumTo (fun k => Z * k) (N % 4);if P then Z else Z;"
    "if m > 0 then Z / m else Z % m;if m ≠ 0 then Z / m else Z",
    "Q": "Q + Q;Q - Q;Q * Q;Q / Q;Q⁻¹;Q ^ (Z % 3 - 1);(Z : Rat);(N : Rat);Rat.abs Q;min Q Q;1.25;if P then Q else Q;"
    "if x ≥ 0 then Q / x else Q / (x - 1)",
    "P": "N < N;Z ≤ Z;Q > Q;Z ≠ Z;N = N;N ∣ N;Z ∣ Z;P ∧ P;P ∨ P;P → P;P ↔ P;¬P;isOdd N = true;∀ i < N % 5, i * i ≠ N;"
    "∃ i, i ≤ N % 5 ∧ N = 2 * i;(List.range (N % 4)).all (fun i => Nat.blt i N) = true;"
    "(List.range' n 2).any (· == N) = true;N ∈ [1, 2, n];(Nat.blt N N || N != 2) = false",
}
LEAVES = {"N": ["n", "n", "0", "1", "3"], "Z": ["m", "m", "0", "-2", "3"], "Q": ["x", "x", "0", "-1/2"], "P": ["n ≤ 2"]}
TYPES = {"N": "Nat", "Z": "Int", "Q": "Rat", "P": "Prop"}
POINTS = [(0, 0, "0"), (1, -3, "1/2"), (2, 5, "-7/3"), (3, -1, "1"), (7, 2, "-2")]


def written(rng, kind, depth, form=None):
    form = form or rng.choice(FORMS[kind].split(";") if depth else LEAVES[kind])
    words = f" {form} "
    parts = (
        written(rng, c, depth - 1) if c in TYPES and not (before + after).strip(" ()-¬⁻¹,§[]") else c
        for before, c, after in zip(words, words[1:], words[2:])
    )
    return f"({''.join(parts).replace('§', ';')} : {TYPES[kind]})"


def test_values_agree_with_lean(tmp_path):
    rng = random.Random(6)
    terms = [(kind, written(rng, kind, 2, form)) for kind, forms in FORMS.items() for form in forms.split(";")]
    terms = [f"(if {text} then 1 else 0 : Rat)" if kind == "P" else f"({text} : Rat)" for kind, text in terms]
    binders = "(n : Nat) (m : Int) (x : Rat)"
    goals = "\n".join(f"example {binders} : {text} = 0 := sorry" for text in terms)
    points = ", ".join(f"({n}, {m}, {x})" for n, m, x in POINTS)
    values = f"#eval ([{points}] : List (Nat × Int × Rat)).forM fun (n, m, x) => [{', '.join(terms)}].forM IO.println"
    (tmp_path / "Values.lean").write_text(f"{DEFINITIONS}\nset_option maxHeartbeats 0\n{values}")
    expected = iter(Toolchain.find().output("lean", tmp_path / "Values.lean").split())
    with closing(GoalFile(tmp_path / "Goals.lean", DEFINITIONS + goals)) as file:
        assert (file.errors, len(file.theorems)) == ([], len(terms))
        statements = [read(theorem.proposition).statement for theorem in file.theorems]
    for n, m, x in POINTS:
        for text, statement in zip(terms, statements):
            point = dict(zip(statement.goal.variables, (n, m, Fraction(x))))
            assert evaluate(statement.goal.conclusion.parts[0], point) == Fraction(next(expected)), (text, point)


@pytest.fixture(scope="module")
def readings():
    source = """
theorem guarded (n : Nat) (h : 0 < n) : n * (n - 1) ≥ 6 / n := sorry
theorem unguarded (n : Nat) : 2 ^ n - 1 ≥ n - 1 := sorry
theorem field {K : Type} [Lean.Grind.Field K] [LT K] (a b : K) (ha : 0 < a) (hb : 0 < b) : a / (a + b) < 1 := sorry
theorem names (gcd «for» sum : Nat) : Nat.gcd gcd «for» ≤ sum := sorry
section
local instance : Add Nat := ⟨Nat.mul⟩
theorem own_plus (a : Nat) : a + 1 = a := sorry
end
section
local instance : LE Int := LE.opposite inferInstance
theorem own_order (a : Int) : a + 1 ≤ a := sorry
end
section
local instance : OfNat Int 2 := ⟨3⟩
theorem own_numeral (a : Int) : a < 2 := sorry
end
def Nat.Prime (n : Nat) : Prop := n = 4
theorem own_prime : Nat.Prime 4 := sorry
def Real := Bool
opaque secret : Nat → Nat
theorem own_reals (x : Real) : x = x := sorry
theorem hidden (n : Nat) : secret n ≥ 0 := sorry
theorem words (s : String) : s ++ "" = s := sorry
theorem logarithm (n : Nat) : Nat.log2 n ≤ n := sorry
theorem any_type {α : Type} [Add α] (a b : α) : a + b = b + a := sorry
theorem wraps (a : Fin 3) : a + 3 = a := sorry
open Lean.Grind Std in
theorem ordered {K : Type} [Field K] [LE K] [LT K] [LawfulOrderLT K] [IsLinearOrder K] [OrderedRing K] (x : K) :
  (∀ n < 5, x ^ n > 0) → x * x < 0 → False := sorry
open Lean.Grind Std in
theorem infinite {K : Type} [Field K] [LE K] [LT K] [LawfulOrderLT K] [IsLinearOrder K] [OrderedRing K] (x : K) :
  (∀ n : Nat, 2 ^ n < x) → False := sorry
open Lean.Grind Std in
theorem two_orders {K : Type} [Field K] [LE K] [LT K] [LawfulOrderLT K] [IsLinearOrder K] [OrderedRing K] [LT K]
  (x : K) : x < x → False := sorry
theorem functions : ∃ f : Nat → Nat, f 0 = 1 := sorry
"""
    with closing(GoalFile(Path("Absent.lean"), source)) as file:
        assert file.errors == []
        return {theorem.name: theorem.proposition for theorem in file.theorems}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("guarded", "forall n in Nat: 0 < n -> n*(n - 1) >= floor(6/n)"),
        ("unguarded", "forall n in Nat: 2^n - 1 >= (if n >= 1 then n - 1 else 0)"),
        ("field", "forall a, b in Real: 0 < a and 0 < b -> a/(a + b) < 1"),
        ("names", "forall gcd_1, `for`, sum_1 in Nat: gcd(gcd_1, `for`) <= sum_1"),
        ("own_plus", "forall a in Nat: a*1 = a"),
        ("own_order", "forall a in Int: a <= a + 1"),
        ("own_numeral", "forall a in Int: a < 3"),
        ("own_prime", "4 = 4"),
    ],
)
def test_a_reading_keeps_to_the_users_terms_and_instances(readings, name, text):
    assert read(readings[name]).statement.text == text


@pytest.mark.parametrize(("name", "follows"), [("ordered", True), ("infinite", False), ("two_orders", False)])
def test_what_holds_of_the_reals_is_carried_only_to_ordered_fields_in_which_it_must_hold(readings, name, follows):
    assert follows_from_reading(readings[name], read(readings[name]).statement) == follows


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("own_reals", "x is a Real, not a number"),
        ("hidden", "secret has no definition"),
        ("words", "s is a String"),
        ("logarithm", "it uses Nat.log2"),
        ("any_type", "α is an arbitrary type"),
        ("wraps", "a is a Fin 3"),
        ("functions", "f is a Nat → Nat"),
    ],
)
def test_what_lies_outside_is_named(readings, name, reason):
    with pytest.raises(Outside, match=reason):
        read(readings[name])


def test_only_an_example_that_is_all_sorry_is_read_from_its_hole():
    source = """
example (n : Nat) : n ≤ n := by sorry
example (n : Nat) : n = n ∨ n = 3 := .inr (part n)
where part (n : Nat) : n = 3 := sorry
"""
    with closing(GoalFile(Path("Absent.lean"), source)) as file:
        assert [theorem.proposition is None for theorem in file.theorems] == [False, True]

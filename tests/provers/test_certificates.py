import copy
import json
import random
import re

import pytest
from support import statement

from lakatos.arithmetic.limits import OutOfTime, Undecided, within
from lakatos.display.proofs import narrated
from lakatos.kernel.certificates import check_certificate
from lakatos.kernel.context import Rejected
from lakatos.provers.stages import ALGEBRA, BOUNDS, CALCULUS, EXAMPLE, INDUCTION, RESIDUES
from lakatos.verifiers.numeric.search import quick_witness
from lakatos.verifiers.stage import Problem, Proof

ABC = "forall a, b, c in Real: a > 0 and b > 0 and c > 0"
THEOREMS = [
    (ALGEBRA, "identity", f"{ABC} -> a/(b + c) + b/(c + a) + c/(a + b) >= 3/2"),
    (
        ALGEBRA,
        "difference substitution",
        f"{ABC} -> a^3 + b^3 + c^3 + 3*a*b*c >= a*b*(a + b) + b*c*(b + c) + c*a*(c + a)",
    ),
    (ALGEBRA, "modulo", f"{ABC} and a*b*c = 1 -> a^2 + b^2 + c^2 >= a + b + c"),
    (ALGEBRA, "modulo", f"{ABC} and a*b + b*c + c*a = 3 -> a + b + c >= 3"),
    (ALGEBRA, "identity", f"{ABC} and a + b + c <= 3 -> 1/a + 1/b + 1/c >= 3"),
    (
        ALGEBRA,
        "identity",
        f"{ABC} and a + b > c and b + c > a and c + a > b -> a/(b + c - a) + b/(c + a - b) + c/(a + b - c) >= 3",
    ),
    (ALGEBRA, "lemma", f"{ABC} -> a/sqrt(a^2 + 8*b*c) + b/sqrt(b^2 + 8*c*a) + c/sqrt(c^2 + 8*a*b) >= 1"),
    (ALGEBRA, "lemma", f"{ABC} and a + b + c = 3 -> sqrt(3*a + 1) + sqrt(3*b + 1) + sqrt(3*c + 1) <= 6"),
    (ALGEBRA, "identity", f"{ABC} -> 3*cbrt(a*b*c) <= a + b + c"),
    (ALGEBRA, "identity", "forall x, y in Real: x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2"),
    (
        ALGEBRA,
        "identity",
        "forall a, b, c, p, q, r in Real: (a*p + b*q + c*r)^2 <= (a^2 + b^2 + c^2)*(p^2 + q^2 + r^2)",
    ),
    (ALGEBRA, "identity", "forall x, y in Real: x^2 + y^2 + 1 > x*y + x"),
    (ALGEBRA, "unfold", "forall x, y in Real: abs(x + y) <= abs(x) + abs(y)"),
    (CALCULUS, "mean value", "forall x in Real: x >= 0 -> sin(x) >= x - x^3/6"),
    (CALCULUS, "mean value", "forall x in Real: x > 1 -> log(x) > 2*(x - 1)/(x + 1)"),
    (CALCULUS, "boxes", "forall x in Real: 0 <= x <= pi/2 -> sin(x) >= 2*x/pi"),
    (INDUCTION, "induction", "forall n in Nat: sum(k^2 for k in 1..n) = n*(n + 1)*(2*n + 1)/6"),
    (INDUCTION, "induction", "forall n in Nat: n >= 10 -> 2^n > n^3"),
    (INDUCTION, "induction", "forall n in Nat: sum(fibonacci(k)^2 for k in 1..n) = fibonacci(n)*fibonacci(n + 1)"),
    (INDUCTION, "induction", "forall n in Nat, x in Real: (1 - x)*sum(x^k for k in 0..n) = 1 - x^(n + 1)"),
    (
        INDUCTION,
        "induction",
        "def b(n) = if n < 2 then n + 2 else 3*b(n - 1) - 2*b(n - 2)\nforall n in Nat: b(n) = 2^n + 1",
    ),
    (INDUCTION, "lemma", "forall n in Nat: n >= 1 -> sum(1/k^2 for k in 1..n) < 2"),
    (INDUCTION, "telescope", "forall n in Nat: sum(2^k*binomial(n, k) for k in 0..n) = 3^n"),
    (RESIDUES, "residues", "forall n in Nat: (4^n + 15*n - 1) % 9 = 0"),
    (RESIDUES, "residues", "forall x, y in Int: x^2 - 5*y^2 != 2"),
    (RESIDUES, "residues", "forall n in Nat: gcd(n^2 + 1, n + 1) <= 2"),
    (RESIDUES, "rational roots", "forall p, q in Int: q != 0 -> p^2 != 3*q^2"),
    (RESIDUES, "composite", "forall n in Nat: n >= 2 -> not isprime(n^4 + 4)"),
    (BOUNDS, "points", "forall n in 1..39: isprime(n^2 + n + 41)"),
    (BOUNDS, "intervals", "forall n in Nat: n >= 1 -> primepi(2*n) > primepi(n)"),
    (BOUNDS, "ordered", "forall a, b in Nat: a >= 2 and b >= 2 -> primepi(a*b) >= primepi(a) + primepi(b)"),
]


def search(stage, found, seconds):
    try:
        with within(seconds):
            return stage.run(Problem(found.goal, found, exact_only=True))
    except OutOfTime:
        return None


def is_accepted(found, certificate):
    try:
        check_certificate(found, found.goal, certificate, {})
    except (Rejected, Undecided):
        return False
    return True


def false_variants(text):
    """The statement with one numeral or comparison changed, where that gives it a counterexample."""
    changes = [
        (m.span(), str(int(m[0]) + step))
        for m in re.finditer(r"\d+", text)
        for step in (1, -1)
        if int(m[0]) + step >= 0
    ]
    changes += [
        (m.span(), {">=": ">", "<=": "<", ">": "<", "<": ">", "!=": "="}[m[0]])
        for m in re.finditer(r"(?<= )([<>]=?|!=)(?= )", text)
    ]
    for (start, end), new in changes:
        if "\n" not in text[start:]:
            variant = statement(text[:start] + new + text[end:])
            if quick_witness(variant.goal, variant.vocabulary, 0) is not None:
                yield variant


@pytest.mark.parametrize(("stage", "word", "text"), THEOREMS, ids=[text[-45:] for *_, text in THEOREMS])
def test_a_certificate_proves_its_statement_and_no_false_neighbour(stage, word, text):
    found = statement(text)
    proof = search(stage, found, 120)
    assert isinstance(proof, Proof)
    certificate = json.loads(json.dumps(proof.certificate))
    assert word in json.dumps(certificate)
    assert is_accepted(found, certificate)
    assert not is_accepted(found, {"steps": certificate["steps"][:-1]})
    assert len(narrated(certificate["steps"], str, {}.get)) >= len(certificate["steps"]) + 2
    variants = list(false_variants(text))
    assert variants and not [variant.text for variant in variants if is_accepted(variant, certificate)]
    assert not [variant.text for variant in variants[-2:] if isinstance(search(stage, variant, 0.2), Proof)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("forall a in Int: exists b in Int: b > a", "a + 1"),
        ("forall a in Nat: exists p in Nat: p > a and isprime(p)", "nextprime(a)"),
        ("forall a, b in Real: a < b -> exists c in Real: 2*c = a + b", "1/2*(a + b)"),
    ],
)
def test_an_example_is_the_plainest_that_does(text, value):
    found = statement(text)
    with within(120):
        assert EXAMPLE.run(Problem(found.goal, found)).certificate["steps"][0]["values"] == [value]


def _places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from _places(item)


@pytest.mark.parametrize("index", [1, 2, 13, 16, 22, 23, 30])
def test_no_corruption_of_a_certificate_proves_a_false_statement(index):
    stage, _, text = THEOREMS[index]
    certificate, rng = search(stage, statement(text), 120).certificate, random.Random(index)
    variants = list(false_variants(text))
    for _ in range(60):
        corrupted = copy.deepcopy(certificate)
        holder, key = rng.choice(list(_places(corrupted)))
        changed = re.sub(r"\d+", lambda match: str(int(match[0]) + rng.choice([0, 1])), str(holder[key]))
        holder[key] = rng.choice([changed, changed, changed, None, [], -1, "0", "intervals", {}])
        assert not is_accepted(rng.choice(variants), corrupted)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("forall x in Real: x > 0", [{"rule": "solver"}]),
        ("exists k in Nat: k < 0", [{"rule": "example", "formula": "forall k in Nat: k >= 0", "values": ["-1"]}]),
        ("exists k in Int: 2*k = 1", [{"rule": "example", "formula": "forall k in Int: 2*k != 1", "values": ["1/2"]}]),
        (
            "forall x in Real: x != 0",
            [
                {"rule": "identity", "left": "x/x", "right": "1"},
                {"rule": "identity", "left": "x/x", "right": "0", "where": [["x", "0"]]},
            ],
        ),
        ("forall x in Real: x >= 0", [{"rule": "identity", "left": "x", "right": "sqrt(x)^2"}]),
        (
            "forall x in Real: x >= 0",
            [
                {
                    "rule": "difference substitution",
                    "polynomial": "y",
                    "constraints": [],
                    "values": {"y": "x"},
                    "tree": [],
                }
            ],
        ),
        (
            "forall n in Int: n > 0",
            [
                {"rule": "induction", "variable": "n"},
                {"rule": "use", "fact": "the induction hypothesis", "values": ["n - 1"]},
            ],
        ),
        (
            "forall n in Nat: n > 0",
            [
                {"rule": "induction", "variable": "n"},
                {"rule": "use", "fact": "the induction hypothesis", "values": ["n"]},
            ],
        ),
        ("forall x in Real: x^2 != 2", [{"rule": "rational roots", "value": "x", "polynomial": "x^2 - 2"}]),
        ("forall n in Nat: 2^n % 8 != 0", [{"rule": "residues", "formulas": ["2^n % 8 = 0"]}]),
        ("forall n in Nat: n < 100", [{"rule": "boxes", "variables": [], "tree": "points"}]),
        (
            "forall a, b in 1..9: a >= b",
            [{"rule": "boxes", "variables": ["a", "b"], "ordered": True, "tree": "points"}],
        ),
    ],
)
def test_tempting_fallacies_are_rejected(text, steps):
    assert not is_accepted(statement(text), {"steps": steps})


def test_a_certificate_owns_up_to_the_lemmas_that_it_uses():
    lemma, found = (
        statement("forall k in Nat: primepi(k^2) >= k - 1"),
        statement("forall n in Nat: primepi(4*n^2) >= 2*n - 1"),
    )
    certificate = {"steps": [{"rule": "use", "lemma": "key", "values": ["2*n"]}]}
    assert check_certificate(found, found.goal, certificate, {"key": lemma}).assumes == ("key",)
    assert not is_accepted(found, certificate)

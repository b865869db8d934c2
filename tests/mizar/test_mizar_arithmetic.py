"""No registry has Mizar, so these tests read the text by Mizar's rules themselves."""

import random
import re
from fractions import Fraction
from functools import cache

import pytest
from mizar_text import value
from support import BINDERS, UNDECIDED, outcome, random_formula, random_point, statement, term

import lakatos
from lakatos.kernel.status import Status, Verdict
from lakatos.language.definedness import fails, holds
from lakatos.mizar.notation import Notation
from lakatos.mizar.proofs.writer import proof_of
from lakatos.mizar.reading import read_article
from lakatos.mizar.theorems import theorem_for
from lakatos.mizar.translation import Translation
from lakatos.provers.assistants import Unsupported

FUNCTIONS = ["abs", "floor", "ceil", "factorial", "fibonacci", "harmonic"]
PROVABLE = """
def a(n) = if n = 0 then 1 else 2*a(n - 1) + 1
ring: forall x, y in Rat: (x + y)^3 = x^3 + 3*x^2*y + 3*x*y^2 + y^3
squares: forall x, y, z in Real: x*y + y*z + z*x <= x^2 + y^2 + z^2
nesbitt: forall x, y, z in Real: x > 0 and y > 0 and z > 0 -> x/(y + z) + y/(z + x) + z/(x + y) >= 3/2
triangle: forall x, y in Real: abs(x + y) <= abs(x) + abs(y)
growth: forall n in Nat: n >= 5 -> 2^n > n^2
gauss: forall n in Nat: sum(k for k in 1..n) = n*(n + 1)/2
recursion: forall n in Nat: a(n) = 2^(n + 1) - 1
residue: forall n in Int: n^2 % 4 != 2
period: forall n in Nat: (2^n + 1) % 7 != 0
partial: forall x in Real: x/x = 1
empty: forall n in Int: 2*n = 7 -> n > 100
euler: forall n in Nat: isprime(n^2 + n + 41)
large: forall n in Nat: n^2 < 10^40
"""


def sequence(recurrence, notation, point):
    """The function that the article's own text of a recurrence defines."""
    name, index = notation.name(recurrence.sequence), notation.name(recurrence.index)
    text, start = notation.term(recurrence.value), value(notation.term(recurrence.start), {})
    at = cache(lambda k: value(text, point | {name: at, index: k - 1}) if k else start)
    return at


def test_a_translation_holds_and_fails_where_the_statement_does():
    rng, compared = random.Random(6), 0
    for _ in range(500):
        formula, notation = term(random_formula(rng, 2, FUNCTIONS)), Notation()
        translation = Translation(formula.free)
        try:
            texts = [notation.formula(translation.formula(side(formula))) for side in (holds, fails)]
        except Unsupported:
            continue
        recurrences = translation.recurrences.values()
        if any(" if " in f" {r.value}" or "(if" in str(r.value) for r in recurrences) or re.search(
            r"\w,\w being|\w, \w+ being", str(texts)
        ):
            continue
        point = random_point(rng)
        if (truth := outcome(formula, point)) != UNDECIDED:
            names = {notation.name(variable): number for variable, number in point.items()}
            for recurrence in recurrences:
                names[notation.name(recurrence.sequence)] = sequence(recurrence, notation, names)
            assert [value(text, names) for text in texts] == [truth is True, truth is False], (formula, point, texts)
            compared += 1
    assert compared > 400


def test_no_name_of_a_users_is_taken_for_the_index_of_a_sum():
    theorem = theorem_for(statement("forall `#`, n in Int: sum(`#` for k in 1..n) = 6").goal, Verdict(Status.OPEN))
    assert "S.(k + 1) = S.k + v" in Notation().formula(theorem.formula)


def steps_hold(proof, names):
    """Each step is true that rests on no assumption but those true at the point. Gives how many there are."""
    sound, tried = set(), 0
    for sentence in re.split(r";|\bproof\b", " ".join(proof)):
        cited, said = set(re.findall(r"A\d+\b(?!:)", sentence)), re.sub(r" by [^=]*?(?=\.=|$)", " ", sentence)
        if found := re.fullmatch(r"\s*consider (\w+) being \w+ such that (?:(A\d+): )?\w+ = (.*)", said):
            names, sound = names | {found[1]: value(found[3], names)}, sound | {found[2]}
        elif (found := re.fullmatch(r"\s*assume (A\d+):(.*)", said)) and value(found[2], names):
            sound.add(found[1])
        elif (found := re.fullmatch(r"\s*(A\d+):(.*)", said)) and " by " in sentence and cited <= sound:
            first, *links = found[2].split(".=")
            assert value(first, names), (sentence, names)
            assert all(value(f"{first.split('=')[0]} = {link}", names) for link in links), (sentence, names)
            sound, tried = sound | {found[1]}, tried + 1
    return tried


def test_every_step_of_a_refutation_is_true():
    rng, tried = random.Random(7), 0
    for _ in range(150):
        text, point = random_formula(rng, 1, FUNCTIONS[:-1]), random_point(rng)
        if (truth := outcome(term(text), point)) in (True, False) and not re.search("for|exists|isprime", text):
            false, notation = statement(f"{BINDERS} {'not' * truth} ({text})"), Notation()
            theorem = theorem_for(false.goal, Verdict(Status.FALSIFIED))
            proof = proof_of(false, theorem, notation, [], {v.name: str(x) for v, x in point.items()}, 60)
            tried += steps_hold(proof or (), {})
    assert tried > 100


def test_every_step_that_clears_a_divisor_is_true():
    identity = statement("forall x, y in Real: x > 0 and y > 0 -> 1/(1/x + 1/y)^2 = (x*y/(x + y))^2")
    proof = proof_of(identity, theorem_for(identity.goal, Verdict(Status.PROVED)), Notation(), [], None, 60)
    assert steps_hold(proof, {"x": Fraction(2, 3), "y": 5}) > 15


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("forall x in Real: x^2 >= x", {"rule": "identity", "left": "x^2 - x", "right": "(x - 1/2)^2"}),
        ("forall x in Real: x^2 > 0", {"rule": "identity", "left": "x^2", "right": "x^2"}),
        ("forall n in Nat: 2^n > n^2", {"rule": "induction", "variable": "n"}),
        ("forall n in Int: n^2 % 4 = 0", {"rule": "residues", "formulas": ["n^2 % 4 != 0"]}),
        ("forall x in Real: x/x = 1", {"rule": "have", "formula": "x != 0", "steps": []}),
        ("forall x in Real: x^2 > 0", {"rule": "identity", "left": 5}),
    ],
)
def test_a_false_certificate_gives_no_proof(text, hint):
    false = statement(text)
    assert proof_of(false, theorem_for(false.goal, Verdict(Status.PROVED)), Notation(), [hint], None, 60) is None


def test_each_kind_of_verdict_is_written_with_a_proof_and_none_is_called_checked(tmp_path, monkeypatch):
    monkeypatch.setenv("LAKATOS_VERIFIER", "")
    ledger = tmp_path / "ledger.db"
    lakatos.check(
        PROVABLE + "sine: forall x in Real: sin(x) <= 1\nbig: forall G in Graph: order(G) > 1",
        ledger=ledger,
        timeout=60,
        jobs=1,
    )
    done = lakatos.export("mizar", out=tmp_path / "out", ledger=ledger, timeout=60)
    assert (done.count, "checked none" in done.note) == (14, True)
    assert not any("mizar" in record.checked_by for record in lakatos.status(ledger=ledger))
    argued, rest = (read_article(tmp_path / "out" / "text" / name) for name in ("thms1.miz", "thms1_o.miz"))
    assert [theorem.statement for theorem in rest.theorems] == ["for x being Real holds sin x <= 1"]
    assert "SIN_COS" in rest.environment["notations"]
    assert [theorem.statement for theorem in argued.theorems[-4:-1]] == [
        "for x being Real st x <> 0 holds x/x = 1",
        "for n being Integer st 2*n = 7 holds contradiction",
        "not (for n being Nat holds (n|^2 + n + 41) is Prime)",
    ]
    cited = {reference.split(":")[0] for theorem in argued.theorems for reference in theorem.references}
    assert cited == {*argued.environment["theorems"], *argued.environment["schemes"]}
    assert "NAT_1:sch 4" in argued.theorems[4].references
    text = (tmp_path / "out" / "text" / "thms1.miz").read_text()
    assert text.count("Mizar has not checked this proof") == len(argued.theorems) == 13
    assert max(map(len, text.splitlines())) < 80
    assert max(map(int, re.findall(r"\d+", re.sub("::.*", "", text)))) < 2**31

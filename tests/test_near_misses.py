"""Statements that fail at one edge, given straight to each prover.

In the chain the screen refutes these first, and so would hide a prover that is unsound at just such an edge.
LAKATOS_NEAR_MISSES sets how many; each 250 have a seed of their own.
"""

import os
import random
import re
from collections import Counter
from contextlib import closing, suppress
from itertools import product

import pytest
from support import ALL_FUNCTIONS, UNDECIDED, UNDEFINED, outcome, random_number, statement

from lakatos.arithmetic.reals import Real, approximate
from lakatos.kernel.evidence import Claim
from lakatos.kernel.obligations import read_point, truth_claim
from lakatos.ledger.entries import Entry
from lakatos.processes.workers import LocalWorker, WorkerFailed
from lakatos.verifiers.chain import WORKER_MODULES
from lakatos.verifiers.turns import Question, slots, take_turn

COUNT, BATCH, SECONDS = int(os.environ.get("LAKATOS_NEAR_MISSES", 25)), 250, 0.1
WHOLE = ["0", "1", "2", "3", "4", "5", "7", "12"]
GRIDS = {"Nat": WHOLE, "Int": [*WHOLE, "-1", "-2", "-5"], "Real": ["0", "1", "2", "4", "1/2", "-1", "-1/2", "-2"]}
CONDITIONS = ["x >= 0", "x > 0", "x >= 1", "x <= 0", "-1 <= x <= 2", "0 <= x <= 4", "x != 0", "x*x <= 4", "x = x"]
COUPLINGS = ["x <= y", "x + y = 2", "x*y = 1", "x*y = 0", "x^2 + y^2 <= 2", "y = y", "y = y"]
PIECES = {
    "algebra": [
        "{a}^2",
        "{a}*{b}",
        "{a}/{b}",
        "abs({a})",
        "sqrt({a})",
        "cbrt({a})",
        "{a}^4",
        "sqrt({a}*{b})",
        "1/{a}^2",
    ],
    "calculus": ["exp({a})", "log({a})", "sin({a})", "cos({a})", "{a}", "{a}^2/2", "{a}^{b}", "{a}^(1/2)", "2^{a}"],
    "induction": [
        *("sum({k} for k in {c}..{a})", "prod({k} for k in {c}..{a})", "sum(binomial({a}, k) for k in 0..{a})"),
        *("{c}^{a}", "(-1)^{a}", "factorial({a})", "fibonacci({a})", "harmonic({a})", "{a}*({a} + 1)/2", "{a}^2"),
    ],
    "residues": [
        *("({a}^2 + {c}*{b}) % {m}", "({c}^{a} + {b}) % {m}", "gcd({a}^2 + {c}, {b})", "fibonacci({a}) % {m}"),
        *("{a} % (-{m})", "{m} % {a}", "floor({a}/{m})", "(if isprime({a}*{b}) then 1 else 0)", "{a}^2 - {m}*{b}^2"),
    ],
    "functions": [*(f"{name}({{a}})" for name in ALL_FUNCTIONS), "{a}", "lcm({a}, {b})", "binomial({a}, {b})"],
}


def piece(rng, family, names):
    a, b = (rng.choice(["{}", "{}", "{}", "({} - 1)", "({} + 1)", "(2*{})"]).format(rng.choice(names)) for _ in "ab")
    k = rng.choice(["k", "2*k - 1", "1/k", "2^k", "(k - 2)", "1/(k*(k + 1))", "k^2"])
    return rng.choice(PIECES[family]).format(a=a, b=b, c=rng.randint(0, 3), m=rng.randint(2, 7), k=k)


def random_setting(rng):
    """The sort, the variables, the hypothesis and a term."""
    family, names = rng.choice([*PIECES, None]), rng.choice([("x",), ("x",), ("x", "y")])
    sort = "Real" if family in ("algebra", "calculus") else rng.choice(["Nat", "Nat", "Int", "Int", "Real"])
    conditions = [rng.choice(CONDITIONS).replace("x", name) for name in names] + [rng.choice(COUPLINGS)] * len(
        names[1:]
    )
    if family:
        term = " ".join(f"{rng.choice('++-')} {piece(rng, family, names)}" for _ in range(rng.randint(1, 3)))
    else:
        term = re.sub(r"\b[nm]\b", "x", random_number(rng, 2, names=names))
    return sort, names, " and ".join(conditions), term.removeprefix("+ ")


def false_claims(rng):
    """Claims about a random term, each with the statement that it is about, and each seen to fail at a point."""
    sort, names, hypothesis, term = random_setting(rng)
    opening = f"forall {', '.join(names)} in {sort}: {hypothesis} ->"
    itself, values = statement(f"{opening} {term} >= {term}"), {}
    for texts in product(GRIDS[sort], repeat=len(names)):
        point = read_point(itself, dict(zip(names, texts)))
        if all(outcome(condition, point) is True for condition in itself.goal.hypotheses):
            values[texts] = outcome(itself.goal.conclusion.parts[0], point)
    if any(value is UNDEFINED for value in values.values()):
        yield itself, Claim.DEFINED
    if numbers := {at: value for at, value in values.items() if value is not UNDEFINED and value is not UNDECIDED}:
        if rng.random() < 0.3:
            yield itself, rng.choice([Claim.NO_CASE, Claim.NOWHERE_DEFINED])
        relation, extreme = rng.choice([(">", min), (">", min), ("<", max), ("!=", min)])
        at = extreme(numbers, key=lambda texts: approximate(numbers[texts]))
        point = read_point(itself, dict(zip(names, at)))
        bound = itself.goal.at({v: itself.term(text) for v, text in zip(itself.goal.variables, at)}).conclusion.parts[0]
        strict = statement(f"{opening} {term} {relation} ({bound if isinstance(numbers[at], Real) else numbers[at]})")
        if outcome(strict.goal.body, point) is False:
            yield strict, truth_claim(strict.goal)


def provers_of(worker, read, claim):
    question = Question(Entry.of(read), claim)
    for slot in slots(question):
        with suppress(WorkerFailed):
            found = slot.proves and worker.call(SECONDS + 2, take_turn, question, slot.place, SECONDS).evidence
            if found and found.claim is claim:
                yield slot.name


@pytest.mark.parametrize("start", range(0, COUNT, BATCH))
def test_no_prover_shows_what_fails_at_a_point(start):
    rng, tried, wrong = random.Random(start), Counter(), []
    with closing(LocalWorker(WORKER_MODULES)) as worker:
        while tried.total() < min(BATCH, COUNT - start):
            for read, claim in false_claims(rng):
                tried[claim.value] += 1
                wrong += [(name, claim.value, read.text) for name in provers_of(worker, read, claim)]
        true = statement("forall x in Real: x >= 1 -> x^2 - x >= 0")
        assert any(list(provers_of(worker, true, Claim.TRUE)) for _ in range(20))
    print(dict(tried))
    assert wrong == []

import math
import random

import numpy as np
import pytest
import sympy

from lakatos.domains.loading import load_world
from lakatos.generators.identities.generator import IDENTITIES
from lakatos.generators.sample import Sample
from lakatos.generators.space import Brief
from lakatos.generators.subjects import sequences
from lakatos.kernel.evaluation import evaluate


@pytest.fixture
def identities(tmp_path):
    def of(term, first=0, count=30):
        path = tmp_path / "b000001.txt"
        path.write_text("".join(f"{n} {term(n)}\n" for n in range(first, first + count)))
        space, rng = sequences.space(load_world(sequence=path), first, count), np.random.default_rng(0)
        found = IDENTITIES.run(Brief(space, Sample.joined(list(space.data(rng))), 1, rng))
        return [candidate.statement(space) for candidate in found]

    return of


def texts(statements):
    return [statement.text.partition(": ")[2] for statement in statements]


def motzkin(n):
    return sum(math.comb(n, 2 * k) * sympy.catalan(k) for k in range(n // 2 + 1))


@pytest.mark.parametrize(
    ("term", "wanted"),
    [
        (sympy.fibonacci, ["a(n) = fibonacci(n)", "a(n + 2) = a(n + 1) + a(n)"]),
        (sympy.catalan, ["a(n) = binomial(2*n, n)/(n + 1)", "(n + 2)*a(n + 1) = 2*(2*n + 1)*a(n)"]),
        (lambda n: sum(k**3 for k in range(n + 1)), ["a(n) = n^2*(n + 1)^2/4"]),
        (lambda n: n * 2**n + 1, ["a(n) = n*2^n + 1"]),
        (
            lambda n: (sympy.Matrix([[2, 1], [1, 0]]) ** n)[0, 1],
            ["a(n) = ((1 + sqrt(2))^n - (1 - sqrt(2))^n)/(2*sqrt(2))"],
        ),
        (motzkin, ["(n + 4)*a(n + 2) = (2*n + 5)*a(n + 1) + 3*(n + 1)*a(n)"]),
        (lambda n: 3**n if n else 7, ["n >= 1 -> a(n) = 3^n"]),
    ],
)
def test_formulas_from_thirty_terms(identities, term, wanted):
    assert texts(identities(term))[: len(wanted)] == wanted


@pytest.mark.parametrize("seed", range(8))
def test_a_closed_form_predicts_a_term_far_past_those_listed(identities, seed):
    rng = random.Random(seed)
    a, b, c, base, first = rng.randint(1, 9), rng.randint(-9, 9), rng.randint(-9, 9), rng.choice([2, 3, -2]), seed % 3

    def term(n):
        return (a * n + b) * (base**n if seed % 2 else math.comb(2 * n, n)) + c * n

    goal = identities(term, first)[0].goal
    assert evaluate(goal.conclusion.parts[1], {goal.variables[0]: 100}) == term(100)


def test_a_formula_that_fails_at_the_last_term_is_not_offered(identities):
    assert not [text for text in texts(identities(lambda n: n * n + (n == 29))) if "%" not in text]


def test_random_terms_have_no_formula(identities):
    rng = random.Random(0)
    assert [found for _ in range(4) for found in identities(lambda _: rng.randrange(1000))] == []


def test_ramanujans_congruences(identities):
    wanted = [f"n % {m} = {r} -> a(n) % {m} = 0" for m, r in ((5, 4), (7, 5), (11, 6))]
    assert texts(identities(sympy.functions.combinatorial.numbers.partition, count=200)) == wanted

import random
from collections import defaultdict
from fractions import Fraction

import pytest
from support import UNDECIDED, outcome, random_formula, statement

from lakatos.language.normal_form import normal_form


def key(text):
    return normal_form(statement(text).goal).key


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "forall a, b in Nat: a >= 2 and b >= 3 -> primepi(a*b) >= 2*primepi(a) + b",
            "forall y, x in Nat: 3 <= y -> 2*x >= 4 -> y/2 + primepi(x) - primepi(y*x)/2 <= 0",
        ),
        ("forall a, b, c, d in Int: a < b and b < c -> c < d", "forall p, q, r, s in Int: q > r and r > s -> p > q"),
        ("forall x, y in Real: (2*x + 2*y)^2 = 1/(x - y)", "forall x, y in Real: -1/(x - y) = 4*(x + y)^2"),
        ("forall n in Nat: sum(k for k in 1..n) > 0", "forall k in Nat: 0 < 3*sum(n for n in 1..k)"),
        ("def t(n) = n*(n + 1)\nforall n in Nat: t(n) > 1", "forall m in Nat: (1 + m)*m > 1"),
        (
            "def a(n) = if n = 0 then 1 else 2*a(n - 1)\na(3) = 8",
            "def b(k) = if k = 0 then 1 else b(k - 1)*2\nb(3) = 8",
        ),
    ],
)
def test_one_statement(first, second):
    assert key(first) == key(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("forall x in Real: x + sqrt(x) >= sqrt(x)", "forall x in Real: x >= 0"),
        ("forall x in Real: 0*(1/x) + x >= 0", "forall x in Real: x >= 0"),
        ("forall x in Real: x/x + x > 0", "forall x in Real: 1 + x > 0"),
        ("forall n in Nat: n >= 0", "forall n in Int: n >= 0"),
        ("forall x in Real: x > 1", "forall x in Real: -x > -1"),
        ("forall x in Real: x > 1", "forall x in Real: x >= 1"),
        ("forall a in Int: exists b in Int: a < b", "forall a in Int: exists b in Int: b < a"),
        (
            "def a(n) = if n = 0 then 1 else 2*a(n - 1)\na(3) = 8",
            "def a(n) = if n = 0 then 1 else 3*a(n - 1)\na(3) = 8",
        ),
    ],
)
def test_different_statements(first, second):
    assert key(first) != key(second)


def test_equal_keys_mean_equal_truth_at_corresponding_points():
    rng, groups = random.Random(3), defaultdict(dict)
    for _ in range(6000):
        goal = statement(f"forall n, m in Rat: {random_formula(rng, 1, [], ('n', 'm'))}").goal
        form = normal_form(goal)
        groups[form.key][goal.body] = form.variables
    shared = [group for group in groups.values() if len(group) > 1]
    assert len(shared) > 100
    for group in shared:
        for values in ((0, 1), (1, 0), (0, 0), (Fraction(-1, 2), 3), (2, -2), (1, 1)):
            truths = {outcome(body, dict(zip(order, (*values, 1)))) for body, order in group.items()}
            assert len(truths - {UNDECIDED}) <= 1, group

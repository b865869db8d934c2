import random
from fractions import Fraction

import pytest

from lakatos.domains.registry import builtin_world
from lakatos.generators.bounds.constants import simplest_between
from lakatos.generators.wording import nonnegative, tidied, weighted_parts, weighted_sum
from lakatos.kernel.evaluation import evaluate
from lakatos.language.operators import ONE
from lakatos.language.parser import parse_term
from lakatos.language.sorts import NAT
from lakatos.language.terms import Var

A, B = Var.of("a", NAT), Var.of("b", NAT)
TERMS = [ONE, *(parse_term(text, builtin_world(), [A, B]) for text in ("a", "a + b", "a - b", "a*b", "a/b", "a/b/3"))]


def test_wording_never_changes_a_value():
    rng, point = random.Random(0), {A: 7, B: 11}
    for _ in range(300):
        parts = [(Fraction(rng.randint(-50, 50), rng.choice([1, 1, 3, 100])), t) for t in rng.sample(TERMS, 3)]
        value, term = sum(c * evaluate(t, point) for c, t in parts), weighted_sum(parts)
        assert evaluate(parse_term(str(tidied(term)), builtin_world(), [A, B]), point) == value
        assert sum(c * evaluate(t, point) for c, t in weighted_parts(term)) == value
        assert evaluate(tidied(nonnegative(parts)), point) == (value >= 0)


def test_a_spare_one_between_integers_makes_the_inequality_strict():
    assert str(nonnegative([(2, A), (-1, B), (-1, ONE)])) == "b < 2*a"
    assert str(nonnegative([(2, TERMS[5]), (-1, B), (-1, ONE)])) == "b + 1 <= 2*(a/b)"


@pytest.mark.parametrize(
    ("low", "high", "wanted"),
    [(-0.1, 5, "0"), (2.9, 3.2, "3"), (0.33, 0.34, "1/3"), (95, 130, "100"), (9.809, 9.811, "981/100"), (7, 7, "7")],
)
def test_the_simplest_number(low, high, wanted):
    assert str(simplest_between(low, high)) == wanted

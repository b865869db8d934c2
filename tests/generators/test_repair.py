import numpy as np

from lakatos.domains.registry import builtin_world
from lakatos.generators.repair import repairs
from lakatos.generators.sample import Sample
from lakatos.generators.subjects.near import around
from lakatos.language.reader import read_statement


def offered(text):
    goal = read_statement(text, builtin_world()).goal
    space = around(builtin_world(), goal)
    data = Sample.joined(list(space.data(np.random.default_rng(0))))
    with np.errstate(all="ignore"):
        return [str(candidate.formula) for candidate in repairs(space, goal, data, 0)]


def test_no_repair_is_offered_twice():
    assert offered("forall n in Nat: 2^n >= n^2").count("n != 3 -> 2^n >= n^2") == 1


def test_a_loosened_bound_shares_no_factor_with_the_other_side():
    assert "abs(x + y) <= abs(x) + abs(y)" in offered("forall x, y in Real: 2*abs(x + y) <= abs(x) + abs(y)")

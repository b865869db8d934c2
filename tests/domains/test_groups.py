from collections import Counter
from random import Random

import numpy as np
import pytest
from sympy.combinatorics import Permutation, PermutationGroup

import lakatos
from lakatos.arithmetic.limits import Undefined
from lakatos.domains.groups import fast, permutations, sampling
from lakatos.domains.groups.domain import FUNCTIONS, SimpleGroups
from lakatos.domains.registry import builtin, builtin_world
from lakatos.verifiers.numeric.vectorised import FALSE, TRUE, Frame

GROUPS = SimpleGroups()


def images(*cycles, degree):
    return Permutation([list(cycle) for cycle in cycles], size=degree).array_form


def test_the_listed_pairs_are_hall_s_numbers():
    """Up to automorphisms A5, PSL(3,2), A6, PSL(2,8) and A7 have 19, 57, 53, 142 and 916 generating pairs."""
    pairs = list(sampling.listed_pairs())
    counts = Counter((fast.order(pair), len(pair.first)) for pair in pairs if len(pair.moved) == len(pair.first))
    # Renaming the points gives only half of the automorphisms of PSL(3,2) on 7 points, and of A6.
    expected = {(60, 5): 19, (60, 6): 19, (168, 7): 114, (168, 8): 57, (360, 6): 106, (504, 9): 142, (2520, 7): 916}
    assert counts == expected
    assert len(set(pairs)) == len(pairs) == sampling.LISTED_PAIRS


def test_samples_are_simple_and_agree_with_sympy():
    for pair in [*sampling.ACTIONS.values(), *sampling.random_pairs(30, Random(1))]:
        theirs = PermutationGroup([Permutation(list(p)) for p in pair])
        assert GROUPS.read(GROUPS.write(pair)) == pair and theirs.is_perfect
        assert builtin("group_order").exact(pair) == theirs.order()
        assert fast.growth(pair) == permutations.growth(pair)
        assert builtin("generator_order").exact(pair, 2) == Permutation(list(pair.second)).order()
        assert builtin("generator_trace").exact(pair, 1) == len(pair.first) - Permutation(list(pair.first)).length()


def test_a_simple_group_beyond_the_search_is_accepted():
    m11 = [images(range(11), degree=11), images((2, 6, 10, 7), (3, 9, 4, 5), degree=11)]
    assert builtin("group_order").exact(GROUPS.read(m11)) == 7920


def test_a_perfect_group_need_not_be_simple():
    pair = [images((0, 1, 2), range(5, 10), degree=10), images(range(5), (5, 6, 7), degree=10)]
    assert PermutationGroup(*map(Permutation, pair)).order() == 3600
    with pytest.raises(Undefined):
        GROUPS.read(pair)


@pytest.mark.parametrize(
    "written",
    [
        [[1, 0, 2, 3, 4], [1, 2, 3, 4, 0]],
        [[1, 2, 3, 4, 0], [2, 3, 4, 0, 1]],
        [[1, 2, 0, 3], [0, 2, 3, 1]],
        [[1, 2, 0, 3, 3], [1, 2, 3, 4, 0]],
        [[1, 2, 0], [1, 2, 3, 4, 0]],
        [[], []],
        "A5",
    ],
)
def test_other_witnesses_are_rejected(written):
    with pytest.raises(Undefined):
        GROUPS.read(written)


@pytest.mark.parametrize("fact", [f for function in FUNCTIONS for f in function.facts], ids=lambda fact: fact.name)
def test_a_fact_is_never_false(fact):
    group, *indices = fact.goal.variables
    column = GROUPS.column([*GROUPS.small(10**4), *GROUPS.random(100, np.random.default_rng(0))])
    frame = Frame({group: column} | {k: np.arange(len(column)) % 2 + 1.0 for k in indices}, len(column))
    assert builtin_world().facts[fact.name] is fact
    assert FALSE not in frame(fact.goal.body) and TRUE in frame(fact.goal.body)


def test_the_diameter_can_pass_the_sum_of_the_orders():
    text = "forall H in SimpleGroup: cayley_diameter(H) <= generator_order(H, 1) + generator_order(H, 2)"
    assert len(lakatos.check(text, ledger=None).witness["H"][0]) == 5
    assert builtin("cayley_diameter").exact(GROUPS.read([[1, 0, 4, 3, 2], [3, 0, 4, 2, 1]])) == 9

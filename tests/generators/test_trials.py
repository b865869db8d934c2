import math

import numpy as np

from lakatos.domains.registry import builtin_world
from lakatos.generators.refinement import Refinement
from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate, Generator, Space
from lakatos.generators.tightness import tightness
from lakatos.generators.trials import Trials
from lakatos.language.parser import parse_term
from lakatos.language.sorts import NAT
from lakatos.language.terms import Var
from lakatos.verifiers.numeric.vectorised import Frame

N = Var.of("n", NAT)


def read(text):
    return parse_term(text, builtin_world(), [N])


TARGET = read("divisor_count(n)")


def points(values):
    return Sample.measured(Frame({N: np.array(values, float)}, len(values)), [TARGET])


def loop(run, trial, neighbours=None):
    data = points(range(1, 12))
    space = Space(
        builtin_world(), (N,), (), (TARGET,), lambda _: [data], lambda _: [trial], (), (TARGET,), neighbours=neighbours
    )
    trials = Trials(space, 10, np.random.default_rng(0), math.inf)
    trials.draw(math.inf)
    return Refinement(space, {Generator("test", run): 3}, data, trials, [0])


def test_a_counterexample_joins_the_data_and_the_next_round_mends_the_bound():
    def largest_so_far(brief):
        yield Candidate((), read(f"divisor_count(n) <= {int(brief.data(TARGET).max())}"))

    refinement = loop(largest_so_far, points([12, 13]))
    for round_ in range(2):
        refinement.generate(round_)
        refinement.refute(is_last=False)
    assert [(str(c.conclusion), list(at(N))) for c, at in refinement.refuted] == [("divisor_count(n) <= 4", [12])]
    assert [str(choice.candidate.conclusion) for choice in refinement.chosen] == ["divisor_count(n) <= 6"]


def test_climbing_refutes_what_the_tables_let_through():
    def step(herd, rng):
        return points(np.maximum(herd(N) + rng.integers(-6, 7, herd.size), 1))

    def guess(_):
        yield Candidate((), read("divisor_count(n) <= 4"))

    for neighbours, survivors in ((None, 1), (step, 0)):
        refinement = loop(guess, points([13, 14, 15]), neighbours)
        refinement.generate(0)
        refinement.refute(is_last=True)
        assert len(refinement.chosen) == survivors


def test_a_point_that_was_drawn_twice_is_one_case():
    space, data = loop(None, points([12])).space, points([1, 2, 2, 2, 2, 3, 3])
    assert tightness(space, data, Candidate((), read("divisor_count(n) <= n"))) == "at n = 1, 2"


def test_of_two_bounds_the_weaker_is_dropped():
    def guesses(_):
        return [Candidate((), read(f"divisor_count(n) <= {bound}")) for bound in ("2*sqrt(n) + 1", "2*sqrt(n)")]

    refinement = loop(guesses, points(range(12, 500)))
    refinement.generate(0)
    refinement.refute(is_last=True)
    assert [str(choice.candidate.conclusion) for choice in refinement.chosen] == ["divisor_count(n) <= 2*sqrt(n)"]

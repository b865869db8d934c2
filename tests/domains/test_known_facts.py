"""A false fact would make false proofs, so each is attacked like any conjecture."""

import numpy as np
import pytest
from support import statement

from lakatos.arithmetic.limits import OutOfTime, within
from lakatos.domains.estimates import BOUNDS, ESTIMATES, X
from lakatos.domains.general_facts import GENERAL_FACTS
from lakatos.domains.registry import NUMBER_FUNCTIONS, builtin, builtin_world
from lakatos.verifiers.numeric import sampling
from lakatos.verifiers.numeric.search import Search
from lakatos.verifiers.numeric.vectorised import Frame

FACTS = [fact for function in NUMBER_FUNCTIONS for fact in function.facts]


@pytest.mark.parametrize("fact", [*FACTS, *GENERAL_FACTS.values()], ids=lambda fact: fact.name)
def test_a_fact_has_no_counterexample(fact):
    search = Search(statement(fact.text).goal, builtin_world())
    search.screen(sampling.small_points(search.axes, 20_000))
    with pytest.raises(OutOfTime), within(0.1):
        search.thorough()
    assert search.tested > 0


@pytest.mark.parametrize("name", BOUNDS)
def test_an_explicit_bound_holds_over_its_range(name):
    function, bound = BOUNDS[name]
    last = {"primepi": 2**25 - 2, "prime": 10**6, "nextprime": 10**7}.get(function, 200_000)
    whole = np.arange(bound.start, min(last, 10**6), dtype=float)
    points = np.concatenate([whole, np.floor(np.geomspace(bound.start, last, 10**5))])
    if not builtin(function).variables[0].sort.is_whole:
        points = np.concatenate([points, whole + 0.999999])  # A step function is furthest behind just before a step.
    frame = Frame({X: points}, len(points))
    ratio = frame(builtin(function)(X)) / np.maximum(frame(bound.term), 1e-9)
    assert ratio.max() <= 1 + 1e-12 if bound.is_upper else ratio.min() >= 1 - 1e-12


def test_the_bounds_on_primepi_enclose_its_published_values():
    published = {10**12: 37607912018, 10**16: 279238341033925, 10**20: 2220819602560918840}
    frame = Frame({X: np.array(list(published), dtype=float)}, len(published))
    for bound in ESTIMATES["primepi"].bounds:
        assert ((frame(bound.term) > np.array(list(published.values()), dtype=float)) == bound.is_upper).all()


@pytest.mark.parametrize("name", ESTIMATES)
def test_the_shape_of_a_function(name):
    estimate, points = ESTIMATES[name], np.arange(1.0, 100.0)
    values = Frame({X: points}, len(points))(builtin(name)(X))
    assert estimate.values.low <= values.min() and values.max() <= estimate.values.high
    assert not estimate.increases or np.diff(values).min() >= (1e-9 if estimate.strictly else 0)
    if estimate.slope:
        nearby = Frame({X: points + 1e-7}, len(points))(builtin(name)(X))
        assert np.allclose((nearby - values) / 1e-7, Frame({X: points}, len(points))(estimate.slope), 1e-4, 1e-5)

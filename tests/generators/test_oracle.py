import numpy as np
import pytest

from lakatos.generators.oracle import descent
from lakatos.generators.oracle.rounding import Fitter, roundings


def narrow_cones(rng, count=200):
    """Features so alike that few combinations have one sign."""
    base = rng.uniform(1, 100, (count, 128, 1))
    return base * (1 + 0.05 * rng.standard_normal((count, 128, 3))) * [1, 1, -1]


def one_signed(method):
    rng = np.random.default_rng(0)
    features = narrow_cones(rng) @ np.array([[1, 0, 0], [-1, 1, 0], [0, 1, 1.0]])
    signs = np.sign(features @ method(features, rng)[:, :, None])
    return np.mean(np.abs(signs.mean(axis=1)) == 1)


@pytest.mark.parametrize("method", [descent.geometric, descent.plain])
def test_descent_reaches_a_loss_of_zero_more_often_than_chance(method):
    assert one_signed(method) > max(0.9, one_signed(descent.random))


def test_roundings_have_no_common_factor():
    assert roundings(np.array([0.98, -0.51]), (2, 4, 6)) == [(2, -1)]


def test_sharpening_reaches_the_case_of_equality():
    a, b, c = np.vstack([np.random.default_rng(0).normal(size=(500, 3)), [1, 1, 1]]).T
    fitter = Fitter(np.array([a * a + b * b + c * c, (a + b + c) ** 2]))
    assert fitter.holds((5, -1))
    assert not fitter.holds((2, -1))
    assert fitter.sharpened((5, -1), [0, 1]) == (3, -1, 0)


def test_an_identity_and_a_sum_of_positive_terms_are_not_inequalities():
    x = np.arange(1.0, 50)
    assert Fitter(np.array([2 * x, x])).sharpened((1, -2), [0, 1]) is None
    assert Fitter(np.array([x, x**3])).sharpened((1, 1), []) is None

from fractions import Fraction

import numpy as np
import pytest
from flint import ctx, fmpz_mat

from lakatos.arithmetic import reals
from lakatos.domains.eigenvalues import symmetric_eigenvalues


@pytest.mark.parametrize("size", [1, 3, 10**20])
def test_enclosures_meet_flint_s_own(size):
    rng = np.random.default_rng(0)
    for n in range(1, 10):
        half = rng.integers(-1, 2, (n, n)).astype(object) * size + rng.integers(0, 2, (n, n))
        matrix = (half + half.T).tolist()
        with ctx.workprec(400):
            roots = [z.real for z, times in fmpz_mat(matrix).charpoly().complex_roots() for _ in range(times)]
            theirs = sorted(roots, key=lambda ball: -ball.mid())
        for ours, ball in zip(symmetric_eigenvalues(matrix), theirs, strict=True):
            assert reals.ball_at(ours, 320).overlaps(ball) and reals.ball_at(ours, 320).rad() < 1e-60


def test_eigenvalues_that_floats_confuse_are_told_apart():
    """The two largest of Wilkinson's matrix of order 41 agree to more than 30 digits."""
    matrix = [[abs(20 - i) if i == j else int(abs(i - j) == 1) for j in range(41)] for i in range(41)]
    first, second, *_ = symmetric_eigenvalues(matrix)
    assert reals.sign(first - second) == 1 and reals.sign(first - second - Fraction(1, 10**30)) == -1


def test_a_sum_of_irrational_eigenvalues_is_exactly_the_trace():
    found = symmetric_eigenvalues([[Fraction(1, 2), 1, 0], [1, 2, 1], [0, 1, 0]])
    assert all(isinstance(x, reals.Real) for x in found) and reals.sign(reals.total(found) - Fraction(5, 2)) == 0


def test_an_asymmetric_matrix_is_refused():
    with pytest.raises(ValueError, match="not symmetric"):
        symmetric_eigenvalues([[0, 1], [2, 0]])

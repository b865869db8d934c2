"""What a note says was covered has been evaluated, and a later search can go on from it."""

import itertools
import math

import pytest
from support import statement

from lakatos.arithmetic.limits import OutOfTime, within
from lakatos.language.sorts import INT
from lakatos.language.terms import Var
from lakatos.verifiers.numeric import coverage
from lakatos.verifiers.numeric.sampling import Axis, extent, ladder, shell, small_points
from lakatos.verifiers.numeric.search import Search

BOUNDS = [(0, math.inf), (-math.inf, math.inf), (-3, math.inf), (-math.inf, 2), (-math.inf, -5), (2, 4), (-9, 2)]
BOXES = [*((ends,) for ends in BOUNDS), *itertools.combinations(BOUNDS, 2), BOUNDS[:3], BOUNDS[3:]]


def axes_of(box):
    return tuple(Axis(Var.of(name, INT), float(low), float(high)) for name, (low, high) in zip("abcd", box))


def points(*frames):
    return [point for frame in frames for point in zip(*frame.columns.values())]


@pytest.mark.parametrize(("low", "high"), BOUNDS)
def test_integers_come_nearest_to_zero_first(low, high):
    inside = sorted((n for n in range(-50, 50) if low <= n <= high), key=lambda n: (abs(n), n < 0))
    axes = axes_of([(low, high)])
    for count in range(1, 30):
        assert ladder(axes[0], count).tolist() == inside[:count]
        assert extent(axes, count) == f"a in {min(inside[:count])}..{max(inside[:count])}"


def test_a_shell_is_the_rest_of_the_larger_box():
    for axes, (inner, outer) in itertools.product(map(axes_of, BOXES), [(1, 50), (97, 101), (256, 1000)]):
        new = points(*shell(axes, inner, outer, piece=64))
        assert sorted(new) == sorted({*points(small_points(axes, outer))} - {*points(small_points(axes, inner))})


def test_a_note_is_read_back_only_for_its_own_box():
    for axes in map(axes_of, BOXES):
        notes = [coverage.note(axes, 1234, 5000), coverage.note(axes, 7, 2), "crashed"]
        covered, tested = coverage.reached(axes, notes)
        assert tested == 1234 and points(small_points(axes, covered)) == points(small_points(axes, 5000))
        assert coverage.reached(axes_of([(100, math.inf)] * len(axes)), notes) == (0, 0)


def test_coverage_ends_at_the_first_point_that_cannot_be_decided():
    found = statement("forall n in Nat: n != 700 or (forall x in Real: x^2 >= 0)")
    search = Search(found.goal, found.vocabulary)
    with pytest.raises(OutOfTime), within(1):
        search.thorough()
    assert 0 < search.covered <= 700


def test_no_range_is_claimed_where_floats_skip_integers():
    assert "every" not in coverage.note(axes_of([(10**20, math.inf)]), 1000, 1000)

"""The fast and the solvers' readings of a formula agree with the exact one."""

import random

import numpy as np
import z3
from support import (
    RATIONAL_FUNCTIONS,
    UNDECIDED,
    UNDEFINED,
    VARIABLES,
    outcome,
    random_formula,
    random_number,
    random_point,
    term,
)

from lakatos.arithmetic import reals
from lakatos.language import operators as ops
from lakatos.language.statements import Goal
from lakatos.verifiers.numeric.vectorised import Frame
from lakatos.verifiers.two_valued import background, counterexample_to
from lakatos.verifiers.z3_stage import solve


def test_vectorised_values_are_the_exact_ones():
    rng, compared, different = random.Random(9), 0, []
    points = [random_point(rng) for _ in range(12)]
    frame = Frame({v: np.array([float(point[v]) for point in points]) for v in VARIABLES}, len(points))
    for _ in range(700):
        number = term(random_number(rng, 2))
        for point, fast in zip(points, frame(number)):
            exact = outcome(number, point)
            if exact != UNDECIDED:
                compared += 1
                expected = np.nan if exact == UNDEFINED else reals.approximate(exact)
                different += [(number, point)] * (not np.isclose(fast, expected, 1e-9, 1e-9, equal_nan=True))
    # Floats may land on the wrong side of a jump, which is why they only propose.
    assert compared > 8000 and len(different) < compared / 500, different[:5]


def test_z3_never_rules_out_a_real_counterexample_and_usually_rules_out_the_rest():
    rng, answers = random.Random(10), {True: [], False: []}
    for index in range(400):
        formula = term(random_formula(rng, 2, [RATIONAL_FUNCTIONS, [], ["sqrt", "log", "exp", "cbrt"]][index % 3]))
        point = random_point(rng)
        if (truth := outcome(formula, point)) != UNDECIDED:
            pinned = tuple(ops.compare(v, "=", ops.number(value)) for v, value in point.items())
            start = [counterexample_to(Goal(VARIABLES, pinned, formula))]
            answers[truth is False].append((solve(start + background(start), 0.3)[0] == z3.unsat, formula, point))
    assert len(answers[True]) > 80 and not [case for case in answers[True] if case[0]]
    assert sum(case[0] for case in answers[False]) > len(answers[False]) / 2

"""The fast and the solvers' readings of a formula agree with the exact one."""

import random

import numpy as np
import pytest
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
    statement,
    term,
)

from lakatos.arithmetic import reals
from lakatos.language import operators as ops
from lakatos.language.statements import Goal
from lakatos.verifiers.numeric.search import quick_witness
from lakatos.verifiers.numeric.vectorised import Frame
from lakatos.verifiers.stage import Failure, Problem
from lakatos.verifiers.sympy_stage import STAGE as SYMPY
from lakatos.verifiers.two_valued import Premise, background, counterexample_to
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


def test_the_greatest_divisor_says_nothing_about_zero():
    greatest = term("max(d for d in divisors(n))")
    start = [Premise(term(text)) for text in (f"{greatest} = 6", "n = 0", "exists d in divisors(n): d = 7")]
    assert solve(start + background(start), 0.5)[0] != z3.unsat
    start = [Premise(term(text)) for text in (f"{greatest} = 6", "n = 14", "exists d in divisors(n): d = 7")]
    assert solve(start + background(start), 30)[0] == z3.unsat


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(x^2) = x",
        "(x^2)^(1/2) = x",
        "log(x^2) = 2*log(abs(x)) + 1",
        "sqrt(sin(x)^2) = sin(x)",
        "(x^2)^y = x^(2*y)*(-1)^(2*y)",
        "0^x = 0",
        "cbrt(x)^2 = cbrt(x^2) + 1",
        "x/x = 1 and x = y",
        "x > y",
    ],
)
def test_sympy_proves_no_false_identity(text):
    false = statement(f"forall x, y in Real: {text}")
    assert quick_witness(false.goal, false.vocabulary, 0) is not None
    assert isinstance(SYMPY.run(Problem(false.goal, false)), Failure)

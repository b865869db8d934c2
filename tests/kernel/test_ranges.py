"""Each shortcut that the kernel takes, against exact evaluation."""

import contextlib
import random
from fractions import Fraction

from support import (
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
from lakatos.arithmetic.intervals import Interval
from lakatos.arithmetic.limits import Undecided, citations
from lakatos.kernel.canonical import canonical
from lakatos.kernel.classical import plain
from lakatos.kernel.context import Context, Rejected
from lakatos.kernel.growth import Growth
from lakatos.kernel.ranges import Ranges
from lakatos.kernel.rules.periods import one_period
from lakatos.language.sorts import NAT
from lakatos.language.terms import Var


def test_the_canonical_form_has_the_same_value_and_its_interval_holds_it():
    rng, checked = random.Random(5), 0
    for _ in range(2500):
        number, point = term(random_number(rng, 3)), random_point(rng)
        value = outcome(number, point)
        if value in (UNDEFINED, UNDECIDED):
            continue
        widths = {v: (rng.choice([0, 1, 3]), rng.choice([0, 2, None])) for v in point}
        box = {
            v: Interval(point[v] - a, float("inf") if b is None else point[v] + b, a > 0, bool(b))
            for v, (a, b) in widths.items()
        }
        with contextlib.suppress(Undecided):
            same = canonical(plain(number))
            found = Ranges(box).of(same)
            assert outcome(same, point) == UNDECIDED or reals.sign(outcome(same, point) - value) == 0, (number, point)
            for end, is_open, side in ((found.low, found.low_open, 1), (found.high, found.high_open, -1)):
                assert isinstance(end, float) or reals.sign(value - end) * side >= is_open, (number, point, found)
            assert reals.sign(value) in found.signs, (number, point, found)
            checked += 1
    assert checked > 1200


def test_a_context_with_a_counterexample_is_never_contradictory():
    rng, checked = random.Random(6), 0
    for _ in range(900):
        point = random_point(rng)
        formulas = [random_formula(rng, rng.choice([0, 1, 1, 2])) for _ in range(7)]
        true = [f"({text})" for text in formulas if outcome(term(text), point) is True]
        found = statement(f"forall n in Nat, m in Int, x in Rat: {' and '.join(true) or 'true'} -> false")
        with contextlib.suppress(Undecided):
            assert not Context(found, found.goal).is_closed, (true, point)
            checked += len(true)
    assert checked > 1500


def test_growth_gives_the_sign_of_a_difference():
    rng, decided = random.Random(7), 0
    a, b = variables = Var.of("a", NAT), Var.of("b", NAT)
    sizes = ["a", "b", "a*b", "a + b", "a^2", "sqrt(a)", "a + 7*b", "a*b + a", "a/log(a)"]
    shapes = [
        "{}",
        "primepi({})",
        "log({})",
        "({})/log(a*b)",
        "primepi({})^2",
        "primepi(primepi({}))",
        "floor({})*log(b)",
    ]

    def side():
        return " + ".join(f"{rng.randint(1, 6)}*({rng.choice(shapes).format(rng.choice(sizes))})" for _ in range(2))

    for _ in range(400):
        formula = canonical(plain(term(f"{side()} < {side()}", variables)))
        lows = [rng.choice([3, 20, 600]) for _ in variables]
        with citations():
            verdict = Growth({v: Interval(low) for v, low in zip(variables, lows)}, variables, set()).decide(formula)
            for _ in range(8 * (verdict is not None)):
                smaller = lows[1] * rng.choice([1, 1, 2, 10**3, 10**30])
                point = {b: smaller, a: max(smaller, lows[0]) * rng.choice([1, 1, 3, 10**40])}
                assert outcome(formula, point) in (verdict, UNDECIDED), (formula, lows, point)
        decided += verdict is not None
    assert decided > 100


def test_what_is_called_periodic_repeats():
    rng, periodic = random.Random(8), 0
    n = VARIABLES[0]
    pieces = ["n", "n^2", "2^n", "3^(2*n + 1)", "6^n", "n^n", "(-1)^n", "fibonacci(n)", "floor(n/3)", "n*(n + 1)/2"]
    pieces += ["gcd(n^2 + 1, n + 3)", "n % 4", "2^(2^(n % 5))", "factorial(n)", "n/4", "abs(n - 9)", "2^(n - 3)"]
    found = statement("forall n in Nat: n < 0 or isprime(n)")
    for _ in range(300):
        mixed = f"({rng.choice(pieces)}) {rng.choice('+-*')} ({rng.choice(pieces)})"
        formula = canonical(
            plain(term(f"({mixed}) % {rng.choice([2, 3, 4, 8, 9, 10])} < {Fraction(rng.randint(1, 6), 2)}"))
        )
        with contextlib.suppress(Rejected):
            if formula.free:
                last = one_period(Context(found, found.goal), [formula])[n].high
                truths = [outcome(formula, {n: k}) for k in range(min(last, 100) + 80)]
                tails = (truths[max(last + 1 - period, 0) :] for period in range(1, last + 2))
                assert last > 100 or any(
                    tail[: -period or None] == tail[period:] for period, tail in enumerate(tails, 1)
                ), formula
                periodic += 1
    assert periodic > 100

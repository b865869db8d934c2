import random
from fractions import Fraction

import pytest
import sympy
from support import UNDECIDED, UNDEFINED, outcome, random_formula, random_point, term

from lakatos.arithmetic.limits import citations
from lakatos.arithmetic.primes import count_primes
from lakatos.kernel.evaluation import evaluate
from lakatos.language.definedness import defined, fails, holds


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0^0", 1),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("7 % (-3)", -2),
        ("(-7/2) % 2", Fraction(1, 2)),
        ("(3^(10^30) - 2*5^(10^20 + 1)) % 1001", (pow(3, 10**30, 1001) - 2 * pow(5, 10**20 + 1, 1001)) % 1001),
        ("(-3^(10^30)) % 1001", -pow(3, 10**30, 1001) % 1001),
        ("2^(primepi(2) - 2) % (-3)", Fraction(-5, 2)),
        ("cbrt(-8)", -2),
        ("(-8)^(1/3)", UNDEFINED),
        ("0^(-1)", UNDEFINED),
        ("log(0)", UNDEFINED),
        ("factorial(1/2)", UNDEFINED),
        ("binomial(2, 5) + primepi(-3) + primepi(sqrt(50))", 4),
        ("totient(0)", UNDEFINED),
        ("factorial(sqrt(2)^2)", 2),
        ("min(k for k in 1..0)", UNDEFINED),
        ("max(i + j for i in 1..3, j in 1..2 - i)", 2),
        ("sum(d for d in divisors(28))", 56),
        ("floor(sqrt(10^40 - 1))", 10**20 - 1),
        ("sqrt(2) + sqrt(3) = sqrt(5 + 2*sqrt(6))", True),
        ("sqrt(10^30 + 1) > 10^15 + 1/(2*10^15)", False),
        ("polyroot(1, 1, 0, 0, 0, -1, -1)^5 = polyroot(1, 1, 0, 0, 0, -1, -1) + 1", True),
        ("log(6) = log(2) + log(3) and log(8)/log(2) = 3 and exp(log(5)) = 5", True),
        ("sin(pi) = 0 and cos(2*pi/3) = -1/2 and sin(-pi/4) = -1/sqrt(2)", True),
        ("exp(pi*sqrt(163)) = 262537412640768744", False),
        ("sin(1)^2 + cos(1)^2 = 1", UNDECIDED),
        ("1/0 = 1 and 1 = 2", False),
        ("1/0 = 1 or 1 = 1", True),
        ("1/0 = 1 -> 1 = 2", UNDEFINED),
        ("exists k in 0..1: 1/k = 1", True),
        ("forall k in 0..1: 1/k = 1", UNDEFINED),
        ("forall k in Nat: k >= 0", UNDECIDED),
        ("9^9^9 > 10^(10^8) and (-2)^(10^9 + 1) < 0", True),
        ("9^9^9^9 > 0", UNDECIDED),
        ("factorial(10^12) > 0", UNDECIDED),
    ],
)
def test_values(text, value):
    assert outcome(term(text)) == value


@pytest.mark.parametrize(
    "name", ["primepi", "prime", "nextprime", "isprime", "mobius", "totient", "divisor_sigma", "primenu", "primeomega"]
)
def test_arithmetic_functions_agree_with_sympy(name):
    for n in [*range(1, 60), 1001, 4096, 9973]:
        assert evaluate(term(f"{name}({n})")) == getattr(sympy, name)(n)


def test_primes_are_counted_past_the_sieve():
    assert [count_primes(n) for n in (2**25 - 1, 2**25, 10**8, 10**10)] == [2063689, 2063689, 5761455, 455052511]


def test_a_count_out_of_reach_is_bounded_only_with_its_citations():
    between = term("29 * 10^12 < primepi(10^15) < 30 * 10^12")
    assert outcome(between) == UNDECIDED
    with citations() as cited:
        assert evaluate(between) is True
        assert outcome(term("primepi(10^15) = 29844570422669")) == UNDECIDED
    assert cited == {"dusart_fine_lower", "dusart_fine_upper"}


def test_the_two_valued_readings_are_total_and_agree_with_kleene():
    rng, seen = random.Random(4), set()
    for _ in range(1200):
        formula, point = term(random_formula(rng, 2)), random_point(rng)
        truth, *readings = (outcome(f, point) for f in (formula, holds(formula), fails(formula), defined(formula)))
        if UNDECIDED not in (truth, *readings):
            assert readings == [truth is True, truth is False, truth != UNDEFINED], (formula, point)
            seen.add(truth)
    assert seen == {True, False, UNDEFINED}

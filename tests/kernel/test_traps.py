"""Cases at the edge of the kernel's reasoning, where a careless step would give a wrong verdict."""

import math
import random

import pytest
import sympy
from support import statement, term

from lakatos.arithmetic.intervals import EVERYTHING
from lakatos.arithmetic.limits import Undecided, citations
from lakatos.arithmetic.primes import factorisation
from lakatos.kernel.canonical import canonical
from lakatos.kernel.certificates import check_certificate
from lakatos.kernel.context import Context, Rejected
from lakatos.kernel.evaluation import evaluate
from lakatos.kernel.ranges import Ranges


@pytest.mark.parametrize("exponent", [2**53, 10**400], ids=["past a float's digits", "past its range"])
def test_a_huge_power_keeps_its_parity(exponent):
    assert EVERYTHING.power(exponent).signs == {0, 1}
    assert EVERYTHING.power(exponent + 1).signs == {-1, 0, 1}
    found = statement(f"forall x in Real: x^{exponent + 1} >= 0")
    assert not Context(found, found.goal).is_closed


def test_a_lemma_about_definedness_says_nothing_of_an_undefined_term():
    lemmas = {"l": statement("forall x in Real: defined(primepi(x))")}
    steps = [{"rule": "use", "lemma": "l", "values": ["1/y"]}]
    false = statement("forall y in Real: y != 0")
    with pytest.raises(Rejected):
        check_certificate(false, false.goal, {"steps": steps}, lemmas)


def test_a_known_formula_about_definedness_says_nothing_of_an_undefined_term():
    known = "forall k in Int: defined(polyroot(1, 1, k))"
    false = statement(f"({known}) -> exists j in Int: j < j")
    steps = [{"rule": "example", "formula": known, "values": ["floor(1/0)"]}]
    with pytest.raises(Rejected):
        check_certificate(false, false.goal, {"steps": steps}, {})


def test_a_function_of_an_undefined_term_has_no_bounds_from_its_shape():
    """The inner term is positive where it is defined, and counts as 0 elsewhere, as does the whole."""
    assert 0 in Ranges({}).of(canonical(term("totient(factorial(m))"))).signs
    assert Ranges({}).of(canonical(term("totient(factorial(n))"))).signs == {1}


def test_remembered_values_do_not_hide_what_they_cite():
    found = statement("def f(n) = if n = 0 then primepi(10^15) else f(n - 1)\nfloor(f(3)/10^12) = 29")
    rounded = term("floor(primepi(10^15)/10^12)")
    for _ in range(2):
        with citations() as cited:
            assert evaluate(found.goal.body) is True
        assert cited == {"dusart_fine_lower", "dusart_fine_upper"}
        with citations() as cited:
            assert canonical(rounded).constant is None or cited
    with pytest.raises(Undecided):
        evaluate(found.goal.body)


def test_a_large_prime_that_divides_a_number_twice_is_one_factor():
    assert evaluate(term("primenu(58363*429599^3)")) == 2
    rng = random.Random(3)
    for _ in range(150):
        counts = {sympy.nextprime(rng.getrandbits(rng.randint(16, 24))): rng.randint(1, 3) for _ in range(2)}
        assert factorisation(math.prod(p**k for p, k in counts.items())) == tuple(sorted(counts.items()))


def test_a_term_that_unfolds_to_a_vast_text_is_out_of_reach():
    found = statement(f"forall x in Real: max({', '.join(f'x - {k}' for k in range(40))}) >= x")
    with pytest.raises(Undecided, match="too large"):
        Context(found, found.goal)


def test_text_has_no_interval():
    found = statement('forall n in Nat: n > 0 or "a" != "b"')
    assert Context(found, found.goal).literals

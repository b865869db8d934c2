"""Factorials, binomial coefficients, and the Fibonacci and harmonic numbers."""

from __future__ import annotations

import math
from fractions import Fraction

from flint import fmpq, fmpz

from lakatos.arithmetic.limits import check_size
from lakatos.arithmetic.polynomials import to_fraction
from lakatos.domains import arrays
from lakatos.domains.declarations import Fact, Function
from lakatos.language.sorts import NAT, RAT

_N = {"n": NAT}


def _factorial(n: int) -> int:
    check_size(n * n.bit_length())
    return int(fmpz.fac_ui(n))


def _binomial(n: int, k: int) -> int:
    check_size(min(k, n - k) * n.bit_length())
    return int(fmpz.bin_uiui(n, k)) if k <= n < 2**63 else math.comb(n, k)


def _fibonacci(n: int) -> int:
    check_size(n)
    return int(fmpz.fib_ui(n))


def _harmonic(n: int) -> Fraction:
    check_size(40 * n)
    return to_fraction(fmpq.harmonic(n))


FUNCTIONS = [
    Function(
        "factorial",
        _N,
        NAT,
        _factorial,
        arrays.tabulated(_factorial, 171),
        facts=[
            Fact(
                "factorial_bounds",
                "forall n in Nat: factorial(n) >= 1 and factorial(n) >= n and (n <= 1 -> factorial(n) = 1)",
            ),
            Fact("factorial_step", "forall m, n in Nat: n = m + 1 -> factorial(n) = n*factorial(m)"),
            Fact("factorial_monotone", "forall m, n in Nat: m <= n -> factorial(m) <= factorial(n)"),
        ],
        latex="{tight}!",
        lean="factorial",
        mathlib="Nat.factorial {0}",
        mizar="{0}!",
    ),
    Function(
        "binomial",
        {"n": NAT, "k": NAT},
        NAT,
        _binomial,
        arrays.binomial,
        lean="binomial",
        mathlib="Nat.choose {0} {1}",
        mizar="{0} choose {1}",
        facts=[
            Fact(
                "binomial_edges",
                "forall n, k in Nat: (k > n <-> binomial(n, k) = 0) and (k = 0 or k = n -> binomial(n, k) = 1)"
                " and (k = 1 -> binomial(n, k) = n) and (k = 2 -> 2*binomial(n, k) = n*(n - 1))",
            ),
            Fact("binomial_across", "forall n, j, k in Nat: k = j + 1 -> k*binomial(n, k) = (n - j)*binomial(n, j)"),
            Fact("binomial_down", "forall m, n, k in Nat: n = m + 1 -> (n - k)*binomial(n, k) = n*binomial(m, k)"),
            Fact("binomial_symmetric", "forall n, j, k in Nat: j + k = n -> binomial(n, j) = binomial(n, k)"),
            Fact(
                "pascal",
                "forall m, n, j, k in Nat: n = m + 1 and k = j + 1 -> binomial(n, k) = binomial(m, j) + binomial(m, k)",
            ),
        ],
        latex=r"\binom{{{0}}}{{{1}}}",
    ),
    Function(
        "fibonacci",
        _N,
        NAT,
        _fibonacci,
        arrays.tabulated(_fibonacci, 1400),
        facts=[
            Fact(
                "fibonacci_start",
                "forall n in Nat: (n = 0 <-> fibonacci(n) = 0) and (1 <= n <= 2 <-> fibonacci(n) = 1)",
            ),
            Fact(
                "fibonacci_step",
                "forall k, m, n in Nat: m = k + 1 and n = k + 2 -> fibonacci(n) = fibonacci(m) + fibonacci(k)",
            ),
            Fact("fibonacci_monotone", "forall m, n in Nat: m <= n -> fibonacci(m) <= fibonacci(n)"),
        ],
        latex="F_{{{0}}}",
        lean="fibonacci",
        mathlib="Nat.fib {0}",
        mizar="Fib {0}",
        mizar_needs="vocabularies PRE_FF; notations PRE_FF; constructors PRE_FF",
    ),
    Function(
        "harmonic",
        _N,
        RAT,
        _harmonic,
        arrays.harmonic,
        facts=[
            Fact("harmonic_bounds", "forall n in Nat: 0 <= harmonic(n) <= n and (n >= 1 -> harmonic(n) >= 1)"),
            Fact("harmonic_step", "forall m, n in Nat: n = m + 1 -> harmonic(n) = harmonic(m) + 1/n"),
            Fact("harmonic_increasing", "forall m, n in Nat: m < n -> harmonic(m) < harmonic(n)"),
        ],
        latex="H_{{{0}}}",
        lean="harmonic",
        mathlib="harmonic {0}",
        mizar_as="sum(1/k for k in 1..n)",
    ),
]

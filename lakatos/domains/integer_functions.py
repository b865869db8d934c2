"""Functions of primes and divisors."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lakatos.arithmetic import primes, reals
from lakatos.domains import arrays
from lakatos.domains.declarations import Fact, Function
from lakatos.language.sorts import BOOL, INT, NAT, REAL, Sort, collection

_N = {"n": NAT}


def _by_prime_powers(
    name: str,
    result: Sort,
    value: Callable[[Any, Any], Any],
    latex: str,
    lean: str,
    facts: Sequence[str],
    additive: bool = False,
    **spellings: Any,
) -> Function:
    """A multiplicative or additive function, from its value at p^k."""
    combine: Callable[..., Any] = sum if additive else math.prod
    return Function(
        name,
        _N,
        result,
        lambda n: int(combine(value(p, k) for p, k in primes.factorisation(n))),
        arrays.over_prime_powers(value, np.add if additive else np.multiply),
        where="n >= 1",
        facts=[Fact(f"{name}_{i}", f"forall n in Nat: n >= 1 -> {text}") for i, text in enumerate(facts, 1)],
        latex=latex + r"\left({0}\right)",
        lean=lean,
        **spellings,
    )


FUNCTIONS = [
    Function(
        "primepi",
        {"x": REAL},
        NAT,
        lambda x: primes.count_primes(reals.floor(x)),
        arrays.primepi,
        facts=[
            Fact("primepi_monotone", "forall x, y in Real: x <= y -> primepi(x) <= primepi(y)"),
            Fact("primepi_start", "forall x in Real: (x < 2 <-> primepi(x) = 0) and (x < 3 <-> primepi(x) <= 1)"),
            Fact("primepi_odd", "forall x in Real: x >= 0 -> 2*primepi(x) <= x + 1"),
            Fact("primepi_growth", "forall x, y in Real: 2 <= x <= y -> 2*(primepi(y) - primepi(x)) < y - x + 2"),
            Fact(
                "primepi_step",
                "forall m, n in Int: n = m + 1 -> primepi(n) = primepi(m) + (if isprime(n) then 1 else 0)",
            ),
        ],
        latex=r"\pi\left({0}\right)",
        lean="primePi",
        mathlib="Nat.primeCounting {0}",
        mizar=r"card SetPrimenumber (|.[\ max({0},0) /].| + 1)",
        mizar_needs="notations CARD_1; constructors CARD_1; registrations CARD_1 FINSET_1",
    ),
    Function(
        "isprime",
        {"n": INT},
        BOOL,
        primes.is_prime,
        arrays.isprime,
        lean="isPrime",
        mathlib="Nat.Prime {0}",
        mizar="{0} is Prime",
        facts=[
            Fact(
                "prime_residues",
                "forall n in Int: isprime(n) -> n = 2 or n = 3 or (n >= 5 and (n % 6 = 1 or n % 6 = 5))",
            ),
            Fact("composite", "forall a, b in Int: a >= 2 and b >= 2 -> not isprime(a*b)"),
            Fact("small_primes", "forall n in Int: n = 2 or n = 3 or n = 5 or n = 7 -> isprime(n)"),
        ],
    ),
    Function(
        "prime",
        _N,
        NAT,
        primes.nth_prime,
        arrays.prime,
        where="n >= 1",
        facts=[
            Fact("nth_prime", "forall n in Nat: n >= 1 -> isprime(prime(n)) and primepi(prime(n)) = n"),
            Fact("prime_increasing", "forall m, n in Nat: 1 <= m < n -> prime(m) + n - m <= prime(n)"),
        ],
        latex="p_{{{0}}}",
        lean="nthPrime",
        mathlib="Nat.nth Nat.Prime ({0} - 1)",
        mizar="primenumber |.{0} - 1.|",
    ),
    Function(
        "nextprime",
        {"n": INT},
        NAT,
        primes.next_prime,
        arrays.nextprime,
        lean="nextPrime",
        mathlib="sInf {{p' : ℕ | {0} < p' ∧ p'.Prime}}",
        facts=[
            Fact("next_prime", "forall n in Int: nextprime(n) > n and isprime(nextprime(n))"),
            Fact("next_prime_least", "forall n, p in Int: isprime(p) and p > n -> nextprime(n) <= p"),
            Fact("next_prime_count", "forall n in Int: primepi(nextprime(n)) = primepi(n) + 1"),
        ],
    ),
    _by_prime_powers(
        "mobius",
        INT,
        lambda p, k: -1 * (k == 1),
        r"\mu",
        "moebius",
        [
            "-1 <= mobius(n) <= 1",
            " or ".join(f"n % {p * p} = 0" for p in (2, 3, 5, 7, 11, 13)) + " -> mobius(n) = 0",
            "isprime(n) -> mobius(n) = -1",
        ],
        mizar="Moebius {0}",
        mizar_needs="vocabularies MOEBIUS1; notations MOEBIUS1; constructors MOEBIUS1",
        mathlib="ArithmeticFunction.moebius {0}",
    ),
    _by_prime_powers(
        "liouville",
        INT,
        lambda p, k: 1 - 2 * (k % 2),
        r"\lambda",
        "liouville",
        ["liouville(n) = 1 - 2*(primeomega(n) % 2)"],
        mathlib="(-1 : ℤ) ^ ArithmeticFunction.cardFactors {0}",
    ),
    _by_prime_powers(
        "totient",
        NAT,
        lambda p, k: p ** (k - 1) * (p - 1),
        r"\varphi",
        "totient",
        [
            "1 <= totient(n) and (n = 1 <-> totient(n) >= n) and totient(n) <= n",
            "isprime(n) <-> totient(n) = n - 1",
            "n >= 3 -> totient(n) % 2 = 0",
        ],
        mizar="Euler {0}",
        mizar_needs="vocabularies EULER_1; notations EULER_1; constructors EULER_1",
        mathlib="Nat.totient {0}",
    ),
    _by_prime_powers(
        "divisor_sigma",
        NAT,
        lambda p, k: (p ** (k + 1) - 1) // (p - 1),
        r"\sigma",
        "divisorSum",
        ["divisor_sigma(n) >= n and (n = 1 <-> divisor_sigma(n) = n)", "isprime(n) <-> divisor_sigma(n) = n + 1"],
        mizar="sigma {0}",
        mizar_needs="vocabularies PROB_1; notations NAT_5; constructors NAT_5",
        mathlib="ArithmeticFunction.sigma 1 {0}",
    ),
    _by_prime_powers(
        "divisor_count",
        NAT,
        lambda p, k: k + 1,
        r"\tau",
        "divisorCount",
        ["1 <= divisor_count(n) <= n and (n = 1 <-> divisor_count(n) = 1)", "isprime(n) <-> divisor_count(n) = 2"],
        mizar="sigma(0,{0})",
        mizar_needs="vocabularies PROB_1; notations NAT_5; constructors NAT_5",
        mathlib="(Nat.divisors {0}).card",
    ),
    _by_prime_powers(
        "primenu",
        NAT,
        lambda p, k: 1,
        r"\omega",
        "primeNu",
        ["primenu(n) <= primeomega(n) and (n = 1 <-> primenu(n) = 0)"],
        additive=True,
        mathlib="(Nat.primeFactors {0}).card",
    ),
    _by_prime_powers(
        "primeomega",
        NAT,
        lambda p, k: k,
        r"\Omega",
        "primeOmega",
        ["2*primeomega(n) <= n and (n = 1 <-> primeomega(n) = 0)", "isprime(n) <-> primeomega(n) = 1"],
        additive=True,
        mathlib="ArithmeticFunction.cardFactors {0}",
    ),
    Function(
        "divisors",
        _N,
        collection(NAT),
        primes.divisors,
        where="n >= 1",
        member="item >= 1 and n % item = 0",
        lean="divisors",
        mathlib="Nat.divisors {0}",
    ),
    Function(
        "gcd",
        {"a": INT, "b": INT},
        NAT,
        math.gcd,
        arrays.on_integers(np.gcd),
        lean="Int.gcd",
        mathlib="Int.gcd {0} {1}",
        mizar="{0} gcd {1}",
        associative=True,
        facts=[
            Fact("gcd_zero", "forall a, b in Int: (a = 0 -> gcd(a, b) = abs(b)) and (b = 0 -> gcd(a, b) = abs(a))"),
            Fact(
                "gcd_bounds",
                "forall a, b in Int: (a != 0 -> 1 <= gcd(a, b) <= abs(a)) and (b != 0 -> 1 <= gcd(a, b) <= abs(b))",
            ),
            Fact("gcd_divides", "forall a, b in Int: gcd(a, b) > 0 -> a % gcd(a, b) = 0 and b % gcd(a, b) = 0"),
            Fact("gcd_euclid", "forall a, b, c in Int: c = a + b or c = b - a -> gcd(b, c) = gcd(a, b)"),
            Fact("gcd_symmetric", "forall a, b in Int: gcd(a, b) = gcd(b, a)"),
        ],
        latex=r"\gcd\left({all}\right)",
    ),
    Function(
        "lcm",
        {"a": INT, "b": INT},
        NAT,
        math.lcm,
        arrays.on_integers(np.lcm),
        lean="Int.lcm",
        mathlib="Int.lcm {0} {1}",
        mizar="{0} lcm {1}",
        associative=True,
        facts=[Fact("lcm_gcd", "forall a, b in Int: lcm(a, b)*gcd(a, b) = abs(a*b) and (a*b = 0 -> lcm(a, b) = 0)")],
    ),
]

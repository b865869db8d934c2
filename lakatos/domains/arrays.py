"""Fast, fallible array versions of the functions of numbers. NaN stands for a value that they cannot give."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lakatos.arithmetic.primes import SIEVE_LIMIT, primes_up_to

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
EXACT_FLOATS = 2.0**53
_TABLE_LIMIT = 2**23
_PASCAL_ROWS = 1000
_PRIMORIAL_47 = 614889782588491410


def snapped(x: Floats) -> Floats:
    """Values within rounding of an integer become that integer."""
    nearest = np.rint(x)
    return np.where(np.abs(x - nearest) <= 1e-15 * (np.abs(nearest) + 1), nearest, x)


def _below(
    limit: float, x: Floats, inside: Callable[[Integers], Any], outside: Callable[[Floats], Any] | None = None
) -> Floats:
    """Applies one function to the floors below `limit` (negative ones become 0), and another to the rest."""
    small = x < limit
    if small.all():
        return np.asarray(inside(np.maximum(x, 0).astype(np.int64)), dtype=float)
    result = np.full(x.shape, np.nan)
    if small.any():
        result[small] = inside(np.maximum(x[small], 0).astype(np.int64))
    if outside:
        large = x >= limit
        result[large] = outside(x[large])
    return result


def _size_for(n: Integers) -> int:
    return max(int(n.max(initial=0)).bit_length(), 14)


@lru_cache(maxsize=2)
def _prime_counts(bits: int) -> NDArray[np.int32]:
    """primepi(2k + 1) at k."""
    marks = np.zeros(2 ** (bits - 1), dtype=np.int32)
    marks[primes_up_to(2**bits - 1)[1:] // 2] = 1
    marks[1] += 1
    return np.cumsum(marks, dtype=np.int32)


def _count_primes(n: Integers) -> Any:
    bits = _size_for(n)
    if bits > 20 and len(n) < 50_000:
        return primes_up_to(2**bits - 1).searchsorted(n, side="right")
    return _prime_counts(20 if 14 < bits <= 20 else 25 if bits > 20 else bits)[np.maximum(n - 1, 0) >> 1] + (n == 2)


def _logarithmic_integral(x: Floats) -> Floats:
    inverse = 1 / np.log(x)
    series = np.ones_like(x)
    for k in range(8, 0, -1):
        series = 1 + k * inverse * series
    result: Floats = x * inverse * series
    return result


def primepi(x: Floats) -> Floats:
    """Exact below the sieve's limit, and the first terms of Riemann's estimate beyond it."""

    def estimate(large: Floats) -> Floats:
        return np.floor(_logarithmic_integral(large) - _logarithmic_integral(np.sqrt(large)) / 2)

    return _below(SIEVE_LIMIT, snapped(x), _count_primes, estimate)


def isprime(x: Floats) -> Floats:
    def by_trial(large: Floats) -> Floats:
        composite = np.gcd(np.where(large < EXACT_FLOATS, large, 1).astype(np.int64), _PRIMORIAL_47) > 1
        return np.where(composite, 0, np.nan)

    return _below(SIEVE_LIMIT, x, lambda n: _count_primes(n) - _count_primes(np.maximum(n - 1, 0)), by_trial)


def prime(x: Floats) -> Floats:
    return _below(2_000_000, x, lambda n: primes_up_to(min(20 * int(n.max()), SIEVE_LIMIT - 1))[np.maximum(n - 1, 0)])


def nextprime(x: Floats) -> Floats:
    return _below(SIEVE_LIMIT - 1000, x, lambda n: primes_up_to(int(n.max()) + 300)[_count_primes(n)])


@lru_cache(maxsize=2)
def _least_factors(bits: int) -> NDArray[np.int32]:
    least = np.arange(2**bits, dtype=np.int32)
    sieving = primes_up_to(2 ** (bits // 2 + 1))
    for p in sieving[sieving**2 < 2**bits][::-1].tolist():
        least[p * p :: p] = p
    return least


def over_prime_powers(value: Callable[[Floats, Floats], Any], combine: np.ufunc) -> Callable[[Floats], Floats]:
    """The multiplicative or additive function with the given value at p^k."""

    def from_table(n: Integers) -> Floats:
        least = _least_factors(min(-(-_size_for(n) // 3) * 3, 23))
        result, where = np.full(len(n), float(combine.identity)), np.flatnonzero(n > 1)
        rest = n[where]
        while len(where):
            p = least[rest]
            count, rest = np.ones(len(p)), rest // p
            again = np.flatnonzero(least[rest] == p)
            while len(again):
                count[again] += 1
                rest[again] //= p[again]
                again = again[least[rest[again]] == p[again]]
            result[where] = combine(result[where], value(p.astype(float), count))
            where, rest = where[rest > 1], rest[rest > 1]
        return result

    return lambda x: _below(_TABLE_LIMIT, x, from_table)


def on_integers(function: np.ufunc) -> Callable[..., Floats]:
    def pair(a: Floats, b: Floats) -> Floats:
        known = (np.abs(a) < EXACT_FLOATS) & (np.abs(b) < EXACT_FLOATS)
        common = np.gcd(np.where(known, a, 1).astype(np.int64), np.where(known, b, 1).astype(np.int64))
        value = common if function is np.gcd else np.abs(a / np.maximum(common, 1) * b)
        return np.where(known, value, np.nan)

    return lambda *arrays: reduce(pair, arrays)


def tabulated(exact: Callable[[int], Any], count: int) -> Callable[[Floats], Floats]:
    table = lru_cache(maxsize=1)(lambda: np.array([float(exact(n)) for n in range(count)]))
    return lambda x: _below(count, x, lambda n: table()[n])


@lru_cache(maxsize=1)
def _pascal() -> Floats:
    rows = np.zeros((_PASCAL_ROWS, _PASCAL_ROWS + 1))
    rows[:, 0] = 1
    for n in range(1, _PASCAL_ROWS):
        rows[n, 1:] = rows[n - 1, 1:] + rows[n - 1, :-1]
    return rows


def binomial(n: Floats, k: Floats) -> Floats:
    known = (n >= 0) & (n < _PASCAL_ROWS) & (k >= 0)
    rows, columns = (
        np.where(known, n, 0).astype(np.int64),
        np.where(known, np.minimum(k, _PASCAL_ROWS), 0).astype(np.int64),
    )
    return np.where(known, _pascal()[rows, columns], np.nan)


def harmonic(x: Floats) -> Floats:
    def asymptotic(n: Floats) -> Any:
        return np.log(n) + np.euler_gamma + 1 / (2 * n) - 1 / (12 * n**2) + 1 / (120 * n**4)

    return _below(200, x, lambda n: np.append(0, np.cumsum(1 / np.arange(1, 200)))[n], asymptotic)

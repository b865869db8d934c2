"""Primes and factorisation, exactly."""

from __future__ import annotations

import math
from collections import Counter
from functools import lru_cache

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

from lakatos.arithmetic.limits import Undecided, check_size, check_time, time_left

SIEVE_LIMIT = 2**25
COUNT_LIMIT = 10**12
_MAX_PROVED_PRIME_BITS = 700
_MAX_TESTED_BITS = 2**14
_MAX_FACTORED_BITS = 140


def primes_up_to(limit: int) -> NDArray[np.int64]:
    """The primes up to `limit`, and perhaps some more. Sieves are kept, so the limit is rounded up."""
    return _sieve(max(limit.bit_length(), 14))


@lru_cache(maxsize=24)
def _sieve(bits: int) -> NDArray[np.int64]:
    is_odd_prime = np.ones(2 ** (bits - 1), dtype=bool)
    for half in range(1, math.isqrt(2**bits) // 2 + 1):
        if is_odd_prime[half]:
            is_odd_prime[2 * half * (half + 1) :: 2 * half + 1] = False
    found = 2 * np.flatnonzero(is_odd_prime).astype(np.int64) + 1
    found[0] = 2
    return found


@lru_cache(maxsize=2**16)
def count_primes(n: int) -> int:
    if n < SIEVE_LIMIT:
        return int(primes_up_to(max(n, 0)).searchsorted(max(n, 0), side="right"))
    if n > COUNT_LIMIT or 2e-8 * n**0.75 > time_left():
        raise Undecided(f"primepi is counted only up to {COUNT_LIMIT:.0e}, and only if there is time")
    check_size(math.isqrt(n) * 4)
    # Legendre's sieve on the values n // i alone: small[v] and large[i] count what survives up to v and n // i.
    root = math.isqrt(n)
    index = np.arange(root + 1, dtype=np.int64)
    quotients = n // np.maximum(index, 1)
    small, large = index - 1, quotients - 1
    sieving = primes_up_to(root)
    for below, p in enumerate(sieving[sieving <= root].tolist()):
        check_time()
        last = min(root, n // (p * p))
        split = min(last, root // p)
        large[1 : split + 1] -= large[p : split * p + 1 : p] - below
        large[split + 1 : last + 1] -= small[quotients[split + 1 : last + 1] // p] - below
        if p * p <= root:
            small[p * p :] -= small[index[p * p :] // p] - below
    return int(large[1])


def nth_prime(n: int) -> int:
    # Rosser: the nth prime is below n(log n + log log n) from n = 6.
    if n > 10**7:
        raise Undecided("prime(n) is computed only up to n = 10^7")
    check_size(n // 4)
    return int(primes_up_to(int(n * (math.log(n + 5) + math.log(math.log(n + 5)))) + 6)[n - 1])


def is_prime(n: int) -> bool:
    if n < 2:
        return False
    candidate = fmpz(n)
    check_size(min(n.bit_length(), _MAX_TESTED_BITS) * 64)  # A test costs as much as a far larger product.
    if n.bit_length() > _MAX_TESTED_BITS:
        if any(n % p == 0 for p in primes_up_to(2).tolist()):
            return False
    elif not candidate.is_probable_prime():
        return False
    if n.bit_length() > _MAX_PROVED_PRIME_BITS:
        raise Undecided(f"primality is proved only up to {_MAX_PROVED_PRIME_BITS} bits")
    return bool(candidate.is_prime())


def next_prime(n: int) -> int:
    candidate = max(n, 1) + 1
    while not is_prime(candidate):
        check_time()
        candidate += 1
    return candidate


@lru_cache(maxsize=2**12)
def factorisation(n: int) -> tuple[tuple[int, int], ...]:
    """The primes of a positive integer, with their exponents."""
    counts = Counter[int]()
    check_size(min(n.bit_length(), _MAX_TESTED_BITS) * 200)
    if n.bit_length() > _MAX_FACTORED_BITS:
        for p in primes_up_to(2).tolist():
            while n % p == 0:
                check_time()
                n //= p
                counts[p] += 1
    if n.bit_length() <= _MAX_FACTORED_BITS:
        for p, count in fmpz(n).factor():  # FLINT may list a large prime more than once.
            counts[int(p)] += int(count)
    elif is_prime(n):
        counts[n] = 1
    else:
        raise Undecided(f"numbers are factored only up to {_MAX_FACTORED_BITS} bits")
    return tuple(sorted(counts.items()))


def divisors(n: int) -> list[int]:
    if math.prod(count + 1 for _, count in factorisation(n)) > 10**6:
        raise Undecided("a number has more than a million divisors")
    found = [1]
    for p, count in factorisation(n):
        found = [d * p**k for d in found for k in range(count + 1)]
    return sorted(found)

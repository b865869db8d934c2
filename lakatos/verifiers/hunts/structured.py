"""Integers with unusual arithmetic, where patterns in arithmetic functions tend to break first."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Iterator

from lakatos.arithmetic import primes
from lakatos.arithmetic.limits import check_time
from lakatos.language.terms import App, subterms
from lakatos.verifiers.numeric.search import Search

_ARITHMETIC = {"totient", "divisor_sigma", "divisor_count", "primenu", "primeomega", "mobius", "liouville", "isprime"}
_ARITHMETIC |= {"divisors", "nextprime", "gcd", "lcm"}
_MAX_BITS = 400


def applies(search: Search) -> bool:
    def is_arithmetic(part: object) -> bool:
        return isinstance(part, App) and (part.op in _ARITHMETIC or (part.op == "%" and part.parts[1].constant is None))

    return all(v.sort.is_whole for v in search.goal.variables) and any(map(is_arithmetic, subterms(search.goal.body)))


def _abundant(skipped: int) -> Iterator[int]:
    """In order, the products of consecutive primes whose exponents never rise. Every record of abundance is one."""
    first = primes.primes_up_to(1000)[skipped:].tolist()
    heap = [(first[0], 0, 1, _MAX_BITS)]
    while heap:
        n, last, exponent, limit = heapq.heappop(heap)
        yield n
        if exponent < limit:
            heapq.heappush(heap, (n * first[last], last, exponent + 1, limit))
        heapq.heappush(heap, (n * first[last + 1], last + 1, 1, exponent))


def _colossal(skipped: int) -> Iterator[int]:
    """A faster climb through the most abundant: each step takes the prime that raises sigma(n)/n most for its size."""
    first = primes.primes_up_to(1000)[skipped : skipped + 150].tolist()
    steps = sorted(
        (-math.log((p ** (k + 1) - 1) / (p ** (k + 1) - p)) / math.log(p), p) for p in first for k in range(1, 12)
    )
    return itertools.takewhile(
        lambda n: n.bit_length() < 4 * _MAX_BITS, itertools.accumulate((p for _, p in steps), lambda a, b: a * b)
    )


def _near_special() -> Iterator[int]:
    """Primorials, factorials, powers of primes and Fibonacci numbers, with their neighbours."""
    first = primes.primes_up_to(200)[:40].tolist()
    special = [*itertools.accumulate(first, lambda a, b: a * b), *map(math.factorial, range(2, 34))]
    special += [p**k for p in first[:8] for k in range(2, int(128 / math.log2(p)))]
    return (n + step for n in sorted(special) for step in (0, -1, 1))


def _pseudoprimes() -> Iterator[int]:
    """Products p*(k*(p - 1) + 1), which pass many Fermat tests, and Chernick's Carmichael numbers."""
    for t in itertools.count(1):
        if all(primes.is_prime(k * t + 1) for k in (6, 12, 18)):
            yield (6 * t + 1) * (12 * t + 1) * (18 * t + 1)
        if primes.is_prime(p := t + 1):
            yield from (
                p * p,
                p * primes.next_prime(p),
                *(p * q for k in range(2, 7) if primes.is_prime(q := k * t + 1)),
            )


def hunt(search: Search) -> None:
    """One variable takes each special value, with the others equal to it or at their simplest."""
    streams = [_near_special(), *map(_colossal, range(4)), *map(_abundant, range(4)), _pseudoprimes()]
    variables = search.goal.variables
    least = {axis.variable: int(max(axis.low, min(axis.high, 2))) for axis in search.axes}
    for values in itertools.zip_longest(*streams):
        check_time()
        for n in filter(None, values):
            search.try_point(dict.fromkeys(variables, n))
            for variable in variables[:3] if len(variables) > 1 else ():
                search.try_point(least | {variable: n})

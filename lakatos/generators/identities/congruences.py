"""What a sequence leaves on division: everywhere, along arithmetic progressions, and at the primes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from lakatos.arithmetic.primes import is_prime
from lakatos.domains.registry import builtin
from lakatos.language import operators as ops
from lakatos.language.terms import Term, Var

_LONGEST_STEP = 13
_LARGEST_MODULUS = 10**6
_ODDS = 2000
"""Against a congruence holding by chance on the terms that confirm it, for each progression of its step."""


def _congruence(term: Term, modulus: Term, remainder: Term) -> Term:
    return ops.compare(ops.MOD(term, modulus), "=", remainder)


def common_modulus(values: Sequence[int]) -> int:
    """The largest to which all are congruent, or 0 if all are equal."""
    return math.gcd(*(value - values[0] for value in values))


def congruences(sequence: Term, n: Var, indices: range, values: Sequence[int]) -> Iterator[tuple[list[Term], Term]]:
    """Hypotheses and conclusions, the most general first, and none that an earlier one gives."""
    known: dict[tuple[int, int], int] = {}
    for step in range(1, _LONGEST_STEP + 1):
        for start in range(step):
            part = values[(start - indices.start) % step :: step]
            if len(part) < 5 or not 1 < (modulus := common_modulus(part)) <= _LARGEST_MODULUS:
                continue
            given = math.lcm(*(m for (s, r), m in known.items() if step % s == 0 and start % s == r))
            # Two terms always agree to some modulus; only the others confirm it.
            if (len(part) - 2) * math.log(modulus // math.gcd(modulus, given)) >= math.log(_ODDS * step):
                known[step, start] = modulus
                where = [_congruence(n, ops.number(step), ops.number(start))] if step > 1 else []
                yield where, _congruence(sequence, ops.number(modulus), ops.number(part[0] % modulus))
    shifted = [value - index for index, value in zip(indices, values)]
    if (1, 0) not in known and 2 < (modulus := math.gcd(*shifted)) <= _LARGEST_MODULUS and len(values) > 10:
        yield [], _congruence(sequence, ops.number(modulus), ops.MOD(n, ops.number(modulus)))
    at_primes = [(index, value) for index, value in zip(indices, values) if is_prime(index)]
    for remainder in (0, 1, -1, 2, -2, 3) if len(at_primes) >= 7 else ():
        is_general = all((value - remainder) % index == 0 for index, value in zip(indices, values) if index > 0)
        if not is_general and all((value - remainder) % p == 0 for p, value in at_primes):
            difference = ops.combination([(1, sequence), (-remainder, ops.ONE)])
            yield [builtin("isprime")(n)], _congruence(difference, n, ops.ZERO)

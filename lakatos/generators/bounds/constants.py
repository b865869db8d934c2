"""Numbers that a person would write, and the bound that one of them completes."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from lakatos.domains.registry import builtin
from lakatos.generators.sample import Sample
from lakatos.generators.space import Candidate, Space
from lakatos.generators.wording import Weighted, weighted_sum
from lakatos.language import operators as ops
from lakatos.language.terms import Term

_DENOMINATORS = (1, 2, 3, 4, 5, 6, 10, 8, 7, 9, 12)
_OFTEN = 5
LARGEST_OUTSIDE_TABLES = 4
"""Where the objects grow without end, a larger constant only tells how large those in the sample were."""


def simplest_between(low: float, high: float) -> Fraction:
    """Zero, a whole number, a fraction with a small denominator or a short decimal, whichever comes first."""
    if low <= 0 <= high:
        return Fraction(0)
    middle, places = low / 2 + high / 2, -math.floor(math.log10(max(abs(low), abs(high))))
    if abs(middle) >= 2**52:
        return Fraction(middle)
    if high - low < 1e-9 * abs(middle) and low <= (simple := Fraction(middle).limit_denominator(1000)) <= high:
        return simple
    tens = ((10**k, 1) for k in range(-places, 0, -1))
    decimals = ((1, 10**k) for k in range(max(places, 2), min(max(places, 2) + 17, 300)))
    for top, bottom in itertools.chain(tens, ((1, k) for k in _DENOMINATORS), decimals):
        if low <= (count := round(middle * bottom / top) * top) / bottom <= high:
            return Fraction(count, bottom)
    return Fraction(middle)


def completed(
    space: Space, cases: Sample, hypotheses: tuple[Term, ...], target: Term, parts: Sequence[Weighted], sign: int
) -> Candidate | None:
    """`target <= sum + c` (or `>=` for the sign -1) with the best simple c, or the equation if there is one."""
    body = weighted_sum(parts)
    with np.errstate(all="ignore"):
        excess = sign * (cases(target) - cases(body))
    known = np.isfinite(excess)
    if not known.any():
        return None
    excess, error = excess[known], (cases.uncertainty(target) + cases.uncertainty(body))[known]
    least, most = float((excess - error).max()), float((excess + error).min())
    if least <= most:
        op, constant = "=", simplest_between(least, most)
    else:
        op = "<=" if sign > 0 else ">="
        # What is given up for a rounder number is small beside the usual slack, and nothing if the bound is often met.
        room = (
            max(float(least - np.partition(excess, place := (len(excess) - 1) * 9 // 10)[place]), 0) / 2
            if space.is_table
            else 0
        )
        room *= int(np.count_nonzero(excess + error >= least) < _OFTEN)
        high = max(least + room, float((excess + error)[(excess - error).argmax()]))
        is_whole = bool(np.all(excess == np.rint(excess))) and not error.any()
        constant = simplest_between(least, math.floor(high) if is_whole else high)
        if is_whole and constant.denominator > 1:
            constant = Fraction(int(least))
    if not space.is_table:
        constant = constant if constant.denominator <= 4 else Fraction(math.ceil(least))
        if abs(constant) > LARGEST_OUTSIDE_TABLES or (op == "=" and not least <= constant <= most):
            return None
    bound = weighted_sum([*parts, (sign * constant, ops.ONE)])
    if op != "=" and target.sort.is_whole and not cases.is_whole(bound):
        bound = builtin("floor" if sign > 0 else "ceil")(bound)
    return Candidate(hypotheses, ops.RELATIONS[op](target, bound))

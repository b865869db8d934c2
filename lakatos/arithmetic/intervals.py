"""Intervals with rational ends, each open or closed. Every operation encloses all that it could give."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import OutOfTime, Undecided, Undefined, within

End = int | Fraction | float
"""A float is always an infinity."""
_KEPT_BITS = 128
_POINT_BITS = 2**12


class Interval(NamedTuple):
    low: End = -math.inf
    high: End = math.inf
    low_open: bool = False
    high_open: bool = False
    nonzero: bool = False
    """Zero is left out, even if it lies between the ends."""

    @property
    def signs(self) -> frozenset[int]:
        low, high = self.low, self.high
        if low > high or (low == high and (self.low_open or self.high_open)):
            return frozenset()
        zero = (
            not self.nonzero
            and (low < 0 or (low == 0 and not self.low_open))
            and (high > 0 or (high == 0 and not self.high_open))
        )
        return _SIGNS[low < 0, zero, high > 0]

    @property
    def is_bounded(self) -> bool:
        return not (isinstance(self.low, float) or isinstance(self.high, float))

    def meet(self, other: Interval) -> Interval:
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        nonzero = self.nonzero or other.nonzero
        return Interval(
            low, high, low_open or (nonzero and low == 0), not high_closed or (nonzero and high == 0), nonzero
        )

    def whole(self) -> Interval:
        """The tightest interval with the same integers."""
        low, high = self.low, self.high
        if not isinstance(low, float):
            low = math.floor(low) + 1 if self.low_open else math.ceil(low)
        if not isinstance(high, float):
            high = math.ceil(high) - 1 if self.high_open else math.floor(high)
        return Interval(low + (self.nonzero and low == 0), high - (self.nonzero and high == 0), nonzero=self.nonzero)

    def negated(self) -> Interval:
        return Interval(-self.high, -self.low, self.high_open, self.low_open, self.nonzero)

    def plus(self, other: Interval) -> Interval:
        low, high = _add(self.low, other.low), _add(self.high, other.high)
        return Interval(low, high, self.low_open or other.low_open, self.high_open or other.high_open)

    def times(self, other: Interval) -> Interval:
        corners = [
            (_multiply(x, y), (x_open or y_open) and not ((x == 0 and not x_open) or (y == 0 and not y_open)))
            for x, x_open in self.ends
            for y, y_open in other.ends
        ]
        return _spanning(corners, 0 not in self.signs and 0 not in other.signs)

    def inverse(self) -> Interval:
        """Of the members other than zero."""
        if self.low < 0:
            return self.negated().inverse().negated() if self.high <= 0 else NONZERO
        if self.high == 0:
            return NONZERO
        low = 0 if isinstance(self.high, float) else 1 / Fraction(self.high)
        high = 1 / Fraction(self.low) if self.low else math.inf
        return Interval(low, high, self.high_open or low == 0, self.low_open)

    def power(self, n: int) -> Interval:
        """For n >= 0."""
        if n == 0:
            return point(1)
        # An infinite end has a size too: as a float, a huge exponent would lose its parity.
        if any((1 if isinstance(x, float) else reals.bits(x)) * n > 64 * _POINT_BITS for x, _ in self.ends):
            return Interval(0 if n % 2 == 0 or self.low >= 0 else -math.inf, nonzero=0 not in self.signs)
        corners: list[tuple[End, bool]] = [(x**n, is_open) for x, is_open in self.ends]
        return _spanning(corners + [(0, False)] * (self.low < 0 < self.high), 0 not in self.signs)

    @property
    def ends(self) -> tuple[tuple[End, bool], tuple[End, bool]]:
        return (self.low, self.low_open), (self.high, self.high_open)


_SIGNS = {
    (below, zero, above): frozenset([-1] * below + [0] * zero + [1] * above)
    for below in (False, True)
    for zero in (False, True)
    for above in (False, True)
}
EVERYTHING, NONZERO = Interval(), Interval(nonzero=True)
NONNEGATIVE, POSITIVE = Interval(0), Interval(0, low_open=True)


def point(value: End) -> Interval:
    return Interval(value, value)


def hull(intervals: Iterable[Interval]) -> Interval:
    return _spanning([end for interval in intervals for end in interval.ends], False)


def _add(x: End, y: End) -> End:
    return x if isinstance(x, float) else y if isinstance(y, float) else x + y


def _multiply(x: End, y: End) -> End:
    if isinstance(x, float) or isinstance(y, float):
        return 0 if x == 0 or y == 0 else math.inf if (x > 0) == (y > 0) else -math.inf
    return x * y


def _outward(x: End, rounding: Callable[[Fraction], int]) -> End:
    """Keeps denominators short."""
    if not isinstance(x, Fraction) or x.denominator.bit_length() <= 4 * _KEPT_BITS:
        return x
    scale = 2 ** max(_KEPT_BITS + x.denominator.bit_length() - x.numerator.bit_length(), 0)
    return Fraction(rounding(x * scale), scale)


def _spanning(ends: list[tuple[End, bool]], nonzero: bool) -> Interval:
    low, low_open = min(ends)
    high, high_closed = max((x, not is_open) for x, is_open in ends)
    low, high = _outward(low, math.floor), _outward(high, math.ceil)
    return Interval(low, high, low_open or (nonzero and low == 0), not high_closed or (nonzero and high == 0), nonzero)


def from_ball(ball: Any) -> Interval:
    ends: list[End] = []
    for end in (ball.lower(), ball.upper()) if ball.is_finite() else ():
        mantissa, exponent = map(int, end.man_exp())
        if abs(exponent) > _POINT_BITS:
            return POSITIVE if ball > 0 else POSITIVE.negated() if ball < 0 else EVERYTHING
        ends.append(mantissa << exponent if exponent >= 0 else Fraction(mantissa, 1 << -exponent))
    return Interval(ends[0], ends[1]) if ends else EVERYTHING


def enclosing(function: Callable[..., reals.Number], *args: End) -> Interval:
    """Encloses an exact function's value; everything, if that is undefined or too costly."""
    try:
        if any(isinstance(arg, float) for arg in args):
            return EVERYTHING
        with within(math.inf, _POINT_BITS):
            value = function(*args)
        return from_ball(reals.ball_at(value, 64)) if isinstance(value, reals.Real) else point(value)
    except OutOfTime:
        raise
    except (Undefined, Undecided):
        return EVERYTHING


def image(function: Callable[..., reals.Number], argument: Interval, strictly: bool = False) -> Interval:
    """Under a function that never decreases."""
    low, high = enclosing(function, argument.low).low, enclosing(function, argument.high).high
    return Interval(low, high, strictly and argument.low_open, strictly and argument.high_open)

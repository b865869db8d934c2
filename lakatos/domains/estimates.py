"""What is known of a function's size without computing it: its shape, its derivative, and explicit bounds."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from flint import arb, ctx

from lakatos.arithmetic import reals
from lakatos.arithmetic.intervals import EVERYTHING, POSITIVE, Interval, from_ball, image
from lakatos.domains.registry import builtin_world
from lakatos.language.parser import parse_term
from lakatos.language.sorts import REAL
from lakatos.language.terms import Term, Var

X = Var.of("x", REAL)
_ROSSER_SCHOENFELD = "Rosser and Schoenfeld 1962"
_DUSART = "Dusart 1999"


def _formula(text: str) -> Term:
    return parse_term(text, builtin_world(), [X])


@dataclass(frozen=True)
class Bound:
    """Wherever it is defined, from `start` on, the function is at most `text` if `is_upper`, and else at least it."""

    name: str
    start: int
    is_upper: bool
    text: str
    source: str | None = None

    @cached_property
    def term(self) -> Term:
        return _formula(self.text)

    def formula(self, function: str) -> str:
        return f"x >= {self.start} -> {function}(x) {'<=' if self.is_upper else '>='} {self.text}"


class Estimate(NamedTuple):
    values: Interval = EVERYTHING
    increases: bool = False
    """It never decreases where it is defined."""
    strictly: bool = False
    on_ball: Callable[[Any], Any] | None = None
    derivative: str | None = None
    bounds: Sequence[Bound] = ()

    def over(self, exact: Callable[..., reals.Number], argument: Interval) -> Interval:
        """Its values at the members of an interval where it is defined."""
        if self.increases:
            return image(exact, argument, self.strictly).meet(self.values)
        if self.on_ball and not isinstance(argument.low, float) and not isinstance(argument.high, float):
            with ctx.workprec(64):
                around = reals.ball(argument.low).union(reals.ball(argument.high))
                return from_ball(self.on_ball(around)).meet(self.values)
        return self.values

    @property
    def slope(self) -> Term | None:
        return _formula(self.derivative) if self.derivative else None

    def bounds_from(self, least: reals.Rational | float) -> tuple[Bound | None, Bound | None]:
        """The sharpest lower and upper bound that hold for every argument from `least` on."""
        last = {bound.is_upper: bound for bound in self.bounds if bound.start <= least}
        return last.get(False), last.get(True)


def _between(name: str, low: str, high: str, start: int = 1) -> list[Bound]:
    return [Bound(f"{name}_lower", start, False, low), Bound(f"{name}_upper", start, True, high)]


_FROM_ONE, _UNIT = Interval(1, math.inf), Interval(-1, 1)
# Each function's bounds are listed with the sharpest last.
ESTIMATES: dict[str, Estimate] = {
    "exp": Estimate(POSITIVE, increases=True, strictly=True, derivative="exp(x)"),
    "log": Estimate(increases=True, strictly=True, derivative="1/x"),
    "sin": Estimate(_UNIT, on_ball=arb.sin, derivative="cos(x)"),
    "cos": Estimate(_UNIT, on_ball=arb.cos, derivative="-sin(x)"),
    "cbrt": Estimate(increases=True, strictly=True, bounds=_between("cbrt", "x^(1/3)", "x^(1/3)")),
    "floor": Estimate(increases=True, bounds=_between("floor", "x - 1", "x")),
    "primepi": Estimate(
        increases=True,
        bounds=[
            Bound("rosser_schoenfeld_upper", 2, True, "1.25506*x/log(x)", _ROSSER_SCHOENFELD),
            Bound("rosser_schoenfeld_lower", 17, False, "x/log(x)", _ROSSER_SCHOENFELD),
            Bound("dusart_upper", 150, True, "x/log(x)*(1 + 1.2762/log(x))", _DUSART),
            Bound("dusart_lower", 599, False, "x/log(x)*(1 + 1/log(x))", _DUSART),
            Bound("dusart_fine_lower", 32299, False, "x/log(x)*(1 + 1/log(x) + 1.8/log(x)^2)", _DUSART),
            Bound("dusart_fine_upper", 355991, True, "x/log(x)*(1 + 1/log(x) + 2.51/log(x)^2)", _DUSART),
        ],
    ),
    "prime": Estimate(
        Interval(2, math.inf),
        increases=True,
        bounds=[
            Bound("rosser_nth_prime", 2, False, "x*log(x)", "Rosser 1939"),
            Bound("nth_prime_upper", 6, True, "x*(log(x) + log(log(x)))", _ROSSER_SCHOENFELD),
            Bound("dusart_nth_prime", 16, False, "x*(log(x) + log(log(x)) - 1)", _DUSART),
        ],
    ),
    "nextprime": Estimate(
        Interval(2, math.inf),
        increases=True,
        bounds=[
            Bound("nextprime_lower", 1, False, "x + 1"),
            Bound("bertrand_postulate", 1, True, "2*x", "Chebyshev 1852"),
            Bound("nagura_gap", 25, True, "6/5*x", "Nagura 1952"),
            Bound("dusart_gap", 3275, True, "x*(1 + 1/(2*log(x)^2))", _DUSART),
        ],
    ),
    "harmonic": Estimate(increases=True, bounds=_between("harmonic", "log(x) + 0.5772", "log(x) + 0.5773 + 1/(2*x)")),
    "factorial": Estimate(_FROM_ONE, increases=True),
    "fibonacci": Estimate(increases=True),
    "mobius": Estimate(_UNIT),
    "liouville": Estimate(_UNIT),
    "totient": Estimate(
        _FROM_ONE,
        bounds=[*_between("totient", "1", "x"), Bound("totient_root", 7, False, "x^(1/2)", "Kendall and Osborn 1965")],
    ),
    "divisor_sigma": Estimate(_FROM_ONE, bounds=_between("divisor_sigma", "x", "x*(1 + log(x))")),
    "divisor_count": Estimate(_FROM_ONE, bounds=_between("divisor_count", "1", "2*x^(1/2)")),
    "primeomega": Estimate(bounds=_between("primeomega", "1", "1.4427*log(x)", 2)),
    "primenu": Estimate(bounds=_between("primenu", "1", "1.4427*log(x)", 2)),
}
BOUNDS = {bound.name: (function, bound) for function, estimate in ESTIMATES.items() for bound in estimate.bounds}

"""Between the entries of arrays and exact values, for functions that have no array version."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lakatos.arithmetic import reals
from lakatos.arithmetic.limits import OutOfTime, Undecided, Undefined, check_time, within
from lakatos.domains import texts
from lakatos.kernel.evaluation import evaluate
from lakatos.language.sorts import BOOL, Sort
from lakatos.language.terms import App, Var
from lakatos.language.vocabulary import TEXT

Array = NDArray[Any]
_MAPPED_CALLS = 4096
_MAPPED_BITS = 2**13


def rational(x: float, sort: Sort) -> int | Fraction:
    """The simple number that a float stands for."""
    value = Fraction(repr(float(x)))
    if not sort.is_whole and (simple := value.limit_denominator(10**5)) and abs(simple - value) <= abs(value) * 1e-15:
        value = simple
    return round(value) if sort.is_whole or value.denominator == 1 else value


def is_object(sort: Sort) -> bool:
    return not (sort.is_number or sort is BOOL or sort is TEXT)


def estimate(value: Any, sort: Sort) -> Any:
    return value if is_object(sort) else float(texts.code(value)) if sort is TEXT else reals.approximate(value)


def exact_value(x: Any, sort: Sort) -> Any:
    return rational(x, sort) if sort.is_number else texts.decoded(x) if sort is TEXT else x


def mapped(term: App, args: tuple[Array, ...]) -> Array:
    """The exact function, point by point, for one that has no array version."""
    variables = [Var.of(f"argument {i}", arg.sort) for i, arg in enumerate(term.parts)]
    call, known = term.symbol(*variables), dict[tuple[Any, ...], Any]()
    rows, numeric = list(zip(*args)), all(v.sort.is_number for v in variables)
    distinct = list(dict.fromkeys(rows))
    if term.op in ("def", "plugin"):  # Their cost at large numbers is not known.
        places = [i for i, v in enumerate(variables) if v.sort.is_number]
        distinct = [row for row in distinct if all(abs(row[i]) <= _MAPPED_CALLS for i in places)]
    if numeric:
        distinct = sorted(distinct, key=lambda row: max(map(abs, row)))[:_MAPPED_CALLS]
    for row in distinct:
        check_time()
        try:
            with within(math.inf, _MAPPED_BITS):
                value = evaluate(call, {v: exact_value(x, v.sort) for v, x in zip(variables, row)})
            known[row] = estimate(value, term.sort)
        except OutOfTime:
            raise
        except (Undefined, Undecided):
            continue
    return np.fromiter((known.get(row, math.nan) for row in rows), dtype=object)

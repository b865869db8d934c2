"""The exact value of a term at a point. This is what statements mean.

A term without a value raises `Undefined`; one whose value is out of reach raises `Undecided`. The connectives are
Kleene's: one decisive operand settles the matter, whatever the others do.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from lakatos.arithmetic import elementary, reals
from lakatos.arithmetic.intervals import from_ball
from lakatos.arithmetic.limits import (
    OutOfTime,
    Undecided,
    Undefined,
    check_size,
    check_time,
    cite,
)
from lakatos.arithmetic.reals import Number, Real
from lakatos.domains.declarations import Function
from lakatos.domains.estimates import ESTIMATES, X
from lakatos.kernel.recursion import Recursion
from lakatos.language.definitions import Definition
from lakatos.language.operators import COMPARE, number
from lakatos.language.sorts import NAT, Sort
from lakatos.language.terms import QUANTIFIERS, App, Bind, Symbol, Term, Var, per_term, subterms

Point = Mapping[Var, Any]
_Compiled = Callable[[Point], Any]
_FEW_NUMBERS = [0, *(size * side for size in (*range(1, 13), Fraction(1, 2)) for side in (1, -1))]


def evaluate(term: Term, point: Point | None = None) -> Any:
    try:
        return _compiled(term)(point or {})
    except RecursionError:
        raise Undecided("a value is nested too deeply") from None


def truth(formula: Term, point: Point | None = None) -> bool | None:
    """True or False, or None if the formula is undefined there or cannot be decided."""
    try:
        return bool(evaluate(formula, point))
    except (Undefined, Undecided):
        return None


def _multiply(a: Number, b: Number) -> Number:
    check_size(reals.bits(a) + reals.bits(b))
    return a * b


_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": _multiply,
    "/": reals.divide,
    "%": reals.remainder,
    "^": elementary.power,
    "..": lambda low, high: range(-reals.floor(-low), reals.floor(high) + 1),
    "<->": lambda a, b: a == b,
}


@per_term
def _compiled(term: Term) -> _Compiled:
    if (constant := term.constant) is not None:
        return lambda _: constant
    if isinstance(term, Var):
        return lambda point: point[term]
    if isinstance(term, Bind):
        return _binder(term)
    assert isinstance(term, App)
    op, args = term.op, [_compiled(arg) for arg in term.parts]
    if isinstance(symbol := term.symbol, Function | Definition):
        call = symbol.exact if isinstance(symbol, Function) else _recursion(symbol)
        if op in ("primepi", "prime"):
            call = partial(_exact_or_bounded, op, call)
        return lambda point: call(*_accepted(symbol, [arg(point) for arg in args]))
    if op == "%" and any(_is_exponential(part) for part in subterms(term.parts[0])):
        return partial(_remainder, term.parts[0], args[1])
    if op in _ARITHMETIC:
        operation, (left, right) = _ARITHMETIC[op], args
        return lambda point: operation(left(point), right(point))
    if op in COMPARE:
        return partial(_compare, COMPARE[op], args[0], args[1])
    if op in ("and", "or"):
        return lambda point: _decided_by(op == "or", ((arg, point) for arg in args))
    if op == "->":
        return lambda point: _decided_by(True, ((lambda at: not args[0](at), point), (args[1], point)))
    rules: dict[str, _Compiled] = {
        "neg": lambda point: -args[0](point),
        "not": lambda point: not args[0](point),
        "if": lambda point: args[1 if args[0](point) else 2](point),
        "defined": lambda point: _is_defined(args[0], point),
        "true": lambda _: True,
        "false": lambda _: False,
    }
    return rules[op]


def _is_exponential(term: Term) -> bool:
    return isinstance(term, App) and term.op == "^" and term.constant is None and term.parts[1].constant != 2


def _remainder(dividend: Term, divisor: _Compiled, point: Point) -> Number:
    """Among integers, powers are reduced as they are computed."""
    modulus = divisor(point)

    def residue(term: Term) -> int | None:
        match term:
            case App("+" | "-" | "*" as op, (left, right)):
                a, b = residue(left), residue(right)
                return None if a is None or b is None else _ARITHMETIC[op](a, b) % modulus
            case App("neg", (inner,)):
                return None if (a := residue(inner)) is None else -a % modulus
            case App("^", (base, exponent)):
                a, n = residue(base), _compiled(exponent)(point)
                check_size(reals.bits(n) * reals.bits(modulus) // 16)
                return pow(a, n, modulus) if a is not None and type(n) is int and n >= 0 else None
        value = _compiled(term)(point)
        return value % modulus if type(value) is int else None

    found = residue(dividend) if type(modulus) is int and modulus else None
    return reals.remainder(_compiled(dividend)(point), modulus) if found is None else found


def _exact_or_bounded(function: str, exact: Callable[[Number], Number], x: Number) -> Number:
    """Where an increasing function is too costly to compute, its value lies between its published bounds."""
    try:
        return exact(x)
    except OutOfTime:
        raise
    except Undecided:
        around = from_ball(reals.ball_at(x, 128))
        lower, upper = ESTIMATES[function].bounds_from(around.low)
        if not (lower and upper and around.is_bounded):
            raise
    ends = []
    for bound, end in ((lower, around.low), (upper, around.high)):
        cite(bound.name)
        ends.append(reals.ball_at(evaluate(bound.term, {X: end}), 128))
    return reals.atom(function, (x,), lambda _: ends[0].union(ends[1]))


def _compare(relation: Callable[[Any, Any], bool], left: _Compiled, right: _Compiled, point: Point) -> bool:
    a, b = left(point), right(point)
    return relation(reals.sign(a - b), 0) if isinstance(a, Real) or isinstance(b, Real) else relation(a, b)


def _is_defined(compiled: _Compiled, point: Point) -> bool:
    try:
        compiled(point)
    except Undefined:
        return False
    return True


def _decided_by(decisive: bool, operands: Iterable[tuple[_Compiled, Point]]) -> bool:
    obstacle: Exception | None = None
    for operand, point in operands:
        try:
            if operand(point) == decisive:
                return decisive
        except OutOfTime:
            raise
        except Undecided as undecided:
            obstacle = undecided
        except Undefined as undefined:
            obstacle = obstacle or undefined
    if obstacle:
        raise obstacle
    return not decisive


def member(value: Any, sort: Sort) -> Any:
    """The value as one of the sort's. Undefined if it lies outside."""
    if sort.is_whole:
        value = value if type(value) is int else reals.whole(value)
        if sort is NAT and value < 0:
            raise Undefined
    elif sort.name == "Rat" and isinstance(value, Real):
        raise Undecided("a number is not known to be rational")
    return value


def _accepted(symbol: Symbol, values: list[Any]) -> list[Any]:
    parameters = symbol.variables
    last = len(parameters) - 1
    values = [member(value, parameters[min(i, last)].sort) for i, value in enumerate(values)]
    if (condition := symbol.condition) and not _compiled(condition)(dict(zip(parameters, values))):
        raise Undefined
    return values


def _binder(term: Bind) -> _Compiled:
    kind, variables, body = term.kind, term.variables, _compiled(term.body)
    domain, guard = term.domain and _compiled(term.domain), term.guard and _compiled(term.guard)

    # Over a whole sort a few values are tried, in case one of them is decisive.
    sample: list[Any] = [x for x in _FEW_NUMBERS if number(x).sort.within(variables[0].sort)] if not domain else []

    def members(point: Point) -> Iterator[Point]:
        for item in domain(point) if domain else sample:
            check_time()
            yield {**point, **dict(zip(variables, item))} if len(variables) > 1 else {**point, variables[0]: item}

    def quantify(point: Point) -> bool:
        decisive = kind == "exists"
        try:
            verdict = _decided_by(decisive, ((body, inner) for inner in members(point)))
            if domain or verdict == decisive:
                return verdict
        except Undefined:
            if domain:
                raise
        raise Undecided("a quantifier ranges over an infinite sort")

    def aggregate(point: Point) -> Number:
        values = (body(inner) for inner in members(point) if not guard or guard(inner))
        if kind == "sum":
            return reals.total(values)
        if kind == "prod":
            product: Number = 1
            for value in values:
                product = _multiply(product, value)
            return product
        if (first := next(values, None)) is None:
            raise Undefined
        extreme: Number = reduce(reals.smaller if kind == "min" else reals.larger, values, first)
        return extreme

    return quantify if kind in QUANTIFIERS else aggregate


def _recursion(definition: Definition) -> Recursion:
    def body(values: tuple[Any, ...]) -> Any:
        return _compiled(definition.expanded_body)(dict(zip(definition.variables, values)))

    shared: Recursion = definition.body.memo.setdefault(Recursion, Recursion(body))
    return shared
